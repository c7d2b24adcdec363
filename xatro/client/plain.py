"""A program's answers and requests as bytes, for a pipe or a transcript.

The format is the part of pickle's protocol 5 that names no class or function. Unlike JSON
and MessagePack it keeps tuples, bytes and 160-bit integers as they were, and reading it
cannot import or call anything.
"""

import io
import pickle
from collections.abc import Sequence
from typing import IO, Any, NoReturn

from xatro.client.program import Answer, Request
from xatro.engine import Refusal

_DEEPEST = 32
_COPIERS: dict[type, Any] = {
    str: str.__str__,
    int: int.__int__,
    float: float.__float__,
    bytes: bytes.__bytes__,
}


class NotPlain(ValueError):
    """The value or the bytes are something other than plain data."""


class _Writer(pickle.Pickler):
    def reducer_override(self, obj: Any) -> NoReturn:
        raise NotPlain(f"a {type(obj).__name__} is not plain data")


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise NotPlain(f"{module}.{name} is not plain data")


def pack(value: Any) -> bytes:
    """A subclass goes as its plain base. Any other object goes as a note of its type."""
    output = io.BytesIO()
    try:
        _Writer(output, 5).dump(value)
    except (NotPlain, RecursionError):
        return pack(_plain(value, _DEEPEST))
    return output.getvalue()


def read(file: IO[bytes]) -> Any:
    """The next value in `file`. Raises `NotPlain`, also if it is cut short."""
    try:
        return _Reader(file).load()
    except Exception as error:  # Damaged input fails in many ways.
        raise NotPlain(str(error)) from None


def unpack(data: bytes) -> Any:
    return read(io.BytesIO(data))


def _plain(value: Any, depth: int) -> Any:
    if value is None or isinstance(value, bool):
        return value
    for kind, copy in _COPIERS.items():
        if isinstance(value, kind):
            return copy(value)
    if depth and isinstance(value, list | tuple):
        items = [_plain(item, depth - 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if depth and isinstance(value, dict) and all(isinstance(key, str | int) for key in value):
        return {_plain(key, 0): _plain(item, depth - 1) for key, item in value.items()}
    return {"not plain data": type(value).__name__}


def flatten_answers(answers: Sequence[Answer]) -> list[tuple[Any, ...]]:
    """Each as `(id, result)`, or `(id, code, sentence)` for a refusal."""
    return [(id, r.code, r.sentence) if isinstance(r, Refusal) else (id, r) for id, r in answers]


def restore_answers(flat: Sequence[tuple[Any, ...]]) -> list[Answer]:
    return [(a[0], Refusal(a[1], a[2]) if len(a) == 3 else a[1]) for a in flat]


def flatten_requests(requests: Sequence[Request]) -> list[tuple[Any, ...]]:
    return list(map(tuple, requests))

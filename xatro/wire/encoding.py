"""Plain data to bytes: Jelly, Perspective Broker's way of saying types, in Banana's tokens."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from xatro.wire.banana import FLOAT, FLOAT_TOKEN, integer, opening, string, word

TEXT = opening(2) + string(b"unicode")
"""What comes before the UTF-8 of a `str`."""

_PAIR = opening(2)
_REMEMBERED_BYTES = 64
_REMEMBERED_VALUES = 32_768


class NotPlain(TypeError):
    """The value holds something that is neither plain data nor a `Reference`."""


@dataclass(frozen=True)
class Reference:
    """Stands for the object that the peer may call under this id."""

    id: int


def encode(value: Any) -> bytes:
    """Raises `TypeError`, `ValueError` or `RecursionError` for what a peer could not read."""
    return _WRITERS[type(value)](value)


class _Memo(dict[Any, bytes]):
    """Encodings that come round again, as keys, names, legal lines and small numbers do."""

    def __init__(self, write: Callable[[Any], bytes], recurs: Callable[[Any], bool]) -> None:
        self._write = write
        self._recurs = recurs

    def __missing__(self, value: Any) -> bytes:
        encoded = self._write(value)
        if len(encoded) < _REMEMBERED_BYTES and self._recurs(value):
            if len(self) >= _REMEMBERED_VALUES:
                self.clear()
            self[value] = encoded
        return encoded


def _is_word(value: Any) -> bool:
    """Matches' ids are strings that never come again."""
    return type(value) is str and not value.isdecimal()


def _is_small(number: int) -> bool:
    return 0 <= number < 4_096


def _starts(head: bytes) -> _Memo:
    """For each length, the start of a container."""
    return _Memo(lambda length: opening(length + 1) + word(head), _is_small)


_DICT_STARTS = _starts(b"dictionary")
_ENTRY_STARTS = _Memo(lambda key: _PAIR + encode(key), _is_word)


def _write_dict(entries: Mapping[Any, Any]) -> bytes:
    parts = [_DICT_STARTS[len(entries)]]
    for key, value in entries.items():
        parts.append(_ENTRY_STARTS[key])
        parts.append(_WRITERS[type(value)](value))
    return b"".join(parts)


def _sequence_writer(head: bytes) -> Callable[[Sequence[Any]], bytes]:
    starts = _starts(head)

    def write(values: Sequence[Any]) -> bytes:
        parts = [starts[len(values)]]
        for value in values:
            parts.append(_WRITERS[type(value)](value))
        return b"".join(parts)

    return write


class _Writers(dict[type, Callable[[Any], bytes]]):
    def __missing__(self, kind: type) -> Callable[[Any], bytes]:
        """A subclass goes as its plain base."""
        for base in filter(self.__contains__, kind.__mro__):
            return self[base]
        raise NotPlain(f"a {kind.__name__} is not plain data")


_CONSTANTS = {
    None: opening(1) + word(b"None"),
    False: _PAIR + string(b"boolean") + string(b"false"),
    True: _PAIR + string(b"boolean") + string(b"true"),
}
_WRITERS = _Writers(
    {
        str: _Memo(lambda text: TEXT + string(text.encode()), _is_word).__getitem__,
        int: _Memo(integer, _is_small).__getitem__,
        float: partial(FLOAT_TOKEN.pack, FLOAT),
        bytes: string,
        bool: _CONSTANTS.__getitem__,
        type(None): _CONSTANTS.__getitem__,
        dict: _write_dict,
        list: _sequence_writer(b"list"),
        tuple: _sequence_writer(b"tuple"),
        Reference: lambda reference: _PAIR + word(b"remote") + integer(reference.id),
    }
)

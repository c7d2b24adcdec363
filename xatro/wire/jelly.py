"""Plain data to and from Jelly, Perspective Broker's way of saying types.

Nothing here imports a module or makes an instance for a peer. Whatever is not plain data
arrives as an `Opaque`, which no command's argument check accepts.
"""

from collections.abc import Callable, Iterable
from typing import Any

from twisted.spread.banana import SIZE_LIMIT, Banana

from xatro.wire.banana import (
    DOUBLE,
    FLOAT,
    INT,
    LIST,
    LONGINT,
    LONGNEG,
    MAX_DIGITS,
    NEG,
    STRING,
    VOCAB,
    Violation,
)

Export = Callable[[Any], int]
"""Gives the id under which the peer may call an object; raises `TypeError` if it may not."""

_BYTES_PER_ITEM = 64
_REMEMBERED_BYTES = 64
_REMEMBERED_TEXTS = 32_768


def token(number: int, kind: int) -> bytes:
    if number < 0x80:
        return bytes((number, kind))
    if number < 0x4000:
        return bytes((number & 0x7F, number >> 7, kind))
    digits = bytearray()
    while number:
        digits.append(number & 0x7F)
        number >>= 7
    if len(digits) > MAX_DIGITS:
        raise ValueError("an integer is too large to send")
    digits.append(kind)
    return bytes(digits)


def string(data: bytes) -> bytes:
    if len(data) > SIZE_LIMIT:
        raise ValueError("a string is too long to send")
    return token(len(data), STRING) + data


def word(atom: bytes) -> bytes:
    return token(Banana.outgoingVocabulary[atom], VOCAB)


_SMALL = [token(number, INT) for number in range(1024)]
_LENGTHS = [token(number, LIST) for number in range(1024)]


def integer(number: int) -> bytes:
    if number >= 0:
        if number < 1024:
            return _SMALL[number]
        return token(number, INT if number < 2**31 else LONGINT)
    return token(-number, NEG if number >= -(2**31) else LONGNEG)


_PAIR = token(2, LIST)
_TEXT = _PAIR + string(b"unicode")
_NONE = token(1, LIST) + word(b"None")
_BOOLEANS: list[bytes] = [_PAIR + string(b"boolean") + string(name) for name in (b"false", b"true")]
_REMOTE = _PAIR + word(b"remote")
_FLOAT = bytes((FLOAT,))
_SUBCLASSED: tuple[Any, ...] = (tuple, list, dict, int)
_HEADS: dict[type, bytes] = {list: word(b"list"), tuple: word(b"tuple"), dict: word(b"dictionary")}


class _Texts(dict[str, bytes]):
    """Encoded strings. Keys, names and legal lines come round again; matches' ids do not."""

    def __missing__(self, text: str) -> bytes:
        encoded = _TEXT + string(text.encode())
        if len(encoded) < _REMEMBERED_BYTES and not text.isdecimal():
            if len(self) >= _REMEMBERED_TEXTS:
                self.clear()
            self[text] = encoded
        return encoded


_texts = _Texts()


def _no_objects(value: Any) -> int:
    raise TypeError(f"a {type(value).__name__} is not plain data")


def encode(value: Any, export: Export = _no_objects) -> bytes:
    """Raises `TypeError`, `ValueError` or `RecursionError` for what a peer could not read."""
    if type(value) is str:
        return _texts[value]
    parts: list[bytes] = []
    _put((value,), parts, export)
    return b"".join(parts)


def _put(values: Iterable[Any], parts: list[bytes], export: Export) -> None:
    for value in values:
        kind = type(value)
        if kind is str:
            parts.append(_texts[value])
        elif kind is int:
            parts.append(_SMALL[value] if 0 <= value < 1024 else integer(value))
        elif kind in _HEADS:
            size = len(value) + 1
            parts += _LENGTHS[size] if size < 1024 else _long(size), _HEADS[kind]
            if kind is not dict:
                _put(value, parts, export)
                continue
            for key, item in value.items():
                # The commonest entries are written in place, which halves an event's cost.
                if type(key) is not str:
                    parts.append(_PAIR)
                    _put((key, item), parts, export)
                elif type(item) is str:
                    parts += _PAIR, _texts[key], _texts[item]
                elif type(item) is int and 0 <= item < 1024:
                    parts += _PAIR, _texts[key], _SMALL[item]
                else:
                    parts += _PAIR, _texts[key]
                    _put((item,), parts, export)
        elif kind is float:
            parts.append(_FLOAT + DOUBLE.pack(value))
        elif value is None:
            parts.append(_NONE)
        else:
            parts.append(_rare(value, export))


def _long(size: int) -> bytes:
    if size > SIZE_LIMIT:
        raise ValueError("a list is too long to send")
    return token(size, LIST)


def _rare(value: Any, export: Export) -> bytes:
    if isinstance(value, bool):
        return _BOOLEANS[value]
    if isinstance(value, bytes):
        return string(value)
    for plain in _SUBCLASSED:
        if isinstance(value, plain):
            return encode(plain(value), export)
    return _REMOTE + integer(export(value))


class Opaque:
    """Stands for a set, an instance, a cycle, or anything else that is not plain data."""

    def __init__(self, what: str) -> None:
        self._what = what

    def __repr__(self) -> str:
        return f"<{self._what}>"


class Unjellier:
    """Reads one expression. `remote` makes what stands for a reference to the peer's object.

    Banana has bounded the expression's own size. `spare` bounds what sharing adds to it,
    since a few hundred bytes of shared lists can stand for billions of items.
    """

    __slots__ = ("_remote", "_shared", "_spare")

    def __init__(self, remote: Callable[[int], Any], spare: int) -> None:
        self._remote = remote
        self._spare = spare
        self._shared: dict[int, Any] = {}

    def read(self, expression: Any) -> Any:
        try:
            return self._read(expression)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise Violation("a malformed value") from None

    def _read(self, expression: Any) -> Any:
        if type(expression) is not list:
            return expression
        head, read = expression[0], self._read
        if head == b"unicode":
            return expression[1].decode()
        if head == b"tuple":
            return tuple([read(item) if type(item) is list else item for item in expression[1:]])
        if head == b"dictionary":
            return {
                read(key) if type(key) is list else key: read(item) if type(item) is list else item
                for key, item in expression[1:]
            }
        if head == b"list":
            return [read(item) if type(item) is list else item for item in expression[1:]]
        if head == b"None":
            return None
        if head == b"boolean":
            return {b"true": True, b"false": False}[expression[1]]
        if head == b"remote":
            return self._remote(expression[1] + 0)
        if head == b"reference":
            value = self._shared[expression[1]] = read(expression[2])
            return value
        if head == b"dereference":
            return self._copy(self._shared.get(expression[1], Opaque("value that holds itself")))
        # Skipped, so that a set's members are never hashed.
        return Opaque(head[-40:].decode("ascii", "replace"))

    def _copy(self, value: Any) -> Any:
        self._spare -= 1 + (len(value) // _BYTES_PER_ITEM if isinstance(value, str | bytes) else 0)
        if self._spare < 0:
            raise Violation("a message whose shared parts expand too far")
        if isinstance(value, dict):
            return {self._copy(key): self._copy(item) for key, item in value.items()}
        return type(value)(map(self._copy, value)) if isinstance(value, list | tuple) else value

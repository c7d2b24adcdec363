"""Reading Banana, Perspective Broker's framing, with a bound on every dimension.

A token is a base-128 number, low digits first, then a type byte with its high bit set.
Work is linear in the input however it is split, because an unfinished message is kept as
a stack of open lists and never read again.
"""

from struct import Struct
from typing import Any, NamedTuple

from twisted.spread.banana import Banana

LIST, INT, STRING, NEG, FLOAT, LONGINT, LONGNEG, VOCAB = range(0x80, 0x88)
MAX_DIGITS = 64
DOUBLE = Struct("!d")

_TEXT = b"\x80\x07\x82unicode"
_STRING = bytes((STRING,))
_SIZED = STRING, FLOAT
_POSITIVE = INT, LONGINT
_NEGATIVE = NEG, LONGNEG
_WORDS: dict[int, bytes] = dict(Banana.incomingVocabulary)


class Violation(Exception):
    """The peer broke the protocol or a limit, which ends the connection."""


class Bounds(NamedTuple):
    """The most that one message may hold."""

    bytes: int
    items: int
    """Strings, numbers and lists; a shared part counts each time that it is used."""
    depth: int = 64


class Decoder:
    def __init__(self, bounds: Bounds) -> None:
        self.bounds = bounds
        self._data = b""
        self._position = 0
        self._arrived = bytearray()
        self._needed = 1
        """How many more bytes could finish a token."""
        self._open: list[tuple[list[Any], int]] = []
        self._items = self._bytes = 0

    def feed(self, data: bytes) -> None:
        if self._position == len(self._data) and not self._arrived:
            self._data, self._position, self._needed = data, 0, 0
        else:
            self._arrived += data

    def next(self) -> Any:
        """The next whole expression, or `None` until more has been fed."""
        if self._position == len(self._data) and not self._arrived:
            return None
        if self._needed:
            if len(self._arrived) < self._needed:
                return None
            self._data, self._position = self._data[self._position :] + self._arrived, 0
            self._arrived.clear()
            self._needed = 0
        expression = self._read()
        return self.next() if expression is None and self._arrived else expression

    def _read(self) -> Any:  # noqa: C901 - one loop, since this runs for every token
        data, stack, bounds = self._data, self._open, self.bounds
        position = start = token = self._position
        items, end = self._items, len(data)
        current, left = stack.pop() if stack else (None, 0)
        needed = 1
        value: Any
        try:
            while True:
                token = position
                number = data[position]
                position += 1
                if number < 0x80:
                    kind = data[position]
                    position += 1
                    while kind < 0x80:
                        if position - token > MAX_DIGITS:
                            raise Violation(f"a number of over {MAX_DIGITS} digits")
                        number |= kind << 7 * (position - token - 1)
                        kind = data[position]
                        position += 1
                else:
                    kind, number = number, 0
                if kind in _SIZED:
                    size = number if kind == STRING else 8
                    position += size
                    if self._bytes + position - start > bounds.bytes:
                        raise Violation(f"a message of over {bounds.bytes:,} bytes")
                    if position > end:
                        needed = position - end
                        break
                    value = data[position - size : position]
                    if kind == FLOAT:
                        (value,) = DOUBLE.unpack(value)
                elif (
                    number == 2
                    and data.startswith(_TEXT, position - 1)
                    and data[position + 10 : position + 11] == _STRING
                    and (size := data[position + 9]) < 0x80
                    and position + 11 + size <= end
                    and current
                    and current[0] != b"dictionary"
                ):
                    # Jelly's three tokens for a short str are most of any message. In a
                    # dictionary the same tokens would be a key and its value.
                    position += 11 + size
                    items += 2
                    value = data[position - size : position].decode()
                elif kind == LIST:
                    value = []
                    if number:
                        items += number
                        if items > bounds.items:
                            raise Violation(f"a message of over {bounds.items:,} items")
                        if current is not None:
                            stack.append((current, left))
                            if len(stack) >= bounds.depth:
                                raise Violation(f"a message over {bounds.depth} lists deep")
                        current, left = value, number
                        continue
                elif kind in _POSITIVE:
                    value = number
                elif kind == VOCAB and number in _WORDS:
                    value = _WORDS[number]
                elif kind in _NEGATIVE:
                    value = -number
                else:
                    raise Violation("something that is not Perspective Broker")
                while current is not None:
                    current.append(value)
                    left -= 1
                    if left:
                        break
                    value = current
                    current, left = stack.pop() if stack else (None, 0)
                else:
                    if items > bounds.items or self._bytes + position - start > bounds.bytes:
                        raise Violation(
                            f"a message of over {bounds.bytes:,} bytes or {bounds.items:,} items"
                        )
                    self._position, self._items, self._bytes = position, 0, 0
                    return value
        except IndexError:
            pass
        except UnicodeDecodeError:
            raise Violation("text that is not UTF-8") from None
        if current is not None:
            stack.append((current, left))
        self._items, self._needed = items, needed
        self._bytes += token - start
        self._data, self._position = data[token:], 0
        return None

"""Bytes to messages, with a bound on every dimension.

A message is a bare list of values. Every list inside it is Jelly, and becomes its value as
it closes. Work is linear in the input however it is split, because an unfinished message
is kept as a stack of open lists and never read again.
"""

from typing import Any, NamedTuple

from xatro.wire.banana import (
    FLOAT,
    FLOAT_TOKEN,
    INT,
    LIST,
    LONGINT,
    LONGNEG,
    MAX_DIGITS,
    NEG,
    STRING,
    VOCAB,
    WORDS,
    Violation,
    token,
    word,
)
from xatro.wire.encoding import TEXT
from xatro.wire.jelly import CONTAINERS, Build, MakeRemote, Unjellier

# Containers and short strings are most of any message, so each is known by its first bytes.
_CONTAINERS = {word(head): build for head, build in CONTAINERS.items()}
_TEXT_SIZES = {TEXT + token(size, STRING): size for size in range(0x80)}
_TEXT_START = len(TEXT) + 2
_MOST_BITS = 7 * MAX_DIGITS


class Bounds(NamedTuple):
    """The most that one message may hold."""

    bytes: int
    items: int
    """Strings, numbers and lists; a shared part counts each time that it is used."""
    depth: int = 64


class Decoder:
    def __init__(self, bounds: Bounds) -> None:
        self.bounds = bounds
        self.clear()

    def clear(self) -> None:
        self.unread = False
        """Whether `next` has anything new to look at."""
        self._data = b""
        self._position = 0
        self._arrived = bytearray()
        self._needed = 0
        """How many more bytes could finish a token."""
        self._open: list[tuple[list[Any], int, Build | None]] = []
        """For each open list: its items, how many it lacks, and what builds it, if known."""
        self._items = self._bytes = 0
        self._unjellier: Unjellier | None = None

    def feed(self, data: bytes) -> None:
        if self._data:
            self._arrived += data
            self.unread |= len(self._arrived) >= self._needed
        else:
            self._data, self.unread = data, True

    def next(self, remote: MakeRemote) -> Any:  # noqa: C901 - one loop, run for every token
        """The next whole message, or `None` if there is none yet."""
        if not self.unread:
            return None
        if self._arrived:
            self._data, self._position = self._data[self._position :] + self._arrived, 0
            self._arrived.clear()
        data, stack, items = self._data, self._open, self._items
        most_bytes, most_items, most_depth = self.bounds
        start = position = self._position
        current, lacking, build = stack.pop() if stack else ([], 1, dict)
        needed = 1
        value: Any
        try:
            while True:
                began = position
                number = data[position]
                kind = data[position + 1]
                position += 2
                if number > 0x7F:
                    number, kind, position = 0, number, position - 1
                elif kind < 0x80:
                    for shift in range(7, _MOST_BITS, 7):
                        number |= kind << shift
                        kind = data[position]
                        position += 1
                        if kind > 0x7F:
                            break
                    else:
                        raise Violation(f"a number of over {MAX_DIGITS} digits")

                if kind == INT:
                    value = number
                elif kind == LIST:
                    items += number
                    if items > most_items:
                        raise Violation(f"a message of over {most_items:,} items")
                    inner: Build | None
                    if build is dict or (build is None and current[:1] == [b"dictionary"]):
                        # A dictionary's entries have no head, and nor has a message.
                        inner = list
                    elif number and (inner := _CONTAINERS.get(data[position : position + 2])):
                        number -= 1
                        position += 2
                    elif (size := _TEXT_SIZES.get(data[began : began + _TEXT_START])) and (
                        end := began + _TEXT_START + size
                    ) <= len(data):
                        position, number, inner = end, 0, None
                        value = data[end - size : end].decode()
                    elif number:
                        inner = None
                    else:
                        raise Violation("a malformed value")
                    if number:
                        stack.append((current, lacking, build))
                        if len(stack) > most_depth:
                            raise Violation(f"a message over {most_depth} lists deep")
                        current, lacking, build = [], number, inner
                        continue
                    if inner:
                        value = inner([])
                elif kind == VOCAB and number in WORDS:
                    value = WORDS[number]
                elif kind == STRING or kind == FLOAT:  # noqa: SIM109 - quicker than a tuple
                    size = number if kind == STRING else 8
                    position += size
                    if self._bytes + position - start > most_bytes:
                        raise Violation(f"a message of over {most_bytes:,} bytes")
                    if position > len(data):
                        needed = position - len(data)
                        break
                    if kind == STRING:
                        value = data[position - size : position]
                    else:
                        value = FLOAT_TOKEN.unpack_from(data, position - 9)[1]
                elif kind == LONGINT:
                    value = number
                elif kind in (NEG, LONGNEG):
                    value = -number
                else:
                    raise Violation("something that is not Perspective Broker")

                current.append(value)
                lacking -= 1
                while not lacking:
                    if not stack:
                        if self._bytes + position - start > most_bytes:
                            raise Violation(f"a message of over {most_bytes:,} bytes")
                        self._items = self._bytes = 0
                        self._unjellier = None
                        if position == len(data):
                            self._data, self.unread, position = b"", False, 0
                        self._position = position
                        return value
                    value = build(current) if build else self._unjelly(current, remote)
                    current, lacking, build = stack.pop()
                    current.append(value)
                    lacking -= 1
        except IndexError:
            pass
        except UnicodeDecodeError:
            raise Violation("text that is not UTF-8") from None
        except (TypeError, ValueError, RecursionError):
            raise Violation("a malformed value") from None
        stack.append((current, lacking, build))
        self._items, self._needed, self.unread = items, needed, False
        self._bytes += began - start
        self._data, self._position = data[began:], 0
        return None

    def _unjelly(self, expression: list[Any], remote: MakeRemote) -> Any:
        if self._unjellier is None:
            self._unjellier = Unjellier(remote, self.bounds.items)
        return self._unjellier.build(expression)

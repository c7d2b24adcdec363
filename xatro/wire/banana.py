"""The tokens of Banana, Perspective Broker's framing.

A token is a base-128 number, low digits first, then a type byte with its high bit set.
"""

from struct import Struct

from twisted.spread.banana import SIZE_LIMIT, Banana

LIST, INT, STRING, NEG, FLOAT, LONGINT, LONGNEG, VOCAB = range(0x80, 0x88)
MAX_DIGITS = 64
FLOAT_TOKEN = Struct("!Bd")
"""A float has no number: just its type byte, and a double."""
WORDS: dict[int, bytes] = dict(Banana.incomingVocabulary)


class Violation(Exception):
    """The peer broke the protocol or a limit, which ends the connection."""


def token(number: int, kind: int) -> bytes:
    if number < 0x80:
        return bytes((number, kind))
    if number < 0x4000:
        return bytes((number & 0x7F, number >> 7, kind))
    shifts = range(0, number.bit_length(), 7)
    if len(shifts) > MAX_DIGITS:
        raise ValueError("an integer is too large to send")
    digits = [number >> shift & 0x7F for shift in shifts]
    digits.append(kind)
    return bytes(digits)


def integer(number: int) -> bytes:
    if number >= 0:
        return token(number, INT if number < 2**31 else LONGINT)
    return token(-number, NEG if number >= -(2**31) else LONGNEG)


def string(data: bytes) -> bytes:
    if len(data) > SIZE_LIMIT:
        raise ValueError("a string is too long to send")
    return token(len(data), STRING) + data


def opening(length: int) -> bytes:
    """The start of a list, whose items follow."""
    if length > SIZE_LIMIT:
        raise ValueError("a list is too long to send")
    return token(length, LIST)


def word(atom: bytes) -> bytes:
    return token(Banana.outgoingVocabulary[atom], VOCAB)

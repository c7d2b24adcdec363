"""Solving a piece of work: finding bytes whose SHA-1, after the nonce, beats a goal."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha1
from itertools import count
from typing import Any

MAX_SHA = 2**160 - 1

_ENDINGS = [b"%03x" % number for number in range(4096)]


def read_work(work: Mapping[str, Any] | Sequence[Any]) -> tuple[bytes, int]:
    """The nonce and goal of a work dict, or of a `(nonce, difficulty, scale)` triple."""
    nonce, difficulty, scale = (
        (work["n"], work["d"], work["S"]) if isinstance(work, Mapping) else work
    )
    if not 0 < difficulty <= scale:
        raise ValueError(f"no solution exists for difficulty {difficulty} on scale {scale}")
    return nonce, (scale - difficulty) * (MAX_SHA // scale)


def search(nonce: bytes, goal: int) -> Iterator[bytes | None]:
    """Yield `None` after each millisecond or two of hashing, and at last the solution."""
    beaten = goal.to_bytes(20)
    for block in count():
        stem = b"%x-" % block
        copy = sha1(nonce + stem).copy
        for ending in _ENDINGS:
            attempt = copy()
            attempt.update(ending)
            if attempt.digest() > beaten:
                yield stem + ending
                return
        yield None


def solve(nonce: bytes, goal: int) -> bytes:
    """The solution, in one go."""
    return next(filter(None, search(nonce, goal)))

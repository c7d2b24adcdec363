"""Solving a piece of work: finding bytes whose SHA-1, after the nonce, beats a goal."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from hashlib import sha1
from importlib import import_module
from itertools import count, islice, product
from types import ModuleType
from typing import Any

MAX_SHA = 2**160 - 1

_LETTERS = [bytes([letter]) for letter in b"abcdefghijklmnop"]
_ENDINGS = list(map(b"".join, product(_LETTERS, repeat=3)))
_SIEVE_BYTES = 48
_HARD_GOAL = MAX_SHA - MAX_SHA // 30_000


def read_work(work: Mapping[str, Any] | Sequence[Any]) -> tuple[bytes, int]:
    """The nonce and goal of a work dict, or of a `(nonce, difficulty, scale)` triple."""
    nonce, difficulty, scale = (
        (work["n"], work["d"], work["S"]) if isinstance(work, Mapping) else work
    )
    if not 0 < difficulty <= scale:
        raise ValueError(f"no solution exists for difficulty {difficulty} on scale {scale}")
    return nonce, (scale - difficulty) * (MAX_SHA // scale)


def search(nonce: bytes, goal: int) -> Iterator[bytes | None]:
    """Yield `None` after each millisecond or so, and at last the solution.

    The solution is the first in a fixed order, so it is the same with the `fast` extra.
    """
    beaten = goal.to_bytes(20)
    padding = b"-" * (-len(nonce) % 4)
    lanes = (yield from _lanes()) if goal > _HARD_GOAL else None
    for round in count():
        stem = padding + b"%08x" % round
        sieve = None
        if lanes and len(nonce + stem) <= _SIEVE_BYTES:
            sieve = lanes.sieve(nonce + stem, goal)
        for place, letter in enumerate(_LETTERS):
            skipped = sieve(place * len(_ENDINGS)) if sieve else 0
            if skipped == len(_ENDINGS):
                continue
            copy = sha1(nonce + stem + letter).copy
            for ending in islice(_ENDINGS, skipped, None):
                attempt = copy()
                attempt.update(ending)
                if attempt.digest() > beaten:
                    yield stem + letter + ending
                    return
            yield None
        yield None


def _lanes() -> Generator[None, None, ModuleType | None]:
    """Wait for the `fast` extra, if it is installed.

    Hashing meanwhile would keep the interpreter's lock from the loader, for half a minute.
    """
    loading = _load_lanes()
    while wait([loading], timeout=0.001).not_done:
        yield None
    return None if loading.exception() else loading.result()


@cache
def _load_lanes() -> Future[ModuleType]:
    """In a thread, because it takes seconds the first time, and only for hard work."""
    return ThreadPoolExecutor(1).submit(import_module, "xatro.client.lanes")


def solve(nonce: bytes, goal: int) -> bytes:
    """The solution, in one go."""
    return next(filter(None, search(nonce, goal)))

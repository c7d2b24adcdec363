"""Work: setting a hashing problem, and verifying an answer to it."""

from functools import lru_cache
from hashlib import blake2b, sha1
from typing import Annotated, TypedDict

from msgspec import Meta

MAX_SHA = 2**160 - 1
DIFFICULTY = 10

Solution = Annotated[bytes, Meta(max_length=256)]


class Work(TypedDict):
    """Find any `R` whose `sha1(n + R)`, as an integer, is above `G`: `d` tries in `S` are."""

    n: bytes
    d: int
    S: int
    G: Annotated[int, Meta(extra={"json": "hex"})]


def work(nonce: str, hashes: int) -> Work:
    """A problem that is expected to take this many hashes."""
    return {"n": nonce.encode(), "d": DIFFICULTY, "S": DIFFICULTY * hashes, "G": _goal(hashes)}


@lru_cache(maxsize=256)
def _goal(hashes: int) -> int:
    scale = DIFFICULTY * hashes
    return (scale - DIFFICULTY) * (MAX_SHA // scale)


def solves(solution: bytes, problem: Work) -> bool:
    return int.from_bytes(sha1(problem["n"] + solution).digest()) > problem["G"]


def derive_nonce(salt: str, *purpose: object) -> str:
    """One of the many nonces that a secret stands for, so that none needs an event."""
    message = " ".join(map(str, purpose)).encode()
    return blake2b(message, key=salt.encode(), digest_size=12).hexdigest()

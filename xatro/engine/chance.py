"""Chance that a seed repeats and that no player can predict."""

from hashlib import blake2b
from random import Random
from typing import Any


def derive_seed(seed: bytes | int, purpose: str) -> bytes:
    """A seed for one purpose, which gives away neither `seed` nor any other purpose's."""
    return blake2b(f"{seed!r}/{purpose}".encode(), digest_size=32).digest()


class Chance(Random):
    """`random.Random`'s methods, drawing on a keyed hash of a counter.

    Each step of a match has its own stream, named by its place in the log. So a restart
    needs no saved generator, and a refusal uses up nothing.
    """

    def __init__(self, seed: bytes, step: int) -> None:
        self._hash = blake2b(b"%d/" % step, key=seed)
        self._blocks = self._pool = self._pool_bits = 0
        self.gauss_next = None

    def getrandbits(self, k: int) -> int:
        while self._pool_bits < k:
            block = self._hash.copy()
            block.update(b"%d" % self._blocks)
            self._blocks += 1
            self._pool |= int.from_bytes(block.digest()) << self._pool_bits
            self._pool_bits += 512
        bits = self._pool & ((1 << k) - 1)
        self._pool >>= k
        self._pool_bits -= k
        return bits

    def random(self) -> float:
        return self.getrandbits(53) / (1 << 53)

    def token(self) -> str:
        """Twenty-four hex digits that nobody can guess, for a nonce or a key."""
        return f"{self.getrandbits(96):024x}"

    def seed(self, *args: Any, **kwargs: Any) -> None:
        raise TypeError("a match's chance cannot be reseeded")

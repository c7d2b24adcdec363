"""SHA-1 of many one-block messages at once, in the processor's vector registers.

This is the `fast` extra. The rounds are written out as vector instructions when Numba
compiles, which it does once and caches. It only sifts: `hashlib` judges each candidate.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

LANES = 64 if "+avx512f" in get_host_cpu_features() else 8
"""With fewer and narrower registers than AVX-512's, 64 lanes spill and take three times as long."""

_START = 0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0
_CONSTANTS = 0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6
_VECTOR = ir.VectorType(ir.IntType(32), LANES)


def _all(number: int) -> Any:
    return ir.Constant(_VECTOR, [number] * LANES)


def _first_word(emit: Any, words: list[Any]) -> Any:
    """Instructions for the first 32 bits of the digest of one padded block."""

    def rotate(value: Any, bits: int) -> Any:
        return emit.or_(emit.shl(value, _all(bits)), emit.lshr(value, _all(32 - bits)))

    a, b, c, d, e = map(_all, _START)
    for step in range(80):
        if step >= 16:
            older = emit.xor(words[step - 14], words[step - 16])
            words.append(rotate(emit.xor(emit.xor(words[step - 3], words[step - 8]), older), 1))
        if step < 20:
            mixed = emit.xor(d, emit.and_(b, emit.xor(c, d)))
        elif 40 <= step < 60:
            mixed = emit.or_(emit.and_(b, c), emit.and_(d, emit.or_(b, c)))
        else:
            mixed = emit.xor(emit.xor(b, c), d)
        total = emit.add(emit.add(e, words[step]), emit.add(mixed, _all(_CONSTANTS[step // 20])))
        a, b, c, d, e = emit.add(rotate(a, 5), total), a, rotate(b, 30), c, d
    return emit.add(a, _all(_START[0]))


def _typing(context: Any, block: Any, place: Any, first: Any, floor: Any) -> Any:
    """Whether any of `LANES` endings from number `first`, put at word `place`, reaches `floor`."""

    def generate(context: Any, emit: Any, signature: Any, arguments: Any) -> Any:
        def spread(scalar: Any) -> Any:
            lane = emit.insert_element(_all(0), scalar, _VECTOR.element(0))
            return emit.shuffle_vector(lane, lane, _all(0))

        data = context.make_array(block)(context, emit, arguments[0]).data
        number = emit.add(spread(arguments[2]), ir.Constant(_VECTOR, list(range(LANES))))
        ending = _all(int.from_bytes(b"aaaa"))
        for digit in range(4):
            letter = emit.and_(number, _all(15 << 4 * digit))
            ending = emit.add(ending, emit.shl(letter, _all(4 * digit)))
        words = []
        for index in map(_VECTOR.element, range(16)):
            word = spread(emit.load(emit.gep(data, [index])))
            words.append(emit.select(emit.icmp_unsigned("==", arguments[1], index), ending, word))
        reached = emit.icmp_unsigned(">=", _first_word(emit, words), spread(arguments[3]))
        lanes = emit.bitcast(reached, ir.IntType(LANES))
        return emit.icmp_unsigned("!=", lanes, lanes.type(0))

    return types.boolean(block, types.uint32, types.uint32, types.uint32), generate


_any_reaches = intrinsic(_typing)


def _scan(block: Any, place: int, first: int, floor: int) -> int:
    for passed in range(0, 4096, LANES):
        if _any_reaches(block, place, first + passed, floor):
            return passed
    return 4096


_compiled = njit("int64(uint32[::1], uint32, uint32, uint32)", cache=True, nogil=True)(_scan)


def sieve(prefix: bytes, goal: int) -> Callable[[int], int]:
    """Says how many of the 4,096 four-letter endings from a number can be skipped.

    `prefix` is whole words, and at most 48 bytes.
    """
    padded = (prefix + b"....\x80").ljust(56, b"\0") + (8 * len(prefix) + 32).to_bytes(8)
    block = np.frombuffer(padded, ">u4").astype(np.uint32)
    place, floor = len(prefix) // 4, goal >> 128
    return lambda first: int(_compiled(block, place, first, floor))

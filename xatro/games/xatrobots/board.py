"""Squares and the names of what is in them."""

from typing import Literal

Square = tuple[int, int]
"""Column, then row, from (0, 0) at the top left."""

Site = tuple[Square, str]
"""Where one block is: its square and its name there."""

Tool = Literal["cannon", "repair kit"]
Use = Literal["cannon", "repair kit", "portal"]

MOST_BLOCKS = 100
MATERIALS = tuple(f"material{number}" for number in range(1, MOST_BLOCKS + 1))
"""A square of `n` blocks has the first `n` of these names."""


def neighbours(square: Square, columns: int, rows: int) -> list[Square]:
    """The squares that share a side with this one."""
    x, y = square
    sides = (x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)
    return [(x, y) for x, y in sides if 0 <= x < columns and 0 <= y < rows]


def distance(one: Square, other: Square) -> int:
    """How many moves it takes."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def label(square: Square) -> str:
    return f"({square[0]}, {square[1]})"

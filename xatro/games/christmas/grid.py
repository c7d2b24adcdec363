"""The geometry of one size of board, as bitboards: Python ints with a bit for each place.

- The square in column x of row y, both from 0, is bit `y * stride + x`. The stride is one more
  than the size, so the same number also names the corner at that square's top left.
- A segment is the bit of the square above it, or, `area` bits higher, of the square to its left.
- A wall is the bit of its first segment.
"""

from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase


def bits(mask: int) -> Iterator[int]:
    """Each set bit of `mask`, as a mask of its own, lowest first."""
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit


class Grid:
    """Get one with `grid_of(size)`. Squares are named `c7`, segments and walls `hc7` or `vc7`."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.stride = stride = size + 1
        self.area = area = stride * stride
        self.columns = ascii_lowercase[:size]
        self.square = {
            f"{column}{y + 1}": 1 << y * stride + x
            for y in range(size)
            for x, column in enumerate(self.columns)
        }
        self.name = {bit: name for name, bit in self.square.items()}
        self.squares = self._block(size, size)
        self.rows = {y + 1: self._block(size, 1) << y * stride for y in range(size)}
        self.rim = self._block(stride, stride) ^ self._block(size - 1, size - 1) << stride + 1
        self.segments = self._block(size, size - 1) | self._block(size - 1, size) << area
        self.horizontal = self._block(size - 1, size - 1)
        self.vertical = self.horizontal << area
        """Every place for a vertical wall."""

        named = {f"h{name}": bit for name, bit in self.square.items()}
        named |= {f"v{name}": bit << area for name, bit in self.square.items()}
        self.segment = {name: bit for name, bit in named.items() if bit & self.segments}
        self.segment_name = {bit: name for name, bit in self.segment.items()}
        self.wall = {n: bit for n, bit in named.items() if bit & (self.horizontal | self.vertical)}
        self.halves = {wall: wall | wall << 1 for wall in bits(self.horizontal)}
        """Each wall's two segments."""
        self.halves |= {wall: wall | wall << stride for wall in bits(self.vertical)}

        self.sides = {square: self._sides(square) for square in self.name}
        """For each square and each of `wasd` that stays on the board: the segment, and beyond."""
        self.doors = {s: sum(side[0] for side in sides.values()) for s, sides in self.sides.items()}
        """The segments round each square."""
        self._lines = [self._lines_in_byte(first) for first in range(0, 2 * area, 8)]

    def goal_row(self, seat: int) -> int:
        return self.size if seat else 1

    def start(self, seat: int, column: str) -> str:
        return f"{column}{self.goal_row(1 - seat)}"

    def ends(self, segments: int) -> int:
        """The corners that these segments touch."""
        under = (segments & self.squares) << self.stride
        beside = segments >> self.area << 1
        return under | under << 1 | beside | beside << self.stride

    def outline(self, square: int) -> int:
        """A square's four corners."""
        return square * 3 | square * 3 << self.stride

    def bridges(self, corners: int) -> int:
        """The walls that would touch two or more of these corners."""
        stride = self.stride
        middle = corners >> stride + 1
        left, right = corners >> stride, corners >> stride + 2
        top, bottom = corners >> 1, corners >> 2 * stride + 1
        horizontal = middle & (left | right) | left & right
        vertical = middle & (top | bottom) | top & bottom
        return horizontal & self.horizontal | (vertical & self.horizontal) << self.area

    def covering(self, segments: int) -> int:
        """The walls that would lie on any of these segments."""
        return (segments | segments >> 1) & self.horizontal | (
            segments | segments >> self.stride
        ) & self.vertical

    def wall_lines(self, walls: int) -> list[str]:
        """The line that places each of these walls, looked up eight at a time."""
        lines: list[str] = []
        for table, byte in zip(
            self._lines, walls.to_bytes(len(self._lines), "little"), strict=True
        ):
            if byte:
                lines += table[byte]
        return lines

    def _block(self, columns: int, rows: int) -> int:
        return sum((1 << columns) - 1 << y * self.stride for y in range(rows))

    def _sides(self, square: int) -> dict[str, tuple[int, int]]:
        above, left = square >> self.stride, square >> 1
        sides = {
            "w": (above, above),
            "a": (left << self.area, left),
            "s": (square, square << self.stride),
            "d": (square << self.area, square << 1),
        }
        return {letter: side for letter, side in sides.items() if side[0] & self.segments}

    def _lines_in_byte(self, first: int) -> list[tuple[str, ...]]:
        table: list[tuple[str, ...]] = [()]
        for place in range(first, first + 8):
            name = self.segment_name.get(1 << place)
            line = () if name is None else (f"w{name}",)
            table += [lines + line for lines in table]
        return table


@cache
def grid_of(size: int) -> Grid:
    return Grid(size)

"""The Grid's geometry.

A location is text such as `C5`, a coordinate is `C` or `5`, and a place is either.
"""

import re
from functools import cache, lru_cache
from string import ascii_uppercase

MAX_SIDE = 25
AXES = ("row", "column")
DIRECTIONS = ("left", "right", "up", "down")

_PLACE = re.compile(r"(?=.)([A-Za-z]?) ?([0-9]{0,9})")


def coordinate(location: str, axis: str) -> str:
    return location[0] if axis == "row" else location[1:]


def axis_of(place: str) -> str | None:
    """Which axis a coordinate is on; `None` for a location."""
    return "row" if place.isalpha() else "column" if place.isdigit() else None


@lru_cache(maxsize=1_024)
def read_place(text: str) -> str | None:
    """The canonical spelling of a place, which may be off the Grid; `None` for other text."""
    match = _PLACE.fullmatch(text)
    return None if match is None else match[1].upper() + (match[2] and str(int(match[2])))


class Grid:
    """The locations of one size of Grid. Get it with `grid_of`."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows = tuple(ascii_uppercase[:rows])
        self.columns = tuple(str(number) for number in range(1, columns + 1))
        self.locations = tuple(row + column for row in self.rows for column in self.columns)
        self.indices = {at: divmod(index, columns) for index, at in enumerate(self.locations)}
        """Each location's row and column, counted from 0."""
        self.places = {
            **{row: tuple(row + column for column in self.columns) for row in self.rows},
            **{column: tuple(row + column for row in self.rows) for column in self.columns},
            **{location: (location,) for location in self.locations},
        }
        """The locations of each place."""

    @lru_cache(maxsize=8_192)  # noqa: B019 - `grid_of` keeps every Grid anyway.
    def line(self, location: str, name: str) -> tuple[str, ...]:
        """The other locations along an axis or in a direction; in a direction, nearest first."""
        row, column = self.indices[location]
        if name in ("row", "left", "right"):
            whole, index = self.places[location[0]], column
        else:
            whole, index = self.places[location[1:]], row
        if name in AXES:
            return whole[:index] + whole[index + 1 :]
        return whole[:index][::-1] if name in ("left", "up") else whole[index + 1 :]

    def in_view(self, location: str) -> tuple[str, ...]:
        return self.line(location, "row") + self.line(location, "column")

    def between(self, origin: str, target: str) -> tuple[str, ...]:
        """The locations that a move passes over, nearest first."""
        lines = (self.line(origin, direction) for direction in DIRECTIONS)
        return next(line[: line.index(target)] for line in lines if target in line)

    def around(self, location: str, *, corners: bool) -> list[str]:
        """The locations that share a side with this one, and perhaps those at its corners."""
        row, column = self.indices[location]
        return [
            self.rows[r] + self.columns[c]
            for r in range(max(row - 1, 0), min(row + 2, len(self.rows)))
            for c in range(max(column - 1, 0), min(column + 2, len(self.columns)))
            if 0 < abs(r - row) + abs(c - column) <= 1 + corners
        ]

    def __str__(self) -> str:
        return f"rows A to {self.rows[-1]} and columns 1 to {self.columns[-1]}"


@cache
def grid_of(rows: int, columns: int) -> Grid:
    return Grid(rows, columns)

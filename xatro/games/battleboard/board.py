"""One player's board: its secret cities, and the marks that bombs left for all to see."""

from itertools import product
from typing import Literal

from msgspec import Struct

Position = tuple[int, int]
Result = Literal["MISS", "NEAR_MISS", "HIT", "LOSS"]

UNTOUCHED = "."
MISSED = "o"
NEAR = "!"
"""A near miss. A city still stands beside it."""
WAS_NEAR = "?"
"""A near miss beside a city that fell afterwards, and which may have been its only cause."""
RUIN = "X"


class Board(Struct):
    cities: dict[Position, None]
    """Those still standing, as an ordered set."""
    marks: list[str]
    """A string for each row. Each bomb changes it in place, so a view needs no history."""

    def result_at(self, x: int, y: int) -> Result:
        cities = self.cities
        if (x, y) in cities:
            return "HIT" if len(cities) > 1 else "LOSS"
        around = product((x - 1, x, x + 1), (y - 1, y, y + 1))
        return "MISS" if cities.keys().isdisjoint(around) else "NEAR_MISS"

    def record(self, x: int, y: int, result: Result) -> None:
        marks = self.marks
        if result in ("HIT", "LOSS"):
            del self.cities[x, y]
            left, right = max(x - 1, 0), x + 2
            for place in range(max(y - 1, 0), min(y + 2, len(marks))):
                row = marks[place]
                marks[place] = row[:left] + row[left:right].replace(NEAR, WAS_NEAR) + row[right:]
            self._mark(x, y, RUIN)
        elif marks[y][x] != RUIN:
            self._mark(x, y, MISSED if result == "MISS" else NEAR)

    def _mark(self, x: int, y: int, mark: str) -> None:
        row = self.marks[y]
        self.marks[y] = f"{row[:x]}{mark}{row[x + 1 :]}"

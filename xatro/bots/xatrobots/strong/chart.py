"""What the team has learnt of the pylons, and where a crew should go next."""

from itertools import product
from random import Random
from typing import Any

from xatro.games.xatrobots.board import Square, distance, neighbours

FRESH_SECONDS = 20
"""How long a pylon that was seen to be ours is less worth a visit than any other."""


class Chart:
    def __init__(self, view: dict[str, Any], random: Random) -> None:
        self.size: tuple[int, int] = view["columns"], view["rows"]
        self.squares = list(product(range(view["columns"]), range(view["rows"])))
        self.ours_at: dict[Square, float] = {}
        """When each pylon was last seen to be ours."""
        self.taken: set[Square] = set()
        """Where no captain can land."""
        self._blocks = view["blocks"]
        self._random = random

    def landing(self) -> Square:
        """The richest square that may be free, since each recruit needs a block."""
        free = [square for square in self.squares if square not in self.taken] or self.squares
        return max(free, key=lambda s: self._blocks[s[1]][s[0]] + self._random.random())

    def goal(self, here: Square, claimed: list[Square], now: float) -> Square:
        def unknown(square: Square) -> bool:
            return square not in self.ours_at and square not in claimed

        def effort(square: Square) -> float:
            fresh = self.ours_at[square] + FRESH_SECONDS - now if square in self.ours_at else 0
            return distance(here, square) + max(fresh, 0) + FRESH_SECONDS * (square in claimed)

        choices = list(filter(unknown, neighbours(here, *self.size))) or self.squares
        choices = [square for square in choices if square != here] or [here]
        return min(choices, key=lambda square: effort(square) + self._random.random())

    def step(self, here: Square, goal: Square) -> Square:
        ways = neighbours(here, *self.size) or [here]
        return min(ways, key=lambda way: (distance(way, goal), self.ours_at.get(way, -1)))

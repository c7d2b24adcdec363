"""BattleBoard's `strong`: sweep a board in few bombs, and close in on each near miss.

It works from the view's marks alone. A miss clears nine positions for good, since cities never
move, and a near miss says that one of its neighbours holds a city. A set of positions is an int
with a bit for each, and a spare bit after each row, so that a large board costs little more
than a small one.
"""

import re
from collections.abc import Mapping
from typing import Any

from xatro.client import Turn
from xatro.games.battleboard.board import MISSED, NEAR, UNTOUCHED

_DIGITS = {
    mark: bytes(ord("1" if byte == ord(mark) else "0") for byte in range(256))
    for mark in (UNTOUCHED, MISSED)
}


def play(turn: Turn) -> str:
    view = turn.view
    boards = view["boards"]
    rivals = [team for team in view["order"] if team != view["team"] and team not in view["out"]]
    if not rivals:
        return "pass"
    target = min(rivals, key=lambda team: _work_left(boards[team]))
    chart = _Chart(boards[target]["marks"])
    place = chart.close_in(boards[target]["standing"]) if chart.clues else chart.sweep()
    y, x = divmod(place, chart.stride)
    return f"move {target} {x} {y}"


def _work_left(board: Mapping[str, Any]) -> tuple[int, int]:
    return board["standing"], "".join(board["marks"]).count(UNTOUCHED)


class _Chart:
    """What the marks on one board prove. A place is the number of a position's bit."""

    def __init__(self, marks: list[str]) -> None:
        self.stride = len(marks[0]) + 1
        text = " ".join(marks)
        self.untouched, missed = (
            int(text[::-1].encode().translate(_DIGITS[mark]), 2) for mark in (UNTOUCHED, MISSED)
        )
        self.possible = self.untouched & ~self._grown(missed)
        near = [found.start() for found in re.finditer(re.escape(NEAR), text)]
        self.clues = [self.possible & self._grown(1 << place) for place in near]
        """Sets of positions that each hold a city."""

    def sweep(self) -> int:
        """The first place whose bomb would test the most positions. Being first packs them well."""
        at_least = [self.untouched] + [0] * 9
        for row in (self.possible << self.stride, self.possible, self.possible >> self.stride):
            for shifted in (row << 1, row, row >> 1):
                for count in range(9, 0, -1):
                    at_least[count] |= at_least[count - 1] & shifted
        best = next(places for places in reversed(at_least) if places)
        return _lowest(best & self.possible or best)

    def close_in(self, standing: int) -> int:
        """The likeliest place in the narrowest clue; of equals, the one that best splits it."""
        suspects = min(self.clues, key=int.bit_count)
        related = [clue for clue in self.clues if clue & suspects]
        density = standing / self.possible.bit_count()

        def promise(place: int) -> tuple[float, int]:
            # A city here would explain each of these clues, which otherwise needs another city.
            odds = 1.0
            for clue in related:
                if clue >> place & 1:
                    odds /= min(density * clue.bit_count(), 0.9)
            beside = (suspects & self._grown(1 << place)).bit_count() - 1
            return odds, min(beside, suspects.bit_count() - 1 - beside)

        places, rest = [], suspects
        while rest:
            places.append(_lowest(rest))
            rest &= rest - 1
        return max(places, key=promise)

    def _grown(self, positions: int) -> int:
        positions |= positions << 1 | positions >> 1
        return positions | positions << self.stride | positions >> self.stride


def _lowest(positions: int) -> int:
    return (positions & -positions).bit_length() - 1

"""BattleBoard's `strong`: sweep a board with as few bombs as can be, then close in on near misses.

It works from the view's marks alone. A miss clears nine positions for good, since cities never
move, and a near miss says that one of its neighbours holds a city.
"""

from collections import Counter
from collections.abc import Mapping
from random import Random
from typing import Any

from xatro.client import Turn
from xatro.games.battleboard.board import MISSED, NEAR, UNTOUCHED, Position, around


def play(turn: Turn) -> str:
    view = turn.view
    boards = view["boards"]
    rivals = [team for team in view["order"] if team != view["team"] and team not in view["out"]]
    if not rivals:
        return "pass"
    target = min(rivals, key=lambda team: _work_left(boards[team]))
    x, y = _aim(boards[target]["marks"], boards[target]["standing"], turn.random)
    return f"move {target} {x} {y}"


def _work_left(board: Mapping[str, Any]) -> tuple[int, int]:
    return board["standing"], sum(row.count(UNTOUCHED) for row in board["marks"])


def _aim(marks: list[str], standing: int, random: Random) -> Position:
    width, height = len(marks[0]), len(marks)

    def marked(wanted: str) -> list[Position]:
        return [(x, y) for y, row in enumerate(marks) for x, m in enumerate(row) if m == wanted]

    def block(position: Position) -> list[Position]:
        return around(*position, width, height)

    possible = set(marked(UNTOUCHED)).difference(*map(block, marked(MISSED)))
    clues = [possible.intersection(block(position)) for position in marked(NEAR)]
    if not clues:
        cover = Counter(near for position in possible for near in block(position))
        # A bomb that might itself hit is worth a little more than one that only scouts.
        return _best({p: count + 0.5 * (p in possible) for p, count in cover.items()}, random)

    suspects = set.intersection(*clues) if standing == 1 else set.union(*clues)
    # A city here would explain each of these clues, which otherwise needs another city.
    density = standing / len(possible)
    odds = dict.fromkeys(suspects, 1.0)
    for clue in clues:
        for position in clue & suspects:
            odds[position] /= min(density * len(clue), 0.99)
    if standing > 1 and len(smallest := min(clues, key=len)) == 1:
        return min(smallest)

    def halving(position: Position) -> float:
        """How evenly a bomb that fails here would split the other suspects, from 0 to 1."""
        beside = len(suspects.intersection(block(position))) - 1
        return 2 * min(beside, len(suspects) - 1 - beside) / len(suspects)

    return _best({p: odds[p] * (1 + 0.2 * halving(p)) for p in suspects}, random)


def _best(scores: Mapping[Position, float], random: Random) -> Position:
    top = max(scores.values())
    return random.choice(sorted(position for position, score in scores.items() if score == top))

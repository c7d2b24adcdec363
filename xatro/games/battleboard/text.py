"""A BattleBoard view as text."""

from xatro.engine import Outcome, View
from xatro.games.battleboard.board import MISSED, NEAR, RUIN, WAS_NEAR
from xatro.games.battleboard.events import Bombed

_CITY = "#"
_LEGEND = (
    f"{_CITY} city  {RUIN} hit  {NEAR} near miss  {WAS_NEAR} near miss, then a hit  {MISSED} miss"
)
_PAGE_COLUMNS = 80
_GAP = "    "


def display(view: View) -> str:
    blocks = [_block(view, team) for team in view["boards"]]
    width = max((len(line) for block in blocks for line in block), default=1)
    abreast = max((_PAGE_COLUMNS + len(_GAP)) // (width + len(_GAP)), 1)
    lines = []
    for first in range(0, len(blocks), abreast):
        for parts in zip(*blocks[first : first + abreast], strict=True):
            lines.append(_GAP.join(part.ljust(width) for part in parts).rstrip())
        lines.append("")
    return "\n".join(lines + list(filter(None, [_LEGEND, last_bomb(view), status(view)])))


def status(view: View) -> str:
    if outcome := view["outcome"]:
        return f"Game over: {Outcome(**outcome)}."
    if view["mover"] is None:
        return f"Waiting for players: {len(view['teams'])} of {view['seats']} have joined."
    return f"Turn {view['turn']}: {view['mover']} to move."


def last_bomb(view: View) -> str:
    return Bombed.describe(view["last_bomb"]) if view["last_bomb"] else ""


def condition(view: View, team: str) -> str:
    standing = view["boards"][team]["standing"]
    if not standing:
        return "lost"
    if team in view["out"]:
        return "withdrew"
    return f"{standing:,} of {view['cities']:,} standing"


def _block(view: View, team: str) -> list[str]:
    board = view["boards"][team]
    rows = [list(row) for row in board["marks"]]
    for x, y in board["cities"] or ():
        rows[y][x] = _CITY
    margin, cell = len(str(view["height"] - 1)), len(str(view["width"] - 1)) + 1
    return [
        f"{team} (you)" if team == view["team"] else team,
        condition(view, team),
        " " * margin + "".join(f"{x:>{cell}}" for x in range(view["width"])),
        *(
            f"{y:>{margin}}" + "".join(mark.rjust(cell) for mark in row)
            for y, row in enumerate(rows)
        ),
    ]

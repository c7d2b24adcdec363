"""A view as text, and the wording that the picture shares."""

from typing import Any

from xatro.engine import Outcome, View
from xatro.games.xatrobots.board import label

WIDEST_GRID = 12


def letter(view: View, team: str | None) -> str:
    """The letter that stands for a team, by its seat."""
    return chr(ord("A") + view["teams"].index(team)) if team in view["teams"] else "-"


def headline(view: View) -> str:
    if view["outcome"]:
        return str(Outcome(**view["outcome"]))
    if view["deadline"] is not None:
        return f"{max(view['deadline'] - view['clock'], 0):.0f} s left"
    if view["started"]:
        return "Captains are choosing where to land"
    return f"Waiting for teams: {len(view['teams'])} of {view['seats']}"


def pylons_of(view: View) -> dict[tuple[int, ...], dict[str, Any]]:
    return {tuple(pylon["square"]): pylon for pylon in view["pylons"] or ()}


def shot_words(shot: dict[str, Any]) -> str:
    verb = "shot" if shot["change"] < 0 else "mended"
    return f"{shot['by']} {verb} {shot['name']} for {abs(shot['change'])}"


def display(view: View) -> str:
    lines = [f"Xatrobots, {view['columns']} by {view['rows']}: {headline(view)}"]
    for team in view["teams"]:
        out = ", out" if team in view["out"] else ""
        held = view["pylons_held"].get(team, 0)
        lines.append(f"{letter(view, team)} {team}: {held} pylon{'s' * (held != 1)}{out}")
    if view["blocks"] and max(view["columns"], view["rows"]) <= WIDEST_GRID:
        lines += _grid(view)
    lines += [_bot(id, bot) for id, bot in view["bots"].items()]
    lines += map(shot_words, view["shots"] or ())
    return "\n".join(lines)


def _grid(view: View) -> list[str]:
    pylons = pylons_of(view)
    untouched = {"team": None, "locks": view["settings"]["pylon_locks"]}

    def cell(x: int, y: int) -> str:
        pylon = pylons.get((x, y), untouched)
        owner = "?" if view["pylons"] is None else f"{letter(view, pylon['team'])}{pylon['locks']}"
        return f"{owner} [{view['blocks'][y][x]}]".center(8)

    rows = ["|".join(cell(x, y) for x in range(view["columns"])) for y in range(view["rows"])]
    return [*(f"|{row}|" for row in rows), "Each square: its pylon's team and locks, [its blocks]"]


def _bot(id: str, bot: dict[str, Any]) -> str:
    if bot["square"] is None:
        return f"{id}: {bot['phase']}"
    tool = f", {bot['equipment']}" if bot["equipment"] else ""
    return f"{id} at {label(bot['square'])}: health {bot['health']}, energy {bot['energy']}{tool}"

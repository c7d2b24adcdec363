"""The board in the picture: every square in detail, or an overview of a large one."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import groupby
from math import ceil, sqrt
from typing import Any

from xatro.engine import View, svg
from xatro.games.xatrobots.board import MATERIALS, Square
from xatro.games.xatrobots.picture import symbols
from xatro.games.xatrobots.picture.symbols import at, box, centred, placed
from xatro.games.xatrobots.text import letter, pylons_of

CELL = 230
"""A square's side in its own units, before it is scaled to fit."""
NOBODY = "#6b7c96"

Places = dict[str, tuple[float, float, float]]
"""Where each bot and block of a square was drawn, and at what scale."""
Made = tuple[str, svg.Markup]
"""A provisioned block's name and shape."""


def team_colour(view: View, team: str | None) -> str:
    return svg.seat_colour(view["teams"].index(team)) if team in view["teams"] else NOBODY


class Board:
    def __init__(self, view: View) -> None:
        self.view, self.settings = view, view["settings"]
        self.pylons = pylons_of(view)
        self.made: dict[tuple[int, ...], list[Made]] = defaultdict(list)
        self.crowds: dict[tuple[int, ...], dict[str, Any]] = defaultdict(dict)
        self.shots: dict[tuple[int, ...], list[dict[str, Any]]] = defaultdict(list)
        for id, bot in sorted(view["bots"].items()):
            if bot["square"] is not None:
                self.crowds[tuple(bot["square"])][id] = bot
        for block in view["materials"] or ():
            health = block["health"] / self.settings["material_health"]
            shape = symbols.block(block["use"], team_colour(view, block["team"]), health)
            self.made[tuple(block["square"])].append((block["name"], shape))
        for shot in view["shots"] or ():
            self.shots[tuple(shot["square"])].append(shot)

    def squares(self) -> svg.Content:
        return [
            placed(x * CELL, y * CELL, *self._square((x, y), blocks))
            for y, row in enumerate(self.view["blocks"])
            for x, blocks in enumerate(row)
        ]

    def _square(self, square: Square, blocks: int) -> list[svg.Markup]:
        places = dict(_block_places(blocks))
        return [
            box(3, 3, CELL - 6, CELL - 6, svg.PANEL, 10),
            self._pylon(square),
            _coordinates(square),
            _blocks(blocks, *self.made.get(square, ())),
            *self._bots(square, places),
            *self._beams(square, places),
        ]

    def _beams(self, square: Square, places: Places) -> list[svg.Markup]:
        """Each shooter's latest shot. Any more would hide the bots."""
        latest = {shot["by"]: shot for shot in self.shots.get(square, ())}
        return [
            symbols.beam(places[by][:2], places[shot["name"]], shot["change"])
            for by, shot in latest.items()
            if by in places and shot["name"] in places
        ]

    def _pylon(self, square: Square) -> svg.Markup:
        if self.view["pylons"] is None:
            return placed(30, 32, symbols.pylon("?", svg.GRID, 0))
        pylon = self.pylons.get(square)
        if pylon is None or pylon["team"] is None:
            locks = self.settings["pylon_locks"] if pylon is None else pylon["locks"]
            return placed(30, 32, symbols.pylon("", NOBODY, locks))
        team = pylon["team"]
        return _held_pylon(letter(self.view, team), team_colour(self.view, team), pylon["locks"])

    def _bots(self, square: Square, places: Places) -> list[svg.Markup]:
        """The bots here, and a cross for each that has just been shot here and is dead."""
        if square not in self.crowds and square not in self.shots:
            return []
        bots = self.view["bots"]
        crowd = dict(self.crowds.get(square, {}))
        for name in {shot["by"]: shot["name"] for shot in self.shots.get(square, ())}.values():
            if name in bots and not bots[name]["health"]:
                crowd[name] = bots[name]
        across = max(3, ceil(sqrt(len(crowd) * 1.5)))
        down = ceil(len(crowd) / across)
        pitch = min(208 / across, 132 / max(down, 1))
        drawn = []
        for number, (id, bot) in enumerate(sorted(crowd.items())):
            row, column = divmod(number, across)
            x = CELL / 2 + 208 / across * (column - (min(across, len(crowd)) - 1) / 2)
            places[id] = x, 117 + pitch * (row - (down - 1) / 2), pitch / 60
            name = id.partition("/")[2]
            shape = symbols.robot(
                letter(self.view, bot["team"]) if bot["health"] else "\N{MULTIPLICATION SIGN}",
                team_colour(self.view, bot["team"]) if bot["health"] else NOBODY,
                bot["health"] / self.settings["bot_health"],
                bot["energy"],
                bot["equipment"],
            )
            caption = centred(33, name, svg.fit(name, 58, 11), svg.INK)
            drawn.append(placed(*places[id][:2], shape, caption, scale=pitch / 60))
        return drawn

    def overview(self, scale: float) -> svg.Content:
        view = self.view
        columns, rows = view["columns"], view["rows"]
        drawn: list[svg.Content] = [box(0, 0, columns * CELL, rows * CELL, svg.PANEL)]
        held = sorted((y, x, p["team"]) for (x, y), p in self.pylons.items() if p["team"])
        lettered = CELL * scale >= 18
        # Neighbours in a row share one shape, or a full board would have ten thousand.
        for (y, _, team), run in groupby(
            enumerate(held), lambda p: (p[1][0], p[1][1] - p[0], p[1][2])
        ):
            xs = [x for _, (_, x, _) in run]
            drawn.append(box(xs[0] * CELL, y * CELL, len(xs) * CELL, CELL, team_colour(view, team)))
            mark = centred(70, letter(view, team), 190, svg.PAPER)
            drawn += [at((x + 0.5) * CELL, (y + 0.5) * CELL, mark) for x in xs if lettered]
        lines = [f"M{x * CELL} 0V{rows * CELL}" for x in range(columns + 1)]
        lines += [f"M0 {y * CELL}H{columns * CELL}" for y in range(rows + 1)]
        drawn.append(
            svg.element("path", d="".join(lines), stroke=svg.GRID, stroke_width=0.6 / scale)
        )
        for (x, y), crowd in self.crowds.items():
            teams = list(dict.fromkeys(bot["team"] for bot in crowd.values()))
            for number, team in enumerate(teams):
                count = sum(bot["team"] == team for bot in crowd.values())
                disc = svg.element(
                    "circle", r=13, fill=svg.PAPER, stroke=team_colour(view, team), stroke_width=3
                )
                mark = centred(4, f"{letter(view, team)}{count}", 11, svg.INK)
                shift = (number - (len(teams) - 1) / 2) * 22 / scale
                drawn.append(
                    at((x + 0.5) * CELL + shift, (y + 0.5) * CELL, disc, mark, scale=1 / scale)
                )
        return drawn


@svg.kept()
def _coordinates(square: Square) -> svg.Content:
    return svg.text(216, 26, f"{square[0]},{square[1]}", 15, fill=svg.FAINT, text_anchor="end")


@svg.kept()
def _held_pylon(letter: str, colour: str, locks: int) -> svg.Content:
    edge = {"x": 4, "y": 4, "width": CELL - 8, "height": CELL - 8, "rx": 10, "stroke_width": 3}
    tint = svg.element("rect", fill=colour, fill_opacity=0.16, stroke=colour, **edge)
    return tint, at(30, 32, symbols.pylon(letter, colour, locks))


def _block_pitch(count: int) -> float:
    return min(27, 206 / max(count, 1))


@cache
def _block_places(count: int) -> Mapping[str, tuple[float, float, float]]:
    pitch = _block_pitch(count)
    return {
        name: (12 + pitch * (number + 0.5), 204, 0.8 * pitch / 27)
        for number, name in enumerate(MATERIALS[:count])
    }


@svg.kept()
def _blocks(count: int, *made: Made) -> svg.Content:
    shapes, unused = dict(made), symbols.block(None, NOBODY, 1)
    return [
        placed(x, y, shapes.get(name, unused), scale=_block_pitch(count) / 27)
        for name, (x, y, _) in _block_places(count).items()
    ]

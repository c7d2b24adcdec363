"""A view as SVG: the board, with the teams, the latest shots and a key beside it."""

from collections import defaultdict
from functools import cache
from itertools import groupby
from math import ceil, sqrt
from typing import Any

from xatro.engine import View, svg
from xatro.games.xatrobots import symbols
from xatro.games.xatrobots.board import MATERIALS, Square
from xatro.games.xatrobots.symbols import at, box, centred, placed
from xatro.games.xatrobots.text import headline, letter, pylons_of, shot_words

WIDTH, HEIGHT = 1280, 790
BOARD_WIDTH, BOARD_HEIGHT = 920, 690
PANEL_WIDTH = 300
CELL = 230
"""A square's side in its own units, before it is scaled to fit."""
MOST_DETAILED = 10
"""On a board with a longer side, a square shows only its owner and who is in it."""
NOBODY = "#6b7c96"

Places = dict[str, tuple[float, float, float]]
"""Where each bot and block of a square was drawn, and at what scale."""


def draw(view: View) -> str:
    scale = min(BOARD_WIDTH / view["columns"], BOARD_HEIGHT / view["rows"], 2 * CELL) / CELL
    left = 20 + (BOARD_WIDTH - view["columns"] * CELL * scale) / 2
    board = _Board(view)
    detailed = max(view["columns"], view["rows"]) <= MOST_DETAILED
    title = headline(view)
    return svg.document(
        WIDTH,
        HEIGHT,
        svg.text(20, 52, "Xatrobots", 34, font_weight="bold"),
        svg.text(WIDTH - 20, 52, title, svg.fit(title, 1000, 28), text_anchor="end"),
        at(left, 80, board.squares() if detailed else board.overview(scale), scale=scale),
        at(960, 80, _teams(view)),
        at(960, 455, _shots(view)),
        at(960, 580, _key(detailed)),
    )


def _colour(view: View, team: str | None) -> str:
    return svg.seat_colour(view["teams"].index(team)) if team in view["teams"] else NOBODY


class _Board:
    def __init__(self, view: View) -> None:
        self.view, self.settings = view, view["settings"]
        self.pylons = pylons_of(view)
        self.materials = {(*m["square"], m["name"]): m for m in view["materials"] or ()}
        self.crowds: dict[tuple[int, ...], dict[str, Any]] = defaultdict(dict)
        self.shots: dict[tuple[int, ...], list[dict[str, Any]]] = defaultdict(list)
        for id, bot in sorted(view["bots"].items()):
            if bot["square"] is not None:
                self.crowds[tuple(bot["square"])][id] = bot
        for shot in view["shots"] or ():
            self.shots[tuple(shot["square"])].append(shot)

    def squares(self) -> svg.Content:
        return [
            at(x * CELL, y * CELL, self._square((x, y), blocks))
            for y, row in enumerate(self.view["blocks"])
            for x, blocks in enumerate(row)
        ]

    def _square(self, square: Square, blocks: int) -> svg.Content:
        places: Places = {}
        return [
            box(3, 3, CELL - 6, CELL - 6, svg.PANEL, 10),
            self._pylon(square),
            svg.text(216, 26, f"{square[0]},{square[1]}", 15, fill=svg.FAINT, text_anchor="end"),
            self._blocks(square, blocks, places),
            self._bots(square, places),
            self._beams(square, places),
        ]

    def _beams(self, square: Square, places: Places) -> svg.Content:
        """Each shooter's latest shot. Any more would hide the bots."""
        latest = {shot["by"]: shot for shot in self.shots.get(square, ())}
        return [
            symbols.beam(places[by][:2], places[shot["name"]], shot["change"])
            for by, shot in latest.items()
            if by in places and shot["name"] in places
        ]

    def _pylon(self, square: Square) -> svg.Content:
        if self.view["pylons"] is None:
            return at(30, 32, symbols.pylon("?", svg.GRID, 0))
        pylon = self.pylons.get(square, {"team": None, "locks": self.settings["pylon_locks"]})
        team, colour = pylon["team"], _colour(self.view, pylon["team"])
        tower = placed(
            30, 32, symbols.pylon(letter(self.view, team) if team else "", colour, pylon["locks"])
        )
        if team is None:
            return tower
        edge = {"x": 4, "y": 4, "width": CELL - 8, "height": CELL - 8, "rx": 10, "stroke_width": 3}
        return [svg.element("rect", fill=colour, fill_opacity=0.16, stroke=colour, **edge), tower]

    def _blocks(self, square: Square, count: int, places: Places) -> svg.Content:
        pitch = min(27, 206 / max(count, 1))
        drawn = []
        for number, name in enumerate(MATERIALS[:count]):
            places[name] = 12 + pitch * (number + 0.5), 204, 0.8 * pitch / 27
            made = self.materials.get((*square, name))
            if made:
                health = made["health"] / self.settings["material_health"]
                shape = symbols.block(made["use"], _colour(self.view, made["team"]), health)
            else:
                shape = symbols.block(None, NOBODY, 1)
            drawn.append(placed(*places[name][:2], shape, scale=pitch / 27))
        return drawn

    def _bots(self, square: Square, places: Places) -> svg.Content:
        """The bots here, and a cross for each that has just been shot here and is dead."""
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
                _colour(self.view, bot["team"]) if bot["health"] else NOBODY,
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
            drawn.append(box(xs[0] * CELL, y * CELL, len(xs) * CELL, CELL, _colour(view, team)))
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
                    "circle", r=13, fill=svg.PAPER, stroke=_colour(view, team), stroke_width=3
                )
                mark = centred(4, f"{letter(view, team)}{count}", 11, svg.INK)
                shift = (number - (len(teams) - 1) / 2) * 22 / scale
                drawn.append(
                    at((x + 0.5) * CELL + shift, (y + 0.5) * CELL, disc, mark, scale=1 / scale)
                )
        return drawn


def _teams(view: View) -> svg.Content:
    teams, squares = view["teams"], view["columns"] * view["rows"]
    across = 2 if len(teams) > 8 else 1
    scale = min(1 / across, 355 / 88 / max(ceil(len(teams) / across), 1))
    drawn = []
    for seat, team in enumerate(teams):
        held, colour = view["pylons_held"].get(team, 0), _colour(view, team)
        note = f"{held} of {squares} pylons"
        if team in view["out"]:
            note += ", out"
        elif view["pylons"] is not None or (team == view["team"] and not view["bot"]):
            standing = sum(b["team"] == team and b["health"] > 0 for b in view["bots"].values())
            note += f", {standing} bot{'s' * (standing != 1)}"
        card = [
            box(2, 0, PANEL_WIDTH - 4, 80, svg.PANEL, 10),
            at(
                32,
                32,
                svg.element("circle", r=20, fill=colour),
                centred(8, letter(view, team), 23, svg.PAPER),
            ),
            svg.text(62, 28, team, svg.fit(team, 226, 22), font_weight="bold"),
            svg.text(62, 52, note, svg.fit(note, 260, 17), fill=svg.FAINT),
            box(12, 63, 276, 8, svg.GRID, 4),
            box(12, 63, 276 * held / squares, 8, colour, 4),
        ]
        row, column = divmod(seat, across)
        drawn.append(at(column * PANEL_WIDTH / 2, row * 88 * scale, card, scale=scale))
    return drawn


def _shots(view: View) -> svg.Content:
    if view["shots"] is None:
        fog = ["Fog: pylons, rivals and what blocks", "have become show after the match."]
        lines = [(words, svg.FAINT) for words in fog]
    else:
        lines = [
            (shot_words(shot), symbols.HARM if shot["change"] < 0 else symbols.HEALTH)
            for shot in view["shots"][-5:]
        ]
    return [
        svg.text(4, 22 * row, words, svg.fit(words, 330, 16), fill=colour)
        for row, (words, colour) in enumerate(lines)
    ]


@cache
def _key(detailed: bool) -> svg.Content:
    if not detailed:
        lines = ["A filled square is that team's pylon.", "A ring is a team and its bots there."]
        return [svg.text(4, 160 + 22 * n, line, 15, fill=svg.FAINT) for n, line in enumerate(lines)]
    uses = [
        (None, "block"),
        ("cannon", "cannon"),
        ("repair kit", "repair kit"),
        ("portal", "portal"),
    ]
    return [
        box(2, 0, PANEL_WIDTH - 4, 190, svg.PANEL, 10),
        at(32, 32, symbols.pylon("", svg.FAINT, 1)),
        svg.text(80, 39, "a pylon and its locks", 16),
        at(40, 86, symbols.robot("", svg.FAINT, 0.7, 2, "cannon")),
        svg.text(80, 82, "a bot: energy and tool", 16),
        svg.text(80, 103, "above, health below", 16),
        [
            at(
                40 + 73 * n,
                142,
                symbols.block(use, svg.FAINT, 1),
                svg.text(0, 32, name, 14, text_anchor="middle"),
            )
            for n, (use, name) in enumerate(uses)
        ],
    ]

"""A view as SVG: the board, with the teams, the latest shots and a key beside it."""

from math import ceil

from xatro.engine import View, svg
from xatro.games.xatrobots.picture import symbols
from xatro.games.xatrobots.picture.board import CELL, Board, team_colour
from xatro.games.xatrobots.picture.symbols import at, box, centred, placed
from xatro.games.xatrobots.text import headline, letter, shot_words

WIDTH, HEIGHT = 1280, 790
BOARD_WIDTH, BOARD_HEIGHT = 920, 690
PANEL_WIDTH = 300
MOST_DETAILED = 10
"""On a board with a longer side, a square shows only its owner and who is in it."""


def draw(view: View) -> str:
    scale = min(BOARD_WIDTH / view["columns"], BOARD_HEIGHT / view["rows"], 2 * CELL) / CELL
    left = 20 + (BOARD_WIDTH - view["columns"] * CELL * scale) / 2
    board = Board(view)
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
        placed(960, 580, _key(detailed)),
    )


def _teams(view: View) -> svg.Content:
    teams, squares = view["teams"], view["columns"] * view["rows"]
    across = 2 if len(teams) > 8 else 1
    scale = min(1 / across, 355 / 88 / max(ceil(len(teams) / across), 1))
    drawn = []
    for seat, team in enumerate(teams):
        held, colour = view["pylons_held"].get(team, 0), team_colour(view, team)
        note = f"{held} of {squares} pylons"
        if team in view["out"]:
            note += ", out"
        elif view["pylons"] is not None or (team == view["team"] and not view["bot"]):
            standing = sum(b["team"] == team and b["health"] > 0 for b in view["bots"].values())
            note += f", {standing} bot{'s' * (standing != 1)}"
        card = _card(team, letter(view, team), colour, note, 276 * held / squares)
        row, column = divmod(seat, across)
        drawn.append(placed(column * PANEL_WIDTH / 2, row * 88 * scale, card, scale=scale))
    return drawn


@svg.kept()
def _card(team: str, letter: str, colour: str, note: str, progress: float) -> svg.Content:
    disc = svg.element("circle", r=20, fill=colour)
    return [
        box(2, 0, PANEL_WIDTH - 4, 80, svg.PANEL, 10),
        at(32, 32, disc, centred(8, letter, 23, svg.PAPER)),
        svg.text(62, 28, team, svg.fit(team, 226, 22), font_weight="bold"),
        svg.text(62, 52, note, svg.fit(note, 260, 17), fill=svg.FAINT),
        box(12, 63, 276, 8, svg.GRID, 4),
        box(12, 63, progress, 8, colour, 4),
    ]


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


@svg.kept(2)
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

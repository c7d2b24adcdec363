"""A BattleBoard view as SVG: a panel for each board, laid out to suit a wide screen."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import ceil

from xatro.engine import View, svg
from xatro.games.battleboard import text
from xatro.games.battleboard.board import MISSED, NEAR, RUIN, WAS_NEAR

_CELL = 40
_MARGIN = 16
_HEADER = 78
_GUTTER = 44
"""Left of a board, for its row numbers."""
_MIN_WIDTH = 900
_FOOTER = 128

_SEA = "#16314f"
_AMBER = "#ffc247"
_FIRE = "#ff5a47"
_CITY = "city"

# Each symbol fills one cell, and differs from the others in shape as well as colour.
_SYMBOLS: dict[str, tuple[str, str, dict[str, str | float]]] = {
    _CITY: ("city", "m7 33v-14h7v-12h10v17h4v-9h6v18z", {"fill": svg.INK}),
    RUIN: ("hit", "m9 9l22 22m0-22l-22 22", {"stroke": _FIRE, "stroke_width": 7}),
    NEAR: ("near miss", "m20 8l12 12l-12 12l-12-12z", {"fill": _AMBER}),
    WAS_NEAR: (
        "near miss, then a hit",
        "m20 10l10 10l-10 10l-10-10z",
        {"fill": "none", "stroke": _AMBER, "stroke_width": 2},
    ),
    MISSED: ("miss", "m15 20a5 5 0 1 0 10 0a5 5 0 1 0-10 0", {"fill": svg.FAINT}),
}


def picture(view: View) -> str:
    panel_width = max(view["width"] * _CELL + _GUTTER + _MARGIN, 340)
    panel_height = view["height"] * _CELL + _HEADER + _MARGIN
    step_x, step_y = panel_width + _MARGIN, panel_height + _MARGIN
    seats = view["seats"]
    abreast = min(
        range(1, seats + 1), key=lambda n: max(n * step_x / 16, ceil(seats / n) * step_y / 9)
    )
    width = max(abreast * step_x + _MARGIN, _MIN_WIDTH)
    height = ceil(seats / abreast) * step_y + _MARGIN
    # The footer grows with the picture, so that it stays readable beside many or large boards.
    scale = max(width / _MIN_WIDTH / 1.5, 1)
    left = (width - abreast * step_x + _MARGIN) / 2
    panels = [
        svg.element(
            "g",
            _panel(view, team, seat, panel_width, panel_height),
            transform=f"translate({left + seat % abreast * step_x:g} "
            f"{_MARGIN + seat // abreast * step_y})",
        )
        for seat, team in enumerate(view["boards"])
    ]
    footer = svg.element(
        "g", _footer(view, width / scale), transform=f"translate(0 {height}) scale({scale:g})"
    )
    return svg.document(width, height + _FOOTER * scale, panels, footer)


def _panel(view: View, team: str, seat: int, width: int, height: int) -> Iterator[svg.Content]:
    colour, moving = svg.seat_colour(seat), team == view["mover"]
    edge = colour if moving else None
    yield svg.element(
        "rect", width=width, height=height, rx=10, fill=svg.PANEL, stroke=edge, stroke_width=4
    )
    yield svg.element("circle", cx=28, cy=28, r=17, fill=colour)
    yield svg.text(28, 34, str(seat + 1), 18, fill=svg.PAPER, text_anchor="middle", font_weight=700)
    name = f"{team} (you)" if team == view["team"] else team
    yield svg.text(54, 27, name, svg.fit(name, width - 66, 21), fill=colour, font_weight=700)
    condition = text.condition(view, team) + (", to move" if moving else "")
    yield svg.text(54, 48, condition, 15, fill=svg.INK if moving else svg.FAINT)
    left = (width + _GUTTER - _MARGIN - view["width"] * _CELL) // 2
    yield svg.element(
        "g",
        _board(view, team),
        transform=f"translate({left} {_HEADER})",
        opacity=0.5 if team in view["out"] else None,
    )


def _board(view: View, team: str) -> Iterator[svg.Content]:
    board = view["boards"][team]
    yield _sea(view["width"], view["height"])
    if board["cities"]:
        yield _symbols(
            _CITY, _outlines(_CITY, ((x * _CELL, y * _CELL) for x, y in board["cities"]))
        )
    yield _marks(tuple(board["marks"]))
    if (bomb := view["last_bomb"]) and bomb["target"] == team:
        yield _cell(bomb["x"], bomb["y"], fill="none", stroke=svg.INK, stroke_width=3)
    if _is_my_turn(view) and team in view["targets"]:
        yield _targets(team, view["width"], view["height"])


@svg.kept(64)
def _marks(rows: tuple[str, ...]) -> Iterator[svg.Content]:
    drawn = [_row(y, row) for y, row in enumerate(rows)]
    for symbol in _SYMBOLS:
        if path := "".join([row[symbol] for row in drawn]):
            yield _symbols(symbol, path)


@lru_cache(maxsize=4_096)
def _row(y: int, marks: str) -> dict[str, str]:
    """Each symbol's outlines in one row. A bomb leaves most rows as they were."""
    corners = [(mark, (x * _CELL, y * _CELL)) for x, mark in enumerate(marks)]
    return {s: _outlines(s, (corner for mark, corner in corners if mark == s)) for s in _SYMBOLS}


@svg.kept(16)
def _sea(across: int, down: int) -> svg.Markup:
    columns, rows = range(across), range(down)
    width, height = across * _CELL, down * _CELL
    lines = [f"M{x * _CELL} 0v{height}" for x in columns[1:]]
    lines += [f"M0 {y * _CELL}h{width}" for y in rows[1:]]
    return svg.joined(
        svg.element("rect", width=width, height=height, fill=_SEA),
        svg.element("path", d="".join(lines), stroke=svg.GRID, stroke_width=1.5),
        (
            svg.text((x + 0.5) * _CELL, -7, str(x), 14, fill=svg.FAINT, text_anchor="middle")
            for x in columns
        ),
        (
            svg.text(-9, (y + 0.62) * _CELL, str(y), 14, fill=svg.FAINT, text_anchor="end")
            for y in rows
        ),
    )


@svg.kept(8)
def _targets(team: str, across: int, down: int) -> svg.Markup:
    return svg.joined(
        _cell(x, y, fill=svg.INK, fill_opacity=0.04, data_line=f"move {team} {x} {y}")
        for x in range(across)
        for y in range(down)
    )


def _footer(view: View, width: float) -> Iterator[svg.Content]:
    status, last = text.status(view), text.last_bomb(view)
    yield svg.text(_MARGIN, 28, status, svg.fit(status, width - 190, 26), font_weight=700)
    yield svg.text(_MARGIN, 60, last, svg.fit(last, width - 2 * _MARGIN, 18))
    yield _legend()
    if _is_my_turn(view):
        yield svg.element(
            "g",
            svg.element("rect", x=width - 136, width=120, height=40, rx=8, fill=svg.GRID),
            svg.text(width - 76, 27, "Pass", 20, text_anchor="middle"),
            data_line="pass",
        )


@svg.kept(1)
def _legend() -> Iterator[svg.Content]:
    x = _MARGIN - 6
    for symbol, (meaning, _, _) in _SYMBOLS.items():
        yield _symbols(symbol, _outlines(symbol, [(x, 76)]))
        yield svg.text(x + 42, 102, meaning, 16, fill=svg.FAINT)
        x += 66 + 9 * len(meaning)


def _is_my_turn(view: View) -> bool:
    return view["team"] is not None and view["team"] == view["mover"]


def _cell(x: int, y: int, **attributes: str | float) -> svg.Markup:
    return svg.element("rect", x=x * _CELL, y=y * _CELL, width=_CELL, height=_CELL, **attributes)


def _outlines(symbol: str, corners: Iterable[tuple[int, int]]) -> str:
    return "".join(f"M{x} {y}{_SYMBOLS[symbol][1]}" for x, y in corners)


def _symbols(symbol: str, outlines: str) -> svg.Markup:
    return svg.element("path", d=outlines, stroke_linecap="round", **_SYMBOLS[symbol][2])

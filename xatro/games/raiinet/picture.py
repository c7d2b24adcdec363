"""The picture. Data is a green circle, a virus a red diamond, and an unknown link a black square.

Player 1's links have a solid blue rim and small letters; player 2's, a dashed yellow rim
and capitals. Where a picked link or card may go is outlined.
"""

from collections.abc import Iterator
from typing import Any

from xatro.engine import View, svg
from xatro.games.raiinet.board import LETTERS, PORTS, SIZE, SQUARES, Square, is_data, on_board
from xatro.games.raiinet.cards import CARDS
from xatro.games.raiinet.moves import routes
from xatro.games.raiinet.text import announcement

_CELL, _LEFT, _TOP, _PANEL_X = 72, 30, 50, 630
_BADGES = {"boosted": "L", "brutal": "B", "protected": "C", "polarized": "P"}
_LEGEND = (
    "Circle: data. Diamond: virus. Dot: both sides know it.",
    "L: link boost. B: brutal. C: protected. P: polarized.",
)
_HINT = "Click a link or a card, then a marked square."
Shapes = Iterator[svg.Content]


def picture(view: View) -> str:
    links = [
        _link(*_centre(link["square"]), letter, link)
        for letter, link in view["links"].items()
        if link["square"]
    ]
    moving = view["player"] and view["team"] == view["mover"] and not view["setting_up"]
    panels = [_panel(view, player) for player in LETTERS]
    walls = [_mark(tuple(wall["square"]), wall["player"], "wall") for wall in view["firewalls"]]
    clicks = _clicks(view) if moving else None
    return svg.document(1080, 676, _board(), walls, links, panels, _legend(), clicks)


def _centre(square: Square) -> tuple[float, float]:
    return _LEFT + (square[1] + 0.5) * _CELL, _TOP + (square[0] + 0.5) * _CELL


def _label(x: float, y: float, words: str, size: float, fill: str = svg.INK) -> svg.Markup:
    return svg.text(x, y, words, size, fill=fill, text_anchor="middle")


def _box(x: float, y: float, size: float, **style: Any) -> svg.Markup:
    return svg.element("rect", x=x - size / 2, y=y - size / 2, width=size, height=size, **style)


@svg.kept(1)
def _board() -> Shapes:
    for square in SQUARES:
        yield _box(*_centre(square), _CELL, fill=svg.PANEL, stroke=svg.GRID)
    for n in range(SIZE):
        x, y = _centre((n, n))
        yield _label(x, _TOP - 8, str(n), 16, svg.FAINT)
        yield _label(_LEFT - 14, y + 6, str(n), 16, svg.FAINT)
    for square, player in PORTS.items():
        yield _mark(square, player, "port")


@svg.kept()
def _mark(square: Square, player: int, word: str) -> Shapes:
    (x, y), colour = _centre(square), svg.seat_colour(player)
    yield _box(x, y, _CELL - 4, fill=colour, fill_opacity=0.22)
    yield _label(x, y + 6, f"{word} {player}", 17, colour)


@svg.kept(1)
def _legend() -> Shapes:
    for n, line in enumerate(_LEGEND):
        yield svg.text(_PANEL_X, 647 + 20 * n, line, 15, fill=svg.FAINT)


def _link(x: float, y: float, letter: str, link: dict[str, Any]) -> svg.Markup:
    badges = "".join([badge for name, badge in _BADGES.items() if link[name]])
    dotted = bool(link["revealed"] and link["square"])
    return _token(x, y, letter, link["player"], link["value"], badges, dotted)


@svg.kept()
def _token(
    x: float, y: float, letter: str, player: int, value: str | None, badges: str, dotted: bool
) -> Shapes:
    rim: dict[str, Any] = {
        "stroke": svg.seat_colour(player),
        "stroke_width": 3,
        "stroke_dasharray": "7 4" if player == 2 else None,
    }
    if value is None:
        yield _box(x, y, 54, rx=6, fill="#000", **rim)
    elif is_data(value):
        yield svg.element("circle", cx=x, cy=y, r=29, fill="#15803d", **rim)
    else:
        yield svg.element("path", d=f"M{x} {y - 34}l34 34l-34 34l-34 -34z", fill="#c81e1e", **rim)
    yield _label(x, y - 2, letter, 22)
    yield _label(x, y + 17, value or "?", 16)
    if badges:
        width = 6 + 12 * len(badges)
        yield svg.element("rect", x=x - 35, y=y + 17, width=width, height=18, rx=4, fill=svg.INK)
        yield svg.text(x - 32, y + 31, badges, 15, fill=svg.PAPER, font_weight="bold")
    if dotted:
        yield svg.element("circle", cx=x + 28, cy=y - 28, r=4, fill=svg.INK)


def _panel(view: View, player: int) -> Shapes:
    side, settings, x = view["sides"][player - 1], view["settings"], _PANEL_X + 14
    top, colour = _TOP + (player - 1) * 296, svg.seat_colour(player)
    team = "".join(view["teams"][player - 1 : player])
    moving = team == view["mover"]
    edge = colour if moving else svg.GRID
    yield svg.element(
        "rect", x=_PANEL_X, y=top, width=430, height=280, rx=8, fill=svg.PANEL, stroke=edge
    )
    yield svg.text(x, top + 26, f"Player {player}" + ", to move" * moving, 18, fill=colour)
    yield svg.text(x, top + 56, team, svg.fit(team, 400, 24), font_weight="bold")
    score = (
        f"Data {side['data']} of {settings['data_to_win']}, "
        f"viruses {side['viruses']} of {settings['viruses_to_lose']}"
    )
    yield svg.text(x, top + 86, score, 20)
    taken = [item for item in view["links"].items() if item[1]["downloaded_by"] == player]
    scale = min(0.8, 5.6 / max(len(taken), 1))
    row = (_link(36 + 72 * n, 36, *item) for n, item in enumerate(taken))
    yield svg.element("g", row, transform=f"translate({x} {top + 94}) scale({scale:g})")
    hand = side["hand"] or side["played"] + "?" * side["cards_left"]
    used = side["used"] if side["hand"] else range(1, len(side["played"]) + 1)
    for place, letter in enumerate(hand, 1):
        name, y = CARDS[letter].name if letter in CARDS else "Unknown card", top + 150 + 24 * place
        words = f"{place}: {name}" if side["hand"] else name
        if place in used:
            yield svg.text(x, y, f"{words} (used)", 18, fill=svg.FAINT)
        elif player == view["player"]:
            yield svg.text(x, y, words, 18, data_pick=f"card-{place}")
        else:
            yield svg.text(x, y, words, 18)
    if player == 2 and view["outcome"]:
        yield _label(_PANEL_X + 215, 36, announcement(view), 24)
    elif moving and view["setting_up"] and player == view["player"]:
        yield svg.text(x, top + 135, "Click here to set up", 22, fill=colour, data_line="setup")


def _clicks(view: View) -> Shapes:
    yield _label(_PANEL_X + 215, 36, _HINT, 17, svg.FAINT)
    player = view["player"]
    links = {letter: link for letter, link in view["links"].items() if link["square"]}
    own = {letter: link for letter, link in links.items() if link["player"] == player}
    yield [_spot(*link["square"], data_pick=letter) for letter, link in own.items()]
    for letter, link in own.items():
        stride = view["settings"]["boost_squares"] if link["boosted"] else 1
        for move in routes(player, letter, tuple(link["square"]), stride):
            shown = move.to if on_board(move.to) else (SIZE if player == 1 else -1, move.to[1])
            yield _spot(*shown, data_after=letter, data_line=move.line)
    side = view["sides"][player - 1]
    for place, letter in enumerate(side["hand"], 1):
        if place in side["used"]:
            continue
        if CARDS[letter].aim == "square":
            yield _square_targets(place)
        else:
            yield [_target(place, name, *link["square"]) for name, link in links.items()]


@svg.kept()
def _square_targets(place: int) -> Shapes:
    for row, column in SQUARES:
        yield _target(place, f"{row} {column}", row, column)


def _target(place: int, words: str, row: int, column: int) -> svg.Markup:
    return _spot(row, column, data_after=f"card-{place}", data_line=f"ability {place} {words}")


@svg.kept()
def _spot(row: int, column: int, **data: str) -> svg.Markup:
    style: dict[str, Any] = {"fill": "transparent"}
    if "data_line" in data:
        style = {"fill": svg.INK, "fill_opacity": 0.15, "stroke": svg.INK, "stroke_width": 3}
    x, y = _centre((row, column))
    return _box(x, y, _CELL - 4, **style, **data)

"""A view of the Christmas race as SVG: the board, a card for each player, and what to click."""

from collections.abc import Iterator

from xatro.engine import View, svg
from xatro.games.christmas import text
from xatro.games.christmas.art import drawing
from xatro.games.christmas.grid import bits, grid_of
from xatro.games.christmas.reading import maze_of

_SQUARE = 60
_GAP = 16
_PITCH = _SQUARE + _GAP
_BOARD = 668
"""The side of the board in the picture, whatever its size."""
_EDGE = 48
_CARD_LEFT = _EDGE + _BOARD + 28
_CARD_WIDTH = 340
_CARD_HEIGHT = 196
_WIDTH = _CARD_LEFT + _CARD_WIDTH + 24
_HEIGHT = _EDGE + _BOARD + 66

_TILE = "#243349"
_BARRIER = "#d5dce6"
_LEGEND = {"presents": "present", "candies": "candy cane: go again", "portals": "portal"}


def picture(view: View) -> str:
    scale = _BOARD / (view["size"] * _PITCH - _GAP)
    board = svg.element(
        "g",
        _squares(view["size"]),
        _walls(view),
        _pieces(view),
        _controls(view) if view["team"] and view["team"] == view["mover"] else None,
        transform=f"translate({_EDGE} {_EDGE}) scale({scale:g})",
    )
    status = text.status(view)
    return svg.document(
        _WIDTH,
        _HEIGHT,
        _labels(view["size"], scale),
        board,
        [_card(view, team, seat) for seat, team in enumerate(view["players"])],
        _notes(view),
        svg.text(_EDGE, _HEIGHT - 22, status, svg.fit(status, _WIDTH - 72, 28), font_weight=700),
    )


@svg.kept()
def _labels(size: int, scale: float) -> Iterator[svg.Markup]:
    for place, column in enumerate(grid_of(size).columns):
        middle = _EDGE + (place * _PITCH + _SQUARE / 2) * scale
        yield svg.text(middle, 34, column, 22, fill=svg.FAINT, text_anchor="middle")
        yield svg.text(25, middle + 8, str(place + 1), 22, fill=svg.FAINT, text_anchor="middle")


@svg.kept()
def _squares(size: int) -> Iterator[svg.Markup]:
    grid = grid_of(size)
    for square in grid.square:
        yield _tile(square, fill=_TILE)
    for seat in range(2):
        for goal in bits(grid.rows[grid.goal_row(seat)]):
            yield _tile(grid.name[goal], fill=svg.seat_colour(seat), fill_opacity=0.25)


def _walls(view: View) -> Iterator[svg.Markup]:
    colours = {team: svg.seat_colour(seat) for seat, team in enumerate(view["teams"])}
    newest = view["last_action"] and view["last_action"][1].removeprefix("w")
    for walls, segments in ((view["stubs"], 1), (view["walls"], 2)):
        for name, owner in walls.items():
            edge = svg.INK if name == newest and segments == 2 else svg.PAPER
            fill = colours.get(owner, _BARRIER)
            yield _bar(name, segments, fill=fill, stroke=edge, stroke_width=3)


def _pieces(view: View) -> Iterator[svg.Markup]:
    pawns = {player["square"]: player for player in view["players"].values() if player["square"]}
    for square, player in pawns.items():
        yield drawing(player["role"], *_centre(square))
    for kind in _LEGEND:
        for square in view[kind]:
            x, y = _centre(square)
            yield drawing(kind, x + 20, y + 20, 0.5) if square in pawns else drawing(kind, x, y)


def _controls(view: View) -> Iterator[svg.Markup]:
    """The page hides each of these unless its line is legal."""
    grid, seat = grid_of(view["size"]), view["teams"].index(view["team"])
    me, rival = (view["players"][view["teams"][s]] for s in (seat, 1 - seat))
    ring: dict[str, str | float] = {
        "fill": svg.INK,
        "fill_opacity": 0.12,
        "stroke": svg.seat_colour(seat),
        "stroke_width": 3,
    }
    if me["square"] is None:
        for column in grid.columns:
            yield _tile(grid.start(seat, column), data_line=column, **ring)
        return
    maze, pawn = maze_of(view), grid.square[me["square"]]
    moves = maze.moves(pawn, grid.square[rival["square"]], view["sidejump"] == "always")
    for steps, square in moves.items():
        yield _tile(grid.name[square], data_line=f"m{steps}", **ring)
    if me["walls_left"] != 0:
        yield _wall_places(grid.size, (grid.horizontal | grid.vertical) & ~maze.overlapping())
    for side, segment in maze.walled_sides(pawn).items() if me["hammer"] else ():
        name = grid.segment_name[segment]
        x, y = _centre(name[1:])
        x, y = (x, y + _PITCH / 2) if name[0] == "h" else (x + _PITCH / 2, y)
        button = svg.element("circle", cx=x, cy=y, r=15, fill=svg.PAPER, stroke=svg.INK)
        yield svg.element("g", button, drawing("hammer", x, y, 0.42), data_line=f"h{side}")


@svg.kept(16)
def _wall_places(size: int, walls: int) -> Iterator[svg.Markup]:
    """Walls would overlap each other, so each is clicked on its first segment."""
    names = grid_of(size).segment_name
    for wall in bits(walls):
        yield _bar(names[wall], 1, fill=svg.INK, fill_opacity=0.03, data_line=f"w{names[wall]}")


def _card(view: View, team: str, seat: int) -> svg.Markup:
    """Each player's card is beside their home row."""
    player, colour = view["players"][team], svg.seat_colour(seat)
    edge = colour if team == view["mover"] else None
    role = player["role"] + (" (you)" if team == view["team"] else "")
    held = [name for name, has in (("presents", "present"), ("hammer", "hammer")) if player[has]]
    return svg.element(
        "g",
        svg.element(
            "rect",
            width=_CARD_WIDTH,
            height=_CARD_HEIGHT,
            rx=10,
            fill=svg.PANEL,
            stroke=edge,
            stroke_width=4,
        ),
        drawing(player["role"], 44, 44),
        svg.text(84, 40, role, 22, fill=colour, font_weight=700),
        svg.text(84, 64, f"heads for row {player['goal_row']}", 17, fill=svg.FAINT),
        svg.text(18, 104, team, svg.fit(team, _CARD_WIDTH - 36, 26), font_weight=700),
        [svg.text(18, 132 + 24 * n, part, 18) for n, part in enumerate(text.equipment(view, team))],
        [drawing(name, _CARD_WIDTH - 40 - 58 * n, 156) for n, name in enumerate(held)],
        transform=f"translate({_CARD_LEFT} {_EDGE + (0 if seat else _BOARD - _CARD_HEIGHT)})",
    )


def _notes(view: View) -> Iterator[svg.Markup]:
    y = _EDGE + _CARD_HEIGHT + 44
    if view["last_action"]:
        team, line = view["last_action"]
        yield svg.text(_CARD_LEFT + 18, y, f"{view['players'][team]['role']} played {line}", 22)
    for kind, meaning in _LEGEND.items():
        if view[kind]:
            y += 44
            yield drawing(kind, _CARD_LEFT + 36, y - 6, 0.65)
            yield svg.text(_CARD_LEFT + 66, y, meaning, 18, fill=svg.FAINT)
    if view["team"] and view["team"] == view["mover"]:
        hints = ["Click a marked square to go there,", "or a gap to start a wall in it."]
        player = view["players"][view["team"]]
        if player["square"] is None or player["walls_left"] == 0:
            hints = ["Click a marked square to go there."]
        for n, hint in enumerate(hints):
            y = _EDGE + _BOARD - _CARD_HEIGHT - 46 + 22 * n
            yield svg.text(_CARD_LEFT + 18, y, hint, 16, fill=svg.FAINT)


def _centre(square: str) -> tuple[float, float]:
    x, y = text.place(square)
    return x * _PITCH + _SQUARE / 2, y * _PITCH + _SQUARE / 2


@svg.kept()
def _tile(square: str, **attributes: str | float) -> svg.Markup:
    x, y = text.place(square)
    return svg.element(
        "rect", x=x * _PITCH, y=y * _PITCH, width=_SQUARE, height=_SQUARE, rx=7, **attributes
    )


@svg.kept(4_096)
def _bar(name: str, segments: int, **attributes: str | float) -> svg.Markup:
    column, row = text.place(name[1:])
    x, y, length = column * _PITCH, row * _PITCH, segments * _PITCH - _GAP
    if name[0] == "h":
        return svg.element(
            "rect", x=x, y=y + _SQUARE, width=length, height=_GAP, rx=6, **attributes
        )
    return svg.element("rect", x=x + _SQUARE, y=y, width=_GAP, height=length, rx=6, **attributes)

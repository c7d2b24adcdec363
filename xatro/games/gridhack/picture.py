"""A view as SVG: the Grid as the viewer knows it, beside the Hackers and the Shell."""

from collections.abc import Iterator
from textwrap import wrap

from xatro.engine import View, svg
from xatro.games.gridhack.grid import AXES, Grid, grid_of
from xatro.games.gridhack.program import Flag
from xatro.games.gridhack.programs import PROGRAMS
from xatro.games.gridhack.text import headline, shell_lines, status

_LEFT, _TOP, _BOARD, _PANEL, _WIDTH = 56, 104, 640, 730, 1280
_WRAP = 42
_PROGRAM = "#4ade9b"
_HOLE = "\N{MULTIPLICATION SIGN}"
_LEGEND = f"{_HOLE} hole; green box: Program; dashed: a Hacker was reported here"


def picture(view: View) -> str:
    panel, bottom = _panel(view)
    return svg.document(
        _WIDTH,
        max(_TOP + _BOARD + 48, bottom),
        svg.text(_LEFT, 46, headline(view)[:72], 26, font_weight="bold"),
        _Board(view).draw(),
        svg.text(_LEFT, _TOP + _BOARD + 30, _LEGEND, 20, fill=svg.FAINT),
        panel,
    )


@svg.kept(2_048)
def _middle(x: float, y: float, words: str, size: float, fill: str) -> str:
    return svg.text(
        x, y + size * 0.35, words, size, fill=fill, text_anchor="middle", pointer_events="none"
    )


@svg.kept(4_096)
def _box(x: float, y: float, width: float, height: float, **style: str | float | None) -> str:
    return svg.element("rect", x=x, y=y, width=width, height=height, rx=4, **style)


@svg.kept()
def _token(seat: int, x: float, y: float, radius: float) -> Iterator[svg.Content]:
    yield svg.element("circle", cx=x, cy=y, r=radius, fill=svg.seat_colour(seat))
    yield _middle(x, y, str(seat + 1), radius * 1.2, svg.PAPER)


@svg.kept(16)
def _labels(grid: Grid, side: float) -> Iterator[svg.Content]:
    size = min(22, side * 0.6)
    for index, row in enumerate(grid.rows):
        yield _middle(_LEFT - 20, _TOP + (index + 0.5) * side, row, size, svg.FAINT)
    for index, column in enumerate(grid.columns):
        yield _middle(_LEFT + (index + 0.5) * side, _TOP - 18, column, size, svg.FAINT)


def _corner(grid: Grid, side: float, location: str) -> tuple[float, float]:
    row, column = grid.indices[location]
    return _LEFT + column * side, _TOP + row * side


@svg.kept(4_096)
def _cell(
    grid: Grid, side: float, location: str, lit: bool, hole: bool, program: str | None
) -> Iterator[svg.Content]:
    x, y = _corner(grid, side, location)
    floor = svg.GRID if lit else svg.PANEL
    yield _box(x + 1, y + 1, side - 2, side - 2, fill="#000" if hole else floor)
    x_mid, y_mid = x + side / 2, y + side / 2
    if hole:
        yield _middle(x_mid, y_mid, _HOLE, side * 0.6, svg.FAINT)
    elif program:
        yield _box(x + 3, y + side * 0.3, side - 6, side * 0.4, fill=_PROGRAM)
        yield _middle(x_mid, y_mid, program, side * min(0.22, 1.5 / len(program)), svg.PAPER)


class _Board:
    def __init__(self, view: View) -> None:
        self.view = view
        self.grid = grid_of(view["rows"], view["columns"])
        self.side = _BOARD / max(view["rows"], view["columns"])
        self.here = view["locations"].get(view["team"])
        self.in_view = self.grid.in_view(self.here) if self.here else ()

    def corner(self, location: str) -> tuple[float, float]:
        return _corner(self.grid, self.side, location)

    def draw(self) -> Iterator[svg.Content]:
        grid, side, view = self.grid, self.side, self.view
        lit, holes, programs = {self.here, *self.in_view}, set(view["holes"]), view["programs"]
        yield _labels(grid, side)
        yield [
            _cell(grid, side, at, at in lit, at in holes, programs.get(at)) for at in grid.locations
        ]
        for team, places in view["reports"].items():
            yield (self.report(team, place) for place in places)
        for team, location in view["locations"].items():
            x, y = self.corner(location)
            yield _token(view["teams"].index(team), x + side / 2, y + side / 2, side * 0.38)
        for location, line in self.clicks():
            x, y = self.corner(location)
            marked: dict[str, str | float] = {
                "fill": svg.INK,
                "fill_opacity": 0,
                "stroke": svg.FAINT,
                "stroke_width": 2,
            }
            yield _box(x + 2, y + 2, side - 4, side - 4, **marked, data_line=line)

    def report(self, team: str, place: str) -> Iterator[svg.Content]:
        locations, side = self.grid.places[place], self.side
        (x, y), (x_end, y_end) = self.corner(locations[0]), self.corner(locations[-1])
        seat = self.view["teams"].index(team)
        colour = svg.seat_colour(seat)
        size = x_end - x + side - 6, y_end - y + side - 6
        yield _box(
            x + 3, y + 3, *size, fill="none", stroke=colour, stroke_width=3, stroke_dasharray="8 5"
        )
        yield _token(seat, x + side * 0.22, y + side * 0.22, side * 0.18)

    def clicks(self) -> list[tuple[str, str]]:
        prompt = self.view["prompt"]
        if prompt is not None and prompt["program"] is None:
            return [(location, f"goto {location}") for location in self.in_view]
        if prompt is not None and "location" in prompt["words"]:
            return [(location, location) for location in self.grid.locations]
        return []


def _panel(view: View) -> tuple[list[svg.Content], float]:
    parts: list[svg.Content] = []
    y = _TOP + 18
    for team in view["order"] or view["teams"]:
        ink = svg.FAINT if team in view["fallen"] else svg.INK
        if team == view["mover"]:
            parts.append(_box(_PANEL - 6, y - 26, _WIDTH - _PANEL - 14, 36, fill=svg.GRID))
        parts.append(_token(view["teams"].index(team), _PANEL + 14, y - 8, 14))
        parts.append(svg.text(_PANEL + 38, y, team, svg.fit(team, 480, 25), fill=ink))
        details = [status(view, team), *(f"[{name}]" for name in view["held"][team])]
        for line in wrap(" ".join(details).strip(), _WRAP, max_lines=4):
            y += 30
            parts.append(svg.text(_PANEL + 38, y, line, 20, fill=svg.FAINT))
        y += 44
    for sentence in shell_lines(view):
        for line in wrap(sentence, _WRAP):
            parts.append(svg.text(_PANEL, y, line, 22))
            y += 30
        y += 10
    for row in _buttons(view):
        x = _PANEL
        for label, clicks in row:
            width = 20 + 11 * len(label)
            if x + width > _WIDTH - 20:
                x, y = _PANEL, y + 44
            face = _box(x, y, width, 36, fill=svg.GRID, stroke=svg.FAINT)
            text = _middle(x + width / 2, y + 18, label, 17, svg.INK)
            parts += [svg.element("g", face, text, **click) for click in clicks]
            x += width + 8
        y += 52
    return parts, y


def _buttons(view: View) -> list[list[tuple[str, list[dict[str, str]]]]]:
    """Rows of buttons: each a label, and what clicking it does after each possible pick."""
    prompt = view["prompt"]
    if prompt is None:
        return []
    grid = grid_of(view["rows"], view["columns"])
    rivals = [team for team in view["order"] if team not in (view["team"], *view["fallen"])]
    choices = {
        "nick": rivals,
        "axis": list(AXES),
        "coordinate": [*grid.rows, *grid.columns],
        "percent": ["1", "5", "10", "25", "50", "75", "100"],
    }
    if prompt["program"] is None:
        held = dict.fromkeys(view["held"][view["team"]])
        usable = [name for name in held if PROGRAMS[name].flag is Flag.ONDEM]
        last = ["stop"] if view["running"] else usable
    else:
        last = choices.get(prompt["words"][-1], [])
    if len(prompt["words"]) < 2:
        return [[(word, [{"data_line": word}]) for word in last]]
    first = choices.get(prompt["words"][0], [])
    return [
        [(pick, [{"data_pick": pick}]) for pick in first],
        [(word, [{"data_after": p, "data_line": f"{p} {word}"} for p in first]) for word in last],
    ]

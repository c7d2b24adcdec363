"""A view as text: a map of what the viewer knows, then the Hackers, then the Shell."""

from collections.abc import Iterator

from xatro.engine import Outcome, View
from xatro.games.gridhack.grid import grid_of
from xatro.games.gridhack.wording import listed, programs_text, sight_text, whereabouts


def display(view: View) -> str:
    return "\n".join([headline(view), *_map(view), *_hackers(view), *shell_lines(view)])


def headline(view: View) -> str:
    outcome = view["outcome"]
    if outcome is not None:
        return f"Game over: {Outcome(outcome['ranking'], outcome['reason'])}"
    if view["mover"] is None:
        return f"Jacked In: {len(view['teams'])} of {view['seats']}"
    return f"Turn {view['turn']}: {view['mover']}{', in a TimeWarpII run' * view['running']}"


def status(view: View, team: str) -> str:
    """Where a Hacker is, as far as the viewer knows."""
    if team in view["fallen"]:
        location = view["fallen"][team]
        return "out" if location is None else f"out at {location}"
    if team in view["locations"]:
        return whereabouts(view["locations"][team])
    reports = view["reports"].get(team)
    return f"reported {listed([whereabouts(place) for place in reports])}" if reports else ""


def shell_lines(view: View) -> Iterator[str]:
    """The viewer's latest view and open prompt, if it is a living Hacker."""
    sight, here = view["sight"], view["locations"].get(view["team"])
    if sight is not None and here is not None and view["outcome"] is None:
        yield ("" if sight["location"] == here else "Before you moved: ") + sight_text(sight)
    if view["prompt"] is not None:
        yield view["prompt"]["question"]


def _mark(view: View, team: str) -> str:
    return "@" if team == view["team"] else str(view["teams"].index(team) + 1)


def _map(view: View) -> Iterator[str]:
    grid = grid_of(view["rows"], view["columns"])
    marks = dict.fromkeys(view["holes"], "#") | dict.fromkeys(view["programs"], "*")
    for team, location in view["locations"].items():
        marks[location] = _mark(view, team)
    yield " " + "".join(f"{column:>3}" for column in grid.columns)
    for row in grid.rows:
        yield row + "".join(f"{marks.get(location, '.'):>3}" for location in grid.places[row])
    if view["team"] in view["locations"]:
        yield "Only the holes (#) and Programs (*) that you know of are marked."
    if view["programs"]:
        yield f"* {programs_text(view['programs'].items())}"


def _hackers(view: View) -> Iterator[str]:
    for team in view["order"] or view["teams"]:
        mark = _mark(view, team) if team in view["locations"] else "-"
        held = [f"[{name}]" for name in view["held"][team]]
        yield " ".join(filter(None, [f"{mark} {team}", status(view, team), *held]))

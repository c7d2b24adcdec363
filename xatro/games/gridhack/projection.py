"""What each viewer sees of a match, and how to redraw the rest."""

from itertools import filterfalse
from random import Random

from xatro.engine import View, Viewer
from xatro.games.gridhack.grid import AXES, Grid
from xatro.games.gridhack.programs import PROGRAMS
from xatro.games.gridhack.state import (
    LIMIT_TIMER,
    WARNING_TIMER,
    Floor,
    GridhackState,
    Hacker,
    Notes,
)
from xatro.games.gridhack.wording import alphabetical

_QUIET = tuple(name for name, program in PROGRAMS.items() if program.spent_quietly)


def project(state: GridhackState, viewer: Viewer) -> View:
    settings = state.settings
    grid: Grid = settings.grid
    own = state.hackers.get(viewer.team or "")
    notes = state.announced if own is None else own.notes
    floor = state.floor if viewer.sees_all else notes
    held: dict[str, list[str]] = {}
    locations = {}
    for team in state.teams:
        hacker = state.hackers.get(team)
        if hacker is None:
            held[team] = []
        elif hacker is own or viewer.sees_all:
            held[team] = sorted(hacker.held)
            if team not in state.fallen:
                locations[team] = hacker.location
        else:
            # Every gain of a Program is announced, and every loss but that of a quiet one.
            held[team] = sorted(filterfalse(_QUIET.__contains__, hacker.held))
    reports = {team: told for team, told in notes.reports.items() if team not in locations}
    # A noted hole is a space for as long as a Hacker is known to stand on it.
    reported = () if viewer.sees_all else reports.values()
    return {
        "rows": len(grid.rows),
        "columns": len(grid.columns),
        "interval": settings.interval,
        "disable": settings.disable,
        "move_seconds": settings.move_seconds,
        "held": held,
        "fallen": state.fallen,
        "locations": locations,
        "holes": sorted(floor.holes.difference(locations.values(), *reported)),
        "programs": dict(sorted(floor.programs.items())),
        "reports": reports,
        "sight": own and own.sight,
        "marked": own is not None and own.mark is not None,
        "running": state.runner is not None and state.outcome is None,
        "prompt": _prompt(state, viewer),
    }


def _prompt(state: GridhackState, viewer: Viewer) -> View | None:
    prompt = state.prompt
    if prompt is None or state.outcome is not None or not prompt.team == viewer.team == state.mover:
        return None
    return {"question": prompt.question, "program": prompt.program, "words": prompt.words}


def redraw(state: GridhackState, viewer: Viewer, random: Random) -> None:
    """Deal the whole Grid afresh around the viewer, and all that Rivals were told.

    That includes the viewer's own row and column. What it knows of those is in its notes
    and its latest view, which stay, so a view that read the Grid itself would be caught.
    """
    if viewer.sees_all:
        return
    grid: Grid = state.settings.grid
    living = state.standing()
    free = [at for at in grid.locations if at != living.get(viewer.team or "")]
    random.shuffle(free)
    for team, hacker in state.hackers.items():
        others = [other for other in living if other != team]
        hacker.phantoms = random.sample(others, random.randint(0, len(others)))
        if team != viewer.team:
            hacker.location = free.pop() if team in living else random.choice(grid.locations)
            _redraw_rival(hacker, others, grid, random)
            if team in living:
                hacker.held += random.sample(_QUIET, random.randint(0, len(_QUIET)))
    state.floor = Floor()
    _scatter(state.floor, free, random)
    if viewer.team != state.mover:
        # Each move of a run restarts these, and how many there have been is secret.
        delay = random.random()
        for timer in {LIMIT_TIMER, WARNING_TIMER} & state.timers.keys():
            state.timers[timer] += delay


def _redraw_rival(hacker: Hacker, others: list[str], grid: Grid, random: Random) -> None:
    hacker.held = [name for name in hacker.held if name not in _QUIET]
    hacker.mark = random.choice([None, "own", "rival"])
    hacker.blind = random.random() < 0.5
    hacker.notes = Notes(reports={team: [random.choice(grid.locations)] for team in others})
    _scatter(hacker.notes, random.sample(grid.locations, 4), random)
    lines = [
        {
            "name": axis,
            "holes": random.randint(0, 1),
            "programs": alphabetical(random.sample(list(PROGRAMS), random.randint(0, 1))),
            "rivals": alphabetical([team for team in others if random.random() < 0.3]),
        }
        for axis in AXES
    ]
    hacker.sight = {"location": hacker.location, "lines": lines, "blind": False}


def _scatter(floor: Floor, shuffled: list[str], random: Random) -> None:
    holes = random.randint(0, len(shuffled))
    floor.dig(shuffled[:holes])
    names = list(PROGRAMS)
    floor.programs = {at: random.choice(names) for at in shuffled[holes:] if random.random() < 0.3}

"""Working out the view that a Hacker is shown as their turn begins."""

from xatro.games.gridhack.grid import AXES, DIRECTIONS
from xatro.games.gridhack.programs import BIFURCATOR
from xatro.games.gridhack.revelations import Sightline, ViewShown
from xatro.games.gridhack.rules import Rules
from xatro.games.gridhack.state import Floor
from xatro.games.gridhack.wording import alphabetical


def fresh_view(game: Rules, team: str) -> ViewShown:
    hacker, floor = game.state.hackers[team], game.state.floor
    if game.state.runner == team:
        return ViewShown(team, hacker.location)
    if hacker.blind:
        return ViewShown(team, hacker.location, blind=True)
    names = DIRECTIONS if game.has(team, BIFURCATOR) else AXES
    here, line, seems_at = hacker.location, game.grid.line, game.state.standing()
    for phantom in hacker.phantoms:
        if phantom in seems_at:
            # Any location in the line will do, since a view gives none away.
            seems_at[phantom] = game.chance.choice([at for n in names for at in line(here, n)[:1]])
    sightlines = [_sightline(name, line(here, name), floor, seems_at) for name in names]
    return ViewShown(team, here, tuple(sightlines))


def _sightline(
    name: str, line: tuple[str, ...], floor: Floor, seems_at: dict[str, str]
) -> Sightline:
    holes, programs, rivals = 0, [], []
    for location in line:
        if location in floor.holes:
            holes += 1
        elif location in floor.programs:
            programs.append(floor.programs[location])
    for rival, location in seems_at.items():
        if location in line:
            rivals.append(rival)
    return Sightline(name, holes, alphabetical(programs), alphabetical(rivals))

"""Gridhack's `strong`: weighs the odds of a Hack against those of a hole.

It keeps a probability for where each Rival stands. What a Rival leaves behind says where
unseen holes are likely to be, and the hole counts in its view say how many there are.
"""

from collections.abc import Iterable

from xatro.client import Turn
from xatro.games.gridhack.grid import AXES, Grid, coordinate, grid_of

Odds = dict[str, float]

_SURPRISE = 1e-6
"""No location is ever ruled out, since a Rival may have jumped or been a phantom."""
_SHUNNED = ("ChaoticCorruption", "DoubleDynamite", "IronBoots", "SilverBulletIII", "Tangelo")


class _Mind:
    def __init__(self, turn: Turn) -> None:
        self.grid: Grid = grid_of(turn.view["rows"], turn.view["columns"])
        anywhere = dict.fromkeys(self.grid.locations, 1 / len(self.grid.locations))
        self.rivals = {team: anywhere for team in turn.view["order"] if team != turn.team}
        self.dug = dict.fromkeys(self.grid.locations, 0.01)
        """How likely Rivals are to have left each location, relative to the others."""
        self.holes: Odds = {}
        self.phantoms = False
        self._crowds: Odds = {}

    def follow(self, turn: Turn) -> None:
        self._crowds.clear()
        for told in turn.events:
            team = told.get("team", "")
            if told["type"] == "turn-announced" and team in self.rivals:
                self._wander(team)
            elif told["type"] == "program-acquired" and team != turn.team:
                self.phantoms |= told["program"].startswith("Shroomz")
        for team in turn.view["fallen"]:
            self.rivals.pop(team, None)
        for team, places in turn.view["reports"].items():
            for place in places:
                self._narrow(team, self.grid.places[place], there=True)
        self._look(turn)

    def _wander(self, team: str) -> None:
        odds, grid = self.rivals[team], self.grid
        lines = {c: sum(odds[at] for at in grid.places[c]) for c in grid.rows + grid.columns}
        moves = len(grid.rows) + len(grid.columns) - 2
        self.rivals[team] = {
            at: max(lines[at[0]] + lines[at[1:]] - 2 * odds[at], 0) / moves for at in odds
        }
        for at, chance in odds.items():
            self.dug[at] += chance

    def _narrow(self, team: str, locations: tuple[str, ...], *, there: bool) -> None:
        before = self.rivals[team]
        if there:
            odds = dict.fromkeys(before, 0.0) | {at: before[at] + _SURPRISE for at in locations}
        else:
            odds = {at: chance + _SURPRISE for at, chance in before.items()}
            odds |= dict.fromkeys(locations, 0.0)
        total = sum(odds.values())
        self.rivals[team] = {at: chance / total for at, chance in odds.items()}

    def _look(self, turn: Turn) -> None:
        here, known = turn.view["sight"]["location"], set(turn.view["holes"])
        self.holes = {at: 1.0 if at in known else min(dug, 0.9) for at, dug in self.dug.items()}
        if turn.view["prompt"]["program"] is not None:
            return  # The latest view was from the location just left.
        for seen in turn.view["sight"]["lines"]:
            line = self.grid.line(here, seen["name"])
            unknown = [at for at in line if at not in known]
            missing = seen["holes"] - (len(line) - len(unknown))
            weight = sum(self.dug[at] for at in unknown)
            for at in unknown:
                self.holes[at] = min(max(missing, 0) * self.dug[at] / weight, 0.95)
            for team in () if self.phantoms else self.rivals:
                self._narrow(team, line, there=team in seen["rivals"])
        self.phantoms = False

    def crowd(self, place: str) -> float:
        """How many Rivals to expect in a place."""
        if place not in self._crowds:
            self._crowds[place] = self.expect(place, self.rivals)
        return self._crowds[place]

    def expect(self, place: str, teams: Iterable[str]) -> float:
        locations = self.grid.places[place]
        return sum(self.rivals[team][at] for team in teams for at in locations)


def play(turn: Turn) -> str:
    if "mind" not in turn.memory:
        turn.memory["mind"] = _Mind(turn)
    mind: _Mind = turn.memory["mind"]
    mind.follow(turn)
    if "stop" in turn.legal and turn.view["prompt"]["program"] is None:
        return "stop"
    worth = _action_worth if turn.view["prompt"]["program"] is None else _answer_worth
    return max(turn.legal, key=lambda line: worth(mind, turn, line) + turn.random.random() / 1000)


def _action_worth(mind: _Mind, turn: Turn, line: str) -> float:
    if not line.startswith("goto "):
        return -0.03  # An ONDEM Program is a turn with no risk: worth keeping until one is needed.
    target, view = line.removeprefix("goto "), turn.view
    here, held = view["sight"]["location"], view["held"]
    path = mind.grid.between(here, target) if "IronBoots" in held[turn.team] else ()
    cloaked = any(name.startswith("GridCloak") for name in held[turn.team])
    risk = sum(mind.holes[at] for at in (*path, target)) * (0.3 if cloaked else 1)
    prize = sum(
        odds[at] * (-1 if any(name.startswith("Gotcha") for name in held[team]) else 1)
        for team, odds in mind.rivals.items()
        for at in (*path, target)
    )
    loot = sum(
        (-0.3 if name in _SHUNNED else 0.15) / len(locations)
        for seen in view["sight"]["lines"]
        if target in (locations := mind.grid.line(here, seen["name"]))
        for name in seen["programs"]
    )
    lines = [mind.grid.line(target, axis) for axis in AXES]
    threat = sum(mind.crowd(coordinate(target, axis)) for axis in AXES) / sum(map(len, lines))
    # The best line to go on by is one that Rivals are unlikely to have dug in.
    onward = min(sum(mind.dug[at] for at in line) / len(line) for line in lines)
    return 0.4 * prize / len(mind.rivals) + loot - risk - threat - 0.5 * onward


def _answer_worth(mind: _Mind, turn: Turn, line: str) -> float:
    here: str = turn.view["locations"][turn.team]
    words = line.split()
    match turn.view["prompt"]["program"]:
        case "SilverBullet":
            return mind.expect(words[1], words[:1])
        case "SilverBulletII":
            return mind.crowd(line) - 9 * (here in mind.grid.places[line])
        case "SilverBulletIII":
            own = line[0] == here[0] or line[1:] == here[1:]
            return mind.crowd(line[0]) + mind.crowd(line[1:]) - 9 * own
        case "Dynamite":
            return mind.crowd(coordinate(here, line))
        case "ChaoticCorruption":
            return -int(line)
    return 0

"""What can happen to a Hacker: the steps that moves and Programs are made of.

The match can end at any elimination, after which nothing may be emitted. So whatever
carries on after a step that can eliminate asks `playing` first.

Hackers are always gone through in turn order, which tells nothing of where they stand.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import filterfalse

from xatro.engine import TurnGame
from xatro.games.gridhack import announcements as announce
from xatro.games.gridhack import revelations as reveal
from xatro.games.gridhack.grid import Grid, coordinate
from xatro.games.gridhack.program import Program
from xatro.games.gridhack.programs import (
    GOTCHA,
    GOTCHA_II,
    GRID_CLOAK,
    GRID_CLOAK_II,
    IRON_BOOTS,
    PROGRAMS,
    ROOTKIT,
)
from xatro.games.gridhack.settings import GridhackSettings
from xatro.games.gridhack.state import GridhackState
from xatro.games.gridhack.unseen import HolesOpened


class Rules(TurnGame[GridhackState, GridhackSettings]):
    # Questions.

    @cached_property
    def grid(self) -> Grid:
        return self.settings.grid

    def living(self) -> list[str]:
        return [team for team in self.state.order if team not in self.state.out]

    def rivals(self, team: str) -> list[str]:
        return [other for other in self.living() if other != team]

    def playing(self, team: str) -> bool:
        return self.state.outcome is None and team not in self.state.out

    def location(self, team: str) -> str:
        return self.state.hackers[team].location

    def has(self, team: str, program: Program) -> bool:
        """Whether a Hacker holds this Program, and what it needs to work."""
        held = self.state.hackers[team].held
        return program.name in held and (not program.needs_rootkit or ROOTKIT.name in held)

    def found_in(self, locations: Collection[str]) -> list[str]:
        hackers, out = self.state.hackers, self.state.out
        return [t for t in self.state.order if hackers[t].location in locations and t not in out]

    def programs_in(self, locations: Iterable[str]) -> tuple[tuple[str, str], ...]:
        programs = self.state.floor.programs
        return tuple((at, programs[at]) for at in locations if at in programs)

    def taken(self) -> set[str]:
        """The locations that hold a hole, a Program or a Hacker."""
        floor = self.state.floor
        return floor.holes.union(floor.programs, self.state.standing().values())

    def empty_spaces(self) -> list[str]:
        return list(filterfalse(self.taken().__contains__, self.grid.locations))

    # Moving.

    def travel(self, team: str, target: str) -> None:
        """Make a row or column move."""
        origin = self.location(team)
        if self.state.hackers[team].mark is not None:
            self._leak(team, coordinate(target, "column" if target[0] == origin[0] else "row"))
        if self.has(team, IRON_BOOTS):
            self.emit(reveal.ProgramSpent(team, IRON_BOOTS.name))
            for location in self.grid.between(origin, target):
                self._touch(team, location)
                if not self.playing(team):
                    return
        self.enter(team, target)

    def enter(self, team: str, location: str, *, quietly: bool = False) -> None:
        """Put a Hacker on a location, and resolve the hole, Rival or Program there."""
        floor = self.state.floor
        hole, found = location in floor.holes, floor.programs.get(location)
        occupants = self.found_in([location])
        self.emit(reveal.Moved(team, location))
        if hole:
            if not self._cloak(team, location):
                self.eject([team], "hole")
        elif occupants:
            [rival] = occupants
            loser, winner = (team, rival) if self._gotcha(rival) else (rival, team)
            self.emit(announce.Hacked(loser, None if quietly else location, winner))
            self._fall([loser], "hacked")
        elif found is not None:
            self.acquire(team, PROGRAMS[found])

    def _leak(self, team: str, changed: str) -> None:
        mark = self.state.hackers[team].mark
        self.emit(reveal.MarkCleared(team))
        if mark == "rival" or not self.has(team, ROOTKIT):
            self.emit(announce.LineLeaked(team, changed))

    def _touch(self, team: str, location: str) -> None:
        """Pass over a location in IronBoots."""
        hole = location in self.state.floor.holes
        if (hole and not self._cloak(team, location)) or self.found_in([location]):
            self.enter(team, location)

    def _cloak(self, team: str, location: str) -> bool:
        for cloak, announced in ((GRID_CLOAK_II, None), (GRID_CLOAK, location)):
            if self.has(team, cloak):
                self.emit(announce.CloakFired(team, cloak.name, announced))
                return True
        return False

    def _gotcha(self, team: str) -> bool:
        for gotcha in (GOTCHA_II, GOTCHA):
            if self.has(team, gotcha):
                self.emit(announce.GotchaFired(team, gotcha.name, spent=gotcha is GOTCHA))
                return True
        return False

    # Programs.

    def acquire(self, team: str, program: Program, words: Sequence[str] = ()) -> None:
        """Give a Hacker a Program. One that acts at once asks for its `words`, if not given."""
        self.emit(announce.ProgramAcquired(team, program.name, program.kept))
        if program.kept:
            return
        if program.needs_rootkit and not self.has(team, ROOTKIT):
            self.emit(announce.ProgramFailed(team, program.name, "it needs Rootkit"))
        else:
            self.launch(team, program, words)

    def launch(self, team: str, program: Program, words: Sequence[str] = ()) -> None:
        """Run a Program's effect, or ask for the words that it is waiting for."""
        if program.asks and not words:
            asks = tuple(word.name for word in program.asks)
            self.emit(reveal.Prompted(team, program.question, program.name, asks))
        elif program.effect is not None:
            program.effect(self, team, *words)

    def expose(self, team: str, axis: str | None = None) -> None:
        """Announce one coordinate of a Hacker, or with no axis their location."""
        self.emit(announce.HackerExposed(team, self._place(team, axis)))

    def locate(self, team: str, axis: str | None = None, *, to: str) -> None:
        """Reveal the same to one Hacker."""
        self.emit(reveal.HackerLocated(to, team, self._place(team, axis)))

    def _place(self, team: str, axis: str | None) -> str:
        location = self.location(team)
        return location if axis is None else coordinate(location, axis)

    # Eliminations. All the victims of one call fall together.

    def shoot(self, by: str, targets: Iterable[str]) -> bool:
        """Hack from afar, and say whether anyone was Hacked."""
        victims = [team for team in targets if not self._gotcha(team)]
        for team in victims:
            self.emit(announce.Hacked(team, self.location(team), by, shot=True))
        self._fall(victims, "hacked")
        return bool(victims)

    def blast(self, locations: Sequence[str], *, known_to: str | None = None) -> None:
        """Make holes, Ejecting whoever stands on them."""
        holes = tuple(locations)
        self.emit(HolesOpened(holes) if known_to is None else reveal.HolesBlasted(known_to, holes))
        self.eject(self.found_in(holes), "blast")

    def eject(self, victims: Sequence[str], cause: str, reason: str = "ejected") -> None:
        for team in victims:
            self.emit(announce.Ejected(team, self.location(team), cause))
        self._fall(victims, reason)

    def _fall(self, victims: Sequence[str], reason: str) -> None:
        if not victims:
            return
        self.eliminate(victims, reason)
        left = self.living()
        if len(left) <= 1:
            self.emit(announce.ElitenessAchieved(*left) if left else announce.GridEmptied())
            self.finish(reason)

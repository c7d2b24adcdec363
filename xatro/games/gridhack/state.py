"""Gridhack's state: the truth, and apart from it what each viewer has been told.

Views are built from `Notes` and `Hacker.sight`, never from the Grid itself. An event may
write in a viewer's notes only what that viewer's copy of the event says.
"""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct, field

from xatro.engine import TurnState

WARNING_TIMER = ("on_time_low",)
LIMIT_TIMER = ("on_time_up",)


class Floor(Struct):
    """Holes, and the Programs that lie between them."""

    holes: set[str] = set()
    programs: dict[str, str] = {}
    """By location."""

    def dig(self, locations: Iterable[str]) -> None:
        for location in locations:
            self.holes.add(location)
            self.programs.pop(location, None)

    def clear(self, locations: Iterable[str]) -> None:
        for location in locations:
            self.holes.discard(location)
            self.programs.pop(location, None)


class Notes(Floor):
    """The floor as someone was last told of it, which may no longer be so."""

    reports: dict[str, list[str]] = {}
    """The places given for each Hacker since that Hacker's latest turn began, oldest first."""

    def report(self, team: str, place: str) -> None:
        earlier = self.reports.get(team, ())
        self.reports[team] = [*(other for other in earlier if other != place), place]

    def list_programs(self, programs: Iterable[tuple[str, str]]) -> None:
        self.programs = dict(programs)
        self.holes.difference_update(self.programs)


class Hacker(Struct):
    location: str
    """Where they stand, or where they fell."""
    held: list[str] = []
    mark: Literal["own", "rival"] | None = None
    """Whose LineLeak waits for their next move."""
    blind: bool = False
    phantoms: list[str] = []
    """Who will appear falsely in their next view."""
    sight: dict[str, Any] | None = None
    """Their latest view."""
    notes: Notes = field(default_factory=Notes)


class Prompt(Struct, frozen=True):
    """What the game is waiting for: a move, or the words that a Program asks for."""

    team: str
    question: str
    program: str | None
    words: tuple[str, ...]


class GridhackState(TurnState):
    floor: Floor = field(default_factory=Floor)
    hackers: dict[str, Hacker] = {}
    """Those that are out included."""
    announced: Notes = field(default_factory=Notes)
    fallen: dict[str, str | None] = {}
    """Where each eliminated Hacker was announced to have fallen."""
    prompt: Prompt | None = None
    warp: Literal["turn", "run"] | None = None
    """What the mover has earned for when this turn ends."""
    runner: str | None = None
    """The mover, if this turn is a TimeWarpII run."""

    def standing(self) -> dict[str, str]:
        """The location of each living Hacker."""
        return {team: h.location for team, h in self.hackers.items() if team not in self.fallen}

    def all_notes(self) -> list[Notes]:
        return [self.announced] + [hacker.notes for hacker in self.hackers.values()]

    def deadline(self) -> float | None:
        bank, limit = super().deadline(), self.timers.get(LIMIT_TIMER)
        return bank if limit is None else limit if bank is None else min(bank, limit)

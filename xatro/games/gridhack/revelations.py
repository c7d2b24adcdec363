"""The events that one Hacker is told. One with no words is not sent to a Shell."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, to_builtins

from xatro.engine import TeamEvent
from xatro.games.gridhack.state import LIMIT_TIMER, WARNING_TIMER, GridhackState, Hacker, Prompt
from xatro.games.gridhack.wording import listed, programs_text, sight_text, whereabouts


class Placed(TeamEvent, frozen=True, tag="placed"):
    """A Hacker was put on the Grid."""

    location: str
    says = "You start at {location}."

    def apply(self, state: GridhackState) -> None:
        state.hackers[self.team] = Hacker(self.location)


class Sightline(Struct, frozen=True):
    """What is seen along an axis or in a direction. Names are in alphabetical order."""

    name: str
    holes: int
    programs: tuple[str, ...]
    rivals: tuple[str, ...]
    """Phantoms included, with nothing to set them apart."""


class ViewShown(TeamEvent, frozen=True, tag="view-shown"):
    """A Hacker's view, which uses up blindness and phantoms. In a run it has no lines."""

    location: str
    lines: tuple[Sightline, ...] = ()
    blind: bool = False

    def apply(self, state: GridhackState) -> None:
        hacker = state.hackers[self.team]
        lines = to_builtins(self.lines)
        hacker.sight = {"location": self.location, "lines": lines, "blind": self.blind}
        hacker.blind = False
        hacker.phantoms.clear()

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return sight_text(told)


class Prompted(TeamEvent, frozen=True, tag="prompted"):
    """The mover was asked for a move, or for a Program's `words`, and their time began."""

    question: str
    program: str | None = None
    words: tuple[str, ...] = ()
    says = "{question}"

    def apply(self, state: GridhackState) -> None:
        state.prompt = Prompt(self.team, self.question, self.program, self.words)
        limit, warning = state.settings.move_seconds, state.settings.warning_seconds
        if limit:
            state.timers[LIMIT_TIMER] = state.now + limit
        if 0 < warning < limit:
            state.timers[WARNING_TIMER] = state.now + limit - warning


class Answered(TeamEvent, frozen=True, tag="answered"):
    """The mover gave a Program its input."""

    program: str
    words: tuple[str, ...]

    def apply(self, state: GridhackState) -> None:
        state.prompt = None


class TimeRanLow(TeamEvent, frozen=True, tag="time-ran-low"):
    """The mover was warned of the time limit."""

    seconds: float
    says = "You have {seconds:g} seconds left before the SysOp Ejects you."

    def apply(self, state: GridhackState) -> None:
        del state.timers[WARNING_TIMER]


class Moved(TeamEvent, frozen=True, tag="moved"):
    """A Hacker left a hole behind, and stands here, if only until the SysOp notices."""

    location: str
    says = "You move to {location}."

    def apply(self, state: GridhackState) -> None:
        hacker = state.hackers[self.team]
        for floor in (state.floor, hacker.notes):
            floor.dig([hacker.location])
            floor.clear([self.location])
        hacker.location = self.location


class MarkCleared(TeamEvent, frozen=True, tag="mark-cleared"):
    """A marked Hacker set off."""

    def apply(self, state: GridhackState) -> None:
        state.hackers[self.team].mark = None


class ProgramSpent(TeamEvent, frozen=True, tag="program-spent"):
    """A held Program was spent without an announcement."""

    program: str
    says = "This move spends your [{program}]."

    def apply(self, state: GridhackState) -> None:
        state.hackers[self.team].held.remove(self.program)


class HackerLocated(TeamEvent, frozen=True, tag="hacker-located"):
    """Another Hacker's row, column or location was revealed."""

    hacker: str
    place: str

    def apply(self, state: GridhackState) -> None:
        state.hackers[self.team].notes.report(self.hacker, self.place)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['hacker']} is {whereabouts(told['place'])}."


class ViewScanned(TeamEvent, frozen=True, tag="view-scanned"):
    """Where each hole and each Program in a Hacker's view is."""

    holes: tuple[str, ...]
    programs: tuple[tuple[str, str], ...]

    def apply(self, state: GridhackState) -> None:
        hacker = state.hackers[self.team]
        hacker.notes.clear(state.settings.grid.in_view(hacker.location))
        hacker.notes.dig(self.holes)
        hacker.notes.programs.update(self.programs)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        holes, programs = listed(told["holes"]) or "none", programs_text(told["programs"])
        return f"Holes in view: {holes}. Programs in view: {programs}."


class ProgramsRevealed(TeamEvent, frozen=True, tag="programs-revealed"):
    """The location and name of every Program on the Grid."""

    programs: tuple[tuple[str, str], ...]

    def apply(self, state: GridhackState) -> None:
        state.hackers[self.team].notes.list_programs(self.programs)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"Programs on the Grid: {programs_text(told['programs'])}."


class SectorRebooted(TeamEvent, frozen=True, tag="sector-rebooted"):
    """The holes and Programs in a Hacker's view were cleared."""

    says = "Your row and column are clear of holes and Programs."

    def apply(self, state: GridhackState) -> None:
        hacker = state.hackers[self.team]
        for floor in (state.floor, hacker.notes):
            floor.clear(state.settings.grid.in_view(hacker.location))


class HolesBlasted(TeamEvent, frozen=True, tag="holes-blasted"):
    """A Hacker made holes of these locations, whatever was in them."""

    locations: tuple[str, ...]

    def apply(self, state: GridhackState) -> None:
        for floor in (state.floor, state.hackers[self.team].notes):
            floor.dig(self.locations)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"Your blast covers {listed(told['locations'])}."

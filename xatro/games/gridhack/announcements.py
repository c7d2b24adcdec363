"""The events that everyone is told. One with no words is not sent to a Chatroom."""

from collections.abc import Mapping
from typing import Any, Literal

from xatro.engine import Hidden, PublicEvent
from xatro.games.gridhack.grid import axis_of
from xatro.games.gridhack.state import GridhackState
from xatro.games.gridhack.wording import programs_text, whereabouts

_EJECTED_FOR = {
    "hole": "fell into a hole",
    "blast": "caught in a blast",
    "missed": "SilverBulletIII Hacked nobody",
    "resigned": "quit",
}


class TurnAnnounced(PublicEvent, frozen=True, tag="turn-announced"):
    """A turn's owner was named. A whole TimeWarpII run is one turn, however many its moves."""

    team: str
    run: bool = False

    def apply(self, state: GridhackState) -> None:
        state.prompt = state.warp = None
        state.runner = self.team if self.run else None
        for notes in state.all_notes():
            notes.reports.pop(self.team, None)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"It is {told['team']}'s turn{', a TimeWarpII run' * told['run']}."


class ProgramDropped(PublicEvent, frozen=True, tag="program-dropped"):
    """A Program landed on an empty space."""

    program: Hidden[str]
    location: Hidden[str]

    def apply(self, state: GridhackState) -> None:
        state.floor.programs[self.location] = self.program

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        if "program" in told:
            return f"[{told['program']}] drops onto the Grid at {told['location']}."
        return "A Program drops onto the Grid."


class ProgramAcquired(PublicEvent, frozen=True, tag="program-acquired"):
    """A Hacker found a Program, or was given it. One that is not `kept` acts at once."""

    team: str
    program: str
    kept: bool
    says = "{team} acquires [{program}]."

    def apply(self, state: GridhackState) -> None:
        if self.kept:
            state.hackers[self.team].held.append(self.program)


class ProgramUsed(PublicEvent, frozen=True, tag="program-used"):
    """A Hacker spent an ONDEM Program."""

    team: str
    program: str
    says = "{team} uses [{program}]."

    def apply(self, state: GridhackState) -> None:
        state.hackers[self.team].held.remove(self.program)


class ProgramFailed(PublicEvent, frozen=True, tag="program-failed"):
    """A Program was spent and did not do its work."""

    team: str
    program: str
    cause: str
    says = "{team}'s [{program}] fails: {cause}."


class CloakFired(PublicEvent, frozen=True, tag="cloak-fired"):
    """A cloak was spent on a hole. GridCloakII gives no `location`."""

    team: str
    program: str
    location: str | None

    def apply(self, state: GridhackState) -> None:
        state.hackers[self.team].held.remove(self.program)
        if self.location is not None:
            for notes in state.all_notes():
                notes.dig([self.location])
                notes.report(self.team, self.location)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['team']}'s [{told['program']}] saves them from a hole{_at(told)}."


class GotchaFired(PublicEvent, frozen=True, tag="gotcha-fired"):
    """A Gotcha of either kind stopped a Hack."""

    team: str
    program: str
    spent: bool
    says = "{team}'s [{program}] stops a Hack."

    def apply(self, state: GridhackState) -> None:
        if self.spent:
            state.hackers[self.team].held.remove(self.program)


class _Fall(PublicEvent, frozen=True):
    team: str
    location: str | None

    def survivor(self) -> str | None:
        """Who is left standing where the Hacker fell."""
        return None

    def apply(self, state: GridhackState) -> None:
        hacker, survivor = state.hackers[self.team], self.survivor()
        hacker.held.clear()
        state.fallen[self.team] = self.location
        if survivor is None:
            state.floor.dig([hacker.location])
        for notes in state.all_notes():
            notes.reports.pop(self.team, None)
            if self.location is not None:
                # With a survivor on it, it is as good as a hole: it will be one when they go.
                notes.dig([self.location])
                if survivor is not None:
                    notes.report(survivor, self.location)


class Hacked(_Fall, frozen=True, tag="hacked"):
    """A Hacker was Hacked, by contact or by a `shot`. ESCII gives no `location`."""

    by: str
    shot: bool = False

    def survivor(self) -> str | None:
        return None if self.shot else self.by

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        by = "their own shot" if told["by"] == told["team"] else told["by"]
        return f"{told['team']} is Hacked by {by}{_at(told)}."


class Ejected(_Fall, frozen=True, tag="ejected"):
    """The SysOp Ejected a Hacker: for a `hole`, a `blast`, having `missed`, or a forfeit."""

    cause: str

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        cause = _EJECTED_FOR.get(told["cause"], told["cause"].replace("-", " "))
        return f"{told['team']} is Ejected{_at(told)} ({cause})."


class ElitenessAchieved(PublicEvent, frozen=True, tag="eliteness-achieved"):
    """One Hacker is left."""

    team: str
    says = "{team} has achieved eliteness!"


class GridEmptied(PublicEvent, frozen=True, tag="grid-emptied"):
    """The last Hackers fell together."""

    says = "No Hacker is left on the Grid, so the game is a draw."


class HackerExposed(PublicEvent, frozen=True, tag="hacker-exposed"):
    """A Hacker's row, column or location was announced."""

    team: str
    place: str

    def apply(self, state: GridhackState) -> None:
        for notes in state.all_notes():
            notes.report(self.team, self.place)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"{told['team']} is {whereabouts(told['place'])}."


class LineLeaked(HackerExposed, frozen=True, tag="line-leaked"):
    """A marked Hacker set off for this row or column."""

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"A leak shows {told['team']} moving to {axis_of(told['place'])} {told['place']}."


class HackersMarked(PublicEvent, frozen=True, tag="hackers-marked"):
    """A LineLeak of either kind began to wait for these Hackers' next moves."""

    by: str
    hackers: tuple[str, ...]

    def apply(self, state: GridhackState) -> None:
        for team in self.hackers:
            hacker = state.hackers[team]
            hacker.mark = (hacker.mark or "own") if team == self.by else "rival"


class HackerEscaped(PublicEvent, frozen=True, tag="hacker-escaped"):
    """ESC took a Hacker away from this location."""

    team: str
    location: str
    says = "{team} escapes from {location}."

    def apply(self, state: GridhackState) -> None:
        for notes in state.all_notes():
            notes.dig([self.location])


class ProgramsAnnounced(PublicEvent, frozen=True, tag="programs-announced"):
    """The location and name of every Program on the Grid."""

    programs: tuple[tuple[str, str], ...]

    def apply(self, state: GridhackState) -> None:
        for notes in state.all_notes():
            notes.list_programs(self.programs)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"Programs on the Grid: {programs_text(told['programs'])}."


class GridRebooted(PublicEvent, frozen=True, tag="grid-rebooted"):
    """Every hole and every Program on the Grid was cleared."""

    says = "The whole Grid is clear of holes and Programs."

    def apply(self, state: GridhackState) -> None:
        for floor in (state.floor, *state.all_notes()):
            floor.holes.clear()
            floor.programs.clear()


class GridCorrupted(PublicEvent, frozen=True, tag="grid-corrupted"):
    """ChaoticCorruption is about to make holes of this share of all locations."""

    team: str
    percent: int
    says = "{team} corrupts {percent}% of the Grid."


class GridCollapsed(PublicEvent, frozen=True, tag="grid-collapsed"):
    """Tangelo is about to make a hole of every free space."""

    says = "Every free space becomes a hole."


class TimeWarped(PublicEvent, frozen=True, tag="time-warped"):
    """The mover earned another turn, or a run."""

    team: str
    warp: Literal["turn", "run"]

    def apply(self, state: GridhackState) -> None:
        state.warp = self.warp


def _at(told: Mapping[str, Any]) -> str:
    return "" if told["location"] is None else f" at {told['location']}"

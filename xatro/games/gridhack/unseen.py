"""The events that no Hacker is told."""

from collections.abc import Mapping
from typing import Any

from xatro.engine import Event
from xatro.games.gridhack.state import GridhackState
from xatro.games.gridhack.wording import listed


class ProgramPreloaded(Event, frozen=True, tag="program-preloaded"):
    """A Program was put on the Grid at the start."""

    program: str
    location: str
    says = "[{program}] lies at {location}."

    def apply(self, state: GridhackState) -> None:
        state.floor.programs[self.location] = self.program


class HolesOpened(Event, frozen=True, tag="holes-opened"):
    """These locations became holes, and not even the Hacker who caused it knows which."""

    locations: tuple[str, ...]

    def apply(self, state: GridhackState) -> None:
        state.floor.dig(self.locations)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"Holes open at {listed(told['locations'])}."


class Blinded(Event, frozen=True, tag="blinded"):
    """A Hacker's next view will show nothing."""

    team: str
    says = "{team} will be blind for a turn."

    def apply(self, state: GridhackState) -> None:
        state.hackers[self.team].blind = True


class PhantomCast(Event, frozen=True, tag="phantom-cast"):
    """A team's next view will show `hacker` falsely."""

    team: str
    hacker: str
    says = "{team} will see a phantom of {hacker}."

    def apply(self, state: GridhackState) -> None:
        phantoms = state.hackers[self.team].phantoms
        if self.hacker not in phantoms:
            phantoms.append(self.hacker)

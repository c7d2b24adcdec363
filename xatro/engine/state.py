"""The part of a match's state that every game has."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from xatro.engine.viewers import Bot

Timer = tuple[str, *tuple[Any, ...]]
"""The name of the game's method to call, then its arguments."""

_NO_FEAT = ("resigned", "crashed", "illegal-move", "out-of-time", "time-limit", "max-turns")
"""A team that plays alone is ranked first however it ends, but these are not called wins."""


class Outcome(Struct, frozen=True):
    """How a match ended. `ranking` is best first, and teams that tie share a group."""

    ranking: tuple[tuple[str, ...], ...]
    reason: str

    def plain(self) -> dict[str, Any]:
        return {"ranking": [list(group) for group in self.ranking], "reason": self.reason}

    def __str__(self) -> str:
        if not self.ranking:
            return f"no result ({self.reason})"
        first = self.ranking[0]
        if self.reason in _NO_FEAT and sum(map(len, self.ranking)) == 1:
            return f"{first[0]} played alone ({self.reason})"
        result = f"{first[0]} wins" if len(first) == 1 else f"a draw between {', '.join(first)}"
        return f"{result} ({self.reason})"


class State(Struct):
    """The fold of a match's events. Only `Event.apply` may change it.

    A game subclasses this and gives each new field a default. `__post_init__` may size
    those fields from `settings`.
    """

    settings: Any
    now: float = 0.0
    """Seconds on the match's clock at the latest event. Downtime is not counted."""
    teams: list[str] = []
    """In seat order."""
    bots: dict[str, Bot] = {}
    """By id, in the order of joining."""
    started: bool = False
    out: dict[str, int] = {}
    """Teams that can no longer win. A higher number fell later; equal ones fell together."""
    timers: dict[Timer, float] = {}
    """When each timer is due. The method that it calls must emit an event that clears it."""
    outcome: Outcome | None = None
    notes_made: dict[str, int] = {}
    """How many notes each team has attached to the replay."""

    def remaining(self) -> list[str]:
        """The teams that are still in, in seat order."""
        return [team for team in self.teams if team not in self.out]

    def put_out(self, teams: Iterable[str]) -> None:
        self.out.update(dict.fromkeys(teams, len(self.out)))

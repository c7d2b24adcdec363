"""The events that every match has, from the first seat taken to the end."""

from collections.abc import Mapping
from typing import Any

from xatro.engine.events import BotEvent, Event, PublicEvent
from xatro.engine.state import Outcome, State
from xatro.engine.viewers import NOBODY, Bot


class TeamJoined(PublicEvent, frozen=True, tag="team-joined"):
    """A team took a seat."""

    team: str
    says = "{team} joined."

    def apply(self, state: State) -> None:
        state.teams.append(self.team)


class BotJoined(BotEvent, frozen=True, tag="bot-joined"):
    """A bot joined its team. Rivals are not told, so a team's size is its own secret."""

    person: bool = False

    def apply(self, state: State) -> None:
        team, _, name = self.bot.partition("/")
        state.bots[self.bot] = Bot(self.bot, team, name, self.person)


class TeamLeft(PublicEvent, frozen=True, tag="team-left"):
    """A team gave its seat back before the start."""

    team: str
    says = "{team} left."

    def apply(self, state: State) -> None:
        state.teams.remove(self.team)
        state.bots = {id: bot for id, bot in state.bots.items() if bot.team != self.team}


class MatchStarted(PublicEvent, frozen=True, tag="match-started"):
    """Every seat is taken; `teams` is in seat order."""

    teams: tuple[str, ...]
    says = "The match started."

    def apply(self, state: State) -> None:
        state.teams = list(self.teams)
        state.started = True


class TeamsEliminated(PublicEvent, frozen=True, tag="teams-eliminated"):
    """These teams fell together, and can no longer win."""

    teams: tuple[str, ...]
    reason: str

    def apply(self, state: State) -> None:
        state.put_out(self.teams)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"Out: {', '.join(told['teams'])} ({told['reason']})."


class NoteMade(Event, frozen=True, tag="note-made"):
    """A bot left a note on this moment, which only its team's replay shows."""

    team: str
    name: str
    text: str

    def apply(self, state: State) -> None:
        state.notes_made[self.team] = state.notes_made.get(self.team, 0) + 1

    def audience(self) -> str:
        return NOBODY


class MatchEnded(PublicEvent, frozen=True, tag="match-ended"):
    """The last event of every match."""

    ranking: tuple[tuple[str, ...], ...]
    reason: str

    def apply(self, state: State) -> None:
        state.outcome = Outcome(self.ranking, self.reason)
        state.timers.clear()

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"The match ended: {Outcome(told['ranking'], told['reason'])}."

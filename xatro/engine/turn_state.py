"""The settings, state and events that all turn-based games share."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from xatro.engine.events import PublicEvent
from xatro.engine.settings import Settings, about
from xatro.engine.state import State

BOT_MAX_TURNS = 2_000

_BANK_TIMER = ("on_bank_empty",)
_TURN_TIMER = ("on_turn_expired",)

TurnCount = Annotated[int, about("", 1, 100_000)]


class TurnSettings(Settings, frozen=True):
    bank_seconds: Annotated[
        float, about("A bot's thinking time; running out loses. A person has none.", 0.001, 86_400)
    ] = 30.0
    increment_seconds: Annotated[float, about("What each turn adds to the bank.", 0, 86_400)] = 1.0
    max_turns: Annotated[
        TurnCount | Literal["auto", "none"],
        about("Reaching it is a draw. `auto` is 2,000, or none when only people play."),
    ] = "auto"


class TurnState(State):
    order: tuple[str, ...] = ()
    """The teams in the order that they move, those that are out included."""
    mover: str | None = None
    turn: int = 0
    """The number of the current turn, from 1."""
    turns_counted: int = 0
    """How many turns have begun that count towards `max_turns`."""
    turn_began: float = 0.0
    banks: dict[str, float] = {}
    """Each bot's seconds in hand, the mover's as its turn began. People have no entry."""

    def deadline(self) -> float | None:
        """When the mover's bank or the turn's own limit runs out, whichever is first."""
        bank, turn = self.timers.get(_BANK_TIMER), self.timers.get(_TURN_TIMER)
        return bank if turn is None else turn if bank is None else min(bank, turn)


class OrderSet(PublicEvent, frozen=True, tag="order-set"):
    """The order of turns was fixed, and the banks filled."""

    order: tuple[str, ...]

    def apply(self, state: TurnState) -> None:
        state.order = self.order
        bank = state.settings.bank_seconds
        state.banks = {bot.team: bank for bot in state.bots.values() if not bot.person}

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        return f"The order of turns is {', '.join(told['order'])}."


class TurnBegan(PublicEvent, frozen=True, tag="turn-began", omit_defaults=True):
    """A team's turn began, which ends the turn before it."""

    team: str
    counted: bool = True
    seconds: float | None = None
    """This turn's own time limit, if the game has one."""

    def apply(self, state: TurnState) -> None:
        now, banks, timers = state.now, state.banks, state.timers
        if state.mover in banks:
            banks[state.mover] += state.settings.increment_seconds - (now - state.turn_began)
        state.mover = self.team
        state.turn += 1
        state.turns_counted += self.counted
        state.turn_began = now
        timers.pop(_BANK_TIMER, None)
        timers.pop(_TURN_TIMER, None)
        if self.seconds is not None:
            timers[_TURN_TIMER] = now + self.seconds
        if self.team in banks:
            timers[_BANK_TIMER] = now + banks[self.team]


class TurnMissed(PublicEvent, frozen=True, tag="turn-missed"):
    """A team let a turn's own time limit pass."""

    team: str
    turn: int
    says = "{team} missed turn {turn}."

    def apply(self, state: TurnState) -> None:
        del state.timers[_TURN_TIMER]

"""A small turn-based game with a secret, for testing what all games share."""

from typing import Annotated

from msgspec import Meta
from zope.interface import implementer

from xatro.engine import (
    Hidden,
    IPhase,
    IWaiting,
    Private,
    PublicEvent,
    Refusal,
    TurnGame,
    TurnSettings,
    TurnState,
    about,
)


class GuessingSettings(TurnSettings, frozen=True):
    players: Annotated[int, about("How many play.", 2, 8)] = 2
    highest: Annotated[int, about("The highest number.", 2, 10_000)] = 9
    turn_seconds: Annotated[float | None, about("A turn's time limit.")] = None
    rigged: Hidden[int | None] = None
    presets = {"long": {"highest": 1000, "max_turns": 100}}


class GuessingState(TurnState):
    numbers: dict[str, int] = {}
    guessed: list[int] = []


class NumberDealt(PublicEvent, frozen=True, tag="number-dealt"):
    team: str
    number: Private[int]

    def apply(self, state):
        state.numbers[self.team] = self.number


class Guessed(PublicEvent, frozen=True, tag="guessed"):
    team: str
    number: int
    says = "{team} guessed {number}."

    def apply(self, state):
        state.guessed.append(self.number)


class ITurn(IPhase):
    def guess(number: Annotated[int, Meta(ge=1)]) -> bool:
        """Guess the next team's number."""


@implementer(ITurn)
class Guessing(TurnGame[GuessingState, GuessingSettings]):
    """Be first to guess the next team's number."""

    name = "guessing"
    seats = "players"
    phases = {"Turn": ITurn, "Waiting": IWaiting}
    events = (NumberDealt, Guessed)

    def on_start(self):
        for team in self.state.teams:
            number = self.settings.rigged or self.chance.randint(1, self.settings.highest)
            self.emit(NumberDealt(team, number))
        super().on_start()

    def guess(self, number):
        if number > self.settings.highest:
            raise Refusal("too-high", f"guess from 1 to {self.settings.highest}")
        self.emit(Guessed(self.mover, number))
        right = number == self.state.numbers[self.after(self.mover)]
        if right:
            self.win(self.mover, "guessed")
        self.end_turn()
        return right

    def legal_lines(self):
        return [f"guess {number}" for number in range(1, self.settings.highest + 1)]

    def turn_seconds(self):
        return self.settings.turn_seconds

    def project(self, viewer):
        numbers = {team: n for team, n in self.state.numbers.items() if viewer.knows(team)}
        return {"numbers": numbers, "guessed": self.state.guessed}

    def redraw(self, viewer, random):
        for team in self.state.numbers:
            if not viewer.knows(team):
                self.state.numbers[team] = random.randint(1, self.settings.highest)

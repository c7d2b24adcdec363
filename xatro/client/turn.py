"""The plain `def play(turn)` form, run as an asynchronous bot like any other."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from math import inf
from random import Random
from typing import Any

from msgspec import Struct

from xatro.client.avatar import Refused
from xatro.client.team import Team
from xatro.engine import PAGE_EVENTS, Told, View, quoted
from xatro.engine.avatar import NOTE_LENGTH


class Turn(Struct):
    """The argument of `def play(turn)`, which returns one line in the game's notation."""

    view: View
    """What this team may see of the match."""
    legal: list[str]
    """One line for each action open to it."""
    events: list[Told]
    """What it was told since its last turn."""
    memory: dict[Any, Any]
    """Kept from turn to turn, for the bot's own use."""
    random: Random
    notes: list[str] = []

    def note(self, text: object) -> None:
        """Attach a note to this turn. Only your team sees it, in the replay after the match."""
        self.notes.append(str(text)[:NOTE_LENGTH])

    @property
    def team(self) -> str:
        return str(self.view["team"])

    @property
    def number(self) -> int:
        """Counting every team's turns, from 1."""
        return int(self.view["turn"])

    @property
    def seconds_left(self) -> float:
        """How long the bot may think before it loses the match, or this turn."""
        seconds: float | None = self.view["seconds_left"]
        return inf if seconds is None else seconds

    @property
    def missed(self) -> list[int]:
        """The numbers of the turns that it let time out since its last one."""
        missed = (told for told in self.events if told["type"] == "turn-missed")
        return [told["turn"] for told in missed if told["team"] == self.team]


class BadLine(Exception):
    """`play` returned something that the game did not accept."""


class TurnTaker:
    """Calls `play` at each turn. `turn` is the latest, for the report of a failure."""

    def __init__(self, play: Callable[[Turn], str], own: AbstractContextManager[None]) -> None:
        self._play = play
        self._own = own
        self.turn: Turn | None = None

    async def run(self, team: Team[Any]) -> None:
        bot = await team.bot("captain")
        memory: dict[Any, Any] = {}
        cursor = 0
        upcoming = bot.waitForTurn(cursor)
        while (prompt := await upcoming) is not None:
            events = page = prompt["events"]
            while len(page) == PAGE_EVENTS:
                page = await bot.history(cursor + len(events))
                events += page
            cursor += len(events)
            number = prompt["view"]["turn"]
            self.turn = Turn(prompt["view"], prompt["legal"], events, memory, team.random)
            with self._own:
                line = self._play(self.turn)
            if not isinstance(line, str):
                raise BadLine(f"play returned {quoted(line)}, and must return a line of text")
            for note in self.turn.notes:
                bot.note(note)  # Never awaited: a note past the limit must not cost the match.
            # Both calls go together, so a turn costs one round trip.
            played, upcoming = bot.play(line, number), bot.waitForTurn(cursor)
            try:
                await played
            except Refused as refusal:
                if refusal.code != "turn-missed" and not is_late(refusal):
                    raise BadLine(f"{quoted(line)} was refused: {refusal}") from None


def is_late(error: BaseException) -> bool:
    """Whether a call failed only because the match had ended for the bot."""
    return isinstance(error, Refused) and (
        error.code == "match-over"
        or (error.code == "wrong-phase" and "; you are Over " in error.sentence)
    )

"""People at one terminal, each playing a seat of an offline match as its program.

The seats' programs run side by side, so the screen is held by one at a time: whatever a
person is told of their own action is shown before the next person is asked to sit down.
"""

from collections.abc import Callable, Container, Iterator
from typing import Any

from xatro.client import Refused, Team
from xatro.client.turn import is_late
from xatro.engine import PAGE_EVENTS, TURN, GameType, Refusal, rulebook
from xatro.gateways.sequences import Sequences

_HELP = (
    "Type a line in the game's notation, or: legal, view, help, sequence FILE, resign. "
    "Ctrl-D stops."
)
_POLL_SECONDS = 0.002


class Left(BaseException):
    """The input has ended. Not an `Exception`, which would count as a bot's crash."""


class Terminal:
    """`ask` prompts for a line and raises `EOFError` at the end of input."""

    def __init__(
        self,
        game: GameType,
        ask: Callable[[str], str],
        show: Callable[[str], None],
        hand_over: Callable[[str], None],
    ) -> None:
        self._book = rulebook(game)
        self._ask = ask
        self._show = show
        self._hand_over = hand_over
        self._sitting: str | None = None
        self._people = 0
        self._held = False
        self._had_choice = False
        self._sequences = Sequences()
        self._pending: Iterator[tuple[str, str]] = iter(())

    async def play(self, team: Team[Any]) -> None:
        """One person's seat."""
        self._people += 1
        bot = await team.bot()
        cursor, shown = 0, None
        while prompt := await bot.waitForTurn():
            await self._sit(team)
            display = self._book.game.display(prompt["view"])
            if shown == (prompt["view"]["turn"], display):
                cursor = await self._tell(bot, cursor)
            else:
                shown = prompt["view"]["turn"], display
                cursor = await self._tell(bot, cursor, omit=display.splitlines())
                self._show(display)
            if not self._had_choice:
                self._show(_examples(prompt["legal"], team.name))
                self._had_choice = len(prompt["legal"]) > 1
            await self._take_line(bot, team.name, prompt["legal"], display)
            if self._people > 1 and await bot.phase() != TURN:
                cursor = await self._tell(bot, cursor)
            self._held = False
        if self._sitting in (team.name, None):
            self._sitting = team.name
            await self._tell(bot, cursor)
            self._show(self._book.game.display(await bot.view()))

    async def _sit(self, team: Team[Any]) -> None:
        while self._held:
            await team.sleep(_POLL_SECONDS)
        if self._sitting != team.name and self._people > 1:
            self._hand_over(team.name)
        if self._sitting is None:
            self._show(_HELP)
        self._sitting, self._held = team.name, True

    async def _take_line(self, bot: Any, name: str, legal: list[str], display: str) -> None:
        """Read until the game accepts a line."""
        advice = f"{_HELP}\n{_examples(legal, name)}"
        own = {"legal": ", ".join(legal), "view": display, "help": advice, "?": advice}
        while True:
            where, line = self._read(f"{name}> ")
            try:
                if line.lower() in own:
                    self._show(own[line.lower()])
                elif line and not line.startswith("#") and not self._sequences.follow(line):
                    self._show_answer(await bot.play(line))
                    return
            except (Refusal, Refused) as refusal:
                if is_late(refusal):
                    return
                self._show(f"{where}{refusal}")

    def _read(self, prompt: str) -> tuple[str, str]:
        """The next line of a running file, else of the keyboard, after where it stands."""
        if pending := next(self._pending, None):
            return pending[0], pending[1].strip()
        try:
            typed = self._ask(prompt).removeprefix("\ufeff").strip()
        except EOFError:
            raise Left from None
        self._sequences = Sequences()
        self._pending = self._sequences.lines(typed)
        return next(self._pending)

    def _show_answer(self, answer: Any) -> None:
        """A question's answer is text. A move's is told by its events."""
        if isinstance(answer, list | tuple):
            self._show("\n".join(map(str, answer)))
        elif isinstance(answer, str):
            self._show(answer)

    async def _tell(self, bot: Any, cursor: int, omit: Container[str] = ()) -> int:
        while True:
            page = await bot.history(cursor)
            for line in filter(None, map(self._book.describe, page)):
                if line not in omit:
                    self._show(line)
            cursor += len(page)
            if len(page) < PAGE_EVENTS:
                return cursor


def _examples(legal: list[str], team: str) -> str:
    """The first legal line not aimed at the team itself, and the first with another verb."""
    legal = sorted(legal, key=lambda line: team in line.split()[1:])
    verb = legal[0].partition(" ")[0]
    others = [line for line in legal if line.partition(" ")[0] != verb]
    return f"For example: {', or '.join(legal[:1] + others[:1])}"

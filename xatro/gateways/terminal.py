"""People at one terminal, each playing a seat of an offline match as its program."""

from collections.abc import Callable
from typing import Any

from xatro.client import Refused, Team
from xatro.client.turn import is_late
from xatro.engine import PAGE_EVENTS, GameType, rulebook

_HELP = "Type a line in the game's notation, or: legal, view, help, resign. Ctrl-D stops."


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

    async def play(self, team: Team[Any]) -> None:
        """One person's seat."""
        bot = await team.bot()
        cursor, shown = 0, None
        while prompt := await bot.waitForTurn():
            if self._sitting is None:
                self._show(_HELP)
            elif self._sitting != team.name:
                self._hand_over(team.name)
            self._sitting = team.name
            cursor = await self._tell(bot, cursor)
            display = self._book.game.display(prompt["view"])
            if shown != (prompt["view"]["turn"], display):
                shown = prompt["view"]["turn"], display
                self._show(display)
            await self._take_line(bot, team.name, prompt["legal"], display)
            cursor = await self._tell(bot, cursor)
        if self._sitting in (team.name, None):
            self._sitting = team.name
            await self._tell(bot, cursor)
            self._show(self._book.game.display(await bot.view()))

    async def _take_line(self, bot: Any, name: str, legal: list[str], display: str) -> None:
        """Read until the game accepts a line."""
        own = {"legal": ", ".join(legal), "view": display, "help": _HELP, "?": _HELP}
        while True:
            try:
                line = self._ask(f"{name}> ").strip().removeprefix("\ufeff")
            except EOFError:
                raise Left from None
            if line.lower() in own:
                self._show(own[line.lower()])
            elif line:
                try:
                    answer = await bot.play(line)
                except Refused as refusal:
                    if is_late(refusal):
                        return
                    self._show(str(refusal))
                    continue
                self._show_answer(answer)
                return

    def _show_answer(self, answer: Any) -> None:
        """A question's answer is text. A move's is told by its events."""
        if isinstance(answer, list | tuple):
            self._show("\n".join(map(str, answer)))
        elif isinstance(answer, str):
            self._show(answer)

    async def _tell(self, bot: Any, cursor: int) -> int:
        while True:
            page = await bot.history(cursor)
            for line in filter(None, map(self._book.describe, page)):
                self._show(line)
            cursor += len(page)
            if len(page) < PAGE_EVENTS:
                return cursor

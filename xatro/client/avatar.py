"""A bot's avatar, as the bot's own code holds it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from xatro.client.tasks import Pending
from xatro.engine import Refusal, Told

if TYPE_CHECKING:
    from xatro.client.program import Program


class Refused(Refusal):
    """The server did not accept a call. `code` says why to programs, `sentence` to people."""


class Avatar:
    """Each command is a method. It is sent when called; await it for the answer."""

    def __init__(self, program: "Program", team: str, name: str) -> None:
        self._program = program
        self._cursor = 0
        self.name = name
        self.id = f"{team}/{name}"

    async def news(self) -> list[Told]:
        """The events told to this bot since `news` last returned; waits for one."""
        batch: list[Told] = await self.waitForEvents(self._cursor)
        self._cursor = max(self._cursor, batch[-1]["cursor"] if batch else 0)
        return batch

    def __getattr__(self, command: str) -> Callable[..., Pending[Any]]:
        if command.startswith("_"):
            raise AttributeError(command)
        method = partial(self._program.ask, self.name, command.removesuffix("_"))
        setattr(self, command, method)
        return method

    def __repr__(self) -> str:
        return f"<avatar {self.id}>"

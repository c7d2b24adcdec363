"""`Team`: all that an asynchronous bot can do."""

from collections.abc import Awaitable, Mapping, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from xatro.client.avatar import Avatar
from xatro.client.tasks import Pending, Task
from xatro.client.work import read_work

if TYPE_CHECKING:
    from xatro.client.program import Program

A = TypeVar("A")
T = TypeVar("T")


class Team(Generic[A]):
    """The argument of `async def play(team)`. `Team[Avatar]` names the game's avatar type."""

    def __init__(self, program: "Program", name: str, random: Random) -> None:
        self.name = name
        self.random = random
        """Seeded by the match offline, so that a seed repeats it."""
        self._program = program
        self._joined: dict[str, tuple[Pending[None], Any]] = {}

    async def bot(self, name: str = "captain") -> A:
        """Join the match as that bot, or find it again. A team's first bot is its captain."""
        key = name.lower()
        if key not in self._joined:
            joining = self._program.ask(name, "join")
            self._joined[key] = joining, Avatar(self._program, self.name, name)
        joining, avatar = self._joined[key]
        await joining
        joined: A = avatar
        return joined

    def spawn(self, awaitable: Awaitable[T]) -> Task[T]:
        """Run a coroutine in the background, until it ends, is cancelled or `play` returns."""
        return Task(self._program.loop, awaitable)

    async def gather(self, *awaitables: Awaitable[T]) -> list[T]:
        """Wait for all of these together. The first exception cancels the rest."""
        parts = [a if isinstance(a, Pending) else self.spawn(a) for a in awaitables]
        outcome: Pending[None] = Pending()
        left = len(parts)

        def count(part: Pending[T]) -> None:
            nonlocal left
            left -= 1
            if part.error is not None or not left:
                outcome.settle(error=part.error)

        for part in parts:
            if part.done:
                count(part)
            else:
                part.callbacks.append(partial(count, part))
        try:
            if parts:
                await outcome
        finally:
            for part in parts:
                if isinstance(part, Task):
                    part.cancel()
        return [part.value for part in parts]

    def sleep(self, seconds: float) -> Awaitable[None]:
        return self._program.sleep(seconds)

    def now(self) -> float:
        """Seconds since the program started, on the real or the simulated clock."""
        return self._program.now

    def solve(self, work: Mapping[str, Any] | Sequence[Any]) -> Awaitable[bytes]:
        """Solve a work dict or a `(nonce, difficulty, scale)` triple, holding nothing up."""
        return self._program.ask(None, "solve", *read_work(work))

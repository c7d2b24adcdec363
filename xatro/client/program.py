"""A bot's program, stepped: given the time and its answers, it runs until it waits.

A program is a function of its seed and its steps' inputs. Whoever steps it (a connection,
an offline match, a pipe, a transcript) supplies both the clock and the server.
"""

import heapq
import inspect
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from math import inf
from random import Random
from typing import Any, NamedTuple, Protocol

from xatro.client.avatar import Refused
from xatro.client.failure import BotFailure, explain, explain_bad_line, file_of
from xatro.client.tasks import Loop, Pending, Task
from xatro.client.team import Team
from xatro.client.turn import BadLine, TurnTaker, is_late
from xatro.engine import Refusal

Play = Callable[..., Any]

LAST_STEPS = 16
"""How many more steps a program gets, to read the outcome, once its match has ended."""

_SHORTEST_SLEEP = 0.001
_REFUSALS_WATCHED = 16


class Request(NamedTuple):
    """A call on one of the team's bots; or `join` for that bot; or, with no bot, `solve`."""

    id: int
    bot: str | None
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


Answer = tuple[int, Any]
"""A request's id, and its result or a `Refusal`."""


class Stepped(Protocol):
    """A program, in this process or behind a pipe."""

    wake_at: float
    """When it next wants a step even with no answers; infinite if never."""
    done: bool
    failure: BotFailure | None

    def step(self, now: float, answers: Sequence[Answer]) -> list[Request]: ...

    def close(self) -> None: ...


class Program:
    """The bot's own code runs inside `with own`."""

    def __init__(
        self, play: Play, team: str, seed: bytes, own: AbstractContextManager[None] | None = None
    ) -> None:
        self.now = 0.0
        self.wake_at = 0.0
        self.done = False
        self.failure: BotFailure | None = None
        self.loop = Loop()
        self._play = play
        self._own = own or nullcontext()
        self._turns = None if inspect.iscoroutinefunction(play) else TurnTaker(play, self._own)
        self._asked = 0
        self._requests: list[Request] = []
        self._unanswered: dict[int, Pending[Any]] = {}
        self._sleepers: list[tuple[float, int, Pending[None]]] = []
        self._team = team
        self._seed = seed
        self._main: Task[None] | None = None
        self._unawaited: deque[Refused] = deque(maxlen=_REFUSALS_WATCHED)

    def step(self, now: float, answers: Sequence[Answer]) -> list[Request]:
        if self.done:
            return []
        self.now = now
        for id, result in answers:
            if isinstance(result, Refusal):
                self._refuse(self._unanswered.pop(id), Refused(result.code, result.sentence))
            else:
                self._unanswered.pop(id).settle(result)
        sleepers = self._sleepers
        while sleepers and sleepers[0][0] <= now:
            heapq.heappop(sleepers)[2].settle()
        try:
            if self._main is None:
                play = self._turns.run if self._turns else self._play
                self._main = Task(self.loop, play(Team(self, self._team, Random(self._seed))))
            if self._turns:
                self.loop.run()
            else:
                with self._own:
                    self.loop.run()
            if self._main.done:
                self.close()
        except (Exception, SystemExit) as error:
            self.fail(error)
        self.wake_at = sleepers[0][0] if sleepers and not self.done else inf
        requests, self._requests = self._requests, []
        return requests

    def close(self) -> None:
        if not self.done and self._turns is None:
            self._warn_of_unawaited()
        self.done = True
        while self.loop.tasks:
            try:
                self.loop.close()
            except (Exception, SystemExit):
                continue  # A `finally` in the bot failed or awaited; the match is not affected.

    def ask(self, bot: str | None, name: str, /, *args: Any, **kwargs: Any) -> Pending[Any]:
        self._asked += 1
        self._requests.append(Request(self._asked, bot, name, args, kwargs))
        answer: Pending[Any] = Pending()
        self._unanswered[self._asked] = answer
        return answer

    def sleep(self, seconds: float) -> Pending[None]:
        # Never no time at all, so that a loop of sleeps still moves a simulated clock.
        self._asked += 1
        waking: Pending[None] = Pending()
        due = self.now + max(_SHORTEST_SLEEP, seconds)
        heapq.heappush(self._sleepers, (due, self._asked, waking))
        return waking

    def fail(self, error: BaseException) -> None:
        """The bot raised `error`, which ends it. A subclass may look at the error first."""
        turn = self._turns.turn if self._turns else None
        if isinstance(error, BadLine):
            self.failure = explain_bad_line(error, self._play, turn)
        elif not is_late(error):
            self.failure = explain(error, file_of(self._play), turn)
        self.close()

    def _refuse(self, answer: Pending[Any], refused: Refused) -> None:
        if not answer.callbacks and not is_late(refused):
            self._unawaited.append(refused)
        answer.settle(error=refused)

    def _warn_of_unawaited(self) -> None:
        """A call is sent even without `await`, so Python's own warning never comes."""
        if never_raised := [error for error in self._unawaited if error.__traceback__ is None]:
            words = f"a call that was never awaited was refused: {never_raised[0]}"
            print(f"{self._team}: {words}", file=sys.stderr)

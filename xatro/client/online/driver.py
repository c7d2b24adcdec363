"""Stepping a program against a server, through any number of dropped links and restarts.

Invariants:

- A request stays in `_unanswered` until the program has its answer. After a reconnection
  the bots are joined again, and all of those requests are sent again, in their order.
- Each is numbered, so the server runs it at most once and repeats its first answer.
- The program never hears of a lost link or of a commit that failed.
"""

import random
import secrets
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from math import inf
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.internet.task import deferLater

from xatro.client.online.connection import Connection, Unreachable
from xatro.client.program import LAST_STEPS, Answer, Request, Stepped
from xatro.client.work import search
from xatro.engine import Refusal, View
from xatro.wire.broker import Remote

Connect = Callable[[], Awaitable[tuple[Connection, Remote]]]
"""Gives a new connection and the team's lobby on it."""

FIRST_PAUSE_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 2.0
GIVE_UP_SECONDS = 600.0

_TRANSIENT = ("storage-failed", "too-many-connections")


class Progress:
    """What a driver has to say on the way; override what is of interest."""

    def joined(self, view: View) -> None:
        """The team's first bot has its seat."""

    def lost(self, why: str) -> None:
        """The link has dropped or a try at restoring it has failed, and the driver goes on."""

    def restored(self) -> None:
        pass


class Driver:
    """`target` is a match's id or a game's name."""

    def __init__(
        self,
        clock: IReactorTime,
        connect: Connect,
        target: str,
        program: Stepped,
        progress: Progress | None = None,
        jitter: random.Random | None = None,
    ) -> None:
        self.match: str | None = None
        self.outcome: dict[str, Any] | None = None
        self._clock = clock
        self._connect = connect
        self._target = target
        self._program = program
        self._progress = progress or Progress()
        self._jitter = jitter or random.Random()
        self._began = clock.seconds()
        self._now = 0.0
        # So that a program that is started again repeats none of its earlier numbers.
        self._numbers = secrets.randbits(30) << 32
        self._unanswered: dict[int, Request] = {}
        self._unsent: list[Request] = []
        self._answers: list[Answer] = []
        self._avatars: dict[str, Remote | None] = {}
        self._link: tuple[Connection, Remote] | None = None
        self._interrupt: Deferred[None] | None = None
        self._stepping: IDelayedCall | None = None
        self._step_due = inf
        self._steps_left = LAST_STEPS
        self._error: Exception | None = None
        self._stopped = False

    async def run(self) -> dict[str, Any] | None:
        """Play; give the outcome, or `None` if the program failed or never joined.

        Raises `Refusal` if the seat or the token is gone for good, and `Unreachable` after
        `GIVE_UP_SECONDS` without a server.
        """
        pause, last_contact, down = FIRST_PAUSE_SECONDS, self._clock.seconds(), False
        self._step()
        try:
            while not self._stopped:
                started = self._clock.seconds()
                try:
                    connection, lobby = await self._connect()
                    last_contact = inf
                    await self._use(connection, lobby, down)
                except (Unreachable, Refusal) as error:
                    if isinstance(error, Refusal) and error.code not in _TRANSIENT:
                        raise
                    now = self._clock.seconds()
                    self._progress.lost(str(error))
                    if last_contact == inf:
                        last_contact, down = now, True
                        if now - started > LONGEST_PAUSE_SECONDS:
                            pause = FIRST_PAUSE_SECONDS
                    elif now - last_contact > GIVE_UP_SECONDS:
                        raise
                    await deferLater(self._clock, pause * self._jitter.uniform(0.5, 1))
                    pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        finally:
            self._stop()
            self._program.close()
        if self._error is not None:
            raise self._error
        return self.outcome

    async def _use(self, connection: Connection, lobby: Remote, again: bool) -> None:
        """Serve the program over this connection, until either is finished."""
        try:
            for bot in list(self._avatars):
                self._avatars[bot] = await connection.ask(lobby, "join", self.match, bot)
            if again:
                self._progress.restored()
            self._unsent = list(self._unanswered.values())
            while not self._stopped:
                connection.check()
                if self.match is None and self._unsent:
                    await self._find_match(connection, lobby, self._unsent[0])
                    continue
                if self.match is not None and self._link is None:
                    self._go_on(connection, lobby)
                self._interrupt = Deferred()
                connection.on_lost = self._wake
                await self._interrupt
        finally:
            self._link = self._interrupt = None
            connection.on_lost = lambda: None
            connection.close()

    async def _find_match(self, connection: Connection, lobby: Remote, first: Request) -> None:
        """Join by the target once. From then on only the match's id will do."""
        avatar = await connection.ask(lobby, "join", self._target, first.bot)
        view = await connection.ask(avatar, "view")
        self.match = view["match"]
        self._unsent.remove(first)
        self._joined(connection, first, avatar)
        self._step_at(0)
        self._progress.joined(view)

    def _go_on(self, connection: Connection, lobby: Remote) -> None:
        self._link = connection, lobby
        connection.on_drained = self._step_if_answered
        captain = next(iter(self._avatars.values()))
        assert captain is not None
        captain.send("waitForOutcome", callback=partial(self._ended, connection))
        unsent, self._unsent = self._unsent, []
        for request in unsent:
            self._send(request)

    def _send(self, request: Request) -> None:
        if self._link is None:
            self._unsent.append(request)
            return
        connection, lobby = self._link
        avatar = self._avatars.get(request.bot or "")
        try:
            if avatar is None:
                joined = partial(self._joined, connection, request)
                lobby.send("join", (self.match, request.bot), None, joined)
            else:
                keywords = {**request.kwargs, "call_number": self._numbers + request.id}
                answered = partial(self._answered, connection, request)
                avatar.send(request.name, request.args, keywords, answered)
        except (TypeError, ValueError, RecursionError) as error:
            self._answered(connection, request, Refusal("bad-arguments", str(error)))
            self._step_at(0)

    def _joined(self, connection: Connection, request: Request, result: Any) -> None:
        if isinstance(result, Remote):
            self._avatars[str(request.bot)], result = result, None
        self._answered(connection, request, result)

    def _answered(self, connection: Connection, request: Request, result: Any) -> None:
        if not self._handled(connection, result):
            del self._unanswered[request.id]
            self._answers.append((request.id, result))

    def _ended(self, connection: Connection, result: Any) -> None:
        if not self._handled(connection, result) and isinstance(result, dict):
            self.outcome = result
            self._step_at(0)

    def _handled(self, connection: Connection, result: Any) -> bool:
        """Deal with a refusal that is the library's business and not the program's."""
        if isinstance(result, Refusal):
            if result.code in _TRANSIENT:
                # Later answers may rest on the lost command, so they are dropped too.
                connection.drop(result.sentence)
                return True
            if result.code == "replaced":
                self._error = result
                self._stop()
                return True
        return False

    def _step_at(self, due: float) -> None:
        if due < self._step_due and not self._stopped:
            if self._stepping is not None:
                self._stepping.cancel()
            self._step_due = due
            delay = max(0, self._began + due - self._clock.seconds())
            self._stepping = self._clock.callLater(delay, self._step_on_time)

    def _step_if_answered(self) -> None:
        if self._answers and not self._stopped:
            self._step()

    def _step_on_time(self) -> None:
        # Rounding can leave the clock a hair short of the time that was asked for.
        self._now = max(self._now, self._step_due)
        self._stepping, self._step_due = None, inf
        self._step()

    def _step(self) -> None:
        program, answers, self._answers = self._program, self._answers, []
        self._now = max(self._now, self._clock.seconds() - self._began)
        for request in program.step(self._now, answers):
            if request.bot is None:
                self._work(request.id, search(*request.args))
            else:
                self._unanswered[request.id] = request
                self._send(request)
        self._steps_left -= self.outcome is not None
        over = self.outcome is not None and not (self._unanswered and self._steps_left > 0)
        idle = program.done and self.match is None and not self._unanswered
        if over or idle or program.failure is not None:
            self._stop()
            return
        self._step_at(program.wake_at)
        if self.match is None:
            self._wake()

    def _work(self, id: int, searching: Iterator[bytes | None]) -> None:
        solution = next(searching)
        if solution is not None:
            self._answers.append((id, solution))
            self._step_at(0)
        elif not self._stopped:
            self._clock.callLater(0, self._work, id, searching)

    def _wake(self) -> None:
        interrupt, self._interrupt = self._interrupt, None
        if interrupt is not None:
            interrupt.callback(None)

    def _stop(self) -> None:
        self._stopped = True
        if self._stepping is not None:
            self._stepping.cancel()
            self._stepping = None
        self._wake()

"""A bot in another process, as the `Stepped` that a match expects.

Nothing that the process does or sends can raise here or hold a step up for long: it becomes
the bot's `failure`, and the process is killed.
"""

import os
import select
import signal
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import Any

import msgspec

from xatro.client import plain
from xatro.client.failure import BotFailure
from xatro.client.program import Answer, Request, Stepped
from xatro.client.wrapping import Wrapper
from xatro.practice.isolation.causes import cause_of_death, shortened, with_stack
from xatro.practice.isolation.forks import ForkServer
from xatro.practice.isolation.messages import LENGTH, Start, framed

PATIENCE = 4
"""A bot that sleeps or blocks uses no processor, and is stopped at this many times its limits."""
KEPT_OUTPUT_BYTES = 16 * 2**10
MOST_REPLY_BYTES = 16 * 2**20

_START_SECONDS = 1.0
_LAST_WORDS_SECONDS = 1.0
_CHUNK_BYTES = 2**16

_Reply = tuple[list[Request], dict[int, bytes], float, bool, BotFailure | None]


class _Stop(Exception):
    """The process must go. The arguments are the reason and the message, if they are known."""


class Remote:
    def __init__(self, forks: ForkServer, start: Start, *, built_in: bool) -> None:
        self.wake_at = 0.0
        self.done = False
        self.failure: BotFailure | None = None
        self.solutions: dict[int, bytes] = {}
        """To the bot's requests for work, which its own process has solved."""
        self._forks = forks
        self._start = start
        self._printed = 0
        self._tail = b""
        self._seconds_left = PATIENCE * start.limits.match_seconds + _START_SECONDS
        self._patience = PATIENCE * start.limits.move_seconds + _START_SECONDS
        self._link, theirs = socket.socketpair()
        self._link.settimeout(self._patience)
        self._output, their_output = os.pipe()
        self._stack, their_stack = os.pipe()
        self._pid: int | None = None
        try:
            pipes = [theirs.fileno(), their_output, their_stack]
            self._pid = forks.fork(start.game, start.bot if built_in else None, pipes)
        finally:
            theirs.close()
            os.close(their_output)
            os.close(their_stack)
        os.set_blocking(self._output, False)
        os.set_blocking(self._stack, False)
        self._poll = select.poll()
        self._poll.register(self._link, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)
        self._unsent = framed(msgspec.to_builtins(start))

    @property
    def output(self) -> str:
        """The end of what the bot printed."""
        dropped = self._printed - len(self._tail)
        note = f"[{dropped:,} earlier bytes are left out]\n" if dropped else ""
        return note + self._tail.decode(errors="replace")

    def step(self, now: float, answers: Sequence[Answer]) -> list[Request]:
        if self.done:
            return []
        message, self._unsent = self._unsent + framed((now, plain.flatten_answers(answers))), b""
        try:
            with suppress(OSError):  # If it has ended, it may have said why first.
                self._link.sendall(message)
            requests, solutions, self.wake_at, self.done, failure = self._decode(self._receive())
        except _Stop as stop:
            self._stop(*stop.args)
            return []
        self.solutions |= solutions
        self.failure = failure and shortened(failure)
        return requests

    def close(self) -> None:
        self._end()

    def _receive(self) -> bytes:
        began, data, size = time.monotonic(), bytearray(), inf
        allowed = min(self._patience, self._seconds_left)
        while len(data) < size:
            left = began + allowed - time.monotonic()
            ready = dict(self._poll.poll(max(0, left) * 1000))
            if self._output in ready:
                self._take_output()
            if self._link.fileno() in ready:
                try:
                    more = self._link.recv(_CHUNK_BYTES)
                except OSError:
                    more = b""
                if not more:
                    raise _Stop
                data += more
                if size == inf and len(data) >= LENGTH.size:
                    size = LENGTH.size + LENGTH.unpack_from(data)[0]
                    if size > MOST_REPLY_BYTES:
                        limit = f"{MOST_REPLY_BYTES // 2**20} MB"
                        raise _Stop("bad-message", f"it sent more than {limit} of calls at once")
            elif left <= 0:
                waited = f"{self._patience:g} seconds"
                if allowed < self._patience:
                    waited = f"{PATIENCE * self._start.limits.match_seconds:g} seconds in all"
                raise _Stop("out-of-time", f"it kept the match waiting for over {waited}")
        self._seconds_left -= min(allowed, time.monotonic() - began)
        return bytes(data[LENGTH.size :])

    def _decode(self, data: bytes) -> _Reply:
        try:
            reply: _Reply = msgspec.convert(plain.unpack(data), _Reply)
        except ValueError as error:
            raise _Stop("bad-message", f"it sent something other than calls: {error}") from None
        return reply

    def _take_output(self) -> None:
        """Read all that is waiting, so that the limit falls in the same step every time."""
        limit = self._start.limits.output_mb
        while self._printed <= limit * 2**20:
            try:
                more = os.read(self._output, _CHUNK_BYTES)
            except BlockingIOError:
                return
            if not more:
                with suppress(KeyError):
                    self._poll.unregister(self._output)
                return
            self._printed += len(more)
            self._tail = (self._tail + more)[-KEPT_OUTPUT_BYTES:]
        raise _Stop("too-much-output", f"it printed more than {limit:,} MB")

    def _stop(self, reason: str | None = None, message: str = "") -> None:
        assert self._pid is not None
        if reason is not None:
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGTERM)
        # The pipe hangs up once the process has written its stack and ended.
        ending = select.poll()
        ending.register(self._stack, select.POLLHUP)
        ending.poll(_LAST_WORDS_SECONDS * 1000)
        stack = b""
        with suppress(BlockingIOError):
            stack = os.read(self._stack, _CHUNK_BYTES)
        status = self._end()
        if reason is None:
            reason, message = cause_of_death(status, self._start.limits)
        self.failure = with_stack(reason, message, stack, self._start)

    def _end(self) -> int:
        pid, self._pid = self._pid, None
        self.done, self.wake_at = True, inf
        if pid is None:
            return 0
        try:
            status = self._forks.end(pid)
            with suppress(_Stop):
                self._take_output()
            return status
        finally:
            self._link.close()
            os.close(self._output)
            os.close(self._stack)


class Presolved(Wrapper):
    """Asks the match for trivial work in place of what `remote` has solved already.

    The bot still gets each solution just when the match would have given it.
    """

    def __init__(self, program: Stepped, remote: Remote) -> None:
        super().__init__(program)
        self._solutions: dict[int, Any] = remote.solutions

    def step(self, now: float, answers: Sequence[Answer]) -> list[Request]:
        if self._solutions:
            answers = [(id, self._solutions.pop(id, result)) for id, result in answers]
        requests = super().step(now, answers)
        return [r._replace(args=(b"", 0)) if r.bot is None else r for r in requests]

"""Getting a process back from a bot that never returns, on systems with interval timers."""

import signal
from collections.abc import Sequence
from typing import Any

from xatro.client.program import Answer, Request, Stepped
from xatro.client.wrapping import Wrapper

PATIENCE_SECONDS = 30.0
"""How long a bot may run without waiting, unless it has longer for its turn."""

_LATE_SECONDS = 1.0


class Stuck(SystemExit):
    """Raised inside the bot, where `except Exception` does not catch it."""


class Watchdog(Wrapper):
    """Makes an endless step a failure, whose traceback shows the loop. Main thread only."""

    def __init__(self, program: Stepped, patience: float = PATIENCE_SECONDS) -> None:
        super().__init__(program)
        self.stuck = False
        self._patience = patience
        self._allowed = patience

    def step(self, now: float, answers: Sequence[Answer]) -> list[Request]:
        if not hasattr(signal, "setitimer"):
            return super().step(now, answers)
        for _, answer in answers:
            match answer:
                case {"view": {"seconds_left": float(left)}} | {"seconds_left": float(left)}:
                    self._allowed = max(self._patience, left + _LATE_SECONDS)
        earlier = signal.signal(signal.SIGALRM, self._interrupt)
        signal.setitimer(signal.ITIMER_REAL, self._allowed, _LATE_SECONDS)
        try:
            return super().step(now, answers)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, earlier)

    def _interrupt(self, *_: Any) -> None:
        self.stuck = True
        raise Stuck(f"the bot ran for {self._allowed:.0f} seconds without returning or waiting")

"""Programs that stand in front of another."""

from collections.abc import Sequence

from xatro.client.failure import BotFailure
from xatro.client.program import Answer, Request, Stepped


class Wrapper:
    """A `Stepped` that passes everything on. A subclass adds to `step`."""

    def __init__(self, program: Stepped) -> None:
        self._program = program
        self.wake_at = program.wake_at
        self.done = program.done
        self.failure: BotFailure | None = program.failure

    def step(self, now: float, answers: Sequence[Answer]) -> list[Request]:
        program = self._program
        requests = program.step(now, answers)
        self.wake_at, self.done, self.failure = program.wake_at, program.done, program.failure
        return requests

    def close(self) -> None:
        self._program.close()
        self.done = True

"""Programs that stand in front of another."""

import random
from collections.abc import Sequence

from xatro.client.failure import BotFailure
from xatro.client.loading import load_bot
from xatro.client.neighbours import Neighbours
from xatro.client.program import Answer, Play, Request, Stepped
from xatro.engine import GameType, derive_seed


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


def seed_random_module(seed: bytes) -> None:
    """For the bot that calls `random.choice` where it should call `turn.random.choice`."""
    random.seed(derive_seed(seed, "random module"))


def load_seeded(game: GameType, bot: str, seed: bytes) -> Play:
    """`load_bot`, with what the file draws from the `random` module fixed by `seed`."""
    seed_random_module(derive_seed(seed, "loading"))
    return load_bot(game, bot)


class OwnRandom(Wrapper):
    """Gives a program the `random` module to itself, as a process of its own would."""

    def __init__(self, program: Stepped, seed: bytes) -> None:
        super().__init__(program)
        seed_random_module(seed)
        self._state = random.getstate()

    def step(self, now: float, answers: Sequence[Answer]) -> list[Request]:
        random.setstate(self._state)
        requests = super().step(now, answers)
        self._state = random.getstate()
        return requests


class OwnModules(Wrapper):
    """Runs each step of a program among its own neighbours."""

    def __init__(self, program: Stepped, neighbours: Neighbours) -> None:
        super().__init__(program)
        self._neighbours = neighbours

    def step(self, now: float, answers: Sequence[Answer]) -> list[Request]:
        with self._neighbours:
            return super().step(now, answers)

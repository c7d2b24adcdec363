"""For the bot that calls `random.choice` where it should call `turn.random.choice`."""

import random
from contextlib import AbstractContextManager, nullcontext

from xatro.client.loading import load_bot
from xatro.client.program import Play
from xatro.engine import GameType, derive_seed


def seed_random_module(seed: bytes) -> None:
    random.seed(derive_seed(seed, "random module"))


def load_seeded(game: GameType, bot: str, seed: bytes) -> Play:
    """`load_bot`, with what the file draws from the `random` module fixed by `seed`."""
    seed_random_module(derive_seed(seed, "loading"))
    return load_bot(game, bot)


class OwnRandom:
    """Inside `with`, a bot has the `random` module to itself, and whatever `also` gives it."""

    def __init__(self, seed: bytes, also: AbstractContextManager[None] | None = None) -> None:
        seed_random_module(seed)
        self._state = random.getstate()
        self._also = also or nullcontext()

    def __enter__(self) -> None:
        random.setstate(self._state)
        self._also.__enter__()

    def __exit__(self, *error: object) -> None:
        self._also.__exit__(None, None, None)
        self._state = random.getstate()

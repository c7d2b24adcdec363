"""What every game promises, and the exception for a broken promise."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path

from xatro.engine import GameBug

_OURS = tuple(str(Path(__file__).parents[2] / part) for part in ("engine", "practice"))
_WATCHDOG = str(Path(__file__).with_name("watchdog.py"))


class Promise(Enum):
    NO_CRASH = "the game's code does not crash"
    RETURNS = "the game's code returns"
    SAMPLES = "some of the calls of sample_call are accepted"
    ENDS = "random play ends, with every team ranked"
    REPLAY = "replay equals the live state"
    STORAGE = "events survive storage"
    REFUSAL = "a refusal, a wait or a look changes nothing"
    LEGAL = "each line of legal() is accepted"
    SEED = "a seed repeats the match"
    PLAIN = "what a viewer gets is plain data, text or well-formed SVG"
    VIEW = "a view keeps what the engine puts in it"
    WAKING = "a bot's phase and waits change only with an event that it is told"
    SECRECY = "no secret leaks"


class Fault(Exception):
    def __init__(self, promise: Promise, detail: str) -> None:
        self.promise = promise
        self.detail = detail


@contextmanager
def running(what: str) -> Iterator[None]:
    """Turn a crash in the game's code into a `Fault` that carries the game's traceback."""
    try:
        yield
    except Fault:
        raise
    except Exception as error:
        raise crash(what, error) from None


def crash(what: str, error: BaseException) -> Fault:
    heading = f"{what} crashed:"
    if isinstance(error, GameBug) and error.__cause__:
        heading, error = f"{what} crashed ({error}):", error.__cause__
    return Fault(Promise.NO_CRASH, f"{heading}\n{games_traceback(error)}")


def games_traceback(error: BaseException) -> str:
    """From where the game's own code begins."""
    trace = traceback.TracebackException.from_exception(error)
    while len(trace.stack) > 1 and trace.stack[0].filename.startswith(_OURS):
        del trace.stack[0]
    trace.stack[:] = [frame for frame in trace.stack if frame.filename != _WATCHDOG]
    return "".join(trace.format()).rstrip()

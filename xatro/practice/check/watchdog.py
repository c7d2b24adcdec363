"""Getting the check back from game code that never returns.

A step of the check may rightly take long, since it calls the game thousands of times. So a timer
looks at the stack now and then, and interrupts only if it keeps finding the very same call.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

PATIENCE_SECONDS = 10.0

_LOOKS = 10


class Stuck(BaseException):
    """Raised inside the game, where `except Exception` does not catch it."""


@contextmanager
def watched() -> Iterator[None]:
    """Does nothing without interval timers, or off the main thread."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    call, looks = None, 0

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal call, looks
        earlier, call = call, _call_from_the_check(frame)
        looks = looks + 1 if call is not None and call is earlier else 0
        if looks >= _LOOKS:
            raise Stuck(f"one call ran for {PATIENCE_SECONDS:g} seconds without returning")

    interval = PATIENCE_SECONDS / _LOOKS
    handler = signal.signal(signal.SIGALRM, look)
    timer = signal.setitimer(signal.ITIMER_REAL, interval, interval)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


def _call_from_the_check(innermost: FrameType | None) -> FrameType | None:
    """The frame that this package last called, unless a debugger has stopped there."""
    callee = None
    for frame, _ in walk_stack(innermost):
        if frame.f_globals.get("__name__") == "bdb":
            return None
        if frame.f_globals.get("__package__") == __package__:
            break
        callee = frame
    return callee

"""Playing many jobs at once, on this machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from itertools import islice
from typing import Any, Protocol, TypeVar

from xatro.engine import Refusal
from xatro.practice.isolation.forks import ForkServerLost, require_fork
from xatro.practice.referee import Job, Played, referee

K = TypeVar("K")
T = TypeVar("T")

_SENDING_SECONDS = 1.0
_working = threading.Event()


class Workers(Protocol):
    def submit(self, job: Job) -> Future[Played]: ...

    def room(self) -> int:
        """How many jobs to have under way, so that no worker waits for the next."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Processes that end with this one, however it ends.

    They are forked at once, to spare each the time of importing xatro. So make the pool before
    starting a thread, and before opening anything that they should not hold, such as a lock.
    """

    def __init__(self, size: int) -> None:
        require_fork()
        self._size = size
        context = multiprocessing.get_context("fork")
        lifeline, self._held = context.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(size, context, _prepare, (lifeline, self._held))
        self._executor.submit(int)  # An executor starts its processes with its first task.

    def submit(self, job: Job) -> Future[Played]:
        return self.call(referee, job)

    def call(self, function: Callable[..., T], *args: Any) -> Future[T]:
        return self._executor.submit(_work, function, *args)

    def room(self) -> int:
        return 3 * self._size

    def close(self) -> None:
        """Stop, and drop whatever is unfinished."""
        self._held.close()
        self._executor.shutdown()


def _work(function: Callable[..., T], *args: Any) -> T:
    _working.set()
    try:
        return function(*args)
    finally:
        _working.clear()


def _prepare(lifeline: Any, parents_end: Any) -> None:
    def end_with_parent() -> None:
        lifeline.poll(None)
        # Not while it is sending a result, or the parent would wait for the rest for ever.
        _working.wait(_SENDING_SECONDS)
        os._exit(0)

    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def as_finished(
    tasks: Iterable[K], submit: Callable[[K], Future[T]], room: Callable[[], int]
) -> Iterator[tuple[K, T]]:
    """Each task with its result, in the order that they finish."""
    waiting, running = iter(tasks), dict[Future[T], K]()
    try:
        while True:
            for task in islice(waiting, max(0, room() - len(running))):
                running[submit(task)] = task
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    except (BrokenExecutor, ForkServerLost):
        cause = "a process that runs matches was killed, perhaps for want of memory"
        raise Refusal("worker-lost", f"{cause}: run the command again, with fewer --jobs") from None

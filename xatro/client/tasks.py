"""Just enough of an event loop to run a bot's coroutines one step at a time.

It has no clock and no I/O of its own, so a bot runs the same way on a real clock, on a
simulated one, and against a transcript.
"""

from collections import deque
from collections.abc import Awaitable, Callable, Generator
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class ForeignWait(Exception):
    """The bot awaited something that belongs to another event loop."""


class Pending(Generic[T]):
    """A result that is on its way. Await it any number of times."""

    __slots__ = ("callbacks", "done", "error", "value")

    def __init__(self) -> None:
        self.done = False
        self.value: Any = None
        self.error: BaseException | None = None
        self.callbacks: list[Callable[[], None]] = []

    def settle(self, value: Any = None, error: BaseException | None = None) -> None:
        if not self.done:
            self.done, self.value, self.error = True, value, error
            for callback in self.callbacks:
                callback()
            self.callbacks.clear()

    def __await__(self) -> Generator["Pending[T]", None, T]:
        if not self.done:
            yield self
        if self.error is not None:
            raise self.error
        value: T = self.value
        return value


class Loop:
    """Tasks run in the order that they became ready."""

    def __init__(self) -> None:
        self.ready: deque[Task[Any]] = deque()
        self.tasks: dict[Task[Any], None] = {}

    def run(self) -> None:
        """Run until every task waits. Raises the error of a task that nobody awaits."""
        ready = self.ready
        while ready:
            ready.popleft().advance()

    def close(self) -> None:
        for task in list(self.tasks):
            task.cancel()


class Task(Pending[T]):
    """A coroutine that runs beside the others."""

    __slots__ = ("_loop", "_steps")

    def __init__(self, loop: Loop, awaitable: Awaitable[T]) -> None:
        super().__init__()
        self._loop = loop
        self._steps = awaitable.__await__()
        loop.tasks[self] = None
        loop.ready.append(self)

    def advance(self) -> None:
        if self.done:
            return
        try:
            awaited = self._steps.send(None)
            while not isinstance(awaited, Pending):
                awaited = self._steps.throw(ForeignWait())
        except StopIteration as stop:
            del self._loop.tasks[self]
            self.settle(stop.value)
        except (Exception, SystemExit) as error:
            del self._loop.tasks[self]
            if not self.callbacks:
                raise
            self.settle(error=error)
        else:
            awaited.callbacks.append(self._wake)

    def cancel(self) -> None:
        """Stop the coroutine where it waits. Whoever awaits it gets `None`."""
        if self in self._loop.tasks:
            del self._loop.tasks[self]
            self.settle()
            self._steps.close()

    def _wake(self) -> None:
        self._loop.ready.append(self)

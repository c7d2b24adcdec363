"""A match's own time, and the one alarm that rings when its next timer is due."""

from collections.abc import Callable
from math import inf

from twisted.internet.interfaces import IDelayedCall, IReactorTime


class MatchClock:
    """It runs at the host's pace from `now`, except while it is paused."""

    def __init__(self, clock: IReactorTime, now: float) -> None:
        self.paused_at: float | None = None
        self._clock = clock
        self._alarm: IDelayedCall | None = None
        self._alarm_due = inf
        self.set(now)

    def read(self) -> float:
        return self._clock.seconds() - self._origin if self.paused_at is None else self.paused_at

    def set(self, now: float) -> None:
        self._origin: float = self._clock.seconds() - now

    def pause(self, now: float) -> None:
        self.paused_at = now
        self.stop_alarm()

    def resume(self) -> None:
        if self.paused_at is not None:
            self.set(self.paused_at)
            self.paused_at = None

    def ring_by(self, due: float, ring: Callable[[float], None], soonest: float = 0) -> None:
        """Call `ring` with the time, at `due` or before, but not within `soonest` seconds.

        Most moves push the deadline back, so an alarm that is early is left to ring.
        """
        if due < self._alarm_due and self.paused_at is None:
            self.stop_alarm()
            self._alarm_due = due
            delay = max(soonest, self._origin + due - self._clock.seconds())
            self._alarm = self._clock.callLater(delay, self._ring, ring)

    def stop_alarm(self) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
        self._alarm, self._alarm_due = None, inf

    def _ring(self, ring: Callable[[float], None]) -> None:
        due, self._alarm, self._alarm_due = self._alarm_due, None, inf
        # Rounding can leave the clock a hair short of the time that the alarm was set for.
        ring(max(due, self.read()))

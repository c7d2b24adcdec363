"""The teams stop acting, and timers alone must end the match."""

from collections.abc import Callable, Iterator
from math import inf

from xatro.engine import World
from xatro.practice.check.faults import Fault, Promise
from xatro.practice.check.steps import Send, Step, Wait

TIMERS_TO_THE_END = 10_000


def run_the_clock_out(world: World, movers: Callable[[], list[str]] = list) -> Iterator[Step]:
    """Each step must be taken before the next is asked for."""
    for _ in range(TIMERS_TO_THE_END):
        if world.state.outcome is not None:
            return
        if world.next_due() != inf:
            yield Wait()
        elif moving := movers():
            yield Send(moving[0], "resign")  # A person has no clock to run out.
        else:
            raise Fault(Promise.ENDS, "If no team acts now, no timer ends the match.")
    raise Fault(
        Promise.ENDS, f"With no team acting, {TIMERS_TO_THE_END:,} timers fire, and it goes on."
    )

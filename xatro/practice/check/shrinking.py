"""Shortening a failing match, step by step.

Hypothesis simplifies the plan of a match. It cannot hold the thousands of choices of a whole
match, so the steps are cut down here.
"""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from xatro.practice.check.faults import Fault, Promise, games_traceback
from xatro.practice.check.report import Failure
from xatro.practice.check.steps import Inspect, Step
from xatro.practice.check.trial import Trial
from xatro.practice.check.watchdog import Stuck, watched

_FEW_STEPS = 20


def run(trial: Trial, steps: Callable[[], Iterable[Step]]) -> Failure | None:
    try:
        with watched():
            trial.begin()
            for step in steps():
                trial.take(step)
        return None
    except Fault as fault:
        promise, detail = fault.promise, fault.detail
    except Stuck as stuck:
        promise, detail = Promise.RETURNS, f"It was stopped here:\n{games_traceback(stuck)}"
    return Failure(promise, detail, trial.setup, trial.steps, trial.transcript)


def shorten(failure: Failure, hurry: Callable[[], bool]) -> Failure:
    """Drop steps for as long as the same promise is still broken, or until told to hurry."""

    def attempt(steps: list[Step]) -> bool:
        nonlocal failure
        found = None if hurry() else run(Trial(failure.setup), lambda: steps)
        if found is None or found.promise is not failure.promise:
            return False
        failure = found
        return True

    if not failure.steps or failure.promise is Promise.RETURNS:
        return failure
    *earlier, last = failure.steps
    moves = [step for step in earlier if not isinstance(step, Inspect)]
    # A match that does not end has no shorter form, and its steps alone show no fault.
    if not (attempt([*moves, last]) or attempt(failure.steps)):
        return failure
    before = None
    while before != failure.steps and not hurry():
        before = failure.steps
        length = len(failure.steps)
        if isinstance(last := failure.steps[-1], Inspect) and length < _FEW_STEPS:
            attempt([*failure.steps[:-1], replace(last, thorough=True)])
        for size in _sizes(length):
            # The first step makes the match, and the last shows the fault.
            end = len(failure.steps) - 1
            while end - size >= 1 and not hurry():
                dropped = attempt(failure.steps[: end - size] + failure.steps[end:])
                end = min(end - (size if dropped or size > 3 else 1), len(failure.steps) - 1)
    return failure


def _sizes(length: int) -> Iterator[int]:
    """Halves first; then threes and twos, which are whole rounds of turns; then single steps."""
    size = length // 2
    while size > 3:
        yield size
        size //= 2
    yield from (3, 2, 1)

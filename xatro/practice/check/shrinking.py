"""Shortening a failing match, step by step.

Hypothesis simplifies the plan of a match. It cannot hold the thousands of choices of a whole
match, so the steps are cut down here.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from xatro.practice.check.faults import Fault
from xatro.practice.check.report import Failure
from xatro.practice.check.steps import Inspect, Setup, Step
from xatro.practice.check.trial import Trial


def run(
    trial: Trial, entries: Mapping[str, Any], steps: Callable[[], Iterable[Step]]
) -> Failure | None:
    try:
        trial.begin()
        for step in steps():
            trial.take(step)
    except Fault as fault:
        seed = trial.setup.seed
        return Failure(fault.promise, fault.detail, seed, entries, trial.steps, trial.transcript)
    return None


def shorten(setup: Setup, failure: Failure, hurry: Callable[[], bool]) -> Failure:
    """Drop steps for as long as the same promise is still broken, or until told to hurry."""

    def attempt(steps: list[Step]) -> bool:
        nonlocal failure
        found = None if hurry() else run(Trial(setup), failure.entries, lambda: steps)
        if found is None or found.promise is not failure.promise:
            return False
        failure = found
        return True

    if not failure.steps:
        return failure
    *earlier, last = failure.steps
    attempt([*(step for step in earlier if not isinstance(step, Inspect)), last])
    length = None
    while length != len(failure.steps) and not hurry():
        length = len(failure.steps)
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

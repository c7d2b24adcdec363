"""What the matches that passed did not put to the test, which a bare pass would hide."""

import re
from collections.abc import Iterator
from html import unescape

from xatro.engine import TurnGame
from xatro.practice.check.faults import Promise
from xatro.practice.check.report import Failure
from xatro.practice.check.steps import Send
from xatro.practice.check.trial import Trial
from xatro.practice.check.values import brief

_ENOUGH_REFUSALS = 100


class Coverage:
    def __init__(self) -> None:
        self._announced: set[str] = set()
        self._legal: set[str] = set()
        self._drawn: dict[str, str] = {}
        """For each way in which a picture's `data_line` begins, an example."""
        self._accepted = self._refused = 0
        """Of the calls of `sample_call`."""
        self._first_refusal: Failure | None = None

    def add(self, trial: Trial) -> None:
        self._announced |= trial.unmarked.announced
        self._legal.update(map(_opening, trial.inspector.lines))
        if issubclass(trial.setup.game, TurnGame):
            for line in map(unescape, sorted(trial.inspector.drawn_lines)):
                self._drawn.setdefault(_opening(line), line)
        for length, (step, answer) in enumerate(trial.transcript, 1):
            if not isinstance(step, Send) or step.name in ("play", "resign") or answer is None:
                continue
            if answer.kind != "refusal":
                self._accepted += 1
                continue
            self._refused += 1
            if self._first_refusal is None:
                detail = f"No call of `sample_call` was accepted. For one, {step} -> {answer}"
                shown = trial.transcript[:length]
                steps = [taken for taken, _ in shown]
                self._first_refusal = Failure(Promise.SAMPLES, detail, trial.setup, steps, shown)

    def failure(self) -> Failure | None:
        """A real-time game that accepted no call has not been played at all."""
        refusal = self._first_refusal
        if refusal is None or self._accepted or self._refused < _ENOUGH_REFUSALS:
            return None
        return None if issubclass(refusal.setup.game, TurnGame) else refusal

    def notes(self) -> Iterator[str]:
        for field in sorted(self._announced):
            yield (
                f"Everyone is told {field}, though `redraw` changes it as a secret. That passes "
                "only because the event's wording uses it: if it is a secret, mark it Private."
            )
        if self._first_refusal is not None and not self._accepted:
            yield self._first_refusal.detail
        if dead := [line for opening, line in self._drawn.items() if opening not in self._legal]:
            yield (
                f"The picture has a `data_line` like no line that was ever legal, so its shape "
                f"was never shown: {brief(dead)[1:-1]}."
            )


def _opening(line: str) -> str:
    """What comes before the first space or digit. A picture may offer more than play reaches."""
    return re.split(r"[\s\d]", line, maxsplit=1)[0]

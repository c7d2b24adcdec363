"""What a check found, and how it is printed."""

import textwrap
from collections import Counter

import msgspec
from msgspec import Struct

from xatro.practice.check.faults import Promise
from xatro.practice.check.steps import Answer, Setup, Step

_HEAD_STEPS, _TAIL_STEPS = 20, 60


class Failure(Struct, frozen=True):
    """A broken promise, and a match that shows it."""

    promise: Promise
    detail: str
    setup: Setup
    steps: list[Step]
    """What to run to see it again, inspections included."""
    transcript: list[tuple[Step, Answer | None]]

    def __str__(self) -> str:
        lines = [
            f"{number:4}. {step}{_result(answer)}"
            for number, (step, answer) in enumerate(self.transcript, 1)
        ]
        if (skipped := len(lines) - _HEAD_STEPS - _TAIL_STEPS) > 1:
            lines[_HEAD_STEPS:-_TAIL_STEPS] = [f"      ... {skipped:,} more steps ..."]
        settings = " ".join(
            f"{name}={value if isinstance(value, str) else msgspec.json.encode(value).decode()}"
            for name, value in self.setup.entries.items()
        )
        return "\n".join(
            [
                f"Broken promise: {self.promise.value}.",
                "",
                f"The smallest match found, with seed {self.setup.seed} and "
                f"{settings or 'default settings'}:",
                *lines,
                "",
                textwrap.indent(self.detail, "  "),
            ]
        )


def _result(answer: Answer | None) -> str:
    if answer is None:
        return ""
    events = ", ".join(str(event.__struct_config__.tag) for event in answer.events[:6])
    result = "" if answer.kind == "reply" and answer.value is None else f" -> {answer}"
    return result + (f"  [{events}{', ...' * (len(answer.events) > 6)}]" if events else "")


class Report(Struct):
    """The result of `check_game`. The game passed if `failure` is `None`."""

    game: str
    failure: Failure | None = None
    matches: int = 0
    steps: int = 0
    redraws: int = 0
    """How many times a viewer was shown a match whose secrets had been redrawn."""
    endings: Counter[str] = msgspec.field(default_factory=Counter)
    unseen_events: list[str] = []
    """The game's events that no match emitted, so that nothing about them was checked."""
    notes: list[str] = []
    """What may be a fault, or was not checked, in a sentence each."""

    def __str__(self) -> str:
        if self.failure is not None:
            return "\n\n".join([f"{self.game} failed. {self.failure}", *self.notes])
        endings = ", ".join(f"{reason} {count}" for reason, count in self.endings.most_common())
        lines = [
            f"{self.game} passed: {self.matches:,} match{'es' * (self.matches != 1)}, "
            f"{self.steps:,} steps, {self.redraws:,} redraws of its secrets.",
            f"Endings, with the teams' mishaps that the check stages: {endings}.",
        ]
        if self.unseen_events:
            lines.append(f"Never emitted, so not checked: {', '.join(self.unseen_events)}.")
        return "\n".join([*lines, *self.notes])

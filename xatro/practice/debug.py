"""Running a bot against a transcript, to find a moment of its match. No clock runs."""

import inspect
from collections.abc import Iterator
from itertools import zip_longest

from msgspec import Struct

from xatro.client import plain
from xatro.client.program import Program, Request
from xatro.client.seeding import load_seeded, seed_random_module
from xatro.client.transcript import Step, Transcript
from xatro.engine import GameType, Refusal

_HARMLESS = ("crashed", "illegal-move")
"""The failures that can be repeated without a process of their own."""


class Moment(Struct, frozen=True):
    """Where to stop, and why."""

    step: int
    why: str
    call: int | None = None
    """Which of the step's requests to stop at, from 0; by default, its first line."""
    error: BaseException | None = None
    """What the bot raised there, to be looked at after the fact."""


class Rerun(Program):
    """A freshly loaded bot, with the seed that the transcript's program had."""

    def __init__(self, game: GameType, bot: str, transcript: Transcript) -> None:
        self.play = load_seeded(game, bot, transcript.seed)
        self.error: BaseException | None = None
        super().__init__(self.play, transcript.team, transcript.seed)
        seed_random_module(transcript.seed)

    def take(self, step: Step) -> list[Request]:
        """The step's requests, as a transcript would hold them."""
        requests = plain.flatten_requests(self.step(step.now, step.answers))
        return [Request(*request) for request in plain.unpack(plain.pack(requests))]

    def fail(self, error: BaseException) -> None:
        self.error = error
        super().fail(error)


def turn_of(step: Step) -> int | None:
    """The number of the turn that this step's answers open, in a turn-based game."""
    for _, result in step.answers:
        if isinstance(result, dict) and "legal" in result and "view" in result:
            return int(result["view"]["turn"])
    return None


def chosen_moment(transcript: Transcript, turn: int | None, seconds: float | None) -> Moment:
    """The team's first step at or after that turn, or that time."""
    last_turn, last_time = None, 0.0
    for index, step in enumerate(transcript.steps()):
        last_turn, last_time = turn_of(step) or last_turn, step.now
        reached = (last_turn or 0) >= turn if turn is not None else step.now >= (seconds or 0)
        if reached:
            return Moment(index, f"{_when(step.now, last_turn).capitalize()}.")
    if turn is not None and last_turn is None:
        raise Refusal("no-such-moment", f"{transcript.team} had no turns: use --at SECONDS")
    raise Refusal("no-such-moment", f"the transcript ends at {_when(last_time, last_turn)}")


def first_difference(bot: Rerun, transcript: Transcript) -> Moment | str:
    """Where the bot first acts differently or fails; or, in words, that it never does."""
    turn, turn_step, calls, ending = None, 0, 0, ""
    plain_form = not inspect.iscoroutinefunction(bot.play)
    for index, step in enumerate(transcript.steps()):
        if (opened := turn_of(step)) not in (None, turn):
            turn, turn_step = opened, index
        when = f"At {_when(step.now, turn)}"
        if step.requests is None or (step.failure and step.failure.reason not in _HARMLESS):
            cause = step.failure.message if step.failure else "its process ended"
            return Moment(index, f"{when}, the recorded bot got no further: {cause}.")
        try:
            requests = bot.take(step)
        except KeyboardInterrupt as interrupt:
            return Moment(index, f"{when}, it was interrupted.", error=interrupt)
        if bot.failure is not None:
            why = f"{when}, it fails.\n{bot.failure}"
            if bot.failure.reason == "illegal-move":
                return Moment(turn_step, why)
            return Moment(index, why, error=bot.error)
        if step.failure is not None:
            mended = f"{when} the recorded bot failed ({step.failure.message}), and this one"
            action = _words(next(iter(requests), None))
            return Moment(index, f"{mended} does not: it goes on with {action}.")
        for place, then, now in _differences(step.requests, requests):
            calls_shown = f"  Recorded: {_words(then)}\n  Now:      {_words(now)}"
            why = f"{when}, it acts differently.\n{calls_shown}"
            return Moment(index, why, None if plain_form or now is None else place)
        calls += len(requests)
        ending = " The transcript was full before the match ended." * step.full
    return f"The bot acts just as recorded, in all {calls:,} calls.{ending}"


def fits(step: Step, requests: list[Request]) -> bool:
    """Whether the transcript's later answers still answer a bot that asked this."""
    return step.requests is not None and [r[:3] for r in requests] == [r[:3] for r in step.requests]


def _differences(
    recorded: list[Request], made: list[Request]
) -> Iterator[tuple[int, Request | None, Request | None]]:
    for place, (then, now) in enumerate(zip_longest(recorded, made)):
        if then != now and repr(then) != repr(now):  # A NaN differs from itself.
            yield place, then, now


def _when(seconds: float, turn: int | None) -> str:
    return f"{seconds:.3f} s" if turn is None else f"turn {turn} ({seconds:.3f} s)"


def _words(request: Request | None) -> str:
    if request is None:
        return "no call"
    if request.name == "play" and request.args:
        return repr(request.args[0])
    arguments = [*map(repr, request.args), *(f"{k}={v!r}" for k, v in request.kwargs.items())]
    return f"{request.bot or 'team'}.{request.name}({', '.join(arguments):.300})"

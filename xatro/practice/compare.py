"""Two bots on the same seeds with their seats swapped, until a sequential test is sure."""

from collections.abc import Callable
from math import ceil, floor
from typing import Any

from msgspec import Struct, to_builtins

from xatro.client.failure import BotFailure
from xatro.contest import SequentialTest, Verdict, score
from xatro.engine import Refusal
from xatro.practice.entrants import Entrant
from xatro.practice.match import team_names
from xatro.practice.referee import Job, Played, Rules
from xatro.practice.seeds import match_seed
from xatro.practice.workers import Workers, as_finished


class Sample(Struct, frozen=True):
    """One match of a comparison, as `xatro match` would repeat it."""

    seed: int
    bots: list[str]
    """In seat order."""
    score: float
    """The new bot's."""


class Comparison:
    """With more than two seats, the new bot takes each in turn and the old one all the rest."""

    def __init__(self, rules: Rules, new: Entrant, old: Entrant, seed: int, error: float) -> None:
        self.test = SequentialTest(error)
        self.samples: list[Sample] = []
        self.worse: list[Sample] = []
        """For each seed on which the new bot scored under half, its worst match."""
        self.failures: dict[str, list[tuple[Sample, BotFailure]]] = {}
        """By bot."""
        self._rules = rules
        self._new = new
        self._old = old
        self._seed = seed
        self._seats = rules.seats

    def run(self, workers: Workers, most_seeds: int, on_seed: Callable[[], None]) -> None:
        seats = range(self._seats)
        tasks = ((number, seat) for number in range(most_seeds) for seat in seats)
        ready: dict[tuple[int, int], Played] = {}
        for task, played in as_finished(
            tasks, lambda t: workers.submit(self._job(*t)), workers.room
        ):
            ready[task] = played
            # In the order of the seeds: short matches finish first, and may favour one bot.
            while all((self.test.count, seat) in ready for seat in seats):
                self._count([ready.pop((self.test.count, seat)) for seat in seats])
                on_seed()
                if self.test.finished:
                    return

    def facts(self) -> dict[str, Any]:
        """The result as plain data."""
        test = self.test
        return {
            "verdict": test.verdict.value,
            "score": test.mean,
            "interval": test.interval,
            "error": test.error,
            "seeds": test.count,
            "matches": len(self.samples),
            "worse": to_builtins(self.worse),
        }

    def sentence(self) -> str:
        test, new, old = self.test, self._new.bot, self._old.bot
        low, high = test.interval
        interval = f"{floor(low * 1000) / 10}% to {ceil(high * 1000) / 10}%"
        figures = (
            f"it scored {test.mean:.1%} in {len(self.samples):,} matches "
            f"({100 * (1 - test.error):g}% interval: {interval})"
        )
        if test.verdict is not Verdict.UNDECIDED:
            return f"{new} is {test.verdict.value} than {old}: {figures}."
        advice = "Any difference is small" if test.too_close else "More --seeds may settle it"
        return f"Cannot tell yet whether {new} differs from {old}: {figures}. {advice}."

    def _job(self, number: int, seat: int) -> Job:
        entrants = [self._new if each == seat else self._old for each in range(self._seats)]
        teams = team_names([entrant.bot for entrant in entrants])
        seats = dict(zip(teams, entrants, strict=True))
        return Job(self._rules, seats, match_seed(self._seed, number))

    def _count(self, by_seat: list[Played]) -> None:
        self._new.check_unedited()
        self._old.check_unedited()
        samples = []
        for seat, played in enumerate(by_seat):
            job = self._job(self.test.count, seat)
            if played.bugs:
                cause = f"{self._rules.game}'s own code failed with seed {job.seed}"
                raise Refusal("game-bug", f"{cause}:\n{played.bugs[0]}")
            bots = [entrant.bot for entrant in job.seats.values()]
            points = score(list(job.seats)[seat], played.outcome.ranking)
            samples.append(Sample(job.seed, bots, points))
            for team, failure in played.failures.items():
                self.failures.setdefault(job.seats[team].bot, []).append((samples[-1], failure))
        # Rounded, so that thirds which add up to a half are a half.
        mean = round(sum(sample.score for sample in samples) / len(samples), 9)
        self.test.add(mean)
        self.samples += samples
        if mean < 0.5:
            self.worse.append(min(samples, key=lambda sample: sample.score))

"""`check_game`: has Hypothesis look for a match that breaks a promise."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from math import inf
from time import monotonic
from typing import Any

import hypothesis
from msgspec.structs import replace

from xatro.engine import Event, Game, GameType, derive_seed, make_settings, rulebook
from xatro.practice.check.coverage import Coverage
from xatro.practice.check.elsewhere import rerun_elsewhere
from xatro.practice.check.faults import Promise
from xatro.practice.check.plans import Plan, plans
from xatro.practice.check.player import Player
from xatro.practice.check.report import Report
from xatro.practice.check.shrinking import run, shorten
from xatro.practice.check.slips import slips
from xatro.practice.check.steps import Setup, Step
from xatro.practice.check.trial import Trial
from xatro.practice.check.values import leaves
from xatro.practice.check.variations import Family, Variations

MATCHES = 1_000
SECONDS = 15.0
"""Unless a number of matches is asked for, the search stops at whichever comes first."""
SHRINK_SECONDS = 10.0

_SIMPLER_PLANS = 30
_SAMPLES_OF_A_FAMILY = 2
_MOST_WORDS = 2_000


def check_game(
    game: GameType,
    *,
    matches: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
) -> Report:
    """Play random matches of `game`, and report the smallest that breaks a promise.

    `settings` holds for every match; the others vary. Raises `Refusal` if they are not valid,
    and `BadGame` if the game's declarations do not fit together.
    """
    if seconds is None:
        seconds = SECONDS if matches is None else inf
    make_settings(rulebook(game).settings_type, settings or {})
    search = _Search(game, seed)
    variations = Variations(game, settings or {})
    presets = variations.presets()

    def families() -> Iterator[Family]:
        yield variations.defaults()
        yield variations.near()
        yield from presets
        yield variations.far(search.words)  # Last, when the most words are known.

    size = 2 + len(presets)
    weights = [2 * size, 4 * size, *[4] * len(presets), 3 * size]
    counts = _shares(matches or MATCHES, weights)
    for family, weight, count in zip(families(), weights, counts, strict=True):
        if count and search.report.failure is None:
            search.explore(family, count, seconds * weight / sum(weights))
    return search.finish()


def _shares(total: int, weights: list[int]) -> list[int]:
    """One each, as far as `total` goes, and the rest by weight."""
    spare = max(0, total - len(weights))
    shares = [(n < total) + spare * weight // sum(weights) for n, weight in enumerate(weights)]
    shares[1] += total - sum(shares)
    return shares


def _after(seconds: float) -> Callable[[], bool]:
    deadline = monotonic() + seconds
    return lambda: monotonic() > deadline


class _Broken(Exception):
    """Tells Hypothesis that a plan failed."""


class _Enough(BaseException):
    """Stops Hypothesis, which has no limit on time of its own."""


class _Search:
    def __init__(self, game: GameType, seed: int) -> None:
        self._game = game
        self._seed = seed
        self._seen: Counter[type[Event]] = Counter()
        """In how many matches each kind of event has been emitted."""
        self._samples: list[Trial] = []
        self._attempts_left = _SIMPLER_PLANS
        self._coverage = Coverage()
        self.report = Report(game.name, notes=list(slips(game)))
        self.words: set[str] = set()
        """Text from the game's events, among which are the names that its settings take."""

    def explore(self, entries: Family, matches: int, seconds: float) -> None:
        self._hurry = _after(seconds)
        self._sample_room = len(self._samples) + _SAMPLES_OF_A_FAMILY
        # Asked again about a plan, answer alike, even for a game that does not repeat itself.
        verdicts: dict[str, bool] = {}

        @hypothesis.seed(self._seed)
        @hypothesis.settings(
            max_examples=2 * matches,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(plans(entries, plain_first=not self.report.matches))
        def keeps_its_promises(plan: Plan) -> None:
            key = repr(plan)
            if key not in verdicts:
                spent = (
                    self._attempts_left <= 0 if self.report.failure else len(verdicts) >= matches
                )
                if spent or (verdicts and self._hurry()):
                    raise _Enough
                verdicts[key] = self._fails(plan)
            if verdicts[key]:
                raise _Broken

        with suppress(_Broken, _Enough):
            keeps_its_promises()

    def finish(self) -> Report:
        report = self.report
        if report.failure is not None:
            report.failure = shorten(report.failure, _after(SHRINK_SECONDS * 0.7))
        else:
            report.failure = self._coverage.failure() or rerun_elsewhere(self._samples)
        if report.failure is None:
            if not report.redraws:
                lacks = self._game.redraw is Game.redraw
                cause = "the game has no `redraw`" if lacks else "`redraw` never changed the state"
                report.notes.append(f"No secret was checked: {cause}.")
            report.notes += self._coverage.notes()
        unseen = [event for event in self._game.events if event not in self._seen]
        report.unseen_events = [str(event.__struct_config__.tag) for event in unseen]
        return report

    def _fails(self, plan: Plan) -> bool:
        """Play a plan. Once a match has failed, only one that fails alike and as soon counts."""
        report, best = self.report, self.report.failure
        seed = int.from_bytes(derive_seed(self._seed, repr(replace(plan, odd_names=False)))[:3])
        settings = make_settings(rulebook(self._game).settings_type, plan.entries)
        trial = Trial(Setup(self._game, plan.entries, settings, seed))
        limit = None if best is None else len(best.steps)
        failure = run(trial, lambda: islice(self._steps(trial, plan), limit))
        if best is not None:
            self._attempts_left -= 1
            if failure is None or failure.promise is not best.promise:
                return False
        elif failure is None:
            self._count(trial)
            return False
        else:
            self._hurry = _after(SHRINK_SECONDS * 0.3)
        report.failure = failure
        if failure.promise is Promise.RETURNS:
            raise _Enough  # Each attempt at a simpler match would take as long again.
        if plan.odd_names:
            self._fails(replace(plan, odd_names=False))  # Easier to read, if it fails too.
        return True

    def _steps(self, trial: Trial, plan: Plan) -> Iterator[Step]:
        return Player(trial, plan, self._hurry, self._seen).steps()

    def _count(self, trial: Trial) -> None:
        """Take note of a match that passed."""
        report, events = self.report, trial.live.log.events
        self._coverage.add(trial)
        report.matches += 1
        report.steps += len(trial.transcript)
        report.redraws += trial.inspector.redraws
        report.endings[trial.live.state.outcome.reason] += 1
        self._seen.update(set(map(type, events)))
        if len(self.words) < _MOST_WORDS:
            self.words.update(leaf for leaf in leaves(events) if isinstance(leaf, str))
        if len(self._samples) < self._sample_room:
            self._samples.append(trial)

"""Whether a bot scores more than half, by a test that may be stopped at any moment.

A gambler bets that the mean score is above `m`. If it is not, the bets are at best fair, and
by Ville's inequality the chance that the gambler's wealth *ever* grows `k` times is at most
`1 / k`. So every `m` at which the wealth has grown enough is ruled out, however often we
look. A second gambler bets the other way, and each is allowed half of the error.

Each gambler splits the purse among several stakes, so that no size of effect has to be
guessed. The scores need only be independent and between 0 and 1, so draws need no model.
"""

from collections import Counter
from enum import Enum
from math import exp, log

CLOSE_ENOUGH = 0.02
"""The test gives up once the score is known to lie this near to a half."""

_STAKES = (0.05, 0.1, 0.2, 0.3, 0.45, 0.65, 0.9)
_BISECTIONS = 20


class Verdict(Enum):
    BETTER = "better"
    WORSE = "worse"
    UNDECIDED = "cannot tell"


class SequentialTest:
    """Add scores in an order that does not depend on them, and stop whenever you like.

    If the true mean is a half, the chance of ever getting another verdict than `UNDECIDED` is
    at most `error`. With at least `1 - error`, the interval holds the true mean at all times.
    """

    def __init__(self, error: float = 0.05) -> None:
        self.error = error
        self._scores: Counter[float] = Counter()
        self._enough = log(2 / error)

    def add(self, score: float) -> None:
        if not 0 <= score <= 1:
            raise ValueError(f"a score is from 0 to 1, not {score}")
        self._scores[score] += 1

    @property
    def count(self) -> int:
        return self._scores.total()

    @property
    def mean(self) -> float:
        return (
            sum(s * times for s, times in self._scores.items()) / self.count if self.count else 0.5
        )

    @property
    def verdict(self) -> Verdict:
        if self._surely_above(0.5):
            return Verdict.BETTER
        return Verdict.WORSE if self._surely_above(0.5, rival=True) else Verdict.UNDECIDED

    @property
    def too_close(self) -> bool:
        """Whether any difference is known to be too small to be worth looking for."""
        floor = 0.5 - CLOSE_ENOUGH
        return self._surely_above(floor) and self._surely_above(floor, rival=True)

    @property
    def finished(self) -> bool:
        return self.verdict is not Verdict.UNDECIDED or self.too_close

    @property
    def interval(self) -> tuple[float, float]:
        return self._floor(rival=False), 1 - self._floor(rival=True)

    def _floor(self, *, rival: bool) -> float:
        low, high = 0.0, 1.0
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            low, high = (middle, high) if self._surely_above(middle, rival=rival) else (low, middle)
        return low

    def _surely_above(self, mean: float, *, rival: bool = False) -> bool:
        """Whether our mean score, or the rival's, is shown to be above `mean`."""
        gains = [((1 - s if rival else s) / mean - 1, times) for s, times in self._scores.items()]
        logs = [sum(times * log(1 + stake * gain) for gain, times in gains) for stake in _STAKES]
        best = max(logs)
        return best + log(sum(exp(each - best) for each in logs) / len(logs)) >= self._enough

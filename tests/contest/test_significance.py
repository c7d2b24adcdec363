"""The sequential test, on simulated bots. Run this file for the figures in docs/practice.md."""

from collections import Counter
from random import Random
from statistics import median

from twisted.trial.unittest import SynchronousTestCase

from xatro.contest import SequentialTest, Verdict

MOST_SEEDS = 500

# The chances of a win and of a draw from the first seat, then from the second.
EQUAL = {
    "equal": [(0.5, 0), (0.5, 0)],
    "equal, with draws": [(0.3, 0.4), (0.3, 0.4)],
    "equal, first seat wins 80%": [(0.8, 0), (0.2, 0)],
}
SIXTY = {
    "60%": [(0.6, 0), (0.6, 0)],
    "60%, with draws": [(0.45, 0.3), (0.45, 0.3)],
    "60%, first seat favoured": [(0.85, 0), (0.35, 0)],
}


def simulate(seats, runs):
    """Comparisons that stop just as `xatro compare` does."""
    random = Random(str(seats))
    for _ in range(runs):
        test = SequentialTest()
        while test.count < MOST_SEEDS and not test.finished:
            draws = [(random.random(), won, drawn) for won, drawn in seats]
            test.add(sum(1 if x < won else (x < won + drawn) / 2 for x, won, drawn in draws) / 2)
        yield test


class SequentialTests(SynchronousTestCase):
    def test_equal_bots_are_called_different_no_more_often_than_stated(self):
        verdicts = [test.verdict for seats in EQUAL.values() for test in simulate(seats, 60)]
        self.assertGreaterEqual(verdicts.count(Verdict.UNDECIDED), 0.95 * len(verdicts))

    def test_a_sixty_percent_bot_is_found_better_and_the_interval_holds(self):
        for seats in SIXTY.values():
            tests = list(simulate(seats, 60))
            self.assertGreaterEqual(sum(test.verdict is Verdict.BETTER for test in tests), 54)
            self.assertGreaterEqual(sum(t.interval[0] < 0.6 < t.interval[1] for t in tests), 57)

    def test_a_bot_that_always_loses_is_soon_found_worse(self):
        [test] = simulate([(0, 0), (0, 0)], 1)
        self.assertEqual((test.verdict, test.count), (Verdict.WORSE, 9))
        self.assertLess(test.interval[1], 0.5)

    def test_it_gives_up_when_the_seat_decides_everything(self):
        [test] = simulate([(1, 0), (0, 0)], 1)
        self.assertEqual((test.verdict, test.too_close), (Verdict.UNDECIDED, True))
        self.assertLess(test.count, MOST_SEEDS / 2)

    def test_with_no_scores_it_knows_nothing(self):
        self.assertEqual(SequentialTest().interval, (0, 1))
        self.assertRaises(ValueError, SequentialTest().add, 2)


if __name__ == "__main__":
    for name, seats in {**EQUAL, **SIXTY, "55%": [(0.55, 0), (0.55, 0)]}.items():
        tests = list(simulate(seats, 2000))
        shares = {v.value: n / len(tests) for v, n in Counter(t.verdict for t in tests).items()}
        print(name, shares, "median matches:", 2 * median(test.count for test in tests))

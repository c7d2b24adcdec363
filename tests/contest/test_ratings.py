"""Our fit against that of choix, which is too slow to import for a server's reactor."""

from math import log
from random import Random

import numpy as np
from twisted.trial.unittest import SkipTest, SynchronousTestCase

from xatro.contest.ratings import AVERAGE_RATING, fit

try:
    import choix
except ImportError:
    choix = None


class AgreementTests(SynchronousTestCase):
    def test_random_fields_get_the_same_ratings(self):
        if choix is None:
            raise SkipTest("choix is not installed: pip install choix")
        random = Random(0)
        for size in 2, 3, 7, 30:
            teams = list(range(size))
            table = [[(a != b) * random.choice([0, 0, 1, 2, 40]) for b in teams] for a in teams]
            wins = np.array(table) / 2 + (1 - np.eye(size)) / (2 * (size - 1))
            theirs = choix.ilsr_pairwise_dense(wins, max_iter=10_000) * 400 / log(10)
            for (rating, _), expected in zip(fit({2: table}, teams), theirs, strict=True):
                self.assertApproximates(rating, AVERAGE_RATING + expected, 0.06)

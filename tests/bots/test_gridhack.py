from twisted.trial.unittest import SynchronousTestCase

from xatro.games.gridhack import Gridhack
from xatro.practice.match import play_match


class StrongTests(SynchronousTestCase):
    def wins(self, bots, seeds, **settings):
        results = [play_match(Gridhack, bots, seed=s, settings=settings) for s in range(seeds)]
        self.assertEqual([r.failures or r.bugs for r in results], [[]] * seeds)
        return sum(r.outcome.ranking[0] == ("strong",) for r in results)

    def test_beats_random_in_both_seats(self):
        wins = self.wins(["strong", "random"], 10) + self.wins(["random", "strong"], 10)
        self.assertGreaterEqual(wins, 15)

    def test_wins_more_than_its_share_among_five(self):
        bots = ["random"] * 4 + ["strong"]
        self.assertGreaterEqual(self.wins(bots, 10, players=5, interval=1), 4)

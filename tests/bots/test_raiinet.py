from twisted.trial.unittest import SynchronousTestCase

from xatro.games.raiinet import RAIInet
from xatro.practice.match import play_match


class StrongTests(SynchronousTestCase):
    def test_it_beats_random_from_either_seat(self):
        for seed in range(3):
            for bots in (["strong", "random"], ["random", "strong"]):
                result = play_match(RAIInet, bots, seed=seed)
                self.assertEqual(result.outcome.ranking[0], (result.teams[bots.index("strong")],))
                self.assertFalse(result.failures)

"""The Christmas race's `strong`."""

from twisted.trial.unittest import SynchronousTestCase

from xatro.games.christmas import ChristmasRace
from xatro.practice.match import play_match

VARIANTS = [
    {},
    {"preset": "quoridor"},
    {"preset": "everything"},
    {"preset": "everything", "size": 7, "barriers": 7, "walls": 3, "sidejump": "blocked"},
    {"size": 5, "walls": 0, "hammers": True, "crossing": "off"},
]


def sprinter(turn):
    """Runs straight ahead whenever it can, and so beats a bot that never places a wall."""
    ahead = [line for line in turn.legal if line.startswith("mw")]
    return (ahead or turn.legal)[0]


class StrongTests(SynchronousTestCase):
    def winner(self, bots, seed, settings):
        result = play_match(ChristmasRace, bots, seed=seed, settings=settings)
        self.assertFalse(result.failures)
        self.assertEqual(result.outcome.reason, "reached-goal")
        return bots[result.teams.index(result.outcome.ranking[0][0])]

    def test_it_beats_random_from_either_seat_under_every_option(self):
        for seed, settings in enumerate(VARIANTS):
            for bots in (["strong", "random"], ["random", "strong"]):
                self.assertEqual(self.winner(bots, seed, settings), "strong", settings)

    def test_it_walls_in_a_runner_that_is_ahead(self):
        self.assertEqual(self.winner([sprinter, "strong"], 1, {"barriers": 0}), "strong")

    def test_a_match_against_itself_is_decided(self):
        self.assertEqual(self.winner(["strong", "strong"], 1, {"preset": "quoridor"}), "strong")

"""BattleBoard's `strong`."""

from twisted.trial.unittest import SynchronousTestCase

from xatro.engine import PUBLIC
from xatro.games.battleboard import BattleBoard
from xatro.practice.match import play_match


def idle(turn):
    return "pass"


class StrongTests(SynchronousTestCase):
    def winner(self, bots, seed, **settings):
        result = play_match(BattleBoard, bots, seed=seed, settings=settings)
        self.assertFalse(result.failures)
        [team] = result.outcome.ranking[0]
        return bots[result.teams.index(team)]

    def test_it_beats_random_from_either_seat(self):
        seatings = (["strong", "random"], ["random", "strong"])
        winners = [self.winner(bots, seed) for seed in range(10) for bots in seatings]
        self.assertGreaterEqual(winners.count("strong"), 18)

    def test_it_clears_any_board_and_bombs_no_position_twice(self):
        for width, height, cities in [(1, 1, 1), (1, 30, 3), (4, 4, 16), (12, 12, 40), (30, 20, 1)]:
            settings = {"width": width, "height": height, "cities": cities}
            result = play_match(BattleBoard, ["strong", idle], seed=1, settings=settings)
            self.assertEqual(str(result.outcome), f"{result.teams[0]} wins (cities-destroyed)")
            told = result.world.log.stream(PUBLIC)
            bombs = [(t["x"], t["y"]) for t in told if t["type"] == "bombed"]
            self.assertEqual(len(bombs), len(set(bombs)))

    def test_it_finishes_off_many_rivals(self):
        self.assertEqual(self.winner([idle, "strong", idle, idle], 1, players=4), "strong")

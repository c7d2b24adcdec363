from math import log10
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from xatro.contest import (
    Record,
    Tally,
    cross_table,
    round_robin,
    score,
    standings,
)


def win(winner, loser):
    return [[winner], [loser]]


def season(random, ratings, legs):
    results = []
    for round in round_robin(list(ratings), legs):
        for a, b in round.pairs:
            won = random.random() < 1 / (1 + 10 ** ((ratings[b] - ratings[a]) / 400))
            results.append(win(a, b) if won else win(b, a))
    return results


class StandingsTests(SynchronousTestCase):
    def test_the_order_of_results_and_teams_changes_nothing(self):
        random = Random(1)
        teams = [f"t{number}" for number in range(30)]
        results = season(random, {team: random.gauss(1500, 200) for team in teams}, 2)[:500]
        results += [[random.sample(teams, 2)] for _ in range(50)]
        results += [[[team] for team in random.sample(teams, 4)] for _ in range(50)]
        expected = standings(teams, results)
        for _ in range(5):
            random.shuffle(results)
            random.shuffle(teams)
            self.assertEqual(standings(teams, results), expected)

    def test_two_teams_are_rated_by_their_odds_with_one_draw_added(self):
        a, b = standings("ab", [win("a", "b")] * 7 + [win("b", "a")] + [[["a", "b"]]] * 2)
        self.assertApproximates(a.rating - b.rating, 400 * log10(8.5 / 2.5), 0.2)
        self.assertEqual((a.record, b.record), (Record(7, 2, 1), Record(1, 2, 7)))

    def test_a_strict_pecking_order_has_finite_ratings_in_that_order(self):
        teams = [f"t{number}" for number in range(100)]
        Random(2).shuffle(teams)
        table = standings(teams, [win(a, b) for n, a in enumerate(teams) for b in teams[n + 1 :]])
        self.assertEqual([row.team for row in table], teams)
        self.assertTrue(all(abs(row.rating) < 10_000 and row.margin < 1_000 for row in table))

    def test_the_ratings_predict_each_teams_points_however_lopsided_the_results(self):
        beaten = {("a", "b"): 50_000, ("b", "c"): 3, ("c", "b"): 1, ("c", "d"): 900, ("e", "d"): 1}
        table = standings("abcde", [win(*pair) for pair, n in beaten.items() for _ in range(n)])
        for row in table:
            expected = 0
            for rival in table:
                met = beaten.get((row.team, rival.team), 0) + beaten.get((rival.team, row.team), 0)
                met += (rival is not row) / 4  # The imaginary draw.
                expected += met / (1 + 10 ** ((rival.rating - row.rating) / 400))
            self.assertApproximates(expected, row.record.points + 0.5, 0.002)

    def test_a_tally_can_take_a_result_back(self):
        tally = Tally("abcd")
        for ranking in win("a", "b"), [["c"], ["a", "d"]], win("b", "a"), win("a", "b"):
            tally.add(ranking)
        tally.add([["c"], ["a", "d"]], -1)
        expected = standings("abc", [win("a", "b"), win("a", "b"), win("b", "a")])
        self.assertEqual(tally.standings(unlisted="d"), expected)

    def test_equal_teams_share_a_place_and_idle_teams_come_last(self):
        table = standings("abcde", [win("b", "d"), win("c", "d"), [["b", "c"]]])
        places = [(row.place, row.team) for row in table]
        self.assertEqual(places, [(1, "b"), (1, "c"), (3, "d"), (4, "a"), (4, "e")])
        self.assertEqual((table[-1].rating, table[-1].margin), (None, None))

    def test_a_win_over_a_strong_team_counts_for_more(self):
        results = [win("top", "low")] * 5 + [win("y", "top"), win("x", "low")]
        order = [row.team for row in standings(["top", "low", "x", "y"], results)]
        self.assertLess(order.index("y"), order.index("x"))

    def test_void_matches_and_unlisted_teams_count_for_nothing(self):
        results = [win("a", "b"), [], win("cheat", "a"), [["cheat"], ["b"], ["a"]]]
        self.assertEqual(standings("ab", results), standings("ab", [win("a", "b"), win("b", "a")]))
        self.assertEqual([row.rating for row in standings("ab", [[]])], [None, None])

    def test_the_intervals_hold_the_true_ratings_about_95_times_in_100(self):
        random, held = Random(3), []
        ratings = {f"t{number}": 1500 + 40 * number for number in range(-5, 6)}
        for _ in range(100):
            table = standings(ratings, season(random, ratings, 4))
            held += [abs(row.rating - ratings[row.team]) <= row.margin for row in table]
        self.assertApproximates(sum(held) / len(held), 0.95, 0.025)

    def test_the_cross_table_reads_from_each_side(self):
        table = cross_table("abcd", [win("a", "b"), [["a", "b"], ["c"]]])
        self.assertEqual(table["a"], {"b": Record(1, 1, 0), "c": Record(1, 0, 0)})
        self.assertEqual((table["b"]["a"], table["d"]), (Record(0, 1, 1), {}))

    def test_a_score_is_the_share_of_rivals_beaten(self):
        ranking = [["a"], ["b", "c"]]
        self.assertEqual([score(team, ranking) for team in "abc"], [1, 0.25, 0.25])
        self.assertEqual(score("a", []), 0.5)

import csv
import io
from math import log10
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from xatro.contest import (
    Record,
    cross_table,
    cross_table_rows,
    csv_bytes,
    round_robin,
    score,
    standings,
    standings_rows,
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


def cells(rows):
    return list(csv.reader(io.StringIO(csv_bytes(rows).decode("utf-8-sig"), newline="")))


class SheetTests(SynchronousTestCase):
    def test_a_formula_stays_text(self):
        for text in ["=1+1", "+1", "-1", "@SUM(A1)", " =1+1", "\t1", "\r=1", "\uff1d1+1", '="a,b"']:
            self.assertEqual(cells([[text]]), [[f"'{text}"]])

    def test_numbers_and_other_text_are_unchanged(self):
        row = [-12.5, None, "a=b", 'Zoë, "Z"\nand co']
        self.assertEqual(cells([row]), [["-12.5", "", *row[2:]]])

    def test_only_a_file_that_needs_it_has_a_byte_order_mark(self):
        self.assertEqual(csv_bytes([["a"]]), b"a\r\n")
        self.assertEqual(csv_bytes([["ë"]]), "\ufeffë\r\n".encode())

    def test_names_stay_text_in_both_tables(self):
        teams, results = ["-a", "b"], [win("-a", "b")]
        head, best, _ = cells(standings_rows(standings(teams, results), name={"-a": "=1+1"}))
        row = dict(zip(head, best, strict=True))
        self.assertEqual((row["team"], row["name"], row["wins"]), ("'-a", "'=1+1", "1"))
        self.assertEqual(
            cells(cross_table_rows(cross_table(teams, results))),
            [["team", "'-a", "b"], ["'-a", "", "1W 0D 0L"], ["b", "0W 0D 1L", ""]],
        )

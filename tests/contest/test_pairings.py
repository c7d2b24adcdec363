from collections import Counter
from itertools import permutations

from twisted.trial.unittest import SynchronousTestCase

from xatro.contest import Tie, bracket, champion, round_robin, seatings


def names(count):
    return [f"t{number:02}" for number in range(count)]


class RoundRobinTests(SynchronousTestCase):
    def test_every_two_teams_meet_once_from_each_seat(self):
        for count in range(12):
            pairs = [pair for round in round_robin(names(count)) for pair in round.pairs]
            self.assertEqual(sorted(pairs), sorted(permutations(names(count), 2)))

    def test_in_a_round_each_team_plays_once_or_has_the_bye(self):
        for count in range(2, 12):
            rounds = round_robin(names(count), legs=1)
            for round in rounds:
                present = [team for pair in round.pairs for team in pair]
                self.assertEqual(sorted([*present, *filter(None, [round.bye])]), names(count))
            byes = sorted(round.bye for round in rounds if round.bye)
            self.assertEqual(byes, names(count) if count % 2 else [])

    def test_one_leg_shares_out_the_first_seat(self):
        for count in range(2, 32):
            rounds = round_robin(names(count), legs=1)
            first = Counter(a for round in rounds for a, _ in round.pairs)
            for team in names(count):
                self.assertLessEqual(abs(2 * first[team] - (count - 1)), 1)

    def test_more_legs_only_add_rounds(self):
        self.assertEqual(round_robin(names(6), legs=3)[:10], round_robin(names(6), legs=2))

    def test_a_team_cannot_be_listed_twice(self):
        self.assertRaises(ValueError, round_robin, ["a", "b", "a"])

    def test_at_larger_tables_each_team_takes_each_seat_equally_often(self):
        tables = list(seatings(names(5), 3))
        self.assertEqual(len(set(tables)), 30)
        self.assertEqual(
            set(Counter(p for table in tables for p in enumerate(table)).values()), {6}
        )


class KnockoutTests(SynchronousTestCase):
    def test_the_best_seeds_meet_last(self):
        rounds = bracket("12345678", min)
        met = [["".join(tie.teams) for tie in ties] for ties in rounds]
        self.assertEqual(met, [["18", "45", "27", "36"], ["14", "23"], ["12"]])
        self.assertEqual(champion(rounds), "1")

    def test_the_best_seeds_get_the_byes(self):
        first, second, final = bracket("12345", lambda a, b: None)
        self.assertEqual([tie.winner for tie in first if tie.bye], ["1", "2", "3"])
        playable = [tie.teams for tie in first + second + final if tie.playable]
        self.assertEqual(playable, [("4", "5"), ("2", "3")])
        self.assertEqual(second[0], Tie(("1", None)))

    def test_all_but_the_champion_lose_one_tie(self):
        for count in range(2, 20):
            rounds = bracket(names(count), max)
            losers = [tie.teams[0] for ties in rounds for tie in ties if not tie.bye]
            self.assertEqual(sorted([*losers, champion(rounds)]), names(count))

    def test_it_needs_two_teams(self):
        self.assertRaises(ValueError, bracket, ["a"], min)

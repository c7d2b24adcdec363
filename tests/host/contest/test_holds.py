from tests.host.contest.hall import GRACE, Hall
from tests.host.contest.test_finals import Case

BANK = 5


class Holds(Case):
    def deserted(self, teams="ab", *, restart=True):
        """Every match is under way, with a clock running, and then every team has gone."""
        hall = Hall(self, teams)
        for player in hall.players.values():
            player.thinking = True
        hall.start_finals(rounds=1, bank_seconds=BANK)
        hall.run(1)
        for player in hall.players.values():
            player.leave()
        if restart:
            hall.restart()
        return hall

    def come_back(self, hall, *teams, thinking=False):
        for team in teams:
            hall.players[team].connect()
            hall.players[team].thinking = thinking

    def test_no_match_is_lost_on_time_while_nobody_is_there(self):
        for restart in (True, False):
            hall = self.deserted(restart=restart)
            hall.run(5 * GRACE)
            self.assertEqual(hall.reasons(), [None])
            self.come_back(hall, "a", "b")
            hall.run()
            self.assertEqual(hall.reasons(), ["guessed"])

    def test_the_clock_waits_for_the_second_team_and_then_runs(self):
        hall = self.deserted()
        self.come_back(hall, "a", thinking=True)
        hall.run(GRACE - 1)
        self.come_back(hall, "b", thinking=True)
        hall.run(BANK - 1)
        self.assertEqual(hall.reasons(), [None])
        hall.run(2)
        self.assertEqual(hall.reasons(), ["out-of-time"])

    def test_a_team_that_does_not_come_back_is_absent(self):
        hall = self.deserted()
        self.come_back(hall, "b", thinking=True)
        hall.run(GRACE)
        self.assertEqual(hall.records()["b"], (1, 0, 0))
        self.assertEqual(hall.matches()[0]["failures"]["a"]["kind"], "absent")

    def test_an_outage_buys_no_more_than_the_grace_while_the_rival_waits(self):
        hall = self.deserted("abcdef", restart=False)
        hall.run(1)
        bout = hall.matches()[0]
        self.come_back(hall, bout["teams"][1], thinking=True)
        hall.run(GRACE)
        self.assertEqual(hall.reasons(), [None] * 3)
        hall.run(BANK)
        self.assertEqual(hall.reasons(), ["out-of-time", None, None])

    def test_a_match_that_nobody_comes_back_to_is_played_again(self):
        hall = self.deserted()
        hall.run(700)
        self.come_back(hall, "a", "b")
        hall.run()
        self.assertEqual(hall.reasons(), ["abandoned", "guessed"])

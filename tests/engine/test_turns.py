from math import inf

from tests.guessing import Guessing, ITurn
from tests.table import RulesTestCase, Table
from xatro.engine import PUBLIC, IWaiting, NotYet

THREE = ("red", "blue", "green")


def table(teams=("red", "blue"), game=Guessing, **settings):
    """A match that only `guess 9` wins."""
    return Table(game, teams, players=len(teams), rigged=9, **settings)


class OrderTests(RulesTestCase):
    def test_turns_go_round_in_seat_order(self):
        match = table(THREE)
        match.play(*["guess 1"] * 4)
        movers = [told["team"] for told in match.told(type="turn-began")]
        self.assertEqual(movers, [*THREE, "red", "blue"])
        view = match.world.view(PUBLIC)
        self.assertEqual((view["turn"], view["mover"]), (5, "blue"))

    def test_only_the_mover_has_lines(self):
        match = table()
        self.assertEqual((len(match.call("red", "legal")), match.call("blue", "legal")), (9, []))
        self.assertRefused("wrong-phase", match, "blue", "play", "guess 1")

    def test_a_team_that_is_out_is_passed_over_and_waits(self):
        match = table(THREE)
        match.call("blue", "resign")
        self.assertEqual((match.state.mover, match.call("blue", "phase")), ("red", "Waiting"))
        match.play("guess 1")
        self.assertEqual(match.state.mover, "green")

    def test_the_later_a_team_falls_the_higher_it_ranks(self):
        match = table(THREE)
        match.call("red", "play", " Resign ")
        self.assertEqual(match.state.mover, "blue")
        match.call("green", "resign")
        self.assertEqual(match.state.outcome.ranking, (("blue",), ("green",), ("red",)))
        self.assertIsNone(match.world.view(PUBLIC)["mover"])

    def test_teams_that_fall_together_tie(self):
        match = table((*THREE, "gold"))
        match.world.game.eliminate(["blue", "gold"], "blast")
        match.play("guess 9")
        self.assertEqual(match.state.outcome.ranking, (("red",), ("green",), ("blue", "gold")))

    def test_wait_for_turn(self):
        match = table()
        cursor = len(match.told("blue"))
        self.assertRaises(NotYet, match.call, "blue", "waitForTurn", cursor)
        match.play("guess 1")
        turn = match.call("blue", "waitForTurn", cursor)
        self.assertEqual([told["type"] for told in turn["events"]], ["guessed", "turn-began"])
        self.assertEqual((turn["view"]["guessed"], turn["legal"][0]), ([1], "guess 1"))
        match.play("guess 9")
        self.assertIsNone(match.call("red", "waitForTurn"))


class LineTests(RulesTestCase):
    def test_case_and_spacing_do_not_matter(self):
        self.assertIs(table().play("  GUESS\t09\r\n"), True)

    def test_bad_lines(self):
        match = table()
        for code, lines in [
            ("unknown-command", ["", "  ", "view", "play guess 1"]),
            ("bad-arguments", ["guess", "guess 1 2", "guess ²", "guess -1", "guess " + "1" * 1024]),
            ("too-high", ["guess 10"]),
        ]:
            for line in lines:
                self.assertRefused(code, match, "red", "play", line)

    def test_command_in_camel_case_that_takes_a_teams_name(self):
        class IPointing(ITurn):
            def pointAt(team: str) -> str: ...

        class Pointing(Guessing):
            phases = {"Turn": IPointing, "Waiting": IWaiting}

            def pointAt(self, team):
                return team

        self.assertEqual(table(game=Pointing).play("pointat 007"), "007")


class ClockTests(RulesTestCase):
    def test_bank_pays_for_thinking_and_gains_the_increment(self):
        match = table(bank_seconds=10, increment_seconds=2)
        match.wait(3)
        left = [match.call(team, "view")["seconds_left"] for team in ("red", "blue")]
        self.assertEqual(left, [7, 10])
        match.play("guess 1")
        self.assertEqual(match.state.banks, {"red": 9, "blue": 10})

    def test_an_empty_bank_loses_and_refusals_buy_no_time(self):
        match = table()
        match.wait(29)
        self.assertRefused("too-high", match, "red", "guess", 10)
        match.wait(1)
        self.assertEqual(str(match.state.outcome), "blue wins (out-of-time)")

    def test_the_next_bank_starts_when_the_last_ran_out(self):
        match = table(THREE)
        match.wait(45)
        self.assertEqual((match.state.mover, match.world.next_due()), ("blue", 60))

    def test_a_person_has_no_bank(self):
        match = table(people=True)
        self.assertEqual(match.world.next_due(), inf)
        self.assertIsNone(match.call("red", "view")["seconds_left"])

    def test_missed_turn_passes_and_is_told(self):
        match = table(turn_seconds=5)
        self.assertEqual(match.call("red", "view")["seconds_left"], 5)
        match.wait(10)
        missed = [(told["team"], told["turn"]) for told in match.told("red", "turn-missed")]
        self.assertEqual(missed, [("red", 1), ("blue", 2)])
        self.assertEqual(match.state.banks["red"], 26)

    def test_late_line_is_not_played_in_a_later_turn(self):
        match = table(turn_seconds=5)
        match.wait(10)
        self.assertRefused("turn-missed", match, "red", "play", "guess 9", turn=1)
        self.assertIs(match.call("red", "play", "guess 9", turn=3), True)

    def test_missed_turns_drain_the_bank(self):
        match = table(turn_seconds=5)
        match.wait(1000)
        self.assertEqual(str(match.state.outcome), "blue wins (out-of-time)")


class MaxTurnsTests(RulesTestCase):
    def test_reaching_it_is_a_draw_among_those_still_in(self):
        match = table(THREE, max_turns=2)
        match.call("green", "resign")
        match.play("guess 1", "guess 1")
        self.assertEqual(
            match.state.outcome.plain(),
            {"ranking": [["red", "blue"], ["green"]], "reason": "max-turns"},
        )

    def test_a_win_on_the_last_turn_stands(self):
        match = table(max_turns=2)
        match.play("guess 1", "guess 9")
        self.assertEqual(str(match.state.outcome), "blue wins (guessed)")

    def test_turns_that_are_not_counted(self):
        match = table(max_turns=1)
        match.world.game.begin_turn("blue", counted=False)
        self.assertEqual((match.state.turn, match.state.outcome), (2, None))

    def test_by_default_only_bots_have_a_limit(self):
        for options, ended in [
            ({}, True),
            ({"people": True}, False),
            ({"max_turns": "none"}, False),
        ]:
            match = table(**options)
            match.play(*["guess 1"] * 2000)
            self.assertEqual(match.state.outcome is not None, ended, options)

"""Steps, jumps, portals, items and winning."""

from tests.games.christmas.positions import legal, race
from tests.table import RulesTestCase


class StepTests(RulesTestCase):
    def test_directions_are_the_same_for_both(self):
        for line, red, blue in [
            ("mw", "c4", "g4"),
            ("ma", "b5", "f5"),
            ("ms", "c6", "g6"),
            ("md", "d5", "h5"),
        ]:
            table = race("c5", "g5")
            self.assertEqual([table.play(line), table.play(line)], [red, blue])

    def test_no_step_leaves_the_board_or_crosses_a_wall(self):
        self.assertEqual(legal(race("a9"), "m"), {"mw", "md"})
        table = race("i5", barriers="hh4")
        sentence = self.assertRefused("illegal-move", table, "red", "play", "mw")
        self.assertIn("you can play ma, ms", sentence)

    def test_too_many_or_too_few_letters(self):
        table = race("e5", "e4", portals="d5 h6")
        for line, cause in [("mw", "another"), ("ma", "another"), ("mss", "too many")]:
            self.assertIn(cause, self.assertRefused("illegal-move", table, "red", "play", line))

    def test_a_jump_goes_on_or_to_either_side(self):
        table = race("e5", "e4")
        self.assertEqual(legal(table, "mw"), {"mww", "mwa", "mwd"})
        self.assertEqual(table.play("mwd"), "f4")

    def test_a_jump_respects_walls(self):
        self.assertEqual(legal(race("e5", "e4", barriers="ve3"), "mw"), {"mww", "mwa"})
        self.assertEqual(legal(race("e5", "e4", barriers="he4"), "mw"), set())

    def test_sidejump_blocked_needs_a_wall_or_the_rim_behind(self):
        self.assertEqual(legal(race("e5", "e4", sidejump="blocked"), "mw"), {"mww"})
        for table in (
            race("e5", "e4", barriers="he3", sidejump="blocked"),
            race("e2", "e1", sidejump="blocked"),
        ):
            self.assertEqual(legal(table, "mw"), {"mwa", "mwd"})

    def test_a_player_with_no_action_is_skipped(self):
        for settings, mover in [({"walls": 0}, "red"), ({"walls": 0, "hammers": True}, "blue")]:
            # No wall could shut Santa in like this, but it is the plainest way to leave him stuck.
            table = race(blue="a1", barriers="ha1 va1", **settings)
            table.play("mw")
            self.assertEqual(table.state.mover, mover)
            self.assertEqual(len(table.told(None, "turn-skipped")), mover == "red")


class PortalTests(RulesTestCase):
    def test_one_leaves_the_other_portal_in_any_open_direction(self):
        table = race("b6", portals="b5 g4", barriers="vg4")
        self.assertEqual(legal(table, "mw"), {"mww", "mwa", "mws"})
        self.assertEqual(table.play("mws"), "g5")

    def test_portals_work_both_ways_and_never_run_out(self):
        table = race("b6", portals="b5 g4")
        self.assertEqual(table.play("mws", "ma", "mws", "md", "mwa"), "f4")

    def test_a_jump_may_lead_into_a_portal(self):
        self.assertEqual(race("b7", "b6", portals="b5 g4").play("mwwd"), "h4")

    def test_a_portal_may_lead_onto_the_other_player(self):
        table = race("b6", "g3", portals="b5 g4")
        self.assertEqual(legal(table, "mww"), {"mwww", "mwwa", "mwwd"})

    def test_a_move_teleports_once_passes_once_and_goes_somewhere(self):
        self.assertEqual(legal(race("b6", "c5", portals="b5 d5"), "mwa"), {"mwaw", "mwas"})
        self.assertEqual(legal(race("c6", "c5", portals="b5 d5"), "mwa"), {"mwaw", "mwas", "mwad"})
        self.assertEqual(legal(race("c5", portals="b5 d5"), "ma"), {"maw", "mas", "mad"})


class ItemTests(RulesTestCase):
    def test_a_candy_cane_gives_another_turn_which_may_take_another(self):
        table = race("e8", candies="e7 e6")
        table.play("mw", "mw", "wha1")
        self.assertEqual(table.state.walls, {"ha1": "red"})
        self.assertEqual((table.state.candies, table.state.mover), ([], "blue"))

    def test_the_extra_turn_counts_towards_max_turns(self):
        table = race("e8", candies="e7", max_turns=2)
        table.play("mw", "mw")
        self.assertEqual(table.state.outcome.reason, "max-turns")

    def test_only_the_square_where_a_move_ends_gives_its_item(self):
        table = race("e6", "e5", presents="e5 e4")
        table.play("mww")
        self.assertEqual(table.state.presents, ["e5"])

    def test_each_player_takes_one_present(self):
        table = race("e8", "d5", presents="e7 e6")
        table.play("mw", "md", "mw")
        self.assertEqual(table.state.presents, ["e6"])
        table.play("wha1", "md", "ms")
        self.assertEqual([player.present for player in table.state.players.values()], [True, True])


class EndingTests(RulesTestCase):
    def test_reaching_the_goal_row_wins_with_no_reply(self):
        table = race("a2", "i8")
        table.play("mw")
        outcome = {"ranking": [["red"], ["blue"]], "reason": "reached-goal"}
        self.assertEqual(table.call("blue", "outcome"), outcome)

    def test_santa_s_goal_is_the_last_row(self):
        table = race("a5", "i12", size=13)
        table.play("mw", "ms")
        self.assertEqual(str(table.state.outcome), "blue wins (reached-goal)")

    def test_in_a_ranked_game_the_goal_row_is_plain_ground_without_a_present(self):
        table = race("a2", presents="a3 i7")
        table.play("mw", "ma", "ms", "md", "ms", "ma", "mw", "md")
        self.assertIsNone(table.state.outcome)
        table.play("mw")
        self.assertEqual(str(table.state.outcome), "red wins (reached-goal)")

    def test_a_win_on_the_last_turn_stands(self):
        table = race("a2", max_turns=1)
        table.play("mw")
        self.assertEqual(table.state.outcome.reason, "reached-goal")

    def test_resigning_loses_at_any_time(self):
        table = race()
        table.call("blue", "play", " Resign ")
        self.assertEqual(str(table.state.outcome), "red wins (resigned)")

"""Placing walls, and hammering through them."""

from tests.games.christmas.positions import legal, race
from tests.table import RulesTestCase


class WallTestCase(RulesTestCase):
    def assertBarred(self, code, table, line):
        self.assertRefused(code, table, table.state.mover, "play", line)
        self.assertNotIn(line, legal(table))


class PlacingTests(WallTestCase):
    def test_what_a_wall_parts(self):
        for wall, steps in [
            ("hc7", {"c7": "ms", "d7": "ms", "c8": "mw", "d8": "mw"}),
            ("vc7", {"c7": "md", "c8": "md", "d7": "ma", "d8": "ma"}),
        ]:
            for square, step in steps.items():
                table = race(blue=square)
                table.play(f"w{wall}")
                self.assertEqual(legal(table, "m"), {"mw", "ma", "ms", "md"} - {step})

    def test_an_address_goes_in_either_order_and_case(self):
        table = race(size=13)
        table.play(" WH1C\r\n", "wv12l")
        table.call("red", "wall", "h", "10A")
        self.assertEqual(table.state.walls, {"hc1": "red", "vl12": "blue", "ha10": "red"})

    def test_the_last_row_and_column_have_no_address(self):
        self.assertEqual(len(legal(race(), "w")), 128)
        for line in ("whi1", "wvi1", "wha9", "wva9", "wha0", "whz99"):
            self.assertBarred("off-board", race(), line)

    def test_walls_may_touch_and_cross_but_not_overlap(self):
        table = race(barriers="hc7 vg3")
        for line in ("whb7", "whc7", "whd7", "wvg2", "wvg3", "wvg4"):
            self.assertBarred("wall-overlaps", table, line)
        table.play("wha7", "whe7", "wvc7", "whg3")
        self.assertEqual(len(table.state.walls), 6)

    def test_crossing_off(self):
        table = race(barriers="hc7 vg3 he7", crossing="off")
        self.assertBarred("wall-crosses", table, "wvc7")
        self.assertBarred("wall-crosses", table, "whg3")
        self.assertIn("wvd7", legal(table))

    def test_walls_may_border_portals_and_items(self):
        self.assertLessEqual({"whb5", "wvc5"}, legal(race(portals="b5 g4", candies="c5")))

    def test_the_allowance(self):
        table = race(walls=1)
        table.play("wha1", "ms")
        self.assertBarred("no-walls-left", table, "wha5")
        table.play("mw")
        self.assertIn("wha5", legal(table))


class RouteTests(WallTestCase):
    def test_no_wall_may_cut_either_player_off_from_the_goal(self):
        self.assertBarred("blocks-goal", race("a9", barriers="ha8"), "wvb8")
        self.assertBarred("blocks-goal", race(blue="a1", barriers="ha1"), "wvb1")

    def test_a_wall_may_close_off_an_empty_area(self):
        self.assertIn("wvb8", legal(race(barriers="ha8")))

    def test_an_unused_hammer_is_no_route(self):
        self.assertBarred("blocks-goal", race("a9", barriers="ha8", hammers=True), "wvb8")

    def test_the_other_pawn_is_no_obstacle(self):
        self.assertIn("wva8", legal(race("a9", "a8")))

    def test_each_present_must_stay_within_reach(self):
        self.assertBarred("blocks-present", race(barriers="ha4 ha6", presents="a5 i5"), "wvb5")

    def test_a_player_who_has_a_present_needs_no_route_to_the_other(self):
        # The wall would split the board from top to bottom, with Santa on the left.
        table = race("h8", "a1", presents="a3 h7", barriers="vd1 vd3 vd5 vd7 he8")
        self.assertBarred("blocks-present", table, "wvf8")
        table.play("mw", "wvf8")
        self.assertEqual(table.state.walls["vf8"], "blue")

    def test_a_portal_is_a_route(self):
        barriers = "ha4 ha6"
        self.assertIn("wvb5", legal(race("a5", barriers=barriers, portals="b6 g4")))
        self.assertBarred("blocks-goal", race("a5", barriers=barriers, portals="d6 g4"), "wvb5")

    def test_a_portal_whose_twin_is_walled_in_cannot_be_crossed(self):
        # The Grinch's one way out is the portal on b5, and its twin on i5 is open only at the top.
        table = race("a5", barriers="ha4 ha5 vh5 hh5", portals="b5 i5")
        self.assertBarred("blocks-goal", table, "whh4")

    def test_a_dead_portal_can_plug_the_last_gap_in_a_line_of_walls(self):
        table = race(barriers="hd4 hf4 hh4 vh5 hh5", portals="a5 i5")
        self.assertBarred("blocks-goal", table, "whb4")


class HammerTests(WallTestCase):
    def test_a_blow_removes_one_segment_and_takes_the_turn(self):
        table = race("c8", "d7", barriers="hc7", hammers=True)
        table.play("hw")
        self.assertEqual((table.state.walls, table.state.stubs), ({}, {"hd7": None}))
        self.assertNotIn("ms", legal(table))
        self.assertEqual(table.play("md", "mw"), "c7")

    def test_each_side(self):
        for line, barrier, stub in [
            ("hw", "hd4", "hd4"),
            ("hs", "he5", "hf5"),
            ("ha", "vd5", "vd6"),
            ("hd", "ve4", "ve4"),
        ]:
            table = race("e5", barriers=barrier, hammers=True)
            self.assertEqual(legal(table, "h"), {line})
            table.play(line)
            self.assertEqual(list(table.state.stubs), [stub])

    def test_each_player_has_one_hammer_for_anybody_s_wall(self):
        table = race("c8", "d7", hammers=True)
        table.play("whc7", "hs", "hw")
        self.assertEqual((table.state.walls, table.state.stubs), ({}, {}))
        table.play("whc7")
        self.assertBarred("no-hammer", table, "hw")

    def test_without_the_option_there_is_no_hammer(self):
        self.assertBarred("no-hammer", race("c8", barriers="hc7"), "hw")

    def test_a_blow_at_the_rim_or_at_nothing_is_refused(self):
        for line in ("hs", "hw"):
            self.assertBarred("nothing-to-break", race(hammers=True), line)

    def test_a_new_wall_needs_both_segments_free(self):
        table = race("c8", barriers="hc7", hammers=True)
        table.play("hw")
        self.assertBarred("wall-overlaps", table, "whc7")
        self.assertIn("whb7", legal(table))

    def test_a_broken_wall_may_be_crossed_even_with_crossing_off(self):
        table = race("c8", barriers="hc7", hammers=True, crossing="off")
        table.play("hw", "wvc7")
        self.assertEqual(table.state.walls, {"vc7": "blue"})

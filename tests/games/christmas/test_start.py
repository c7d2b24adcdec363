"""Settings, the random board, and choosing columns."""

from tests.games.christmas.positions import legal
from tests.games.christmas.test_paths import reach
from tests.table import RulesTestCase, Table
from xatro.engine import PUBLIC, Refusal
from xatro.games.christmas import ChristmasRace
from xatro.games.christmas.text import place


def boards(count, **settings):
    return [Table(ChristmasRace, seed=n, **settings).world.view(PUBLIC) for n in range(count)]


class BoardTests(RulesTestCase):
    def test_by_default_there_are_four_random_barriers_and_nothing_else(self):
        views = boards(5)
        for view in views:
            self.assertEqual(list(view["walls"].values()), [None] * 4)
            self.assertEqual((view["portals"], view["presents"], view["candies"]), ((), [], []))
        self.assertEqual(len({tuple(view["walls"]) for view in views}), 5)

    def test_barriers_leave_every_square_within_reach(self):
        for view in boards(150, size=5, barriers=5) + boards(60, size=7, barriers=7, portals=True):
            squares = view["size"] ** 2 - len(view["portals"])
            self.assertEqual(len(reach(view, "a1")), squares, view["walls"])

    def test_portals_are_on_the_middle_rows_and_share_no_side(self):
        rows = set()
        for view in boards(60, portals=True, barriers=0):
            (x1, y1), (x2, y2) = map(place, view["portals"])
            self.assertGreater(abs(x1 - x2) + abs(y1 - y2), 1)
            rows |= {y1 + 1, y2 + 1}
        self.assertEqual(rows, {4, 5, 6})

    def test_items_have_their_own_squares_away_from_the_home_rows(self):
        rows, canes = set(), set()
        for view in boards(60, preset="everything", barriers=0):
            items = view["presents"] + view["candies"]
            self.assertEqual(len({*items, *view["portals"]}), len(view["candies"]) + 4)
            rows |= {int(square[1:]) for square in items}
            canes.add(len(view["candies"]))
        self.assertEqual((rows, canes), ({3, 4, 5, 6, 7}, {1, 2, 3}))

    def test_settings_must_fit_together(self):
        for settings, cause in [
            ({"size": 8}, "odd"),
            ({"size": 15}, "5 to 13"),
            ({"size": 5, "candies": True}, "at least 7"),
            ({"size": 7, "barriers": 8}, "at most 7"),
            ({"walls": -1}, "unlimited"),
        ]:
            refusal = self.assertRaises(Refusal, Table, ChristmasRace, **settings)
            self.assertIn(cause, refusal.sentence)


class ChoosingTests(RulesTestCase):
    def test_the_grinch_chooses_then_santa_and_then_the_grinch_plays(self):
        table = Table(ChristmasRace)
        self.assertEqual(legal(table), set("abcdefghi"))
        self.assertRefused("wrong-phase", table, "blue", "play", "e")
        table.play("C", "c")
        players = table.call("red", "view")["players"].values()
        self.assertEqual(
            [(player["role"], player["square"], player["goal_row"]) for player in players],
            [("Grinch", "c9", 1), ("Santa", "c1", 9)],
        )
        self.assertEqual(table.state.mover, "red")
        self.assertRefused("already-chosen", table, "red", "play", "d")

    def test_nothing_else_is_accepted_first(self):
        table = Table(ChristmasRace, hammers=True)
        for who in ("red", "blue"):
            for line in ("mw", "whc7", "hw"):
                self.assertRefused("choose-first", table, who, "play", line)
            for column in ("j", "ab", ""):
                self.assertRefused("off-board", table, who, "choose", column)
            table.play("e")

    def test_a_centre_start_has_no_choosing(self):
        table = Table(ChristmasRace, start="centre", size=13)
        self.assertEqual([player.square for player in table.state.players.values()], ["g13", "g1"])

    def test_choosing_does_not_count_towards_max_turns(self):
        table = Table(ChristmasRace, barriers=0, max_turns=2)
        table.play("e", "e", "mw")
        self.assertIsNone(table.state.outcome)
        table.play("ms")
        self.assertEqual(str(table.state.outcome), "a draw between red, blue (max-turns)")

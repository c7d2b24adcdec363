"""Lines in; views, text and pictures out."""

from xml.etree import ElementTree

from tests.games.battleboard.boards import started
from tests.table import RulesTestCase, Table
from xatro.engine import ORGANISER, PUBLIC
from xatro.games.battleboard import BattleBoard

SMALL = {"width": 4, "height": 3, "cities": ((0, 0), (3, 2))}


def clickable(view):
    shapes = ElementTree.fromstring(BattleBoard.picture(view)).iterfind(".//*[@data-line]")
    return [shape.get("data-line") for shape in shapes]


class LineTests(RulesTestCase):
    def test_legal_lists_every_bomb_and_pass(self):
        table = started(width=2, height=1, cities=((0, 0),))
        bombs = ["move red 0 0", "move red 1 0", "move blue 0 0", "move blue 1 0"]
        self.assertEqual(table.call("red", "legal"), [*bombs, "pass"])
        self.assertEqual(table.call("blue", "legal"), [])

    def test_case_spacing_and_leading_zeros(self):
        self.assertEqual(started().play("  MoVe \t blue  05 003\r\n"), "HIT")

    def test_a_name_may_look_like_a_number(self):
        self.assertEqual(started("7", "007").play("move 007 0 0"), "HIT")

    def test_bad_lines(self):
        table = started()
        for line in ("", "bomb blue 1 1", "timeout"):
            self.assertRefused("unknown-command", table, "red", "play", line)
        for line in ("move blue 1", "move blue 1 1 1", "move blue 1.0 1", "move blue 1_0 ²"):
            self.assertIn(
                "PLAYER X Y", self.assertRefused("bad-arguments", table, "red", "play", line)
            )
        for line in ("pass now", "withdraw red", "say", "tell blue"):
            self.assertRefused("bad-arguments", table, "blue", "play", line)


class ViewTests(RulesTestCase):
    def test_marks_say_what_is_still_known(self):
        table = started(**SMALL)
        table.play("move blue 1 1", "move blue 2 1", "move blue 3 0", *["move blue 0 0"] * 2)
        board = {"standing": 1, "cities": None, "marks": ["X..o", ".?!.", "...."]}
        self.assertEqual(table.call("red", "view")["boards"]["blue"], board)

    def test_display(self):
        table = started(**SMALL)
        table.play("move blue 0 0", "move red 1 1")
        self.assertEqual(
            BattleBoard.display(table.call("red", "view")).splitlines(),
            [
                "red (you)          blue",
                "2 of 2 standing    1 of 2 standing",
                "  0 1 2 3            0 1 2 3",
                "0 # . . .          0 X . . .",
                "1 . ! . .          1 . . . .",
                "2 . . . #          2 . . . .",
                "",
                "# city  X hit  ! near miss  ? near miss, then a hit  o miss",
                "blue bombed red at (1, 1): a near miss.",
                "Turn 3: red to move.",
            ],
        )

    def test_the_mover_alone_can_click_each_legal_line(self):
        table = started("<b>&", 'a"b', "c", **SMALL)
        table.play("withdraw")
        self.assertEqual(clickable(table.call('a"b', "view")), table.call('a"b', "legal"))
        self.assertEqual(clickable(table.call("c", "view")), [])
        self.assertIn("&lt;b&gt;&amp;", BattleBoard.picture(table.world.view(PUBLIC)))

    def test_every_moment_can_be_shown(self):
        table = Table(BattleBoard)
        table.play("withdraw")
        for length in range(len(table.world.log), -1, -1):
            table.world.rewind(length)
            view = table.world.snapshot(ORGANISER)
            self.assertIn(BattleBoard.display(view).splitlines()[-1], BattleBoard.picture(view))

"""Lines in; text and pictures out."""

from xml.etree import ElementTree

from tests.games.christmas.positions import legal, race
from tests.table import RulesTestCase, Table
from xatro.engine import PUBLIC
from xatro.games.christmas import ChristmasRace, is_command


def clickable(view):
    shapes = ElementTree.fromstring(ChristmasRace.picture(view)).iterfind(".//*[@data-line]")
    return {shape.get("data-line") for shape in shapes}


class LineTests(RulesTestCase):
    def test_chat_is_told_from_commands(self):
        for line in ("E", "mw", " MSD ", "whc7", "wv7c", "whz99", "hd", "resign"):
            self.assertTrue(is_command(line), line)
        for line in ("", "hi", "me", "what", "whc", "mw please", "pass"):
            self.assertFalse(is_command(line), line)
            self.assertRefused("unknown-command", race(), "red", "play", line)

    def test_a_line_out_of_turn_is_refused(self):
        self.assertRefused("wrong-phase", race(), "blue", "play", "ms")


class ShowingTests(RulesTestCase):
    def test_display(self):
        things = {"portals": "a4 g5", "presents": "c3 d6", "candies": "f3", "barriers": "hb1 vd4"}
        table = race("d7", "b1", size=7, walls=2, hammers=True, **things)
        table.play("mw", "hs", "whd4")
        self.assertEqual(
            ChristmasRace.display(table.world.view(PUBLIC)).splitlines(),
            [
                "    a   b   c   d   e   f   g",
                " 1  .   S   .   .   .   .   .",
                "           ---",
                " 2  .   .   .   .   .   .   .",
                "",
                " 3  .   .   P   .   .   C   .",
                "",
                " 4  O   .   .   . | .   .   .",
                "               ---+---",
                " 5  .   .   .   . | .   .   O",
                "",
                " 6  .   .   .   G   .   .   .",
                "",
                " 7  .   .   .   .   .   .   .",
                "",
                "G red (Grinch): heads for row 1, has a present, has a hammer, 1 wall left",
                "S blue (Santa): heads for row 7, needs a present, 2 walls left",
                "O portal  P present  C candy cane",
                "red played whd4.",
                "blue (Santa) to play.",
            ],
        )

    def test_the_mover_alone_can_click_each_legal_line(self):
        busy = race("b7", "b6", portals="b5 g4", barriers="vb7", hammers=True)
        for table in (Table(ChristmasRace), busy):
            self.assertEqual(clickable(table.call("red", "view")), legal(table))
            self.assertEqual(clickable(table.call("blue", "view")), set())

    def test_every_moment_can_be_shown_and_names_stay_text(self):
        table = Table(ChristmasRace, ["<b>&", "blue"], preset="everything")
        table.play("a", "b", "resign")
        self.assertIn("&lt;b&gt;&amp;", ChristmasRace.picture(table.world.view(PUBLIC)))
        for length in range(len(table.world.log), -1, -1):
            table.world.rewind(length)
            view = table.world.snapshot(PUBLIC)
            words = ElementTree.fromstring(ChristmasRace.picture(view)).itertext()
            self.assertIn(ChristmasRace.display(view).splitlines()[-1], list(words))

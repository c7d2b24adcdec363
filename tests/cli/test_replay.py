import gzip
import re
from base64 import b64decode

from click.testing import CliRunner
from twisted.trial.unittest import SynchronousTestCase

from tests.processes import Server, scratch
from tests.rig import Rig
from xatro.catalog import find_game
from xatro.cli import main
from xatro.gateways.replay import html
from xatro.journal.saved import save_match
from xatro.practice.match import play_match

NOTING_BOT = """
def play(turn):
    turn.note(f"plan {turn.number} of {turn.team} \\x1b[2J")
    return turn.legal[0]
"""
SETTINGS = {"max_turns": 6}


def contents(path):
    """All the data in an exported file, unpacked."""
    blocks = re.findall(r'<script type="text/plain" id="[^"]+">([^<]*)<', path.read_text())
    return "".join(gzip.decompress(b64decode(block)).decode() for block in blocks)


class FileTests(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch(self)
        bots = [self.folder / f"{name}.py" for name in ("red", "blue")]
        for bot in bots:
            bot.write_text(NOTING_BOT)
        result = play_match(find_game("battleboard"), bots, settings=SETTINGS)
        self.saved, self.html = self.folder / "match.json", self.folder / "match.html"
        save_match(self.saved, result.header, result.world)

    def replay(self, *arguments, status=0):
        result = CliRunner().invoke(main, ["replay", *map(str, arguments)], catch_exceptions=False)
        self.assertEqual(result.exit_code, status, result.output)
        return result.output

    def shown(self, *options):
        """In the terminal, and in a file."""
        self.replay(self.saved, "--html", self.html, *options)
        return self.replay(self.saved, *options), contents(self.html)

    def test_everything_but_notes_is_the_default(self):
        for text in self.shown():
            for words in ("red has cities", "blue has cities", "bombed", "The match ended"):
                self.assertIn(words, text)
            self.assertNotIn("plan", text)

    def test_a_team_gets_its_own_secrets_and_notes(self):
        for text in self.shown("--as", "RED"):
            self.assertIn("red has cities", text)
            self.assertEqual(len(re.findall(r"plan \d of red", text)), 3)
            self.assertNotIn("blue has cities", text)
            self.assertNotIn("of blue", text)
            self.assertNotIn("\x1b", text)

    def test_the_public_gets_neither(self):
        for text in self.shown("--as", "public"):
            self.assertIn("bombed", text)
            self.assertNotRegex(text, r"has cities|plan \d|seed")

    def test_stopping_early(self):
        for text in self.shown("--as", "public", "--at", 6):
            self.assertEqual((text.count("bombed") > 0, "max-turns" in text), (True, False))

    def test_boards_shows_each_moment(self):
        self.assertEqual(self.replay(self.saved, "--boards").count("to move"), 6)

    def test_a_very_long_match_keeps_its_feed_and_loses_pictures(self):
        whole = self.shown("--as", "public")[1]
        self.patch(html, "MOST_PICTURES", 3)
        thinned = self.shown("--as", "public")[1]
        self.assertLess(len(thinned), len(whole))
        self.assertEqual(*(re.search(r'"feed":\[.*?\]', text)[0] for text in (whole, thinned)))

    def test_mistakes_are_named(self):
        (self.folder / "other.json").write_text("[]")
        for arguments, words in [
            ([self.folder / "absent.json"], "cannot read"),
            ([self.folder / "other.json"], "is not a saved match"),
            ([self.saved, "--as", "green"], "you can as organiser, public, red, blue"),
            ([self.saved, "--html", self.folder / "absent/a.html"], "cannot write"),
            (["7", "--data", self.folder], "there is no journal"),
        ]:
            self.assertIn(words, self.replay(*arguments, status=1))
        self.assertIn("overwrite", self.replay(self.saved, "--html", self.saved, status=2))

    def test_an_unfinished_match_in_a_data_folder_is_public_unless_asked(self):
        rig = Rig(self)
        red, _ = rig.match("battleboard")
        rig.call(red, "note", "too soon")
        self.assertNotIn("has cities", self.replay(1, "--data", rig.folder))
        own = self.replay(1, "--data", rig.folder, "--as", "red")
        self.assertEqual(("red has cities" in own, "too soon" in own), (True, False))
        self.assertIn("the latest is 1", self.replay(2, "--data", rig.folder, status=1))


class ServerTests(SynchronousTestCase):
    def test_a_server_shows_what_its_folder_does_and_notes_to_their_team_alone(self):
        server = Server(self)
        (server.folder / "red.py").write_text(NOTING_BOT)
        at = ["--server", server.address]
        rival = ["--against", "random", "--set", "max_turns=6"]
        server.xatro("join", "battleboard", "red.py", *rival, *at)
        asked = server.xatro("replay", 1, "--as", "red", *at)
        self.assertIn("Note by captain: plan", asked.stdout)
        self.assertEqual(asked.stdout, server.xatro("replay", 1, "--as", "red").stdout)

        stranger = {"XDG_CONFIG_HOME": str(server.folder / "elsewhere")}
        server.xatro("replay", 1, "--as", "red", "--html", "red.html", *at, **stranger)
        exported = contents(server.folder / "red.html")
        self.assertEqual(("red has cities" in exported, "plan" in exported), (True, False))
        self.assertIn("there is no match", server.xatro("replay", 9, *at).stderr)

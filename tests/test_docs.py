"""The README, the tutorials and the two library pages do what they say."""

import csv
import inspect
import re
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from twisted.trial.unittest import SynchronousTestCase

from tests.reader import BLOCK, Reader, blocks
from xatro.bots.xatrobots import squad

ROOT = Path(__file__).resolve().parent.parent
README, DOCS = ROOT / "README.md", ROOT / "docs"
TUTORIALS = DOCS / "tutorials"


class Pages(SynchronousTestCase):
    def follow(self, page):
        reader = Reader(self)
        reader.follow(page)
        return reader

    def column(self, path, name):
        with path.open(encoding="utf-8-sig") as sheet:
            return sorted(row[name] for row in csv.DictReader(sheet))

    def test_the_readme(self):
        reader = self.follow(README)
        reader.server.wait_for_log("Match 1 of battleboard is over")

    def test_writing_a_bot(self):
        reader = self.follow(TUTORIALS / "bot.md")
        reader.server.wait_for_log(r"Match 1 of battleboard is over: \S+ wins \(cities-destroyed\)")

    def test_running_a_contest(self):
        reader = self.follow(TUTORIALS / "contest.md")
        for output in reader.wait_for_teams():
            self.assertIn("wins (cities-destroyed)", output)
        self.assertEqual(self.column(reader.folder / "standings.csv", "team"), ["foxes", "owls"])
        projector = f"http://127.0.0.1:{reader.server.web_port}/contest"
        with build_opener(ProxyHandler({})).open(projector, timeout=10) as page:
            self.assertEqual(page.status, 200)

    def test_writing_a_game(self):
        reader = self.follow(TUTORIALS / "game.md")
        standings = reader.folder / "results" / "standings.csv"
        self.assertEqual(self.column(standings, "failures"), ["0", "0", "0"])

        # This game was installed after the server started.
        joined = reader.attempt("xatro", "join", "tictactoe", "random")
        self.assertRegex(
            joined.stderr, r"\AError: the server has no game .* restart the server\n\Z"
        )

        # The leak that the page invites its reader to make.
        rules = reader.folder / "duel" / "src" / "xatro_duel" / "game.py"
        rules.write_text(re.sub(r"Private\[(.*)\]", r"\1", rules.read_text()))
        checked = reader.attempt("xatro", "check", "duel", "--matches", "20")
        self.assertEqual(checked.returncode, 1)
        self.assertIn("Everyone is told HandDealt.cards", checked.stdout)

    def test_the_bot_library(self):
        self.follow(DOCS / "bots.md")

    def test_the_engine(self):
        self.follow(DOCS / "engine.md")


class Lengths(SynchronousTestCase):
    def example(self, page, name):
        """The lines of a file, less the comment that names it."""
        texts = (text.splitlines() for _, text, _ in blocks(page))
        return next(lines[1:] for lines in texts if lines[0].endswith(name))

    def test_a_turn_based_bot_takes_two_lines(self):
        self.assertEqual(len(self.example(README, "bot.py")), 2)

    def test_tic_tac_toe_takes_at_most_sixty(self):
        self.assertLessEqual(len(self.example(TUTORIALS / "game.md", "tictactoe.py")), 60)

    def test_the_squad_takes_at_most_eighty(self):
        self.assertLessEqual(len(inspect.getsource(squad).splitlines()), 80)


class Links(SynchronousTestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        broken = []
        for page in [README, *DOCS.rglob("*.md")]:
            prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
            for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
                file, _, anchor = link.partition("#")
                target = page.parent / file if file else page
                if not target.exists() or (anchor and anchor not in self.anchors(target)):
                    broken.append(f"{page.relative_to(ROOT)}: {link}")
        self.assertEqual(broken, [])

    def anchors(self, page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

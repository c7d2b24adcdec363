"""`xatro new`. The game tutorial's test installs the package, and plays, checks and hosts it."""

import sys
import tomllib
from contextlib import chdir
from importlib.metadata import EntryPoint

from click.testing import CliRunner
from twisted.internet.defer import Deferred
from twisted.internet.error import ConnectionRefusedError
from twisted.internet.testing import MemoryReactorClock, StringTransport
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase

from tests.processes import scratch
from tests.reader import blocks
from tests.test_docs import DOCS
from xatro import catalog
from xatro.catalog import find_game, game_names
from xatro.cli import main
from xatro.cli.remote import reach
from xatro.engine import Refusal
from xatro.practice.match import play_match


class InAFolder(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch(self)
        self.enterContext(chdir(self.folder))
        self.patch(sys, "path", [*sys.path, str(self.folder)])

    def xatro(self, *arguments):
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def succeed(self, *arguments):
        result = self.xatro(*arguments)
        self.assertEqual(result.exit_code, 0, result.output)
        return result.output

    def assertOneLine(self, words, *arguments):
        result = self.xatro(*arguments)
        self.assertEqual((result.exit_code, result.output.count("\n")), (1, 1), result.output)
        self.assertIn(words, result.output)

    def install(self, name, target):
        """Add a game's entry point, for this test."""
        games = catalog._entries("xatro.games")
        games[name] = EntryPoint(name, target, "xatro.games")
        self.addCleanup(games.pop, name)
        self.addCleanup(sys.modules.pop, games[name].module, None)


class NewBot(InAFolder):
    def test_the_command_that_it_suggests_plays_a_match_of_each_game(self):
        for name in game_names():
            suggested = self.succeed("new", "bot", name, f"bots/{name}.py").splitlines()[-1]
            short = "time_limit_seconds=5" if name == "xatrobots" else "max_turns=20"
            output = self.succeed(*suggested.split()[1:], "--seed", "1", "--set", short)
            self.assertRegex(output, rf"\A{name} against random, seed 1: [^\n]*\n\Z")

    def test_it_shows_a_line_and_the_fields_of_the_view(self):
        self.succeed("new", "bot", "BattleBoard", "mine.py")
        text = (self.folder / "mine.py").read_text()
        self.assertRegex(text, r"A line is like 'move team\d 0 0'")
        self.assertIn("boards", text)

    def test_two_xatrobots_teams_land_even_on_the_same_square_and_take_pylons(self):
        self.succeed("new", "bot", "xatrobots", "mine.py")
        for seed in range(4):
            small = {"columns": 2, "rows": 2, "time_limit_seconds": 8}
            result = play_match(find_game("xatrobots"), ["mine.py"] * 2, seed=seed, settings=small)
            self.assertEqual(result.failures, {})
            kinds = [type(event).__name__ for event in result.world.log.events]
            self.assertEqual(kinds.count("BotLanded"), 6)
            self.assertGreater(kinds.count("PylonCaptured"), 2)

    def test_a_strangers_real_time_game_gets_a_bot_too(self):
        bell = next(text for _, text, _ in blocks(DOCS / "engine.md") if "class Bell" in text)
        (self.folder / "bell.py").write_text(bell)
        self.install("bell", "bell:Bell")
        suggested = self.succeed("new", "bot", "bell", "mine.py").splitlines()[-1]
        self.assertIn("Ringer: ring.", (self.folder / "mine.py").read_text())
        self.assertIn("a draw between mine", self.succeed(*suggested.split()[1:]))

    def test_an_awkward_file_name_leaves_the_code_whole(self):
        name = 'my "best" \\N $bot.py'
        self.succeed("new", "bot", "raiinet", name)
        self.assertNotIn("failed", self.succeed("match", "raiinet", name, "random"))

    def test_it_overwrites_nothing(self):
        (self.folder / "mine.py").write_text("precious")
        self.assertOneLine("exists already", "new", "bot", "raiinet", "mine.py")
        self.assertOneLine("cannot write", "new", "bot", "raiinet", "mine.py/inner.py")
        self.assertEqual((self.folder / "mine.py").read_text(), "precious")

    def test_a_file_that_a_built_in_bot_would_hide_is_refused(self):
        self.assertOneLine("built-in bot", "new", "bot", "raiinet", "strong")


class NewGame(InAFolder):
    def test_the_package_names_its_game_and_bot_and_needs_nothing_fetched(self):
        output = self.succeed("new", "game", "games/Sea-war_2")
        self.assertIn("pip install -e ./games/Sea-war_2\n", output)
        root = self.folder / "games" / "Sea-war_2"
        project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
        self.assertNotIn("dependencies", project)
        sys.path.append(str(root / "src"))
        for module in "", ".bot", ".picture":
            self.addCleanup(sys.modules.pop, f"xatro_sea_war_2{module}", None)
        points = project["entry-points"]
        self.install("sea-war_2", points["xatro.games"]["sea-war_2"])
        bot = EntryPoint("strong", points["xatro.bots"]["sea-war_2.strong"], "").load()
        result = play_match(find_game("sea-war_2"), [bot, "random"])
        self.assertEqual((result.failures, result.outcome.reason), ({}, "tricks"))

    def test_a_bad_name_writes_nothing(self):
        for name in "my game", "2048", "a--b", "x" * 33, "échecs":
            self.assertOneLine("a game's name is", "new", "game", name)
        for name in "raiinet", "Contest":
            self.assertOneLine("is taken", "new", "game", name)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_only_an_empty_folder_may_exist_already(self):
        (self.folder / "duel").mkdir()
        self.succeed("new", "game", "duel")
        (self.folder / "duel" / "README.md").unlink()
        self.assertOneLine("exists already", "new", "game", "duel")
        self.assertFalse((self.folder / "duel" / "README.md").exists())


class FirstMistakes(InAFolder):
    def test_a_game_that_cannot_load_says_where_and_hides_no_other(self):
        for name, source, cause in [
            ("typo", "\ndef (", "typo.py, line 2: SyntaxError"),
            ("slip", "import json\njson.loads('')", "slip.py, line 2: JSONDecodeError"),
            ("gone", None, "again, or uninstall it"),
            ("alias", "class Rules:\n    name = 'other'", "two names must be the same"),
        ]:
            if source:
                (self.folder / f"{name}.py").write_text(source)
            sys.path_importer_cache.pop(str(self.folder), None)
            self.install(name, f"{name}:Rules")
            self.assertOneLine(cause, "match", name, "random", "random")
        listing = self.succeed("games")
        self.assertIn("Left out typo", listing)
        self.assertIn("xatrobots", listing)

    def test_a_bot_for_another_game_gets_no_traceback(self):
        self.succeed("new", "bot", "xatrobots", "crew.py")
        self.succeed("new", "bot", "raiinet", "turns.py")
        output = self.xatro("match", "raiinet", "crew.py", "random").output
        self.assertIn("If the bot is for another game", output)
        self.assertNotIn("Traceback", output)
        self.assertOneLine("`async def play(team):`", "match", "xatrobots", "turns.py", "random")

    def test_a_missing_rival(self):
        self.assertOneLine("give a bot for each seat", "match", "battleboard", "strong")

    def test_a_server_that_is_slow_to_greet_is_not_taken_for_the_web_port(self):
        reactor = MemoryReactorClock()
        reaching = Deferred.fromCoroutine(reach(reactor, "tcp:127.0.0.1:1"))
        for _ in range(2):
            protocol = reactor.tcpClients.pop()[2].buildProtocol(None)
            protocol.makeConnection(StringTransport())
            reactor.advance(1)
        self.assertIn(b"GET /health", protocol.transport.value())
        protocol.dataReceived(b"HTTP/1.1 200 OK\r\nServer: other\r\nContent-Length: 0\r\n\r\n")
        self.assertNoResult(reaching)

    def test_a_server_that_is_still_starting_is_tried_again_for_a_while(self):
        reactor = MemoryReactorClock()
        reaching = Deferred.fromCoroutine(reach(reactor, "tcp:127.0.0.1:1", patience_seconds=3))
        for _ in range(4):
            self.assertNoResult(reaching)
            factory = reactor.tcpClients.pop()[2]
            factory.clientConnectionFailed(None, Failure(ConnectionRefusedError()))
            reactor.advance(1)
        self.assertEqual(self.failureResultOf(reaching, Refusal).value.code, "no-server")

"""The installed commands that need no server."""

import json

from twisted.trial.unittest import SynchronousTestCase

from tests.processes import run, scratch
from xatro.catalog import game_names
from xatro.cli import COMMANDS


class Commands(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch(self)

    def xatro(self, *arguments, **keywords):
        return run(self.folder, "xatro", *arguments, **keywords)

    def test_a_seed_gives_the_same_digest_in_separate_processes(self):
        for game in game_names():
            short = ["--set", "time_limit_seconds=6"] * (game == "xatrobots")
            match = "match", game, "strong", "random", "--json", *short, "--seed"
            first, again, other = (
                json.loads(self.xatro(*match, seed, PYTHONHASHSEED=order).stdout)
                for seed, order in [(5, "1"), (5, "2"), (6, "1")]
            )
            self.assertEqual(first, again)
            self.assertNotEqual(first["digest"], other["digest"])
            self.assertEqual((first["teams"], first["failures"]), (["strong", "random"], {}))

    def test_a_bots_prints_and_failure_stay_out_of_the_json(self):
        (self.folder / "loud.py").write_text("def play(turn):\n    print('hi')\n    return 'oops'")
        result = self.xatro("match", "christmas", "loud.py", "random", "--json")
        self.assertEqual(json.loads(result.stdout)["ranking"], [["random"], ["loud"]])
        self.assertRegex(result.stderr, r"loud.py, line 3, turn 1: 'oops' was refused.*\nLegal: ")

    def test_no_output_overwrites_a_bot(self):
        source = "def play(turn):\n    return 'pass'\n"
        (self.folder / "bot.py").write_text(source)
        self.xatro("match", "battleboard", "bot.py", "strong", "--save", "saved.json")
        for command in "match battleboard bot.py strong --save", "replay saved.json --html":
            self.assertIn("would overwrite", self.xatro(*command.split(), "bot.py").stderr)
        self.assertEqual((self.folder / "bot.py").read_text(), source)

    def test_debug_says_which_of_two_bots_of_one_name_it_took(self):
        (self.folder / "bot.py").write_text("def play(turn):\n    return turn.legal[0]\n")
        self.xatro("match", "battleboard", "bot.py", "bot.py", "--save", "saved.json")
        self.assertIn("one of bot, bot-2", self.xatro("debug", "saved.json", "bot.py").stdout)

    def test_a_lone_team_that_crashes_is_not_said_to_win(self):
        (self.folder / "bot.py").write_text("async def play(team):\n  await team.bot()\n  1 / 0")
        self.assertIn("played alone (crashed)", self.xatro("match", "xatrobots", "bot.py").stdout)

    def test_two_people_play_to_the_end(self):
        lines = ["\ufeffnonsense", "legal", "a", "B", *["MW", "ms"] * 4]
        options = "--set", "size=5", "--set", "barriers=0"
        result = self.xatro(
            "play", "christmas", "human", "human", *options, input="\r\n".join(lines)
        )
        self.assertIn("a, b, c, d, e", result.stdout)
        self.assertRegex(result.stdout, r"human wins \(\S+\)\.\n$")

    def test_a_person_sees_only_their_own_secrets_and_may_resign(self):
        result = self.xatro("play", "battleboard", "human", "strong", input="pass\nresign\n")
        self.assertIn("human has cities at", result.stdout)
        self.assertNotIn("strong has cities at", result.stdout)
        self.assertIn("strong wins", result.stdout)

    def test_games_and_rules(self):
        listed = self.xatro("games").stdout
        self.assertRegex(listed, r"xatrobots +random, squad, strong")
        self.assertEqual([game for game in game_names() if game not in listed], [])
        self.assertRegex(
            self.xatro("rules", "XatroBots").stdout, r"(?s)usePortal.*`respawn_seconds`"
        )

    def test_every_command_has_help(self):
        for command in COMMANDS:
            self.assertIn(f"Usage: xatro {command}", self.xatro(command, "--help").stdout)

    def test_each_common_mistake_gets_one_line(self):
        (self.folder / "empty.py").touch()
        for arguments, words in [
            ("match chess random random", "the games are battleboard, "),
            ("match raiinet random", "has 2 seats"),
            ("match raiinet random mine.py", "no such file"),
            ("match raiinet random empty.py", "no function named play"),
            ("match battleboard random random --set widht=3", "did you mean width?"),
            ("match battleboard random random --set width=0", "width must be int from 1 to 100"),
            ("play xatrobots human random", "write a bot"),
            ("join raiinet random --server 127.0.0.1:1", "start one with `twistd -n xatrobots`"),
            ("join raiinet random --server 127.0.0.1:x", "cannot use the server"),
            ("team list", "no server is running"),
            ("backup copy", "no journal"),
        ]:
            result = self.xatro(*arguments.split())
            self.assertEqual((result.returncode, result.stderr.count("\n")), (1, 1), result)
            self.assertIn(words, result.stderr)

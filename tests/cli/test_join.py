"""`xatro join`, against the installed server."""

import re
from subprocess import TimeoutExpired

from twisted.trial.unittest import SynchronousTestCase

from tests.processes import Server, start, wait_until

QUICK = [f"--set=xatrobots.{s}" for s in ("recharge_seconds=0.02", "prestart_seconds=0")]
FIRST_LEGAL = "def play(turn):\n    return turn.random.choice(turn.legal)\n"
QUITTER = """
async def play(team):
    bot = await team.bot()
    while not (await bot.view())["started"]:
        await bot.news()
    await bot.resign()
"""
IDLER = "async def play(team):\n    await team.bot()\n"


class Join(SynchronousTestCase):
    def setUp(self):
        self.server = Server(self, *QUICK)

    def join(self, *arguments, **variables):
        return self.server.xatro("join", *arguments, "--server", self.server.address, **variables)

    def start(self, *arguments):
        command = "join", *arguments, "--server", self.server.address
        return start(self, self.server.folder, "xatro", *command)

    def test_it_remembers_its_token_and_a_file_can_be_the_rival(self):
        (self.server.folder / "mine.py").write_text(FIRST_LEGAL)
        for match, rival in enumerate(["random", "mine.py"], 1):
            result = self.join("battleboard", "mine.py", "--against", rival)
            self.assertRegex(result.stdout, rf"Match {match}: \S+ wins")
        (token,) = (self.server.folder / "config").rglob("mine.token")
        self.assertEqual(token.stat().st_mode & 0o077, 0)
        wrong = self.join("battleboard", "mine.py", XATRO_TOKEN="wrong")
        self.assertEqual((wrong.returncode, wrong.stderr.count("\n")), (1, 1))
        self.assertIn("not the token of mine", wrong.stderr)

    def test_a_squad_takes_every_pylon_through_a_kill_9(self):
        bot = self.start("xatrobots", "squad", "--set", "teams=1", "--set", "recharge_seconds=0.05")
        self.assertIn("squad is in match 1", bot.stdout.readline())
        self.assertRaises(TimeoutExpired, bot.wait, 0.7)
        self.server.kill()
        self.server.start()
        output = bot.communicate(timeout=60)[0]
        self.assertIn("Connected again.", output)
        self.assertIn("Match 1: squad wins (all-pylons).", output)

    def test_a_mended_bot_takes_its_seat_again(self):
        bot = self.server.folder / "mine.py"
        bot.write_text("def play(turn):\n    return turn.legal[9999]\n")
        failed = self.join("battleboard", "mine.py", "--against", "random", "--team", "red")
        self.assertEqual(failed.returncode, 1)
        self.assertRegex(failed.stderr, r"(?s)mine.py, line 2, turn \d: IndexError.*join 1 mine.py")
        bot.write_text(FIRST_LEGAL)
        _, *advised = re.findall("`(.*)`", failed.stderr)[-1].split()
        again = self.server.xatro(*advised)
        self.assertRegex(again.stdout, r"Match 1: \S+ wins \(cities-destroyed")
        transcripts = set(self.server.folder.rglob("*.transcript"))
        self.assertIn("is over already", self.server.xatro(*advised).stdout)
        self.assertEqual(set(self.server.folder.rglob("*.transcript")), transcripts)
        self.assertEqual(len(transcripts), 2)

    def test_whichever_of_two_files_fails_gives_the_match_up(self):
        (self.server.folder / "good.py").write_text(FIRST_LEGAL)
        (self.server.folder / "bad.py").write_text("def play(turn):\n    return 1 / 0\n")
        won = self.join("battleboard", "good.py", "--against", "bad.py")
        self.assertIn("Match 1: good wins (resigned)", won.stdout)
        self.assertIn("The rival bad.py failed", won.stderr)
        lost = self.join("battleboard", "bad.py", "--against", "good.py")
        self.assertIn("run this again", lost.stderr)
        self.assertIn("bad-rival wins (resigned)", self.server.xatro("replay", 2).stdout)

    def test_each_rival_takes_a_seat(self):
        (self.server.folder / "mine.py").write_text(FIRST_LEGAL)
        rivals = [f"--against={bot}" for bot in ("random", "mine.py", "random")]
        self.assertRegex(self.join("battleboard", "mine.py", *rivals).stdout, r"Match 1: \S+ wins")
        seats = "mine against bot:random against mine-rival-2 against bot:random:2"
        self.assertIn(seats, self.server.xatro("replay", 1).stdout)

    def test_it_waits_out_a_server_that_came_back_on_another_data_folder(self):
        (self.server.folder / "idler.py").write_text(IDLER)
        bot = self.start("battleboard", "idler.py")
        self.assertIn("idler is in match 1", bot.stdout.readline())
        data = self.server.folder / "xatro-data"
        self.server.kill()
        data.rename(data.with_name("right"))
        self.server.start()
        self.assertTrue(any("another data folder" in line for line in bot.stdout))
        self.server.kill()
        data.rename(data.with_name("wrong"))
        data.with_name("right").rename(data)
        self.server.start()
        self.assertIn("Connected again.\n", bot.stdout)

    def test_the_same_settings_go_back_to_their_match_and_others_open_another(self):
        for settings, match in [("width=6", 1), ("width=7", 2), ("WIDTH=6", 1)]:
            bot = self.start("battleboard", "random", "--set", settings)
            self.assertIn(f"random is in match {match} of", bot.stdout.readline())
            bot.kill()
        other = self.start("battleboard", "random", "--set", "width=6", "--team", "other")
        self.assertIn("other is in match 3 of", other.stdout.readline())
        self.assertIn("`xatro join 3 THEIR_BOT`", other.stdout.readline())

    def test_the_same_settings_do_not_go_back_to_a_match_that_the_team_is_out_of(self):
        (self.server.folder / "quitter.py").write_text(QUITTER)
        (self.server.folder / "idler.py").write_text(IDLER)
        command = "battleboard", "quitter.py", "--set", "players=3", "--set", "bank_seconds=999"
        self.assertIn("in match 1 of", self.start(*command).stdout.readline())
        for team in ("red", "blue"):
            self.start("1", "idler.py", "--team", team)
        wait_until(lambda: "withdrew" in self.server.xatro("replay", 1).stdout, "it to resign")
        self.assertIn("in match 2 of", self.start(*command).stdout.readline())

    def test_the_web_port_is_named_as_the_wrong_one(self):
        page = f"127.0.0.1:{self.server.web_port}"
        result = self.server.xatro("join", "battleboard", "random", "--server", page)
        self.assertRegex(result.stderr, rf"\AError: {page} is the server's web page: .*8787.*\n\Z")

    def test_stopping_it_does_not_blame_the_server(self):
        bot = self.start("raiinet", "random")
        self.assertIn("waiting for 1 more team", bot.stdout.readline())
        bot.terminate()
        self.assertRegex(bot.communicate(timeout=20)[0], r"\A(Its transcript.*\s*)?Aborted!\n\Z")

    def test_a_second_copy_replaces_the_first(self):
        first = self.start("raiinet", "random")
        self.assertIn("waiting for 1 more team", first.stdout.readline())
        self.start("raiinet", "random")
        self.assertIn("give each its own --team", first.communicate(timeout=30)[0])

"""The installed server and the real discord.py, against a stand-in for Discord on loopback."""

import os
from importlib.util import find_spec
from pathlib import Path
from unittest import SkipTest

from twisted.trial.unittest import SynchronousTestCase

from tests.processes import Server, run, scratch, wait_until

if find_spec("discord") or os.environ.get("XATRO_TEST_REQUIRE_TOOLS"):
    from tests.gateways.discord.standin import ANN, BOB, CHANNEL, TOKEN, Discord
else:
    Discord = None

LAUNCHER = Path(__file__).with_name("launcher.py")


class StandIn(SynchronousTestCase):
    def setUp(self):
        if Discord is None:
            raise SkipTest("discord.py is not installed: pip install 'xatro[discord]'")
        self.discord = Discord(self)

    def serve(self, token=TOKEN, until="The Christmas race is on Discord as xatro"):
        class Launched(Server):
            program = "python", "-P", LAUNCHER, self.discord.port

        server = Launched(
            self, "--discord", twistd_options=["--reactor=asyncio"], XATRO_DISCORD_TOKEN=token
        )
        server.wait_for_log(until)
        return server

    def challenge(self, options):
        self.discord.write(ANN, f"!!challenge <@{BOB}> {options}")
        self.discord.expect(CHANNEL, "Answer `!!accept`")
        self.discord.write(BOB, "!!accept")

    def boards(self, count):
        """Wait until both players have had this many."""
        for user in (ANN, BOB):
            wait_until(
                lambda user=user: sum(bool(p.png) for p in self.discord.at(user)) == count,
                lambda: f"board {count} in {[post[:2] for post in self.discord.posts]}",
            )

    def test_a_ranked_game_with_portals_hammers_and_candies(self):
        discord = self.discord
        discord.outages = discord.rate_limits = 1
        server = self.serve()
        self.challenge("candies ranked size=7 hammers portals")
        self.boards(1)
        script = [(ANN, "c"), (BOB, "A"), (ANN, "mw"), (BOB, "ms"), (ANN, "hw"), (BOB, "ms")]
        script += [(ANN, "mw"), (BOB, "ms"), (ANN, "mw"), (ANN, "mw"), (BOB, "mda"), (ANN, "mw")]
        for boards, (user, line) in enumerate(script, 2):
            discord.write(user, line, direct=True)
            self.boards(boards)
        server.stop()
        server.start()
        self.boards(len(script) + 2)
        discord.write(ANN, "mw", direct=True)
        discord.expect(ANN, "It is not your turn")
        discord.write(BOB, "wh5a", direct=True)
        self.boards(len(script) + 3)
        discord.write(ANN, "mw", direct=True)
        self.boards(len(script) + 4)

        for words in [
            "portals at f3, b4",
            f"<@{ANN}> hammered through the wall under c5",
            f"<@{ANN}> picked up the present",
            f"<@{ANN}> picked up the candy cane",
            f"<@{BOB}> moved to e3 (mda)",
            f"<@{BOB}> placed a wall under a5",
        ]:
            self.assertTrue(discord.expect(BOB, words).png.startswith(b"\x89PNG\r\n"))
        discord.expect(CHANNEL, f"<@{ANN}> wins")
        self.assertGreater(len({post.png for post in discord.at(BOB)}), len(script))
        self.assertEqual({str(post.allowed_mentions) for post in discord.posts}, {"{'parse': []}"})
        server.wait_for_log(f"Match 1 of christmas is over: discord:{ANN} wins")
        server.stop()
        self.assertNotRegex(server.log(), f"Traceback|#error|Unclosed|{TOKEN}")

    def test_closed_direct_messages_and_missing_permissions(self):
        discord = self.discord
        self.serve()
        discord.permissions = set()
        discord.write(ANN, f"!!challenge <@{BOB}>")
        discord.expect(ANN, "your challenge is off")
        discord.permissions, discord.closed_direct = {"send"}, {BOB}
        self.challenge("ranked size=13")
        discord.expect(CHANNEL, f"I cannot send <@{BOB}> direct messages")
        discord.expect(CHANNEL, "G ann (Grinch)")
        discord.write(ANN, "m")
        discord.expect(CHANNEL, f"<@{ANN}> starts on m13")

    def test_a_wrong_token_is_explained(self):
        self.assertIsNone(self.serve("wrong", until="Discord refused the token").process.poll())

    def test_a_missing_intent_is_explained(self):
        self.discord.allowed_intents = ~(1 << 15)
        self.assertIsNone(self.serve(until="turn on Message Content Intent").process.poll())

    def test_a_missing_token_or_reactor_stops_the_start(self):
        for token, cause in [("", "XATRO_DISCORD_TOKEN=..."), (TOKEN, "asyncio reactor:")]:
            command = "-P", LAUNCHER, self.discord.port, "-n", "xatrobots", "--pb=0", "--web=0"
            ended = run(scratch(self), "python", *command, "--discord", XATRO_DISCORD_TOKEN=token)
            self.assertEqual(ended.returncode, 1)
            self.assertIn(f"{cause} twistd -n --reactor=asyncio xatrobots --discord", ended.stderr)

"""Bots in processes of their own."""

import json
import os
from contextlib import redirect_stdout
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.practice.bots import CAPTAIN, RARER, SOUND, write
from tests.processes import scratch, wait_until
from xatro.catalog import find_game
from xatro.engine import derive_seed
from xatro.practice.entrants import find_entrant
from xatro.practice.isolation.messages import Limits
from xatro.practice.match import play_match, team_names
from xatro.practice.referee import Job, Rules, close_fork_server, referee


class RefereeTests(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch(self)
        self.addCleanup(close_fork_server)

    def bot(self, code, name="bot"):
        return write(self.folder, f"{name}.py", code)

    def play(self, *bots, game="battleboard", seed=5, save=False, **limits):
        kind = find_game(game)
        seats = dict(zip(team_names(bots), (find_entrant(kind, bot) for bot in bots), strict=True))
        return referee(Job(Rules.of(kind, {}, Limits(**limits)), seats, seed, save))

    def test_a_seed_gives_the_same_match_as_in_one_process(self):
        careless = """
            import random
            SKIPPED = random.randrange(3)
            def play(turn):
                print("thinking")
                return random.choice(turn.legal[SKIPPED:] or turn.legal)
        """
        careless, captain = self.bot(careless), self.bot(CAPTAIN, "captain")
        for game, *bots in [
            ("battleboard", careless, careless),
            ("christmas", "strong", careless),
            ("gridhack", "random", "random"),
            ("raiinet", "random", "random"),
            ("xatrobots", captain, captain),
        ]:
            with redirect_stdout(None):
                here = play_match(find_game(game), bots, seed=5)
            there = self.play(*bots, game=game, save=True)
            self.assertEqual((there.digest, there.failures), (here.world.log.digest(), {}), game)

    def test_each_failure_loses_the_match_and_says_where(self):
        for name, (code, reason, words) in RARER.items():
            seconds = 0.1 if reason == "out-of-time" else 10
            played = self.play(self.bot(code), "random", move_seconds=seconds, memory_mb=200)
            self.assertEqual(played.outcome.ranking, (("random",), ("bot",)), name)
            failure = played.failures["bot"]
            self.assertEqual((list(played.failures), failure.reason), (["bot"], reason), name)
            self.assertIn(words, failure.traceback)
            self.assertLess(len(str(failure).encode()), 200_000)

    def test_small_delays_add_up_to_the_match_limit(self):
        slow = self.bot("""
            import time
            def play(turn):
                end = time.process_time() + 0.02
                while time.process_time() < end:
                    pass
                return turn.legal[0]
        """)
        played = self.play(slow, slow, game="christmas", match_seconds=0.05)
        self.assertEqual(played.outcome.reason, "out-of-time")

    def test_work_that_is_too_hard_costs_only_the_bot(self):
        dreamer = self.bot("async def play(team):\n    await team.solve((b'', 1, 10**40))")
        played = self.play(dreamer, self.bot(CAPTAIN, "b"), game="xatrobots", move_seconds=0.2)
        self.assertEqual(
            played.outcome.plain(), {"ranking": [["b"], ["bot"]], "reason": "out-of-time"}
        )

    def test_an_object_in_a_call_is_refused_as_anywhere_else(self):
        code = """
            async def play(team):
                await (await team.bot()).waitForPhase(object())
        """
        played = self.play(self.bot(code), self.bot(CAPTAIN, "b"), game="xatrobots")
        self.assertIn("bad-arguments", played.failures["bot"].message)

    def test_only_the_end_of_the_output_is_kept(self):
        code = f"import os\nprint('x' * 10**6)\nos.write(2, b'last')\n{SOUND}"
        played = self.play(self.bot(code), "random")
        self.assertEqual(played.failures, {})
        self.assertEqual(played.outputs["bot"][-6:], "x\nlast")
        self.assertLess(len(played.outputs["bot"]), 20_000)

    def test_a_process_holds_nothing_of_the_match_or_of_earlier_ones(self):
        code = """
            import gc, json, os, sys
            def play(turn):
                gc.unfreeze()
                kinds = {type(each).__name__ for each in gc.get_objects()}
                told = [sys.argv, os.environ.get("XATRO_TOKEN")]
                print(json.dumps([list(kinds), told, "json.tool" in sys.modules]))
                __import__("json.tool")
                return "resign"
        """
        self.patch(os, "environ", {**os.environ, "XATRO_TOKEN": "the-token"})
        for _ in range(2):
            output = self.play(self.bot(code), "random", seed=987654321).outputs["bot"]
            kinds, _, leftover = json.loads(output)
            self.assertIn("Turn", kinds)
            self.assertEqual({"World", "Chance", "Job", "Header"} & set(kinds), set())
            self.assertFalse(leftover)
            for secret in "987654321", derive_seed(987654321, "match").hex(), "the-token":
                self.assertNotIn(secret, output)

    def test_what_a_bot_starts_ends_with_its_match(self):
        code = """
            import subprocess
            print(subprocess.Popen(["sleep", "30"]).pid)
            def play(turn):
                return "resign"
        """
        status = Path("/proc", self.play(self.bot(code), "random").outputs["bot"].strip(), "stat")

        def ended():
            try:
                return ") Z " in status.read_text()
            except OSError:
                return True

        self.assertTrue(wait_until(ended, "the bot's child to end"))

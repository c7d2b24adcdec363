"""The bot library as a bot's author meets it, in offline matches."""

import asyncio
import contextlib
import random
import sys
from hashlib import sha1
from importlib import import_module
from io import StringIO
from pathlib import Path
from textwrap import dedent

from twisted.trial.unittest import SynchronousTestCase

from tests.guessing import Guessing
from tests.practice.bots import write
from tests.processes import scratch
from xatro.client import Refused
from xatro.client.loading import BadBot, load_bot
from xatro.client.work import MAX_SHA
from xatro.engine import PUBLIC
from xatro.games.xatrobots import Xatrobots
from xatro.practice.match import play_match


def play(*bots, seed=0, **settings):
    return play_match(Guessing, bots, seed=seed, settings={"rigged": 9, **settings})


def low(turn):
    return "guess 1"


class Turns(SynchronousTestCase):
    def test_a_turn_has_the_bots_own_view_its_news_its_memory_and_its_time(self):
        turns = []

        def bot(turn):
            turns.append(turn)
            turn.memory["count"] = turn.memory.get("count", 0) + 1
            turn.view["guessed"].append("scribble")
            return f"guess {turn.memory['count'] * 3}"

        result = play(bot, low, bank_seconds=5, increment_seconds=2)
        self.assertEqual((result.outcome.ranking, result.failures), ((("bot",), ("low",)), {}))
        self.assertEqual(result.world.state.guessed, [3, 1, 6, 1, 9])
        self.assertEqual(
            [(t.number, round(t.seconds_left)) for t in turns], [(1, 5), (3, 7), (5, 9)]
        )
        self.assertEqual(turns[0].view["numbers"], {"bot": 9})
        cursors = [told["cursor"] for turn in turns for told in turn.events]
        self.assertEqual(cursors, list(range(1, len(cursors) + 1)))

    def test_a_bot_is_told_of_the_turns_that_it_missed(self):
        missed = []

        def bot(turn):
            missed.extend(turn.missed)
            return "guess 1"

        # Less than a round trip, so that most answers come too late.
        result = play(bot, low, turn_seconds=0.0007, max_turns=400)
        stream = result.world.log.stream(PUBLIC)
        real = [t["turn"] for t in stream if t["type"] == "turn-missed" and t["team"] == "bot"]
        self.assertEqual((result.failures, missed[:20]), ({}, real[:20]))
        self.assertEqual(len(real[:20]), 20)

    def test_a_seed_repeats_a_match_even_for_a_bot_that_uses_the_random_module(self):
        def careless(turn):
            return random.choice(turn.legal)

        digests = [
            play(careless, "random", seed=s, highest=99).world.log.digest() for s in (1, 1, 2)
        ]
        self.assertEqual([digest == digests[0] for digest in digests], [True, True, False])

    def test_a_bug_in_the_game_voids_the_match_and_is_not_the_bots_failure(self):
        self.patch(Guessing, "guess", lambda *arguments: 1 / 0)
        result = play(low, low)
        self.assertEqual((str(result.outcome), result.failures), ("no result (void)", {}))
        self.assertIn("ZeroDivisionError", result.bugs[0])

    def test_with_three_teams_the_others_play_on_after_a_crash(self):
        result = play(low, lambda turn: 1 / 0, "random")
        self.assertEqual(result.outcome.ranking, (("random",), ("low",), ("lambda",)))


class Teams(SynchronousTestCase):
    def run_bot(self, bot):
        result = play(bot, low)
        self.assertEqual(result.failures, {})
        return result

    def test_gather_sleep_and_now(self):
        seen = []

        async def bot(team):
            async def nap(seconds):
                await team.sleep(seconds)
                seen.append(round(team.now()))
                return seconds

            me = await team.bot()
            seen.append(await team.gather(nap(7), nap(2), me.waitForPhase("Turn")))
            seen.append(await team.gather())
            await me.guess(number=9)
            seen.append((await me.waitForOutcome())["reason"])

        self.run_bot(bot)
        self.assertEqual(seen, [2, 7, [7, 2, "Turn"], [], "guessed"])

    def test_a_refusal_is_an_ordinary_exception_that_cancels_the_rest_of_a_gather(self):
        seen = []

        async def bot(team):
            async def forever():
                try:
                    await team.sleep(10)
                    seen.append("woke")
                finally:
                    seen.append("cancelled")

            me = await team.bot()
            try:
                await team.gather(forever(), me.guess(99))
            except Refused as refused:
                seen.append(refused.code)
            await team.sleep(20)

        self.run_bot(bot)
        self.assertEqual(seen, ["cancelled", "too-high"])

    def test_solve(self):
        solutions = []

        async def bot(team):
            await team.bot()
            solutions.append(await team.solve({"n": b"abc", "d": 10, "S": 200_000}))
            solutions.append(await team.solve((b"abc", 10, 200_000)))

        self.run_bot(bot)
        self.assertEqual(solutions[0], solutions[1])
        value = int(sha1(b"abc" + solutions[0]).hexdigest(), 16)
        self.assertGreater(value, 199_990 * (MAX_SHA // 200_000))

    def test_a_refusal_that_is_never_awaited_is_reported_and_one_awaited_late_is_not(self):
        async def bot(team):
            me = await team.bot()
            late, _forgotten = me.guess("late"), me.nonsense()
            await team.sleep(1)
            with contextlib.suppress(Refused):
                await late

        with contextlib.redirect_stderr(StringIO()) as output:
            self.run_bot(bot)
        self.assertRegex(output.getvalue(), r"\Abot: .* never awaited .*'nonsense'.*\n\Z")

    def test_a_polling_bot_still_moves_the_clock(self):
        async def poller(team):
            me = await team.bot()
            while True:
                await me.phase()

        self.assertEqual(play(poller, low, bank_seconds=1).outcome.reason, "out-of-time")

    def test_a_bot_that_never_joins_is_absent(self):
        async def idle(team):
            pass

        self.assertEqual(str(play(idle, low).outcome), "low wins (absent)")

    def test_a_background_tasks_error_is_not_lost(self):
        async def bot(team):
            async def broken():
                raise KeyError("lost")

            await team.bot()
            team.spawn(broken())
            await team.sleep(5)

        self.assertEqual(play(bot, low).failures["bot"].message, "KeyError: 'lost'")

    def test_asyncio_gets_an_error_that_names_what_to_use(self):
        for seconds in (0, 1):

            async def bot(team, seconds=seconds):
                await asyncio.sleep(seconds)

            message = play(bot, low).failures["bot"].message
            self.assertIn("team.gather, team.sleep, team.now, team.random and team.solve", message)


class Files(SynchronousTestCase):
    def file(self, text):
        path = scratch(self) / "mine.py"
        path.write_bytes(text.encode())
        return str(path)

    def test_a_crash_gives_the_file_line_turn_and_what_was_legal(self):
        path = self.file("def play(turn):\n    x = 3 - turn.number\n    return f'guess {2 // x}'\n")
        result = play(path, low)
        failure = result.failures["mine"]
        self.assertEqual((failure.file, failure.line, failure.turn), (path, 3, 3))
        self.assertRegex(str(failure), r"line 3, turn 3: ZeroDivisionError.*\nLegal: guess 1, ")
        self.assertNotIn("xatro/client", str(failure))
        self.assertEqual(str(result.outcome), "low wins (crashed)")

    def test_a_refused_line_a_missing_return_and_an_exit(self):
        for body, reason, words in [
            (
                "return 'guess 10'",
                "illegal-move",
                "line 3, turn 1: 'guess 10' was refused: too-high",
            ),
            ("turn.legal[0]", "illegal-move", "play returned None"),
            ("raise SystemExit(3)", "crashed", "line 3, turn 1: SystemExit"),
        ]:
            result = play(self.file(f"def play(turn):\n\n    {body}\n"), low)
            self.assertEqual(result.outcome.reason, reason)
            self.assertIn(words, str(result.failures["mine"]))

    def test_a_file_from_a_windows_editor_and_two_copies_that_share_nothing(self):
        text = "\ufeffn = 0\r\ndef play(turn):\r\n  global n\r\n  n += 3\r\n  return f'guess {n}'"
        path = self.file(text)
        result = play(path, path)
        self.assertEqual(result.teams, ["mine", "mine-2"])
        self.assertEqual(result.world.state.guessed, [3, 3, 6, 6, 9])

    def two_files(self, brain, bot="import brain\nplay = brain.play\n"):
        path = self.file(bot)
        Path(path).with_name("brain.py").write_text(brain)
        return path

    def test_each_bot_has_its_own_copy_of_the_modules_beside_it(self):
        counting = "n = 0\ndef play(turn):\n  global n\n  n += {}\n  return f'guess {{n}}'"
        late = "def play(turn):\n  import brain\n  return brain.play(turn)"
        threes, twos = self.two_files(counting.format(3)), self.two_files(counting.format(2), late)
        self.assertEqual(play(threes, twos).world.state.guessed, [3, 2, 6, 4, 9])
        self.assertEqual(play(threes, threes).world.state.guessed, [3, 3, 6, 6, 9])
        self.assertEqual(play(twos, threes).world.state.guessed, [2, 3, 4, 6, 6, 9])
        self.assertNotIn("brain", sys.modules)

    def test_a_bot_that_adds_to_its_path_does_not_add_to_its_rivals(self):
        bot = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\nfrom brain import *"
        first = self.two_files("play = lambda turn: 'guess 1'", bot)
        second = self.two_files("play = lambda turn: 'guess 9'")
        self.assertEqual(play(first, second, max_turns=2).world.state.guessed, [1, 9])

    def test_a_script_beside_one_version_has_imported_that_ones_modules(self):
        new = self.two_files("play = lambda turn: 'guess 1'")
        old = self.two_files("play = lambda turn: 'guess 9'")
        self.patch(sys, "path", [str(Path(new).parent), *sys.path])
        self.assertEqual(play(new, old, max_turns=2).world.state.guessed, [1, 9])
        brain = import_module("brain")
        self.addCleanup(sys.modules.pop, "brain")
        brain.play = lambda turn: "guess 2"
        self.assertEqual(play(new, old, max_turns=2).world.state.guessed, [2, 9])
        self.assertIs(sys.modules["brain"], brain)

    def test_a_folder_that_a_bot_adds_to_its_path_and_its_own_classes_are_its_own(self):
        bot = """
            import os, pickle, sys
            sys.path.append(os.path.join(os.path.dirname(__file__), "lib"))
            from far import LINE
            class Mine: pass
            def play(turn): return pickle.dumps(Mine()) and LINE
        """
        bots = [self.file(dedent(bot)) for _ in range(2)]
        for path, number in zip(bots, (1, 9), strict=True):
            write(Path(path).parent, "lib/far.py", f"LINE = 'guess {number}'")
        self.assertEqual(play(*bots, max_turns=2).world.state.guessed, [1, 9])

    def test_a_crash_in_a_module_beside_the_bot_names_that_module(self):
        bot = "import brain\ndef play(turn):\n  return brain.think()"
        path = self.two_files("\ndef think(): 1 / 0", bot)
        failure = play(path, low).failures["mine"]
        self.assertEqual((failure.file, failure.line), (path.replace("mine.py", "brain.py"), 2))

    def test_a_file_that_cannot_play_gets_one_line(self):
        for game, text, words in [
            (Guessing, "x = 1", "no function named play; add `def play(turn):`"),
            (Guessing, "async def play(turn): pass", "is written `def play(turn):`"),
            (Guessing, "def play(): pass", "is written `def play(turn):`"),
            (Xatrobots, "def play(team): pass", "is written `async def play(team):`"),
            (Guessing, "\ndef play(turn) pass", "line 2: SyntaxError"),
            (Guessing, "\n\nimport nothing_here", "line 3: ModuleNotFoundError"),
        ]:
            (line,) = self.assertRaises(
                BadBot, load_bot, game, self.file(text)
            ).sentence.splitlines()
            self.assertIn(words, line)
        self.assertIn("are random", self.assertRaises(BadBot, load_bot, Guessing, "nope").sentence)

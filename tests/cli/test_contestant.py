"""`xatro join` in a contest, over the real wire to a server on the rig."""

import io
from contextlib import redirect_stderr, redirect_stdout

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from tests.host.contest.hall import GRACE, Hall
from xatro.cli import contestant
from xatro.client.online.connection import Connection
from xatro.client.program import Program
from xatro.client.watchdog import Watchdog
from xatro.engine import Refusal

WORKS = "def play(turn):\n    return turn.legal[0]\n"
RAISES = "def play(turn):\n    raise KeyError('secret plan')\n"


class Contestants(SynchronousTestCase):
    def setUp(self):
        self.hall = Hall(self, "ab", absent="ab")
        self.rig, self.clock = self.hall.rig, Clock()
        self.said, self.ended = io.StringIO(), {}
        self.write("a", WORKS)
        self.write("b", WORKS)
        self.addCleanup(self.kill_server)

    def kill_server(self):
        with redirect_stderr(self.said):
            self.rig.kill()

    def write(self, name, source):
        (self.rig.folder / f"{name}.py").write_text(source)

    def join(self, team, target="contest"):
        async def connect():
            connection = await Connection.to(self.clock, self.rig)
            return connection, await connection.as_team(team, self.rig.tokens[team])

        def wrap(game, play, seed):
            return Program(play, team, seed)

        bot = str(self.rig.folder / f"{team}.py")
        playing = contestant.Contestant(self.clock, connect, team, bot, wrap).play(target)
        Deferred.fromCoroutine(playing).addBoth(lambda end: self.ended.update({team: end}))

    def run_for(self, seconds):
        with redirect_stdout(self.said), redirect_stderr(self.said):
            for _ in range(int(2 * seconds)):
                self.clock.advance(0.5)
                if self.rig.running:
                    self.rig.clock.advance(0.5)
                    self.rig.flush()
                    while any(c.getTime() <= self.clock.seconds() for c in self.clock.calls):
                        self.clock.advance(0)
                        self.rig.flush()

    def finals(self, rounds=1, again=False):
        self.hall.do("startFinals", "christmas", {"max_turns": 4}, rounds, 0, GRACE, again)
        self.run_for(3)
        return self.hall.reasons()

    def test_it_waits_through_a_long_stop_of_the_server_and_goes_home_at_the_close(self):
        self.join("a")
        self.join("b", "christmas")
        self.run_for(1)
        self.kill_server()
        self.run_for(700)
        self.hall.restart()
        self.assertEqual(self.finals(2), ["max-turns"] * 2)
        self.hall.do("closeContest")
        self.run_for(1)
        self.assertEqual(self.ended, {"a": None, "b": None})
        for words in ["Waiting for the organiser", "Connected again", "Match 2 against a: a draw"]:
            self.assertIn(words, self.said.getvalue())

    def test_each_match_loads_the_file_and_its_modules_afresh(self):
        self.write("a", "from tactics_of_a import play\n")
        self.write("tactics_of_a", RAISES)
        self.join("a")
        self.join("b")
        self.assertEqual(self.finals(), ["crashed"])
        self.assertIn("KeyError: 'secret plan'", self.hall.do("contest")["teams"]["a"]["detail"])
        self.assertNotIn("secret", repr(self.hall.report()))
        self.write("tactics_of_a", WORKS)
        self.assertEqual(self.finals(again=True), ["max-turns"])

    def test_a_file_that_will_not_load_costs_one_match_and_then_waits_to_be_mended(self):
        self.join("a")
        self.join("b")
        self.finals()
        self.write("a", "def play(turn)")
        self.assertEqual(self.finals(3, again=True), ["failed-to-load"])
        failing = self.hall.report()["teams"]["a"]["failing"]
        self.assertEqual(failing, "failed-to-load (SyntaxError)")
        self.write("a", WORKS)
        self.run_for(3)
        self.assertEqual(self.hall.reasons(), ["failed-to-load", "max-turns", "max-turns"])

    def test_a_bot_that_keeps_hanging_is_interrupted_and_then_sits_out(self):
        self.patch(contestant, "Watchdog", lambda program: Watchdog(program, 0.2))
        self.patch(contestant, "STUCK_MATCHES", 2)
        self.write("a", "async def play(team):\n    for _ in range(10**10):\n        pass\n")
        self.join("a")
        self.join("b")
        self.assertEqual(self.finals(4), ["out-of-time"] * 2)
        self.assertIn("Waiting for you to mend", self.said.getvalue())
        self.assertIn("without returning", self.hall.do("contest")["teams"]["a"]["detail"])
        self.run_for(GRACE + 1)
        self.assertIn("Match 4 against a: b wins (out-of-time), by forfeit.", self.said.getvalue())

    def test_a_bot_for_another_game_is_told_so(self):
        self.join("a", "battleboard")
        self.finals()
        self.assertIn("game is christmas", self.ended["a"].value.sentence)

    def test_a_second_program_for_a_team_replaces_the_first(self):
        self.join("a")
        self.run_for(1)
        self.join("a")
        self.run_for(1)
        self.assertEqual((self.ended["a"].type, self.ended["a"].value.code), (Refusal, "replaced"))

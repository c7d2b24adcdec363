"""Nothing leaves before its commit, and memory is what the journal says after any fault."""

import gc
import sqlite3
import weakref
from contextlib import closing

from twisted.trial.unittest import SynchronousTestCase

from tests.guessing import Guessed, Guessing
from tests.rig import Heard, Rig, disk_full, result_of
from xatro.engine import GameBug, Refusal


class Buggy(Guessing):
    name = "buggy"

    def guess(self, number):
        if number == 2:
            self.emit(Guessed(self.mover, number))
            raise OSError("/secret/path")
        if number == 3:
            return self.emit(Guessed(self.mover, object()))
        return super().guess(number)

    def on_turn_missed(self):
        raise KeyError


class HostTestCase(SynchronousTestCase):
    def refusal(self, code, function, *args, **kwargs):
        refusal = self.assertRaises(Refusal, function, *args, **kwargs)
        self.assertEqual(refusal.code, code, str(refusal))
        return refusal.sentence


class Committing(HostTestCase):
    def setUp(self):
        self.rig = Rig(self)
        self.red, self.blue = self.rig.match(rigged=9)

    def test_answers_reads_waits_and_events_are_held_for_the_commit(self):
        rig, heard, watched = self.rig, Heard(), Heard()
        blue = rig.call(rig.door("blue"), "join", "1", "captain", heard)
        woken = rig.send(blue, "waitForPhase", "Turn")
        move = rig.send(self.red, "guess", 1)
        read = rig.send(blue, "view")
        refused = rig.send(self.red, "guess", 1)
        listed = rig.send(rig.door(), "matches")
        rig.send(rig.door(), "watch", "1", watched)
        self.assertEqual([woken, move, read, refused, listed, heard.told], [[]] * 6)
        self.assertNotIn("guessed", [told["type"] for told in watched.told])
        rig.clock.advance(0)
        self.assertEqual([woken, move, read[0]["guessed"]], [["Turn"], [False], [1]])
        self.assertEqual([told["type"] for told in heard.told], ["guessed", "turn-began"])
        self.assertEqual(watched.told[-1]["type"], "turn-began")

    def test_one_commit_covers_every_match(self):
        rig = self.rig
        other, _ = rig.match(rigged=9)
        before = rig.journal.commits
        answers = rig.send(self.red, "guess", 1), rig.send(other, "guess", 1)
        rig.clock.advance(0)
        self.assertEqual((answers, rig.journal.commits - before), (([False], [False]), 1))

    def test_a_numbered_call_gets_its_first_answer_even_after_a_restart_and_the_end(self):
        rig = self.rig
        for _ in range(2):
            self.assertIs(rig.call(self.red, "guess", 1, call_number=5), False)
        self.assertIs(rig.call(self.blue, "guess", 9, call_number=5), True)
        rig.restart()
        blue = rig.call(rig.door("blue"), "join", "1")
        self.assertIs(rig.call(blue, "guess", 9, call_number=5), True)
        self.assertEqual(rig.call(blue, "view")["guessed"], [1, 9])
        self.refusal("bad-arguments", rig.call, blue, "phase", call_number=True)

    def test_downtime_counts_on_no_clock(self):
        rig = self.rig
        rig.clock.advance(10)
        rig.call(self.red, "guess", 1)
        rig.restart()
        blue = rig.call(rig.door("blue"), "join", "guessing")
        view = rig.call(blue, "view")
        self.assertEqual((view["match"], view["clock"], view["seconds_left"]), ("1", 10, 30))
        outcome = rig.send(blue, "waitForOutcome")
        rig.clock.advance(29.9)
        self.assertEqual(outcome, [])
        rig.clock.advance(0.2)
        self.assertEqual(outcome, [{"ranking": [["red"], ["blue"]], "reason": "out-of-time"}])

    def test_a_finished_match_leaves_memory(self):
        self.rig.call(self.red, "resign")
        match = weakref.ref(self.red.match)
        for connection in self.rig.reception.connections():
            connection.drop("")
        del self.red, self.blue
        gc.collect()
        self.assertIsNone(match())
        self.rig.restart()
        self.assertEqual(self.rig.host.live, {})

    def test_a_slow_listener_catches_up_from_its_cursor(self):
        rig, heard = self.rig, Heard()
        red, blue = rig.match(rigged=9)
        red = rig.call(rig.door("red"), "join", "2", "captain", heard)
        heard.willing = False
        for _ in range(200):
            rig.call(red, "guess", 1)
            rig.call(blue, "guess", 1)
        heard.willing = True
        rig.clock.advance(1)
        first = heard.told[0]["cursor"]
        self.assertEqual([told["cursor"] for told in heard.told], list(range(first, first + 800)))
        self.assertEqual(rig.call(red, "history", first - 1), heard.told[:500])


class StorageFaults(HostTestCase):
    def setUp(self):
        self.rig = Rig(self, Buggy)
        self.red, self.blue = self.rig.match(rigged=9)

    def mend(self):
        self.rig.journal.before_commit = lambda: None

    def test_a_failed_commit_refuses_all_that_it_held_and_then_mends(self):
        rig, heard = self.rig, Heard()
        rig.call(rig.door(), "watch", "1", heard)
        before, told = repr(self.red.match.world.state), len(heard.told)
        rig.journal.before_commit = disk_full
        answers = [
            rig.send(self.red, "guess", 9, call_number=1),
            rig.send(self.blue, "outcome"),
            rig.send(rig.door("green"), "join", "guessing"),
        ]
        rig.clock.advance(0)
        for answer in answers:
            self.refusal("storage-failed", result_of, answer)
        self.assertEqual((repr(self.red.match.world.state), len(heard.told)), (before, told))
        self.assertEqual(list(rig.host.live), ["1"])
        self.mend()
        self.assertIs(rig.call(self.red, "guess", 1, call_number=1), False)
        rig.restart()
        self.assertEqual(rig.host.live["1"].world.state.guessed, [1])

    def test_nobody_runs_out_of_time_while_the_disk_is_full(self):
        rig = self.rig
        rig.journal.before_commit = disk_full
        for _ in range(20):
            rig.clock.advance(7)
            rig.send(self.red, "guess", 1)
            rig.clock.advance(0)
        self.mend()
        self.assertIs(rig.call(self.red, "guess", 1), False)

    def test_a_damaged_match_is_set_aside_and_the_others_run(self):
        rig = self.rig
        for _ in range(3):
            rig.match(rigged=9)
        rig.kill()
        with closing(sqlite3.connect(rig.folder / "journal.sqlite")) as database, database:
            database.execute("UPDATE entries SET events = '[{' WHERE match = 1 AND seq = 0")
            database.execute("DELETE FROM entries WHERE match = 2 AND seq = 0")
            database.execute("UPDATE matches SET header = 'x' WHERE id = 3")
        rig.start()
        for id in "123":
            self.refusal("match-damaged", rig.call, rig.door("red"), "join", id)
        self.assertIs(rig.call(rig.call(rig.door("red"), "join", "4"), "guess", 1), False)
        self.assertEqual(rig.call(rig.door("red"), "create", "guessing"), "5")

    def test_a_handlers_bug_undoes_its_own_step_only(self):
        rig = self.rig
        red, blue = rig.match("buggy", rigged=9)
        waiting = rig.send(red, "guess", 1)
        for number in (2, 3):
            self.assertNotIn("secret", self.refusal("game-bug", rig.call, blue, "guess", number))
        self.assertEqual((waiting, rig.call(blue, "view")["guessed"]), ([False], [1]))
        self.assertIs(rig.call(blue, "guess", 9), True)
        self.assertEqual(len(self.flushLoggedErrors(GameBug)), 2)

    def test_a_match_that_keeps_crashing_is_void(self):
        red, _ = self.rig.match("buggy")
        for _ in range(self.rig.limits.crashes_per_match):
            self.refusal("game-bug", self.rig.call, red, "guess", 2)
        self.assertEqual(self.rig.call(red, "outcome")["reason"], "void")
        self.flushLoggedErrors(GameBug)

    def test_a_timers_bug_voids_its_match_only(self):
        red, _ = self.rig.match("buggy", turn_seconds=1)
        self.rig.clock.advance(2)
        self.assertEqual(self.rig.call(red, "outcome"), {"ranking": [], "reason": "void"})
        self.assertIsNone(self.rig.call(self.red, "outcome"))
        self.assertEqual(len(self.flushLoggedErrors(GameBug)), 1)

    def test_a_storm_of_timers_slows_its_own_clock_only(self):
        red, _ = self.rig.match(turn_seconds=1e-6, max_turns=100_000)
        waiting = self.rig.send(red, "waitForOutcome")
        self.rig.clock.advance(5)
        self.assertLess(self.rig.call(red, "view")["turn"], 1000)
        self.assertEqual(waiting, [])

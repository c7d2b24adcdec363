"""Finished matches: they leave nothing behind, and reading one back holds nobody up."""

import gc
import weakref

from twisted.trial.unittest import SynchronousTestCase

from tests.rig import Heard, Peer, Rig
from xatro.engine import Refusal
from xatro.host.archive import EVENTS_AT_ONCE


class LeavingNothing(SynchronousTestCase):
    def setUp(self):
        self.rig = Rig(self)

    def test_an_avatar_released_while_it_listens_or_waits_goes_with_the_end(self):
        rig = self.rig
        red, blue, heard = rig.door("red"), rig.door("blue"), Heard()
        listening = rig.call(red, "join", "guessing", "captain", heard)
        waiting = rig.call(blue, "join", "guessing")
        outcome = rig.send(waiting, "waitForOutcome")
        listening.release()
        waiting.release()
        rig.call(rig.door("organiser"), "voidMatch", "1")
        self.assertEqual((outcome[0]["reason"], heard.told[-1]["type"]), ("void", "match-ended"))
        self.assertEqual((red.session.avatars, blue.session.avatars), (set(), set()))

    def test_the_log_is_freed_without_the_collector(self):
        gc.disable()
        self.addCleanup(gc.enable)
        avatars = self.rig.match()
        self.rig.call(avatars[0], "resign")
        self.assertEqual(self.rig.call(avatars[1], "view")["phase"], "Over")
        log = weakref.ref(avatars[0].match.world.log)
        while avatars:
            avatars.pop().release()
        self.rig.clock.advance(0)
        self.assertIsNone(log())

    def test_the_seating_forgets_seats_given_back_and_never_taken(self):
        rig, organiser = self.rig, self.rig.door("organiser")
        red = rig.door("red")
        for number in range(5):
            rig.call(rig.call(red, "join", rig.call(organiser, "create", "guessing")), "resign")
            rig.call(organiser, "create", "guessing", {}, [f"a{number}", f"b{number}"])
            for id in list(rig.host.live):
                rig.call(organiser, "voidMatch", id)
        self.assertEqual(rig.reception.seating.matches_of("red"), [])
        self.assertEqual(rig.reception.seating._by_team, {"red": {}})

    def test_a_waiting_call_cannot_hold_much(self):
        avatar, _ = self.rig.match()
        names = ["Over"] * 2_000
        refusal = self.assertRaises(Refusal, self.rig.call, avatar, "waitForPhase", *names)
        self.assertEqual(refusal.code, "bad-arguments")


class ReadingBack(SynchronousTestCase):
    def setUp(self):
        rig = self.rig = Rig(self, waiting_reads_per_connection=2)
        red, _ = rig.match()
        for number in range(2 * EVENTS_AT_ONCE):
            rig.send(red, "note", str(number))
        rig.call(red, "guess", 1, call_number=7)
        rig.call(red, "resign")
        self.digest = red.match.world.log.digest()
        rig.restart()

    def test_a_long_match_is_read_over_many_turns_while_others_play(self):
        rig, order = self.rig, []
        mover, _ = rig.match(highest=10_000)
        rig.door("red").call("join", ("1",), None, order.append)
        rig.clock.callLater(0, mover.call, "guess", (1,), None, order.append)
        rig.clock.advance(0)
        guessed, avatar = order
        self.assertIsInstance(guessed, bool)
        self.assertEqual(avatar.match.world.log.digest(), self.digest)
        self.assertIsInstance(rig.call(avatar, "guess", 1, call_number=7), bool)
        self.assertEqual(len(rig.send(rig.door(), "record", "1")), 1)

    def test_only_so_many_calls_may_wait(self):
        guest = self.rig.door()
        answers = [self.rig.send(guest, "match", "1") for _ in range(3)]
        self.rig.clock.advance(0)
        self.assertEqual([answer[0]["stage"] for answer in answers[:2]], ["finished"] * 2)
        self.assertEqual(answers[2][0].code, "too-many-calls")

    def test_a_caller_that_has_gone_takes_no_seat(self):
        peer = Peer(self.rig.reception)
        answers = self.rig.send(self.rig.door("red", peer), "join", "1")
        peer.drop("")
        self.rig.clock.advance(0)
        self.assertEqual((answers, self.rig.host.find("1").avatars), ([], {}))

    def test_damage_is_a_refusal(self):
        with self.rig.journal._database as database:
            database.execute("DELETE FROM entries WHERE seq = 1500")
        refusal = self.assertRaises(Refusal, self.rig.call, self.rig.door(), "record", "1")
        self.assertEqual((refusal.code, self.rig.host.archive.set_aside), ("match-damaged", {1}))

from twisted.trial.unittest import SynchronousTestCase

from tests.guessing import Guessed, Guessing
from tests.table import Table
from xatro.engine import ORGANISER, PAGE_EVENTS, PUBLIC, BotEvent, Event, TeamEvent, Viewer


class Whispered(TeamEvent, frozen=True, tag="whispered"):
    pass


class Nudged(BotEvent, frozen=True, tag="nudged"):
    pass


class Shuffled(Event, frozen=True, tag="shuffled"):
    pass


class Chatty(Guessing):
    events = (*Guessing.events, Whispered, Nudged, Shuffled)


class LogTests(SynchronousTestCase):
    def setUp(self):
        self.table = Table(Chatty)
        self.log = self.table.world.log

    def test_each_viewer_hears_its_own_and_cursors_have_no_gaps(self):
        before = {
            viewer: len(self.log.places(viewer))
            for viewer in (PUBLIC, Viewer("red"), Viewer("red", "red/captain"), ORGANISER)
        }
        self.table.given(Shuffled(), Whispered("red"), Nudged("red/ann"), Guessed("red", 1))
        for (viewer, since), types in zip(
            before.items(),
            [
                ["guessed"],
                ["whispered", "nudged", "guessed"],
                ["whispered", "guessed"],
                ["shuffled", "whispered", "nudged", "guessed"],
            ],
            strict=True,
        ):
            page = self.log.page(viewer, since)
            self.assertEqual(
                [(told["cursor"], told["type"]) for told in page], list(enumerate(types, since + 1))
            )

    def test_pages_join_up(self):
        self.table.given(*(Guessed("red", n) for n in range(2 * PAGE_EVENTS)))
        stream = self.log.stream(PUBLIC)
        self.assertEqual([told["cursor"] for told in stream], list(range(1, len(stream) + 1)))
        self.assertEqual(stream[-1]["number"], 2 * PAGE_EVENTS - 1)
        self.assertEqual(self.log.page(PUBLIC, 3), stream[3 : 3 + PAGE_EVENTS])
        self.assertEqual(self.log.page(PUBLIC, len(stream)), [])
        self.assertEqual(self.log.page(PUBLIC, 2**53), [])

    def test_page_stops_before_events_that_are_not_yet_safe(self):
        safe, heard = len(self.log), self.log.stream(PUBLIC)
        self.table.given(Guessed("red", 1))
        self.assertEqual(self.log.page(PUBLIC, 0, before=safe), heard)
        self.assertEqual(len(self.log.page(PUBLIC, 0)), len(heard) + 1)

    def test_events_carry_their_time(self):
        self.table.wait(2.5)
        self.table.play("guess 1")
        self.assertEqual(self.table.told(type="guessed")[0]["at"], 2.5)

    def test_digest_follows_events_and_times(self):
        def digest(seconds, line):
            table = Table(Guessing)
            table.wait(seconds)
            table.play(line)
            return table.world.log.digest()

        digests = [digest(1, "guess 1"), digest(2, "guess 1"), digest(1, "guess 2")]
        self.assertEqual(len(set(digests)), 3)
        self.assertEqual(digest(1, "guess 1"), digests[0])

"""What the chat gateways share, with no chat at all."""

from contextlib import closing

from twisted.trial.unittest import SynchronousTestCase

from tests.processes import scratch
from tests.rig import Rig, disk_full
from xatro.engine import Refusal
from xatro.games.battleboard import BattleBoard
from xatro.gateways.chat.gateway import ChatGateway
from xatro.gateways.chat.store import ChatStore, Record, Seat
from xatro.gateways.chat.wording import with_names
from xatro.journal import Credentials, DataFolder, SQLiteJournal

SEATS = Seat("test:a", "Ann"), Seat("test:b", "Bob")
RECORD = Record("room", "lobby", SEATS, "test:a", {"turn_seconds": 10})


class Gateway(ChatGateway):
    namespace = "test"
    game = BattleBoard

    def __init__(self, host, store):
        super().__init__(host, store, {"lobby": 60})
        self.heard = {"room": [], "test:a": [], "test:b": []}

    def deliver(self, table, public, private):
        for place, events in {"room": public, **private}.items():
            self.heard[place] += [told["type"] for told in events]

    def lapse(self, table):
        table.close()


class Tables(SynchronousTestCase):
    def setUp(self):
        self.rig = Rig(self)
        self.start()
        self.table = self.gateway.open_table(RECORD)

    def start(self):
        store = ChatStore(self.rig.folder / "chat.sqlite")
        self.addCleanup(store.close)
        self.gateway = Gateway(self.rig.host, store)
        self.gateway.start()
        self.gateway.resume()

    def begin(self):
        self.table.start()
        self.rig.clock.advance(0)

    def test_each_event_reaches_its_own_audience_once_it_is_stored(self):
        self.begin()
        heard = self.gateway.heard
        self.assertEqual(heard["test:a"], ["bot-joined", "cities-dealt"])
        self.assertEqual(heard["room"][-2:], ["order-set", "turn-began"])
        self.assertNotIn("cities-dealt", heard["room"])
        self.rig.journal.before_commit = disk_full
        self.table.play("test:a", "tell test:a lost", lambda _: None)
        self.rig.clock.advance(0)
        self.rig.journal.before_commit = lambda: None
        self.table.play("test:a", "tell test:a kept", lambda _: None)
        self.assertNotIn("told", heard["test:a"])
        self.rig.clock.advance(0)
        self.assertEqual([events.count("told") for events in heard.values()], [0, 1, 0])

    def test_a_paused_lobby_keeps_its_time(self):
        self.rig.clock.advance(50)
        self.gateway.pause()
        self.rig.clock.advance(500)
        self.gateway.resume()
        self.rig.clock.advance(9)
        self.assertTrue(self.table.open)
        self.rig.clock.advance(1)
        self.assertFalse(self.table.open)

    def test_a_paused_match_takes_steps_and_keeps_its_time(self):
        self.begin()
        match = self.table.match
        self.rig.clock.advance(4)
        self.gateway.pause()
        self.rig.clock.advance(5000)
        self.table.play(match.world.state.mover, "pass", lambda _: None)
        self.rig.clock.advance(5000)
        self.gateway.resume()
        self.rig.clock.advance(9)
        self.assertEqual((match.now(), match.world.state.turn), (13, 2))
        self.rig.clock.advance(1)
        self.assertEqual(match.world.state.turn, 3)

    def test_a_table_finds_its_match_after_a_restart_and_repeats_nothing(self):
        self.begin()
        self.rig.restart()
        self.start()
        self.gateway.table_of("test:b").play("test:b", "say hi", lambda _: None)
        self.rig.clock.advance(0)
        self.assertEqual(self.gateway.heard, {"room": ["said"], "test:a": [], "test:b": []})

    def test_a_team_cannot_take_a_table_over_by_copying_its_label(self):
        self.begin()
        self.rig.host.create(BattleBoard, creator="red", label=self.table.label)
        self.rig.clock.advance(0)
        self.rig.restart()
        self.start()
        self.assertEqual(self.gateway.table_of("test:b").match.id, self.table.match.id)

    def test_a_change_that_cannot_be_stored_is_refused_but_a_fact_stands(self):
        self.gateway.store.close()
        self.assertRaises(Refusal, self.table.update, leader="test:b")
        self.assertEqual(self.table.record, RECORD)
        self.table.note(leader="test:b")
        self.assertEqual(self.table.record.leader, "test:b")


class Details(SynchronousTestCase):
    def test_names_are_replaced_once_and_longest_first(self):
        names = {"irc:Al": "irc:Alf", "irc:Alf": "Bo", "irc:[x": "X"}
        self.assertEqual(with_names("irc:Al, irc:Alf, irc:[x", names), "irc:Alf, Bo, X")

    def test_the_store_is_private_and_goes_into_a_backup(self):
        folder, target = DataFolder(scratch(self)), scratch(self) / "copy"
        SQLiteJournal(folder.journal).close()
        Credentials(folder.credentials).close()
        folder.organiser_token.write_text("token")
        with closing(ChatStore(folder.chat)) as store:
            store.save("test:1", RECORD)
            store.save("other:1", RECORD)
            folder.back_up(target)
        with closing(ChatStore(DataFolder(target).chat)) as copy:
            self.assertEqual(copy.load("test:"), {"test:1": RECORD})
        self.assertEqual(folder.chat.stat().st_mode & 0o077, 0)

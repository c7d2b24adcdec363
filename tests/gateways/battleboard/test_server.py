"""The line protocol beside the rest of the server: limits, storage, other gateways, restarts."""

import re
from unittest.mock import patch

from twisted.internet.address import IPv4Address
from twisted.internet.error import ConnectionDone
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase, TestCase

from tests.gateways.battleboard.clients import connect, serve
from tests.processes import Server
from tests.rig import Rig, disk_full
from tests.stock import call, lobbies, log_in
from xatro.gateways.battleboard.player import EARLY_LEAVES, LineFactory, release_line_seats
from xatro.gateways.battleboard.socket import JOIN_SECONDS
from xatro.wire.guard import SLICE_MESSAGES, UNREAD_SECONDS


class OnAFakeClock(SynchronousTestCase):
    def setUp(self):
        self.rig = Rig(self, connections=3)

    def connect(self, *lines):
        player = LineFactory(self.rig.reception).buildProtocol(None)
        player.makeConnection(StringTransport(peerAddress=IPv4Address("TCP", "127.0.0.1", 1)))
        self.send(player, *lines)
        return player

    def send(self, player, *lines):
        player.dataReceived("".join(f"{line}\n" for line in lines).encode())
        self.rig.clock.advance(0)

    def read(self, player):
        lines = player.transport.value().decode().splitlines()
        player.transport.clear()
        return lines

    def game(self):
        """Two players, the mover first."""
        players = [self.connect(f"join {name}") for name in ("ann", "bob")]
        return sorted(players, key=lambda player: "your-move" not in self.read(player))

    def test_connections_count_against_the_servers_limit(self):
        players = [self.connect() for _ in range(4)]
        self.assertEqual([p.transport.disconnecting for p in players], [False] * 3 + [True])

    def test_a_person_has_time_to_type_join(self):
        idle, slow = self.connect(), self.connect()
        self.rig.clock.advance(JOIN_SECONDS - 1)
        self.send(slow, "join ann")
        self.rig.clock.advance(2)
        self.assertTrue(idle.transport.disconnecting)
        self.assertFalse(slow.transport.disconnecting)

    def test_a_flood_gets_one_slice_of_a_turn(self):
        player = self.connect()
        player.dataReceived(b"pass\n" * 1000)
        self.assertEqual(len(self.read(player)), SLICE_MESSAGES)
        self.assertEqual(player.transport.producerState, "paused")
        self.rig.clock.advance(0)
        self.assertEqual(len(self.read(player)), 1000 - SLICE_MESSAGES)
        self.assertEqual(player.transport.producerState, "producing")

    def test_nothing_piles_up_for_a_client_that_does_not_read(self):
        mover, other = self.game()
        other.pauseProducing()
        self.send(other, *["history"] * 100)
        self.send(mover, "say one", "say two")
        self.assertEqual((len(self.read(mover)), self.read(other)), (2, []))
        self.rig.clock.advance(UNREAD_SECONDS)
        self.assertRegex(self.read(mover)[0], "^withdraw ")

    def test_a_long_history_is_unbroken(self):
        mover, other = self.game()
        for _ in range(300):
            self.send(mover, "pass")
            self.send(other, "pass")
        self.read(other)
        write = other.transport.write
        other.transport.write = lambda data: (write(data), other.pauseProducing())
        self.send(other, "history")
        self.send(mover, "say meanwhile")
        other.transport.write = write
        other.resumeProducing()
        self.rig.clock.pump([0, 1])
        words = [line.split()[0] for line in self.read(other)]
        self.assertEqual(words, ["history"] * 1203 + ["history-end", "said"])

    def test_a_failed_commit_changes_nothing_and_a_lost_connection_still_withdraws(self):
        mover, other = self.game()
        self.rig.journal.before_commit = disk_full
        self.send(mover, "pass")
        late = self.connect("join cy", "pass")
        self.assertEqual(
            [line.split()[1] for line in self.read(late)], ["storage-failed", "not-joined"]
        )
        self.assertRegex(" ".join(self.read(mover)), "^error storage-failed .* your-move$")
        other.connectionLost(Failure(ConnectionDone()))
        self.rig.clock.advance(0)
        self.rig.journal.before_commit = lambda: None
        self.rig.clock.advance(1)
        self.assertRegex(self.read(mover)[0], "^withdraw ")

    def test_joining_and_leaving_has_a_limit(self):
        player = self.connect(*(f"join x{n}\nwithdraw" for n in range(EARLY_LEAVES + 2)))
        self.assertRegex(self.read(player)[-2], "^error too-many-joins ")

    def test_a_voided_game_ends_its_turn(self):
        mover, _ = self.game()
        self.rig.call(self.rig.door("organiser"), "voidMatch", "1")
        self.assertRegex("\n".join(self.read(mover)), r"^move-ended \w+ pass\ngame-over$")

    def test_a_team_with_a_line_clients_name_is_told_apart(self):
        player = self.connect("join red")
        self.rig.call(self.rig.door("red"), "join", "battleboard")
        self.assertCountEqual(self.read(player)[1].split(), ["turn-order", "red", "team:red"])

    def test_a_join_finds_the_names_in_use_without_going_through_the_live_matches(self):
        class Unlisted(dict):
            __iter__ = values = items = None

        self.rig = Rig(self)
        self.rig.match("battleboard")
        player = self.connect()
        self.rig.call(self.rig.door("green"), "join", "battleboard")
        with patch.object(self.rig.host, "live", Unlisted(self.rig.host.live.items())):
            self.send(player, "join red", "join green")
            self.assertEqual(self.read(player), ["already-joined"] * 2)
            self.rig.call(self.rig.door("organiser"), "voidMatch", "1")
            self.send(player, "join red")
            self.assertRegex(self.read(player)[0], "^ok ")

    def test_a_name_whose_join_was_not_stored_is_free(self):
        self.rig.journal.before_commit = disk_full
        player = self.connect("join ann")
        self.rig.journal.before_commit = lambda: None
        self.send(player, "join ann")
        self.assertEqual([line.split()[0] for line in self.read(player)], ["error", "ok"])

    def test_a_restart_frees_seats_in_a_game_that_had_not_begun(self):
        self.connect("join ann")
        self.rig.restart()
        release_line_seats(self.rig.host)
        self.assertEqual(self.rig.host.live["1"].world.state.teams, [])


class OnRealSockets(TestCase):
    async def test_piped_input_is_answered_after_it_ends(self):
        _, port = serve(self)
        client = await connect(self, port)
        client.transport.write(b"join ann\nsay hi\nwithdraw\n")
        client.transport.loseWriteConnection()
        self.assertRegex(await client.read(), "^ok ")
        await client.expect("said ann hi", "withdraw ann", None)

    def test_a_line_port_beyond_loopback_closes_registration(self):
        self.assertIn("Registration is closed", Server(self, "--battleboard", "tcp:0").log())

    async def test_a_line_client_meets_a_bot_and_a_restart_abandons_their_match(self):
        server = Server(self, "--battleboard", 0)
        port = int(re.search(r"line protocol is on \S+:(\d+)", server.log())[1])
        ann = await (await connect(self, port)).join("ann")
        [lobby] = await lobbies(self, server.port, "red")
        red = await call(lobby, "join", "battleboard")
        order = (await ann.read()).split()[1:]
        self.assertCountEqual(order, ["ann", "red"])
        if order[0] == "ann":
            await ann.expect("move-started ann", "your-move")
            await ann.send("pass")
            await ann.expect("move-ended ann pass")
        x, y = ann.cities[0]
        self.assertEqual(await call(red, "move", "line:ann", x, y), "HIT")
        await ann.expect("move-started red", f"move-ended red bomb ann {x} {y} HIT")
        await ann.expect("move-started ann", "your-move")
        [(x, y), _] = (await call(red, "view"))["boards"]["red"]["cities"]
        await ann.send(f"move red {x} {y}")
        await ann.expect(f"move-ended ann bomb red {x} {y} HIT")
        server.stop()
        server.start()
        [match] = await call(await log_in(self, server.port), "matches")
        self.assertEqual(match["outcome"], {"ranking": [], "reason": "abandoned"})
        self.assertNotIn("Traceback", server.log())

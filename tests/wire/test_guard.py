"""Each guard on a connection: on a fake clock and network, then on real sockets."""

import gc
import re
import weakref
from select import select

from twisted.internet import endpoints, reactor
from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Factory, Protocol
from twisted.internet.task import Clock, deferLater
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase, TestCase

from tests.processes import scratch
from tests.rig import Link, Rig
from tests.tap.test_service import certify
from xatro.client.online.connection import Connection
from xatro.gateways.pb import PBFactory
from xatro.wire import guard
from xatro.wire.banana import LIST, string, token
from xatro.wire.broker import ROOT, Broker, Remote
from xatro.wire.guard import GuardedBroker

GREETING = string(b"pb")


def calls(name, *arguments):
    """The bytes of one call on the root for each of these tuples."""
    client = Broker(guard.AFTER_LOGIN, is_client=True)
    client.makeConnection(StringTransport())
    for args in arguments:
        Remote(client, ROOT).send(name, args, None, id)
    return client.transport.value()


class Recorded(GuardedBroker):
    """Its own root object, which keeps what it is sent and why it was dropped."""

    def __init__(self, clock):
        super().__init__(clock)
        self.objects[ROOT] = self
        self.heard, self.reasons, self.replies = [], [], []
        self.lost = Deferred()

    def call(self, name, args, kwargs, reply):
        self.heard += args
        if name == "toil":
            self.clock.rightNow += args[0]
        if name == "later":
            self.replies.append(reply)
        else:
            reply(1 / 0 if name == "crash" else self if name == "lend" else args)

    def drop(self, why):
        self.reasons += [why] * self.open
        super().drop(why)

    def connectionLost(self, reason=None):
        super().connectionLost(reason)
        self.lost.callback(None)


class Guarded(SynchronousTestCase):
    def setUp(self):
        self.clock, address = Clock(), IPv4Address("TCP", "127.0.0.1", 1)
        self.server, self.transport = Recorded(self.clock), StringTransport(address, address)
        self.server.makeConnection(self.transport)
        self.server.dataReceived(GREETING)

    def turn(self):
        """Run only the next delayed call; `advance` would run those that it makes too."""
        call = self.clock.calls.pop(0)
        self.assertLessEqual(call.getTime(), self.clock.seconds())
        call.called = 1
        call.func(*call.args)

    def assertDropped(self, words):
        (reason,) = self.server.reasons
        self.assertIn(words, reason)
        self.assertTrue(self.transport.disconnecting)


class Slices(Guarded):
    def test_pipelined_calls_take_turns_in_order_and_are_not_read_meanwhile(self):
        count = 2 * guard.SLICE_MESSAGES + 1
        self.server.dataReceived(calls("echo", *zip(range(count))))
        for slices in (1, 2):
            self.assertEqual(len(self.server.heard), slices * guard.SLICE_MESSAGES)
            self.assertEqual(self.transport.producerState, "paused")
            self.turn()
        self.assertEqual(self.server.heard, list(range(count)))
        self.assertEqual((self.transport.producerState, self.clock.calls), ("producing", []))

    def test_a_slice_ends_when_its_time_is_up(self):
        self.server.dataReceived(calls("toil", *[(0.6 * guard.SLICE_SECONDS,)] * 3))
        self.assertEqual(len(self.server.heard), 2)
        self.turn()
        self.assertEqual(len(self.server.heard), 3)

    def test_a_costly_call_is_followed_by_a_rest(self):
        self.server.dataReceived(calls("toil", (0.05,), (0,)))
        self.clock.advance(0.04)
        self.assertEqual(self.server.heard, [0.05])
        self.clock.advance(0.1)
        self.assertEqual(self.server.heard, [0.05, 0])

    def test_a_rest_has_a_longest_length(self):
        self.server.dataReceived(calls("toil", (3600,), (0,)))
        self.clock.advance(guard.LONGEST_REST_SECONDS)
        self.assertEqual(self.server.heard, [3600, 0])

    def test_answers_released_in_a_burst_wait_for_slices_and_keep_their_order(self):
        self.server.dataReceived(calls("later", (), (), ()))
        self.transport.clear()
        for reply, letter in zip(self.server.replies, (b"A", b"B", b"C"), strict=True):
            reply(letter * guard.BURST_BYTES)
        self.server.dataReceived(calls("echo", (b"D",)))
        self.assertEqual(self.transport.value()[-1:], b"A")
        self.turn()
        self.assertEqual(
            re.findall(rb"([A-D])\1*", self.transport.value()), [b"A", b"B", b"C", b"D"]
        )
        self.assertEqual((self.transport.producerState, self.clock.calls), ("producing", []))

    def test_a_bug_in_the_server_is_logged_and_ends_the_connection(self):
        self.server.dataReceived(calls("crash", (1,), (2,)))
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)
        self.assertDropped("the server failed")
        self.assertEqual(self.server.heard, [1])

    def test_a_lost_connection_leaves_no_timer(self):
        self.server.dataReceived(calls("echo", *[()] * 2 * guard.SLICE_MESSAGES))
        self.server.pauseProducing()
        self.assertEqual(len(self.clock.calls), 2)
        self.server.connectionLost()
        self.assertEqual(self.clock.calls, [])


class Limits(Guarded):
    def test_a_client_that_is_behind_with_its_reading_is_not_served_until_it_catches_up(self):
        self.server.pauseProducing()
        self.server.dataReceived(calls("echo", (1,)))
        self.clock.advance(guard.UNREAD_SECONDS - 1)
        self.assertEqual((self.server.heard, self.transport.producerState), ([], "paused"))
        self.server.resumeProducing()
        self.clock.advance(guard.UNREAD_SECONDS)
        self.assertEqual((self.server.heard, self.transport.producerState), ([1], "producing"))
        self.assertEqual(self.server.reasons, [])

    def test_answers_left_unread_for_too_long(self):
        self.server.pauseProducing()
        self.clock.advance(guard.UNREAD_SECONDS)
        self.assertDropped("unread for 60 seconds")

    def test_too_many_bytes_left_unread_at_one_time(self):
        for _ in range(2):
            self.server.resumeProducing()
            self.server.pauseProducing()
            self.server.write(bytes(guard.UNSENT_BYTES))
        self.assertEqual(self.server.reasons, [])
        self.server.write(b"x")
        self.assertDropped("bytes unread")

    def test_references_never_released(self):
        self.server.dataReceived(calls("lend", *[()] * (guard.REFERENCES - 1)))
        self.clock.advance(0)
        self.assertEqual(self.server.reasons, [])
        self.server.dataReceived(calls("lend", ()))
        self.assertDropped("references")

    def test_a_reference_may_stand_anywhere_in_a_value(self):
        self.server.dataReceived(calls("echo", ([{"deep": self.server}],)))
        self.assertIsInstance(self.server.heard.pop()[0]["deep"], Remote)

    def test_nothing_is_handled_after_a_violation(self):
        self.server.dataReceived(token(10**6, LIST) + calls("echo", (1,)))
        self.assertDropped("items")
        self.assertEqual(self.server.heard, [])


class AtTheGateway(SynchronousTestCase):
    def setUp(self):
        self.rig = Rig(self)
        self.client = Connection(self.rig.clock)
        self.link = Link(self.client, PBFactory(self.rig.reception).buildProtocol(None))
        self.rig.links.append(self.link)
        self.addCleanup(self.link.cut)
        self.rig.flush()

    def wait(self, asked):
        asked = asked if isinstance(asked, Deferred) else Deferred.fromCoroutine(asked)
        self.rig.flush()
        return self.successResultOf(asked)

    def test_messages_are_small_before_the_login(self):
        Remote(self.client, ROOT).send("login", (bytes(guard.BEFORE_LOGIN.bytes),))
        self.rig.flush()
        self.assertFalse(self.link.open)

    def test_a_lost_connection_goes_without_the_collector(self):
        gc.disable()
        self.addCleanup(gc.enable)
        server, transport = PBFactory(self.rig.reception).buildProtocol(None), StringTransport()
        server.makeConnection(transport)
        server.dataReceived(GREETING + calls("login", (self, b"cut short"))[:-9])
        server.connectionLost()
        transport.unregisterProducer()
        gone, server = weakref.ref(server), None
        self.assertIsNone(gone())

    def call(self, name, args, kwargs, reply):
        pass

    def test_messages_are_larger_after_the_login_but_bounded(self):
        guest = self.wait(self.client.as_guest())
        for size, survives in (
            (guard.AFTER_LOGIN.bytes - 100, True),
            (guard.AFTER_LOGIN.bytes, False),
        ):
            guest.send("match", (bytes(size),))
            self.rig.flush()
            self.assertEqual(self.link.open, survives)

    def test_a_listener_gets_nothing_while_its_client_is_behind_and_then_all(self):
        mover, _ = self.rig.match()
        guest, batches = self.wait(self.client.as_guest()), []
        self.call = lambda name, args, kwargs, reply: batches.append(args[0])
        self.wait(self.client.ask(guest, "watch", mover.match.id, self))
        self.link.ends[1].pauseProducing()
        self.rig.call(mover, "guess", 1)
        self.rig.flush()
        self.assertEqual(len(batches), 1)
        self.link.ends[1].resumeProducing()
        self.rig.clock.advance(1)
        self.rig.flush()
        self.assertEqual(batches[1][0]["type"], "guessed")

    def test_a_burst_to_one_connections_listeners_is_spread_over_turns(self):
        self.patch(guard, "BURST_BYTES", 1)
        mover, _ = self.rig.match()
        guest, batches = self.wait(self.client.as_guest()), []
        self.call = lambda name, args, kwargs, reply: batches.append(args[0])
        for _ in range(2):
            self.wait(self.client.ask(guest, "watch", mover.match.id, self))
        self.rig.call(mover, "guess", 1)
        for total in 3, 4:
            self.rig.flush()
            self.assertEqual(len(batches), total)
            self.rig.clock.advance(1)
        self.assertEqual(batches[2], batches[3])


class Reader(Protocol):
    """Keeps all that it is sent."""

    def __init__(self):
        self.data, self.lost = bytearray(), Deferred()

    def dataReceived(self, data):
        self.data += data

    def connectionLost(self, reason):
        self.lost.callback(None)


class RealSockets(TestCase):
    timeout = 30

    async def connect(self, tls=False):
        """A guarded server's end, and a client's that has read the first bytes."""
        listen, dial = "tcp:0:interface=127.0.0.1", "tcp:127.0.0.1:{}"
        if tls:
            folder = scratch(self)
            certify(folder / "server.key", folder / "server.pem")
            listen = f"ssl:0:interface=127.0.0.1:privateKey={folder}/server.key"
            listen += f":certKey={folder}/server.pem"
            dial = "ssl:127.0.0.1:{}"
        server, client = Recorded(reactor), Reader()
        factory = Factory.forProtocol(lambda: server)
        port = await endpoints.serverFromString(reactor, listen).listen(factory)
        self.addCleanup(port.stopListening)
        endpoint = endpoints.clientFromString(reactor, dial.format(port.getHost().port))
        await endpoints.connectProtocol(endpoint, client)
        self.addCleanup(lambda: server.lost)
        self.addCleanup(lambda: client.lost)
        self.addCleanup(lambda: server.drop(""))
        await self.until(lambda: client.data)
        client.data.clear()
        return server, client

    async def until(self, condition):
        while not condition():
            await deferLater(reactor, 0.001)

    async def congest(self, server, client):
        """All that had to be written before the socket's buffers were full."""
        client.transport.pauseProducing()
        written = bytearray()
        while not server.congested:
            for size in 1, 30_000, 7, 70_000:
                data = len(written).to_bytes(4, "big") * size
                server.write(data)
                written += data
            await deferLater(reactor, 0)
        return written

    async def test_a_slow_reader_gets_every_byte_in_order(self):
        for tls in False, True:
            server, client = await self.connect(tls)
            written = bytearray()
            for _ in range(2):
                written += await self.congest(server, client)
                client.transport.resumeProducing()
                while len(client.data) < len(written) - 8:
                    written += (data := len(written).to_bytes(4, "big"))
                    server.write(data)
                    await deferLater(reactor, 0)
            await self.until(lambda c=client, w=written: len(c.data) >= len(w))
            self.assertTrue(client.data == written)
            self.assertEqual((server.congested, server.reasons), (False, []))

    async def test_new_bytes_wait_behind_the_transports_though_the_socket_has_room(self):
        server, client = await self.connect()
        written = await self.congest(server, client)
        while not select([], [server.transport.getHandle()], [], 0)[1]:
            select([client.transport.getHandle()], [], [], 1)
            client.transport.doRead()
        server.write(b"last")
        server.outlet.flush()
        client.transport.resumeProducing()
        await self.until(lambda: len(client.data) > len(written) + 3)
        self.assertTrue(client.data == written + b"last")

    async def test_a_turns_writes_leave_together(self):
        server, client = await self.connect()
        sends, send = [], server.transport.writeSomeData
        server.transport.writeSomeData = lambda data: sends.append(data) or send(data)
        server.write(b"one")
        server.write(b"two")
        await self.until(lambda: client.data == b"onetwo")
        self.assertEqual(sends, [b"onetwo"])

    async def test_a_write_to_a_peer_that_has_gone_ends_the_connection(self):
        server, client = await self.connect()
        server.transport.pauseProducing()
        client.transport.abortConnection()
        while server.open:
            server.write(b"anyone?")
            await deferLater(reactor, 0.001)
        self.assertEqual(server.reasons, [])

    async def test_a_dropped_connection_closes_though_its_client_reads_nothing(self):
        for tls in False, True:
            server, client = await self.connect(tls)
            await self.congest(server, client)
            server.drop("it is a test")
            await self.until(lambda server=server: server.lost.called)
            client.transport.resumeProducing()
            await self.until(lambda client=client: client.lost.called)
            self.assertFalse(server.transport.connected)

    async def test_a_tls_client_that_breaks_the_protocol_is_closed(self):
        server, client = await self.connect(tls=True)
        client.transport.write(GREETING + token(10**6, LIST))
        await self.until(lambda: client.lost.called and server.lost.called)
        self.assertIn("items", server.reasons[0])

"""A client of BattleBoard's line protocol on a real socket, and a server in this process."""

from twisted.internet import reactor
from twisted.internet.defer import Deferred, DeferredQueue
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.task import deferLater
from twisted.protocols.basic import LineOnlyReceiver

from tests.processes import scratch
from tests.rig import FaultyJournal
from xatro.gateways.battleboard.player import LineFactory
from xatro.host import Host, Limits
from xatro.host.lobby.reception import Reception
from xatro.host.lobby.teams import Teams
from xatro.journal import Credentials


class Client(LineOnlyReceiver):
    """It takes only CR LF as a line's end, so every test checks that the server sends that."""

    MAX_LENGTH = 2**20

    def __init__(self, test, ending, split):
        self.closed = Deferred()
        self._test, self._ending, self._split = test, ending, split
        self._lines = DeferredQueue()

    def lineReceived(self, line):
        self._lines.put(line.decode())

    def connectionLost(self, reason):
        self._lines.put(None)
        self.closed.callback(None)

    async def send(self, line):
        data = (line if isinstance(line, bytes) else line.encode()) + self._ending
        # In mid-word, and between CR and LF.
        for piece in (data[:3], data[3:-1], data[-1:]) if self._split else (data,):
            self.transport.write(piece)
            if self._split:
                await deferLater(reactor, 0.001)

    async def read(self):
        return await self._lines.get().addTimeout(20, reactor)

    async def expect(self, *lines):
        self._test.assertEqual([await self.read() for _ in lines], list(lines))

    async def refused(self, line, code):
        await self.send(line)
        self._test.assertEqual((await self.read()).split(" ")[:2], ["error", code], line)

    async def join(self, name):
        await self.send(f"join {name}")
        self.name, self.ok = name, await self.read()
        self._test.assertRegex(self.ok, r"^ok( \d+)+$")
        numbers = list(map(int, self.ok.split()[4:]))
        self.cities = list(zip(numbers[::2], numbers[1::2], strict=True))
        return self


async def connect(test, port, ending=b"\n", split=False):
    endpoint = TCP4ClientEndpoint(reactor, "127.0.0.1", port)
    client = await connectProtocol(endpoint, Client(test, ending, split))
    client.transport.setTcpNoDelay(True)
    test.addCleanup(lambda: client.closed)
    test.addCleanup(client.transport.abortConnection)
    return client


def serve(test, limits=None, **settings):
    """The reception of a new server, and its port."""
    folder = scratch(test)
    journal, credentials = FaultyJournal(folder / "journal"), Credentials(folder / "credentials")
    host = Host(reactor, journal, limits=limits or Limits(), defaults={"battleboard": settings})
    reception = Reception(host, Teams(credentials, "token", 10), registration_open=False)
    factory = LineFactory(reception)
    port = reactor.listenTCP(0, factory, interface="127.0.0.1")

    async def stop():
        factory.stop()
        await port.stopListening()
        for connection in reception.connections():
            connection.drop("")
        for _ in range(2):
            await deferLater(reactor, 0)
        host.stop()
        journal.close()
        credentials.close()

    test.addCleanup(lambda: Deferred.fromCoroutine(stop()))
    return reception, port.getHost().port

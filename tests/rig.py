"""The real host, journal and gateway in this process, on a fake clock and network."""

from twisted.cred.credentials import Anonymous, UsernamePassword
from twisted.internet.address import IPv4Address
from twisted.internet.defer import fail, succeed
from twisted.internet.error import ConnectionLost, ConnectionRefusedError
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure

from tests.guessing import Guessing
from tests.processes import scratch
from xatro.catalog import find_game
from xatro.engine import Refusal
from xatro.gateways.pb import PBFactory
from xatro.host import Host, Limits, Listener
from xatro.host.lobby.reception import Reception
from xatro.host.lobby.teams import Teams
from xatro.journal import Credentials, SQLiteJournal, StorageError

ORGANISER_TOKEN = "organiser-token"


class FaultyJournal(SQLiteJournal):
    """`before_commit` and `after_commit` are where a test makes things go wrong."""

    def __init__(self, path):
        super().__init__(path)
        self._database.execute("PRAGMA synchronous = OFF")  # No test here cuts the power.
        self.commits = 0
        self.before_commit = self.after_commit = lambda: None

    def commit(self):
        try:
            self.before_commit()
        except StorageError:
            self._opened, self._entries, self._closed, self._contests = [], [], [], []
            raise
        super().commit()
        self.commits += 1
        self.after_commit()


def disk_full():
    raise StorageError("the disk is full")


class Peer:
    """A connection, as the reception sees one."""

    def __init__(self, reception, address="127.0.0.1", encrypted=False):
        self.peer = IPv4Address("TCP", address, 1)
        self.encrypted = encrypted
        self.dropped = None
        self._reception = reception
        reception.admit(self)

    def drop(self, why):
        self.dropped = why
        self._reception.depart(self)


class Heard(Listener):
    def __init__(self):
        self.told = []
        self.willing = True

    def ready(self):
        return self.willing

    def events(self, batch):
        self.told += batch


class Link:
    """One connection between two protocols, whose bytes move only when told to."""

    def __init__(self, client, server):
        address = IPv4Address("TCP", "127.0.0.1", 1)
        self.ends = client, server
        self.transports = [StringTransport(address, address) for _ in self.ends]
        self.open = True
        self._in_flight = [b"", b""]
        for protocol, transport in zip(self.ends, self.transports, strict=True):
            protocol.makeConnection(transport)

    def move(self, side, most=65536):
        """Deliver some of what one side wrote; say whether there was any."""
        sender, receiver = self.transports[side], self.transports[1 - side]
        self._in_flight[side] += sender.value()
        sender.clear()
        if self.open and sender.disconnecting:
            self.cut()
        if not self.open or not self._in_flight[side] or receiver.producerState == "paused":
            return False
        data, self._in_flight[side] = self._in_flight[side][:most], self._in_flight[side][most:]
        self.ends[1 - side].dataReceived(data)
        return True

    def cut(self, sides=(0, 1)):
        if self.open:
            self.open = False
            for side in sides:
                self.ends[side].connectionLost(Failure(ConnectionLost()))


class Rig:
    def __init__(self, test, *games, registration_open=True, **limits):
        self.folder = scratch(test)
        self.games = {game.name: game for game in (Guessing, *games)}
        self.limits = Limits(**limits)
        self.links = []
        self.tokens = {"organiser": ORGANISER_TOKEN}
        self.running = False
        self._registration_open = registration_open
        self.start()
        test.addCleanup(self.kill)

    def start(self):
        """A server that knows nothing but its files. Its clock has a new origin too."""
        self.clock = Clock()
        self.clock.advance(1000 * len(self.links) + 5000)
        self.journal = FaultyJournal(self.folder / "journal.sqlite")
        self.credentials = Credentials(self.folder / "credentials.sqlite")
        self.host = Host(self.clock, self.journal, limits=self.limits, games=self._find_game)
        teams = Teams(self.credentials, ORGANISER_TOKEN, self.limits.teams)
        self.reception = Reception(self.host, teams, registration_open=self._registration_open)
        self.host.start()
        self.running = True

    def kill(self):
        """As `kill -9` does: what is uncommitted or unsent is gone."""
        if self.running:
            self.running = False
            self.journal.close()
            self.credentials.close()
            for link in self.links:
                link.cut(sides=[0])

    def restart(self):
        self.kill()
        self.start()

    def token(self, team):
        if team not in self.tokens:
            self.tokens.update(self.reception.teams.add([(team, "")]))
        return self.tokens[team]

    def door(self, team=None, peer=None):
        """A guest, a lobby or the organiser's lobby, with no wire in between."""
        credentials = Anonymous()
        if team is not None:
            credentials = UsernamePassword(team.encode(), self.token(team).encode())
        results = []
        self.reception.log_in(peer or Peer(self.reception), credentials, results.append)
        return result_of(results)

    def send(self, door, name, /, *args, **kwargs):
        """A list that will hold the call's answer."""
        results = []
        door.call(name, args, kwargs, results.append)
        return results

    def call(self, door, name, /, *args, **kwargs):
        """The call's result, after the commit; a refusal is raised."""
        results = self.send(door, name, *args, **kwargs)
        self.clock.advance(0)
        return result_of(results)

    def match(self, game="guessing", teams=("red", "blue"), **settings):
        """The avatars of a match that has started."""
        id = self.call(self.door("organiser"), "create", game, settings, list(teams))
        return [self.call(self.door(team), "join", id) for team in teams]

    def connect(self, factory):
        """As a client endpoint does."""
        if not self.running:
            return fail(ConnectionRefusedError())
        client = factory.buildProtocol(None)
        self.links.append(Link(client, PBFactory(self.reception).buildProtocol(None)))
        return succeed(getattr(client, "_wrappedProtocol", client))

    def flush(self):
        """Move every byte and run every call that is due, until all is quiet."""
        self.clock.advance(0)
        while any([link.move(side) for link in self.links for side in (0, 1)]):  # noqa: C419
            self.clock.advance(0)

    def _find_game(self, name):
        return self.games.get(name) or find_game(name)


def result_of(results):
    (result,) = results
    if isinstance(result, Refusal):
        raise result
    return result

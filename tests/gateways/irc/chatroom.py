"""The IRC gateway on a fake clock, with the test in the server's place."""

from twisted.internet.defer import succeed
from twisted.internet.error import ConnectionLost
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure

from tests.rig import Rig
from xatro.gateways.chat.store import ChatStore
from xatro.gateways.irc.client import IRCLink
from xatro.gateways.irc.gridhack import Chatroom
from xatro.gateways.irc.outbox import Outbox

CHANNEL = "#grid"


class Network:
    def __init__(self, test, *members):
        self.rig = Rig(test)
        self.members = list(members)
        self.codes = {}
        self.answering = True
        self.connections = 0
        self._test = test
        self.start()

    def start(self):
        self.store = ChatStore(self.rig.folder / "chat.sqlite")
        self._test.addCleanup(self.store.close)
        self.room = Chatroom(
            self.rig.host, self.store, Outbox(self.rig.clock, 1e9), CHANNEL, 600, 120
        )
        self.room.start()
        self.said = []
        IRCLink(self.room, self, "bot", None).start()
        self.welcome()

    def restart(self):
        self.rig.restart()
        self.start()

    def connect(self, factory):
        self.connections += 1
        self.client = factory.buildProtocol(None)
        self.client.makeConnection(StringTransport())
        return succeed(self.client)

    def welcome(self):
        self.feed(
            ":server 001 bot :Welcome",
            f":bot!u@h JOIN :{CHANNEL}",
            f":server 353 bot = {CHANNEL} :bot @{' '.join(self.members)}",
            f":server 366 bot {CHANNEL} :End",
        )

    def cut(self):
        self.client.connectionLost(Failure(ConnectionLost()))

    def feed(self, *lines):
        for line in lines:
            self.client.dataReceived((line if isinstance(line, bytes) else line.encode()) + b"\r\n")
        self.wait(0)

    def wait(self, seconds):
        """Let time pass in steps, answering the bot's pings."""
        for step in [10] * (seconds // 10) + [seconds % 10]:
            self.rig.clock.advance(step)
            while lines := self.client.transport.value().decode().splitlines():
                self.client.transport.clear()
                self.said += lines
                for line in lines:
                    if line.startswith("PING") and self.answering:
                        self.client.dataReceived(b":server PONG server :xatro\r\n")
                self.rig.clock.advance(0)

    def say(self, nick, text):
        """What the channel is told in answer."""
        self.said.clear()
        self.feed(f":{nick}!u@h PRIVMSG {CHANNEL} :{text}")
        return self.told(CHANNEL)

    def input(self, nick, text):
        """What that nick is told in answer."""
        self.said.clear()
        self.feed(f":{nick}!u@h PRIVMSG bot :{text}")
        return self.told(nick)

    def told(self, target):
        prefix = f"privmsg {target.lower()} :"
        return "\n".join(li[len(prefix) :] for li in self.said if li.lower().startswith(prefix))

    def lobby(self, *nicks, config=()):
        self.say(nicks[0], "gridhack")
        for nick in nicks[1:]:
            self.say(nick, "jack")
        for option in config:
            self.say(nicks[0], f"config {option}")
        return self.say(nicks[0], "done")

    def load(self, nick):
        self.codes[nick] = self.input(nick, "load").splitlines()[0].split()[-1]

    def game(self, *nicks, config=()):
        """The nicks in turn order."""
        self.lobby(*nicks, config=config)
        for nick in nicks:
            self.load(nick)
        self.id = self.room.table.match.id
        return [team.removeprefix("irc:") for team in self.state.order]

    @property
    def state(self):
        return self.rig.host.find(self.id).world.state

    def location(self, nick):
        return self.state.hackers[f"irc:{nick}"].location

    def free_space(self, nick):
        """Somewhere in view with no hole and no Rival."""
        taken = {*self.state.standing().values(), *self.state.floor.holes}
        return next(
            at for at in self.state.settings.grid.in_view(self.location(nick)) if at not in taken
        )

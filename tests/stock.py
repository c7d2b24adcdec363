"""A stock Perspective Broker client: nothing here imports xatro."""

from twisted.cred.credentials import Anonymous, UsernamePassword
from twisted.internet import endpoints, reactor
from twisted.internet.defer import Deferred
from twisted.spread import pb


class Refused(Exception):
    @property
    def code(self):
        return str(self).partition(":")[0]


def plain_errors(deferred):
    """Awaiting a `CopiedFailure` goes wrong, so make it an ordinary exception."""

    def convert(failure):
        failure.trap(pb.Error)
        raise Refused(failure.getErrorMessage())

    return deferred.addErrback(convert)


def call(reference, name, /, *args, **kwargs):
    return plain_errors(reference.callRemote(name, *args, **kwargs))


class Listener(pb.Referenceable):
    def __init__(self):
        self.events = []

    def remote_events(self, batch):
        self.events += batch


async def log_in(test, port, team=None, token=None):
    """A guest, or a team's lobby, on a new connection that is closed after the test."""
    factory = pb.PBClientFactory()
    factory.noisy = False
    broker = await endpoints.TCP4ClientEndpoint(reactor, "127.0.0.1", port).connect(factory)
    broker.transport.setTcpNoDelay(True)
    closed = Deferred()
    broker.notifyOnDisconnect(lambda: closed.callback(None))
    test.addCleanup(lambda: closed)
    test.addCleanup(broker.transport.abortConnection)
    credentials = Anonymous() if team is None else UsernamePassword(team.encode(), token.encode())
    return await plain_errors(factory.login(credentials))


async def register(test, port, *teams):
    """Each new team's token."""
    guest = await log_in(test, port)
    return {team: await call(guest, "register", team) for team in teams}


async def lobbies(test, port, *teams):
    tokens = await register(test, port, *teams)
    return [await log_in(test, port, team, tokens[team]) for team in teams]

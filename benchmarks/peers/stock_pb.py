"""Twisted's own Perspective Broker: a server whose method does nothing, and stock clients."""

import os
from itertools import cycle
from typing import Any

from twisted.cred.credentials import Anonymous, UsernamePassword
from twisted.internet import endpoints
from twisted.internet.defer import Deferred
from twisted.spread import pb

from benchmarks.load import everything, main, repeat, say

SQUAD = 3


class Nothing(pb.Root):
    def remote_nothing(self) -> None:
        pass


async def serve(reactor: Any, *unused: Any) -> None:
    factory = pb.PBServerFactory(Nothing())
    port = reactor.listenTCP(0, factory, backlog=1024, interface="127.0.0.1")
    say(f"port {port.getHost().port}.")
    await Deferred()


async def connect(reactor: Any, port: int) -> pb.PBClientFactory:
    factory = pb.PBClientFactory()
    broker = await endpoints.TCP4ClientEndpoint(reactor, "127.0.0.1", port).connect(factory)
    broker.transport.setTcpNoDelay(True)
    return factory


async def nothings(reactor: Any, port: int, squads: int, seconds: float) -> None:
    roots = cycle([await (await connect(reactor, port)).getRootObject() for _ in range(squads)])
    await repeat(lambda: next(roots).callRemote("nothing"), SQUAD * squads, seconds, everything)


async def stock_calls(reactor: Any, port: int, at_once: int, seconds: float) -> None:
    """What `load.library_calls` does, on an xatro server, with nothing of ours."""
    factory, team = await connect(reactor, port), f"stock{os.getpid()}"
    token = await (await factory.login(Anonymous())).callRemote("register", team)
    lobby = await factory.login(UsernamePassword(team.encode(), token.encode()))
    bot = await lobby.callRemote("join", await lobby.callRemote("create", "xatrobots"))
    await repeat(lambda: bot.callRemote("materialCount", (1, 2)), at_once, seconds, everything)


if __name__ == "__main__":
    main(globals())

"""One connection to a server, and logging in over it."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from twisted.internet import endpoints
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall
from twisted.python.failure import Failure
from twisted.spread.pb import respond

from xatro.engine import Refusal, quoted
from xatro.wire.broker import ROOT, Broker, Remote
from xatro.wire.decoding import Bounds

DEFAULT_PORT = 8787
CONNECT_SECONDS = 10
BEAT_SECONDS = 2
SILENT_BEATS = 5
"""Bad Wi-Fi ends a connection without a word, so a silent server counts as gone."""

_BOUNDS = Bounds(bytes=2**28, items=2**24)


class Unreachable(Exception):
    """There is no connection to the server. The text says why."""


def endpoint_for(reactor: Any, server: str) -> Any:
    """`HOST:PORT`, or a `tls:`, `tcp:` or `unix:` endpoint string."""
    if server.startswith("ssl:"):
        raise Refusal("bad-address", "ssl: checks no certificate; use tls:HOST:PORT")
    try:
        if server.startswith(("tls:", "tcp:", "unix:")):
            return endpoints.clientFromString(reactor, server)
        parts = urlsplit(f"//127.0.0.1:{server}" if server.isdecimal() else f"//{server}")
        if not parts.hostname or parts.path:
            raise ValueError(f"it is not HOST:PORT, such as 127.0.0.1:{DEFAULT_PORT}")
        return endpoints.HostnameEndpoint(reactor, parts.hostname, parts.port or DEFAULT_PORT)
    except Exception as error:  # Each kind of endpoint fails in its own way.
        raise Refusal("bad-address", f"cannot use the server {quoted(server)}: {error}") from None


class Connection(Broker):
    def __init__(self, clock: Any) -> None:
        super().__init__(_BOUNDS, is_client=True)
        self.greeted: Deferred[None] = Deferred()
        self.on_lost: Callable[[], None] = lambda: None
        self._clock = clock
        self._root = Remote(self, ROOT)
        self._asked: set[Deferred[Any]] = {self.greeted}
        self._door: Remote | None = None
        self._silence = 0
        self._beating: IDelayedCall | None = None
        self._why = ""

    @classmethod
    async def to(cls, clock: Any, endpoint: Any) -> "Connection":
        """Raises `Unreachable`."""
        connection = cls(clock)
        try:
            await endpoints.connectProtocol(endpoint, connection).addTimeout(CONNECT_SECONDS, clock)
        except Exception as error:
            raise Unreachable(str(error).rstrip(".") or "it does not answer") from None
        await connection.greeted
        return connection

    async def as_guest(self) -> Remote:
        self._door = door = await self.ask(self._root, "loginAnonymous", None)
        assert isinstance(door, Remote)
        return door

    async def as_team(self, team: str, token: str) -> Remote:
        challenge, challenger = await self.ask(self._root, "login", team.encode())
        response = respond(challenge, token.encode())
        self._door = door = await self.ask(challenger, "respond", response, None)
        assert isinstance(door, Remote)
        return door

    def ask(self, target: Remote, name: str, /, *args: Any, **kwargs: Any) -> Deferred[Any]:
        """A call's result. Fails with `Refusal`, or with `Unreachable` if the link drops."""
        answer: Deferred[Any] = Deferred()

        def answered(result: Any) -> None:
            self._asked.discard(answer)
            answer.callback(Failure(result) if isinstance(result, Refusal) else result)

        self.check()
        target.send(name, args, kwargs, answered)
        self._asked.add(answer)
        return answer

    def check(self) -> None:
        """Raise `Unreachable` if the link has dropped."""
        if not self.open:
            raise Unreachable(self._why or "the connection was lost")

    def close(self) -> None:
        self.drop("the connection was closed")

    def drop(self, why: str) -> None:
        self._why = self._why or why
        super().drop(why)

    def connectionMade(self) -> None:
        super().connectionMade()
        self._beating = self._clock.callLater(BEAT_SECONDS, self._beat)

    def ready(self) -> None:
        self._asked.discard(self.greeted)
        self.greeted.callback(None)

    def dataReceived(self, data: bytes) -> None:
        self._silence = 0
        super().dataReceived(data)

    def connectionLost(self, reason: Failure | None = None) -> None:
        super().connectionLost(reason)
        if self._beating is not None and self._beating.active():
            self._beating.cancel()
        self._why = self._why or (reason.getErrorMessage().rstrip(".") if reason else "")
        self.on_lost()
        asked, self._asked = self._asked, set()
        for answer in asked:
            answer.errback(Unreachable(self._why))

    def _beat(self) -> None:
        # Beats are counted, not seconds, because a thinking bot holds up this reactor.
        self._silence += 1
        if self._silence > SILENT_BEATS:
            self.drop("the server stopped answering")
            return
        if self._silence > 1 and self._door is not None:
            self._door.send("server", callback=lambda _: None)
        self._beating = self._clock.callLater(BEAT_SECONDS, self._beat)

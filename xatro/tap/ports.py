"""Listening ports, bound before twistd forks so that a taken one stops the start."""

from collections.abc import Callable
from typing import Any

from twisted.internet import endpoints
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import IAddress, IProtocolNegotiationFactory
from twisted.internet.protocol import ServerFactory
from twisted.python.failure import Failure
from zope.interface import implementer

from xatro.gateways.addresses import room_host
from xatro.host.lobby.reception import is_local
from xatro.tap.config import CannotStart

BACKLOG = 1_024
"""Twisted's 50 loses connections when a room of bots connects at once."""


def endpoint_string(given: str | int | None, default: int = 0, *, lan: bool = False) -> str:
    if given is None and lan:
        given = f"tcp:{default}"
    text = str(default if given is None else given).strip()
    if text.isdecimal():
        text = f"tcp:{text}:interface=127.0.0.1"
    if text.startswith(("tcp:", "tcp6:", "ssl:", "unix:")) and "backlog=" not in text:
        text += f":backlog={BACKLOG}"
    return text


@implementer(IProtocolNegotiationFactory)
class Port(ServerFactory[Any]):
    """A bound port. The reactor accepts nothing until `serve` has said what it speaks."""

    noisy = False

    def __init__(self, reactor: Any, option: str, description: str) -> None:
        self.description = description
        self._factory: Any = None
        results: list[Any] = []
        try:
            endpoints.serverFromString(reactor, description).listen(self).addBoth(results.append)
            if isinstance(results[0], Failure):
                results[0].raiseException()
        except CannotListenError as error:
            cause = error.socketError.strerror or error.socketError
            where = f"{error.interface or '*'}:{error.port}"
            raise CannotStart(f"cannot listen on {where}: {cause}; try another {option}") from None
        except Exception as error:  # Each kind of endpoint fails in its own way.
            hint = "; install xatro[tls]" if isinstance(error, ImportError) else ""
            raise CannotStart(f"{option} {description} cannot be used: {error}{hint}") from None
        self._listening = results[0]
        self.address = self._listening.getHost()

    def serve(self, factory: Any) -> None:
        self._factory = factory
        factory.doStart()

    def close(self) -> Any:
        if self._factory is not None:
            self._factory.doStop()
        return self._listening.stopListening()

    def acceptableProtocols(self) -> list[bytes]:
        """Twisted fails the TLS handshake of a browser unless one of its protocols is named."""
        return [b"http/1.1"]

    def buildProtocol(self, addr: IAddress | None) -> Any:
        return self._factory.buildProtocol(addr)

    @property
    def local(self) -> bool:
        return is_local(self.address)

    @property
    def loopback_address(self) -> str | None:
        """`HOST:PORT`, if plain TCP over IPv4's loopback reaches this port."""
        reachable = getattr(self.address, "host", None) in ("127.0.0.1", "0.0.0.0")
        plain = self.description.startswith("tcp:")
        return f"127.0.0.1:{self.address.port}" if reachable and plain else None

    @property
    def encrypted(self) -> bool:
        return self.description.startswith(("ssl:", "tls:"))

    @property
    def local_url(self) -> str | None:
        """Where a browser on this machine finds this port, unless it is a file."""
        return self._url(lambda host: {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host))

    @property
    def room_url(self) -> str | None:
        """The same, for any machine that can reach it."""
        return self._url(room_host)

    @property
    def room_address(self) -> str:
        """`HOST:PORT` for any machine that can reach it, or else the file's endpoint."""
        return self._place(room_host) or self.description

    def __str__(self) -> str:
        if hasattr(self.address, "port"):
            return f"{self.address.host}:{self.address.port}"
        return self.description

    def _url(self, name: Callable[[str], str]) -> str | None:
        place = self._place(name)
        return place and f"{'https' if self.encrypted else 'http'}://{place}/"

    def _place(self, name: Callable[[str], str]) -> str | None:
        if not hasattr(self.address, "port"):
            return None
        host = name(self.address.host)
        return f"{f'[{host}]' if ':' in host else host}:{self.address.port}"

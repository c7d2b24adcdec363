"""The web port's HTTP: fixed routes, behind checks of whose page is asking.

A browser lets any site send requests here. `Origin` says which site opened a socket, and
`Host` gives away a site that has pointed its own name at this machine. No cookie is ever
set, so a request carries no authority; and no request is logged.
"""

import socket
from collections.abc import Callable, Iterable, Mapping
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from twisted.internet.interfaces import IAddress, IReactorTime
from twisted.internet.protocol import ServerFactory
from twisted.web.http import HTTPChannel
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET, Request, Site

from xatro.gateways.web.connection import Desk, Socket, WebConnection
from xatro.gateways.web.framing import handshake

HEALTH_PATH = "/health"
SOCKET_PATH = "/socket"

_HEADERS = {
    "Cache-Control": "no-store",
    "Connection": "close",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Server": "xatro",
    "X-Content-Type-Options": "nosniff",
}


class Document(Resource):
    """Answers GET with the status and the body that `make` gives."""

    isLeaf = True

    def __init__(self, kind: str, make: Callable[[], tuple[int, bytes]]) -> None:
        super().__init__()
        self._kind = kind
        self._make = make

    def render_GET(self, request: Request) -> bytes:
        status, body = self._make()
        request.setResponseCode(status)
        request.setHeader("Content-Type", f"{self._kind}; charset=utf-8")
        return body


class Sockets(Resource):
    """Opens a WebSocket for a program, or for a page that this port served."""

    isLeaf = True

    def __init__(self, make: Callable[[WebConnection], Socket]) -> None:
        super().__init__()
        self._make = make

    def render_GET(self, request: Request) -> Any:
        origin, host = request.getHeader(b"Origin"), request.getHeader(b"Host") or b""
        if origin is not None and origin.lower().partition(b"://")[2] != host.lower():
            return _refusal(403, "Only this server's own page may open its socket.").render(request)
        response = handshake(request.requestHeaders)
        if response is None:
            return _refusal(400, "This address takes a WebSocket.").render(request)
        channel: Any = request.channel
        connection = channel.transport.connection
        connection.upgrade(response, self._make(connection))
        return NOT_DONE_YET


def _refusal(status: int, sentence: str) -> Document:
    return Document("text/plain", lambda: (status, f"{sentence}\n".encode()))


class _Channel(HTTPChannel):
    totalHeadersSize = 32_768

    def checkPersistence(self, request: Any, version: bytes) -> bool:
        """One request each, so that the deadline for logging in bounds idle connections too."""
        return False


class _Site(Site):
    def __init__(self, routes: Mapping[str, Resource], names: Iterable[str]) -> None:
        super().__init__(Resource())
        self._routes = routes
        own = socket.gethostname().lower()
        self._names = {"localhost", own, f"{own.partition('.')[0]}.local", *map(str.lower, names)}

    def getResourceFor(self, request: Any) -> Resource:
        for name, value in _HEADERS.items():
            request.setHeader(name, value)
        path = request.path.decode("latin-1")
        # Over TLS the browser has checked the name against the certificate.
        trusted = path == HEALTH_PATH or request.channel.transport.connection.encrypted
        if not (trusted or self._is_ours(request.getHeader(b"Host") or b"")):
            advice = "Use its IP address, or start it with --web-name NAME."
            return _refusal(403, f"This server does not answer to that name. {advice}")
        return self._routes.get(path) or _refusal(404, "There is nothing here; the page is at /.")

    def log(self, request: Any) -> None:
        pass

    def _is_ours(self, host: bytes) -> bool:
        try:
            name = urlsplit(b"//" + host).hostname or b""
            return name.decode() in self._names or ip_address(name.decode()) is not None
        except ValueError:
            return False


class WebFactory(ServerFactory[WebConnection]):
    """`routes` maps each path to its resource. `names` are further names for this machine."""

    noisy = False

    def __init__(
        self,
        clock: IReactorTime,
        desk: Desk,
        routes: Mapping[str, Resource],
        names: Iterable[str] = (),
    ) -> None:
        self._clock = clock
        self._desk = desk
        self._site = _Site(routes, names)

    def buildProtocol(self, addr: IAddress | None) -> WebConnection:
        channel: Any = _Channel()
        channel.site = channel.factory = self._site
        channel.requestFactory = Request
        return WebConnection(self._clock, self._desk, channel)

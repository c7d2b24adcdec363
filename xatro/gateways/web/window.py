"""The page as the window of a program that has no server, such as `raiinet -graphics`."""

import secrets
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from xatro.engine import Refusal
from xatro.gateways.web.assembly import WINDOW_SCRIPTS, assemble
from xatro.gateways.web.broadcast import pack
from xatro.gateways.web.connection import WebConnection
from xatro.gateways.web.messages import JsonSocket, Request
from xatro.gateways.web.site import SOCKET_PATH, Document, Sockets, WebFactory
from xatro.host import Reply
from xatro.host.lobby.reception import Connection

_CONNECTIONS = 64
_FAREWELL_SECONDS = 0.2


class Window:
    """Serves one picture on loopback, from a thread of its own, to whoever has `url`.

    `play` gets each line that is clicked or typed there, on that thread, and gives what to
    say back. The other methods are for any thread.
    """

    def __init__(self, title: str, play: Callable[[str], str]) -> None:
        from twisted.internet import reactor as installed

        reactor: Any = installed
        self.play = play
        self.key = secrets.token_urlsafe(16)
        self.packed = b""
        self.sockets: set[_WindowSocket] = set()
        self._reactor = reactor
        page = assemble(WINDOW_SCRIPTS, title)
        routes = {
            "/": Document("text/html", lambda: (200, page)),
            SOCKET_PATH: Sockets(partial(_WindowSocket, self)),
        }
        factory = WebFactory(self._reactor, _Desk(), routes)
        port = self._reactor.listenTCP(0, factory, interface="127.0.0.1")
        self.url = f"http://127.0.0.1:{port.getHost().port}/#{self.key}"
        self._thread = threading.Thread(target=self._reactor.run, args=[False], daemon=True)
        self._thread.start()

    def show(self, picture: str | None, text: str, legal: list[str], finished: bool) -> None:
        frame = {"picture": picture} if picture else {"text": text}
        packed = pack({"frame": frame, "legal": legal, "finished": finished})
        self._reactor.callFromThread(self._send, packed)

    def close(self) -> None:
        """Stop, once the last picture has had time to leave."""
        reactor = self._reactor
        reactor.callFromThread(reactor.callLater, _FAREWELL_SECONDS, reactor.stop)
        self._thread.join()

    def _send(self, packed: bytes) -> None:
        self.packed = packed
        for socket in self.sockets:
            socket.send_packed(packed)


class _WindowSocket(JsonSocket):
    def __init__(self, window: Window, connection: WebConnection) -> None:
        super().__init__(connection)
        self._window = window

    def handle(self, request: Request, reply: Reply) -> None:
        window = self._window
        match request.call, request.args:
            case "open", [str(key)] if secrets.compare_digest(key.encode(), window.key.encode()):
                window.sockets.add(self)
                reply(None)
                if window.packed:
                    self.send_packed(window.packed)
            case "play", [str(line)] if self in window.sockets:
                reply(window.play(line))
            case _:
                raise Refusal("bad-token", "open the whole address that the program printed")

    def closed(self) -> None:
        self._window.sockets.discard(self)


class _Desk(set[Connection]):
    def admit(self, connection: Connection) -> bool:
        self.add(connection)
        if len(self) > _CONNECTIONS:
            connection.drop("")
        return len(self) <= _CONNECTIONS

    def depart(self, connection: Connection) -> None:
        self.discard(connection)

    def report_drop(self, connection: Connection, why: str) -> None:
        pass

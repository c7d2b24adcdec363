"""A client with no reactor, which can wait for each answer or send without any restraint."""

import select
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from twisted.spread.pb import respond

from xatro.engine import Refusal
from xatro.wire.broker import ROOT, Broker, Remote
from xatro.wire.decoding import Bounds
from xatro.wire.encoding import encode

SECONDS = 3
"""How long `pour` goes on."""


class Client(Broker):
    """Perspective Broker on a blocking socket. It is its own transport and listener."""

    def __init__(self, port: int, team: str | None = None) -> None:
        super().__init__(Bounds(2**28, 2**24), is_client=True)
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.unsent = bytearray()
        self.makeConnection(self)
        self.dataReceived(self.socket.recv(64))
        self.root = Remote(self, ROOT)
        if team is not None:
            self.guest = self.ask(self.root, "loginAnonymous", None)
            secret = self.ask(self.guest, "register", team).encode()
            challenge, challenger = self.ask(self.root, "login", team.encode())
            self.lobby = self.ask(challenger, "respond", respond(challenge, secret), None)

    def write(self, data: bytes) -> None:
        self.unsent += data

    def call(self, *message: Any) -> None:
        pass

    def ask(self, target: Remote, name: str, *args: Any) -> Any:
        results: list[Any] = []
        target.send(name, args, None, results.append)
        self.socket.sendall(self.take())
        while not results:
            data = self.socket.recv(65_536)
            if not data:
                raise ConnectionResetError
            self.dataReceived(data)
        if isinstance(results[0], Refusal):
            raise results[0]
        return results[0]

    def take(self) -> bytes:
        data, self.unsent = bytes(self.unsent), bytearray()
        return data

    def calls(self, target: Remote, name: str, arguments: Iterable[Any]) -> Iterator[bytes]:
        for args in arguments:
            target.send(name, args, None, id)
            self._callbacks.clear()
            yield self.take()

    def raw_call(self, target: Remote, name: str, args: bytes) -> bytes:
        return next(self.calls(target, name, [("hole",)])).replace(encode(("hole",)), args)

    def pour(self, chunks: Iterator[bytes], *, read: bool = True) -> None:
        """Send as fast as the server takes it, and throw away what comes back."""
        link, end, data = self.socket, time.monotonic() + SECONDS, b""
        link.setblocking(False)
        with suppress(ConnectionError):
            while time.monotonic() < end:
                while len(data) < 16_384 and (more := next(chunks, b"")):
                    data += more
                ready = select.select([link] * read, [link] * bool(data), [], 0.05)
                if ready[0] and not link.recv(2**20):
                    return
                if ready[1]:
                    data = data[link.send(data) :]

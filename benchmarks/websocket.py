"""`load.Player`, over the JSON WebSocket, with just enough framing to be a cheap client."""

from collections.abc import Callable
from itertools import count
from typing import Any

import msgspec
from twisted.internet import endpoints
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Protocol

_UPGRADE = (
    "GET /socket HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\nConnection: Upgrade"
    "\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_MASK = b"\x01\x02\x03\x04"


class SocketPlayer(Protocol):
    transport: Any
    lobby = None

    def __init__(self, name: str) -> None:
        self.name = name
        self.on_events: Callable[[list[Any]], None] = lambda batch: None
        self._upgraded: Deferred[None] = Deferred()
        self._buffer = b""
        self._ids = count()
        self._callbacks: dict[int, Callable[[Any], None]] = {}

    async def connect(self, reactor: Any, port: int) -> None:
        endpoint = endpoints.TCP4ClientEndpoint(reactor, "127.0.0.1", port)
        await endpoints.connectProtocol(endpoint, self)
        self.transport.setTcpNoDelay(True)
        self.transport.write(_UPGRADE.format(port=port).encode())
        await self._upgraded
        await self.ask(None, "loginAnonymous")
        await self.ask(None, "login", self.name, await self.ask(None, "register", self.name))

    def ask(self, target: int | None, name: str, *args: Any) -> Deferred[Any]:
        answer: Deferred[Any] = Deferred()
        self.send(target, name, args, answer.callback)
        return answer

    async def join(self, match: str) -> Any:
        return (await self.ask(None, "join", match, "captain", {"$listener": 1}))["avatar"]

    def send(self, target: int | None, name: str, args: Any, callback: Any) -> None:
        id = next(self._ids)
        self._callbacks[id] = callback
        body = msgspec.json.encode({"id": id, "on": target, "call": name, "args": args})
        size = len(body)
        masked = int.from_bytes(body) ^ int.from_bytes((_MASK * size)[:size])
        length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
        self.transport.write(b"\x81" + length + _MASK + masked.to_bytes(size))

    def dataReceived(self, data: bytes) -> None:
        buffer = self._buffer + data
        if not self._upgraded.called and b"\r\n\r\n" in buffer:
            buffer = buffer.partition(b"\r\n\r\n")[2]
            self._upgraded.callback(None)
        while self._upgraded.called and len(buffer) >= 4:
            start, size = (2, buffer[1]) if buffer[1] < 126 else (4, int.from_bytes(buffer[2:4]))
            if len(buffer) < start + size:
                break
            message, buffer = (
                msgspec.json.decode(buffer[start : start + size]),
                buffer[start + size :],
            )
            if "events" in message:
                self.on_events(message["events"])
            else:
                self._callbacks.pop(message["id"])(message["result"])
        self._buffer = buffer

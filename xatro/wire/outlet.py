"""Getting a reactor turn's writes to a socket in one system call.

`transport.write` alone costs three and a turn of the reactor: it asks to be told when the
socket is writable, sends, and asks not to be told. A socket almost always is writable.
"""

from typing import Any
from weakref import WeakKeyDictionary

from twisted.internet import tcp

_FLUSH_BYTES = 65_536

_waiting: WeakKeyDictionary[Any, list["Outlet"]] = WeakKeyDictionary()
"""For each reactor, the outlets that hold something. One call flushes them all."""


def tune_socket(transport: Any) -> None:
    """Without TCP_NODELAY, an event followed by an answer waits 40 ms for an acknowledgement."""
    if hasattr(transport, "setTcpNoDelay") and hasattr(transport.getPeer(), "port"):
        transport.setTcpNoDelay(True)
        transport.setTcpKeepAlive(True)


class Outlet:
    """For anything but a plain socket, such as TLS, this only passes writes on."""

    __slots__ = ("_backed_up", "_parts", "_size", "_transport", "_waiting", "corked")

    def __init__(self, transport: Any, *, gather: bool = True) -> None:
        plain = gather and isinstance(transport, tcp.Connection) and not transport.TLS
        self.corked = False
        """While set, whoever set it will call `flush`."""
        self._transport = transport
        self._waiting = _waiting.setdefault(transport.reactor, []) if plain else None
        self._parts: list[bytes] = []
        self._size = 0
        self._backed_up = False

    def write(self, data: bytes) -> None:
        if self._waiting is None:
            self._transport.write(data)
            return
        if not self._size and not self.corked:
            if not self._waiting:
                self._transport.reactor.callLater(0, _flush_all, self._waiting)
            self._waiting.append(self)
        self._parts.append(data)
        self._size += len(data)
        if self._size > _FLUSH_BYTES:
            self._send()

    def flush(self) -> None:
        """Send what is held, and uncork."""
        self.corked = False
        self._send()

    def _send(self) -> None:
        if not self._size:
            return
        transport, data = self._transport, b"".join(self._parts)
        self._parts.clear()
        self._size = 0
        if not transport.connected:
            return
        if self._backed_up:
            self._backed_up = transport in transport.reactor.getWriters()
        sent = 0 if self._backed_up else transport.writeSomeData(data)
        if sent != len(data):
            # The transport buffers the rest, or meets the same error and reports it.
            self._backed_up = True
            transport.write(data[sent:] if isinstance(sent, int) else data)


def _flush_all(waiting: list[Outlet]) -> None:
    outlets = waiting[:]
    waiting.clear()
    for outlet in outlets:
        outlet.flush()

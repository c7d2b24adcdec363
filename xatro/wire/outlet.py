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

    __slots__ = ("_backed_up", "_held", "_transport", "_waiting", "corked")

    def __init__(self, transport: Any, *, gather: bool = True) -> None:
        plain = gather and isinstance(transport, tcp.Connection) and not transport.TLS
        self.corked = False
        """While set, whoever set it will call `flush`."""
        self._transport = transport
        self._waiting = _waiting.setdefault(transport.reactor, []) if plain else None
        self._held = bytearray()
        self._backed_up = False

    def write(self, data: bytes) -> None:
        held, waiting = self._held, self._waiting
        if waiting is None:
            self._transport.write(data)
            return
        if not (held or self.corked):
            if not waiting:
                self._transport.reactor.callLater(0, _flush_all, waiting)
            waiting.append(self)
        held += data
        if len(held) > _FLUSH_BYTES:
            self.flush(corked=self.corked)

    def flush(self, corked: bool = False) -> None:
        """Send what is held, and uncork."""
        self.corked = corked
        if not self._held:
            return
        transport, data = self._transport, bytes(self._held)
        self._held.clear()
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

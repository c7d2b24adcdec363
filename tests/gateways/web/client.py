"""A WebSocket client of the real web port, over `Rig`'s fake clock and network."""

import gzip
import json

from twisted.internet.address import IPv4Address
from twisted.internet.error import ConnectionLost
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure
from wsproto import ConnectionType, WSConnection, events

from tests.rig import Rig
from xatro.engine import Refusal
from xatro.gateways.web.server import web_factory

HOST = "127.0.0.1:8788"


class WebRig(Rig):
    def start(self):
        super().start()
        self.web = web_factory(self.reception, ["Games.Example"])

    def open(self, address="127.0.0.1"):
        connection, peer = self.web.buildProtocol(None), IPv4Address("TCP", address, 1)
        connection.makeConnection(StringTransport(peer, peer))
        return connection

    def get(self, path, **headers):
        """The status, the headers as text, and the body."""
        connection = self.open()
        lines = [f"{name}: {value}\r\n" for name, value in {"Host": HOST, **headers}.items()]
        connection.dataReceived(f"GET {path} HTTP/1.1\r\n{''.join(lines)}\r\n".encode())
        self.clock.advance(0)
        head, _, body = connection.transport.value().partition(b"\r\n\r\n")
        connection.connectionLost(Failure(ConnectionLost()))
        return int(head.split()[1]), head.decode(), body

    def client(self, team=None):
        client = Client(self)
        if team is None:
            client.call("loginAnonymous")
        else:
            client.call("login", team, self.token(team))
        return client


class Client:
    """`received` has every message, and `frames` those that were live frames."""

    def __init__(self, rig, address="127.0.0.1", host=HOST, **headers):
        self.rig = rig
        self.server = rig.open(address)
        self.received, self.frames, self.sent = [], [], []
        self.accepted = False
        self._socket = WSConnection(ConnectionType.CLIENT)
        extra = [(name.encode(), value.encode()) for name, value in headers.items()]
        self.write(events.Request(host, "/socket", extra_headers=extra))
        self.read()

    @property
    def dropped(self):
        return self.server.transport.disconnecting

    def encoded(self, event):
        return self._socket.send(event)

    def write(self, event):
        self.server.dataReceived(self.encoded(event))

    def request(self, name, /, *args, on=None, **kwargs):
        request = {"id": len(self.sent), "call": name, "args": list(args), "kwargs": kwargs}
        self.sent.append(request if on is None else {**request, "on": on})
        return events.TextMessage(json.dumps(self.sent[-1]))

    def send(self, name, /, *args, **kwargs):
        self.write(self.request(name, *args, **kwargs))
        return self.sent[-1]["id"]

    def read(self):
        """The messages that have come since the last read."""
        self.rig.clock.advance(0)
        transport, start = self.server.transport, len(self.received)
        if transport.value():
            self._socket.receive_data(transport.value())
            transport.clear()
        for event in self._socket.events():
            self.accepted |= isinstance(event, events.AcceptConnection)
            if isinstance(event, events.TextMessage):
                self.received.append(json.loads(event.data))
            elif isinstance(event, events.BytesMessage):
                self.frames.append(json.loads(gzip.decompress(event.data)))
                self.received.append(self.frames[-1])
        return self.received[start:]

    def call(self, name, /, *args, **kwargs):
        id = self.send(name, *args, **kwargs)
        (answer,) = [message for message in self.read() if message.get("id") == id]
        if "error" in answer:
            raise Refusal(**answer["error"])
        return answer["result"]

    def refusal(self, name, /, *args, **kwargs):
        try:
            result = self.call(name, *args, **kwargs)
        except Refusal as refusal:
            return refusal
        raise AssertionError(f"{name} gave {result!r}")

    def join(self, *args, **kwargs):
        return self.call("join", *args, **kwargs)["avatar"]

    def told(self, listener):
        pushes = (m for m in self.received if m.get("listener") == listener)
        return [told for push in pushes for told in push["events"]]

    def close(self):
        self.server.connectionLost(Failure(ConnectionLost()))

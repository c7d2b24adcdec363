"""Perspective Broker: the stock login on the wire, then calls straight to the host's doors."""

import secrets
from collections.abc import Mapping, Sequence
from hashlib import md5
from hmac import compare_digest
from typing import Any

from twisted.cred.credentials import Anonymous
from twisted.internet.interfaces import IAddress, ISSLTransport
from twisted.internet.protocol import ServerFactory
from twisted.python.failure import Failure
from twisted.spread.pb import IUsernameMD5Password
from zope.interface import implementer

from xatro.engine import IPhase, Refusal, Told, check_call
from xatro.host import Listener, Reply
from xatro.host.lobby.reception import Reception
from xatro.host.subscription import once_per_batch
from xatro.wire.broker import ROOT, Remote
from xatro.wire.encoding import encode
from xatro.wire.guard import AFTER_LOGIN, GuardedBroker


class _IRoot(IPhase):
    def login(username: bytes) -> Any:
        """A challenge, and the object that takes the response."""

    def loginAnonymous(mind: Any) -> Any:
        """The guest's door."""


class _IChallenge(IPhase):
    def respond(response: bytes, mind: Any) -> Any:
        """The team's lobby."""


class _LoginStep:
    interface: Any

    def __init__(self, connection: "PBConnection") -> None:
        self._connection = connection

    def call(
        self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any] | None, reply: Reply
    ) -> None:
        try:
            checked = check_call(self.interface, name, args, kwargs)
            getattr(self, name)(reply, *checked)
        except Refusal as refusal:
            reply(refusal)


class _Root(_LoginStep):
    interface = _IRoot

    def login(self, reply: Reply, username: bytes) -> None:
        if self._connection.reception.count_attempt(self._connection):
            challenge = _Challenge(self._connection, username)
            reply((challenge.nonce, challenge))

    def loginAnonymous(self, reply: Reply, mind: Any) -> None:
        if self._connection.reception.count_attempt(self._connection):
            self._connection.log_in(Anonymous(), reply)


@implementer(IUsernameMD5Password)
class _Challenge(_LoginStep):
    """Unlike the stock one, it is unpredictable, good once and compared in constant time."""

    interface = _IChallenge

    def __init__(self, connection: "PBConnection", username: bytes) -> None:
        super().__init__(connection)
        self.username = username
        self.nonce = secrets.token_bytes(16)
        self._response: bytes | None = None

    def respond(self, reply: Reply, response: bytes, mind: Any) -> None:
        if self._response is not None:
            raise Refusal("bad-token", "a challenge is good once; log in again")
        self._response = response
        self._connection.log_in(self, reply)

    def checkMD5Password(self, password: bytes) -> bool:
        return compare_digest(md5(password + self.nonce).digest(), self._response or b"")

    def checkPassword(self, password: bytes) -> bool:
        return self.checkMD5Password(md5(password).digest())


_as_arguments = once_per_batch(lambda batch: encode((batch,)))


class _RemoteListener(Remote, Listener):
    """The only use that the server has for a client's reference."""

    broker: GuardedBroker

    def ready(self) -> bool:
        return not (self.broker.congested or self.broker.bursting)

    def events(self, batch: list[Told]) -> None:
        self.broker.push(self.address, "events", _as_arguments(batch))


class PBConnection(GuardedBroker):
    remote_type = _RemoteListener

    def __init__(self, reception: Reception) -> None:
        super().__init__(reception.host.clock)
        self.reception = reception
        self.peer: Any = None
        self.encrypted = False

    def connectionMade(self) -> None:
        super().connectionMade()
        self.peer = self.transport.getPeer()
        self.encrypted = ISSLTransport.providedBy(self.transport)
        if self.reception.admit(self):
            self.objects[ROOT] = _Root(self)

    def connectionLost(self, reason: Failure | None = None) -> None:
        super().connectionLost(reason)
        self.reception.depart(self)

    def log_in(self, credentials: Any, reply: Reply) -> None:
        def answered(door: Any) -> None:
            if not isinstance(door, Refusal):
                self.decoder.bounds = AFTER_LOGIN
            reply(door)

        self.reception.log_in(self, credentials, answered)

    def drop(self, why: str) -> None:
        if self.open and why:
            self.reception.report_drop(self, why)
        super().drop(why)


class PBFactory(ServerFactory[PBConnection]):
    noisy = False

    def __init__(self, reception: Reception) -> None:
        self._reception = reception

    def buildProtocol(self, addr: IAddress | None) -> PBConnection:
        return PBConnection(self._reception)

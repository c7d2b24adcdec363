"""The server's WebSocket: a login through the reception, then calls straight to its doors."""

from functools import partial
from typing import Any

import msgspec
from twisted.cred.credentials import Anonymous, UsernamePassword

from xatro.engine import Command, Refusal, Told, commands_of, unknown_command
from xatro.gateways.web.broadcast import Broadcasts
from xatro.gateways.web.connection import WebConnection
from xatro.gateways.web.interfaces import IEntrance, IPage
from xatro.gateways.web.messages import Id, JsonSocket, Request
from xatro.gateways.web.page_calls import PageCalls
from xatro.gateways.web.shapes import LISTENER, encode, result_converter
from xatro.host import Avatar, Listener, Reply
from xatro.host.lobby.doors import Visitor
from xatro.host.lobby.reception import Reception
from xatro.host.subscription import once_per_batch
from xatro.wire.guard import AFTER_LOGIN, REFERENCES

_encode_batch = once_per_batch(encode)


class _Listener(Listener):
    def __init__(self, socket: JsonSocket, id: Id) -> None:
        self._socket = socket
        self._heading = f'{{"listener":{encode(id)},"events":'

    def ready(self) -> bool:
        return self._socket.ready

    def events(self, batch: list[Told]) -> None:
        self._socket.send_text(f"{self._heading}{_encode_batch(batch)}}}")


class ServerSocket(JsonSocket):
    def __init__(
        self, reception: Reception, broadcasts: Broadcasts, connection: WebConnection
    ) -> None:
        super().__init__(connection)
        self._reception = reception
        self._page = PageCalls(self, broadcasts)
        self._door: Visitor | None = None
        self._avatars: dict[int, Avatar] = {}
        self._last_avatar = 0

    def closed(self) -> None:
        self._page.close()
        self._avatars.clear()

    def handle(self, request: Request, reply: Reply) -> None:
        name, door = request.call, self._door
        if request.on is not None:
            avatar = self._avatars.get(request.on)
            if avatar is None:
                raise Refusal("no-such-object", "that avatar was released or never given; join")
            command = avatar.match.world.rulebook.own.get(name)
            if command is not None and result_converter(command):
                reply = partial(_reply_converted, command, reply)
            avatar.call(name, request.args, request.kwargs, reply)
        elif command := commands_of(IEntrance).get(name):
            getattr(self, name)(reply, *command.check(request.args, request.kwargs))
        elif door is None:
            raise unknown_command(name, commands_of(IEntrance))
        elif name in commands_of(IPage):
            self._page.call(door, request, partial(self._export, reply))
        else:
            args = list(map(self._listener_for, request.args))
            kwargs = {key: self._listener_for(value) for key, value in request.kwargs.items()}
            door.call(name, args, kwargs, partial(self._export, reply))

    def loginAnonymous(self, reply: Reply) -> None:
        self._log_in(Anonymous(), reply)

    def login(self, reply: Reply, team: str, token: str) -> None:
        self._log_in(UsernamePassword(team.encode(), token.encode()), reply)

    def release(self, reply: Reply, avatar: int) -> None:
        if avatar in self._avatars:
            self._avatars.pop(avatar).release()
        reply(None)

    def _log_in(self, credentials: Any, reply: Reply) -> None:
        def opened(door: Visitor | Refusal) -> None:
            if isinstance(door, Refusal):
                reply(door)
            else:
                self._door = door
                self.connection.most_bytes = AFTER_LOGIN.bytes
                reply(door.session.team)

        if self._reception.count_attempt(self.connection):
            self._reception.log_in(self.connection, credentials, opened)

    def _listener_for(self, value: Any) -> Any:
        if type(value) is not dict or value.keys() != {LISTENER}:
            return value
        try:
            return _Listener(self, msgspec.convert(value[LISTENER], Id))
        except msgspec.ValidationError:
            raise Refusal("bad-arguments", f"{LISTENER} is an integer or a short string") from None

    def _export(self, reply: Reply, result: Any) -> None:
        if isinstance(result, Avatar):
            if len(self._avatars) >= REFERENCES:
                self.connection.drop(f"it held over {REFERENCES:,} references")
            self._last_avatar += 1
            self._avatars[self._last_avatar] = result
            result = {"avatar": self._last_avatar}
        reply(result)


def _reply_converted(command: Command, reply: Reply, result: Any) -> None:
    convert = result_converter(command)
    reply(convert(result) if convert else result)

"""The bot's connection to an IRC server: staying on it, and knowing who is in the channel."""

import re
from collections import deque
from collections.abc import Callable
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.interfaces import IDelayedCall
from twisted.internet.protocol import Factory
from twisted.logger import Logger
from twisted.python.failure import Failure
from twisted.words.protocols import irc

from xatro.gateways.irc.gridhack import Chatroom

_log = Logger(namespace="xatro")

SILENCE_SECONDS = 45
"""The time to get into the channel, between checks that the server is there, and for each."""
LONGEST_RETRY_SECONDS = 60
NICK_TRIES = 9

_CASEMAPPINGS = {
    "ascii": str.maketrans(ascii_uppercase, ascii_lowercase),
    "strict-rfc1459": str.maketrans(ascii_uppercase + "[]\\", ascii_lowercase + "{}|"),
    "rfc1459": str.maketrans(ascii_uppercase + "[]\\~", ascii_lowercase + "{}|^"),
}
_NETSPLIT = re.compile(r"[\w*-]+(\.[\w*-]+)+ [\w*-]+(\.[\w*-]+)+")
_STYLE = re.compile(r"\x03([0-9]{1,2}(,[0-9]{1,2})?)?|[\x02\x0f\x11\x16\x1d-\x1f]")
_SHORTEST_NICK_LIMIT = 9
_PROBE = "Does this form of address work?"
_ORIGIN = re.compile(r"[^\s,!@\ufffd]{1,20}@[^\s,!@\ufffd]{1,64}")


class IRCLink(Factory[Any]):
    """Keeps one connection up, trying less and less often while it fails."""

    noisy = False

    def __init__(self, room: Chatroom, endpoint: Any, nick: str, password: str | None) -> None:
        self.room, self.nick, self.password = room, nick, password
        self.clock = room.host.clock
        self.failures = 0
        self._endpoint = endpoint
        self._client: Connection | None = None
        self._attempt: Deferred[Any] | None = None
        self._retry: IDelayedCall | None = None
        self._stopped = False

    def start(self) -> None:
        self._attempt = self._endpoint.connect(self).addErrback(self._failed)

    def stop(self) -> None:
        self._stopped = True
        if self._retry is not None and self._retry.active():
            self._retry.cancel()
        if self._attempt is not None:
            self._attempt.cancel()
        if self._client is not None:
            self._client.give_up("the server is stopping")

    def buildProtocol(self, addr: Any) -> "Connection":
        self._client = Connection(self)
        return self._client

    def lost(self, why: str) -> None:
        self._client = None
        if not self._stopped:
            seconds = min(2 ** min(self.failures, 10), LONGEST_RETRY_SECONDS)
            self.failures += 1
            _log.warn("Off IRC: {why}. Trying again in {seconds} s.", why=why, seconds=seconds)
            self._retry = self.clock.callLater(seconds, self.start)

    def _failed(self, failure: Failure) -> None:
        if not failure.check(CancelledError):
            self.lost(failure.getErrorMessage().rstrip("."))


class Connection(irc.IRCClient):
    transport: Any
    heartbeatInterval: Any = None
    password: Any
    username = "xatro"
    realname: Any = "Gridhack, on xatro"

    def __init__(self, link: IRCLink) -> None:
        self.nickname, self.password = link.nick, link.password
        if link.password and (" " in link.password or link.password[0] == ":"):
            self.password = f":{link.password}"  # Twisted sends it as it is.
        self._link = link
        self._room = link.room
        self._confirmations: deque[Callable[[], None]] = deque()
        self._watch: IDelayedCall | None = None
        self._nick_tries = 0
        self._in_channel = False
        self._takes_origins = False
        """Whether the server delivers to `nick!user@host`, as RFC 2812 has it; many do not."""
        self._why: str | None = None

    # The connection.

    def connectionMade(self) -> None:
        super().connectionMade()
        self._expect(self.give_up, f"not let into {self._room.channel} in time")

    def connectionLost(self, reason: Failure | None = None) -> None:
        super().connectionLost(reason)
        self._go_off()
        self._link.lost(self._why or (reason.getErrorMessage().rstrip(".") if reason else ""))

    def give_up(self, why: str) -> None:
        if self._why is None:
            self._why = why
            self._go_off()
            self.transport.abortConnection()

    def lineReceived(self, line: Any) -> None:
        # IRC has no one encoding, and a server may cut a line in mid-character.
        if self._why is None and line:
            super().lineReceived(line.decode(errors="replace"))

    def confirm(self, then: Callable[[], None]) -> None:
        self._confirmations.append(then)
        self.sendLine("PING :xatro")

    def irc_PONG(self, prefix: str, params: list[str]) -> None:
        if self._confirmations:
            self._confirmations.popleft()()

    def irc_ERROR(self, prefix: str, params: list[str]) -> None:
        self.give_up(f"the server said {params[-1]!r}")

    def _expect(self, otherwise: Callable[..., None], *args: Any) -> None:
        if self._watch is not None and self._watch.active():
            self._watch.cancel()
        self._watch = self._link.clock.callLater(SILENCE_SECONDS, otherwise, *args)

    def _check_server(self) -> None:
        self._expect(self.give_up, "the server fell silent")
        self.confirm(self._server_is_there)

    def _server_is_there(self) -> None:
        # Not sooner, so that a channel which throws the bot out at once sees ever less of it.
        self._link.failures = 0
        self._expect(self._check_server)

    def _go_off(self) -> None:
        if self._watch is not None and self._watch.active():
            self._watch.cancel()
        self._in_channel = False
        self._room.went_off()

    # Getting in.

    def irc_ERR_NICKNAMEINUSE(self, prefix: str, params: list[str]) -> None:
        self._nick_tries += 1
        if self._nick_tries > NICK_TRIES:
            self.give_up(f"the nick {self._link.nick} is taken; choose another --irc-nick")
        else:
            self.setNick(f"{self._link.nick[: _SHORTEST_NICK_LIMIT - 1]}{self._nick_tries}")

    irc_ERR_UNAVAILRESOURCE = irc_ERR_NICKNAMEINUSE

    def irc_ERR_ERRONEUSNICKNAME(self, prefix: str, params: list[str]) -> None:
        self.give_up(f"the server said {params[-1]!r}; choose another --irc-nick")

    def irc_ERR_PASSWDMISMATCH(self, prefix: str, params: list[str]) -> None:
        self.give_up("the server refused the password in XATRO_IRC_PASSWORD")

    def irc_RPL_WELCOME(self, prefix: str, params: list[str]) -> None:
        self._attemptedNick = params[0]  # A server may shorten a nick without a word.
        super().irc_RPL_WELCOME(prefix, params)

    def signedOn(self) -> None:
        self.join(self._room.channel)

    def irc_JOIN(self, prefix: str, params: list[str]) -> None:
        if prefix.startswith(f"{self.nickname}!"):
            self.sendLine(f"PRIVMSG {prefix} :{_PROBE}")
        super().irc_JOIN(prefix, params)

    def irc_unknown(self, prefix: str, command: str, params: list[str]) -> None:
        if command.startswith(("ERR_", "4")) and len(params) > 2 and self._is_channel(params[1]):
            self.give_up(f"the server said of {self._room.channel}: {params[-1]!r}")

    def irc_RPL_NAMREPLY(self, prefix: str, params: list[str]) -> None:
        if self._is_channel(params[-2]):
            for name in params[-1].split():
                self._room.members.add(self._fold(name.lstrip("~&@%+!")))

    def irc_RPL_ENDOFNAMES(self, prefix: str, params: list[str]) -> None:
        if self._is_channel(params[1]) and not self._in_channel:
            self._in_channel = True
            self._expect(self._check_server)
            _log.info("Gridhack is in {room} as {nick}.", room=params[1], nick=self.nickname)
            self._room.came_on(self, self.nickname, self._fold)

    # The channel.

    def irc_PRIVMSG(self, prefix: str, params: list[str]) -> None:
        """CTCP is ignored, since its answers would get round the pacing."""
        nick, _, origin = prefix.partition("!")
        target, text = params[0], _STYLE.sub("", params[-1])
        if nick == self.nickname and text == _PROBE:
            self._takes_origins = True
        elif self._in_channel and "\ufffd" not in nick and not text.startswith("\x01"):
            if self._takes_origins:
                self._room.spoke_from(nick, origin if _ORIGIN.fullmatch(origin) else "")
            if self._is_channel(target):
                self._room.heard_in_channel(nick, text)
            elif self._fold(target) == self._fold(self.nickname):
                self._room.heard_in_private(nick, text)

    def irc_NOTICE(self, prefix: str, params: list[str]) -> None:
        pass

    irc_MODE = irc_NOTICE  # Twisted logs a traceback for a mode that it cannot parse.

    def userJoined(self, user: str, channel: str) -> None:
        if self._in_channel and self._is_channel(channel):
            self._room.arrived(user)

    def userRenamed(self, oldname: str, newname: str) -> None:
        if self._in_channel:
            self._room.renamed(oldname, newname)

    def nickChanged(self, nick: str) -> None:
        self.nickname = self._room.nick = nick

    def userLeft(self, user: str, channel: str) -> None:
        if self._in_channel and self._is_channel(channel) and (leave := self._room.vanished(user)):
            leave()

    def userKicked(self, kickee: str, channel: str, kicker: str, message: str) -> None:
        self.userLeft(kickee, channel)

    def irc_QUIT(self, prefix: str, params: list[str]) -> None:
        """Twisted's own fails on a quit with no reason, and the nick would stay trusted."""
        if self._in_channel:
            leave = self._room.vanished(prefix.partition("!")[0])
            # A server that is shutting down reports everyone as quitting, and then says no more.
            if leave is not None and not _NETSPLIT.fullmatch("".join(params)):
                self.confirm(leave)

    def left(self, channel: str) -> None:
        if self._is_channel(channel):
            self.give_up(f"removed from {channel}")

    def kickedFrom(self, channel: str, kicker: str, message: str) -> None:
        self.left(channel)

    def _is_channel(self, name: str) -> bool:
        return self._fold(name) == self._fold(self._room.channel)

    def _fold(self, name: str) -> str:
        (mapping,) = self.supported.getFeature("CASEMAPPING", ("rfc1459",))
        table = _CASEMAPPINGS.get(mapping)
        return name.casefold() if table is None else name.translate(table)

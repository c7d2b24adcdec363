"""Wiring for the gateways that each serve one game: BattleBoard's lines, IRC and Discord."""

import asyncio
import os
import re
from collections.abc import Callable
from contextlib import ExitStack, closing
from importlib.util import find_spec
from typing import Any

from twisted.internet import endpoints
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from xatro.engine import quoted
from xatro.gateways.battleboard.player import LineFactory, release_line_seats
from xatro.gateways.chat.store import ChatStore
from xatro.host import Host
from xatro.host.lobby.reception import Reception
from xatro.journal import DataFolder
from xatro.tap.config import CannotStart, Config
from xatro.tap.ports import Port, endpoint_string

_log = Logger(namespace="xatro")

IRC_CHANNEL = "#gridhack"
IRC_NICK = "gridhack"

_CHANNEL = re.compile(r"[#&+!][^\s,:\x00-\x1f]{1,49}")
_NICK = re.compile(r"[A-Za-z\[\]\\`_^{|}][A-Za-z0-9\[\]\\`_^{|}-]{0,29}")
_DISCORD_COMMAND = "twistd -n --reactor=asyncio xatrobots --discord"

Stopper = Callable[[], object]


class WaysIn:
    """Made before twistd forks, when a mistake can still stop the start."""

    def __init__(
        self, reactor: Any, config: Config, folder: DataFolder, bind: Callable[[str, str], Port]
    ) -> None:
        self._reactor = reactor
        self._config = config
        self._folder = folder
        self._irc = _irc_address(reactor, config)
        self._discord_token = _discord_token(reactor) if config.discord else None
        if self._irc or self._discord_token:
            ChatStore(folder.chat).close()
        lines = config.battleboard
        self._port = None if lines is None else bind("battleboard", endpoint_string(lines))

    def start(self, reception: Reception, files: ExitStack) -> list[Stopper]:
        """Call this once the host has started."""
        host, stoppers = reception.host, []
        release_line_seats(host)
        for match in host.live.values():
            if match.own_label.startswith("irc:"):
                match.pause()  # Without --irc it must not be decided by its clock either.
        if self._port is not None:
            stoppers.append(_start_lines(self._port, reception))
        if self._irc or self._discord_token:
            store = files.enter_context(closing(ChatStore(self._folder.chat)))
            if self._irc:
                stoppers += self._start_irc(host, store, *self._irc)
            if self._discord_token:
                stoppers += self._start_discord(host, store, self._discord_token)
        return stoppers

    def _start_irc(
        self, host: Host, store: ChatStore, endpoint: Any, channel: str, nick: str
    ) -> list[Stopper]:
        from xatro.gateways.irc.client import IRCLink
        from xatro.gateways.irc.gridhack import Chatroom
        from xatro.gateways.irc.outbox import Outbox

        config = self._config
        outbox = Outbox(host.clock, config.irc_lines_per_second)
        seconds = config.irc_join_seconds, config.irc_load_seconds
        room = Chatroom(host, store, outbox, channel, *seconds)
        link = IRCLink(room, endpoint, nick, os.environ.get("XATRO_IRC_PASSWORD") or None)
        room.start()
        self._reactor.callWhenRunning(link.start)
        return [link.stop, room.stop]

    def _start_discord(self, host: Host, store: ChatStore, token: str) -> list[Stopper]:
        from xatro.gateways.discord.client import DiscordLink
        from xatro.gateways.discord.race import Races

        link = DiscordLink(token)
        races = Races(host, store, link.send)
        races.start()
        # The event loop is running only inside a timed call.
        self._reactor.callLater(0, link.start, races)

        def stop_link() -> Deferred[None]:
            return Deferred.fromFuture(asyncio.ensure_future(link.stop()))

        return [races.stop, stop_link]


def _start_lines(port: Port, reception: Reception) -> Stopper:
    factory = LineFactory(reception)
    port.serve(factory)
    _log.info("BattleBoard's line protocol is on {port}.", port=port.room_address)
    return factory.stop


def _irc_address(reactor: Any, config: Config) -> tuple[Any, str, str] | None:
    """The server's endpoint, the channel and the nick."""
    if config.irc is None:
        if config.irc_channel or config.irc_nick:
            raise CannotStart("name the IRC server too, such as --irc tls:irc.example.org:6697")
        return None
    channel, nick = (config.irc_channel or IRC_CHANNEL).strip(), config.irc_nick or IRC_NICK
    channel = channel if channel.startswith(tuple("#&+!")) else f"#{channel}"
    if not _CHANNEL.fullmatch(channel):
        raise CannotStart(f"--irc-channel {quoted(channel)} is not the name of one IRC channel")
    if not _NICK.fullmatch(nick):
        raise CannotStart(f"--irc-nick {quoted(nick)} is not an IRC nick")
    given = str(config.irc).strip()
    if given.startswith("ssl:"):
        raise CannotStart(f"ssl: checks no certificate; use --irc tls:{given.removeprefix('ssl:')}")
    if given.isdecimal():
        given = f"127.0.0.1:{given}"
    description = f"tcp:{given}" if re.fullmatch(r"[^:]+:[0-9]+", given) else given
    if description.startswith("tls:") and not find_spec("OpenSSL"):
        raise CannotStart("--irc tls: needs more: pip install 'xatro[tls]'")
    try:
        return endpoints.clientFromString(reactor, description), channel, nick
    except Exception as error:  # Each kind of endpoint fails in its own way.
        forms = "write tls:HOST:6697, or HOST:6667 for plain text"
        raise CannotStart(f"--irc {given} cannot be used ({error}); {forms}") from None


def _discord_token(reactor: Any) -> str:
    from twisted.internet.asyncioreactor import AsyncioSelectorReactor

    token = os.environ.get("XATRO_DISCORD_TOKEN", "").strip()
    if not (find_spec("discord") and find_spec("resvg_py")):
        raise CannotStart("--discord needs more: pip install 'xatro[discord]'")
    if not token:
        raise CannotStart(
            f"--discord needs the bot's token: XATRO_DISCORD_TOKEN=... {_DISCORD_COMMAND}"
        )
    if not isinstance(reactor, AsyncioSelectorReactor):
        raise CannotStart(f"--discord needs the asyncio reactor: {_DISCORD_COMMAND}")
    return token

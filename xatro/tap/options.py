"""The command line of `twistd xatrobots`."""

from typing import Any

from twisted.python import usage

from xatro.tap.config import CannotStart, Config, make_config


class Options(usage.Options):
    synopsis = "[options]"
    longdesc = "Host matches of Xatrobots, and of every other installed game."

    optParameters: list[list[Any]] = [
        ["data", None, None, "Folder for the journal and credentials. [default: xatro-data]"],
        ["pb", None, None, "Perspective Broker's port or endpoint. [default: 8787, loopback]"],
        ["web", None, None, "The page's and the WebSocket's. [default: 8788, loopback]"],
        ["web-name", None, None, "Host names for the page, besides this machine's own: A,B."],
        ["registration", None, None, "open or closed. [default: open only on loopback]"],
        ["battleboard", None, None, "The port or endpoint of BattleBoard's line protocol."],
        ["irc", None, None, "Gridhack on this IRC server: tls:HOST:PORT, or HOST:PORT."],
        ["irc-channel", None, None, "Its channel. [default: #gridhack]"],
        ["irc-nick", None, None, "The bot's nick there. [default: gridhack]"],
        ["irc-join-seconds", None, None, "Idle time that cancels a lobby. [default: 600]", float],
        ["irc-load-seconds", None, None, "The time to input load. [default: 120]", float],
        ["irc-lines-per-second", None, None, "The bot's steady pace. [default: 2]", float],
        ["config", None, None, "A TOML file of these options, settings and limits."],
    ]
    optFlags: list[list[Any]] = [
        ["lan", None, "The default ports listen on every interface."],
        ["demo", None, "Built-in bots play Xatrobots, one match after another."],
        ["discord", None, "The Christmas race on Discord, as the bot of XATRO_DISCORD_TOKEN."],
    ]

    config: Config

    def __init__(self) -> None:
        super().__init__()
        self._assignments: list[str] = []

    def opt_set(self, assignment: str) -> None:
        """A default setting, as GAME.NAME=VALUE; repeatable."""
        self._assignments.append(assignment)

    def parseOptions(self, options: Any = None) -> None:
        try:
            super().parseOptions(options)
        except usage.UsageError as error:
            raise CannotStart(f"{error}; see twistd xatrobots --help") from None

    def postOptions(self) -> None:
        given = {name: self[name] for name, *_ in self.optParameters if self[name] is not None}
        given |= {name: True for name, *_ in self.optFlags if self[name]}
        file = given.pop("config", None)
        given = {name.replace("-", "_"): value for name, value in given.items()}
        self.config = make_config(file, given, self._assignments)

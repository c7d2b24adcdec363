"""`xatro join` in a contest: play whatever the team is paired into, until the contest closes."""

import random
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace
from twisted.internet.task import deferLater

from xatro.catalog import bot_names, find_game, game_names
from xatro.cli.remote import LinkReport
from xatro.client.failure import BotFailure
from xatro.client.loading import BadBot
from xatro.client.neighbours import forget_modules_beside
from xatro.client.online.connection import Connection, Unreachable
from xatro.client.online.driver import (
    FIRST_PAUSE_SECONDS,
    LONGEST_PAUSE_SECONDS,
    Connect,
    Driver,
)
from xatro.client.program import Play, Stepped
from xatro.client.recordings import Recording
from xatro.client.seeding import load_seeded
from xatro.client.watchdog import Watchdog
from xatro.engine import GameType, Outcome, Refusal
from xatro.host.contest.interfaces import DETAIL_CHARACTERS
from xatro.host.contest.reports import result_words
from xatro.wire.broker import Remote

CONTEST = "contest"

STUCK_MATCHES = 3
"""A bot that hangs in this many matches running sits out, so as not to hang in all the rest."""

_MEND_SECONDS = 2.0


async def is_entered(connection: Connection, team: str, game: str) -> bool:
    """Whether the team is in a contest that is of this game, or has yet to choose one."""
    if game.isdigit():
        return False
    return bool(await connection.ask(await connection.as_guest(), "isEntered", team, game))


class Contestant(LinkReport):
    """`wrap` makes the program for one match, from the game, `play` and the seed."""

    def __init__(
        self,
        clock: Any,
        connect: Connect,
        team: str,
        bot: str,
        wrap: Callable[[GameType, Play, bytes], Stepped],
    ) -> None:
        super().__init__()
        self._clock = clock
        self._connect = connect
        self._team = team
        self._bot = bot
        self._wrap = wrap
        self._desk: tuple[Connection, Remote] | None = None
        """Kept between matches, each of which has a connection of its own."""
        self._told: set[str] = set()
        self._stuck_matches = 0

    async def play(self, target: str) -> None:
        self._check_bot_exists()
        wanted = None if target.lower() == CONTEST else find_game(target).name
        try:
            await self._play_all(wanted)
        except Refusal as refusal:
            if refusal.code != "replaced":
                raise
            raise Refusal("replaced", f"another program joined as {self._team}") from None
        finally:
            if self._desk is not None:
                self._desk[0].close()

    async def _play_all(self, wanted: str | None) -> None:
        after, heard, checked = None, "", None
        # Before asking for a match, so that a bot that is broken from the start loses none.
        name = (await self._ask("contest"))["game"]
        while True:
            if name is not None and wanted not in (None, name):
                advice = f"bring a bot for it, with `xatro join {CONTEST} BOT`"
                raise Refusal("wrong-game", f"the contest's game is {name}: {advice}")
            if name is not None and name != checked:
                checked = name
                await self._sit_out(find_game(name))
            news = await self._ask("waitForPairing", after, heard)
            for result in news["results"]:
                after = result["match"]
                self._tell(after, result_words(result), result["teams"])
            name = news["game"]
            if news["match"] is not None and wanted in (None, name):
                await self._play_one(find_game(name), news["match"], news["rival"])
            elif news["waiting"] != heard:
                heard = news["waiting"]
                click.echo(heard)
            if news["stage"] == "closed":
                return

    async def _play_one(self, game: GameType, match: str, rival: str) -> None:
        click.echo(f"Match {match}: playing {rival}.")
        seed = secrets.token_bytes(32)
        play = self._load(game, seed)
        if isinstance(play, BotFailure):
            await self._report(match, play)
            await self._sit_out(game)
            return
        program = self._wrap(game, play, seed)
        if isinstance(program, Recording):
            program.seated(match)
        watched = Watchdog(program)
        try:
            outcome = await Driver(self._clock, self._connect, match, watched, self).run()
        except (Refusal, Unreachable) as error:
            if isinstance(error, Refusal) and error.code != "match-over":
                raise
            return
        failure = watched.failure
        self._stuck_matches = self._stuck_matches + 1 if watched.stuck else 0
        if failure is None and outcome is not None:
            self._tell(match, str(Outcome(outcome["ranking"], outcome["reason"])), [rival])
            return
        failure = failure or BotFailure("crashed", "play returned without `await team.bot()`")
        failure = replace(failure, reason="out-of-time") if watched.stuck else failure
        click.echo(str(failure), err=True)
        if isinstance(program, Recording):
            again = f"xatro debug {match} {self._bot} --as {self._team}"
            click.echo(f"To look at it in a debugger: {again}", err=True)
        await self._report(match, failure)
        if self._stuck_matches >= STUCK_MATCHES:
            self._stuck_matches = 0
            await self._sit_out(game, failure)

    async def _sit_out(self, game: GameType, stuck: BotFailure | None = None) -> None:
        """Ask for no match until the bot loads and, if it is `stuck`, its file has changed."""
        saved, shown = self._saved_at(), None
        while True:
            loaded = stuck if stuck and self._saved_at() == saved else self._load(game, b"")
            if not isinstance(loaded, BotFailure):
                return
            if loaded != shown:
                shown = loaded
                click.echo("" if loaded is stuck else f"{loaded}\n", err=True, nl=False)
                click.echo(f"Waiting for you to mend {self._bot} and save it.")
            await self._report(None, loaded)
            news = await self._ask("contest")
            if news["stage"] == "closed" or news["game"] != game.name:
                return
            await deferLater(self._clock, _MEND_SECONDS)

    def _load(self, game: GameType, seed: bytes) -> Play | BotFailure:
        forget_modules_beside(Path(self._bot))
        try:
            return load_seeded(game, self._bot, seed)
        except BadBot as error:
            return replace(error.failure, reason="failed-to-load")

    async def _report(self, match: str | None, failure: BotFailure) -> None:
        error = failure.message.partition(":")[0][:64]
        # The cause is at the end of a traceback, but at the start of a long message.
        brief = replace(failure, message=failure.message[: DETAIL_CHARACTERS // 4], legal=())
        detail = str(brief)[-DETAIL_CHARACTERS:]
        texts = (text.encode(errors="replace").decode() for text in (error, detail))
        try:
            await self._ask("reportFailure", match, failure.reason, *texts)
        except Refusal as refusal:
            if refusal.code != "no-such-match":  # Its stage has ended.
                raise

    def _tell(self, match: str, result: str, teams: list[str]) -> None:
        if match not in self._told:
            self._told.add(match)
            rival = next(team for team in teams if team != self._team)
            click.echo(f"Match {match} against {rival}: {result}.")

    async def _ask(self, name: str, *args: Any) -> Any:
        """A call on the lobby, made again until the server is there to answer it."""
        pause = FIRST_PAUSE_SECONDS
        while True:
            try:
                if self._desk is None or not self._desk[0].open:
                    self._desk = await self._connect()
                    self.restored()
                return await self._desk[0].ask(self._desk[1], name, *args)
            except (Unreachable, Refusal) as error:
                if isinstance(error, Refusal) and error.code != "storage-failed":
                    raise
                self.lost(str(error))
            await deferLater(self._clock, pause * random.SystemRandom().uniform(0.5, 1))
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    def _saved_at(self) -> int | None:
        with suppress(OSError):
            return Path(self._bot).stat().st_mtime_ns
        return None

    def _check_bot_exists(self) -> None:
        built_in = (bot for game in game_names() for bot in bot_names(find_game(game)))
        if not Path(self._bot).is_file() and self._bot not in built_in:
            raise Refusal("bad-bot", f"there is no file {self._bot}: give the path of your bot")

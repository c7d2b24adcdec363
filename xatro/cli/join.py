"""`xatro join`: run a bot on a server."""

import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from xatro.catalog import find_game, game_names
from xatro.cli.contestant import CONTEST, Contestant, is_entered
from xatro.cli.options import read_settings, set_option
from xatro.cli.remote import reach, run
from xatro.client.connection import Connection, Unreachable, endpoint_for
from xatro.client.driver import Driver, Progress
from xatro.client.loading import is_built_in, load_bot
from xatro.client.program import Play, Program, Stepped
from xatro.client.recordings import Recording
from xatro.client.tokens import TOKEN_VARIABLE, token_for
from xatro.client.transcript import Transcript
from xatro.client.wrapping import OwnRandom, load_seeded
from xatro.engine import GameType, Outcome, Refusal, View
from xatro.host.names import HOUSE_PREFIX, suggest_name
from xatro.wire.broker import Remote

_STARTING_SECONDS = 3
"""Time for a server that was started just before this command to begin listening."""


@click.command()
@click.argument("target")
@click.argument("bot")
@click.option(
    "--server",
    default="127.0.0.1:8787",
    show_default=True,
    envvar="XATRO_SERVER",
    metavar="HOST:PORT",
    help="Or tls:HOST:PORT, with :trustRoots=DIR for a certificate of the organiser's own.",
)
@click.option("--team", envvar="XATRO_TEAM", help="Your team.  [default: the bot's name]")
@click.option("--against", metavar="BOT", help="Open a match against this bot, and run it too.")
@set_option
@click.option("--child", is_flag=True, hidden=True, help="Stop when standard input closes.")
def join(
    target: str,
    bot: str,
    server: str,
    team: str | None,
    against: str | None,
    assignments: Sequence[str],
    child: bool,
) -> None:
    """Run BOT on a server, in the match with the id TARGET or in a match of that game.

    With the TARGET `contest`, or the game of a contest that your team is in, it stays and
    plays every match that it is paired into, and loads BOT afresh for each.

    The team's token comes from XATRO_TOKEN or your config folder. If there is none and
    registration is open, one is made and remembered. The bot reconnects by itself.
    """
    if child:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
    player = _Player(server, team or suggest_name(Path(bot).stem), bot, recorded=not child)
    with player.children:
        try:
            run(lambda reactor: player.play(reactor, target, against, assignments))
        except Unreachable as error:
            raise click.ClickException(f"lost the server at {server}: {error}") from None
        except Refusal as refusal:
            if refusal.code != "no-such-game" or target.lower() not in game_names():
                raise
            advice = "install it where the server runs, then restart the server"
            raise Refusal(refusal.code, f"the server has no game {target}: {advice}") from None


def _stop_with_parent() -> None:
    while os.read(0, 1024):
        pass
    os._exit(1)


class _Report(Progress):
    def __init__(self, team: str, program: Stepped) -> None:
        self._team = team
        self._program = program

    def joined(self, view: View) -> None:
        missing = 0 if view["outcome"] else view["seats"] - len(view["teams"])
        waiting = f"; waiting for {missing} more team{'s' * (missing > 1)}" if missing else ""
        click.echo(f"{self._team} is in match {view['match']} of {view['game']}{waiting}.")
        if isinstance(self._program, Recording):
            self._program.seated(view["match"])
            click.echo(f"Its transcript, for `xatro debug`, is {self._program.path}", err=True)

    def lost(self, why: str) -> None:
        click.echo(f"Waiting for the server: {why}.", err=True)

    def restored(self) -> None:
        click.echo("Connected again.", err=True)


class _Player:
    def __init__(self, server: str, team: str, bot: str, *, recorded: bool) -> None:
        self.children = ExitStack()
        self._recorded = recorded
        self._server = server
        self._team = team
        self._bot = bot
        self._token = ""
        self._reactor: Any = None
        self._first: tuple[Connection, Remote] | None = None

    async def play(
        self, reactor: Any, target: str, against: str | None, assignments: Sequence[str]
    ) -> None:
        self._reactor = reactor
        connection = await reach(reactor, self._server, _STARTING_SECONDS)
        plain = against is None and not assignments
        if target.lower() == CONTEST and not plain:
            raise Refusal("bad-arguments", "a contest picks rivals and settings; name a game")
        if target.lower() == CONTEST or (
            plain and await is_entered(connection, self._team, target)
        ):
            await self._play_contest(connection, target)
            return
        name = target
        if target.isdigit():
            name = (await connection.ask(await connection.as_guest(), "match", target))["game"]
            if assignments:
                raise Refusal("bad-settings", f"match {target} has its settings; leave out --set")
        game = find_game(name)
        seed = secrets.token_bytes(32)
        play, settings = load_seeded(game, self._bot, seed), read_settings(game, assignments)
        if against is not None:
            load_bot(game, against)
        self._token = await token_for(connection, self._server, self._team)
        lobby = await self._log_in(connection)
        self._first = connection, lobby
        if against is not None:
            target = await self._find_rival(game, target, against, settings)
        elif settings:
            target = await connection.ask(lobby, "create", game.name, settings)
        await self._play_one(target, self._program(game, play, seed))

    async def _play_contest(self, connection: Connection, target: str) -> None:
        self._token = await token_for(connection, self._server, self._team)
        self._first = connection, await self._log_in(connection)
        contestant = Contestant(self._reactor, self._connect, self._team, self._bot, self._program)
        await contestant.play(target)

    def _program(self, game: GameType, play: Play, seed: bytes) -> Stepped:
        """The bot for one match. `play` should have come from `load_seeded` with this seed."""
        program = Program(play, self._team, seed)
        if not self._recorded:
            return program
        blank = Transcript.blank(game.name, self._team, seed)
        try:
            return Recording(OwnRandom(program, seed), blank, self._server)
        except OSError as error:
            click.echo(f"No transcript is kept: {error}", err=True)
            return program

    async def _play_one(self, target: str, program: Stepped) -> None:
        report = _Report(self._team, program)
        driver = Driver(self._reactor, self._connect, target, program, report)
        try:
            outcome = await driver.run()
        except Refusal as refusal:
            if refusal.code != "replaced":
                raise
            advice = "to run two programs at once, give each its own --team"
            raise Refusal("replaced", f"another program joined as {self._team}; {advice}") from None
        if program.failure is not None:
            click.echo(str(program.failure), err=True)
            if isinstance(program, Recording) and driver.match:
                again = f"xatro debug {driver.match} {self._bot} --as {self._team}"
                click.echo(f"To look at it in a debugger: {again}", err=True)
            seat = f"mend it, and `xatro join {driver.match} {self._bot}` takes its seat again"
            raise click.ClickException(f"the bot failed; {seat}" if driver.match else "it failed")
        if outcome is None:
            raise click.ClickException("play returned without joining: call `await team.bot()`")
        click.echo(f"Match {driver.match}: {Outcome(outcome['ranking'], outcome['reason'])}.")

    async def _connect(self) -> tuple[Connection, Remote]:
        first, self._first = self._first, None
        if first is not None:
            return first
        connection = await Connection.to(self._reactor, endpoint_for(self._reactor, self._server))
        try:
            return connection, await self._log_in(connection)
        except Refusal:
            connection.close()
            raise

    async def _log_in(self, connection: Connection) -> Remote:
        try:
            lobby = await connection.as_team(self._team, self._token)
        except Refusal as refusal:
            if refusal.code != "bad-token":
                raise
            advice = f"check --team and {TOKEN_VARIABLE}, or ask the organiser for a new one"
            raise Refusal("bad-token", f"that is not the token of {self._team}: {advice}") from None
        self._team = await connection.ask(lobby, "teamName")
        return lobby

    async def _find_rival(
        self, game: GameType, target: str, rival: str, settings: dict[str, Any]
    ) -> str:
        """The server runs a built-in rival. A file runs here, in a process of its own."""
        assert self._first is not None
        connection, lobby = self._first
        hosted = is_built_in(game, rival) and not target.isdigit()
        team = HOUSE_PREFIX + rival if hosted else f"{self._team[:26]}-rival"
        if not hosted:
            try:
                token = await token_for(connection, self._server, team, given=False)
            except Refusal as refusal:
                why = f"the rival needs a team of its own, {team}, and got {refusal.code}"
                raise Refusal(refusal.code, f"{why}: play against a built-in bot") from None
        if not target.isdigit():
            target = await connection.ask(lobby, "create", game.name, settings, [self._team, team])
        if not hosted:
            command = [sys.executable, "-P", "-m", "xatro", "join", target, rival, "--child"]
            command += ["--server", self._server, "--team", team]
            environment = {**os.environ, TOKEN_VARIABLE: token}
            self.children.enter_context(
                subprocess.Popen(
                    command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
                )
            )
        return target

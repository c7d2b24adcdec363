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
from xatro.client.loading import is_built_in, load_bot
from xatro.client.online.account import Account
from xatro.client.online.connection import Connection, Unreachable
from xatro.client.online.driver import Driver, Progress
from xatro.client.online.tokens import TOKEN_VARIABLE, token_for
from xatro.client.program import Play, Program, Stepped
from xatro.client.recordings import Recording
from xatro.client.transcript import Transcript
from xatro.client.wrapping import OwnRandom, load_seeded
from xatro.engine import GameType, Outcome, Refusal, View
from xatro.host.names import HOUSE_PREFIX, suggest_name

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

    async def main(reactor: Any) -> None:
        account = Account(reactor, server, team or suggest_name(Path(bot).stem))
        player = _Player(reactor, account, bot, children, recorded=not child)
        await player.play(target, against, assignments)

    with ExitStack() as children:
        try:
            run(main)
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
    def __init__(
        self, reactor: Any, account: Account, bot: str, children: ExitStack, *, recorded: bool
    ) -> None:
        self._reactor = reactor
        self._account = account
        self._bot = bot
        self._children = children
        self._recorded = recorded

    @property
    def _team(self) -> str:
        return self._account.team

    async def play(self, target: str, against: str | None, assignments: Sequence[str]) -> None:
        reactor, account = self._reactor, self._account
        connection = await reach(reactor, account.server, _STARTING_SECONDS)
        plain = against is None and not assignments
        if target.lower() == CONTEST and not plain:
            raise Refusal("bad-arguments", "a contest picks rivals and settings; name a game")
        if target.lower() == CONTEST or (
            plain and await is_entered(connection, self._team, target)
        ):
            await account.sign_in(connection)
            contestant = Contestant(reactor, account.connect, self._team, self._bot, self._program)
            await contestant.play(target)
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
        await account.sign_in(connection)
        if against is not None:
            target = await self._find_rival(connection, game, target, against, settings)
        elif settings:
            target = await account.match_with(game, settings)
        await self._play_one(target, self._program(game, play, seed))

    def _program(self, game: GameType, play: Play, seed: bytes) -> Stepped:
        """The bot for one match. `play` should have come from `load_seeded` with this seed."""
        program = Program(play, self._team, seed)
        if not self._recorded:
            return program
        blank = Transcript.blank(game.name, self._team, seed)
        try:
            return Recording(OwnRandom(program, seed), blank, self._account.server)
        except OSError as error:
            click.echo(f"No transcript is kept: {error}", err=True)
            return program

    async def _play_one(self, target: str, program: Stepped) -> None:
        report = _Report(self._team, program)
        driver = Driver(self._reactor, self._account.connect, target, program, report)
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

    async def _find_rival(
        self,
        connection: Connection,
        game: GameType,
        target: str,
        rival: str,
        settings: dict[str, Any],
    ) -> str:
        """The server runs a built-in rival. A file runs here, in a process of its own."""
        account = self._account
        hosted = is_built_in(game, rival) and not target.isdigit()
        team = HOUSE_PREFIX + rival if hosted else f"{self._team[:26]}-rival"
        if not hosted:
            try:
                token = await token_for(connection, account.server, team, given=False)
            except Refusal as refusal:
                why = f"the rival needs a team of its own, {team}, and got {refusal.code}"
                raise Refusal(refusal.code, f"{why}: play against a built-in bot") from None
        if not target.isdigit():
            target = await account.ask("create", game.name, settings, [self._team, team])
        if not hosted:
            command = [sys.executable, "-P", "-m", "xatro", "join", target, rival, "--child"]
            command += ["--server", account.server, "--team", team]
            environment = {**os.environ, TOKEN_VARIABLE: token}
            self._children.enter_context(
                subprocess.Popen(
                    command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
                )
            )
        return target

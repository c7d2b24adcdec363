"""`xatro join`: run a bot on a server."""

import os
import secrets
import shlex
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from xatro.catalog import find_game, game_names
from xatro.cli.contestant import CONTEST, Contestant, is_entered
from xatro.cli.options import read_settings, set_option
from xatro.cli.remote import LinkReport, reach, run
from xatro.cli.rivals import Rivals
from xatro.client.loading import load_bot
from xatro.client.neighbours import Neighbours
from xatro.client.online.account import Account
from xatro.client.online.connection import DEFAULT_PORT, Unreachable
from xatro.client.online.driver import Driver
from xatro.client.program import Play, Program, Stepped
from xatro.client.recordings import Recording
from xatro.client.seeding import OwnRandom, load_seeded
from xatro.client.transcript import Transcript
from xatro.engine import GameType, Outcome, Refusal, View
from xatro.host.names import HOUSE_PREFIX, suggest_name

_SERVER = f"127.0.0.1:{DEFAULT_PORT}"
_STARTING_SECONDS = 3
"""Time for a server that was started just before this command to begin listening."""


@click.command()
@click.argument("target")
@click.argument("bot")
@click.option(
    "--server",
    default=_SERVER,
    show_default=True,
    envvar="XATRO_SERVER",
    metavar="HOST:PORT",
    help="Or tls:HOST:PORT, with :trustRoots=DIR for a certificate of the organiser's own.",
)
@click.option("--team", envvar="XATRO_TEAM", help="Your team.  [default: the bot's name]")
@click.option(
    "--against",
    multiple=True,
    metavar="BOT",
    help="Open a match against this bot, and run it too; repeat it for more seats.",
)
@set_option
@click.option("--child", is_flag=True, hidden=True, help="Stop when standard input closes.")
def join(
    target: str,
    bot: str,
    server: str,
    team: str | None,
    against: Sequence[str],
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
        account = Account(reactor, server, team or _team_of(bot))
        await _Player(reactor, account, bot, rivals, child=child).play(target, assignments)

    with Rivals(against) as rivals:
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


class _Report(LinkReport):
    """`by_id` says that no `join` by the game's name will find the match."""

    def __init__(self, team: str, program: Stepped, by_id: bool) -> None:
        super().__init__()
        self._by_id = by_id
        self._team = team
        self._program = program

    def joined(self, view: View) -> None:
        if view["outcome"]:
            click.echo(f"Match {view['match']} of {view['game']} is over already.")
            if isinstance(self._program, Recording):
                self._program.discard()  # It would hide the transcript of the match itself.
            return
        missing = view["seats"] - len(view["teams"])
        waiting = f"; waiting for {missing} more team{'s' * (missing > 1)}" if missing else ""
        click.echo(f"{self._team} is in match {view['match']} of {view['game']}{waiting}.")
        if missing and self._by_id:
            click.echo(f"Rivals come to it with `xatro join {view['match']} THEIR_BOT`.", err=True)
        if isinstance(self._program, Recording):
            self._program.seated(view["match"])
            click.echo(f"Its transcript, for `xatro debug`, is {self._program.path}", err=True)


def _team_of(bot: str) -> str:
    return suggest_name(Path(bot).stem)


class _Player:
    def __init__(
        self, reactor: Any, account: Account, bot: str, rivals: Rivals, *, child: bool
    ) -> None:
        self._reactor = reactor
        self._account = account
        self._bot = bot
        self._rivals = rivals
        self._child = child

    @property
    def _team(self) -> str:
        return self._account.team

    async def play(self, target: str, assignments: Sequence[str]) -> None:
        reactor, account, against = self._reactor, self._account, self._rivals.bots
        connection = await reach(reactor, account.server, _STARTING_SECONDS)
        plain = not against and not assignments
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
        for rival in against:
            with Neighbours(Path(rival)):
                load_bot(game, rival)
        play, settings = load_seeded(game, self._bot, seed), read_settings(game, assignments)
        await account.sign_in(connection)
        if against:
            target = await self._rivals.seat(account, connection, game, target, settings)
        elif settings:
            target = await account.match_with(game, settings)
        by_id = bool(settings) and not against
        await self._play_one(target, self._program(game, play, seed), by_id)

    def _program(self, game: GameType, play: Play, seed: bytes) -> Stepped:
        """The bot for one match. `play` should have come from `load_seeded` with this seed."""
        program = Program(play, self._team, seed, None if self._child else OwnRandom(seed))
        if self._child:
            return program
        blank = Transcript.blank(game.name, self._team, seed)
        try:
            return Recording(program, blank, self._account.server)
        except OSError as error:
            click.echo(f"No transcript is kept: {error}", err=True)
            return program

    async def _play_one(self, target: str, program: Stepped, by_id: bool) -> None:
        report = _Report(self._team, program, by_id)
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
            raise click.ClickException(await self._after_failure(driver.match, program))
        if outcome is None:
            raise click.ClickException("play returned without joining: call `await team.bot()`")
        click.echo(f"Match {driver.match}: {Outcome(outcome['ranking'], outcome['reason'])}.")

    async def _after_failure(self, match: str | None, program: Stepped) -> str:
        """Say what to do next. A seat that nobody will come back to is given up."""
        account, bot = self._account, self._bot
        if match is None:
            return "it failed"
        if self._child:
            click.echo(f"The rival {bot} failed.", err=True)  # First: the match's end ends this.
            if not self._team.startswith(HOUSE_PREFIX):
                await account.resign(match)
            raise click.exceptions.Exit(1)
        if isinstance(program, Recording):
            again = shlex.join(["xatro", "debug", match, bot, "--as", self._team])
            click.echo(f"To look at it in a debugger: {again}", err=True)
        if self._rivals.run_here:
            await account.resign(match)
            return "the bot failed, and its rival stops with it; mend it, and run this again"
        command = ["xatro", "join", match, bot]
        command += ["--team", self._team] * (self._team != _team_of(bot))
        command += ["--server", account.server] * (account.server != _SERVER)
        return f"the bot failed; mend it, and `{shlex.join(command)}` takes its seat again"

"""`xatro join --against`: the server runs a built-in rival, and a file runs in a process here."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from xatro.client.loading import is_built_in
from xatro.client.online.account import Account
from xatro.client.online.connection import Connection
from xatro.client.online.tokens import TOKEN_VARIABLE, token_for
from xatro.engine import GameType, Refusal
from xatro.host.names import NAME_LENGTH, house_teams, numbered


class Rivals(ExitStack):
    """Those that run here stop when this is closed."""

    def __init__(self, bots: Sequence[str]) -> None:
        super().__init__()
        self.bots = bots
        self.run_here = False

    async def seat(
        self,
        account: Account,
        connection: Connection,
        game: GameType,
        target: str,
        settings: Mapping[str, Any],
    ) -> str:
        """Start them in the match with the id `target`, or in a new one; give its id."""
        hosted = [is_built_in(game, bot) and not target.isdigit() for bot in self.bots]
        endings = numbered(["-rival"] * len(hosted))
        guests = [account.team[: NAME_LENGTH - len(ending)] + ending for ending in endings]
        teams = [
            house if is_hosted else guest
            for house, guest, is_hosted in zip(house_teams(self.bots), guests, hosted, strict=True)
        ]
        here = {
            team: (bot, await _token(connection, account.server, team))
            for team, bot in zip(teams, self.bots, strict=True)
            if team in guests
        }
        if not target.isdigit():
            target = await account.ask("create", game.name, settings, [account.team, *teams])
        for team, (bot, token) in here.items():
            command = [sys.executable, "-P", "-m", "xatro", "join", target, bot, "--child"]
            command += ["--server", account.server, "--team", team]
            environment = {**os.environ, TOKEN_VARIABLE: token}
            self.enter_context(
                subprocess.Popen(
                    command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
                )
            )
            self.run_here = True
        return target


async def _token(connection: Connection, server: str, team: str) -> str:
    try:
        return await token_for(connection, server, team, given=False)
    except Refusal as refusal:
        why = f"the rival needs a team of its own, {team}, and got {refusal.code}"
        raise Refusal(refusal.code, f"{why}: play against a built-in bot") from None

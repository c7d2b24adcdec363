"""One team at one server: logging in, now and after each lost connection."""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Any

from xatro.client.online.connection import Connection, Unreachable, endpoint_for
from xatro.client.online.tokens import TOKEN_VARIABLE, token_for
from xatro.engine import GameType, Refusal, make_settings, rulebook
from xatro.wire.broker import Remote


class Account:
    """Call `sign_in` first. `ask` then uses that connection, until `connect` hands it over."""

    def __init__(self, clock: Any, server: str, team: str) -> None:
        self.server = server
        self.team = team
        """After a login, as it was registered."""
        self._clock = clock
        self._token = ""
        self._server_id = ""
        """Of the data folder that knows the token."""
        self._first: tuple[Connection, Remote] | None = None

    async def sign_in(self, connection: Connection) -> None:
        self._token = await token_for(connection, self.server, self.team)
        self._first = connection, await self._log_in(connection)

    async def ask(self, name: str, *args: Any) -> Any:
        assert self._first is not None
        connection, lobby = self._first
        return await connection.ask(lobby, name, *args)

    async def connect(self) -> tuple[Connection, Remote]:
        """A connection, and the team's lobby on it."""
        first, self._first = self._first, None
        if first is not None:
            return first
        connection = await Connection.to(self._clock, endpoint_for(self._clock, self.server))
        try:
            return connection, await self._log_in(connection)
        except (Refusal, Unreachable):
            connection.close()
            raise

    async def resign(self, match: str) -> None:
        """Give a match up, if the server can be reached and the team's captain is in it."""
        with suppress(Refusal, Unreachable):
            connection, lobby = await self.connect()
            await connection.ask(await connection.ask(lobby, "join", match), "resign")

    async def match_with(self, game: GameType, settings: Mapping[str, Any]) -> str:
        """The open match with these settings that the team is still in, or else a new one."""
        kind = rulebook(game).settings_type
        defaults = {each["name"]: each["settings"] for each in await self.ask("games")}
        wanted = make_settings(kind, defaults.get(game.name, {}), settings)
        async for match in self._own_matches(game):
            found = await self.ask("match", match)
            if make_settings(kind, found["settings"]) == wanted and self.team not in found["out"]:
                return match
        return str(await self.ask("create", game.name, settings))

    async def _own_matches(self, game: GameType) -> AsyncIterator[str]:
        """Less those made for a purpose: against given rivals, for a contest or for people."""
        before = None
        while page := await self.ask("matches", before, True):
            for match in page:
                ours = match["game"] == game.name and self.team in match["teams"]
                if ours and not (match["reserved"] or match["label"] or match["outcome"]):
                    yield match["match"]
            before = page[-1]["match"]

    async def _log_in(self, connection: Connection) -> Remote:
        try:
            lobby = await connection.as_team(self.team, self._token)
        except Refusal as refusal:
            if refusal.code != "bad-token":
                raise
            if self._server_id not in ("", await _id_of(connection, await connection.as_guest())):
                raise Unreachable("it was started again on another data folder") from None
            advice = f"check --team and {TOKEN_VARIABLE}, or ask the organiser for a new one"
            raise Refusal("bad-token", f"that is not the token of {self.team}: {advice}") from None
        self._server_id = self._server_id or await _id_of(connection, lobby)
        self.team = await connection.ask(lobby, "teamName")
        return lobby


async def _id_of(connection: Connection, door: Remote) -> str:
    return str((await connection.ask(door, "server"))["id"])

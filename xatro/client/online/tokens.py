"""A team's token: from the environment, from the user's config folder, or newly made."""

import os
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_config_path

from xatro.client.online.connection import Connection
from xatro.engine import Refusal

TOKEN_VARIABLE = "XATRO_TOKEN"


async def token_for(connection: Connection, address: str, team: str, *, given: bool = True) -> str:
    """Registers the team if it has no token yet. With `given` off, ignores the environment."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip() if given else ""
    if token:
        return token
    guest = await connection.as_guest()
    server = await connection.ask(guest, "server")
    path = _path(address, str(server["id"]), team)
    if path.exists():
        return path.read_text().strip()
    try:
        # First, so that a folder that cannot be written does not cost the team its name.
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(
            "no-token", f"cannot keep a token in {path.parent}: {error.strerror}"
        ) from None
    try:
        token = str(await connection.ask(guest, "register", team))
    except Refusal as refusal:
        advice = {
            "registration-closed": f"registration is closed: set {TOKEN_VARIABLE} to the token "
            "that the organiser gave you, and give your team's name with --team",
            "name-taken": f"{refusal.sentence}: set {TOKEN_VARIABLE} to its token, "
            "or choose another name with --team",
        }
        raise Refusal(refusal.code, advice.get(refusal.code, refusal.sentence)) from None
    path.touch(0o600)
    path.write_text(f"{token}\n")
    return token


async def kept_token(connection: Connection, address: str, team: str) -> str:
    """The token that the config folder has for this team; empty if it has none."""
    server = await connection.ask(await connection.as_guest(), "server")
    path = _path(address, str(server["id"]), team)
    return path.read_text().strip() if path.exists() else ""


def _path(address: str, server_id: str, team: str) -> Path:
    """Keyed by address, so that no server is shown another's token, and by data folder."""
    server = quote(f"{address.replace('localhost', '127.0.0.1')}-{server_id}", safe="")
    return user_config_path("xatro") / "tokens" / server / quote(f"{team.lower()}.token", safe="")

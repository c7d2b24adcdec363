"""The teams, their tokens, and the cred checker that knows them.

Perspective Broker's login needs the MD5 of the password, so that digest is as good as the
token. Hence nobody chooses a password, and the digests are kept for the owner alone.
"""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import md5, sha256
from hmac import compare_digest
from typing import Any

from twisted.cred.checkers import ICredentialsChecker
from twisted.cred.credentials import IUsernamePassword
from twisted.cred.error import UnauthorizedLogin
from twisted.internet.defer import Deferred, fail, succeed
from twisted.spread.pb import IUsernameMD5Password
from zope.interface import implementer

from xatro.engine import Refusal, quoted
from xatro.host.host import storage_refusal
from xatro.host.names import GUEST_PREFIX, ORGANISER_NAME, check_name, check_team
from xatro.journal import Credentials, StorageError
from xatro.journal.credentials import TeamRecord


def new_token() -> str:
    return secrets.token_hex(20)


def _digest(token: bytes) -> bytes:
    return md5(token).digest()


@implementer(ICredentialsChecker)
class Teams:
    credentialInterfaces: Any = (IUsernameMD5Password, IUsernamePassword)

    def __init__(self, store: Credentials, organiser_token: str, limit: int) -> None:
        self._store = store
        self._limit = limit
        self._registered = {team.name.lower(): team for team in store.load()}
        self._lent: dict[str, tuple[TeamRecord, str]] = {}
        self.lend(ORGANISER_NAME, organiser_token)
        self.server_id = sha256(f"server/{organiser_token}".encode()).hexdigest()[:12]
        """Tells one data folder from another, so that clients keep their tokens apart."""

    def all(self) -> list[TeamRecord]:
        teams = (t for t in self._registered.values() if not t.name.startswith(GUEST_PREFIX))
        return sorted(teams, key=lambda team: team.name.lower())

    def find(self, name: str) -> TeamRecord | None:
        return self._registered.get(name.lower())

    def add(self, teams: Sequence[tuple[str, str]], *, reissue: bool = False) -> dict[str, str]:
        """Register all of these (name, display name) pairs or none; give each one's token.

        With `reissue`, a revoked team gets a new token and its history back.
        """
        records: dict[str, TeamRecord] = {}
        tokens = {}
        for name, display_name in teams:
            check_team(name, display_name)
            known = records.get(name.lower()) or self.find(name)
            if known is not None:
                if not reissue or known.digest is not None:
                    raise Refusal("name-taken", f"there is a team {known.name} already")
                name, display_name = known.name, display_name or known.display_name
            tokens[name] = new_token()
            records[name.lower()] = TeamRecord(name, display_name, _digest(tokens[name].encode()))
        self._check_room(len(records))
        self._save(records)
        return tokens

    def replace(
        self, teams: Sequence[tuple[str, str]]
    ) -> tuple[dict[str, str], Callable[[], None]]:
        """New tokens for these checked pairs, registered or not; and a way to take that back."""
        earlier = {name.lower(): self.find(name) for name, _ in teams}
        kept = {key: team for key, team in earlier.items() if team is not None}
        self._check_room(len(earlier) - len(kept))
        tokens = {name: new_token() for name, _ in teams}
        self._save({n.lower(): TeamRecord(n, d, _digest(tokens[n].encode())) for n, d in teams})

        def take_back() -> None:
            # If the disk refuses this too, what is left is tokens that nobody was told.
            with suppress(StorageError):
                self._store.save(kept.values(), remove=earlier.keys() - kept.keys())
                for key in earlier:
                    del self._registered[key]
                self._registered.update(kept)

        return tokens, take_back

    def add_guest(self, name: str) -> tuple[str, str]:
        """A browser guest's name, numbered if it is taken, and its token. It is not in `all`."""
        check_name(name, "player")
        self._check_room(1)
        full, copy = GUEST_PREFIX + name, 1
        while self.find(full):
            copy += 1
            full = f"{GUEST_PREFIX}{name}-{copy}"
        token = new_token()
        self._save({full.lower(): TeamRecord(full, "", _digest(token.encode()))})
        return full, token

    def revoke(self, name: str) -> str:
        """Make a team's token useless; give the name as it was registered."""
        team = self.find(name)
        if team is None:
            raise Refusal("no-such-team", f"there is no team {quoted(name)}")
        self._save({name.lower(): team._replace(digest=None)})
        return team.name

    def lend(self, name: str, token: str | None = None) -> str:
        """A token, good until the server stops, for a name that no team can register."""
        if name not in self._lent:
            token = token or new_token()
            self._lent[name] = TeamRecord(name, "", _digest(token.encode())), token
        return self._lent[name][1]

    def requestAvatarId(self, credentials: Any) -> Deferred[Any]:
        name = credentials.username.decode(errors="replace").lower()
        team = self._lent[name][0] if name in self._lent else self._registered.get(name)
        if team is not None and team.digest is not None:
            if IUsernameMD5Password.providedBy(credentials):
                right = credentials.checkMD5Password(team.digest)
            else:
                right = compare_digest(_digest(credentials.password), team.digest)
            if right:
                return succeed(team.name)
        return fail(UnauthorizedLogin())

    def _check_room(self, more: int) -> None:
        if len(self._registered) + more > self._limit:
            raise Refusal("server-full", f"this server takes at most {self._limit:,} teams")

    def _save(self, records: dict[str, TeamRecord]) -> None:
        try:
            self._store.save(records.values())
        except StorageError:
            raise storage_refusal() from None
        self._registered.update(records)

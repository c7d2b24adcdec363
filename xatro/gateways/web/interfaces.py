"""The calls that a WebSocket has besides those of a guest, a lobby and an avatar."""

from typing import Any

from xatro.engine import IPhase
from xatro.host.lobby.interfaces import Name


class IEntrance(IPhase):
    """Offered from the start. A later login takes the place of an earlier one."""

    def loginAnonymous() -> None:
        """Become a guest."""

    def login(team: Name, token: Name) -> str:
        """Become a team, or the organiser. Gives the name as it was registered."""

    def release(avatar: int) -> None:
        """Let go of an avatar. Its bot keeps its seat."""


class IPage(IPhase):
    """What the page calls, after any login."""

    def spectate(match: Name, viewer: Name = "public") -> None:
        """Be sent this viewer's latest frame, now and as it changes, as gzipped JSON."""

    def lookAway(match: Name) -> None:
        """Stop spectating a match."""

    def registerGuest(name: Name) -> tuple[str, str]:
        """A name beginning `web:`, and its token, if registration is open."""

    def redeem(ticket: Name) -> str:
        """The organiser's token, for the ticket in a link from `xatro link`."""

    def challenge(
        game: Name,
        bot: Name | None = None,
        first: bool = True,
        settings: dict[str, Any] | None = None,
    ) -> str:
        """Open a match that people may sit in, against a built-in bot or else any comers."""

    def sit(match: Name) -> Any:
        """An avatar with no time bank, in a match that `challenge` opened."""

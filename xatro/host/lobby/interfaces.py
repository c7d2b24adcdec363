"""What a guest, a team and the organiser may call outside a match."""

from typing import Annotated, Any

from msgspec import Meta

from xatro.engine import Cursor, Told
from xatro.host.contest.interfaces import IContestOrganiser, IContestPublic, IContestTeam
from xatro.host.frames.reel import Form, Frame
from xatro.host.subscription import Listener

Name = Annotated[str, Meta(max_length=256)]


class IVisitor(IContestPublic):
    """Open to everyone who has logged in, guests included."""

    def server() -> dict[str, Any]:
        """The server's `id`, its `version`, and whether `registration` is open or closed."""

    def games() -> list[dict[str, Any]]:
        """Each game's `name`, `title`, `summary`, default `settings` and built-in `bots`."""

    def matches(before: Name | None = None, live: bool = False) -> list[dict[str, Any]]:
        """A page of matches, newest first, older than the id `before`; or only live ones."""

    def match(match: Name) -> dict[str, Any]:
        """One match, as `matches` lists it, with its `seats`, `settings` and who is `out`."""

    def watch(match: Name, listener: Listener, since: Cursor = 0) -> None:
        """Send the listener the match's public events after that cursor, as they happen."""

    def record(match: Name, since: Cursor = 0) -> list[Told]:
        """A page of all that happened in a finished match, secrets included; empty at the end."""

    def viewpoints(match: Name) -> dict[str, Any]:
        """As `match`, with the `viewers` that you may give to `frame`, and your own `viewer`."""

    def frame(
        match: Name,
        viewer: Name = "public",
        cursor: Cursor | None = None,
        seconds: float | None = None,
        after: Cursor | None = None,
        form: Form = "picture",
    ) -> Frame:
        """A viewer's moment, drawn: at a cursor, at a time, or the latest. See docs/web.md."""


class IGuest(IVisitor):
    """After an anonymous login."""

    def register(team: Name) -> str:
        """Make a team, if registration is open, and give its token."""


class ICreator(IVisitor):
    """Open to teams and to the organiser."""

    def create(
        game: Name, settings: dict[str, Any] | None = None, teams: list[Name] | None = None
    ) -> str:
        """Open a match and give its id. `teams` reserves the seats; `bot:NAME` is a built-in."""


class ILobby(ICreator, IContestTeam):
    """After a team's login."""

    def teamName() -> str:
        """The team's name as it was registered; a login ignores letter case."""

    def join(target: Name, bot: Name = "captain", listener: Listener | None = None) -> Any:
        """That bot's avatar, in the match with this id or in a match of the game of this name."""


class IOrganiser(ICreator, IContestOrganiser):
    """After the organiser's login. `watch` and `record` show everything, even during play."""

    def addTeams(teams: list[tuple[Name, Name]]) -> dict[str, str]:
        """Register all of these (name, display name) pairs or none, and give their tokens."""

    def listTeams() -> list[dict[str, Any]]:
        """Each team's `name`, `display_name`, `revoked` and number of `connections`."""

    def revokeTeam(team: Name) -> None:
        """Make a team's token useless, and cut its connections."""

    def newTicket() -> str:
        """What signs one page in as the organiser, once and within five minutes."""

    def voidMatch(match: Name) -> None:
        """End an unfinished match with no result."""

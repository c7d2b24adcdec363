"""Who plays in a match, and who looks at it."""

from msgspec import Struct

EVERYONE = "/"
"""The audience of a public event. No team or bot can have this name."""
NOBODY = "//"
"""The audience of an event that is in no stream, not even that of one who sees everything."""


class Bot(Struct, frozen=True):
    """One member of a team. In a turn-based game, the team's only one."""

    id: str
    """`team/name`."""
    team: str
    name: str
    person: bool = False


class Viewer(Struct, frozen=True):
    """A point of view: the public, a team, one of its bots, or one who sees everything."""

    team: str | None = None
    bot: str | None = None
    """A bot's id. A viewer with a team and no bot sees what all of that team's bots see."""
    sees_all: bool = False

    def knows(self, owner: str) -> bool:
        """Whether this viewer may see what is private to `owner`, a team or a bot's id."""
        if self.sees_all or owner in (self.team, self.bot):
            return True
        return self.bot is None and owner.partition("/")[0] == self.team


PUBLIC = Viewer()
ORGANISER = Viewer(sees_all=True)

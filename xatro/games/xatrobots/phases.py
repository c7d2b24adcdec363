"""The four phases, the commands of each, and the shapes of their replies.

The costs given here are the default settings.
"""

from typing import Annotated, Literal, TypedDict

from msgspec import Meta

from xatro.engine import IPhase
from xatro.games.xatrobots.board import Square, Use
from xatro.games.xatrobots.work import Solution, Work

PRE_START = "Pre-Start"
CAPTAIN = "Captain"
IN_PLAY = "In-Play"
ON_DECK = "On-Deck"

Amount = Annotated[int, Meta(ge=1)]
Target = Literal["bot", "material"]
Equipment = Literal["cannon", "repair kit", ""]


class Status(TypedDict):
    """One bot's condition."""

    team: str
    health: int
    energy: int
    equipment: Equipment


class SeenBot(TypedDict):
    """What a look shows of a bot."""

    team: str


class SeenMaterial(TypedDict):
    """A block. `bot` holds the tool, or landed through the portal."""

    use: Use | None
    bot: str | None
    health: int


class Sight(TypedDict):
    """All that is in a square: bots by `team/name`, and blocks by name."""

    bots: dict[str, SeenBot]
    materials: dict[str, SeenMaterial]


class PylonReport(TypedDict):
    """A pylon, and the work that breaks its next lock."""

    team: str | None
    locks: int
    capture_work: Work


class IPreStart(IPhase):
    """A captain studies the board before play begins."""

    def boardDimensions() -> tuple[int, int]:
        """The board's columns and rows."""

    def materialCount(square: Square) -> int:
        """How many blocks the square has."""

    def workToCapture(square: Square) -> tuple[bytes, int, int]:
        """The nonce, difficulty and scale of landing there. The nonce is empty in Pre-Start."""


class ICaptain(IPreStart):
    """A captain whose team has nobody on the board works to land."""

    def capture(square: Square, solution: Solution) -> tuple[()]:
        """Land on a square whose pylon nobody holds, and take it. Solve `workToCapture` first."""


class IInPlay(IPhase):
    """The bot is on the board."""

    def currentSquare() -> Square:
        """Where this bot stands."""

    def status(bot: str | None = None) -> Status:
        """This bot's condition, for free; or, for 1 energy, that of a bot in this square."""

    def charger() -> Work:
        """The work for `charge`. Waits until this bot's last unit is gone and it has rested."""

    def charge(result: Solution) -> int:
        """Make 1 energy by solving `charger`'s work. Gives the energy that this bot then holds."""

    def look() -> Sight:
        """The bots and blocks in this square, for 1 energy."""

    def pylon() -> PylonReport:
        """This square's pylon, for 1 energy."""

    def unlock(result: Solution) -> PylonReport:
        """Break a lock by solving `capture_work`, for 3 energy. The last lock takes the pylon."""

    def provisionCannon(material: str) -> None:
        """Make an unused block here into this bot's cannon, for 1 energy."""

    def provisionRepairKit(material: str) -> None:
        """Make an unused block here into this bot's repair kit, for 1 energy."""

    def provisionPortal(material: str) -> str:
        """Make an unused block here into a portal, for 1 energy. Gives a teammate's key to it."""

    def move(coordinate: Square) -> None:
        """Go to a square that shares a side with this one, for 2 energy."""

    def heal(what: Target, name: str, amount: Amount) -> None:
        """Mend a bot or a block here with a repair kit: 1, 3 or 6 health for 1, 2 or 3 energy."""

    def shoot(what: Target, name: str, damage: Amount) -> None:
        """Hit a bot or a block here with a cannon: 1, 3 or 6 damage for 1, 2 or 3 energy."""

    def shareEnergy(who: str, amount: Amount) -> None:
        """Lend energy to a teammate here. Its makers cannot charge until it is spent."""


class IOnDeck(IPhase):
    """The bot is off the board, and needs a portal."""

    def usePortal(portal_key: str) -> None:
        """Land through a teammate's portal. If that block is destroyed, this bot dies."""

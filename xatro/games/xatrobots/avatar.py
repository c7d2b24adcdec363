"""Written by `xatro stub xatrobots` from the phases; change those, not this."""

from collections.abc import Awaitable
from typing import Any, Literal, Protocol

from xatro.games.xatrobots.phases import PylonReport, Sight, Status
from xatro.games.xatrobots.work import Work


class Avatar(Protocol):
    """One bot in Xatrobots."""

    id: str
    name: str

    def news(self) -> Awaitable[list[dict[str, Any]]]:
        """The events told to this bot since the last call; waits for one."""

    def boardDimensions(self) -> Awaitable[tuple[int, int]]:
        """In Pre-Start and Captain. The board's columns and rows."""

    def materialCount(self, square: tuple[int, int]) -> Awaitable[int]:
        """In Pre-Start and Captain. How many blocks the square has."""

    def workToCapture(self, square: tuple[int, int]) -> Awaitable[tuple[bytes, int, int]]:
        """In Pre-Start and Captain. The nonce, difficulty and scale of landing there. The nonce
        is empty in Pre-Start.
        """

    def phase(self) -> Awaitable[str]:
        """The name of this bot's phase. Every game ends in `Over`."""

    def waitForPhase(self, *names: str) -> Awaitable[str]:
        """The name of this bot's phase, as soon as it is one of these or `Over`."""

    def commands(self) -> Awaitable[dict[str, dict[str, str]]]:
        """Each command of this phase, with its `signature` and `help`."""

    def view(self) -> Awaitable[dict[str, Any]]:
        """What this bot may see now. `match` is the match's id."""

    def history(self, since: int = 0) -> Awaitable[list[dict[str, Any]]]:
        """A page of the events that this bot was told after that cursor; empty at the end."""

    def waitForEvents(self, since: int) -> Awaitable[list[dict[str, Any]]]:
        """Like `history`, but waits for an event. Empty only once the match has ended."""

    def outcome(self) -> Awaitable[dict[str, Any] | None]:
        """`None` during play; then `ranking`, best first with ties grouped, and `reason`."""

    def waitForOutcome(self) -> Awaitable[dict[str, Any]]:
        """The outcome, as soon as the match has ended for everyone."""

    def note(self, text: str) -> Awaitable[None]:
        """Attach a note to this moment. Only your team sees it, in the replay after the match."""

    def resign(self) -> Awaitable[None]:
        """Give up, for the whole team. Before the start, this gives the seat back."""

    def capture(self, square: tuple[int, int], solution: bytes) -> Awaitable[tuple[()]]:
        """In Captain. Land on a square whose pylon nobody holds, and take it. Solve
        `workToCapture` first.
        """

    def currentSquare(self) -> Awaitable[tuple[int, int]]:
        """In In-Play. Where this bot stands."""

    def status(self, bot: str | None = None) -> Awaitable[Status]:
        """In In-Play. This bot's condition, for free; or, for 1 energy, that of a bot in this
        square.
        """

    def charger(self) -> Awaitable[Work]:
        """In In-Play. The work for `charge`. Waits until this bot's last unit is gone and it
        has rested.
        """

    def charge(self, result: bytes) -> Awaitable[int]:
        """In In-Play. Make 1 energy by solving `charger`'s work. Gives the energy that this bot
        then holds.
        """

    def look(self) -> Awaitable[Sight]:
        """In In-Play. The bots and blocks in this square, for 1 energy."""

    def pylon(self) -> Awaitable[PylonReport]:
        """In In-Play. This square's pylon, for 1 energy."""

    def unlock(self, result: bytes) -> Awaitable[PylonReport]:
        """In In-Play. Break a lock by solving `capture_work`, for 3 energy. The last lock takes
        the pylon.
        """

    def provisionCannon(self, material: str) -> Awaitable[None]:
        """In In-Play. Make an unused block here into this bot's cannon, for 1 energy."""

    def provisionRepairKit(self, material: str) -> Awaitable[None]:
        """In In-Play. Make an unused block here into this bot's repair kit, for 1 energy."""

    def provisionPortal(self, material: str) -> Awaitable[str]:
        """In In-Play. Make an unused block here into a portal, for 1 energy. Gives a teammate's
        key to it.
        """

    def move(self, coordinate: tuple[int, int]) -> Awaitable[None]:
        """In In-Play. Go to a square that shares a side with this one, for 2 energy."""

    def heal(self, what: Literal["bot", "material"], name: str, amount: int) -> Awaitable[None]:
        """In In-Play. Mend a bot or a block here with a repair kit: 1, 3 or 6 health for 1, 2
        or 3 energy.
        """

    def shoot(self, what: Literal["bot", "material"], name: str, damage: int) -> Awaitable[None]:
        """In In-Play. Hit a bot or a block here with a cannon: 1, 3 or 6 damage for 1, 2 or 3
        energy.
        """

    def shareEnergy(self, who: str, amount: int) -> Awaitable[None]:
        """In In-Play. Lend energy to a teammate here. Its makers cannot charge until it is
        spent.
        """

    def usePortal(self, portal_key: str) -> Awaitable[None]:
        """In On-Deck. Land through a teammate's portal. If that block is destroyed, this bot
        dies.
        """

"""What a BattleBoard player can do, and when."""

from xatro.engine import IPhase, Line
from xatro.games.battleboard.board import Result


class IWaiting(IPhase):
    """The match has not started, it is another player's turn, or you are out."""

    def withdraw() -> None:
        """Leave the game. In another's turn, your board can be bombed until that turn ends."""

    def say(text: Line) -> None:
        """Send a message to everyone. It costs no turn."""

    def tell(player: str, text: Line) -> None:
        """Send a message to one player. It costs no turn."""


class ITurn(IWaiting):
    """It is your turn."""

    def move(player: str, x: int, y: int) -> Result:
        """Bomb a position, counted from 0, on a player's board. `LOSS` is a last city hit."""

    def pass_() -> None:
        """End your turn without a bomb."""

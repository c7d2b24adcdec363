"""Gridhack's commands."""

from xatro.engine import IPhase, Line


class ITurn(IPhase):
    """The game is waiting for your move, or for your answer to a Program."""

    def goto(target: Line | int) -> None:
        """Move to a row (`C`), a column (`5`), or a location in your view (`C5`)."""

    def use(program: Line) -> None:
        """Spend an ONDEM Program that you hold, in place of a move."""

    def answer(words: Line | int) -> None:
        """Give a Program the input that it asks for, such as `bob row`."""

    def stop() -> None:
        """End your TimeWarpII run."""


class IShell(IPhase):
    """Offered in every phase, at no cost."""

    def look() -> str:
        """Your latest view again, word for word. It is never a fresh one."""

    def programs() -> str:
        """A sentence that lists the Programs you hold."""

    def quit() -> None:
        """Leave the game. During play, you are Ejected at once."""

"""RAIInet's commands."""

from typing import Annotated

from msgspec import Meta

from xatro.engine import IPhase, Line

WORD_LENGTH = 32

Word = Annotated[str, Meta(max_length=WORD_LENGTH)]


class ITurn(IPhase):
    """Your first turn is `setup`. In each later one you may play a card, and then must move."""

    def setup(hand: Word | None = None, placement: Line | None = None) -> None:
        """Choose your cards, such as `LFDSP`, and your links' values, such as `V1 D4 V3 ...`.

        Both stay secret. Left out, they are the default hand and a shuffle.
        """

    def move(link: Word, direction: Word) -> None:
        """Move one of your links `up`, `down`, `left` or `right`, which ends your turn."""

    def ability(number: int, target: Word | int | None = None, column: int | None = None) -> None:
        """Play the card at this place in your hand, on a link's letter or a row and a column.

        The numbers 6, 7 and 8 mean your first unused Brutal, Protected and Trade.
        """


class IQuestions(IPhase):
    """Free to ask at any time."""

    def board() -> str:
        """The text display, as you may see it."""

    def abilities() -> str:
        """Your cards, one to a line, each with its number and whether it is used."""

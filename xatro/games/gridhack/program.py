"""What a Program's definition is made of."""

from collections.abc import Callable
from enum import StrEnum

from msgspec import Struct

from xatro.games.gridhack.inputs import Word

Effect = Callable[..., None]
"""Takes the game, the Program's user, and one argument for each word that it asks for."""


class Flag(StrEnum):
    ONESHOT = "1SHOT"
    ONDEM = "ONDEM"
    PERS = "PERS"


class Rarity(StrEnum):
    NORM = "NORM"
    RARE = "RARE"
    VRARE = "VRARE"


class Program(Struct, frozen=True):
    """An ONDEM Program's effect happens when it is used; any other's when it is acquired.

    A Program with no effect is held, and the rules look for it by name.
    """

    name: str
    flag: Flag
    rarity: Rarity
    effect: Effect | None = None
    asks: tuple[Word, ...] = ()
    needs_rootkit: bool = False
    """Without Rootkit an ONDEM Program is refused, a held one dormant and any other lost."""
    spent_quietly: bool = False
    """Its spending is not announced, so Rivals are never shown whether it is held."""

    @property
    def kept(self) -> bool:
        return self.flag is Flag.ONDEM or self.effect is None

    @property
    def question(self) -> str:
        return f"[{self.name}]: input {', then '.join(word.wanted for word in self.asks)}."


def program(
    name: str, flag: Flag, rarity: Rarity, *asks: Word, needs_rootkit: bool = False
) -> Callable[[Effect], Program]:
    """Define a Program by decorating its effect."""
    return lambda effect: Program(name, flag, rarity, effect, asks, needs_rootkit)

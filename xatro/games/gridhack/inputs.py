"""The kinds of word that a Program can ask for. None depends on a Rival's secrets."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from xatro.games.gridhack.grid import AXES, coordinate, read_place

if TYPE_CHECKING:
    from xatro.games.gridhack.rules import Rules

_PERCENTAGES = tuple(map(str, range(1, 101)))


class Word(Struct, frozen=True):
    name: str
    wanted: str
    """What to input, as part of a sentence."""
    options: Callable[["Rules", str], Sequence[str]]
    """A Hacker's choices, canonically spelt."""
    spell: Callable[["Rules", str], str | None]
    """The canonical spelling of what the mover typed."""

    def read(self, game: "Rules", typed: str) -> str | None:
        word = self.spell(game, typed)
        return word if word in self.options(game, game.mover) else None


def _nick(game: "Rules", typed: str) -> str:
    alike = [rival for rival in game.rivals(game.mover) if rival.casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else typed


def _axis(game: "Rules", typed: str) -> str:
    return "column" if typed.lower() == "col" else typed.lower()


def _own_axis(game: "Rules", typed: str) -> str:
    own = {coordinate(game.location(game.mover), axis): axis for axis in AXES}
    return own.get(read_place(typed) or "") or _axis(game, typed)


def _place(game: "Rules", typed: str) -> str | None:
    return read_place(typed)


NICK = Word("nick", "a Rival's nick", lambda game, team: game.rivals(team), _nick)
AXIS = Word("axis", "'row' or 'column'", lambda game, team: AXES, _axis)
OWN_AXIS = Word("axis", "'row' or 'column'", lambda game, team: AXES, _own_axis)
COORD = Word(
    "coordinate",
    "a row letter or column number",
    lambda game, team: game.grid.rows + game.grid.columns,
    _place,
)
LOCATION = Word(
    "location", "a location, such as B2", lambda game, team: game.grid.locations, _place
)
PERCENT = Word(
    "percent",
    "a percentage from 1 to 100",
    lambda game, team: _PERCENTAGES,
    lambda game, typed: typed.removesuffix("%").lstrip("0"),
)

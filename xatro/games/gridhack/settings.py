"""Gridhack's configuration options."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Annotated

from msgspec import Meta
from msgspec.structs import force_setattr

from xatro.engine import TurnSettings, about, quoted
from xatro.games.gridhack.grid import MAX_SIDE, Grid, grid_of
from xatro.games.gridhack.program import Flag, Rarity
from xatro.games.gridhack.programs import BY_LOWER_NAME, PROGRAMS

DEFAULT_SIDE = 8

_SIZE = re.compile(r"\s*([0-9]{1,9})\s*[x\N{MULTIPLICATION SIGN}]\s*([0-9]{1,9})\s*", re.IGNORECASE)

Names = Annotated[tuple[str, ...], Meta(max_length=MAX_SIDE**2)]
DropTable = tuple[tuple[str, ...], tuple[int, ...]]
"""The Programs that can drop, and the running total of their weights."""


def read_size(text: str, hackers: int) -> tuple[int, int]:
    """The rows and columns that `size` asks for, or a `ValueError` that says why not."""
    if text.strip().lower() == "auto":
        return max(DEFAULT_SIDE, hackers), max(DEFAULT_SIDE, hackers)
    match = _SIZE.fullmatch(text)
    if match is None:
        raise ValueError(f"size must be rows x columns, such as 8x8, not {quoted(text)}")
    rows, columns = map(int, match.groups())
    least = max(2, hackers)
    if not (least <= rows <= MAX_SIDE and least <= columns <= MAX_SIDE):
        raise ValueError(
            f"size {rows}x{columns} will not do: with {least} Hackers, "
            f"rows and columns must each be from {least} to {MAX_SIDE}"
        )
    return rows, columns


def read_programs(option: str, names: Iterable[str]) -> tuple[str, ...]:
    """A list option's Programs, properly spelt, or a `ValueError` that says why not."""
    typed = [name.strip() for name in names if name.strip()]
    if [name.lower() for name in typed] == ["none"]:
        return ()
    for name in typed:
        program = BY_LOWER_NAME.get(name.lower())
        if program is None:
            close = get_close_matches(name[:64].lower(), BY_LOWER_NAME, n=1)
            hint = f"; did you mean {BY_LOWER_NAME[close[0]].name}?" if close else ""
            raise ValueError(f"{option}: there is no Program {quoted(name)}{hint}")
        if option == "preload_hackers" and program.flag is not Flag.PERS:
            raise ValueError(
                f"{option} takes only PERS Programs, and {program.name} is {program.flag}"
            )
    return tuple(BY_LOWER_NAME[name.lower()].name for name in typed)


class GridhackSettings(TurnSettings, frozen=True, dict=True):
    players: Annotated[int, about("How many Hackers play.", 2, MAX_SIDE)] = 2
    size: Annotated[
        str,
        Meta(max_length=32),
        about(
            "Rows x columns, such as `8x8`, each from the number of Hackers to 25. "
            "`auto` is 8x8, or NxN for more than 8 Hackers."
        ),
    ] = "auto"
    interval: Annotated[int, about("A Program drops after every this many turns.", 1, 100_000)] = 3
    preload_grid: Annotated[Names, about("Programs that lie on the Grid at the start.")] = ()
    preload_hackers: Annotated[
        tuple[str, ...], Meta(max_length=100), about("PERS Programs that each Hacker starts with.")
    ] = ()
    disable: Annotated[Names, about("Programs that never appear on the Grid.")] = ()
    norm_weight: Annotated[int, about("How often each NORM Program drops.", 1, 1000)] = 10
    rare_weight: Annotated[int, about("How often each RARE Program drops.", 1, 1000)] = 5
    vrare_weight: Annotated[int, about("How often each VRARE Program drops.", 1, 1000)] = 1
    move_seconds: Annotated[
        float, about("The time for each move or prompt, on pain of Ejection; 0 is off.", 0, 86_400)
    ] = 180.0
    warning_seconds: Annotated[
        float, about("How long before that a Hacker is warned; 0 is off.", 0, 86_400)
    ] = 30.0

    def __post_init__(self) -> None:
        for option in ("preload_grid", "preload_hackers", "disable"):
            if names := getattr(self, option):
                force_setattr(self, option, read_programs(option, names))
        room = len(self.grid.locations)
        if self.players + len(self.preload_grid) > room:
            raise ValueError(
                f"{self.players} Hackers and {len(self.preload_grid)} preloaded Programs "
                f"do not fit in {room} locations"
            )
        for name in self.preload_grid:
            if name in self.disable:
                raise ValueError(f"{name} is in both preload_grid and disable")

    @cached_property
    def grid(self) -> Grid:
        return grid_of(*read_size(self.size, self.players))

    def drop_table(self) -> DropTable:
        return _drop_table(self.disable, self.norm_weight, self.rare_weight, self.vrare_weight)


@lru_cache(maxsize=32)
def _drop_table(disabled: tuple[str, ...], norm: int, rare: int, vrare: int) -> DropTable:
    weights = {Rarity.NORM: norm, Rarity.RARE: rare, Rarity.VRARE: vrare}
    names = tuple(name for name in PROGRAMS if name not in disabled)
    return names, tuple(accumulate(weights[PROGRAMS[name].rarity] for name in names))

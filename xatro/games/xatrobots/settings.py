"""Every number in the rules."""

from itertools import pairwise
from typing import Annotated

from msgspec import Meta

from xatro.engine import Settings, about
from xatro.games.xatrobots.board import MOST_BLOCKS

_DAY = 86_400
_MOST_HASHES = 10**9
_Step = tuple[Annotated[int, Meta(ge=1, le=10_000)], Annotated[int, Meta(ge=0, le=100)]]
Steps = Annotated[tuple[_Step, ...], Meta(min_length=1, max_length=20)]
"""Pairs of an amount and the energy that it costs, smallest first."""


def _cost(what: str) -> Meta:
    return about(f"Energy for {what}.", 0, 100)


def _hashes(what: str) -> Meta:
    return about(f"Hashes expected for {what}.", 1, _MOST_HASHES)


class XatrobotsSettings(Settings, frozen=True):
    columns: Annotated[int, about("The board's width.", 1, 100)] = 4
    rows: Annotated[int, about("The board's height.", 1, 100)] = 3
    teams: Annotated[int, about("How many teams play. One plays alone, for practice.", 1, 16)] = 2
    max_bots: Annotated[int, about("The most bots in one team.", 1, 1000)] = 12
    materials_min: Annotated[int, about("The fewest blocks in a square.", 0, MOST_BLOCKS)] = 2
    materials_max: Annotated[int, about("The most blocks in a square.", 0, MOST_BLOCKS)] = 6
    pylon_locks: Annotated[int, about("A pylon's locks at the start.", 1, 1000)] = 1
    captured_locks: Annotated[int, about("A pylon's locks after any capture.", 1, 1000)] = 3
    bot_health: Annotated[int, about("A bot's first and greatest health.", 1, 10_000)] = 10
    material_health: Annotated[int, about("A block's first and greatest health.", 1, 10_000)] = 100

    own_status_cost: Annotated[int, _cost("status with no bot named")] = 0
    status_cost: Annotated[int, _cost("status of a named bot")] = 1
    look_cost: Annotated[int, _cost("look")] = 1
    pylon_cost: Annotated[int, _cost("pylon")] = 1
    unlock_cost: Annotated[int, _cost("unlock")] = 3
    cannon_cost: Annotated[int, _cost("provisionCannon")] = 1
    repair_kit_cost: Annotated[int, _cost("provisionRepairKit")] = 1
    portal_cost: Annotated[int, _cost("provisionPortal")] = 1
    move_cost: Annotated[int, _cost("move")] = 2
    miss_cost: Annotated[int, _cost("a miss, or all that the bot holds if that is less")] = 1
    heal_steps: Annotated[Steps, about("Pairs of health and its cost.")] = ((1, 1), (3, 2), (6, 3))
    shoot_steps: Annotated[Steps, about("Pairs of damage and its cost.")] = ((1, 1), (3, 2), (6, 3))

    charge_work: Annotated[int, _hashes("one charge")] = 10
    unlock_work: Annotated[int, _hashes("one lock")] = 10
    capture_work: Annotated[int, _hashes("landing, times one more than the square's blocks")] = 10

    recharge_seconds: Annotated[
        float, about("How long a charger rests once its energy is gone.", 0, _DAY)
    ] = 0.25
    respawn_seconds: Annotated[
        float, about("How long a dead bot waits before it may land again.", 0, _DAY)
    ] = 10.0
    prestart_seconds: Annotated[
        float, about("From the last team's joining to the Captain phase.", 0, _DAY)
    ] = 1.0
    time_limit_seconds: Annotated[
        float, about("From the start of the Captain phase to the end.", 0.1, _DAY)
    ] = 120.0

    presets = {
        "hashrace": {
            "charge_work": 500_000,
            "unlock_work": 2_000_000,
            "capture_work": 500_000,
            "recharge_seconds": 0,
            "prestart_seconds": 5,
            "time_limit_seconds": 600,
        }
    }

    def __post_init__(self) -> None:
        if self.columns * self.rows < self.teams:
            raise ValueError(
                f"{self.teams} teams need a square each, and {self.columns} columns by "
                f"{self.rows} rows make {self.columns * self.rows}"
            )
        if self.materials_min > self.materials_max:
            raise ValueError(
                f"materials_min ({self.materials_min}) may not be above "
                f"materials_max ({self.materials_max})"
            )
        for name, steps in ("heal_steps", self.heal_steps), ("shoot_steps", self.shoot_steps):
            if any(low[0] >= high[0] for low, high in pairwise(steps)):
                raise ValueError(f"{name} must list its amounts from the smallest up, each once")

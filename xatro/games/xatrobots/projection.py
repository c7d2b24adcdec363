"""What each viewer sees, and how to redraw the rest. No view holds a nonce or a key."""

from functools import lru_cache
from random import Random
from typing import Any

from msgspec.structs import asdict

from xatro.engine import View, Viewer
from xatro.games.xatrobots.phases import CAPTAIN
from xatro.games.xatrobots.settings import XatrobotsSettings
from xatro.games.xatrobots.state import Robot, XatrobotsState

SHOT_SECONDS = 1.5
"""How long a shot stays in view."""

_visible = lru_cache(maxsize=64)(XatrobotsSettings.visible)


def _sees_all(state: XatrobotsState, viewer: Viewer) -> bool:
    return viewer.sees_all or state.outcome is not None


def project(state: XatrobotsState, viewer: Viewer, now: float) -> View:
    unfogged = _sees_all(state, viewer)
    holdings = state.holdings
    if viewer.bot in state.robots and not unfogged:
        robots = [state.robots[viewer.bot]]
    else:
        robots = [robot for robot in state.robots.values() if unfogged or viewer.knows(robot.id)]
    return {
        "columns": state.settings.columns,
        "rows": state.settings.rows,
        "blocks": state.block_counts,
        "settings": _visible(state.settings),
        "captains_at": state.captains_at,
        "deadline": state.deadline,
        "pylons_held": {team: holding.pylons for team, holding in holdings.items()},
        "pylon_seconds": {team: holding.seconds_at(now) for team, holding in holdings.items()},
        "bot": viewer.bot,
        "bots": {robot.id: _robot(state, robot) for robot in robots},
        **(_fogged_parts(state, now) if unfogged else _FOG),
    }


_FOG = {"pylons": None, "materials": None, "shots": None}


def _robot(state: XatrobotsState, robot: Robot) -> dict[str, Any]:
    return {
        "team": robot.team,
        "captain": state.captains.get(robot.team) == robot.id,
        "phase": robot.phase,
        "square": robot.square,
        "health": robot.health,
        "energy": len(robot.units),
        "equipment": robot.equipment,
        "charger": robot.charger,
        "respawn_at": robot.respawn_at,
    }


def _fogged_parts(state: XatrobotsState, now: float) -> dict[str, Any]:
    return {
        "pylons": [
            {"square": square, "team": pylon.team, "locks": pylon.locks}
            for square, pylon in state.pylons.items()
        ],
        "materials": [
            {
                "square": square,
                "name": name,
                "use": block.use,
                "team": state.robots[block.bot].team,
                "bot": None if block.key else block.bot,
                "health": block.health,
            }
            for (square, name), block in state.blocks.items()
        ],
        "shots": [asdict(shot) for shot in state.shots if now - shot.at <= SHOT_SECONDS],
    }


def redraw(state: XatrobotsState, viewer: Viewer, random: Random) -> None:
    if _sees_all(state, viewer):
        return
    settings = state.settings
    # Where the settings make any look free, a bot's own square is no secret from it.
    free = not min(
        settings.status_cost, settings.look_cost, settings.pylon_cost, settings.miss_cost
    )
    in_sight = {robot.square for robot in state.robots.values() if free and viewer.knows(robot.id)}
    board = [(x, y) for x in range(settings.columns) for y in range(settings.rows)]
    unseen = [square for square in board if square not in in_sight]
    for robot in state.robots.values():
        if robot.square is not None and robot.square not in in_sight and not viewer.knows(robot.id):
            state.place(robot, random.choice(unseen))
            robot.health = random.randint(1, settings.bot_health)
            robot.nonce = f"{random.getrandbits(96):024x}"
            if robot.team != viewer.team:
                robot.equipment = random.choice(["", "cannon", "repair kit"])
                robot.charger, robot.units = ("busy", [robot.id]) if robot.units else ("ready", [])
    for (square, _), block in state.blocks.items():
        if square not in in_sight:
            block.health = random.randint(1, settings.material_health)
    state.shots.clear()

    # A captain that does a landing's work learns whether the pylon is held, but not by whom.
    landing = any(r.phase == CAPTAIN and viewer.knows(r.id) for r in state.robots.values())
    held = [square for square, pylon in state.pylons.items() if pylon.team]
    held = [square for square in held if square not in in_sight]
    owners = [state.pylons[square].team for square in held]
    for square in held:
        state.pylons[square].team = None
    for square, team in zip(
        random.sample(held if landing else unseen, len(held)), owners, strict=True
    ):
        pylon = state.pylons[square] = state.pylon_at(square)
        pylon.team, pylon.locks = team, random.randint(1, settings.captured_locks)

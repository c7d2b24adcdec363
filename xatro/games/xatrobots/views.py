"""What each viewer sees of the state. No view holds a nonce or a key."""

from functools import lru_cache
from typing import Any

from msgspec.structs import asdict

from xatro.engine import View, Viewer
from xatro.games.xatrobots.settings import XatrobotsSettings
from xatro.games.xatrobots.state import Robot, XatrobotsState

SHOT_SECONDS = 1.5
"""How long a shot stays in view."""

_visible = lru_cache(maxsize=64)(XatrobotsSettings.visible)


def sees_all(state: XatrobotsState, viewer: Viewer) -> bool:
    return viewer.sees_all or state.outcome is not None


def project(state: XatrobotsState, viewer: Viewer, now: float) -> View:
    unfogged = sees_all(state, viewer)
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

"""Calls for random play, which `xatro check` makes: most of them plausible, some mistaken."""

from random import Random

from xatro.engine import Call
from xatro.games.xatrobots.board import Square, neighbours
from xatro.games.xatrobots.phases import CAPTAIN, IN_PLAY, ON_DECK, PRE_START
from xatro.games.xatrobots.state import Robot, XatrobotsState
from xatro.games.xatrobots.work import Work, solves, work

MOST_TRIES = 5_000


def sample_call(state: XatrobotsState, bot: str, random: Random) -> Call | None:
    me = state.robots.get(bot)
    if me is None:
        return None
    if me.phase == IN_PLAY:
        return _gather_energy(state, me, random) or _spend_energy(state, me, random)
    if me.phase == ON_DECK:
        return "usePortal", [random.choice([*state.portals, *state.portals, "no-key"])]
    square = _any_square(state, random)
    if me.phase == CAPTAIN and random.random() < 0.7:
        return "capture", [square, _solution(state.landing_work(me.team, square), random)]
    if me.phase in (PRE_START, CAPTAIN):
        name = random.choice(["boardDimensions", "materialCount", "workToCapture"])
        return name, [] if name == "boardDimensions" else [square]
    return None


def _gather_energy(state: XatrobotsState, me: Robot, random: Random) -> Call | None:
    # Borrowed energy vanishes when its maker dies, which would hardly ever happen by chance.
    lenders = [id for id in me.units[1:] if id != me.id and id in state.crowds[me.here]]
    if lenders and random.random() < 0.5:
        if me.equipment == "cannon":
            return "shoot", ["bot", lenders[-1], 1]
        if not me.equipment and (free := _free_materials(state, me)):
            return "provisionCannon", [free[0]]
    if random.random() < (0.8 if me.charger == "ready" else 0.02):
        return "charge", [_solution(work(me.nonce, state.settings.charge_work), random)]
    crowd = [state.robots[id] for id in state.crowds[me.here]]
    mates = [robot for robot in crowd if robot.team == me.team]
    richest = max(mates, key=lambda robot: len(robot.units))
    if richest is not me and me.units and random.random() < 0.7:
        return "shareEnergy", [richest.id, len(me.units)]
    if 0 < len(me.units) < min(len(mates), state.settings.unlock_cost) and random.random() < 0.8:
        return "status", []  # Saving up for something dearer.
    if len(mates) < 3 and me.units and random.random() < 0.3:
        return "provisionPortal", [random.choice(state.materials(me.here) or ["material0"])]
    return None


def _spend_energy(state: XatrobotsState, me: Robot, random: Random) -> Call:
    settings = state.settings
    if len(me.units) >= settings.unlock_cost and random.random() < 0.7:
        problem = work(state.pylon_at(me.here).nonce, settings.unlock_work)
        return "unlock", [_solution(problem, random)]
    if len(me.units) >= settings.move_cost and random.random() < 0.2:
        ways = neighbours(me.here, settings.columns, settings.rows)
        return "move", [random.choice([*ways, _any_square(state, random)])]
    free = _free_materials(state, me)
    if free and not me.equipment and random.random() < 0.12:
        return "provisionCannon", [free[0]]
    if me.equipment == "cannon" and random.random() < 0.8:
        return _finishing_shot(state, me, random)
    bot = random.choice([*state.crowds[me.here], random.choice(list(state.robots))])
    material = random.choice([*state.materials(me.here), "material0"])
    target = random.choice([["bot", bot], ["material", material]])
    amount = random.choice([1, 1, 1, 2, 3, 6, 7])
    if me.equipment and random.random() < 0.5:
        return "shoot" if me.equipment == "cannon" else "heal", [*target, amount]
    calls: list[Call] = [
        *((name, []) for name in ("currentSquare", "status", "charger", "look", "pylon")),
        *((f"provision{use}", [material]) for use in ("Cannon", "RepairKit", "Portal", "Portal")),
        ("status", [bot]),
        ("shareEnergy", [bot, amount]),
        (random.choice(["shoot", "heal"]), [*target, amount]),
    ]
    return random.choice(calls)


def _finishing_shot(state: XatrobotsState, me: Robot, random: Random) -> Call:
    """Random shots would hardly ever finish anything, so each square keeps to one target."""
    steps = state.settings.shoot_steps
    damage = max((most for most, cost in steps if cost <= len(me.units)), default=1)
    blocks = [(name, b) for (square, name), b in state.blocks.items() if square == me.here]
    if blocks and sum(me.here) % 2:
        name, _ = min(blocks, key=lambda named: (named[1].health, named[1].use))
        return "shoot", ["material", name, damage]
    weakest = min(state.crowds[me.here], key=lambda id: (state.robots[id].health, id == me.id))
    return "shoot", ["bot", weakest, damage]


def _free_materials(state: XatrobotsState, me: Robot) -> list[str]:
    return [name for name in state.materials(me.here) if (me.here, name) not in state.blocks]


def _any_square(state: XatrobotsState, random: Random) -> Square:
    return random.randrange(state.settings.columns), random.randrange(state.settings.rows)


def _solution(problem: Work, random: Random) -> bytes:
    """Usually right, unless the work is too hard for a test."""
    tries = (b"%d" % number for number in range(MOST_TRIES))
    if random.random() < 0.1 or problem["S"] > problem["d"] * MOST_TRIES:
        return b"guess"
    return next((attempt for attempt in tries if solves(attempt, problem)), b"guess")

"""The handler of each command.

Checks run in one order: arguments, energy or charger, tool, work. All of those are free,
so none may depend on what the bot cannot see. A check that does is a miss, and has a price.
"""

from zope.interface import implementer

from xatro.engine import NotYet, Refusal, quoted
from xatro.games.xatrobots.board import Site, Square, Tool, distance, label, neighbours
from xatro.games.xatrobots.effects import Effects
from xatro.games.xatrobots.events.blocks import (
    BlockFreed,
    BlockRepaired,
    BlockShot,
    PortalOpened,
    ToolMade,
)
from xatro.games.xatrobots.events.bots import BotHealed, BotLanded, BotMoved, BotShot
from xatro.games.xatrobots.events.energy import Charged, EnergyLent, EnergyReceived
from xatro.games.xatrobots.events.match import LockBroken
from xatro.games.xatrobots.phases import (
    ICaptain,
    IInPlay,
    IOnDeck,
    PylonReport,
    SeenMaterial,
    Sight,
    Status,
    Target,
)
from xatro.games.xatrobots.settings import Steps
from xatro.games.xatrobots.state import Robot
from xatro.games.xatrobots.work import Work, solves, work


@implementer(ICaptain, IInPlay, IOnDeck)
class Rules(Effects):
    @property
    def me(self) -> Robot:
        return self.state.robots[self.actor.id]

    # Getting onto the board.

    def boardDimensions(self) -> tuple[int, int]:
        return self.settings.columns, self.settings.rows

    def materialCount(self, square: Square) -> int:
        self._check_square(square)
        return len(self.state.materials(square))

    def workToCapture(self, square: Square) -> tuple[bytes, int, int]:
        self._check_square(square)
        problem = self.state.landing_work(self.actor.team, square)
        return b"" if self.state.deadline is None else problem["n"], problem["d"], problem["S"]

    def capture(self, square: Square, solution: bytes) -> tuple[()]:
        state, me = self.state, self.me
        self._check_square(square)
        # The work comes first, or a captain could map the pylons without doing any.
        _check_work(solution, state.landing_work(me.team, square), f"workToCapture({square})")
        if state.pylon_at(square).team is not None:
            raise Refusal("pylon-taken", f"the pylon at {label(square)} is held; land elsewhere")
        for material in state.materials(square):
            block = state.blocks.get((square, material))
            if block and block.key:
                self.emit(BlockFreed(square, material, "square-captured"))
        self.emit(BotLanded(me.id, square, self.settings.bot_health, None))
        self.take_pylon(me.team, square)
        return ()

    def usePortal(self, portal_key: str) -> None:
        state, me = self.state, self.me
        if me.respawn_at is not None:
            raise Refusal("respawning", f"you may land in {me.respawn_at - self.now:.2f} seconds")
        site = state.portals.get(portal_key)
        if site is None or state.robots[state.blocks[site].bot].team != me.team:
            raise Refusal(
                "bad-key", "that key opens no portal of your team; get one from provisionPortal"
            )
        self.emit(BotLanded(me.id, site[0], self.settings.bot_health, site[1]))

    # Energy.

    def charger(self) -> Work:
        me = self.me
        if me.charger != "ready":
            raise NotYet
        return work(me.nonce, self.settings.charge_work)

    def charge(self, result: bytes) -> int:
        me = self.me
        if me.charger != "ready":
            why = "is resting" if me.charger == "resting" else "has made a unit that is not spent"
            raise Refusal("charger-busy", f"your charger {why}; charger() answers when it is ready")
        _check_work(result, work(me.nonce, self.settings.charge_work), "charger()")
        self.emit(Charged(me.id, len(me.units) + 1, self.chance.token()))
        return len(me.units)

    def shareEnergy(self, who: str, amount: int) -> None:
        me = self.afford("shareEnergy", amount)
        mate = self._find_bot(me, who)
        if mate is None or mate is me or mate.team != me.team:
            raise self.miss(me, "shareEnergy", f"{quoted(who)} is no teammate in this square")
        makers = tuple(me.units[:amount])
        self.emit(EnergyLent(me.id, len(me.units) - amount, makers, mate.id))
        self.emit(EnergyReceived(mate.id, len(mate.units) + amount, makers))

    # Looking.

    def currentSquare(self) -> Square:
        return self.me.here

    def status(self, bot: str | None = None) -> Status:
        cost = self.settings.own_status_cost if bot is None else self.settings.status_cost
        me = self.afford("status", cost)
        seen = me if bot is None else self._aim_at_bot(me, "status", bot)
        self.pay(me, "status", cost)
        return {
            "team": seen.team,
            "health": seen.health,
            "energy": len(seen.units),
            "equipment": seen.equipment,
        }

    def look(self) -> Sight:
        state = self.state
        me = self.afford("look", self.settings.look_cost)
        self.pay(me, "look", self.settings.look_cost)
        return {
            "bots": {id: {"team": state.robots[id].team} for id in sorted(state.crowds[me.here])},
            "materials": {name: self._seen((me.here, name)) for name in state.materials(me.here)},
        }

    def _seen(self, site: Site) -> SeenMaterial:
        block = self.state.blocks.get(site)
        if block is None:
            return {"use": None, "bot": None, "health": self.settings.material_health}
        return {"use": block.use, "bot": None if block.key else block.bot, "health": block.health}

    # Pylons and travel.

    def pylon(self) -> PylonReport:
        me = self.afford("pylon", self.settings.pylon_cost)
        self.pay(me, "pylon", self.settings.pylon_cost)
        return self._report(me.here)

    def unlock(self, result: bytes) -> PylonReport:
        me = self.afford("unlock", self.settings.unlock_cost)
        report = self._report(me.here)
        if report["team"] == me.team:
            raise self.miss(me, "unlock", "this pylon is your team's already")
        if not solves(result, report["capture_work"]):
            raise self.miss(me, "unlock", "that does not solve this pylon's present capture_work")
        self.pay(me, "unlock", self.settings.unlock_cost)
        self.emit(LockBroken(me.id, me.here, report["locks"] - 1, self.chance.token()))
        if report["locks"] == 1:
            self.take_pylon(me.team, me.here)
        return self._report(me.here)

    def _report(self, square: Square) -> PylonReport:
        pylon = self.state.pylon_at(square)
        problem = work(pylon.nonce, self.settings.unlock_work)
        return {"team": pylon.team, "locks": pylon.locks, "capture_work": problem}

    def move(self, coordinate: Square) -> None:
        self._check_square(coordinate)
        here = self.me.here
        if distance(here, coordinate) != 1:
            nearby = ", ".join(map(label, neighbours(here, *self.boardDimensions()))) or "no square"
            raise Refusal("not-adjacent", f"from {label(here)} you can move to {nearby}")
        me = self.afford("move", self.settings.move_cost)
        self.pay(me, "move", self.settings.move_cost)
        self.emit(BotMoved(me.id, coordinate))

    # Provisioning.

    def provisionCannon(self, material: str) -> None:
        self._make_tool("cannon", "provisionCannon", self.settings.cannon_cost, material)

    def provisionRepairKit(self, material: str) -> None:
        self._make_tool("repair kit", "provisionRepairKit", self.settings.repair_kit_cost, material)

    def provisionPortal(self, material: str) -> str:
        me = self._provision("provisionPortal", self.settings.portal_cost, material)
        key = self.chance.token()
        self.emit(PortalOpened(me.id, me.here, material, self.settings.material_health, key))
        return key

    def _make_tool(self, tool: Tool, command: str, cost: int, material: str) -> None:
        me = self._provision(command, cost, material)
        if me.equipment:
            blocks = self.state.blocks.items()
            old = next(site for site, b in blocks if b.bot == me.id and b.use == me.equipment)
            self.emit(BlockFreed(*old, "replaced"))
        self.emit(ToolMade(me.id, me.here, material, tool, self.settings.material_health))

    def _provision(self, command: str, cost: int, material: str) -> Robot:
        me = self.afford(command, cost)
        if (
            material not in self.state.materials(me.here)
            or (me.here, material) in self.state.blocks
        ):
            sentence = f"{quoted(material)} is no unprovisioned block in this square"
            raise self.miss(me, command, sentence)
        self.pay(me, command, cost)
        return me

    # Tools.

    def shoot(self, what: Target, name: str, damage: int) -> None:
        me, cost = self._raise_tool("cannon", "shoot", self.settings.shoot_steps, damage)
        if what == "bot":
            victim = self._aim_at_bot(me, "shoot", name)
            self.pay(me, "shoot", cost)
            self.emit(BotShot(victim.id, me.id, damage, max(victim.health - damage, 0)))
            if not victim.health:
                self.kill(victim, "shot")
        else:
            site = self._aim_at_block(me, "shoot", name)
            self.pay(me, "shoot", cost)
            health = max(self.state.blocks[site].health - damage, 0)
            self.emit(BlockShot(*site, me.id, damage, health))
            if not health:
                self.destroy(site)

    def heal(self, what: Target, name: str, amount: int) -> None:
        settings = self.settings
        me, cost = self._raise_tool("repair kit", "heal", settings.heal_steps, amount)
        if what == "bot":
            patient = self._aim_at_bot(me, "heal", name)
            self.pay(me, "heal", cost)
            health = min(patient.health + amount, settings.bot_health)
            self.emit(BotHealed(patient.id, me.id, health))
        else:
            site = self._aim_at_block(me, "heal", name)
            self.pay(me, "heal", cost)
            health = min(self.state.blocks[site].health + amount, settings.material_health)
            self.emit(BlockRepaired(*site, me.id, health))

    def _raise_tool(self, tool: Tool, command: str, steps: Steps, amount: int) -> tuple[Robot, int]:
        cost = next((cost for most, cost in steps if amount <= most), None)
        if cost is None:
            raise Refusal("too-much", f"one {command} does from 1 to {steps[-1][0]}")
        me = self.afford(command, cost)
        if me.equipment != tool:
            maker = "provisionCannon" if tool == "cannon" else "provisionRepairKit"
            raise Refusal("no-tool", f"{command} needs a {tool}; make one with {maker}")
        return me, cost

    # Naming things.

    def _check_square(self, square: Square) -> None:
        columns, rows = self.boardDimensions()
        if not (0 <= square[0] < columns and 0 <= square[1] < rows):
            last = label((columns - 1, rows - 1))
            raise Refusal("off-board", f"a square is (column, row), from (0, 0) to {last}")

    def _find_bot(self, me: Robot, name: str) -> Robot | None:
        id = name if "/" in name else f"{me.team}/{name}"
        crowd = self.state.crowds[me.here]
        if id in crowd:
            return self.state.robots[id]
        folded = id.lower()
        return next((self.state.robots[each] for each in crowd if each.lower() == folded), None)

    def _aim_at_bot(self, me: Robot, command: str, name: str) -> Robot:
        robot = self._find_bot(me, name)
        if robot is None:
            sentence = f"no bot {quoted(name)} is in this square; a rival's name is team/name"
            raise self.miss(me, command, sentence)
        return robot

    def _aim_at_block(self, me: Robot, command: str, name: str) -> Site:
        if (me.here, name) not in self.state.blocks:
            raise self.miss(me, command, f"{quoted(name)} is no provisioned block in this square")
        return me.here, name


def _check_work(solution: bytes, problem: Work, source: str) -> None:
    if not solves(solution, problem):
        raise Refusal("bad-work", f"that does not solve the work that {source} gives now")

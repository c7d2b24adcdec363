"""Bots that share a square and act as one.

Between two actions a crew holds no energy: each action is funded just before it, by the
chargers that have rested longest. Any refusal ends the crew, and the army regroups its bots.
"""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

from xatro.games.xatrobots.avatar import Avatar
from xatro.games.xatrobots.board import Square
from xatro.games.xatrobots.phases import Equipment, Sight, Status, Target

if TYPE_CHECKING:
    from xatro.bots.xatrobots.strong.army import Army

T = TypeVar("T")

FULL = 3
"""The fewest bots that can travel, break a lock or fire a full shot."""
COMPANY = 12
"""A smaller crew joins another, or a swarm would pick it off. One of twice this size splits."""
AMOUNT_FOR_ENERGY = {1: 1, 2: 3, 3: 6}


class Crew:
    def __init__(self, army: "Army", bots: list[Avatar], square: Square) -> None:
        self.army, self.team, self.chart = army, army.team, army.chart
        self.bots = bots
        self.square = self.goal = square
        self.marching = False
        self._status: dict[Avatar, Status] = {}
        self._free: list[str] = []
        """The blocks here that were unprovisioned at the last look."""

    async def run(self) -> None:
        """Returns once its bots have joined another crew."""
        while not self._merged():
            await self._hurt()
            sight = await self._spend(self.bots[0], 1, self.bots[0].look)
            self._free = [name for name, block in sight["materials"].items() if not block["use"]]
            if await self._fight(sight):
                continue
            await self._recruit()
            if len(self.bots) < FULL:
                await self.team.sleep(0.2)
            elif await self._take_pylon() and not await self._cut_portal(sight):
                await self._repair(sight)
                await self._march()

    # Energy.

    async def _charge(self, maker: Avatar, spender: Avatar) -> None:
        calls: list[Awaitable[Any]] = [maker.charge(await self.team.solve(await maker.charger()))]
        if maker is not spender:
            calls.append(maker.shareEnergy(spender.name, 1))
        await self.team.gather(*calls)

    async def _fund(self, spender: Avatar, *makers: Avatar) -> None:
        await self.team.gather(*(self._charge(maker, spender) for maker in makers))

    async def _spend(
        self, spender: Avatar, cost: int, command: Callable[..., Awaitable[T]], *args: Any
    ) -> T:
        makers = self.bots[:cost]
        self.bots[:] = self.bots[cost:] + makers
        await self._fund(spender, *makers)
        return await command(*args)

    # Growing, splitting and merging.

    async def _recruit(self) -> None:
        army = self.army
        while self._free:
            if len(self.bots) >= FULL:
                await self._equip("cannon")
            needier = len(self.bots) >= FULL and any(
                len(crew.bots) < FULL and crew._free for crew in army.crews
            )
            if needier or not (army.spares and self._free):
                break
            maker = self.bots[0]
            key = await self._spend(maker, 1, maker.provisionPortal, self._free.pop())
            if army.spares:
                self.bots.insert(0, recruit := army.spares.pop(0))
                await recruit.usePortal(key)

    def _merged(self) -> bool:
        """Join a crew that stops here, unless this one is a company already."""
        if len(self.bots) >= COMPANY:
            return False
        for other in self.army.crews:
            if other is not self and other.bots and other.square == self.square:
                if other.marching:
                    continue
                other.bots += self.bots
                self.bots = []
                return True
        return False

    def _choose_goal(self) -> None:
        army = self.army
        largest = max(army.crews, key=lambda crew: len(crew.bots))
        if len(self.bots) < COMPANY and largest is not self:
            self.goal = largest.goal
        elif self.goal == self.square:
            claimed = [crew.goal for crew in army.crews if len(crew.bots) >= COMPANY]
            self.goal = self.chart.goal(self.square, claimed, self.team.now())

    async def _march(self) -> None:
        while len(self.bots) >= 2 * COMPANY:
            party, self.bots = self.bots[:COMPANY], self.bots[COMPANY:]
            self.army.form_crew(party, self.square)
        self._choose_goal()
        if self.goal == self.square:
            return
        step = self.chart.step(self.square, self.goal)
        self.marching = True
        bots, gather = self.bots, self.team.gather
        extras = bots[len(bots) // FULL * FULL :]

        async def send(mover: Avatar, *makers: Avatar) -> None:
            await self._fund(mover, *makers)
            await mover.move(step)

        async def send_three(first: Avatar, second: Avatar, last: Avatar) -> None:
            # The last to leave has nobody to borrow from, so it is left the first one's unit.
            await self._fund(last, first)
            await send(first, second, last)
            await send(second, second, last)
            await send(last, last)

        await gather(*map(send, extras, extras, bots))
        await gather(*map(send_three, bots[0::FULL], bots[1::FULL], bots[2::FULL]))
        self.square, self.marching = step, False

    # Pylons.

    async def _take_pylon(self) -> bool:
        """False if the crew came under fire first."""
        chart, bot = self.chart, self.bots[0]
        if chart.ours_at.get(self.square, -1) > self.team.now() - 0.5:
            return True
        pylon = await self._spend(bot, 1, bot.pylon)
        chart.ours_at.pop(self.square, None)
        while pylon["team"] != self.team.name:
            if await self._hurt():
                return False
            solution = await self.team.solve(pylon["capture_work"])
            pylon = await self._spend(bot, FULL, bot.unlock, solution)
        chart.ours_at[self.square] = self.team.now()
        chart.taken.add(self.square)
        return True

    # Tools.

    async def _hurt(self) -> bool:
        """Whether anyone has lost health since the last asking, which is free."""
        bots, before = list(self.bots), self._status
        reports = await self.team.gather(*(bot.status() for bot in bots))
        self._status = dict(zip(bots, reports, strict=True))
        return any(self._status[b]["health"] < before[b]["health"] for b in bots if b in before)

    async def _equip(self, tool: Equipment) -> Avatar | None:
        """Who has this tool, making it if need be. None if that takes a block that is not here."""
        tools = {bot: s["equipment"] for bot, s in self._status.items() if bot in self.bots}
        for bot in tools:
            if tools[bot] == tool:
                return bot
        if not self._free:
            return None
        bot = min(self.bots, key=lambda bot: tools.get(bot, ""))
        provision = bot.provisionCannon if tool == "cannon" else bot.provisionRepairKit
        await self._spend(bot, 1, provision, self._free.pop())
        await self._hurt()
        return bot

    async def _apply(self, tool: Equipment, what: Target, name: str, amount: int) -> bool:
        """Do this much damage or mending. False if it cannot, or must turn to an attacker."""
        bot = await self._equip(tool)
        while bot and amount > 0:
            enough = (cost for cost, done in AMOUNT_FOR_ENERGY.items() if done >= amount)
            cost = min(next(enough, FULL), len(self.bots))
            command = bot.shoot if tool == "cannon" else bot.heal
            await self._spend(bot, cost, command, what, name, AMOUNT_FOR_ENERGY[cost])
            amount -= AMOUNT_FOR_ENERGY[cost]
            if what == "material" and await self._hurt():
                return False
        return bot is not None

    async def _fight(self, sight: Sight) -> bool:
        """Kill one rival here, if there is any and a cannon can be had."""
        foes = [id for id, bot in sight["bots"].items() if bot["team"] != self.team.name]
        health = self.army.settings["bot_health"]
        return bool(foes) and await self._apply("cannon", "bot", foes[0], health)

    async def _cut_portal(self, sight: Sight) -> bool:
        """Set about killing a rival from afar, if one landed here. A small crew is too slow."""
        portals = {
            name: block["health"]
            for name, block in sight["materials"].items()
            if block["use"] == "portal" and block["bot"] and not self._ours(block["bot"])
        }
        if not portals or len(self.bots) < 2 * FULL or not await self._equip("cannon"):
            return False
        weakest = min(portals, key=portals.__getitem__)
        await self._apply("cannon", "material", weakest, portals[weakest])
        return True

    async def _repair(self, sight: Sight) -> None:
        settings = self.army.settings
        for bot, status in self._status.items():
            await self._mend("bot", bot.name, settings["bot_health"] - status["health"])
        for name, block in sight["materials"].items():
            if block["use"] == "portal" and block["bot"] and self._ours(block["bot"]):
                await self._mend("material", name, settings["material_health"] - block["health"])

    async def _mend(self, what: Target, name: str, loss: int) -> None:
        if loss:
            await self._apply("repair kit", what, name, loss)

    def _ours(self, bot: str) -> bool:
        return bot.partition("/")[0] == self.team.name

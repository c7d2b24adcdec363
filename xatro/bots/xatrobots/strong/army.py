"""The whole team: who is on the bench, and who is in which crew."""

from contextlib import suppress
from typing import Any

from xatro.bots.xatrobots.strong.chart import Chart
from xatro.bots.xatrobots.strong.crew import Crew
from xatro.client import Refused, Team
from xatro.games.xatrobots.avatar import Avatar
from xatro.games.xatrobots.board import Square


class Army:
    def __init__(self, team: Team[Avatar], view: dict[str, Any]) -> None:
        self.team = team
        self.settings = view["settings"]
        self.chart = Chart(view, team.random)
        self.crews: list[Crew] = []
        self.spares: list[Avatar] = []
        """On-Deck, and free to land."""

    async def regroup(self, bots: list[Avatar]) -> None:
        """Make crews of these bots as they stand: at the start, and after any surprise."""
        views = await self.team.gather(*(bot.view() for bot in bots))
        groups: dict[Square, list[Avatar]] = {}
        for bot, view in zip(bots, views, strict=True):
            if view["phase"] != "In-Play":
                self.team.spawn(self._bench(bot))
                continue
            me = view["bots"][view["bot"]]
            groups.setdefault(me["square"], []).append(bot)
            # A crew counts on every charger, and spending a unit frees the one that made it.
            with suppress(Refused):
                await self.team.gather(*(bot.look() for _ in range(me["energy"])))
        for square, group in groups.items():
            self.form_crew(group, square)

    def form_crew(self, bots: list[Avatar], square: Square) -> None:
        self.crews.append(crew := Crew(self, bots, square))
        self.team.spawn(self._serve(crew))

    async def _serve(self, crew: Crew) -> None:
        try:
            await crew.run()
        except Refused as refusal:
            if refusal.code not in ("missed", "wrong-phase"):
                await self.team.sleep(0.25)
        self.crews.remove(crew)
        await self.regroup(crew.bots)

    async def _bench(self, bot: Avatar) -> None:
        """Look after a bot that is off the board, until it lands or a crew calls it up."""
        while True:
            view = await bot.view()
            respawn_at = view["bots"].get(view["bot"], {}).get("respawn_at")
            if view["phase"] == "Over":
                return
            if view["phase"] == "Captain":
                if await self._land(bot):
                    return
            elif respawn_at is not None:
                await self.team.sleep(max(respawn_at - view["clock"], 0.01))
            elif view["phase"] == "Pre-Start":
                await bot.waitForPhase("Captain")
            else:
                self.spares.append(bot)
                await bot.waitForPhase("Captain", "In-Play")
                if bot not in self.spares:
                    return
                self.spares.remove(bot)

    async def _land(self, captain: Avatar) -> bool:
        square = self.chart.landing()
        self.chart.taken.add(square)
        try:
            solution = await self.team.solve(await captain.workToCapture(square))
            await captain.capture(square, solution)
        except Refused:
            return False
        self.form_crew([captain], square)
        return True

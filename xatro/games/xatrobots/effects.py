"""What follows from a move: payments, deaths, wipe-outs, timers and the end of the match.

After every step:

- A bot's charger is `busy` just while one bot on the board holds the unit that it made.
- Every provisioned block's bot is on the board. So a team that is wiped out has no portal,
  and only its captain can bring it back.
- A pylon never returns to nobody, so a team that is out stays out.
"""

from collections.abc import Iterable
from itertools import groupby

from xatro.engine import Game, Miss, Refusal
from xatro.games.xatrobots.board import Site, Square
from xatro.games.xatrobots.events.blocks import BlockFreed, ToolLost
from xatro.games.xatrobots.events.bots import (
    BotDied,
    BotWithdrawn,
    CaptainRecalled,
    Death,
    RespawnWaitEnded,
)
from xatro.games.xatrobots.events.energy import (
    ChargerFreed,
    ChargerReadied,
    EnergySpent,
    EnergyVanished,
)
from xatro.games.xatrobots.events.match import CaptainsCalled, PylonCaptured
from xatro.games.xatrobots.phases import ON_DECK
from xatro.games.xatrobots.settings import XatrobotsSettings
from xatro.games.xatrobots.state import Robot, XatrobotsState


class Effects(Game[XatrobotsState, XatrobotsSettings]):
    # Energy.

    def afford(self, command: str, cost: int) -> Robot:
        """The acting bot, if it holds this much energy."""
        robot = self.state.robots[self.actor.id]
        if len(robot.units) < cost:
            raise Refusal(
                "not-enough-energy",
                f"{command} needs {cost} energy and you hold {len(robot.units)}; "
                "charge, or have a teammate in this square shareEnergy",
            )
        return robot

    def pay(self, robot: Robot, command: str, cost: int, *, missed: bool = False) -> None:
        makers = tuple(robot.units[:cost])
        if makers or missed:
            left = len(robot.units) - len(makers)
            self.emit(EnergySpent(robot.id, left, makers, command, missed))
            self._free_chargers(makers)

    def miss(self, robot: Robot, command: str, sentence: str) -> Miss:
        """Take the price of a wrong guess. The caller raises the result."""
        self.pay(robot, command, self.settings.miss_cost, missed=True)
        return Miss("missed", sentence)

    def _free_chargers(self, makers: Iterable[str]) -> None:
        rest = self.settings.recharge_seconds
        for maker in makers:
            self.emit(ChargerFreed(maker, self.now + rest) if rest else ChargerReadied(maker))

    # Losses.

    def destroy(self, site: Site) -> None:
        block = self.state.blocks[site]
        self.emit(BlockFreed(*site, "destroyed"))
        if block.use != "portal":
            self.emit(ToolLost(block.bot, block.use))
        elif not block.key:
            self.kill(self.state.robots[block.bot], "portal")

    def kill(self, robot: Robot, cause: Death) -> None:
        lenders = [maker for maker in robot.units if maker != robot.id]
        self.emit(BotDied(robot.id, cause, self.now + self.settings.respawn_seconds))
        self._free_chargers(lenders)
        for mate in self.state.crew(robot.team):
            if robot.id in mate.units:
                self.emit(EnergyVanished(mate.id, len(mate.units) - 1, (robot.id,)))
        self._free_blocks(robot)
        self._recall_captain(robot.team)
        self._judge()

    def _free_blocks(self, robot: Robot) -> None:
        for site in [site for site, block in self.state.blocks.items() if block.bot == robot.id]:
            self.emit(BlockFreed(*site, "bot-gone"))

    def _recall_captain(self, team: str) -> None:
        state = self.state
        captain = state.robots[state.captains[team]]
        waiting = captain.phase == ON_DECK and captain.respawn_at is None
        if waiting and state.uncaptured() and not state.on_board(team):
            self.emit(CaptainRecalled(captain.id))

    # Timers.

    def call_captains(self) -> None:
        self.emit(CaptainsCalled(self.now + self.settings.time_limit_seconds))

    def call_time(self) -> None:
        self.finish("time-limit")

    def end_rest(self, bot: str) -> None:
        self.emit(ChargerReadied(bot))

    def end_respawn_wait(self, bot: str) -> None:
        self.emit(RespawnWaitEnded(bot))
        self._recall_captain(self.state.robots[bot].team)

    # Pylons and the end.

    def take_pylon(self, team: str, square: Square) -> None:
        state, settings = self.state, self.settings
        self.emit(PylonCaptured(team, state.pylon_at(square).team, square, settings.captured_locks))
        if state.holdings[team].pylons == settings.columns * settings.rows:
            self.finish("all-pylons")
        else:
            self._judge()

    def forfeit(self, team: str, reason: str) -> None:
        self._put_out([team], reason)

    def _judge(self) -> None:
        state = self.state
        if not state.uncaptured():
            stranded = [team for team in state.remaining() if not state.on_board(team)]
            if stranded:
                self._put_out(stranded, "nowhere-to-land")

    def _put_out(self, teams: list[str], reason: str) -> None:
        self.eliminate(teams, reason)
        for team in teams:
            for robot in self.state.crew(team):
                self.emit(BotWithdrawn(robot.id))
                self._free_blocks(robot)
        if len(self.state.remaining()) <= 1:
            self.finish("last-team" if self.settings.teams > 1 else reason)

    def standings(self) -> list[list[str]]:
        state = self.state
        if not state.holdings:
            return super().standings()

        def rank(team: str) -> tuple[bool, int, float]:
            holding = state.holdings[team]
            return team in state.out, -holding.pylons, -holding.seconds_at(self.now)

        return [list(tied) for _, tied in groupby(sorted(state.teams, key=rank), rank)]

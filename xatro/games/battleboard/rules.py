"""The rules of BattleBoard."""

from collections.abc import Mapping
from random import Random
from typing import Any

from zope.interface import implementer

from xatro.engine import (
    TURN,
    WAITING,
    Bot,
    Call,
    Refusal,
    TurnGame,
    View,
    Viewer,
    events_in,
    quoted,
)
from xatro.games.battleboard import events, notation, picture, text
from xatro.games.battleboard.board import UNTOUCHED, Position, Result
from xatro.games.battleboard.events import Bombed, CitiesDealt, Passed, Said, Whispered, Withdrew
from xatro.games.battleboard.phases import ITurn, IWaiting
from xatro.games.battleboard.settings import BattleBoardSettings
from xatro.games.battleboard.state import BattleBoardState

CITIES_DESTROYED = "cities-destroyed"
NOBODY_LEFT = "nobody-left"


@implementer(ITurn)
class BattleBoard(TurnGame[BattleBoardState, BattleBoardSettings]):
    """Take turns to bomb each other's hidden cities. The last player with a city wins."""

    name = "battleboard"
    title = "BattleBoard"
    credit = "A game in the style of Battleship, whose published rules name no author."
    seats = "players"
    phases = {TURN: ITurn, WAITING: IWaiting}
    events = events_in(events)

    def on_join(self, bot: Bot) -> None:
        settings = self.settings
        places = self.chance.sample(range(settings.width * settings.height), settings.cities)
        cities = tuple(divmod(place, settings.height) for place in sorted(places))
        self.emit(CitiesDealt(bot.team, cities))

    def on_start(self) -> None:
        order = self.chance.sample(self.state.teams, len(self.state.teams))
        self.set_order(order)
        self.begin_turn(order[0])

    # Turns.

    def move(self, player: str, x: int, y: int) -> Result:
        state, width, height = self.state, self.settings.width, self.settings.height
        self._require_target(player)
        if not (0 <= x < width and 0 <= y < height):
            raise Refusal("off-board", f"x runs from 0 to {width - 1}, and y to {height - 1}")
        leaving, reason = state.leaving, state.last_withdrawal
        result = state.boards[player].result_at(x, y)
        self.emit(Bombed(self.mover, player, x, y, result))
        if result == "LOSS" and player not in state.out:
            reason = CITIES_DESTROYED
            self.eliminate([player], reason)
        self._after_turn(leaving, reason)
        return result

    def pass_(self) -> None:
        leaving = self.state.leaving
        self.emit(Passed(self.mover))
        self._after_turn(leaving, self.state.last_withdrawal)

    def turn_seconds(self) -> float | None:
        seconds = self.settings.turn_seconds
        return None if seconds == "off" else seconds

    def on_turn_missed(self) -> None:
        self.pass_()

    def withdraw(self) -> None:
        self._require_in_game()
        self.resign()

    def forfeit(self, team: str, reason: str) -> None:
        leaving, moving = self.state.leaving, team == self.mover
        if moving:
            self.emit(Passed(team))
        self.emit(Withdrew(team, reason))
        self.eliminate([team], reason)
        if moving:
            self._after_turn(leaving, reason)

    def _after_turn(self, leaving: tuple[str, ...], reason: str) -> None:
        """The only place where the rules end a match. `reason` is why the latest team fell."""
        remaining = len(self.state.teams) - len(self.state.out)
        if remaining > 1:
            self.end_turn()
        elif remaining == 1:
            self.finish(reason)
        else:
            # A withdrawal takes effect as the turn ends, so the mover outlasted none of these.
            last = [team for team in self.state.teams if team in (*leaving, self.mover)]
            earlier = ([team for team in group if team not in last] for group in self.standings())
            self.finish(NOBODY_LEFT, [last, *earlier])

    # Talk.

    def say(self, text: str) -> None:
        text = notation.clean_message(text)
        self._require_in_game()
        self._require_breath()
        self.emit(Said(self.actor.team, text))

    def tell(self, player: str, text: str) -> None:
        sender, text = self.actor.team, notation.clean_message(text)
        self._require_in_game()
        self._require_target(player)
        self._require_breath()
        for team in dict.fromkeys([sender, player]):
            self.emit(Whispered(team, sender, player, text))

    # Preconditions.

    def _require_in_game(self) -> None:
        if self.actor.team in self.state.out:
            raise Refusal("not-in-game", "you have lost or withdrawn, and can only watch")

    def _require_target(self, player: str) -> None:
        targets = self.state.targets()
        if player not in targets:
            raise Refusal(
                "no-such-player",
                f"{quoted(player)} is not in this game; the players are {', '.join(targets)}",
            )

    def _require_breath(self) -> None:
        limit = self.settings.messages_per_turn
        if self.state.talked.get(self.actor.team, 0) >= limit:
            raise Refusal(
                "too-much-talk", f"you may send {limit} messages for each turn that you finish"
            )

    # Lines and views.

    def parse(self, line: str) -> Call:
        return notation.read_line(line)

    def legal_lines(self) -> list[str]:
        lines: list[str] = []
        for team in self.state.targets():
            lines += notation.bomb_lines(team, self.settings.width, self.settings.height)
        lines.append("pass")
        return lines

    def project(self, viewer: Viewer) -> Mapping[str, Any]:
        state, settings = self.state, self.settings
        over = state.outcome is not None
        boards = {}
        # A replay can stop between a team's joining and its deal.
        for team in filter(state.boards.__contains__, state.teams):
            board = state.boards[team]
            boards[team] = {
                "standing": len(board.cities),
                "cities": list(board.cities) if over or viewer.knows(team) else None,
                "marks": board.marks,
            }
        return {
            "width": settings.width,
            "height": settings.height,
            "cities": settings.cities,
            "boards": boards,
            "targets": state.targets(),
            "last_bomb": state.last_bomb,
        }

    def redraw(self, viewer: Viewer, random: Random) -> None:
        for team, board in self.state.boards.items():
            if viewer.knows(team):
                continue
            self.state.talked[team] = random.randint(0, self.settings.messages_per_turn)
            if self.state.outcome is None:
                untouched: list[Position] = [
                    (x, y)
                    for y, row in enumerate(board.marks)
                    for x, mark in enumerate(row)
                    if mark == UNTOUCHED
                ]
                board.cities = dict.fromkeys(sorted(random.sample(untouched, len(board.cities))))

    def sample_call(self, random: Random) -> Call:
        if random.random() < 0.01:
            return "withdraw", ()
        words = random.choice(["truce?", "<b>{team}</b> \x1b[2J"])
        return random.choice(
            [("say", (words,)), ("tell", (random.choice(self.state.teams), words))]
        )

    @classmethod
    def display(cls, view: View) -> str:
        return text.display(view)

    @classmethod
    def picture(cls, view: View) -> str:
        return picture.picture(view)

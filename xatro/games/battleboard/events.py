"""BattleBoard's events. Each turn ends with exactly one `Bombed` or `Passed`."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict

from xatro.engine import PublicEvent, TeamEvent
from xatro.games.battleboard.board import UNTOUCHED, Board, Position, Result
from xatro.games.battleboard.state import BattleBoardState

_RESULT_WORDS = {
    "MISS": "a miss",
    "NEAR_MISS": "a near miss",
    "HIT": "a hit",
    "LOSS": "a hit on the last city",
}


class CitiesDealt(TeamEvent, frozen=True, tag="cities-dealt"):
    """A team got its board as it joined. The cities are sorted by x and then y."""

    cities: tuple[Position, ...]

    def apply(self, state: BattleBoardState) -> None:
        marks = [UNTOUCHED * state.settings.width] * state.settings.height
        state.boards[self.team] = Board(dict.fromkeys(self.cities), marks)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        cities = told["cities"]
        listed = ", ".join(f"({x}, {y})" for x, y in cities[:10])
        more = f" and {len(cities) - 10:,} more" if len(cities) > 10 else ""
        return f"{told['team']} has {'cities' if len(cities) > 1 else 'a city'} at {listed}{more}."


class Bombed(PublicEvent, frozen=True, tag="bombed"):
    """`team` ended its turn with a bomb on `target`'s board."""

    team: str
    target: str
    x: int
    y: int
    result: Result

    def apply(self, state: BattleBoardState) -> None:
        state.boards[self.target].record(self.x, self.y, self.result)
        state.last_bomb = asdict(self)
        state.close_turn(self.team)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        target = "its own board" if told["target"] == told["team"] else told["target"]
        result = _RESULT_WORDS[told["result"]]
        return f"{told['team']} bombed {target} at ({told['x']}, {told['y']}): {result}."


class Passed(PublicEvent, frozen=True, tag="passed"):
    """A turn ended with no bomb: by choice, by its time limit, or as the mover withdrew."""

    team: str
    says = "{team} passed."

    def apply(self, state: BattleBoardState) -> None:
        state.close_turn(self.team)


class Withdrew(PublicEvent, frozen=True, tag="withdrew"):
    """A team left during play, by choice or by a forfeit."""

    team: str
    reason: str
    says = "{team} withdrew."

    def apply(self, state: BattleBoardState) -> None:
        state.last_withdrawal = self.reason
        if self.team != state.mover:
            state.leaving += (self.team,)


class Said(PublicEvent, frozen=True, tag="said"):
    """A team spoke to everyone."""

    team: str
    text: str
    says = "{team} said: {text}"

    def apply(self, state: BattleBoardState) -> None:
        state.count_message(self.team)


class Whispered(TeamEvent, frozen=True, tag="told"):
    """`team`'s copy of a private message. Its sender and its recipient each get one."""

    sender: str
    recipient: str
    text: str

    def apply(self, state: BattleBoardState) -> None:
        if self.team == self.sender:
            state.count_message(self.team)

    @classmethod
    def describe(cls, told: Mapping[str, Any]) -> str:
        if told["team"] == told["sender"]:
            return f"{told['sender']} told {told['recipient']}: {told['text']}"
        return f"{told['recipient']} heard from {told['sender']}: {told['text']}"

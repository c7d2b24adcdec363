"""BattleBoard's events as the lines of its protocol."""

from collections.abc import Sequence

from xatro.engine import Told, World
from xatro.gateways.battleboard.names import NAMESPACE, line_names
from xatro.host.names import guest_name

_LEFT_OUT_OF_HISTORY = ("your-move", "said ", "told ")


class Wording:
    """Words the events of one player, which it must be given in order from their join."""

    def __init__(self, world: World, team: str) -> None:
        self.mover: str | None = None
        """Whose `move-started` has had no `move-ended` yet."""
        self.ended = False
        """Whether the player has been told that the game is over, or has left before it began."""
        self._world = world
        self._team = team
        self._names: dict[str, str] = {}
        self._named: Sequence[str] = ()

    def lines(self, batch: list[Told]) -> list[str]:
        if (teams := tuple(self._world.state.teams)) != self._named:
            self._names |= line_names(teams)
            self._named = teams
        return [line for told in batch if not self.ended for line in self._word(told)]

    def history(self, batch: list[Told]) -> list[str]:
        kept = (line for line in self.lines(batch) if not line.startswith(_LEFT_OUT_OF_HISTORY))
        return [f"history {line}" for line in kept]

    def _word(self, told: Told) -> list[str]:
        name, team = self._name, told.get("team", "")
        match told["type"]:
            case "cities-dealt":
                settings, cities = self._world.state.settings, told["cities"]
                places = " ".join(f"{x} {y}" for x, y in cities)
                return [f"ok {settings.width} {settings.height} {len(cities)} {places}"]
            case "order-set":
                return [f"turn-order {' '.join(map(name, told['order']))}"]
            case "turn-began":
                self.mover = team
                return [f"move-started {name(team)}", *["your-move"] * (team == self._team)]
            case "bombed":
                bomb = f"bomb {name(told['target'])} {told['x']} {told['y']} {told['result']}"
                return self._end_turn(bomb)
            case "passed":
                return self._end_turn("pass")
            case "withdrew":
                return [f"withdraw {name(team)}"]
            case "team-left" if team == self._team:
                self.ended = True
                return [f"withdraw {name(team)}"]
            case "said":
                return [f"said {name(team)} {told['text']}"]
            case "told":
                return [f"told {name(told['sender'])} {name(told['recipient'])} {told['text']}"]
            case "match-ended":
                self.ended = True
                first = told["ranking"][0] if told["ranking"] else []
                # The server can end a match in mid-turn, and that turn needs its end too.
                winner = f" {name(first[0])}" if len(first) == 1 else ""
                return [*self._end_turn("pass"), f"game-over{winner}"]
        return []

    def _end_turn(self, action: str) -> list[str]:
        mover, self.mover = self.mover, None
        return [] if mover is None else [f"move-ended {self._name(mover)} {action}"]

    def _name(self, team: str) -> str:
        return self._names.get(team) or guest_name(NAMESPACE, team) or team

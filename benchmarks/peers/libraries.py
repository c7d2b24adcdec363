"""The Python peers' side of `benchmarks.rates`. It runs in an environment of their own."""

import random
import tempfile
from typing import Any

from benchmarks.rates import Work, report

REQUIREMENTS = [
    "eventsourcing==9.5.6",
    "jsonschema",
    "open_spiel==2.0.2",
    "pettingzoo==1.28.0",
    "pygame-ce",
    "requests",
]
WITHOUT_DEPENDENCIES = ["kaggle-environments==1.33.3"]


def pettingzoo() -> Work:
    from pettingzoo.classic import connect_four_v3

    table = connect_four_v3.env()

    def game() -> int:
        table.reset()
        for moves, _ in enumerate(table.agent_iter()):
            seen, _, won, cut_short, _ = table.last()
            if won or cut_short:
                return moves
            table.step(random.choice([c for c, free in enumerate(seen["action_mask"]) if free]))
        raise AssertionError("the game had no end")

    return game


def kaggle() -> Work:
    import kaggle_environments

    table = kaggle_environments.make("connectx")

    def agent(seen: Any, settings: Any) -> int:
        top_row = seen.board[: settings.columns]
        return random.choice([column for column, piece in enumerate(top_row) if not piece])

    def game() -> int:
        table.reset()
        return len(table.run([agent] * 2)) - 1

    return game


def _played(game: Any, most: int) -> Any:
    state = game.new_initial_state()
    while state.move_number() < most and not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
    return state


def openspiel() -> Work:
    import pyspiel

    game = pyspiel.load_game("battleship")
    return lambda: _played(game, 10**6).move_number()


def openspiel_walls() -> Work:
    import pyspiel

    game = pyspiel.load_game("quoridor")
    positions = [_played(game, random.randrange(20)) for _ in range(2_000)]
    return lambda: len([position.legal_actions() for position in positions])


def eventsourcing() -> Work:
    from eventsourcing.application import Application
    from eventsourcing.domain import Aggregate, event

    global Bombing  # The library finds an event's class by its name in the module.

    class Bombing(Aggregate):
        def __init__(self) -> None:
            self.bombed: dict[str, Any] = {}

        @event("Bombed")
        def bomb(self, team: str, x: int, y: int) -> None:
            self.bombed[team] = x, y

    folder = tempfile.TemporaryDirectory()
    stored = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder.name}/db"}
    application, matches = Application(env=stored), [Bombing() for _ in range(20)]
    for match in matches:
        for turn in range(999):
            match.bomb("ab"[turn % 2], *random.sample(range(100), 2))
        application.save(match)
    return lambda keep=folder: application.repository.get(random.choice(matches).id).version


if __name__ == "__main__":
    report(globals())

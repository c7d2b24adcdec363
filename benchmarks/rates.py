"""Work inside one process, per CPU-second: `python -m benchmarks.rates CASE [ARGUMENT] SECONDS`.

Each case sets itself up and gives a function that does some work and says how much.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from hashlib import sha1
from itertools import count
from pathlib import Path
from typing import Any

Work = Callable[[], int]


def steps(name: str, bot: str = "random") -> Work:
    """Whole matches between `random` bots, set-up included. A step is a turn or a call."""
    from xatro.catalog import find_bot, find_game
    from xatro.client.program import Program
    from xatro.engine import TurnGame
    from xatro.practice.match import play_match, run_match

    game, seeds = find_game(name), count()
    if issubclass(game, TurnGame):
        return lambda: play_match(game, [bot] * 2, seed=next(seeds)).world.state.turn

    class Counted(Program):
        calls = 0

        def ask(self, bot: str | None, name: str, /, *args: Any, **kwargs: Any) -> Any:
            Counted.calls += bot is not None
            return super().ask(bot, name, *args, **kwargs)

    def match() -> int:
        Counted.calls, play = 0, find_bot(game, "random")
        run_match(game, "ab", lambda _, team, seed: Counted(play, team, seed), seed=next(seeds))
        return Counted.calls

    return match


def legal_walls() -> Work:
    """`legal()` in the first 20 turns of random Quoridor, while the mover has walls."""
    from xatro.engine import World, make_settings, rulebook
    from xatro.games.christmas import ChristmasRace

    settings = make_settings(rulebook(ChristmasRace).settings_type, {"preset": "quoridor"})

    def game() -> list[Any]:
        world = World(ChristmasRace, settings, b"seed")
        world.create()
        bots = {team: world.join(0, team, "captain") for team in "ab"}
        for _ in range(random.randrange(20)):
            mover = bots[world.state.mover]
            world.call(0, mover, "play", [random.choice(world.call(0, mover, "legal"))])
        return [world, bots[world.state.mover]]

    positions = [game() for _ in range(2_000)]
    return lambda: len([world.call(0, bot, "legal") for world, bot in positions])


def replay() -> Work:
    """Matches of about 1,000 events, read from the journal's file and folded."""
    from twisted.internet.task import Clock

    from xatro.games.battleboard import BattleBoard
    from xatro.host import Host, Session
    from xatro.journal import SQLiteJournal, load_world

    folder = tempfile.TemporaryDirectory()
    journal = SQLiteJournal(Path(folder.name) / "journal")
    host = Host(Clock(), journal)
    for _ in range(20):
        match = host.create(BattleBoard, {"width": 100, "height": 100})
        avatars = {team: match.join(Session(team), team) for team in "ab"}
        for _ in range(500):
            mover, square = match.world.state.mover, random.sample(range(100), 2)
            avatars[mover].call("move", ["ab".replace(mover, ""), *square], None, lambda _: None)
        host.commit()

    def fold(keep: Any = folder) -> int:
        id = random.randint(1, 20)
        return len(load_world(BattleBoard, journal.header(id), journal.entries(id)).log)

    return fold


def plain_hashes() -> Work:
    """The obvious search: hash, read the hex digest as a number, compare."""

    def search() -> int:
        for number in range(100_000):
            if int(sha1(b"nonce" + str(number).encode()).hexdigest(), 16) > 2**160:
                break
        return 100_000

    return search


def hashes(kind: str) -> Work:
    """Real searches, each credited with the hashes that its goal takes on average."""
    if kind == "plain":
        sys.modules["numba"] = None
    from xatro.client.work import solve

    nonces, expected = count(), 20_000 if kind == "plain" else 2_000_000

    def search() -> int:
        solve(b"%024x" % next(nonces), 2**160 - 2**160 // expected)
        return expected

    return search


def report(cases: dict[str, Any]) -> None:
    case, *arguments, seconds = sys.argv[1:]
    random.seed(0)
    work = cases[case](*arguments)
    work()
    done, start = 0, time.process_time()
    while (used := time.process_time() - start) < float(seconds):
        done += work()
    print(f"\n{done / used}")


if __name__ == "__main__":
    report(globals())

"""Each command, page and gateway at its usual size and at ten times that.

    python -m benchmarks.scale [CASE...]

Times are processor time: a command's, start-up and children included, or else the server's.
A case takes the factor, 1 or 10, and yields the same works in the same order for both.
"""

import tempfile
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks import scale_hosted
from benchmarks.scale_tools import Rows, Timings, run, sets, xatro

_PASSER = "def play(turn):\n    return 'pass'\n"
_PACER = """def play(turn):
    steps = "move a up", "move A down", "move a down", "move A up"
    return next((line for line in steps if line in turn.legal), turn.legal[0])
"""
_TIMED = """from time import process_time
from xatro.bots.{game} import play as strong

def play(turn):
    began = process_time()
    line = strong(turn)
    print(process_time() - began)
    return line
"""


def listings(n: int, folder: Path) -> Rows:
    if n == 1:
        yield "`games`", "", xatro(folder, "games")
        yield "`rules gridhack`", "", xatro(folder, "rules", "gridhack")


def matches(n: int, folder: Path) -> Rows:
    def match(game: str, bot: str, seats: int, **settings: object) -> float:
        return xatro(folder, "match", game, *[bot] * seats, "--seed", 1, *sets(settings))

    large = n > 1
    width, height = (32, 25) if large else (10, 8)
    seconds = match("battleboard", "random", 2, width=width, height=height)
    yield "`match battleboard`, board", f"{width} x {height}", seconds
    yield "`match battleboard`, players", 2 * n, match("battleboard", "random", 2 * n)
    size = 13 if large else 9
    yield "`match christmas`, board", f"{size} x {size}", match("christmas", "random", 2, size=size)
    grid = "25x25" if large else "8x8"
    yield "`match gridhack`, board", grid, match("gridhack", "random", 2, size=grid)
    yield "`match gridhack`, players", 2 * n, match("gridhack", "random", 2 * n)
    (folder / "pacer.py").write_text(_PACER)
    yield "`match raiinet`, turns", 500 * n, match("raiinet", "pacer.py", 2, max_turns=500 * n)
    columns, rows, teams = (12, 10, 16) if large else (4, 3, 2)
    board = {"columns": columns, "rows": rows, "time_limit_seconds": 4}
    seconds = match("xatrobots", "strong", teams, **board)
    yield "`match xatrobots`, 4 s", f"{teams} teams of 12, {columns} x {rows}", seconds


def strong(n: int, folder: Path) -> Rows:
    """On the usual board and the largest. Each turn adds one second to a bot's bank."""
    largest: dict[str, dict[str, object]] = {
        "battleboard": {"width": 100, "height": 100, "cities": 200, "max_turns": 500},
        "christmas": {"size": 13, "preset": "everything", "max_turns": 20},
        "gridhack": {"size": "25x25", "max_turns": 500},
        "raiinet": {},
    }
    for game, settings in largest.items():
        (folder / "timed.py").write_text(_TIMED.format(game=game))
        chosen = sets(settings if n > 1 else {})
        command = "match", game, "timed.py", "timed.py", "--seed", 1, *chosen
        turns = run(folder, "xatro", *command).output.splitlines()[:-1]
        size = "largest" if chosen else "default"
        yield f"{game}'s `strong`, slowest turn", size, max(map(float, turns))


def replays(n: int, folder: Path) -> Rows:
    (folder / "passer.py").write_text(_PASSER)
    turns = sets({"max_turns": 500 * n})
    bots = "passer.py", "passer.py"
    size = f"{500 * n:,} turns"
    yield (
        "`match --save`",
        size,
        xatro(folder, "match", "battleboard", *bots, *turns, "--save", "b"),
    )
    yield "`replay`", size, xatro(folder, "replay", "b")
    yield "`replay --html`", size, xatro(folder, "replay", "b", "--html", "b.html")
    yield "`debug`", size, xatro(folder, "debug", "b", "passer.py", "--turn", 250 * n)


def exports(n: int, folder: Path) -> Rows:
    def export(game: str, size: str, seats: int, /, **settings: object) -> Rows:
        match = "match", game, *["strong"] * seats, "--seed", 1, *sets(settings)
        yield f"`match {game} --save`", size, xatro(folder, *match, "--save", "m")
        seconds = xatro(folder, "replay", "m", "--html", "m.html", "--at", 1_000)
        yield f"`replay --html`, {game}, at most 1,000 events", size, seconds

    width, height = (32, 25) if n > 1 else (10, 8)
    board = {"width": width, "height": height, "cities": width * height, "max_turns": 500}
    yield from export("battleboard", f"{width} x {height}", 2, **board)
    grid = "25x25" if n > 1 else "8x8"
    yield from export("gridhack", f"{2 * n} players, {grid}", 2 * n, size=grid, max_turns=500)
    teams, columns, rows = (16, 10, 10) if n > 1 else (2, 4, 3)
    board = {"columns": columns, "rows": rows, "time_limit_seconds": 2}
    yield from export("xatrobots", f"{teams} teams of 12, {columns} x {rows}", teams, **board)


def batches(n: int, folder: Path) -> Rows:
    seeds = "--seeds", 10 * n, "--seed", 1, "--error", 0.0001
    seconds = xatro(folder, "compare", "battleboard", "strong", "strong", *seeds)
    yield "`compare`", f"{10 * n} seeds", seconds
    bots = [f"bot{number}.py" for number in range(13 if n > 1 else 4)]
    for bot in bots:
        (folder / bot).write_text("from xatro.bots.battleboard import play\n")
    seconds = xatro(folder, "tournament", "battleboard", *bots, "--out", "out", "--seed", 1)
    yield "`tournament`", f"{len(bots)} bots, {len(bots) * (len(bots) - 1)} matches", seconds
    yield "`check`", f"{3 * n} matches", xatro(folder, "check", "battleboard", "--matches", 3 * n)


def sequences(n: int, folder: Path) -> Rows:
    there_and_back = "move a down\nmove A up\nmove a up\nmove A down\n"
    (folder / "moves.txt").write_text(there_and_back * 250 * n)
    seconds = run(folder, "raiinet", typed="sequence moves.txt\n").seconds
    yield "`raiinet`, `sequence`", f"{1000 * n:,} moves", seconds


CASES: dict[str, Callable[[int, Path], Rows]] = {
    case.__name__: case
    for case in (
        listings,
        matches,
        strong,
        replays,
        exports,
        batches,
        sequences,
        *scale_hosted.CASES,
    )
}


def measure(case: Callable[[int, Path], Rows], n: int) -> Timings:
    with tempfile.TemporaryDirectory() as folder:
        return {work: (size, seconds) for work, size, seconds in case(n, Path(folder))}


def cells(size: object, seconds: float) -> str:
    time = f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.2f} ms"
    return f"{size} | {time}"


@click.command()
@click.argument("names", metavar="[CASE]...", nargs=-1, type=click.Choice(list(CASES)))
def main(names: tuple[str, ...]) -> None:
    """Print the table, or only the rows of some cases."""
    click.echo("| Work | Usual | Time | Ten times, or the most | Time | Ratio |")
    click.echo("|---|---|--:|---|--:|--:|")
    for name in names or CASES:
        usual, large = measure(CASES[name], 1), measure(CASES[name], 10)
        for work, first in usual.items():
            second = large.get(work)
            rest = f"{cells(*second)} | {second[1] / first[1]:.1f}" if second else " | | "
            click.echo(f"| {work} | {cells(*first)} | {rest} |")


if __name__ == "__main__":
    main()

"""A whole contest on this machine, by the commands that an organiser and the teams type.

    python -m benchmarks.rehearsal [--teams 30] [--game gridhack] [--knockout 8]

Each team is a process. Some bots are broken and one team never comes. A third of the way
through the double round robin the server gets `kill -9`. At the end the results are checked,
with the server stopped.
"""

import csv
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import permutations
from pathlib import Path

import click

from xatro.host.contest.ledger import Ledger, read_ledger
from xatro.journal import DataFolder, SQLiteJournal

BIN = Path(sys.executable).parent
MOST_SECONDS = 1_800

WORKING = "def play(turn):\n    return turn.random.choice(turn.legal)\n"
BROKEN = {
    "raises": "def play(turn):\n    return 1 / 0\n",
    "illegal": "def play(turn):\n    return 'fly to the moon'\n",
    "typo": "def play(turn)\n    return turn.legal[0]\n",
    "quits": "import sys\ndef play(turn):\n    sys.exit(3)\n",
    "dies": "import os\ndef play(turn):\n    os._exit(1)\n",
    "hangs": "import time\ndef play(turn):\n    while True:\n        time.sleep(1)\n",
}
ABSENT = "absent"


class Room:
    """The organiser's folder, and every process that is started in it."""

    def __init__(self, folder: Path, processes: ExitStack) -> None:
        self.folder = folder
        self.data = DataFolder(folder / "xatro-data")
        self._processes = processes
        self._ports = ["0", "0"]
        kept = {name: value for name, value in os.environ.items() if "XATRO_" not in name}
        self._environment = {**kept, "XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}

    def start(self, log: str, *command: str, **variables: str) -> "subprocess.Popen[bytes]":
        with (self.folder / f"{log}.log").open("a") as output:
            process = subprocess.Popen(
                [BIN / command[0], *command[1:]],
                cwd=self.folder,
                env={**self._environment, **variables},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self._processes.enter_context(process)
        self._processes.callback(process.kill)
        return process

    def start_server(self) -> "subprocess.Popen[bytes]":
        self.data.page.unlink(missing_ok=True)
        ports = "--pb", self._ports[0], "--web", self._ports[1]
        server = self.start("server", "twistd", "-n", "--pidfile=", "xatrobots", *ports)
        wait_for(self.data.page.exists, "the server")
        places = self.data.address.read_text(), self.data.page.read_text()
        self._ports = [place.rpartition(":")[2].strip("/\n") for place in places]
        return server

    def organise(self, *arguments: object) -> str:
        command = [str(BIN / "xatro"), "contest", *map(str, arguments)]
        return subprocess.check_output(command, cwd=self.folder, env=self._environment, text=True)

    def ledger(self) -> Ledger:
        with closing(SQLiteJournal(self.data.journal, create=False)) as journal:
            return read_ledger(journal)


def wait_for(condition: Callable[[], object], what: str, pause: float = 0.05) -> None:
    deadline = time.monotonic() + MOST_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise click.ClickException(f"gave up waiting for {what}")
        time.sleep(pause)


@contextmanager
def new_room(keep: Path | None) -> Iterator[Room]:
    """By default in the working folder: /tmp is often memory, where a sync is free."""
    with ExitStack() as stack:
        if keep is None:
            scratch = tempfile.TemporaryDirectory(dir=".", prefix="_trial_temp-")
            keep = Path(stack.enter_context(scratch))
        keep.mkdir(exist_ok=True)
        yield Room(keep.absolute(), stack)


def seat_teams(room: Room, bots: dict[str, str]) -> None:
    """Import the roster, and run the line on each card."""
    rows = "".join(f"{team},The {team.title()} Society\n" for team in [*bots, ABSENT])
    (room.folder / "roster.csv").write_text(f"team,display name\n{rows}")
    room.organise("import", "roster.csv")
    with (room.data.path / "join-cards.csv").open(encoding="utf-8-sig") as cards:
        for card in csv.DictReader(cards):
            if (team := card["team"]) != ABSENT:
                (room.folder / f"bot_{team}.py").write_text(bots[team])
                token, *command = shlex.split(card["command"].replace("bot.py", f"bot_{team}.py"))
                room.start(team, *command, XATRO_TOKEN=token.partition("=")[2])
    logs = [room.folder / f"{team}.log" for team in bots]
    wait_for(lambda: all("Waiting" in log.read_text() for log in logs), "the teams")


def check(room: Room, working: set[str], broken: set[str]) -> Counter[str]:
    """Raise unless the results are whole and fair; give the reasons for which matches ended."""
    ledger = room.ledger()
    bouts = [bout for bout in ledger.bouts.values() if bout.part == "round-robin"]
    if sorted(bout.teams for bout in bouts) != sorted(permutations(ledger.roster, 2)):
        raise click.ClickException("not every two teams met once in each seat")
    reasons: Counter[str] = Counter()
    for bout in bouts:
        assert bout.result is not None
        outcome, sound = bout.result.outcome, working.intersection(bout.teams)
        reasons[outcome.reason] += 1
        if len(sound) == 1 and outcome.ranking[0] != tuple(sound):
            raise click.ClickException(f"a working bot did not win match {bout.match}: {outcome}")
        if len(sound) == 2 and outcome.reason in ("absent", "out-of-time", "crashed"):
            raise click.ClickException(f"a working bot forfeited match {bout.match}: {outcome}")
        if sound and ABSENT in bout.teams and outcome.reason != "absent":
            raise click.ClickException(f"match {bout.match} does not say absent: {outcome}")
    table = list(csv.DictReader(room.organise("standings", "--csv", "-").splitlines()))
    if {row["team"] for row in table[len(working) :]} != {*broken, ABSENT}:
        raise click.ClickException("the broken and absent teams are not last")
    return reasons


@click.command()
@click.option("--teams", default=30, show_default=True, help="The absent one included.")
@click.option("--broken", default=len(BROKEN), show_default=True)
@click.option("--game", default="gridhack", show_default=True, help="One that takes turns.")
@click.option("--knockout", type=int)
@click.option("--grace", type=float, help="By default, the contest's own.")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder, to look at after.")
def main(
    teams: int, broken: int, game: str, knockout: int | None, grace: float | None, keep: Path | None
) -> None:
    faulty = dict(list(BROKEN.items())[:broken])
    working = {f"team-{number:02}": WORKING for number in range(1, teams - len(faulty))}
    options = ["--knockout", knockout] * bool(knockout) + ["--grace", grace] * bool(grace)
    total = teams * (teams - 1)
    began = time.monotonic()

    def note(what: str) -> None:
        click.echo(f"{time.monotonic() - began:6.1f} s  {what}")

    def played(among: set[str] | None = None) -> int:
        bouts = (bout for bout in room.ledger().bouts.values() if bout.result)
        return sum(among is None or among.issuperset(bout.teams) for bout in bouts)

    with new_room(keep) as room:
        server = room.start_server()
        seat_teams(room, working | faulty)
        projector = f"{room.data.page.read_text().strip()}contest"
        note(f"{teams - 1} teams are connected; the projector is at {projector}")
        room.organise("finals", game, "--rounds", 2, *options)
        note(f"the finals have started: {total} matches")
        pause = 0.01 * teams
        sound = len(working) * (len(working) - 1)
        wait_for(lambda: played(set(working)) >= sound / 3, "a third of the matches", pause)
        server.kill()
        server.wait()
        note(f"kill -9, with {played()} played and {len(room.ledger().playing) // 2} in progress")
        server = room.start_server()
        wait_for(lambda: played(set(working)) >= sound, "the working bots", pause)
        note(f"the working bots have all met; {played()} played")
        wait_for(lambda: room.ledger().stage == "finished", "the finals", pause)
        note("the finals are finished")
        status = room.organise("status")
        server.kill()
        server.wait()
        reasons = check(room, set(working), set(faulty))
        click.echo(f"\n{status}\n{room.organise('standings')}")
        click.echo(", ".join(f"{count} {reason}" for reason, count in reasons.most_common()))


if __name__ == "__main__":
    main()

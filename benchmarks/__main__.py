"""Time xatro beside its peers, and print a Markdown table. Needs psutil, Node.js and npm."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from benchmarks.harness import BIN, ROOT, Running, apply_load, module, running, xatro_server
from benchmarks.peers.install import node_folder, peer_python
from xatro.catalog import game_names

MATCHES = 50
LIVE_MATCHES = 2_000
_PORT = r"port (\d+)\."

Figures = dict[str, Any]


class Row(NamedTuple):
    work: str
    ours: float
    peer: str
    theirs: float
    target: str = ""
    """`>= 3` or `<= 0.5`, for ours over theirs."""

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    def written(self, runs: Sequence["Row"]) -> str:
        """`runs` are all the runs of this row, by ratio."""
        ratio, verdict = self.ratio, ""
        if self.target:
            sign, bound = self.target.split()
            met = ratio >= float(bound) if sign == ">=" else ratio <= float(bound)
            verdict = f"{self.target}: {'met' if met else '**missed**'}"
        ours, theirs = (f"{float(f'{figure:.3g}'):,.10g}" for figure in (self.ours, self.theirs))
        spread = f"{ratio:.2f} | {runs[0].ratio:.2f} to {runs[-1].ratio:.2f}"
        return f"| {self.work} | {ours} | {self.peer} | {theirs} | {spread} | {verdict} |"


class Bench:
    """Each public method takes some figures once, ours next to the peer's, and gives their rows."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def server(self) -> Iterator[Row]:
        ours, theirs = self._xatro("moves"), self._node("boardgameio", "moves")
        socket, colyseus = self._xatro("socket_moves"), self._node("colyseus", "moves")
        work, peer = "Moves per server CPU-second", "boardgame.io"
        yield Row(f"{work}, Perspective Broker", ours["rate"], peer, theirs["rate"], ">= 3")
        yield Row("The same", ours["rate"], "Colyseus", colyseus["rate"])
        yield Row("The same load's p99, ms", ours["p99_ms"], peer, theirs["p99_ms"], "<= 0.5")
        yield Row(f"{work}, JSON WebSocket", socket["rate"], peer, theirs["rate"], ">= 2")

    def squads(self) -> Iterator[Row]:
        ours = self._xatro("squads")["rate"]
        with running(module("peers.stock_pb", "serve", 0, 0, 0), _PORT) as server:
            theirs = _figures(server, self._load("peers.stock_pb", "nothings", server.port))["rate"]
        peer = "a stock server that does nothing"
        yield Row("Xatrobots calls per server CPU-second", ours, peer, theirs, ">= 2")

    def library(self) -> Iterator[Row]:
        for at_once in (1, 3, 12):
            ours = self._xatro("library_calls", at_once)["client_us"]
            theirs = self._xatro("stock_calls", at_once, "peers.stock_pb")["client_us"]
            work = f"The bot library's CPU for a call, {at_once} in flight, µs"
            yield Row(work, ours, "a stock client", theirs, "<= 0.5")

    def memory(self) -> Iterator[Row]:
        ours = self._xatro("memory", LIVE_MATCHES)["kib"]
        theirs = self._node("boardgameio", "memory", LIVE_MATCHES)["kib"]
        yield Row("Memory for a live match, KiB", ours, "boardgame.io", theirs, "<= 0.5")

    def offline(self) -> Iterator[Row]:
        ours = {game: self._rate("steps", game) for game in game_names()}
        work, kaggle = "Offline steps per CPU-second", self._peer_rate("kaggle")
        zoo = self._peer_rate("pettingzoo")
        yield Row(f"{work}, battleboard", ours["battleboard"], "PettingZoo", zoo, ">= 2")
        yield Row("The same", ours["battleboard"], "OpenSpiel", self._peer_rate("openspiel"))
        files = self._rate("steps", "battleboard", "xatro/bots/random.py")
        yield Row("The same, with each bot loaded from a file", files, "PettingZoo", zoo)
        for game, rate in ours.items():
            yield Row(f"{work}, {game}", rate, "kaggle-environments", kaggle, ">= 20")

    def walls(self) -> Iterator[Row]:
        ours, theirs = 1e6 / self._rate("legal_walls"), 1e6 / self._peer_rate("openspiel_walls")
        yield Row("`legal()` with walls in hand, µs", ours, "OpenSpiel", theirs, "<= 8")

    def replay(self) -> Iterator[Row]:
        ours, theirs = self._rate("replay"), self._peer_rate("eventsourcing")
        yield Row("Events replayed per CPU-second", ours, "eventsourcing", theirs, ">= 5")

    def solver(self) -> Iterator[Row]:
        loop, work = self._rate("plain_hashes"), "Hashes per CPU-second"
        yield Row(work, self._rate("hashes", "plain"), "the obvious loop", loop, ">= 2")
        yield Row(
            f"{work}, `fast`", self._rate("hashes", "fast"), "the obvious loop", loop, ">= 50"
        )

    def tournament(self) -> Iterator[Row]:
        def matches_per_second(cores: set[int]) -> float:
            with tempfile.TemporaryDirectory() as folder:
                command = [BIN / "xatro", "tournament", "christmas", "strong", "random"]
                command += ["--rounds", 100, "--no-replays", "--out", folder]
                return 200 / _wall(command, lambda: os.sched_setaffinity(0, cores))

        first, second = sorted(os.sched_getaffinity(0))[:2]
        two, one = matches_per_second({first, second}), matches_per_second({first})
        yield Row("Tournament matches per second, two cores", two, "one core", one, ">= 1.7")

    def start(self) -> Iterator[Row]:
        def best(*command: object) -> float:
            return 1000 * min(_wall(command) for _ in range(5))

        ours, theirs = best(BIN / "xatro", "--help"), best(sys.executable, "-c", "import click")
        yield Row("`xatro --help`, ms", ours, "importing click", theirs, "<= 1.5")
        ours = best(BIN / "xatro", "match", "battleboard", "random", "random", "--seed", 1)
        libraries = "import click, msgspec, zope.interface, twisted.internet.task, twisted.logger"
        theirs = best(sys.executable, "-c", libraries)
        yield Row("A short `xatro match`, ms", ours, "importing its libraries", theirs, "<= 2")

    def _load(self, source: str, kind: str, port: int, matches: int = MATCHES) -> list[str]:
        return module(source, kind, port, matches, self._seconds)

    def _xatro(self, kind: str, matches: int = MATCHES, source: str = "load") -> Figures:
        with xatro_server() as server:
            port = server.web_port if kind == "socket_moves" else server.port
            return _figures(server, self._load(source, kind, port, matches))

    def _node(self, peer: str, job: str, matches: int = MATCHES) -> Figures:
        folder, collect = node_folder(), ["--expose-gc"] * (job == "memory")
        with running(["node", *collect, "node.cjs", peer, "serve"], _PORT, folder) as server:
            load = ["node", "node.cjs", peer, job, server.port, matches, self._seconds]
            return _figures(server, load, folder)

    def _rate(self, *case: str, start: Sequence[object] = ()) -> float:
        command = list(map(str, [*(start or module("rates")), *case, self._seconds]))
        done = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
        return float(done.stdout.split()[-1])

    def _peer_rate(self, case: str) -> float:
        return self._rate(case, start=[peer_python(), "-m", "benchmarks.peers.libraries"])


def _figures(server: Running, load: Sequence[object], folder: Path = ROOT) -> Figures:
    result = apply_load(server, load, folder)
    return result | {
        "rate": result["count"] / result["server_cpu"],
        "client_us": 1e6 * result["client_cpu"] / result["count"],
        "kib": result["grown_bytes"] / 1024 / result["count"],
    }


def _wall(command: Sequence[object], before: Callable[[], None] | None = None) -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), capture_output=True, check=True, preexec_fn=before)
    return time.perf_counter() - start


GROUPS = [name for name in vars(Bench) if not name.startswith("_")]


@click.command(help=__doc__)
@click.argument("groups", nargs=-1, type=click.Choice(GROUPS))
@click.option("--seconds", default=3.0, show_default=True, help="The length of one run.")
@click.option("--runs", default=5, show_default=True, help="The median run is shown.")
def main(groups: Sequence[str], seconds: float, runs: int) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    click.echo("| Work | xatro | Peer | Its figure | Ratio | Its range | Target |")
    click.echo("|---|--:|---|--:|--:|--:|---|")
    for group in groups or GROUPS:
        # A shared machine's speed drifts, so a ratio is taken within a run and not between medians.
        tables = [list(getattr(Bench(seconds), group)()) for _ in range(runs)]
        for rows in zip(*tables, strict=True):
            ranked = sorted(rows, key=lambda row: row.ratio)
            click.echo(ranked[runs // 2].written(ranked))


main()

"""Buggy clients against a server on loopback: `python -m benchmarks.misbehaviour [WORD...]`.

Each row has a new server under a memory cap, one culprit in its own process, and a pair of
teams who make a synced move every 10 ms. A stall also counts against each move that fell due
during it. Words choose the rows whose names hold them.
"""

import os
import re
import resource
import select
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import count, cycle, repeat
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from twisted.internet.task import Clock

from benchmarks.blocking import SECONDS, Client
from benchmarks.harness import ROOT, Running, xatro_server
from xatro.catalog import find_game
from xatro.host import Host, Session
from xatro.journal import SQLiteJournal
from xatro.wire.banana import LIST, integer, string, token, word
from xatro.wire.broker import Remote

MOVE_SECONDS = 0.01
CAP_BYTES = 512 * 2**20
MOST_GROWTH_MB = 20
MOST_P99_MS = 50
MOST_HELD_MB = 64
"""For the floods that fill memory by right: six long matches read back, or 512 large ones."""

BIG_MATCHES, BIG_TURNS, SMALL_MATCHES = 6, 25_000, 600
ENDLESS = {"max_turns": 100_000, "bank_seconds": 86_400}
LARGEST_BATTLEBOARD = {"width": 100, "height": 100, **ENDLESS}
LARGEST_XATROBOTS = {"columns": 100, "rows": 100, "max_bots": 1_000, "teams": 1}


def table(port: int, settings: dict[str, Any], *teams: str) -> list[tuple[Client, Remote]]:
    """Two teams in a match of BattleBoard, the mover first."""
    clients = [Client(port, team) for team in teams]
    match = clients[0].ask(clients[0].lobby, "create", "battleboard", settings)
    seats = [(client, client.ask(client.lobby, "join", match)) for client in clients]
    return sorted(seats, key=lambda seat: seat[0].ask(seat[1], "phase") != "Turn")


def pass_turns(seats: list[tuple[Client, Remote]], turns: int) -> None:
    for client, avatar in seats * (turns // 2):
        client.ask(avatar, "pass")


def shared(head: bytes, levels: int) -> bytes:
    """Each level holds the one below twice, so that it stands for 2**levels items."""
    value = token(1, LIST) + word(head)
    for level in range(levels):
        first = token(3, LIST) + string(b"reference") + integer(level) + value
        again = token(2, LIST) + string(b"dereference") + integer(level)
        value = token(3, LIST) + word(head) + first + again
    return value


# A culprit sets itself up, and gives what it will do while it is being measured.

Act = Callable[[], object]


def nobody(port: int) -> Act:
    return partial(time.sleep, SECONDS)


def endless_list(port: int) -> Act:
    return partial(Client(port).pour, repeat(token(600_000, LIST) + string(b"x" * 1_000) * 64))


def shared_parts(head: bytes, port: int) -> Act:
    client, value = Client(port, "culprit"), shared(head, 25)
    if head == b"tuple":
        value = token(2, LIST) + string(b"set") + value
    args = token(2, LIST) + word(b"tuple") + value
    return partial(client.pour, repeat(client.raw_call(client.lobby, "games", args)))


def on_lobby(name: str, arguments: Iterable[Any], port: int, read: bool = True) -> Act:
    client = Client(port, "culprit")
    door = client.guest if name == "register" else client.lobby
    return partial(client.pour, client.calls(door, name, arguments), read=read)


def on_battleboard(name: str, port: int, read: bool = True) -> Act:
    seats = table(port, LARGEST_BATTLEBOARD, "culprit", "rival")
    pass_turns(seats, 300)
    client, avatar = seats[0]
    return partial(client.pour, client.calls(avatar, name, repeat(())), read=read)


def on_xatrobots(name: str, port: int) -> Act:
    client = Client(port, "culprit")
    match = client.ask(client.lobby, "create", "xatrobots", LARGEST_XATROBOTS)
    avatar = client.ask(client.lobby, "join", match)
    return partial(client.pour, client.calls(avatar, name, repeat(())))


def changes_and_reads(port: int) -> Act:
    """The note holds the answers back for the commit, outside the culprit's own slice."""
    client, avatar = table(port, LARGEST_BATTLEBOARD, "culprit", "rival")[0]
    note, legal = (
        client.calls(avatar, "note", repeat(("",))),
        client.calls(avatar, "legal", repeat(())),
    )
    return partial(client.pour, map(next, cycle([note, *[legal] * 20])))


def listeners(port: int, read: bool) -> Act:
    """Many streams of one busy match, whose batches are never answered."""
    seats, client = table(port, ENDLESS, "culprit", "rival"), Client(port, "watcher")
    pass_turns(seats, 300)
    match = seats[0][0].ask(seats[0][1], "view")["match"]

    def act() -> None:
        if os.fork():
            end = time.monotonic() + SECONDS
            while time.monotonic() < end:
                pass_turns(seats, 2)
            os.wait()
        else:
            client.pour(client.calls(client.lobby, "watch", [(match, client)] * 1_000), read=read)
            os._exit(0)

    return act


def never_log_in(port: int) -> Act:
    def act() -> None:
        end, held = time.monotonic() + SECONDS, []
        while len(held) < 6_000 and time.monotonic() < end:
            held.append(socket.create_connection(("127.0.0.1", port)))
            time.sleep(0.0002)
        time.sleep(max(0, end - time.monotonic()))

    return act


def polling(port: int) -> Act:
    """Thirty teams ask again as soon as they are answered."""
    clients = [Client(port, f"poller{n}") for n in range(30)]
    avatars = {client: client.ask(client.lobby, "join", "battleboard") for client in clients}
    asks = {c.socket: next(c.calls(avatar, "view", [()])) for c, avatar in avatars.items()}

    def act() -> None:
        end, answered = time.monotonic() + SECONDS, list(asks)
        while time.monotonic() < end:
            for link in answered:
                link.sendall(asks[link])
            answered = [link for link in select.select(asks, [], [], 1)[0] if link.recv(2**16)]

    return act


def parked(port: int, args: tuple[str, ...] = ("Over",)) -> Act:
    """Every call that may wait, and more; then events that wake them all."""
    client = Client(port, "culprit")
    match = client.ask(client.lobby, "create", "xatrobots", {"max_bots": 1_000, "teams": 1})
    avatars = [client.ask(client.lobby, "join", match, f"bot{n}") for n in range(128)]

    def chunks() -> Iterator[bytes]:
        for avatar in avatars:
            yield from client.calls(avatar, "waitForPhase", [args] * 64)
        yield from client.calls(client.lobby, "join", ((match, f"new{n}") for n in range(800)))

    return partial(client.pour, chunks())


def parked_turns(port: int) -> Act:
    """Each turn answers as many `waitForTurn` calls as may wait, on the largest board."""
    seats = table(port, LARGEST_BATTLEBOARD, "culprit", "rival")
    (mover, moving), (client, avatar) = seats

    def act() -> None:
        client.socket.sendall(b"".join(client.calls(avatar, "waitForTurn", [()] * 64)))
        client.ask(avatar, "phase")
        mover.ask(moving, "pass")
        client.pour(iter(()))

    return act


def big_ids() -> Iterator[tuple[str]]:
    return cycle((str(id),) for id in range(1, BIG_MATCHES + 1))


CULPRITS: dict[str, Callable[[int], Act]] = {
    "nobody misbehaves": nobody,
    "a list that never ends, before login": endless_list,
    "shared lists, wrong arguments": partial(shared_parts, b"list"),
    "shared tuples in a set": partial(shared_parts, b"tuple"),
    "pipelined calls without end": partial(on_lobby, "teamName", repeat(())),
    "never reads its big replies": partial(on_battleboard, "legal", read=False),
    "never reads its 256 listeners": partial(listeners, read=False),
    "never answers its 256 listeners": partial(listeners, read=True),
    "6,000 connections that never log in": never_log_in,
    "30 teams polling without a pause": polling,
    "flood: history": partial(on_battleboard, "history"),
    "flood: matches": partial(on_lobby, "matches", repeat(())),
    "flood: games": partial(on_lobby, "games", repeat(())),
    "flood: view, largest BattleBoard": partial(on_battleboard, "view"),
    "flood: view, largest Xatrobots": partial(on_xatrobots, "view"),
    "flood: legal, largest BattleBoard": partial(on_battleboard, "legal"),
    "flood: legal, held for commits": changes_and_reads,
    "flood: record, big finished matches": partial(on_lobby, "record", big_ids()),
    "flood: join, big finished matches": partial(on_lobby, "join", big_ids()),
    "flood: frame, big finished matches": partial(on_lobby, "frame", big_ids()),
    "flood: create, largest Xatrobots": partial(
        on_lobby, "create", repeat(("xatrobots", LARGEST_XATROBOTS))
    ),
    "flood: register": partial(on_lobby, "register", ((f"team{n}",) for n in count())),
    "8,192 parked calls, woken often": parked,
    "8,192 parked calls with long arguments": partial(parked, args=("Over",) * 2_000),
    "64 parked turns, largest BattleBoard": parked_turns,
    "references never released": partial(on_lobby, "join", repeat(("battleboard",))),
}


def write_history(path: Path) -> None:
    """Finished matches of the culprit's: a few big ones, then more than a page of small ones."""
    with closing(SQLiteJournal(path)) as journal:
        host, game = Host(Clock(), journal), find_game("battleboard")
        for turns in [BIG_TURNS] * BIG_MATCHES + [2] * SMALL_MATCHES:
            match = host.create(game, {"max_turns": turns})
            seats = {team: match.join(Session(team), team) for team in ("culprit", "rival")}
            while match.world.state.outcome is None:
                seats[match.world.state.mover].call("pass", (), None, id)
        host.stop()


def misbehave(culprit: Callable[[int], Act], port: int, pipe: Any) -> None:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8_192), hard))
    act = culprit(port)
    pipe.send("ready")
    pipe.recv()
    act()


def measure(server: Running, culprit: Callable[[int], Act]) -> tuple[float, list[float]]:
    """The server's peak growth in MB, and each well-behaved move's time in ms."""
    memory = server.process.memory_info
    server.process.rlimit(resource.RLIMIT_AS, (memory().vms + CAP_BYTES,) * 2)
    seats = table(server.port, ENDLESS, "red", "blue")
    pass_turns(seats, 20)
    ours, theirs = get_context("fork").Pipe()
    child = get_context("fork").Process(target=misbehave, args=(culprit, server.port, theirs))
    child.start()
    try:
        assert ours.poll(30), "the culprit could not set itself up"
        before = peak = memory().rss
        ours.send("go")
        due, times, movers = time.monotonic(), [], cycle(seats)
        while len(times) < SECONDS / MOVE_SECONDS:
            time.sleep(max(0, due - time.monotonic()))
            client, avatar = next(movers)
            client.ask(avatar, "pass")
            while due < (now := time.monotonic()):
                times.append(1_000 * (now - due))
                due += MOVE_SECONDS
            peak = max(peak, memory().rss)
        child.join(30)
        assert child.exitcode == 0, "the culprit failed"
    finally:
        child.kill()
    return (peak - before) / 2**20, sorted(times)


def main(*words: str) -> int:
    print(
        "| Client | Growth, MB | Others' p99, ms | Load | The server's log |\n|---|--:|--:|--:|---|"
    )
    missed = 0
    with tempfile.TemporaryDirectory(dir=ROOT, prefix="_trial_temp-") as folder:
        history = Path(folder, "journal.sqlite")
        write_history(history)
        for number, (name, culprit) in enumerate(CULPRITS.items()):
            if words and not any(word in name for word in words):
                continue
            data = Path(folder, str(number))
            data.mkdir()
            shutil.copy(history, data)
            with xatro_server(data=data) as server:
                growth, times = measure(server, culprit)
                log = server.log.read_text()
            p99, dropped = times[len(times) * 99 // 100], re.search(r"Dropped .*?: (.*)\.", log)
            said = (
                "a traceback" if "Traceback" in log else f"dropped: {dropped[1]}" if dropped else ""
            )
            most = MOST_HELD_MB if re.search("finished|create", name) else MOST_GROWTH_MB
            bad = growth >= most or p99 >= MOST_P99_MS or "Traceback" in log
            missed += bad
            figures = f"{growth:.1f} | {p99:.0f} | {os.getloadavg()[0]:.1f}"
            print(f"| {name}{' (MISSED)' * bad} | {figures} | {said} |", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

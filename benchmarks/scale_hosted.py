"""The cases of `benchmarks.scale` that need a server."""

import re
import socket
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import count, cycle, product
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.blocking import Client
from benchmarks.harness import Running, cpu_seconds, xatro_server
from benchmarks.scale_tools import WAIT_SECONDS, Page, Rows, charge, xatro
from xatro.wire.broker import Remote

_PATIENT = {"bank_seconds": 3_600, "max_turns": 100_000}


def ask_all(client: Client, calls: Iterable[tuple[Remote, str, Sequence[Any]]]) -> list[Any]:
    """Calls sent a hundred at a time, so that they share commits."""
    results: list[Any] = []
    for sent, (target, name, args) in enumerate(calls, 1):
        target.send(name, args, None, results.append)
        if sent % 100 == 0:
            client.ask(client.lobby, "matches", "1")
    client.ask(client.lobby, "matches", "1")
    return results


def seat(server: Running, game: str, teams: int, **settings: Any) -> tuple[str, list[Any]]:
    """A full match, and each team's client and avatar."""
    names = [f"{game}{number}" for number in range(teams)]
    clients = [Client(server.port, name) for name in names]
    match = clients[0].ask(clients[0].lobby, "create", game, settings, names)
    return match, [(client, client.ask(client.lobby, "join", match)) for client in clients]


def turns(seats: list[Any]) -> "cycle[Any]":
    """Two seats for ever, starting with the one to move."""
    client, avatar = seats[0]
    return cycle(seats if client.ask(avatar, "phase") == "Turn" else seats[::-1])


def teams(n: int, folder: Path) -> Rows:
    data = folder / "xatro-data"
    with xatro_server(data=data) as server:
        names = [f"team{number}" for number in range(30 * n)]
        yield "`team add`", f"{30 * n} teams", xatro(folder, "team", "add", *names)
        yield "`team list`", f"{30 * n} teams", xatro(folder, "team", "list")
        clients = {f"entrant{k}": Client(server.port, f"entrant{k}") for k in range(20 * n)}
        size = f"{len(clients)} teams"  # A contest holds at most 200.
        rows = "".join(f"{team},The {team}\n" for team in clients)
        (folder / "roster.csv").write_text(f"team,display name\n{rows}")
        seconds = xatro(folder, "contest", "import", "roster.csv", "--keep-tokens")
        yield "`contest import`", size, seconds
        yield "`contest finals`", size, xatro(folder, "contest", "finals", "christmas")
        entrants, page = list(clients.values()), Page(server.web_port)
        half, before = len(entrants) // 2, cpu_seconds(server.process)
        for shift, place in product(range(5), range(half)):
            _meet(entrants[place], entrants[half + (place + shift) % half])
        size += f", {5 * half} matches"
        yield "Pairing and deciding finals", size, cpu_seconds(server.process) - before
        yield "`contest standings`", size, xatro(folder, "contest", "standings")
        yield "`contest status`", size, xatro(folder, "contest", "status")
        yield "The projector's call", size, charge(server, lambda: page.ask("contest"))


def _meet(one: Client, other: Client) -> None:
    """Both ask for a match, having heard all the news, and one gives it up."""
    heard = str(10**9), "Waiting for your next rival in the finals to be free."
    one.lobby.send("waitForPairing", heard, None, id)
    one.ask(one.lobby, "server")
    match = other.ask(other.lobby, "waitForPairing", *heard)["match"]
    one.ask(one.lobby, "join", match)
    other.ask(other.ask(other.lobby, "join", match), "resign")


def live(n: int, folder: Path) -> Rows:
    data, size, each = folder / "xatro-data", f"{200 * n:,} live matches", 200
    with xatro_server("--battleboard", 0, data=data) as server:
        before = cpu_seconds(server.process)
        clients = [[Client(server.port, f"{side}{k}") for side in "ab"] for k in range(n)]
        for one, other in clients:
            ids = ask_all(one, [(one.lobby, "create", ("battleboard", _PATIENT))] * each)
            for client in (one, other):
                ask_all(client, [(client.lobby, "join", (id,)) for id in ids])
        yield "Opening and joining", size, cpu_seconds(server.process) - before
        client, page = clients[0][0], Page(server.web_port)
        yield "`matches()`", size, charge(server, lambda: client.ask(client.lobby, "matches"))
        yield "The page's list", size, charge(server, lambda: page.ask("matches"))
        yield "The page's games", size, charge(server, lambda: page.ask("games"))
        seconds = charge(server, lambda: client.ask(client.lobby, "join", "battleboard"))
        yield "`join` by a game's name", size, seconds
        with ExitStack() as stack:
            players = (Line(stack, server, f"p{number}") for number in count())
            yield "A line client's `join`", size, charge(server, lambda: next(players), 200)
        yield "`backup`", size, xatro(folder, "backup", "copy")
    with xatro_server(data=data) as server:
        yield "The server's start", size, cpu_seconds(server.process)


def long(n: int, folder: Path) -> Rows:
    data, size = folder / "xatro-data", f"{500 * n:,} turns"
    with xatro_server(data=data) as server:
        match, seats = seat(server, "battleboard", 2, **_PATIENT)
        movers, (client, avatar) = turns(seats), seats[0]

        def move() -> None:
            mover, piece = next(movers)
            mover.ask(piece, "play", "pass")

        def history() -> None:
            cursor = 0
            while page := client.ask(avatar, "history", cursor):
                cursor = page[-1]["cursor"]

        for _ in range(500 * n):
            move()
        yield "The whole `history()`", size, charge(server, history)
        yield "`view()`", size, charge(server, lambda: client.ask(avatar, "view"))
        page = Page(server.web_port)
        cursors = (step * 7_919 % (500 * n) for step in count())
        seconds = charge(server, lambda: page.ask("frame", match, "public", next(cursors)))
        yield "The page's jump in a replay", size, seconds
        client.ask(avatar, "resign")
        seconds = charge(server, lambda: client.ask(client.lobby, "join", match))
        yield "Joining again", size, seconds
        address = f"127.0.0.1:{server.port}"
        yield "`replay --server`", size, xatro(folder, "replay", match, "--server", address)


def boards(n: int, folder: Path) -> Rows:
    width, height = (32, 25) if n > 1 else (10, 8)
    side, grid = (13, "25x25") if n > 1 else (9, "8x8")
    with xatro_server() as server:
        yield from _board(server, "battleboard", f"{width} x {height}", width=width, height=height)
        yield from _board(server, "christmas", f"{side} x {side}", size=side)
        yield from _board(server, "gridhack", grid, size=grid)
        teams, columns, rows = (16, 12, 10) if n > 1 else (2, 4, 3)
        size, before = f"{teams} teams of 12, {columns} x {rows}", cpu_seconds(server.process)
        match, seats = seat(server, "xatrobots", teams, columns=columns, rows=rows)
        for client, _ in seats:
            ask_all(client, [(client.lobby, "join", (match, f"bot{k}")) for k in range(11)])
        yield "Seating xatrobots", size, max(cpu_seconds(server.process) - before, 0.01)
        client, avatar = seats[0]
        yield "xatrobots's `view()`", size, charge(server, lambda: client.ask(avatar, "view"))


def _board(server: Running, game: str, size: str, /, **settings: Any) -> Rows:
    """Forty moments in turn are more than the server keeps drawings of."""
    match, seats = seat(server, game, 2, **settings)
    page, cursors, random = Page(server.web_port), [], Random(1)
    for client, avatar in seats * 40:
        if legal := client.ask(avatar, "legal"):
            client.ask(avatar, "play", random.choice(legal))
            cursors.append(page.ask("frame", match, "public", None, None, None, "none")["cursor"])
    yield f"{game}'s `view()`", size, charge(server, lambda: client.ask(avatar, "view"))
    moments = cycle(cursors)
    seconds = charge(server, lambda: page.ask("frame", match, "public", next(moments)))
    yield f"{game}'s picture", size, seconds


def spectators(n: int, folder: Path) -> Rows:
    with xatro_server() as server:
        match, seats = seat(server, "battleboard", 2, **_PATIENT)
        movers = turns(seats)

        def move() -> None:
            mover, avatar = next(movers)
            mover.ask(avatar, "play", "pass")
            time.sleep(0.05)

        pages = [Page(server.web_port) for _ in range(30 * n)]
        for page in pages:
            page.ask("spectate", match)
        yield "A move, on the page", f"{30 * n} spectators", charge(server, move, 40)
        for page in pages:
            page.ask("lookAway", match)
        watchers = [Client(server.port) for _ in pages]
        for watcher in watchers:
            watcher.ask(watcher.ask(watcher.root, "loginAnonymous", None), "watch", match, watcher)
        yield "A move, with `watch`", f"{30 * n} watchers", charge(server, move, 40)


class Line:
    """A player on the line protocol, who has joined."""

    def __init__(self, stack: ExitStack, server: Running, name: str) -> None:
        port = int(re.findall(r"line protocol is on \S+:(\d+)", server.log.read_text())[0])
        link = stack.enter_context(socket.create_connection(("127.0.0.1", port), WAIT_SECONDS))
        self._file = stack.enter_context(link.makefile("rw"))
        self.say(f"join {name}", "ok")

    def say(self, line: str, until: str) -> str:
        """Gives the first line that starts with `until`."""
        print(line, file=self._file, flush=True)
        return next(heard for heard in self._file if heard.startswith(until))


def lines(n: int, folder: Path) -> Rows:
    size = 6 * n
    options = "--battleboard", 0, "--set", f"battleboard.players={size}"
    with xatro_server(*options) as server, ExitStack() as stack:
        players = {f"p{k}": Line(stack, server, f"p{k}") for k in range(size)}
        movers = cycle(players["p0"].say("", "turn-order").split()[1:])

        def move() -> None:
            name = next(movers)
            players[name].say("pass", f"move-ended {name} ")

        yield "A move on the line protocol", f"{size} players", charge(server, move, 600)


CASES = (teams, live, long, boards, spectators, lines)

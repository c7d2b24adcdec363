"""Loads on an xatro server: `python -m benchmarks.load KIND PORT MATCHES SECONDS`."""

import json
import os
import sys
import time
from collections.abc import Awaitable, Callable
from random import Random
from typing import Any

from twisted.internet import task
from twisted.internet.defer import Deferred, gatherResults

from xatro.client.online.connection import Connection, endpoint_for
from xatro.wire.broker import Remote

WARM_UP_SECONDS = 2
MEMORY_MOVES = 20
MEMORY_WARM_UP = 100


def say(line: object) -> None:
    print(line if isinstance(line, str) else json.dumps(line), flush=True)


def finish(figures: dict[str, Any]) -> None:
    say(figures)
    sys.stdin.read()
    os._exit(0)


async def everything(*parts: Any) -> list[Any]:
    return await gatherResults(list(map(Deferred.fromCoroutine, parts)), consumeErrors=True)


class Player:
    """One team on one connection. `on_events` gets each batch that its listener is sent."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.on_events: Callable[[list[Any]], None] = lambda batch: None

    async def connect(self, reactor: Any, port: int) -> None:
        self.link = await Connection.to(reactor, endpoint_for(reactor, f"tcp:127.0.0.1:{port}"))
        token = await self.link.ask(await self.link.as_guest(), "register", self.name)
        self.lobby = await self.link.as_team(self.name, token)

    def ask(self, target: Remote, name: str, *args: Any) -> Awaitable[Any]:
        return self.link.ask(target, name, *args)

    def join(self, match: str) -> Awaitable[Any]:
        return self.link.ask(self.lobby, "join", match, "captain", self)

    def send(self, target: Remote, name: str, args: Any, callback: Callable[[Any], None]) -> None:
        target.send(name, args, None, callback)

    def call(self, name: str, args: Any, kwargs: Any, reply: Any) -> None:
        self.on_events(args[0])


class Table:
    """Two players bombing each other at random, match after match, one move in flight."""

    def __init__(self, players: list[Any], settings: dict[str, Any]) -> None:
        self.latencies: list[float] = []
        self._players = {player.name: player for player in players}
        self._settings = settings
        self._random = Random(players[0].name)
        self._mover: str | None = None
        self._awaited = 0
        self._done: Deferred[None] = Deferred()

    async def play(self, more: Callable[[], bool]) -> None:
        self._more = more
        while more():
            self._done = Deferred()
            if self._mover is None:
                await self._deal()
            self._move()
            await self._done

    async def _deal(self) -> None:
        first = next(iter(self._players.values()))
        match = await first.ask(first.lobby, "create", "battleboard", self._settings)
        self._avatars = {}
        for player in self._players.values():
            player.on_events = lambda batch: None
            self._avatars[player.name] = await player.join(match)
        self._mover = (await first.ask(self._avatars[first.name], "view"))["mover"]
        for player in self._players.values():
            player.on_events = self._told

    def _move(self) -> None:
        rival = next(name for name in self._players if name != self._mover)
        self._awaited, self._sent = 3, time.perf_counter()
        x, y = divmod(int(self._random.random() * 80), 8)
        self._players[self._mover].send(
            self._avatars[self._mover], "move", (rival, x, y), self._count
        )

    def _told(self, batch: list[Any]) -> None:
        self._mover = batch[-1]["team"] if batch[-1]["type"] == "turn-began" else None
        self._count("MISS")

    def _count(self, result: Any) -> None:
        assert isinstance(result, str), result
        self._awaited -= 1
        if not self._awaited:
            self.latencies.append(time.perf_counter() - self._sent)
            if self._mover is not None and self._more():
                self._move()
            else:
                self._done.callback(None)


async def open_table(reactor: Any, port: int, number: int, kind: Any, **settings: Any) -> Table:
    players = [kind(f"{side}{number}") for side in "ab"]
    for player in players:
        await player.connect(reactor, port)
    return Table(players, settings)


async def moves(reactor: Any, port: int, matches: int, seconds: float, kind: Any = Player) -> None:
    """A move counts when it is answered and both players have been told of it."""
    tables = [await open_table(reactor, port, number, kind) for number in range(matches)]

    async def period(length: float) -> list[float]:
        end = time.monotonic() + length
        for table in tables:
            table.latencies.clear()
        await everything(*(table.play(lambda: time.monotonic() < end) for table in tables))
        return sorted(latency for table in tables for latency in table.latencies)

    await period(WARM_UP_SECONDS)
    say("ready")
    latencies = await period(seconds)
    finish({"count": len(latencies), "p99_ms": 1000 * latencies[len(latencies) * 99 // 100]})


async def socket_moves(reactor: Any, port: int, matches: int, seconds: float) -> None:
    from benchmarks.websocket import SocketPlayer

    await moves(reactor, port, matches, seconds, SocketPlayer)


async def memory(reactor: Any, port: int, matches: int, seconds: float) -> None:
    """Live matches, each with its two connections and some moves behind it."""
    tables = []
    for number in range(MEMORY_WARM_UP + matches):
        if number == MEMORY_WARM_UP:
            say("ready")
        table = await open_table(reactor, port, number, Player, bank_seconds=3600)
        await table.play(lambda table=table: len(table.latencies) < MEMORY_MOVES)
        tables.append(table)
    finish({"count": matches})


async def squads(reactor: Any, port: int, matches: int, seconds: float) -> None:
    """The built-in `squad`, through the bot library, with chargers that never rest."""
    from xatro.bots.xatrobots.squad import play
    from xatro.client.online.driver import Driver
    from xatro.client.program import Program

    calls = 0

    class Counted(Program):
        def step(self, now: float, answers: Any) -> Any:
            nonlocal calls
            requests = super().step(now, answers)
            calls += sum(request.bot is not None for request in requests)
            return requests

    async def keep_playing(player: Player) -> None:
        settings = {"teams": 1, "columns": 100, "rows": 20, "recharge_seconds": 0}
        await player.connect(reactor, port)
        match = await player.ask(player.lobby, "create", "xatrobots", settings)

        async def connect() -> Any:
            return player.link, player.lobby

        await Driver(reactor, connect, match, Counted(play, player.name, b"")).run()

    for number in range(matches):
        Deferred.fromCoroutine(keep_playing(Player(f"squad{number}")))
    await task.deferLater(reactor, WARM_UP_SECONDS + 1)
    say("ready")
    calls = 0
    await task.deferLater(reactor, seconds)
    finish({"count": calls})


async def library_calls(reactor: Any, port: int, matches: int, seconds: float) -> None:
    """A bot on the library that asks one thing after another."""
    from xatro.client.online.driver import Driver
    from xatro.client.program import Program

    async def play(team: Any) -> None:
        bot = await team.bot()
        await repeat(lambda: bot.materialCount((1, 2)), matches, seconds, team.gather)

    async def connect() -> Any:
        return player.link, player.lobby

    player = Player(f"library{os.getpid()}")
    await player.connect(reactor, port)
    await Driver(reactor, connect, "xatrobots", Program(play, player.name, b"")).run()


async def repeat(call: Any, at_once: int, seconds: float, gather: Any) -> None:
    """Keep `at_once` calls in flight, and report how many were answered."""

    async def until(end: float) -> int:
        count = 0
        while time.monotonic() < end:
            await call()
            count += 1
        return count

    await until(time.monotonic() + 0.5)
    say("ready")
    end = time.monotonic() + seconds
    finish({"count": sum(await gather(*(until(end) for _ in range(at_once))))})


def main(loads: dict[str, Any]) -> None:
    kind, port, matches, seconds = sys.argv[1:]
    task.react(loads[kind], (int(port), int(matches), float(seconds)))


if __name__ == "__main__":
    main(globals())

"""Coverage-guided fuzzing: `python -m benchmarks.fuzz [SECONDS] [TARGET...]`. Needs atheris.

`wire` sends bytes to a gateway connection, before and after its login. `calls` sends it
well-formed calls with any arguments. A game's name sends lines through `play`. Anything but
a refusal or a clean disconnect stops that target, and leaves the input in a `crash-` file.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Any

import atheris
import msgspec
from twisted.internet.defer import ensureDeferred
from twisted.logger import LogLevel, globalLogPublisher

with atheris.instrument_imports(include=["xatro"]):
    from tests.rig import Link, Rig
    from xatro.catalog import find_game, game_names
    from xatro.client.online.connection import Connection
    from xatro.engine import Miss, Refusal, TurnGame, World, commands_of, make_settings, rulebook
    from xatro.gateways.pb import PBFactory
    from xatro.host.lobby.interfaces import ILobby
    from xatro.wire.encoding import encode

    GAMES = {name: find_game(name) for name in game_names()}

TURN_GAMES = [name for name, game in GAMES.items() if issubclass(game, TurnGame)]
SHARES = {"wire": 3, "calls": 3} | dict.fromkeys(TURN_GAMES, 1)
INPUTS_PER_SERVER = 1_000
VARIANTS = {
    "christmas": {"portals": True, "hammers": True, "candies": True, "walls": 3},
    "battleboard": {"width": 3, "height": 2},
}


class Gateway:
    """A real host and gateway on a fake network, made afresh now and then."""

    def __init__(self) -> None:
        self._closing, self._inputs = ExitStack(), 0
        self._faults: list[Any] = []
        globalLogPublisher.addObserver(self._observe)

    def _observe(self, event: dict[str, Any]) -> None:
        if event["log_level"] >= LogLevel.error:
            self._faults.append(event.get("log_failure") or event)

    def connect(self, stage: int) -> None:
        """Stage 0 is not greeted, 1 is, and each later one is seated in one of the games."""
        if self._inputs % INPUTS_PER_SERVER == 0:
            self._closing.close()
            self.rig = Rig(SimpleNamespace(addCleanup=self._closing.callback), house_bots=0)
        self._inputs += 1
        rig = self.rig
        self.client = Connection(rig.clock)
        self.client.greeted.addErrback(id)
        self.server = PBFactory(rig.reception).buildProtocol(None)
        rig.links[:] = [Link(self.client, self.server)]
        self.doors = [self.client._root]
        if stage:
            rig.flush()
        if stage > 1:
            self.doors.append(self._wait(self.client.as_team("red", rig.token("red"))))
            game = list(GAMES)[stage - 2]
            settings = {"prestart_seconds": 0} if game == "xatrobots" else {}
            match = rig.match(game, **settings)[0].match.id
            self.doors.append(self._wait(self.client.ask(self.doors[1], "join", match)))

    def finish(self) -> None:
        """The connection leaves nothing behind, and the server has logged no bug."""
        rig = self.rig
        rig.flush()
        rig.links[0].cut()
        for match in list(rig.host.live.values()):
            match.abort("void")
        for peer in rig.reception.connections():
            assert peer is not self.server
            peer.drop("")
        rig.clock.advance(0.1)
        assert not rig.reception.sessions
        assert not self._faults, self._faults[0]

    def _wait(self, asked: Any) -> Any:
        results: list[Any] = []
        ensureDeferred(asked).addBoth(results.append)
        self.rig.flush()
        return results[0]

    def wire(self, data: bytes) -> None:
        if len(data) > 2:
            self.connect(data[0] % (2 + len(GAMES)))
            self.rig.links[0].transports[0].write(data[2:])
            while self.rig.links[0].move(0, data[1] or len(data)):
                self.rig.clock.advance(0)
            self.finish()

    def calls(self, data: bytes) -> None:
        source = atheris.FuzzedDataProvider(data)
        stage = source.ConsumeIntInRange(2, 1 + len(GAMES))
        self.connect(stage)
        names = list(command_names(stage))
        while source.remaining_bytes():
            door, name = source.PickValueInList(names)
            args = [self._value(source) for _ in range(source.ConsumeIntInRange(0, 4))]
            self.doors[door].send(name, args, None, self._answered)
            self.rig.flush()
        self.finish()

    def _answered(self, result: Any) -> None:
        assert not (isinstance(result, Refusal) and result.code == "game-bug"), result

    def _value(self, source: Any, depth: int = 0) -> Any:
        kind, count = source.ConsumeIntInRange(0, 8 if depth < 2 else 6), range(3)
        if kind > 6:
            items = [
                self._value(source, depth + 1) for _ in range(source.PickValueInList([*count]))
            ]
            return items if kind == 7 else {source.PickValueInList(WORDS): item for item in items}
        makers: list[Callable[[], Any]] = [
            lambda: source.ConsumeIntInRange(-1, 12),
            lambda: source.PickValueInList(WORDS),
            lambda: source.ConsumeUnicodeNoSurrogates(source.ConsumeIntInRange(0, 12)),
            lambda: source.ConsumeBytes(source.ConsumeIntInRange(0, 12)),
            lambda: source.ConsumeInt(source.ConsumeIntInRange(1, 20)),
            source.ConsumeFloat,
            lambda: source.PickValueInList([None, True, False, self]),
        ]
        return makers[kind]()

    def call(self, *message: Any) -> None:
        """This object is the listener in any call that is given it."""

    def seeds(self) -> Iterator[bytes]:
        """The bytes of a call of every command, with a few kinds of argument."""
        for stage in range(1, 2 + len(GAMES)):
            self.connect(stage)
            sent = self.rig.links[0].transports[0]
            names = command_names(stage) if stage > 1 else [(0, "login"), (0, "loginAnonymous")]
            for door, name in names:
                for args in (), (b"red",), ("red", 1, 2), ((1, 2),), ("1", self), ("raiinet", {}):
                    self.doors[door].send(name, args, {"call_number": 1} if door > 1 else {}, id)
                    yield bytes((stage, 0)) + sent.value()
                    sent.clear()
            self.finish()


def command_names(stage: int) -> Iterator[tuple[int, str]]:
    offered = rulebook(list(GAMES.values())[stage - 2]).offered.values()
    yield from ((1, name) for name in commands_of(ILobby))
    yield from ((2, name) for name in sorted({name for phase in offered for name in phase}))


WORDS = ["red", "blue", "captain", "red/captain", "1", "2", "Turn", "up", "a", "preset", *GAMES]
WORDS += [
    name for game in GAMES.values() for name in rulebook(game).settings_type.__struct_fields__
]


def position(game: str, variant: int, moves: int) -> World:
    """A started match, some random legal lines in."""
    settings = VARIANTS.get(game, {}) if variant % 2 else {}
    made = make_settings(rulebook(GAMES[game]).settings_type, settings)
    world, random = World(GAMES[game], made, bytes([variant])), Random(variant)
    world.create()
    for team in ("red", "blue"):
        world.join(0, team, "captain")
    for _ in range(moves % 16):
        if world.state.outcome is None:
            play(world, world.state.mover, random.choice(legal(world)))
    return world


def legal(world: World) -> list[str]:
    return list(world.call(0, world.find_bot(world.state.mover, "captain"), "legal"))


def play(world: World, team: str, line: str) -> None:
    """What a line does can be stored and sent, and a refusal changes nothing."""
    start = len(world.log)
    try:
        encode(world.call(0, world.find_bot(team, "captain"), "play", (line,)))
    except Refusal as refusal:
        encode(str(refusal))
        assert isinstance(refusal, Miss) or len(world.log) == start
    msgspec.json.encode(world.log.events[start:])


def lines(game: str, data: bytes) -> None:
    if len(data) > 2:
        world = position(game, data[0], data[1])
        for line in data[2:].decode(errors="replace").split("\0")[:16]:
            play(world, world.state.mover, line)
            play(world, world.game.after(world.state.mover) if line[:1] == " " else "red", line)
            if world.state.outcome is not None:
                return


def line_seeds(game: str) -> Iterator[bytes]:
    for variant in range(16):
        world = position(game, variant, variant)
        if world.state.outcome is None:
            chosen = Random(variant).choices(legal(world), k=8)
            for line in (*chosen, *(f"{name} red 1 a" for name in world.rulebook.own)):
                yield bytes((variant, variant)) + line.encode()


def fuzz(target: str, seconds: int) -> None:
    """Never returns: libFuzzer ends the process."""
    if target in GAMES:
        test, seeds = lambda data: lines(target, data), line_seeds(target)
    else:
        gateway = Gateway()
        test, seeds = getattr(gateway, target), gateway.seeds() if target == "wire" else iter(())
    corpus = Path(tempfile.mkdtemp())
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    options = [f"-max_total_time={seconds}", "-timeout=20", "-max_len=1024", "-len_control=10"]
    atheris.Setup([sys.argv[0], str(corpus), *options], test)
    atheris.Fuzz()


def main(seconds: str = "600", *targets: str) -> int:
    shares = {target: SHARES[target] for target in targets or SHARES}
    failed = 0
    for target, share in shares.items():
        length = max(1, int(seconds) * share // sum(shares.values()))
        code = f"from benchmarks.fuzz import fuzz; fuzz({target!r}, {length})"
        with tempfile.TemporaryDirectory() as folder:
            run = subprocess.run(
                [sys.executable, "-c", code],
                env={**os.environ, "TMPDIR": folder},
                capture_output=True,
                text=True,
                errors="replace",
            )
        done = re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", run.stderr)
        if done and not run.returncode:
            figures = f"{int(done[1]):>9,} inputs {int(done[2]):>6,} edges"
            print(f"{target:12} {length:4} s {figures}, no fault", flush=True)
        else:
            failed = 1
            print(f"{target} FAILED\n{run.stdout[-4_000:]}{run.stderr[-1_500:]}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

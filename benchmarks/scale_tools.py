"""What the cases of `benchmarks.scale` share: stopwatches, and a blocking WebSocket."""

import json
import os
import resource
import socket
import subprocess
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wsproto import ConnectionType, WSConnection
from wsproto.events import Event, Request, TextMessage

from benchmarks.harness import BIN, Running, cpu_seconds

Rows = Iterator[tuple[str, object, float]]
"""A work, its size and its time."""
Timings = dict[str, tuple[object, float]]

WAIT_SECONDS = 180
_ENOUGH_SECONDS = 0.15
"""A process's time is counted in hundredths of a second, so a quick call is repeated."""


class Ran(NamedTuple):
    seconds: float
    output: str


def sets(settings: Mapping[str, object]) -> list[str]:
    return [f"--set={name}={value}" for name, value in settings.items()]


def run(folder: Path, program: str, *arguments: object, typed: str = "") -> Ran:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(
        [str(BIN / program), *map(str, arguments)],
        cwd=folder,
        env={**os.environ, "XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)},
        input=typed,
        capture_output=True,
        text=True,
        timeout=WAIT_SECONDS,
    )
    if done.returncode:
        raise RuntimeError(f"{done.args} failed:\n{done.stdout[-2000:]}{done.stderr}")
    return Ran(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, done.stdout)


def xatro(folder: Path, *arguments: object) -> float:
    return run(folder, "xatro", *arguments).seconds


def charge(server: Running, action: Callable[[], object], most: int = 2_000) -> float:
    """The server's time for one `action`, which is done up to `most` times."""
    before, done, used = cpu_seconds(server.process), 0, 0.0
    while done < most and used < _ENOUGH_SECONDS:
        action()
        done, used = done + 1, cpu_seconds(server.process) - before
    return max(used, 0.01) / done


class Page:
    """The page's connection, as a guest. It ignores the frames that a spectator is sent."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=WAIT_SECONDS)
        self._framing = WSConnection(ConnectionType.CLIENT)
        self._events = self._read()
        self.socket.sendall(self._framing.send(Request(f"127.0.0.1:{port}", "/socket")))
        next(self._events)
        self.ask("loginAnonymous")

    def ask(self, name: str, *args: object) -> Any:
        request = json.dumps({"id": 1, "call": name, "args": args})
        self.socket.sendall(self._framing.send(TextMessage(request)))
        text = ""
        for event in self._events:
            if isinstance(event, TextMessage):
                text += event.data
                if event.message_finished:
                    return json.loads(text)["result"]
        raise ConnectionResetError

    def _read(self) -> Iterator[Event]:
        while data := self.socket.recv(2**20):
            self._framing.receive_data(data)
            yield from self._framing.events()

"""Running a server and a load as separate processes on loopback, and charging them for it.

A load prints `ready` when it has warmed up, works, prints one JSON object, and then holds
its connections until its input closes. The figures are taken between those two lines.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psutil

BIN = Path(sys.executable).parent
ROOT = Path(__file__).resolve().parent.parent


class Running(NamedTuple):
    process: psutil.Process
    port: int
    web_port: int = 0
    log: Path = Path()


def module(name: str, *arguments: object) -> list[str]:
    return [sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)]


@contextmanager
def running(command: Sequence[object], ready: str, cwd: Path = ROOT) -> Iterator[Running]:
    """A server, once it has logged its port as the first group of `ready`."""
    with tempfile.NamedTemporaryFile("r") as log, open(log.name, "w") as output:
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=output, stderr=output)
        try:
            text, deadline = "", time.monotonic() + 60
            while not (found := re.search(ready, text)):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command} did not start:\n{text}{log.read()}")
                time.sleep(0.005)
                text += log.read()
            web = re.search(r"The page is on \S+:(\d+)", text)
            web_port = int(web[1]) if web else 0
            yield Running(psutil.Process(process.pid), int(found[1]), web_port, Path(log.name))
        finally:
            process.kill()
            process.wait()


@contextmanager
def xatro_server(*options: object, data: Path | None = None) -> Iterator[Running]:
    """Default storage, on the checkout's disk: /tmp is often memory, where a sync is free."""
    with tempfile.TemporaryDirectory(dir=ROOT, prefix="_trial_temp-") as folder:
        command = [BIN / "twistd", "-n", "--pidfile=", "xatrobots", "--pb", 0, "--web", 0]
        command += ["--data", data or folder, *options]
        with running(command, r"Perspective Broker is on \S+:(\d+)\.", Path(folder)) as server:
            yield server


def cpu_seconds(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


def apply_load(server: Running, command: Sequence[object], cwd: Path = ROOT) -> dict[str, Any]:
    """The load's own figures, with both sides' CPU and the server's growth."""
    pipe = subprocess.PIPE
    with subprocess.Popen(list(map(str, command)), cwd=cwd, stdin=pipe, stdout=pipe) as load:
        assert load.stdout is not None
        client = psutil.Process(load.pid)

        def sample() -> tuple[float, float, float]:
            memory = server.process.memory_info().rss
            return cpu_seconds(server.process), cpu_seconds(client), memory

        if load.stdout.readline().strip() != b"ready":
            raise RuntimeError(f"{command} failed")
        before = sample()
        figures: dict[str, Any] = json.loads(load.stdout.readline())
        used = [after - first for first, after in zip(before, sample(), strict=True)]
    return {**figures, "server_cpu": used[0], "client_cpu": used[1], "grown_bytes": used[2]}

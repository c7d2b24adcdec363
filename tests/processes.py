"""The installed programs, run as their users run them."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BIN = Path(sys.executable).parent
WAIT_SECONDS = 60


def scratch(test):
    """A new folder that is removed after the test."""
    folder = tempfile.TemporaryDirectory(prefix="xatro-")
    test.addCleanup(folder.cleanup)
    return Path(folder.name)


def environment(folder, **more):
    """Keeps tokens and transcripts out of the user's own folders, and the checkout off the path."""
    kept = {k: v for k, v in os.environ.items() if k != "PYTHONPATH" and "XATRO_" not in k}
    homes = {"XDG_CONFIG_HOME": str(folder / "config"), "XDG_DATA_HOME": str(folder / "data")}
    return {**kept, **homes, **more}


def run(folder, program, *arguments, input="", **variables):
    return subprocess.run(
        [BIN / program, *map(str, arguments)],
        cwd=folder,
        env=environment(folder, **variables),
        input=input,
        capture_output=True,
        text=True,
        timeout=WAIT_SECONDS,
    )


def start(test, folder, program, *arguments, output=subprocess.PIPE, **variables):
    """A process that is killed after the test, if it is still running."""
    process = subprocess.Popen(
        [BIN / program, *map(str, arguments)],
        cwd=folder,
        env=environment(folder, **variables),
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.STDOUT,
        text=True,
    )
    test.addCleanup(process.__exit__, None, None, None)
    test.addCleanup(process.kill)
    return process


def wait_until(condition, what):
    deadline = time.monotonic() + WAIT_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.02)
    return result


class Server:
    """`twistd -n xatrobots` on ports of its own, which it keeps across restarts."""

    program = ("twistd",)

    def __init__(self, test, *options, folder=None, twistd_options=(), **variables):
        self.folder = folder or scratch(test)
        self.data = self.folder / "xatro-data"
        self.port = self.web_port = 0
        self._test = test
        self._options = options
        self._twistd_options = twistd_options
        self._variables = variables
        self._log = self.folder / "server.log"
        self.start()

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def organiser_token(self):
        return (self.data / "organiser.token").read_text().strip()

    def start(self):
        earlier = len(self.log())
        command = ["-n", "--pidfile=", *self._twistd_options, "xatrobots"]
        command += ["--pb", self.port, "--web", self.web_port, *self._options]
        with self._log.open("a") as log:
            self.process = start(
                self._test, self.folder, *self.program, *command, output=log, **self._variables
            )
        self.port = int(self.wait_for_log(r"Perspective Broker is on \S+:(\d+)\.", earlier)[1])
        web = re.search(r"The page is on https?://\S+:(\d+)", self.log()[earlier:])
        self.web_port = int(web[1]) if web else 0

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(WAIT_SECONDS)

    def log(self):
        return self._log.read_text() if self._log.exists() else ""

    def wait_for_log(self, pattern, start=0):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.log()[start:])
            assert match or not ended, f"the server ended:\n{self.log()}"
            return match

        return wait_until(found, lambda: f"{pattern!r} in\n{self.log()}")

    def xatro(self, *arguments, **keywords):
        return run(self.folder, "xatro", *arguments, **keywords)

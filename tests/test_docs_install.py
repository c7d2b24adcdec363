"""The README's first commands, in a fresh copy of the checkout. They need a package index."""

import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener

from twisted.trial.unittest import SynchronousTestCase

from tests.gateways.web.browser import missing
from tests.processes import run, scratch
from tests.reader import blocks
from tests.test_docs import README, ROOT
from xatro.tap.service import PB_PORT, WEB_PORT

INSTALL_SECONDS = 600


def first_commands():
    """Each one, and its comment."""
    _, text, _ = next(blocks(README))
    return dict(map(str.strip, line.split("#", 1)) for line in text.splitlines())


class FirstCommands(SynchronousTestCase):
    def setUp(self):
        self.commands = first_commands()
        self.demo, self.test, self.install = self.commands

    def test_ci_runs_the_test_command_as_it_stands(self):
        self.assertEqual((ROOT / ".ci" / "run").read_text().splitlines()[-1], self.test)

    def test_the_demo_plays_and_the_installed_commands_need_no_checkout(self):
        self.require_make_and_the_default_ports()
        clone, elsewhere = self.clone(), scratch(self)
        self.watch_the_demo(clone)

        # The demo's environment has the dependencies already, which saves fetching them twice.
        programs = clone / ".venv" / "bin"
        for name in ("xatro", "raiinet"):
            (programs / name).unlink()
        pip, *arguments = shlex.split(self.install)
        installing, log = self.start(clone, programs / pip, *arguments)
        self.assertEqual(installing.wait(INSTALL_SECONDS), 0, log.read_text())
        for source in ("xatro", "twisted"):
            shutil.rmtree(clone / source)

        for name, arguments, words in [
            ("xatro", ["new", "bot", "battleboard", "bot.py"], "Wrote bot.py"),
            ("xatro", ["match", "battleboard", "bot.py", "random"], "wins"),
            ("twistd", ["xatrobots", "--help"], "--demo"),
            ("raiinet", [], "Player 1"),
        ]:
            self.assertIn(name, self.commands[self.install])
            done = run(elsewhere, programs / name, *arguments)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertIn(words, done.stdout)

    def require_make_and_the_default_ports(self):
        if not shutil.which("make"):
            raise missing("make")
        for port in (PB_PORT, WEB_PORT):
            try:
                socket.create_server(("127.0.0.1", port)).close()
            except OSError:
                raise missing(f"port {port} to be free") from None

    def clone(self):
        """The checkout, less all that git leaves out."""
        ignored = [name.rstrip("/") for name in (ROOT / ".gitignore").read_text().split()]
        ignore = shutil.ignore_patterns(".git", *ignored)
        return shutil.copytree(ROOT, scratch(self) / "clone", ignore=ignore)

    def watch_the_demo(self, clone):
        demo, log = self.start(clone, *shlex.split(self.demo))
        url = re.search(r"http://\S+", self.commands[self.demo])[0]
        deadline = time.monotonic() + INSTALL_SECONDS
        while "Perspective Broker is on" not in log.read_text():
            self.assertTrue(demo.poll() is None and time.monotonic() < deadline, log.read_text())
            time.sleep(0.1)
        fetch = build_opener(ProxyHandler({})).open
        with fetch(url, timeout=60) as page:
            self.assertIn(b"<title>xatro</title>", page.read())
        with fetch(f"{url}/health", timeout=60) as health:
            self.assertIn(b'"live_matches":1', health.read())
        demo.terminate()  # make passes it on, so a signal to the group would come twice.
        demo.wait(60)
        self.assertNotIn("Traceback", log.read_text())

    def start(self, folder, *command):
        """A process in a group of its own, which is killed after the test; and its log."""
        log = scratch(self) / "log"
        kept = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        process = subprocess.Popen(
            command,
            cwd=folder,
            # Compiling every dependency in advance would take longer than all the rest.
            env={**kept, "PYTHON": sys.executable, "PIP_COMPILE": "0"},
            stdin=subprocess.DEVNULL,
            stdout=self.enterContext(log.open("w")),
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

        def kill():
            with process:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

        self.addCleanup(kill)
        return process, log

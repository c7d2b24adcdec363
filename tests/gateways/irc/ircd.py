"""Debian's ngircd on loopback, and two kinds of people on it."""

import os
import re
import select
import shutil
import socket
import subprocess
import threading
from contextlib import suppress
from unittest import SkipTest

from tests.processes import WAIT_SECONDS, scratch, wait_until

CHANNEL = "#grid"


def tool(name):
    path = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    if path is None:
        missing = AssertionError if os.environ.get("XATRO_TEST_REQUIRE_TOOLS") else SkipTest
        raise missing(f"{name} is not installed: apt-get install {name}")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def launch(test, *command):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    test.addCleanup(process.wait)
    test.addCleanup(process.kill)
    return process


class Ngircd:
    def __init__(self, test, *, flood_control=False, password="", more=""):
        self._test, self._program = test, tool("ngircd")
        self.port, self.password = free_port(), password
        self._config = scratch(test) / "ngircd.conf"
        self._config.write_text(
            f"[Global]\nName = irc.test\nInfo = test\nListen = 127.0.0.1\nPorts = {self.port}\n"
            f"MotdPhrase = test\nPassword = {password}\n"
            f"[Limits]\nMaxConnectionsIP = 0\n{'' if flood_control else 'MaxPenaltyTime = 0'}\n"
            f"[Options]\nDNS = no\nIdent = no\nPAM = no\nIncludeDir =\n{more}"
        )
        self.start()

    def start(self):
        def listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        self.process = launch(self._test, self._program, "--nodaemon", "--config", self._config)
        wait_until(listening, "ngircd to listen")

    def stop(self):
        self.process.terminate()
        self.process.wait()


class Relay:
    """A slow link for one client: all that it sends from `hold_from` on waits for `release`."""

    def __init__(self, test, server_port):
        self.hold_from, self.holding, self.release = None, False, threading.Event()
        self._listener = test.enterContext(socket.create_server(("127.0.0.1", 0)))
        self._listener.settimeout(WAIT_SECONDS)
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._run, args=[server_port], daemon=True).start()

    def _run(self, server_port):
        client, _ = self._listener.accept()
        server = socket.create_connection(("127.0.0.1", server_port))
        with client, server, suppress(OSError):
            while ready := select.select([client, server], [], [], WAIT_SECONDS)[0]:
                if not (data := ready[0].recv(2**16)):
                    return
                if self.hold_from and self.hold_from in data:
                    self.holding = True
                    self.release.wait(WAIT_SECONDS)
                (server if ready[0] is client else client).sendall(data)


class Person:
    """`channel` and `shell` are all that the bot has said there, a line each."""

    def expect(self, pattern, where="shell"):
        return wait_until(
            lambda: re.search(pattern, getattr(self, where), re.MULTILINE),
            lambda: f"{pattern!r} in {self.nick}'s {where}:\n{getattr(self, where)}",
        )

    def next_move(self):
        """To column 1, or from there to column 2; so the third move at latest is into a hole."""
        return "2" if re.findall(r"Your location is [A-Y](\d+)", self.shell)[-1] == "1" else "1"


class Plain(Person):
    """Someone who types the protocol into a socket."""

    def __init__(self, test, ircd, nick, user="user"):
        self.nick, self._heard = nick, b""
        self._socket = socket.create_connection(("127.0.0.1", ircd.port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        test.addCleanup(self._socket.close)
        if ircd.password:
            self.send(f"PASS :{ircd.password}")
        self.send(f"NICK {nick}\r\nUSER {user} 0 * :user\r\nJOIN {CHANNEL}")
        self.expect(" 366 ", "everything")

    def send(self, line):
        self._socket.sendall(line.encode("latin-1") + b"\r\n")

    def say(self, text):
        self.send(f"PRIVMSG {CHANNEL} :{text}")

    def input(self, text):
        self.send(f"PRIVMSG gridhack :{text}")

    def rename(self, nick):
        self.nick = nick
        self.send(f"NICK {nick}")
        self.expect(f" NICK :{nick}", "everything")

    @property
    def everything(self):
        if select.select([self._socket], [], [], 0)[0]:
            self._heard += self._socket.recv(2**16)
        return self._heard.decode(errors="replace")

    @property
    def channel(self):
        return self._from_bot(CHANNEL)

    @property
    def shell(self):
        return self._from_bot(r"[^#]\S*")

    def _from_bot(self, target):
        return "\n".join(re.findall(rf":gridhack!\S+ PRIVMSG {target} :(.*)\r\n", self.everything))


class Ii(Person):
    """Someone who uses ii, an IRC client that is driven through files."""

    def __init__(self, test, ircd, nick):
        self.nick, folder = nick, scratch(test)
        launch(test, tool("ii"), "-s", "127.0.0.1", "-p", str(ircd.port), "-n", nick, "-i", folder)
        self._folder = folder / "127.0.0.1"
        wait_until(lambda: "End of MOTD" in self._read(""), "ii to connect")
        self._write("", f"/j {CHANNEL}")
        wait_until(lambda: "has joined" in self._read(CHANNEL), "ii to join")

    def say(self, text):
        self._write(CHANNEL, text)

    def input(self, text):
        if (self._folder / "gridhack" / "in").exists():
            self._write("gridhack", text)
        else:
            self._write("", f"/j gridhack {text}")

    @property
    def channel(self):
        return "\n".join(re.findall(r"<gridhack> (.*)\n", self._read(CHANNEL)))

    @property
    def shell(self):
        return "\n".join(re.findall(r"<gridhack> (.*)\n", self._read("gridhack")))

    def _read(self, name):
        path = self._folder / name / "out"
        return path.read_text(errors="replace") if path.exists() else ""

    def _write(self, name, line):
        # Opened for reading too, so that a line is not lost while ii reopens its pipe.
        with (self._folder / name / "in").open("r+b", buffering=0) as pipe:
            written = self._read(name)
            pipe.write(f"{line}\n".encode())
            if name:
                wait_until(lambda: self._read(name) != written, "ii to take a line")
            else:
                wait_until(lambda: not select.select([pipe], [], [], 0)[0], "ii to take a line")


def begin_game(people, *config):
    """Each person's resume code."""
    first, *others = people
    first.say("gridhack")
    first.expect("has started", "channel")
    for person in others:
        person.say("jack")
        first.expect(f"{person.nick} has Jacked In", "channel")
    for line in [*(f"config {option}" for option in config), "done"]:
        first.say(line)
    for person in people:
        person.expect("confirm your presence", "channel")
        person.input("load")
    return {person: person.expect(r"resume (\w+)$")[1] for person in people}

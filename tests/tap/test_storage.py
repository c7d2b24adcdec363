"""Storage faults on a real file system, through the installed server.

The disk is made full by a limit on the size of the server's files. To fill a real one, set
XATRO_TEST_SMALL_DISK to an empty folder on a file system of 16 to 64 MB.
"""

import os
import resource
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from unittest import SkipTest

from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import deferLater
from twisted.trial.unittest import TestCase

from tests.processes import Server, run, scratch
from tests.stock import Listener, Refused, call, lobbies, log_in, register
from xatro.client.online import driver
from xatro.client.online.connection import Connection, endpoint_for
from xatro.client.program import Program
from xatro.engine import PUBLIC
from xatro.games.battleboard import BattleBoard
from xatro.journal import Credentials, SQLiteJournal, load_world

SMALL_DISK = os.environ.get("XATRO_TEST_SMALL_DISK")
SETTINGS = {"width": 100, "height": 100, "cities": 50, "bank_seconds": 3600}


async def until(condition):
    while not condition():
        await deferLater(reactor, 0.005)


def stored_events(server, match):
    with closing(SQLiteJournal(server.data / "journal.sqlite", create=False)) as journal:
        world = load_world(BattleBoard, journal.header(int(match)), journal.entries(int(match)))
    return world.log.stream(PUBLIC)


def bombs(events):
    return [(told["team"], told["x"], told["y"]) for told in events if told["type"] == "bombed"]


class Storage(TestCase):
    timeout = 60

    async def refusal(self, *arguments):
        return (await self.assertFailure(call(*arguments), Refused)).code

    async def seated(self, red, blue):
        """A new match's id, then its mover's avatar, its rival's, and its rival's name."""
        match = await call(red, "create", "battleboard", SETTINGS)
        one, other = [await call(lobby, "join", match) for lobby in (red, blue)]
        first = await call(one, "phase") == "Turn"
        return (match, one, other, "blue") if first else (match, other, one, "red")


class FullDisk(Storage):
    def setUp(self):
        if not (SMALL_DISK or hasattr(resource, "prlimit")):
            raise SkipTest("this system cannot change another process's limits")
        data = Path(tempfile.mkdtemp(dir=SMALL_DISK))
        self.addCleanup(shutil.rmtree, data)
        self.server = Server(self, "--data", data)
        self.server.data = data

    @contextmanager
    def full_disk(self):
        data, pid = self.server.data, self.server.process.pid
        if SMALL_DISK:
            with self.assertRaises(OSError):
                (data / "ballast").write_bytes(bytes(2**26))
            yield
            (data / "ballast").unlink()
        else:
            # Room for the log, and for no page after the first of a database.
            usual = resource.prlimit(pid, resource.RLIMIT_FSIZE)
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (4_096, usual[1]))
            yield
            resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)

    async def test_commands_are_refused_and_memory_equals_the_journal(self):
        server, listener = self.server, Listener()
        red, blue = await lobbies(self, server.port, "red", "blue")
        guest = await log_in(self, server.port)
        match, mover, rival, target = await self.seated(red, blue)
        await call(guest, "watch", match, listener)
        before = await call(mover, "history")
        with self.full_disk():
            for refused in [
                (mover, "move", target, 1, 1),
                (rival, "resign"),
                (red, "create", "raiinet"),
                (red, "join", "raiinet"),
                (guest, "register", "green"),
            ]:
                self.assertEqual(await self.refusal(*refused), "storage-failed")
            self.assertEqual(await call(mover, "history"), before)
            self.assertEqual(await call(mover, "phase"), "Turn")
            self.assertEqual([found["match"] for found in await call(red, "matches")], [match])
            self.assertEqual(listener.events, stored_events(server, match))
        await call(mover, "move", target, 2, 2)
        await call(guest, "register", "green")
        self.assertEqual([bomb[1:] for bomb in bombs(listener.events)], [(2, 2)])
        self.assertEqual(server.log().count("Refusing commands until it mends"), 1)
        self.assertIn("can be written again", server.log())
        self.assertNotIn("Traceback", server.log())
        server.kill()
        self.assertEqual(listener.events, stored_events(server, match))

    async def test_a_numbered_call_cannot_overtake_one_that_the_disk_refused(self):
        _, mover, _, _ = await self.seated(*await lobbies(self, self.server.port, "red", "blue"))

        def note(number):
            return call(mover, "note", str(number), call_number=number)

        with self.full_disk():
            await self.assertFailure(note(1), Refused)
        refused = await self.assertFailure(note(2), Refused)
        self.assertRegex(str(refused), "^storage-failed: .*call 1")
        self.assertEqual([await note(1), await note(2)], [None, None])

    async def test_a_join_may_be_tried_for_as_long_as_the_disk_is_full(self):
        (red,) = await lobbies(self, self.server.port, "red")
        match = await call(red, "create", "battleboard")
        with self.full_disk():
            codes = {await self.refusal(red, "join", match) for _ in range(40)}
        self.assertEqual(codes, {"storage-failed"})
        self.assertEqual(await call(await call(red, "join", match), "phase"), "Waiting")

    async def test_bots_on_the_library_carry_on_when_space_returns(self):
        self.patch(driver, "LONGEST_PAUSE_SECONDS", 0.05)
        server, acknowledged, losses, playing = self.server, [], [], True
        tokens = await register(self, server.port, "red", "blue")
        lobby = await log_in(self, server.port, "red", tokens["red"])
        match = await call(lobby, "create", "battleboard", SETTINGS)

        async def play(team):
            bot, rival = await team.bot(), "blue" if team.name == "red" else "red"
            while await bot.waitForPhase("Turn") == "Turn" and playing:
                x, y = team.random.randrange(100), team.random.randrange(100)
                await bot.move(rival, x, y)
                acknowledged.append((team.name, x, y))
            await bot.resign()

        def run_bot(program, team):
            async def connect():
                endpoint = endpoint_for(reactor, f"tcp:{server.address}")
                connection = await Connection.to(reactor, endpoint)
                return connection, await connection.as_team(team, tokens[team])

            progress = driver.Progress()
            progress.lost = losses.append
            bot = driver.Driver(reactor, connect, match, program, progress)
            return Deferred.fromCoroutine(bot.run())

        programs = {team: Program(play, team, team.encode()) for team in tokens}
        runs = [run_bot(program, team) for team, program in programs.items()]
        await until(lambda: len(acknowledged) >= 10)
        with self.full_disk():
            await until(lambda: len(losses) >= 3)
            stalled = len(acknowledged)
            self.assertEqual(len(bombs(stored_events(server, match))), stalled)
        await until(lambda: len(acknowledged) >= stalled + 10)
        playing = False
        outcomes = await gatherResults(runs, consumeErrors=True)
        await deferLater(reactor, 0.01)
        self.assertEqual([outcome["reason"] for outcome in outcomes], ["resigned"] * 2)
        self.assertEqual([program.failure for program in programs.values()], [None] * 2)
        self.assertCountEqual(bombs(stored_events(server, match)), acknowledged)


class BadFiles(Storage):
    def start_line(self, folder):
        options = "--data", ".", "--pb", 0, "--web", 0
        result = run(folder, "twistd", "-n", "--pidfile=", "xatrobots", *options)
        (line,) = (result.stdout + result.stderr).splitlines()
        self.assertEqual(result.returncode, 1)
        return line

    def test_a_newer_format_stops_the_start_and_is_left_untouched(self):
        for name, store in ("journal.sqlite", SQLiteJournal), ("credentials.sqlite", Credentials):
            path = scratch(self) / name
            store(path).close()
            with closing(sqlite3.connect(path)) as database:
                database.execute("PRAGMA user_version = 99")
            before = path.read_bytes()
            self.assertRegex(self.start_line(path.parent), f"{name} has format 99.*upgrade xatro")
            self.assertEqual(path.read_bytes(), before)

    def test_a_file_that_is_no_database_stops_the_start_and_is_left_untouched(self):
        path, text = scratch(self) / "journal.sqlite", "Dear diary,\n" * 100
        path.write_text(text)
        self.assertIn("journal.sqlite: file is not a database", self.start_line(path.parent))
        self.assertEqual(path.read_text(), text)

    async def test_a_damaged_match_is_logged_loudly_and_the_others_run(self):
        server = Server(self)
        tokens = await register(self, server.port, "red", "blue")
        red, blue = [await log_in(self, server.port, *login) for login in tokens.items()]
        garbled, gapped, whole = [(await self.seated(red, blue))[0] for _ in range(3)]
        server.kill()
        with closing(sqlite3.connect(server.data / "journal.sqlite")) as database, database:
            database.execute("UPDATE entries SET events = '[{' WHERE match = ?", (garbled,))
            database.execute("DELETE FROM entries WHERE match = ? AND seq = 0", (gapped,))
        server.start()
        red = await log_in(self, server.port, "red", tokens["red"])
        for match in garbled, gapped:
            self.assertEqual(await self.refusal(red, "join", match), "match-damaged")
            self.assertEqual(server.log().count(f"#critical] Match {match} is damaged"), 1)
        avatar = await call(red, "join", whole)
        await call(avatar, "note", "still here")
        self.assertIn(await call(avatar, "phase"), ("Turn", "Waiting"))

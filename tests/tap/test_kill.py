"""`kill -9` under load: what the bots were told is exactly what the journal holds.

XATRO_TEST_KILLS sets how often the server dies; the long form is 100.
"""

import os
from contextlib import closing
from random import Random

from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import deferLater
from twisted.trial.unittest import TestCase

from tests.processes import Server
from tests.stock import call, log_in, register
from xatro.client.online import driver
from xatro.client.online.connection import Connection, endpoint_for
from xatro.client.program import Program
from xatro.engine import PUBLIC
from xatro.games.battleboard import BattleBoard
from xatro.journal import SQLiteJournal, load_world

KILLS = int(os.environ.get("XATRO_TEST_KILLS", "8"))
MATCHES = 12
SETTINGS = {"width": 100, "height": 100, "cities": 50, "max_turns": 100_000, "bank_seconds": 3600}


class Kills(TestCase):
    timeout = 60 + 5 * KILLS

    async def test_no_acknowledged_command_is_lost_or_doubled(self):
        self.patch(driver, "LONGEST_PAUSE_SECONDS", 0.05)
        server, random = Server(self), Random(0)
        tokens = await register(self, server.port, "red", "blue")
        lobby = await log_in(self, server.port, "red", tokens["red"])
        matches = [await call(lobby, "create", "battleboard", SETTINGS) for _ in range(MATCHES)]
        acknowledged = {(match, team): [] for match in matches for team in tokens}
        programs, killing = [], True

        def run(match, team):
            async def play(squad):
                bot, rival = await squad.bot(), "blue" if team == "red" else "red"
                while await bot.waitForPhase("Turn") == "Turn" and killing:
                    x, y = squad.random.randrange(100), squad.random.randrange(100)
                    await bot.move(rival, x, y)
                    acknowledged[match, team].append((x, y))
                await bot.resign()

            async def connect():
                connection = await Connection.to(reactor, endpoint_for(reactor, address))
                return connection, await connection.as_team(team, tokens[team])

            programs.append(Program(play, team, f"{match}{team}".encode()))
            return Deferred.fromCoroutine(
                driver.Driver(reactor, connect, match, programs[-1]).run()
            )

        address = f"tcp:127.0.0.1:{server.port}"
        runs = [run(*seat) for seat in acknowledged]
        for _ in range(KILLS):
            before = sum(map(len, acknowledged.values()))
            while sum(map(len, acknowledged.values())) < before + MATCHES:
                await deferLater(reactor, 0.005)
            await deferLater(reactor, random.uniform(0, 0.1))
            server.kill()
            await deferLater(reactor, 0.01)  # The bots read what was already on its way.
            server.start()
        killing = False
        outcomes = await gatherResults(runs, consumeErrors=True)
        await deferLater(reactor, 0.01)
        server.kill()

        self.assertEqual([program.failure for program in programs], [None] * len(programs))
        self.assertNotIn(None, outcomes)
        with closing(SQLiteJournal(server.data / "journal.sqlite")) as journal:
            self.assertEqual(journal.unfinished(), [])
            for (match, team), bombs in acknowledged.items():
                world = load_world(
                    BattleBoard, journal.header(int(match)), journal.entries(int(match))
                )
                stored = [
                    (told["x"], told["y"])
                    for told in world.log.stream(PUBLIC)
                    if told["type"] == "bombed" and told["team"] == team
                ]
                self.assertEqual(stored, bombs)

"""The real bot library against the real host, while links, disks and the server fail.

Everything that happens follows from one seed, which a failure's message gives. Set
XATRO_TEST_SEEDS to `FIRST:LAST` to replay one or to try more.
"""

import os
from collections import Counter
from random import Random

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from tests.client.test_work import missing_extra
from tests.guessing import Guessed, Guessing
from tests.rig import Rig, disk_full
from xatro.client import work
from xatro.client.online.connection import Connection, Unreachable
from xatro.client.online.driver import GIVE_UP_SECONDS, Driver
from xatro.client.program import Program
from xatro.engine import Refusal

FIRST, LAST = map(int, os.environ.get("XATRO_TEST_SEEDS", "1:25").split(":"))
EACH = 12


class Tally(Guessing):
    """Anyone may guess at any time, so that a doubled command would be accepted."""

    name = "tally"

    def phase_of(self, bot):
        return "Turn" if self.state.started else "Waiting"

    def guess(self, number):
        self.emit(Guessed(self.actor.team, number))
        if len(self.state.guessed) == 2 * EACH:
            self.finish("full")
        return len(self.state.guessed)


class Killed(BaseException):
    pass


class Scene:
    """Teams playing through `Driver`, with a clock that outlives the server's."""

    def __init__(self, test, seed=0):
        self.rig = Rig(test, Tally)
        self.random = Random(seed)
        self.clock = Clock()
        self.faults = Counter()

    def run(self, team, play, target):
        token = self.rig.token(team)

        async def connect():
            connection = await Connection.to(self.clock, self.rig)
            return connection, await connection.as_team(team, token)

        program = Program(play, team, team.encode())
        driver = Driver(self.clock, connect, target, program, jitter=self.random)
        results = []
        Deferred.fromCoroutine(driver.run()).addBoth(results.append)
        return results

    def calm(self, seconds, step=0.05):
        for _ in range(int(seconds / step)):
            self.clock.advance(step)
            if self.rig.running:
                self.rig.flush()

    def fault(self, name, chance):
        happens = self.random.random() < chance
        self.faults[name] += happens
        return happens

    def storm_once(self):
        rig, random = self.rig, self.random
        if not rig.running:
            if self.fault("restart", 0.1):
                rig.start()
        elif self.fault("kill", 0.001):
            rig.kill()
        rig.journal.before_commit, rig.journal.after_commit = self._before, self._after
        links = [link for link in rig.links if link.open]
        try:
            if links and self.fault("cut", 0.003):
                random.choice(links).cut()
            elif links and self.fault("silence", 0.001):
                link = random.choice(links)
                link.move = lambda side, most=0: link.transports[0].disconnecting and link.cut()
            elif links and random.random() < 0.7:
                random.choice(links).move(random.randrange(2), random.choice([1, 20, 5000, 5000]))
            elif rig.running and random.random() < 0.5:
                rig.clock.advance(0.001)
            else:
                self.clock.advance(random.choice([0, 0.001, 0.2]))
        except Killed:
            rig.kill()

    def _before(self):
        if self.fault("failed commit", 0.08):
            disk_full()
        if self.fault("kill before a commit", 0.04):
            raise Killed

    def _after(self):
        if self.fault("kill after a commit", 0.04):
            raise Killed


class Storms(SynchronousTestCase):
    def storm(self, seed):
        scene, acknowledged, news = Scene(self, seed), {}, {}

        async def play(team):
            bot = await team.bot()
            await bot.waitForPhase("Turn")
            base = 100 if team.name == "red" else 200

            async def guess(number):
                acknowledged[await bot.guess(number)] = number

            async def listen():
                while batch := await bot.news():
                    news.setdefault(team.name, []).extend(told["cursor"] for told in batch)

            listening = team.spawn(listen())
            for number in range(base, base + EACH, 3):
                await team.gather(*(guess(number + more) for more in range(3)))
            await listening

        ends = [scene.run(team, play, "tally") for team in ("red", "blue")]
        for _ in range(100_000):
            if all(ends):
                break
            scene.storm_once()
        scene.rig.restart()
        why = f"seed {seed}"
        self.assertEqual([[end["reason"] for end in each] for each in ends], [["full"]] * 2, why)
        (header, _), *others = scene.rig.journal.finished(9)
        world = scene.rig.host.find(str(header.id)).world
        self.assertEqual((others, scene.rig.journal.unfinished()), ([], []), why)
        self.assertEqual(dict(enumerate(world.state.guessed, 1)), acknowledged, why)
        self.assertEqual(len(set(world.state.guessed)), 2 * EACH, why)
        for bot in world.state.bots.values():
            told = len(world.log.places(world.viewer(bot)))
            self.assertEqual(news[bot.team], list(range(1, told + 1)), why)
        return scene.faults, world.log.times, world.state.guessed

    def test_each_command_takes_effect_once_and_gets_its_real_answer(self):
        faults = sum((self.storm(seed)[0] for seed in range(FIRST, LAST + 1)), Counter())
        if LAST - FIRST > 20:
            self.assertEqual(len(faults), 7, faults)

    def test_a_seed_repeats_a_storm(self):
        self.assertEqual(self.storm(FIRST), self.storm(FIRST))


class Endings(SynchronousTestCase):
    def setUp(self):
        self.scene = Scene(self)

    async def idle(self, team):
        await (await team.bot()).waitForPhase("Over")

    def test_replaced_is_final(self):
        first = self.scene.run("red", self.idle, "tally")
        self.scene.calm(1)
        second = self.scene.run("red", self.idle, "tally")
        self.scene.calm(5)
        self.assertEqual((first[0].value.code, second), ("replaced", []))

    def test_a_revoked_token_is_final(self):
        end = self.scene.run("red", self.idle, "tally")
        self.scene.calm(1)
        self.scene.rig.reception.revoke("red")
        self.scene.calm(1)
        self.assertIsInstance(end[0].value, Refusal)
        self.assertEqual(end[0].value.code, "bad-token")

    def test_a_quiet_link_is_kept(self):
        self.scene.run("red", self.idle, "tally")
        self.scene.calm(60, step=0.5)
        self.assertEqual([link.open for link in self.scene.rig.links], [True])

    def test_it_gives_up_at_last(self):
        end = self.scene.run("red", self.idle, "tally")
        self.scene.calm(1)
        self.scene.rig.kill()
        self.scene.calm(GIVE_UP_SECONDS - 10, step=1)
        self.assertEqual(end, [])
        self.scene.calm(20, step=1)
        self.assertIsInstance(end[0].value, Unreachable)

    def test_hard_work_holds_up_no_call(self):
        self.patch(work, "_load_lanes", missing_extra)
        order = []

        async def play(team):
            bot = await team.bot()
            solving = team.solve((b"nonce", 10, 1_000_000))
            team.spawn(note(bot.phase(), "answer"))
            await note(solving, "solution")

        async def note(awaitable, what):
            await awaitable
            order.append(what)

        self.scene.run("red", play, "tally")
        for _ in range(500):
            # One call at a time, as the reactor polls its sockets between turns.
            for call in self.scene.clock.calls[:1]:
                if call.getTime() <= self.scene.clock.seconds():
                    self.scene.clock.calls.remove(call)
                    call.called = 1
                    call.func(*call.args)
            self.scene.rig.flush()
        self.assertEqual(order, ["answer", "solution"])

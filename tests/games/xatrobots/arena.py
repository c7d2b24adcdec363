"""A Xatrobots match on a bare `World`, with short ways to set a scene by legal moves."""

from hashlib import sha1
from itertools import count

from tests.table import RulesTestCase, Table
from xatro.engine import Miss, World, derive_seed, make_settings
from xatro.games.xatrobots import Xatrobots
from xatro.games.xatrobots.settings import XatrobotsSettings


def answer(work, *, right=True):
    """The first right, or wrong, solution: the published formula, apart from the game's code."""
    n, d, scale = (work["n"], work["d"], work["S"]) if isinstance(work, dict) else work
    goal = (scale - d) * (int("f" * 40, 16) // scale)
    tries = (b"%d" % number for number in count())
    return next(r for r in tries if (int(sha1(n + r).hexdigest(), 16) > goal) == right)


class Arena(Table):
    """By default every square has twelve blocks, and the captains have been called."""

    def __init__(self, seated=("red", "blue"), *, begin=True, seed=0, **settings):
        settings = {"teams": len(seated), "materials_min": 12, "materials_max": 12, **settings}
        made = make_settings(XatrobotsSettings, settings)
        self.world = World(Xatrobots, made, derive_seed(seed, "match"), id="1")
        self.now = 0.0
        self.world.create()
        for team in seated:
            self.join(team)
        if begin:
            self.wait(made.prestart_seconds)

    def robot(self, who):
        return self.state.robots[self.bot(who).id]

    def phase(self, who):
        return self.call(who, "phase")

    def energy(self, who):
        return len(self.robot(who).units)

    def land(self, team, square):
        return self.call(team, "capture", square, answer(self.call(team, "workToCapture", square)))

    def charge(self, who):
        if self.robot(who).charger == "resting":
            self.wait(self.world.settings.recharge_seconds)
        return self.call(who, "charge", answer(self.call(who, "charger")))

    def free_block(self, who):
        square = self.robot(who).square
        return next(m for m in self.state.materials(square) if (square, m) not in self.state.blocks)

    def fund(self, who, amount):
        """Bring a bot's energy up to `amount`, from the teammates in its square."""
        robot = self.robot(who)
        for mate in [robot, *self.state.crew(robot.team)]:
            if len(robot.units) < amount and mate.square == robot.square and mate.charger != "busy":
                self.charge(mate.id)
                if mate is not robot:
                    self.call(mate.id, "shareEnergy", robot.id, 1)
        assert len(robot.units) >= amount, "too few teammates here"

    def do(self, who, cost, name, *args):
        self.fund(who, cost)
        return self.call(who, name, *args)

    def portal(self, who):
        return self.do(who, 1, "provisionPortal", self.free_block(who))

    def bring(self, who, *names):
        """Land new teammates beside a bot."""
        for name in names:
            bot = self.join(self.bot(who).team, name)
            self.call(bot.id, "usePortal", self.portal(who))

    def squad(self, team, square):
        self.land(team, square)
        self.bring(team, "a", "b")

    def arm(self, who, command="provisionCannon"):
        material = self.free_block(who)
        self.do(who, 1, command, material)
        return material

    def march(self, team, square):
        """Move a squad of three, by the loans that make it possible."""
        first, second, last = f"{team}/captain", f"{team}/a", f"{team}/b"
        for bot in first, second, last:
            self.charge(bot)
        self.call(second, "shareEnergy", first, 1)
        self.call(last, "shareEnergy", first, 1)
        self.call(first, "shareEnergy", last, 1)
        self.call(first, "move", square)
        for bot in second, last:
            self.charge(bot)
        self.call(last, "shareEnergy", second, 1)
        self.call(second, "move", square)
        self.charge(last)
        self.call(last, "move", square)

    def unlock(self, who):
        return self.do(who, 3, "unlock", answer(self.do(who, 1, "pylon")["capture_work"]))

    def slay(self, shooter, victim):
        """Shoot a bot dead, one unit of the shooter's own energy at a time."""
        if self.robot(shooter).equipment != "cannon":
            self.arm(shooter)
        while self.robot(victim).square is not None:
            self.do(shooter, 1, "shoot", "bot", self.bot(victim).id, 1)


def skirmish(**settings):
    """Two squads of three in blue's square, (1, 0). Red came from (0, 0)."""
    arena = Arena(**settings)
    arena.squad("red", (0, 0))
    arena.squad("blue", (1, 0))
    arena.march("red", (1, 0))
    return arena


class XatrobotsTestCase(RulesTestCase):
    def assertMissed(self, arena, who, name, *args, cost=1):
        """The call answers `missed`, and costs this much. Gives the sentence."""
        before = arena.energy(who)
        miss = self.assertRaises(Miss, arena.call, who, name, *args)
        self.assertEqual((miss.code, arena.energy(who)), ("missed", before - cost))
        return miss.sentence

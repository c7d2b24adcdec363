"""Random matches, which must reach every command and event and keep every invariant."""

import pickle
from collections import Counter
from random import Random

import msgspec
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from twisted.trial.unittest import SynchronousTestCase

from tests.games.xatrobots.arena import Arena, answer
from xatro.engine import Miss, NotYet, Refusal, World, rulebook
from xatro.games.xatrobots import Xatrobots

BOOK = rulebook(Xatrobots)
LOOKING = {"boardDimensions", "materialCount", "workToCapture"}
OFFERED = {
    "Pre-Start": LOOKING,
    "Captain": {*LOOKING, "capture"},
    "On-Deck": {"usePortal"},
    "In-Play": {
        *("currentSquare", "status", "charger", "charge", "look", "pylon", "unlock", "move"),
        *("provisionCannon", "provisionRepairKit", "provisionPortal"),
        *("heal", "shoot", "shareEnergy"),
    },
    "Over": set(),
}
TEAMS = ["red", "blue", "gold"]
SEEDS = st.integers(0, 2**32)


class Match(RuleBasedStateMachine):
    """Bots and blocks are frail and the board is small, so that everything happens often."""

    def __init__(self, reached):
        super().__init__()
        self.reached = reached
        self.solved = set()

    @initialize(
        seed=SEEDS, teams=st.integers(1, 3), rest=st.sampled_from([0, 0.25]), leaver=st.booleans()
    )
    def seat(self, seed, teams, rest, leaver):
        self.arena = arena = Arena(
            [],
            begin=False,
            seed=seed,
            teams=teams,
            columns=2,
            rows=2,
            materials_min=3,
            materials_max=5,
            bot_health=3,
            material_health=3,
            captured_locks=2,
            capture_work=1,
            recharge_seconds=rest,
            respawn_seconds=1,
            prestart_seconds=0.1,
        )
        if leaver and teams > 1:
            arena.call(arena.join("red", "early").id, "resign")
        for team in TEAMS[:teams]:
            for name in "captain", "a", "b", "c":
                arena.join(team, name)
        self.copy = World(Xatrobots, arena.world.settings)

    @rule(seed=SEEDS)
    def play(self, seed):
        random, arena = Random(seed), self.arena
        for _ in range(30):
            bot = arena.world.game.actor = random.choice(list(arena.state.bots.values()))
            if arena.state.outcome is None and (call := arena.world.game.sample_call(random)):
                self.send(bot.id, *call)
            arena.wait(0.03)

    @rule(seed=SEEDS)
    def sometimes_run_amok(self, seed):
        """One bot shoots all in its square, itself last, while their energy is on loan."""
        random, arena = Random(seed), self.arena
        if not arena.state.crowds or random.random() < 0.8:
            return
        *others, shooter = crowd = list(random.choice(list(arena.state.crowds.values())))
        for material in arena.state.materials(arena.robot(shooter).square):
            self.charge_for(shooter, "provisionCannon", material)
        for bot in others:
            self.charge_for(bot, "shareEnergy", random.choice(crowd), 1)
        for victim in crowd:
            for _ in range(3):
                self.charge_for(shooter, "shoot", "bot", victim, 1)

    def charge_for(self, bot, name, *args):
        arena = self.arena
        arena.wait(0.25)
        if arena.phase(bot) == "In-Play" and arena.robot(bot).charger == "ready":
            self.send(bot, "charge", [answer(arena.call(bot, "charger"))])
        self.send(bot, name, args)

    @rule(seconds=st.sampled_from([0.25, 1]))
    def wait(self, seconds):
        self.arena.wait(seconds)

    @rule(seed=SEEDS)
    def rarely_resign(self, seed):
        random = Random(seed)
        if random.random() < 0.03:
            self.arena.call(random.choice(self.arena.state.teams), "resign")

    @rule(seed=SEEDS)
    def only_the_phases_commands_are_offered(self, seed):
        bot = Random(seed).choice(list(self.arena.state.bots))
        offered = OFFERED[self.arena.phase(bot)]
        assert set(self.arena.call(bot, "commands")) == offered
        for name in BOOK.own:
            code = self.send(bot, name, [None] * 4)
            assert code == ("bad-arguments" if name in offered else "wrong-phase"), (name, code)

    def send(self, bot, name, args):
        """Make a call, and give the code of its refusal."""
        arena = self.arena
        before, nonce = pickle.dumps(arena.state), self.nonce(bot, name, args)
        try:
            arena.call(bot, name, *args)
        except Miss:
            self.energy_is_accounted_for()
            return "missed"
        except (Refusal, NotYet) as refusal:
            assert arena.state == pickle.loads(before), f"{name} was refused and changed the state"
            return getattr(refusal, "code", None)
        self.reached.add(name)
        self.energy_is_accounted_for()
        self.blocks_are_conserved()
        if nonce:
            assert nonce not in self.solved, f"{name} accepted work that was done before"
            assert self.nonce(bot, name, args) != nonce, f"{name} kept its nonce"
            self.solved.add(nonce)
        return None

    def nonce(self, bot, name, args):
        state, robot = self.arena.state, self.arena.robot(bot)
        if name == "capture" and args[0]:
            return state.landing_work(robot.team, args[0])["n"]
        if name == "unlock" and robot.square:
            return state.pylon_at(robot.square).nonce
        return robot.nonce if name == "charge" else None

    @invariant()
    def replay_equals_the_live_state(self):
        log = self.arena.world.log
        for place in range(len(self.copy.log), len(log)):
            stored = msgspec.json.encode([log.events[place]])
            self.copy.replay(log.times[place], BOOK.decode_events(stored))
            self.reached.add(log.events[place].__struct_config__.tag)
        assert self.copy.state == self.arena.state

    def energy_is_accounted_for(self):
        robots = self.arena.state.robots
        units = Counter(maker for robot in robots.values() for maker in robot.units)
        assert units == {id: 1 for id, robot in robots.items() if robot.charger == "busy"}
        for holder in robots.values():
            assert (holder.square is not None) == (holder.phase == "In-Play") == (holder.health > 0)
            for maker in map(robots.get, holder.units):
                assert maker.team == holder.team and maker.health and holder.health

    def blocks_are_conserved(self):
        state = self.arena.state
        assert state.block_counts == self.arena.world.log.events[0].blocks
        for (square, name), block in state.blocks.items():
            assert name in state.materials(square) and 0 < block.health <= 3
            assert state.robots[block.bot].health
        tools = sorted((b.bot, b.use) for b in state.blocks.values() if b.use != "portal")
        assert tools == sorted((r.id, r.equipment) for r in state.robots.values() if r.equipment)
        assert state.portals == {b.key: site for site, b in state.blocks.items() if b.key}

    @invariant()
    def pylons_are_counted(self):
        state = self.arena.state
        held = Counter(pylon.team for pylon in state.pylons.values())
        assert all(holding.pylons == held[team] for team, holding in state.holdings.items())


class MachineTests(SynchronousTestCase):
    def test_every_command_and_event_keeps_the_invariants(self):
        reached = set()
        budget = settings(
            max_examples=40,
            stateful_step_count=60,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        events = {event.__struct_config__.tag for event in Xatrobots.events}
        wanted = {*BOOK.own, *events, "match-ended"}
        # Hypothesis also draws on constants in whatever is imported, so one seed is not enough.
        for number in range(1, 21):
            try:
                run_state_machine_as_test(seed(number)(lambda: Match(reached)), settings=budget)
            except AssertionError as error:
                self.fail("\n".join([str(error), *getattr(error, "__notes__", ())]))
            if wanted <= reached:
                break
        self.assertEqual(wanted - reached, set())

import gc

from twisted.trial.unittest import SynchronousTestCase

from xatro.engine import World
from xatro.games.gridhack import Gridhack
from xatro.practice.match import play_match


def watch_a_run(moves):
    """All that a polling rival learns while a TimeWarpII run goes on, and the run's moves."""
    learnt = []

    def runner(turn):
        if "stop" not in turn.legal:
            return turn.legal[0]
        turn.memory["moves"] = turn.memory.get("moves", 0) + 1
        if turn.memory["moves"] > moves:
            return "stop"
        return next(line for line in turn.legal if line[5:] not in turn.view["holes"])

    async def rival(team):
        bot = await team.bot("captain")
        while (view := await bot.view())["phase"] == "Waiting":
            learnt.append((team.now(), view["clock"]))
        learnt.extend(told["at"] for told in await bot.history())
        await bot.resign()

    settings = {"preload_grid": ["TimeWarpII"] * 8, "interval": 1000}
    world = play_match(Gridhack, [runner, rival], seed=17, settings=settings).world
    return learnt, sum(type(event).__name__ == "Moved" for event in world.log.events)


class SimulationTests(SynchronousTestCase):
    def test_the_clock_does_not_count_a_turns_secret_steps(self):
        (short, few), (long, many) = watch_a_run(1), watch_a_run(3)
        self.assertEqual(many - few, 2)
        self.assertEqual(short, long)

    def test_a_finished_match_goes_without_the_collector(self):
        def worlds():
            return sum(type(each) is World for each in gc.get_objects())

        gc.disable()
        self.addCleanup(gc.enable)
        before = worlds()
        play_match(Gridhack, ["random", "random"])
        self.assertEqual(worlds(), before)

"""The built-in Xatrobots teams, in offline matches."""

from collections import Counter

from twisted.trial.unittest import SynchronousTestCase

from xatro.bots.xatrobots import squad, strong
from xatro.bots.xatrobots.strong.army import Army
from xatro.bots.xatrobots.strong.crew import Crew
from xatro.games.xatrobots import Xatrobots
from xatro.practice.match import play_match


class Mortal:
    """A team whose background tasks can all be stopped, as a killed process's are."""

    def __init__(self, team):
        self._team, self.tasks = team, []

    def __getattr__(self, name):
        return getattr(self._team, name)

    def spawn(self, coroutine):
        self.tasks.append(self._team.spawn(coroutine))
        return self.tasks[-1]


def restarted(bot, seconds):
    async def play(team):
        first = Mortal(team)
        first.spawn(bot(first))
        await team.sleep(seconds)
        for task in first.tasks:
            task.cancel()
        await bot(team)

    return play


class Brawlers(Crew):
    async def _cut_portal(self, sight):
        return False


class Swarm(Army):
    def form_crew(self, bots, square):
        self.crews.append(crew := Brawlers(self, bots, square))
        self.team.spawn(self._serve(crew))


async def swarm(team):
    """Twelve armed bots that stay together, and only shoot what they meet."""
    bots = [await team.bot(f"bot{number}") for number in range(12)]
    await Swarm(team, await bots[0].view()).regroup(bots)
    await bots[0].waitForOutcome()


class TeamTests(SynchronousTestCase):
    def match(self, *bots, seed=0, **settings):
        result = play_match(Xatrobots, bots, seed=seed, settings={"teams": len(bots), **settings})
        self.assertEqual((result.failures, result.bugs), ({}, []))
        return result

    def test_alone_they_take_every_pylon_of_any_board(self):
        for bot in "squad", "strong":
            for columns, rows in (1, 1), (1, 5), (5, 1), (4, 3), (7, 6):
                result = self.match(bot, columns=columns, rows=rows)
                self.assertEqual(result.outcome.reason, "all-pylons", (bot, columns, rows))

    def test_they_need_no_rest_between_charges(self):
        for bot in "squad", "strong":
            work = dict.fromkeys(["charge_work", "unlock_work", "capture_work"], 200)
            result = self.match(bot, preset="hashrace", **work)
            self.assertEqual(result.outcome.reason, "all-pylons")

    def test_they_carry_on_after_a_restart_at_any_moment(self):
        for bot in squad.play, strong.play:
            for tenths in range(5, 50, 3):
                result = self.match(restarted(bot, tenths / 10), seed=tenths)
                self.assertEqual(result.outcome.reason, "all-pylons", (bot, tenths))

    def test_squad_beats_random(self):
        self.assertEqual(self.match("random", "squad").outcome.ranking[0], ("squad",))

    def test_strong_beats_squad_in_both_seatings(self):
        seatings = ("strong", "squad"), ("squad", "strong")
        results = [self.match(*bots, seed=seed) for seed in range(15) for bots in seatings]
        self.assertGreaterEqual(sum(r.outcome.ranking[0] == ("strong",) for r in results), 27)

    def test_strong_beats_a_swarm(self):
        seatings = ("strong", swarm), (swarm, "strong")
        results = [self.match(*bots, seed=seed) for seed in range(6) for bots in seatings]
        self.assertGreaterEqual(sum(r.outcome.ranking[0] == ("strong",) for r in results), 9)

    def test_strong_shoots_repairs_and_cuts_portals(self):
        seen = Counter()
        for seed in range(4):
            events = self.match("strong", "strong", seed=seed).world.log.events
            seen.update(getattr(event, "cause", type(event).__name__) for event in events)
        self.assertLessEqual({"shot", "portal", "BotHealed"}, set(seen))

    def test_they_come_back_from_a_wipe_out(self):
        for bot in squad.play, strong.play:

            async def play(team, bot=bot):
                captain = await team.bot("captain")
                await captain.waitForPhase("Captain")
                await captain.capture((0, 0), await team.solve(await captain.workToCapture((0, 0))))
                for command, *args in (
                    ("provisionCannon", "material1"),
                    ("shoot", "bot", "captain", 1),
                ):
                    await captain.charge(await team.solve(await captain.charger()))
                    await getattr(captain, command)(*args)
                self.assertEqual(await captain.phase(), "On-Deck")
                await bot(team)

            self.assertEqual(self.match(play, bot_health=1).outcome.reason, "all-pylons")

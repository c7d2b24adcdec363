"""Sound games pass, and the search is as wide and as repeatable as it says."""

from tests.guessing import Guessing, GuessingSettings, GuessingState
from tests.practice.check.case import CheckTestCase
from tests.practice.check.relay import Relay
from xatro.catalog import find_game, game_names
from xatro.engine import PublicEvent, Refusal, TurnGame
from xatro.practice.check import check_game, search


def spy():
    """A game, and the settings of each match that it was asked to start."""
    seen = []

    class Spy(Guessing):
        def on_start(self):
            seen.append(self.settings)
            super().on_start()

    return Spy, seen


class SearchTests(CheckTestCase):
    def test_turn_based_game(self):
        report = self.assertPasses(Guessing, matches=20)
        self.assertEqual(report.matches, 20)
        self.assertGreater(report.redraws, 100)
        self.assertIn("guessed", report.endings)

    def test_real_time_game(self):
        class Crowded(Relay):
            def on_join(self, bot):
                joined.add(bot.name)

        joined = set()
        report = self.assertPasses(Crowded)
        self.assertEqual(joined, {"captain", "bot1", "bot2"})
        self.assertEqual(report.unseen_events, [])

    def test_clock_is_run_out_when_time_is_up(self):
        report = self.assertPasses(Relay, seconds=0)
        self.assertEqual(list(report.endings), ["time-limit"])

    def test_settings_vary(self):
        game, seen = spy()
        self.assertPasses(game, matches=25)
        self.assertLessEqual({2, 3}, {settings.players for settings in seen})
        self.assertLessEqual({9, 1000}, {settings.highest for settings in seen})
        self.assertTrue(any(settings.turn_seconds for settings in seen))
        self.assertEqual({settings.rigged for settings in seen}, {None})

    def test_given_settings_hold_in_every_match(self):
        game, seen = spy()
        self.assertPasses(game, settings={"highest": 4, "players": 3})
        self.assertEqual({(settings.highest, settings.players) for settings in seen}, {(4, 3)})

    def test_bad_settings(self):
        refusal = self.assertRaises(Refusal, check_game, Guessing, settings={"players": 1})
        self.assertEqual(refusal.code, "bad-settings")

    def test_a_seed_repeats_the_search(self):
        game, _ = spy()
        first, again, other = (check_game(game, matches=4, seed=seed) for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_events_that_were_never_emitted_are_named(self):
        class Cheered(PublicEvent, frozen=True, tag="cheered"):
            pass

        class Quiet(Guessing):
            events = (*Guessing.events, Cheered)

        self.assertIn("not checked: cheered.", str(self.assertPasses(Quiet, matches=1)))


class Flashed(PublicEvent, frozen=True, tag="flashed"):
    pass


class RareEventTests(CheckTestCase):
    def test_a_leak_is_seen_that_lasts_only_while_a_rare_event_is_news(self):
        class Leaky(Guessing):
            events = (*Guessing.events, Flashed)

            def guess(self, number):
                if len(self.state.guessed) == 59:
                    self.emit(Flashed())
                return super().guess(number)

            def project(self, viewer):
                return {"numbers": self.state.numbers if len(self.state.guessed) == 60 else {}}

        self.patch(search, "SHRINK_SECONDS", 0)
        report = check_game(Leaky, matches=1, settings={"highest": 2_000})
        self.assertIn("no secret leaks", str(report))

    def test_settings_go_far_from_their_defaults(self):
        class Cards(GuessingSettings, frozen=True):
            health: int = 100
            hand: tuple[str, ...] = ()

            def __post_init__(self):
                if not set(self.hand) <= {"ace", "joker"}:
                    raise ValueError("no such card")

        class Shown(PublicEvent, frozen=True, tag="shown"):
            cards: tuple[str, ...]

        class Spy(Guessing, TurnGame[GuessingState, Cards]):
            events = (*Guessing.events, Shown)

            def on_start(self):
                seen.append(self.settings)
                self.emit(Shown(("ace", "joker", "not a card")))
                super().on_start()

        seen = []
        self.assertPasses(Spy, matches=30)
        self.assertIn({"ace", "joker"}, [set(settings.hand) for settings in seen])
        self.assertIn(5, [settings.health for settings in seen])


class InstalledGameTests(CheckTestCase):
    """One test for each installed game."""


def passes(name):
    return lambda self: self.assertPasses(find_game(name), matches=4)


for name in game_names():
    setattr(InstalledGameTests, f"test_{name}", passes(name))

"""A game that breaks a promise fails, with the shortest match that shows it."""

import random
from itertools import count
from typing import Any

from tests.guessing import Guessed, Guessing
from tests.practice.check.case import CheckTestCase
from tests.practice.check.relay import BatonMade, ClockStarted, Relay, Rested
from xatro.engine import Event, Game, NotYet, PublicEvent, Refusal
from xatro.practice.check import Promise


class Noted(PublicEvent, frozen=True, tag="noted"):
    note: Any = None
    amount: float = 0.0


def noting(note):
    """A game that emits `note(game)` before each guess."""

    class Noting(Guessing):
        events = (*Guessing.events, Noted)

        def guess(self, number):
            if number <= self.settings.highest:
                self.emit(note(self))
            return super().guess(number)

    return Noting


class StateTests(CheckTestCase):
    def test_refusal_that_changes_the_state(self):
        class Sloppy(Guessing):
            def guess(self, number):
                if number > self.settings.highest:
                    self.state.guessed.append(number)
                return super().guess(number)

        self.assertBreaks(Promise.REFUSAL, Sloppy, "too-high", "state.guessed[0]", moves=0)

    def test_refusal_after_an_event(self):
        class Sloppy(Guessing):
            def guess(self, number):
                self.emit(Guessed(self.mover, number))
                return super().guess(number)

        self.assertBreaks(Promise.NO_CRASH, Sloppy, "emitted events and then raised", moves=0)

    def test_wait_that_changes_the_state(self):
        class Sloppy(Relay):
            def rest(self):
                self.state.laps["idle"] = 1
                raise NotYet

        self.assertBreaks(Promise.REFUSAL, Sloppy, "rest()", "state.laps.idle")

    def test_view_that_changes_the_state(self):
        class Sloppy(Guessing):
            def project(self, viewer):
                self.state.guessed.sort()
                return {}

        self.assertBreaks(Promise.REFUSAL, Sloppy, "Looking at the match", moves=2)

    def test_handler_that_writes_to_the_state(self):
        class Direct(Guessing):
            def guess(self, number):
                right = super().guess(number)
                self.state.guessed.append(0)
                return right

        self.assertBreaks(Promise.REPLAY, Direct, "state.guessed[1] differs", moves=1)

    def test_state_that_shares_a_list_with_an_event(self):
        class Listed(PublicEvent, frozen=True, tag="listed"):
            guessed: list[int]

            def apply(self, state):
                state.guessed = self.guessed

        class Sharing(Guessing):
            events = (*Guessing.events, Listed)

            def on_create(self):
                self.emit(Listed([]))

        self.assertBreaks(Promise.REPLAY, Sharing, "share a list", moves=1)

    def test_event_that_changes_type_in_storage(self):
        game = noting(lambda game: Noted((1, 2)))
        self.assertBreaks(Promise.STORAGE, game, "Noted.note differs", "[1, 2]", moves=0)

    def test_int_in_a_float_field(self):
        game = noting(lambda game: Noted(amount=1))
        self.assertBreaks(Promise.STORAGE, game, "Noted.amount differs", "1.0", moves=0)

    def test_event_that_cannot_be_read_back(self):
        game = noting(lambda game: Noted(amount="much"))
        self.assertBreaks(Promise.STORAGE, game, "did not come back", moves=0)


class Unordered(Guessing):
    def legal_lines(self):
        return list(set(super().legal_lines()))


class RepeatTests(CheckTestCase):
    def test_order_of_a_set(self):
        self.assertBreaks(Promise.SEED, Unordered, "another process", "match.legal", moves=0)

    def test_the_random_module(self):
        game = noting(lambda game: Noted(random.randint(1, 2)))
        self.assertBreaks(Promise.SEED, game, "`random` module", moves=1)

    def test_a_generator_of_its_own(self):
        game = noting(lambda game: Noted(random.SystemRandom().random()))
        self.assertBreaks(Promise.SEED, game, "events[0].note differs", moves=1)

    def test_a_counter_outside_the_match(self):
        counter = count()
        game = noting(lambda game: Noted(next(counter)))
        self.assertBreaks(Promise.SEED, game, "second run", moves=1)

    def test_chance_drawn_while_applying(self):
        class Rolled(PublicEvent, frozen=True, tag="rolled"):
            def apply(self, state):
                state.guessed.append(random.SystemRandom().random())

        game = noting(lambda game: Rolled())
        game.events += (Rolled,)
        self.assertBreaks(Promise.REPLAY, game, "state.guessed[0] differs", moves=1)

    def test_memory_kept_on_the_game(self):
        def note(game):
            game.guesses = getattr(game, "guesses", 0) + 1
            return Noted(game.guesses)

        self.assertBreaks(Promise.SEED, noting(note), "keeps guesses on `self`", moves=2)


class LegalTests(CheckTestCase):
    def with_lines(self, change):
        class Listing(Guessing):
            def legal_lines(self):
                return change(super().legal_lines())

        return Listing

    def test_line_that_is_refused(self):
        game = self.with_lines(lambda lines: [*lines, "guess 0"])
        self.assertBreaks(Promise.LEGAL, game, "'guess 0'", "bad-arguments", moves=0)

    def test_no_line(self):
        self.assertBreaks(Promise.LEGAL, self.with_lines(lambda lines: []), "no lines", moves=0)

    def test_line_that_is_not_text(self):
        game = self.with_lines(lambda lines: [("guess", 1)])
        self.assertBreaks(Promise.LEGAL, game, "must be a string, not ('guess', 1)", moves=0)

    def test_repeated_line(self):
        game = self.with_lines(lambda lines: [*lines, "guess 2"])
        self.assertBreaks(Promise.LEGAL, game, "'guess 2' more than once", moves=0)


class CrashTests(CheckTestCase):
    def test_traceback_starts_in_the_game(self):
        class Buggy(Guessing):
            def guess(self, number):
                right = super().guess(number)
                return right / (3 - len(self.state.guessed))

        failure = self.assertBreaks(Promise.NO_CRASH, Buggy, "ZeroDivisionError", "return right /")
        self.assertLessEqual(len(failure.transcript), 6)
        self.assertNotIn("world.py", failure.detail)

    def test_garbled_line(self):
        class Trusting(Guessing):
            def parse(self, line):
                return "guess", [int(line.split()[1])]

        self.assertBreaks(Promise.NO_CRASH, Trusting, "calls play(", "in parse")

    def test_view_before_the_start(self):
        class Hasty(Guessing):
            def project(self, viewer):
                return {"first": self.state.teams[0]}

        failure = self.assertBreaks(Promise.NO_CRASH, Hasty, "The view for", "IndexError")
        self.assertEqual(len(failure.transcript), 1)

    def test_leaving_before_the_start(self):
        class Clingy(Guessing):
            def on_leave(self, team):
                del self.state.numbers[team]

        self.assertBreaks(Promise.NO_CRASH, Clingy, "resign()", "in on_leave")

    def test_missed_turn_under_a_setting_that_is_off_by_default(self):
        class Impatient(Guessing):
            def on_turn_missed(self):
                raise KeyError("late")

        self.assertBreaks(Promise.NO_CRASH, Impatient, "turn_seconds=", "timer fires", moves=0)

    def test_giving_up_with_three_seats(self):
        class Duel(Guessing):
            def forfeit(self, team, reason):
                [winner] = set(self.state.teams) - {team}
                self.win(winner, reason)

        self.assertBreaks(Promise.NO_CRASH, Duel, "players=", "in forfeit")

    def test_preset(self):
        class Small(Guessing):
            def on_create(self):
                assert self.settings.highest < 1000

        self.assertBreaks(Promise.NO_CRASH, Small, "preset=long")

    def test_wording_that_needs_an_absent_field(self):
        class Dealt(PublicEvent, frozen=True, tag="dealt"):
            says = "{team} was dealt a card."

        game = noting(lambda game: Dealt())
        game.events += (Dealt,)
        self.assertBreaks(Promise.NO_CRASH, game, "Describing", "KeyError", moves=1)


class PlainDataTests(CheckTestCase):
    def test_field_of_the_engines_is_replaced(self):
        class Clashing(Guessing):
            def project(self, viewer):
                return {"turn": "guessing"}

        class Repeating(Guessing):
            def project(self, viewer):
                return {"teams": tuple(self.state.teams)}

        self.assertBreaks(Promise.VIEW, Clashing, "the engine uses the name turn; rename it")
        self.assertPasses(Repeating, matches=1)

    def test_keys_that_json_would_change(self):
        class Keyed(Guessing):
            def project(self, viewer):
                return {"counts": dict.fromkeys(self.state.guessed, 1)}

        self.assertBreaks(Promise.PLAIN, Keyed, "view.counts has the key", moves=1)

    def test_set_in_a_view(self):
        class Bagged(Guessing):
            def project(self, viewer):
                return {"names": set(self.state.teams)}

        self.assertBreaks(Promise.PLAIN, Bagged, "view.names is a set")

    def test_infinite_reply(self):
        class Endless(Guessing):
            def guess(self, number):
                super().guess(number)
                return float("inf")

        self.assertBreaks(Promise.PLAIN, Endless, "reply is inf", moves=0)

    def test_name_that_breaks_the_picture(self):
        class Unescaped(Guessing):
            @classmethod
            def picture(cls, view):
                return f'<svg xmlns="http://www.w3.org/2000/svg">{" ".join(view["teams"])}</svg>'

        self.assertBreaks(Promise.PLAIN, Unescaped, "not XML", "irc:<B&b>")


class WakingTests(CheckTestCase):
    def test_phase_that_changes_in_silence(self):
        class RestedQuietly(Event, frozen=True, tag="rested-quietly"):
            bot: str
            apply = Rested.apply

        class Quiet(Relay):
            events = (*Relay.events, RestedQuietly)

            def on_rested(self, bot):
                self.emit(RestedQuietly(bot))

        self.assertBreaks(Promise.WAKING, Quiet, "from Resting to Ready", moves=2)

    def test_wait_that_ends_in_silence(self):
        class Clockwatching(Relay):
            def rest(self):
                if self.now < self.state.timers.get(("on_rested", self.actor.id), 1e9) - 0.17:
                    raise NotYet

        self.assertBreaks(Promise.WAKING, Clockwatching, "calls rest() and had to wait")

    def test_phase_that_is_not_declared(self):
        class Lost(Relay):
            def phase_of(self, bot):
                return "Limbo"

        self.assertBreaks(Promise.WAKING, Lost, "'Limbo'")


class EndingTests(CheckTestCase):
    def test_turn_that_never_passes(self):
        class Stuck(Guessing):
            def guess(self, number):
                self.emit(Guessed(self.mover, 1))

        self.assertBreaks(Promise.ENDS, Stuck, "No turn was counted", "more steps")

    def test_real_time_game_with_no_time_limit(self):
        class Timeless(Relay):
            def run(self, baton):
                raise Refusal("closed", "the track is closed")

            def on_start(self):
                self.emit = lambda event, emit=self.emit: event == ClockStarted() or emit(event)
                super().on_start()

        self.assertBreaks(Promise.ENDS, Timeless, "no timer ends the match")

    def test_real_time_game_that_only_play_can_end(self):
        class Timeless(Relay):
            def on_start(self):
                for team in self.state.teams:
                    self.emit(BatonMade(team, self.chance.token()))

        words, settings = "no timer ends the match", {"laps": 1}
        self.assertBreaks(Promise.ENDS, Timeless, words, moves=0, settings=settings)

    def test_no_turn_is_begun(self):
        class Forgetful(Guessing):
            def on_start(self):
                pass

        self.assertBreaks(Promise.ENDS, Forgetful, "No turn was ever begun", "super()", moves=0)

    def test_sample_calls_that_are_all_refused(self):
        class Misspelt(Relay):
            def sample_call(self, random):
                return "rnu", []

        self.assertBreaks(Promise.SAMPLES, Misspelt, "No call", "there is no command 'rnu'")

    def test_real_time_game_with_no_sample_calls(self):
        class Mute(Relay):
            sample_call = Game.sample_call

        self.assertBreaks(Promise.ENDS, Mute, "needs `sample_call`", moves=0)

    def test_ranking_that_forgets_the_losers(self):
        class Proud(Guessing):
            def win(self, team, reason):
                self.finish(reason, [[team]])

        self.assertBreaks(Promise.ENDS, Proud, "but it ranks")

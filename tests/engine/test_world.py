from math import inf

from tests.guessing import Guessed, Guessing, GuessingSettings
from tests.practice.check.relay import Relay
from tests.table import RulesTestCase, Table
from xatro.engine import PUBLIC, GameBug, Miss, NotYet, PublicEvent, Refusal, World


def table_where_guess(does):
    """A match whose `guess` emits its event and then `does(game)`."""

    class Variant(Guessing):
        def guess(self, number):
            self.emit(Guessed(self.mover, number))
            return does(self)

    return Table(Variant)


def raising(error):
    def does(game):
        raise error

    return does


class SeatingTests(RulesTestCase):
    def assertJoinRefused(self, code, world, team, name="captain"):
        self.assertEqual(self.assertRaises(Refusal, world.join, 0, team, name).code, code)

    def reserved(self):
        world = World(Guessing, GuessingSettings(), b"seed", reserved=["red", "blue"])
        world.create()
        return world

    def test_match_starts_when_it_is_full(self):
        table = Table(Guessing, ["red"])
        self.assertEqual((table.state.started, table.call("red", "phase")), (False, "Waiting"))
        table.join("blue")
        self.assertEqual((table.state.started, table.call("red", "phase")), (True, "Turn"))

    def test_joining_again_gives_the_same_bot_even_after_the_end(self):
        table = Table(Guessing)
        table.call("red", "resign")
        length = len(table.world.log)
        self.assertEqual(table.join("red", "CAPTAIN"), table.bot("red"))
        self.assertEqual(len(table.world.log), length)

    def test_no_room(self):
        table = Table(Guessing)
        self.assertJoinRefused("match-full", table.world, "green")
        self.assertJoinRefused("team-full", table.world, "red", "second")
        table.call("red", "resign")
        self.assertJoinRefused("match-over", table.world, "green")

    def test_later_bots_join_unseen_by_rivals(self):
        table = Table(Relay)
        before = table.told("blue"), table.call("blue", "view")
        table.join("red", "jim")
        self.assertEqual((table.told("blue"), table.call("blue", "view")), before)

    def test_leaving_gives_the_seat_back(self):
        table = Table(Guessing, ["red"])
        red = table.bot("red")
        table.call("red", "resign")
        self.assertEqual(table.world.phase(red), "Over")
        table.join("blue")
        table.join("green")
        self.assertEqual((table.state.teams, table.state.outcome), (["blue", "green"], None))

    def test_reserved_seats_keep_their_order(self):
        world = self.reserved()
        self.assertJoinRefused("seats-reserved", world, "green")
        world.join(0, "blue", "captain")
        world.join(0, "red", "captain")
        self.assertEqual(world.state.teams, ["red", "blue"])

    def test_giving_up_a_reserved_seat_loses(self):
        world = self.reserved()
        world.forfeit(0, "red", "absent")
        self.assertEqual(
            world.state.outcome.plain(), {"ranking": [["blue"], ["red"]], "reason": "absent"}
        )


class StepTests(RulesTestCase):
    def assertUndone(self, table):
        before = repr(table.state), table.world.log.digest()
        bug = self.assertRaises(GameBug, table.play, "guess 1")
        self.assertEqual((repr(table.state), table.world.log.digest()), before)
        self.assertEqual(table.call("red", "phase"), "Turn")
        return bug

    def test_phase_is_checked_before_arguments(self):
        table = Table(Guessing)
        sentence = self.assertRefused("wrong-phase", table, "blue", "guess", "x")
        self.assertIn("guess needs Turn; you are Waiting", sentence)
        self.assertRefused("bad-arguments", table, "red", "guess", "x")

    def test_only_declared_commands_can_be_called(self):
        table = Table(Guessing)
        for name in ("win", "emit", "__init__", "on_start", ""):
            self.assertIn("guess", self.assertRefused("unknown-command", table, "red", name))

    def test_crash_is_undone(self):
        bug = self.assertUndone(table_where_guess(raising(KeyError("oops"))))
        self.assertIsInstance(bug.__cause__, KeyError)

    def test_refusing_or_waiting_after_an_event_is_a_crash(self):
        for error in (Refusal("late", "too late"), NotYet()):
            self.assertIn("emitted", str(self.assertUndone(table_where_guess(raising(error)))))

    def test_unlisted_event_is_a_crash(self):
        class Stray(PublicEvent, frozen=True, tag="stray"):
            pass

        bug = self.assertUndone(table_where_guess(lambda game: game.emit(Stray())))
        self.assertIn("Stray is not listed", str(bug.__cause__))

    def test_event_after_the_end_is_a_crash(self):
        self.assertUndone(
            table_where_guess(lambda game: (game.finish("done"), game.emit(Guessed("red", 1))))
        )

    def test_reply_that_is_not_data_is_a_crash(self):
        self.assertUndone(table_where_guess(lambda game: object()))

    def test_a_miss_keeps_its_events(self):
        table = table_where_guess(raising(Miss("missed", "nothing there")))
        self.assertRaises(Miss, table.play, "guess 4")
        self.assertEqual(table.state.guessed, [4])

    def test_replies_and_snapshots_share_nothing_with_the_state(self):
        table = Table(Guessing)
        table.call("red", "view")["guessed"].append(1)
        table.world.snapshot(PUBLIC)["teams"].clear()
        self.assertEqual((table.state.guessed, table.state.teams), ([], ["red", "blue"]))

    def test_refusals_use_up_no_chance_and_each_step_draws_afresh(self):
        plain, refused = (table_where_guess(lambda game: game.chance.token()) for _ in range(2))
        self.assertRefused("bad-arguments", refused, "red", "guess", 0)
        token = plain.play("guess 1")
        self.assertEqual(refused.play("guess 1"), token)
        self.assertNotEqual(plain.play("guess 1"), token)

    def test_time_never_runs_back_and_stops_at_the_end(self):
        table = Table(Guessing)
        red, world = table.bot("red"), table.world
        self.assertEqual([world.call(now, red, "view")["clock"] for now in (5, 3)], [5, 5])
        world.abort(6, "void")
        self.assertEqual(world.call(9, red, "view")["clock"], 6)
        self.assertEqual(world.call(9, red, "outcome"), {"ranking": [], "reason": "void"})

    def test_replay_needs_no_seed(self):
        table = Table(Guessing, rigged=9)
        table.wait(2)
        table.play("guess 1", "guess 2")
        copy = World(Guessing, table.world.settings)
        for at, event in zip(table.world.log.times, table.world.log.events, strict=True):
            copy.replay(at, [event])
        self.assertEqual(copy.state, table.state)

    def test_rewind(self):
        table = Table(Guessing, rigged=9)
        length, state, told = len(table.world.log), repr(table.state), table.told()
        table.wait(1)
        table.play("guess 9")
        table.world.rewind(length)
        self.assertEqual((repr(table.state), table.told()), (state, told))


class TimerTests(RulesTestCase):
    def run_lap(self, table, team):
        table.call(team, "run", table.call(team, "baton"))

    def test_timers_fire_in_order_at_the_time_that_they_were_due(self):
        table = Table(Relay)
        self.run_lap(table, "blue")
        table.wait(0.05)
        self.run_lap(table, "red")
        table.wait(100)
        log = table.world.log
        self.assertEqual(log.times[-3:], [0.2, 0.25, 5.0])
        self.assertEqual(
            [event.bot for event in log.events[-3:-1]], ["blue/captain", "red/captain"]
        )

    def test_the_end_clears_every_timer(self):
        table = Table(Relay)
        table.call("red", "resign")
        self.assertEqual(table.world.next_due(), inf)

    def test_timer_that_stays_due_or_refuses_is_a_crash(self):
        for on_time_up, words in [
            (lambda game: None, "emitted nothing that clears it"),
            (raising(Refusal("no", "no")), "has nobody to refuse"),
        ]:
            table = Table(type("Variant", (Relay,), {"on_time_up": on_time_up}))
            self.assertIn(words, str(self.assertRaises(GameBug, table.wait, 10).__cause__))

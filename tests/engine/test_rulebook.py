import msgspec
from twisted.trial.unittest import SynchronousTestCase

from tests.guessing import Guessing, GuessingSettings, GuessingState, ITurn
from tests.table import Table
from xatro.engine import BadGame, Game, IPhase, Private, PublicEvent, rulebook


class RulebookTests(SynchronousTestCase):
    def test_declarations_are_read_through_subclasses(self):
        class Variant(Guessing):
            """Guess
            again.

            More."""

        rules = rulebook(Variant)
        self.assertEqual((rules.state_type, rules.settings_type), (GuessingState, GuessingSettings))
        self.assertEqual((rules.title, rules.summary), ("guessing", "Guess again."))
        self.assertEqual(list(rules.phases), ["Turn", "Waiting", "Over"])
        self.assertEqual(rules.seats(GuessingSettings(players=5)), 5)

    def test_events_come_back_from_storage(self):
        table = Table(Guessing, rigged=1)
        table.play("guess 2", "guess 1")
        events = table.world.log.events
        self.assertEqual(rulebook(Guessing).decode_events(msgspec.json.encode(events)), events)

    def test_events_are_worded(self):
        table = Table(Guessing, rigged=1)
        table.play("guess 1")
        lines = list(filter(None, map(rulebook(Guessing).describe, table.told())))
        self.assertEqual(lines[-2:], ["red guessed 1.", "The match ended: red wins (guessed)."])


class BadGameTests(SynchronousTestCase):
    def assertBad(self, words, base=Guessing, **attributes):
        game = type("Broken", (base,), attributes)
        self.assertIn(words, str(self.assertRaises(BadGame, rulebook, game)))

    def test_missing_attributes(self):
        self.assertBad("Broken needs a class attribute `name`", Game)
        self.assertBad("`phases`", Game, name="broken")
        self.assertBad("must name its State", Game, name="broken", phases={"Turn": ITurn})

    def test_missing_handler(self):
        self.assertBad("Broken has no handler for guess(number: int) -> bool", guess=None)

    def test_missing_handler_of_a_command_that_every_phase_offers(self):
        class ITalk(IPhase):
            def say(words: str) -> None: ...

        self.assertBad("no handler for say", always=(*Guessing.always, ITalk))

    def test_command_with_a_name_of_the_engines(self):
        class IFinishing(IPhase):
            def finish() -> None: ...

        class IEnding(IPhase):
            def end_turn() -> None: ...

        self.assertBad("the engine uses the name finish", phases={"Turn": IFinishing})
        self.assertBad("the engine uses the name end_turn", phases={"Turn": IEnding})

    def test_bad_events(self):
        class Nameless(PublicEvent, frozen=True):
            pass

        class Twin(PublicEvent, frozen=True, tag="team-joined"):
            pass

        class Timed(PublicEvent, frozen=True, tag="timed"):
            at: float

        class Ownerless(PublicEvent, frozen=True, tag="ownerless"):
            card: Private[int]

        class Renamed(PublicEvent, frozen=True, tag="renamed", rename="camel"):
            team: str
            top_card: Private[int]

        for event, words in [
            (Nameless, "Nameless needs a stored name"),
            (Twin, "Twin and TeamJoined are both 'team-joined'"),
            (Timed, "no field named cursor or at"),
            (Ownerless, "needs a `team` field"),
            (Renamed, "may not rename a field that is marked"),
        ]:
            self.assertBad(words, events=(event,))

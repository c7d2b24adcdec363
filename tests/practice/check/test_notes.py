"""What may be a fault, or was not checked, is said beside the verdict."""

from typing import ClassVar

from tests.guessing import Guessing, GuessingSettings, GuessingState, NumberDealt
from tests.practice.check.case import CheckTestCase
from tests.practice.check.relay import Relay
from xatro.engine import Game, PublicEvent, TurnGame, svg
from xatro.practice.check import check_game


class Announced(PublicEvent, frozen=True, tag="announced"):
    team: str
    number: int
    says = "{team} has {number}."
    apply = NumberDealt.apply


class Announcing(Guessing):
    events = (*Guessing.events, Announced)

    def on_start(self):
        for team in self.state.teams:
            self.emit(Announced(team, self.chance.randint(1, self.settings.highest)))
        TurnGame.on_start(self)


class NoteTests(CheckTestCase):
    def assertNoted(self, game, *notes):
        report = check_game(game, matches=3)
        self.assertEqual(len(report.notes), len(notes), str(report))
        for note in notes:
            self.assertIn(note, str(report))
        return report

    def test_sound_games_have_none(self):
        class Timed(Relay):
            def on_late(self):
                pass

        self.assertNoted(Guessing)
        self.assertNoted(Timed)

    def test_secret_that_an_events_wording_tells(self):
        self.assertNoted(Announcing, "Everyone is told Announced.number, though `redraw`")

    def test_no_secret_was_checked(self):
        class Open(Announcing):
            redraw = Game.redraw

        class Idle(Guessing):
            def redraw(self, viewer, random):
                pass

        self.assertNoted(Open, "No secret was checked: the game has no `redraw`.")
        self.assertNoted(Idle, "No secret was checked: `redraw` never changed the state.")

    def test_near_miss_of_a_hook(self):
        class Cheered(PublicEvent, frozen=True, tag="cheered"):
            def appyl(self, state):
                pass

        class Misspelt(Guessing):
            events = (*Guessing.events, Cheered)

            def on_creat(self):
                pass

        self.assertNoted(
            Misspelt,
            "Misspelt.on_creat. Did you mean `on_create`?",
            "Cheered.appyl. Did you mean `apply`?",
        )

    def test_field_with_no_type_is_named_beside_the_failure(self):
        class Untyped(GuessingState):
            cups = []
            sides: ClassVar[int] = 6
            FACES = (1, 2)

        class Poured(PublicEvent, frozen=True, tag="poured"):
            def apply(self, state):
                state.cups.append(1)
                state.guessed.append(len(state.cups))

        class Sharing(Guessing, TurnGame[Untyped, GuessingSettings]):
            events = (*Guessing.events, Poured)

            def on_create(self):
                self.emit(Poured())

        self.assertIsNotNone(self.assertNoted(Sharing, "Untyped.cups has no type").failure)

    def test_shape_whose_line_is_never_legal(self):
        class Drawn(Guessing):
            @classmethod
            def picture(cls, view):
                lines = "guess 1", "guess 99999", "geuss 1"
                return svg.document(9, 9, [svg.element("rect", data_line=line) for line in lines])

        self.assertNoted(Drawn, "was never shown: 'geuss 1'.")

    def test_turn_based_samples_that_are_all_refused(self):
        class Misspelt(Guessing):
            def sample_call(self, random):
                return "tlak", []

        report = check_game(Misspelt, matches=3, settings={"highest": 50})
        self.assertIsNone(report.failure)
        self.assertRegex(str(report), "No call of `sample_call` was accepted.*'tlak'")

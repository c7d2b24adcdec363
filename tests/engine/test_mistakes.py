"""An author's common slips are refused in words that show the right form."""

from twisted.trial.unittest import SynchronousTestCase

from tests.engine.test_world import table_where_guess
from tests.guessing import NumberDealt
from tests.practice.check.relay import Relay
from tests.table import Table
from xatro.engine import BadGame, GameBug, IPhase
from xatro.engine.commands import commands_of


class MistakeTests(SynchronousTestCase):
    def test_a_name_where_a_list_belongs(self):
        for does, form in [
            (lambda game: game.finish("score", ["red", "blue"]), "[[first], [second, tied]]"),
            (lambda game: game.finish("score", "red"), "[[first], [second, tied]]"),
            (lambda game: game.eliminate("red", "lost"), "eliminate([team], reason)"),
            (lambda game: game.set_order("red"), "set_order([first, second])"),
        ]:
            bug = self.assertRaises(GameBug, table_where_guess(does).play, "guess 1")
            self.assertIn(form, str(bug.__cause__))

    def test_a_timers_key_without_its_comma(self):
        table = Table(Relay)
        table.state.timers["on_time_up"] = 1.0
        bug = self.assertRaises(GameBug, table.wait, 2)
        self.assertIn('timers["on_time_up",]', str(bug.__cause__))

    def test_wording_that_uses_a_secret(self):
        class Told(NumberDealt, frozen=True, tag="told"):
            says = "{team} has {number}."

        self.assertEqual(Told.describe({"team": "red", "number": 3}), "red has 3.")
        [note] = self.assertRaises(KeyError, Told.describe, {"team": "red"}).__notes__
        self.assertRegex(note, "Told.says may not use number.*override `describe")

    def test_self_in_an_interface_gets_one_instruction(self):
        class ISelfish(IPhase):
            def move(self) -> None: ...

        class IUntyped(IPhase):
            def move(steps) -> None: ...

        for interface, words in [
            (ISelfish, "move: an interface's methods take no self; remove it"),
            (IUntyped, "move: give steps a type"),
        ]:
            self.assertEqual(str(self.assertRaises(BadGame, commands_of, interface)), words)

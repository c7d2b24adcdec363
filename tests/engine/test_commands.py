from typing import Annotated, Literal

from msgspec import Meta
from twisted.trial.unittest import SynchronousTestCase
from zope.interface import Attribute, Interface

from xatro.engine import BadGame, IPhase, Refusal, commands_of


class IWalking(IPhase):
    def move(square: tuple[int, int], steps: Annotated[int, Meta(ge=1, le=6)] = 1) -> None:
        """Walk.

        Mind the holes.
        """

    def pass_() -> None:
        """Do nothing."""


class ITalking(IWalking):
    def unlock(solution: bytes) -> bool:
        """Try a lock."""

    def greet(*names: str) -> list[str]:
        """Say hello."""

    def aim(team: str, row: int, how: Literal["high", "low"] = "low") -> None:
        """Take aim."""


COMMANDS = commands_of(ITalking)


class DeclarationTests(SynchronousTestCase):
    def test_inherited_commands_come_first(self):
        self.assertEqual(list(COMMANDS), ["move", "pass", "unlock", "greet", "aim"])

    def test_trailing_underscore_is_only_the_methods(self):
        self.assertEqual((COMMANDS["pass"].name, COMMANDS["pass"].method), ("pass", "pass_"))

    def test_signature_and_help(self):
        move = COMMANDS["move"]
        self.assertEqual(move.signature, "move(square: tuple[int, int], steps: int = 1) -> None")
        self.assertEqual(move.help, "Walk.\n\nMind the holes.")
        self.assertEqual(COMMANDS["greet"].signature, "greet(*names: str) -> list[str]")

    def test_bad_declarations(self):
        class ISelfish(IPhase):
            def move(self): ...

        class IMixed(IPhase):
            def move(first: int, *rest: int): ...

        class IData(IPhase):
            score = Attribute("Not a method.")

        class IPlain(Interface):
            def move(): ...

        for interface, words in [
            (ISelfish, "take no self"),
            (IMixed, "cannot be mixed"),
            (IData, "IData.score must be a method"),
            (IPlain, "must extend xatro.engine.IPhase"),
        ]:
            self.assertIn(words, str(self.assertRaises(BadGame, commands_of, interface)))


class ArgumentTests(SynchronousTestCase):
    def check(self, name, /, *args, **kwargs):
        return list(COMMANDS[name].check(args, kwargs))

    def assertBad(self, cause, name, /, *args, **kwargs):
        refusal = self.assertRaises(Refusal, self.check, name, *args, **kwargs)
        self.assertEqual(refusal.code, "bad-arguments")
        self.assertIn(cause, refusal.sentence)
        return refusal.sentence

    def test_list_is_a_tuple_and_defaults_are_filled(self):
        self.assertEqual(self.check("move", [1, 2]), [(1, 2), 1])

    def test_keywords_are_put_in_order(self):
        self.assertEqual(self.check("move", steps=3, square=(0, 0)), [(0, 0), 3])

    def test_text_is_its_utf8_bytes_and_never_base64(self):
        self.assertEqual(self.check("unlock", "é"), ["é".encode()])
        self.assertEqual(self.check("unlock", "abcd"), [b"abcd"])

    def test_any_number_of_arguments(self):
        self.assertEqual(self.check("greet"), [])
        self.assertEqual(self.check("greet", "a", "b"), ["a", "b"])
        self.assertBad("names must be str, not 3", "greet", "a", 3)
        self.assertBad("is not one of its arguments", "greet", names="a")

    def test_wrong_count(self):
        self.assertBad("square is missing", "move")
        self.assertBad("at most 2, and was given 3", "move", (0, 0), 1, 1)
        self.assertBad("at most 0", "pass", None)

    def test_wrong_keyword(self):
        self.assertBad("'square' was given twice", "move", (0, 0), square=(0, 0))
        self.assertBad("'speed' is not one", "move", (0, 0), speed=2)

    def test_only_an_int_is_an_int(self):
        for value in (True, 1.0, "1", None, float("nan"), 0, 7, 10**100):
            self.assertBad("steps must be int from 1 to 6, not", "move", (0, 0), value)

    def test_wrong_shape_or_word(self):
        for value in ((1,), (1, 2, 3), "12", {1: 2}, (1, True)):
            self.assertBad("square must be tuple[int, int]", "move", value)
        self.assertBad("how must be 'high' | 'low', not 'up'", "aim", "red", 1, "up")

    def test_refusal_quotes_input_briefly_and_safely(self):
        sentence = self.assertBad("square must be", "move", "\x1b[2J\n" * 10_000)
        self.assertTrue(sentence.isprintable())
        self.assertLess(len(sentence), 200)

    def test_digits_are_read_as_a_number_unless_text_is_wanted(self):
        self.assertEqual(COMMANDS["aim"].read(["007", "-3", "low", "4"]), ["007", -3, "low", 4])
        self.assertEqual(COMMANDS["greet"].read(["1", "2"]), ["1", "2"])
        self.assertEqual(COMMANDS["move"].read(["²", "--1"]), ["²", "--1"])

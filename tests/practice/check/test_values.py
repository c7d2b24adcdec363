from msgspec import Struct
from twisted.trial.unittest import SynchronousTestCase

from xatro.practice.check.values import clone, contrast, unplain


class Board(Struct):
    rows: list = []
    first: list = []

    def __post_init__(self):
        self.rows = [[0], [0]]
        self.first = self.rows[0]


class Pawn:
    def __init__(self, square):
        self.square = square


class ValueTests(SynchronousTestCase):
    def test_clone_keeps_sharing_within_and_shares_nothing_without(self):
        board = Board()
        board.rows[1][0] = 5
        copy = clone(board, {})
        copy.first[0] = 7
        self.assertEqual((board.rows, copy.rows), ([[0], [5]], [[7], [5]]))

    def test_plain_objects_are_compared_by_their_attributes(self):
        pawns = {"red": Pawn(1)}
        copy = clone(pawns, {})
        self.assertIsNone(contrast("state", pawns, copy, ("a", "b"), strict=True))
        copy["red"].square = 2
        self.assertIn("state.red.square differs", contrast("state", pawns, copy, ("a", "b")))

    def test_long_texts_are_shown_where_they_part(self):
        found = contrast("text", "x" * 5000 + "one", "x" * 5000 + "two", ("a", "b"))
        self.assertIn("xone", found)
        self.assertLess(len(found), 300)

    def test_plain_data(self):
        self.assertIsNone(unplain({"a": [None, True, 2**160, 0.5, b"", ("x",)]}))
        for value in (2**448, float("nan"), {(0, 1): 2}, Pawn(1)):
            self.assertEqual(unplain({"a": [0, value]})[0], ("a", 1))

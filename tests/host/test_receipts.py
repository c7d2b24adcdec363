from math import inf, nan

from twisted.trial.unittest import SynchronousTestCase

from xatro.engine import Miss
from xatro.host.receipts import read_receipt, write_receipt


class Receipts(SynchronousTestCase):
    def test_plain_data_comes_back_as_it_was(self):
        answer = {"n": b"\xff", "G": 2**160, 3: [(), (1,), None, True, "inf", inf, -inf, nan]}
        self.assertEqual(repr(read_receipt(write_receipt(answer))), repr(answer))

    def test_a_miss_comes_back_as_a_refusal(self):
        self.assertEqual(str(read_receipt(write_receipt(Miss("missed", "why")))), "missed: why")

from concurrent.futures import Future
from hashlib import sha1
from importlib.util import find_spec
from itertools import islice, product
from unittest import skipUnless

from twisted.trial.unittest import SynchronousTestCase

from xatro.client import work


def missing_extra():
    loading = Future()
    loading.set_exception(ModuleNotFoundError("numba"))
    return loading


def goal_for(hashes):
    return work.read_work((b"", 10, 10 * hashes))[1]


class Solving(SynchronousTestCase):
    def test_a_solution_beats_the_goal_whatever_the_nonces_length(self):
        for length in (0, 1, 24, 41, 100):
            nonce, goal = b"n" * length, goal_for(3000)
            self.assertGreater(int(sha1(nonce + work.solve(nonce, goal)).hexdigest(), 16), goal)

    def test_hard_work_rests_while_the_extra_loads_and_goes_on_if_that_fails(self):
        loading, hashed, goal = Future(), [], goal_for(40_000)
        self.patch(work, "_load_lanes", lambda: loading)
        self.patch(work, "sha1", lambda text: hashed.append(text) or sha1(text))
        searching = work.search(b"n", goal)
        self.assertEqual((list(islice(searching, 3)), hashed), ([None] * 3, []))
        loading.set_exception(ImportError())
        self.assertGreater(int(sha1(b"n" + next(filter(None, searching))).hexdigest(), 16), goal)

    def test_easy_work_does_not_load_the_extra(self):
        self.patch(work, "_load_lanes", self.fail)
        goal = goal_for(3000)
        self.assertGreater(int(sha1(b"n" + work.solve(b"n", goal)).hexdigest(), 16), goal)

    def test_work_with_no_solution_is_an_error(self):
        self.assertRaises(ValueError, work.read_work, (b"n", 0, 100))


@skipUnless(find_spec("numba"), "the fast extra is not installed")
class Fast(SynchronousTestCase):
    def setUp(self):
        self.lanes = work._load_lanes().result()

    def test_the_sieve_agrees_with_hashlib_to_the_bit(self):
        for prefix in (b"", b"four", bytes(range(200, 248))):
            endings = (b"c" + bytes(end) for end in product(b"abcdefghijklmnop", repeat=3))
            hashes = [int(sha1(prefix + ending).hexdigest(), 16) for ending in endings]
            best = max(hashes)
            place = hashes.index(best)
            skipped = self.lanes.sieve(prefix, best - 1)(2 * 4096)
            self.assertEqual(skipped, place - place % self.lanes.LANES)
            self.assertEqual(self.lanes.sieve(prefix, best + 2**128)(2 * 4096), 4096)

    def test_it_finds_the_same_solutions(self):
        nonces, goal = [b"%d" % n * n for n in range(1, 7)], goal_for(150_000)
        fast = [work.solve(nonce, goal) for nonce in nonces]
        self.assertTrue([solution for solution in fast if b"00000000" not in solution])
        self.patch(work, "_load_lanes", missing_extra)
        self.assertEqual([work.solve(nonce, goal) for nonce in nonces], fast)

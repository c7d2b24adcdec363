from collections import Counter

from twisted.trial.unittest import SynchronousTestCase

from xatro.engine import Chance, derive_seed


class ChanceTests(SynchronousTestCase):
    def test_stream_is_fixed_by_seed_and_step(self):
        tokens = [Chance(seed, step).token() for seed in (b"a", b"b") for step in (1, 2)]
        self.assertEqual(len(set(tokens)), 4)
        self.assertEqual(Chance(b"a", 1).token(), tokens[0])
        self.assertRegex(tokens[0], r"^[0-9a-f]{24}$")

    def test_bits_are_one_stream_however_they_are_drawn(self):
        chance = Chance(b"a", 0)
        pieces = sum(chance.getrandbits(100) << 100 * n for n in range(20))
        self.assertEqual(pieces, Chance(b"a", 0).getrandbits(2000))
        self.assertNotEqual(pieces % 2**512, (pieces >> 512) % 2**512)

    def test_every_method_draws_on_the_keyed_stream(self):
        def draws(chance):
            deck = list(range(52))
            chance.shuffle(deck)
            return [
                deck,
                chance.random(),
                chance.gauss(),
                chance.randbytes(8),
                chance.choices(deck, k=9),
            ]

        one, again, other = (draws(Chance(seed, 0)) for seed in (b"a", b"a", b"b"))
        self.assertEqual(one, again)
        for ours, theirs in zip(one, other, strict=True):
            self.assertNotEqual(ours, theirs)

    def test_first_draws_of_successive_steps_are_even(self):
        rolls = Counter(Chance(b"a", step).randint(1, 6) for step in range(6000))
        self.assertEqual(sorted(rolls), [1, 2, 3, 4, 5, 6])
        self.assertLess(sum((n - 1000) ** 2 / 1000 for n in rolls.values()), 20.5)  # p = 0.001

    def test_no_reseeding(self):
        self.assertRaises(TypeError, Chance(b"a", 0).seed, 1)

    def test_derived_seeds_differ(self):
        seeds = [
            derive_seed(seed, purpose) for seed in (1, 2, b"1") for purpose in ("match", "red")
        ]
        self.assertEqual(len(set(seeds)), 6)

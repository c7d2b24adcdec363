"""Our Banana and Jelly against Twisted's own."""

from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.internet.testing import StringTransport
from twisted.spread import banana, jelly
from twisted.trial.unittest import SynchronousTestCase

from xatro.wire.banana import LIST, Violation, opening, string, token, word
from xatro.wire.decoding import Bounds, Decoder
from xatro.wire.encoding import encode
from xatro.wire.jelly import Opaque

BOUNDS = Bounds(bytes=100_000, items=5_000)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

atoms = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(2**200), 2**200),
    st.sampled_from([2**31 - 1, 2**31, -(2**31), -(2**31) - 1, 127, 128, 1023, 1024]),
    st.floats(),
    st.text(),
    st.binary(),
    st.sampled_from([b"list", b"None", b"message", b"unicode"]),
)
values = st.recursive(
    atoms,
    lambda inner: st.one_of(
        st.lists(inner, max_size=5),
        st.lists(inner, max_size=5).map(tuple),
        st.dictionaries(st.text(max_size=3) | st.integers(), inner, max_size=5),
        inner.map(lambda shared: [shared, (shared,)]),
    ),
    max_leaves=12,
)


def stock_banana():
    protocol = banana.Banana()
    protocol.makeConnection(StringTransport())
    protocol._selectDialect(b"pb")
    return protocol


def stock_encode(value):
    """A message that holds just this value."""
    protocol = stock_banana()
    protocol.sendEncoded([jelly.jelly(value)])
    return protocol.transport.value()


def stock_decode(data):
    protocol, expressions = stock_banana(), []
    protocol.expressionReceived = expressions.append
    protocol.dataReceived(data)
    return [jelly.unjelly(expression) for expression in expressions]


def decode(*chunks):
    decoder, found = Decoder(BOUNDS), []
    for chunk in chunks:
        decoder.feed(chunk)
        while (message := decoder.next(str)) is not None:
            found += message if type(message) is list else [message]
    return found


class Agreement(SynchronousTestCase):
    # Compared by repr, which tells 1 from True, and NaN is equal to itself.

    @seeded
    @given(values)
    def test_we_read_what_twisted_writes_split_at_any_byte(self, value):
        data = stock_encode(value) * 2
        for cut in range(len(data) // 2 + 2):
            self.assertEqual(repr(decode(data[:cut], data[cut:])), repr([value, value]), cut)
        self.assertEqual(repr(decode(*(bytes([byte]) for byte in data))), repr([value, value]))

    @seeded
    @given(values)
    def test_twisted_reads_what_we_write(self, value):
        self.assertEqual(repr(stock_decode(encode(value))), repr([value]))

    @seeded
    @given(values, st.integers(1, 9))
    def test_bytes_may_be_fed_faster_than_they_are_read(self, value, size):
        data, decoder, found = stock_encode(value) * 3, Decoder(BOUNDS), []
        for count, start in enumerate(range(0, len(data), size)):
            decoder.feed(data[start : start + size])
            if count % 3 == 0:
                found.append(decoder.next(str))
        found += [decoder.next(str) for _ in range(4)]
        read = [value for (value,) in filter(None, found)]
        self.assertEqual(repr(read), repr([value] * 3))

    @seeded
    @given(st.lists(st.binary(max_size=4) | values.map(stock_encode), max_size=4))
    def test_noise_is_read_or_is_a_violation(self, pieces):
        try:
            self.assertIsInstance(decode(*(piece[len(piece) // 3 :] for piece in pieces)), list)
        except Violation as violation:
            self.assertTrue(str(violation))


class Lookalikes(SynchronousTestCase):
    def test_a_dictionary_entry_that_looks_like_a_str(self):
        value = [{b"unicode": b"ab"}, [b"unicode", b"ab"], "ab"]
        self.assertEqual(decode(stock_encode(value)), [value])

    def test_a_dictionary_key_that_names_a_type(self):
        value = {b"tuple": 1, b"dictionary": {b"list": ()}, b"None": None}
        self.assertEqual(decode(stock_encode(value)), [value])

    def test_a_type_spelt_out_instead_of_by_its_number(self):
        entry = opening(2) + string(b"tuple") + encode(1)
        for head in word, string:
            data = opening(1) + opening(2) + head(b"dictionary") + entry
            self.assertEqual(decode(data), [{b"tuple": 1}])

    def test_equal_values_of_different_types_stay_apart(self):
        value = [{1: 1}, {True: True}, {1.0: 1.0}, {"1": "1"}, 0, False, 0.0]
        self.assertEqual(repr(stock_decode(encode(value))), repr([value]))

    def test_a_subclass_goes_as_its_plain_base(self):
        for value in "a", 7, 0.5, b"a", (1,), [1], {"a": 1}:
            self.assertEqual(encode(type("Sub", (type(value),), {})(value)), encode(value))


class Bounded(SynchronousTestCase):
    def assertViolation(self, words, data):
        self.assertIn(words, str(self.assertRaises(Violation, decode, data)))

    def test_a_long_list_is_refused_at_its_heading(self):
        self.assertViolation("5,000 items", token(5_001, LIST))

    def test_a_long_string_is_refused_at_its_heading(self):
        self.assertViolation("100,000 bytes", stock_encode(b"x" * 100_001)[:10])

    def test_strings_add_up(self):
        self.assertViolation("100,000 bytes", stock_encode([b"x" * 1000] * 101))

    def test_depth(self):
        self.assertViolation("64 lists deep", token(1, LIST) * 65)

    def test_malformed_values(self):
        for items in [], [1], [b"unicode"], [b"boolean", b"no"], [b"dictionary", [[b"list"], 1]]:
            protocol = stock_banana()
            protocol.sendEncoded([items])
            self.assertViolation("malformed", protocol.transport.value())

    def test_a_number_that_never_ends(self):
        self.assertViolation("64 digits", b"\x01" * 66)

    def test_the_bounds_are_for_each_message(self):
        self.assertEqual(len(decode(stock_encode([b"x" * 90] * 1000) * 9)), 9)

    def test_shared_parts_count_each_time(self):
        value = []
        for _ in range(14):
            value = [value, value]
        self.assertViolation("expand too far", stock_encode(value))

    def test_shared_parts_that_nest_without_end(self):
        data, levels = b"", 20
        for level in range(levels):
            inner = opening(2) + word(b"dereference") + encode(level)
            nested = (opening(2) + word(b"list")) * 60 + inner
            data += opening(3) + word(b"reference") + encode(level + 1) + nested
        decoder = Decoder(Bounds(100_000, 100_000))
        decoder.feed(opening(levels) + data)
        self.assertRaises(Violation, decoder.next, str)

    def test_sets_and_cycles_are_opaque(self):
        cycle = []
        cycle.append(cycle)
        a_set, (inside,) = decode(stock_encode({1}), stock_encode(cycle))
        self.assertIsInstance(a_set, Opaque)
        self.assertIsInstance(inside, Opaque)

    def test_we_write_nothing_that_would_drop_a_stock_client(self):
        self.assertRaises(ValueError, encode, "x" * (banana.SIZE_LIMIT + 1))
        self.assertRaises(ValueError, encode, 2**500)
        self.assertRaises(TypeError, encode, {1})

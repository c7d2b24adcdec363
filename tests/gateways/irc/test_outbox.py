from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from xatro.gateways.irc.outbox import BURST_LINES, SPARE_LINES, WINDOW_BYTES, Outbox


class Pacing(SynchronousTestCase):
    def setUp(self):
        self.clock, self.sent, self.confirming = Clock(), [], True
        self.outbox = Outbox(self.clock, 2)
        self.outbox.attach(self)

    def sendLine(self, line):
        self.sent.append(line)

    def confirm(self, then):
        if self.confirming:
            self.clock.callLater(0, then)

    def test_a_burst_and_then_the_steady_rate(self):
        for number in range(30):
            self.outbox.put(f"n{number}", "hello")
        self.clock.advance(0)
        self.assertEqual(len(self.sent), BURST_LINES)
        self.clock.pump([0.5] * 10)
        self.assertEqual(len(self.sent), BURST_LINES + 10)

    def test_a_server_that_falls_behind_is_sent_no_more(self):
        self.confirming = False
        self.outbox.put("ann", "word " * 2000)
        self.clock.pump([1] * 100)
        self.assertTrue(0 < len("".join(self.sent)) <= WINDOW_BYTES)

    def test_long_text_is_split_by_bytes_and_cannot_start_a_command(self):
        self.outbox.put("ann", "語" * 300 + "\r\nQUIT")
        self.clock.pump([1] * 5)
        self.assertLess(max(len(line.encode()) for line in self.sent), 420)
        texts = [line.removeprefix("PRIVMSG ann :") for line in self.sent]
        self.assertEqual("".join(texts), "語" * 300 + "  QUIT")

    def test_waiting_lines_share_a_message(self):
        for text in ("One.", "Two.", "View.", "Three."):
            self.outbox.put("ann", text, alone=text == "View.")
        self.clock.advance(0)
        self.assertEqual([line[13:] for line in self.sent], ["One. Two.", "View.", "Three."])

    def test_a_flood_of_refusals_is_bounded_and_delays_no_game(self):
        for number in range(500):
            self.outbox.put(f"n{number}", "No.", spare=True)
        self.outbox.put("ann", "Your turn.")
        self.clock.pump([1] * 100)
        self.assertEqual(
            (self.sent[0], len(self.sent)), ("PRIVMSG ann :Your turn.", SPARE_LINES + 1)
        )

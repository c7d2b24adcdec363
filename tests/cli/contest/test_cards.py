from twisted.trial.unittest import SynchronousTestCase

from tests.processes import scratch
from xatro.cli.contest.cards import card_address, room_address
from xatro.journal import DataFolder


class Addresses(SynchronousTestCase):
    def test_a_card_gives_the_address_that_the_room_can_reach(self):
        adapters = [
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("en1", "169.254.3.4"),
            ("wlan0", "192.168.4.20"),
        ]
        for listening, address in [
            ("tcp:0.0.0.0:8787", "192.168.4.20:8787"),
            ("tls:0.0.0.0:99", "tls:192.168.4.20:99"),
            ("tcp:10.1.2.3:99", "10.1.2.3:99"),
            ("tcp:::1:99", "[::1]:99"),
        ]:
            self.assertEqual(room_address(listening, adapters), address)

    def test_one_that_was_given_is_kept_until_the_server_listens_elsewhere(self):
        folder = DataFolder(scratch(self))
        folder.listening.write_text("tcp:10.1.2.3:99\n")
        found = [card_address(folder, given) for given in (None, "hall:99", None)]
        self.assertEqual(found, ["10.1.2.3:99", "hall:99", "hall:99"])
        folder.listening.write_text("tcp:10.1.2.3:77\n")
        self.assertEqual(card_address(folder, None), "10.1.2.3:77")

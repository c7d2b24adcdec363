from random import Random

from tests.table import RulesTestCase, Table
from xatro.engine import PUBLIC
from xatro.games.raiinet import RAIInet
from xatro.games.raiinet.cards import CARDS
from xatro.games.raiinet.samples import sample_call

LINKS = "V1 D4 V3 V2 D3 V4 D2 D1"


def game(red="LFDSP", blue="LFDSP", **squares):
    table = Table(RAIInet)
    table.play(f"setup {red} {LINKS}", f"setup {blue} {LINKS}")
    for letter, square in squares.items():
        table.state.links[letter].square = square
    return table


def after(*lines, hands=(), **squares):
    table = game(*hands, **squares)
    table.play(*lines)
    return table.world.snapshot(PUBLIC)["links"]


class RulesTests(RulesTestCase):
    def test_refusals(self):
        for code, line in [
            ("off-board", "move a up"),
            ("own-link", "move a right"),
            ("own-port", "move d up"),
            ("wrong-owner", "move A up"),
            ("wrong-owner", "ability 4 a"),
            ("square-taken", "ability 2 0 3"),
            ("no-such-card", "ability 8 a"),
        ]:
            self.assertRefused(code, game(), "red", "play", line)

    def test_edge_and_port(self):
        self.assertEqual(after("move b down", b=(7, 1), B=None)["b"]["downloaded_by"], 1)
        self.assertEqual(after("move b down", b=(6, 3), D=None)["b"]["downloaded_by"], 2)

    def test_battle_goes_to_the_stronger_and_a_tie_to_the_attacker(self):
        self.assertEqual(after("move a down", B=(1, 0))["a"]["downloaded_by"], 2)
        self.assertEqual(after("move a down", A=(1, 0))["A"]["downloaded_by"], 1)

    def test_boost_jumps(self):
        links = after("ability 1 a", "move a down", B=(1, 0))
        self.assertEqual((list(links["a"]["square"]), links["B"]["value"]), ([2, 0], None))

    def test_firewall_makes_the_owner_download_a_virus(self):
        links = after("ability 2 6 0", "move a down", "move A up")
        self.assertEqual(links["A"]["downloaded_by"], 2)

    def test_scan_reveals_and_polarize_flips_in_secret(self):
        self.assertIsNone(after("ability 5 A")["A"]["value"])
        links = after("ability 5 A", "move a down", "move H up", "ability 4 A")
        self.assertEqual(links["A"]["value"], "D1")

    def test_brutal_wins(self):
        links = after("ability 6 a", "move a down", hands=["BCTLL"], B=(1, 0))
        self.assertEqual(links["B"]["downloaded_by"], 1)

    def test_protected_stops_download(self):
        table = game("BCTLL")
        table.play("ability 7 a", "move a down")
        self.assertRefused("link-protected", table, "blue", "play", "ability 3 a")

    def test_trade_swaps_and_reveals(self):
        links = after("ability 1 a", "move h down", "move H up", "ability 8 a", hands=["PTLLS"])
        self.assertEqual((links["a"]["value"], links["A"]["value"]), ("V1", "D1"))

    def test_a_fourth_download_by_card_ends_the_match(self):
        for link, winner in [("B", "red"), ("A", "blue")]:
            table = game()
            table.state.sides[1].data = table.state.sides[1].viruses = 3
            table.play(f"ability 3 {link}")
            self.assertEqual(table.state.outcome.ranking[0], (winner,))

    def test_a_side_without_links_is_skipped(self):
        table = game(**dict.fromkeys("ABCDEFGH"))
        table.play("move a down")
        self.assertEqual(table.state.mover, "red")

    def test_random_play_reaches_every_card(self):
        played, random = set(), Random(1)
        for seed in range(5):
            table = Table(RAIInet, seed=seed, max_turns=20)
            for team in table.state.teams:
                table.play(*sample_call(table.state, team, random)[1])
            while not table.state.outcome:
                table.play(random.choice(table.call(table.state.mover, "legal")))
            played |= {told["card"] for told in table.told(type="card-played")}
        self.assertEqual(played, {card.name for card in CARDS.values()})

    def test_one_card_a_turn_and_each_card_once(self):
        table = game()
        table.play("ability 4 A")
        self.assertRefused("card-limit", table, "red", "play", "ability 1 a")
        table.play("move a down", "move A up")
        self.assertRefused("card-used", table, "red", "play", "ability 4 B")

    def test_a_firewall_fires_before_the_battle(self):
        table = game(a=(4, 0), A=(6, 0))
        table.play("ability 2 5 0", "move a down", "move A up")
        links = table.world.snapshot(PUBLIC)["links"]
        self.assertEqual((links["A"]["downloaded_by"], links["a"]["value"]), (2, None))

    def test_data_crosses_a_firewall_revealed(self):
        link = after("ability 2 6 1", "move a down", "move B up")["B"]
        self.assertEqual((link["value"], link["downloaded_by"]), ("D4", None))

    def test_setup_is_checked_and_not_counted(self):
        table = Table(RAIInet, max_turns=1)
        self.assertRefused("bad-hand", table, "red", "play", "setup LLLDS")
        self.assertRefused("not-set-up", table, "red", "play", "move a down")
        table.play("setup", "setup")
        self.assertIsNone(table.state.outcome)
        table.play("move a down")
        self.assertEqual(table.state.outcome.reason, "max-turns")

from random import Random

from tests.games.raiinet.positions import Position, PositionTestCase, played
from tests.table import Table
from xatro.games.raiinet import RAIInet
from xatro.games.raiinet.cards import CARDS
from xatro.games.raiinet.samples import sample_call

ROUND = "move h down", "move H up"
"""A turn each, away from the action."""


class HandTests(PositionTestCase):
    def test_one_card_a_turn_and_each_card_once(self):
        table = played("ability 4 A")
        self.assertLineRefused("card-limit", table, "ability 1 a")
        table.play(*ROUND)
        self.assertLineRefused("card-used", table, "ability 4 B")

    def test_numbers_beyond_the_hand_mean_the_first_unused_of_a_kind(self):
        table = played("ability 6 a", *ROUND, "ability 6 b", *ROUND, red="TBCBL")
        self.assertLineRefused("no-such-card", table, "ability 6 c")
        table.play("ability 8 a", *ROUND, "ability 7 a")
        self.assertEqual(table.state.sides[1].used, [2, 4, 1, 3])
        for number in 0, 6, 7, 8, 9:
            self.assertLineRefused("no-such-card", Position(), f"ability {number} a")

    def test_a_target_is_a_link_of_the_right_owner_on_the_board(self):
        wrong = {"L": "A", "D": "a", "S": "a", "B": "A", "C": "A", "T": "A"}
        for card, link in wrong.items():
            table = Position(red=f"{card}PPFF", b=None, B=None)
            self.assertLineRefused("wrong-owner", table, f"ability 1 {link}")
            self.assertLineRefused("link-gone", table, "ability 1 b")
            self.assertLineRefused("link-gone", table, "ability 2 B")

    def test_an_upgrade_cannot_be_given_twice(self):
        for card in "LBC":
            table = played("ability 1 a", *ROUND, red=f"{card}{card}DSP")
            self.assertLineRefused("already-upgraded", table, "ability 2 a")
            self.assertNotIn("ability 2 a", table.call("red", "legal"))
            self.assertIn("ability 2 b", table.call("red", "legal"))

    def test_random_play_reaches_every_card(self):
        played, random = set(), Random(1)
        for seed in range(5):
            table = Table(RAIInet, seed=seed, max_turns=20)
            for team in table.state.teams:
                table.play(*sample_call(table.state, team, random)[1])
            while not table.state.outcome:
                table.play(random.choice(table.call(table.state.mover, "legal")))
            played |= {told["card"] for told in table.told(type="card-played")}
        self.assertEqual((played, len(played)), ({card.name for card in CARDS.values()}, 8))


class LinkBoostTests(PositionTestCase):
    def test_it_moves_two_from_this_turn_on(self):
        table = played("ability 1 a", "move a down", "move H up", "move a right")
        self.assertEqual(table.at("a"), [(2, 2)])

    def test_what_it_jumps_has_no_effect(self):
        over_a_link = played("ability 1 a", "move a down", B=(1, 0))
        self.assertEqual((over_a_link.at("aB"), over_a_link.revealed), ([(2, 0), (1, 0)], {}))
        over_its_own = played("ability 1 d", "move d right")
        self.assertEqual(over_its_own.at("d"), [(1, 5)])
        over_a_firewall = played("ability 2 6 0", "move h down", "ability 1 A", "move A up")
        self.assertEqual((over_a_firewall.at("A"), over_a_firewall.revealed), ([(5, 0)], {}))

    def test_it_leaves_the_far_edge_by_one_square_or_two_even_over_a_port(self):
        for square in (6, 0), (7, 1), (6, 3):
            table = played("ability 1 b", "move b down", b=square, B=None, D=None)
            self.assertEqual((table.at("b"), table.downloaded), ([None], "1D, 0V / 0D, 0V"))

    def test_it_cannot_stop_short(self):
        table = played("ability 1 a", a=(1, 1))
        self.assertLineRefused("off-board", table, "move a left")
        self.assertLineRefused("off-board", table, "move a up")
        self.assertLineRefused("own-link", table, "move a right")
        self.assertLineRefused("own-port", played("ability 1 b"), "move b right")

    def test_it_may_land_on_a_port(self):
        table = played("ability 1 b", "move b down", b=(5, 3))
        self.assertEqual((table.downloaded, table.revealed), ("0D, 0V / 1D, 0V", {"b": "D4"}))


class FirewallTests(PositionTestCase):
    def test_it_needs_an_empty_square(self):
        table = played("ability 2 3 4", "move h down")
        for square in "0 0", "7 0", "0 3", "7 4", "3 4":
            self.assertLineRefused("square-taken", table, f"ability 2 {square}")
        for square in "8 0", "0 8", "-1 0":
            self.assertLineRefused("off-board", table, f"ability 2 {square}")

    def test_it_shows_as_m_or_w_unless_a_link_is_on_it(self):
        table = played("ability 2 1 0", "move h down", "ability 2 1 1", "move H up")
        self.assertEqual(table.call("red", "view")["board"][1], "mw.de..h")
        table.play("move a down")
        self.assertEqual(table.call("red", "view")["board"][1], "aw.de..h")
        self.assertEqual(table.revealed, {})

    def test_a_virus_goes_to_its_own_owner_every_time(self):
        table = played("ability 2 6 0", "move h down", "move A up", "move h down", C=(5, 0))
        table.play("move C down")
        self.assertEqual(table.downloaded, "0D, 0V / 0D, 2V")
        self.assertEqual(table.revealed, {"A": "V1", "C": "V3"})

    def test_data_is_revealed_and_stays(self):
        table = played("ability 2 6 1", "move a down", "move B up")
        self.assertEqual((table.at("B"), table.revealed), ([(6, 1)], {"B": "D4"}))

    def test_it_takes_a_virus_before_the_battle_and_data_fights_on(self):
        guard = "ability 2 5 0", "move a down"
        table = played(*guard, "move F up", a=(4, 0), F=(6, 0))
        self.assertEqual((table.at("aF"), table.revealed), ([(5, 0), None], {"F": "V4"}))
        table = played(*guard, "move B up", a=(4, 0), B=(6, 0))
        self.assertEqual((table.at("aB"), table.downloaded), ([None, (5, 0)], "0D, 0V / 0D, 1V"))

    def test_neither_polarize_nor_trade_sets_it_off(self):
        for line in "ability 2 B", "ability 3 b":
            table = played("ability 1 6 1", "move h down", "move B up", red="FPTLL")
            table.state.links["b"].value = "V4"
            table.play(line, *ROUND)
            self.assertEqual((table.at("B"), table.revealed["B"]), ([(6, 1)], "V4"))


class OtherCardTests(PositionTestCase):
    def test_download_takes_a_link_unseen(self):
        table = played("ability 3 E")
        self.assertEqual((table.at("E"), table.downloaded), ([None], "1D, 0V / 0D, 0V"))
        self.assertEqual(table.revealed, {"E": "D3"})

    def test_scan_reveals_to_all_and_is_spent_on_a_revealed_link_too(self):
        table = played("ability 1 C", *ROUND, "ability 2 C", red="SSLFD")
        self.assertEqual((table.revealed, table.state.sides[1].used), ({"C": "V3"}, [1, 2]))

    def test_polarize_flips_any_link_and_reveals_nothing(self):
        table = played("ability 1 b", *ROUND, "ability 2 C", red="PPLFD")
        self.assertEqual(table.revealed, {})
        self.assertEqual(table.call("red", "view")["links"]["b"]["value"], "V4")
        self.assertEqual(table.call("blue", "view")["links"]["C"]["value"], "D3")
        self.assertIsNone(table.call("red", "view")["links"]["C"]["value"])

    def test_a_revealed_link_shows_and_counts_as_its_present_value(self):
        table = played("ability 4 A", *ROUND, "ability 5 A")
        self.assertEqual(table.revealed, {"A": "D1"})
        table.play(*ROUND, "ability 3 A")
        self.assertEqual(table.downloaded, "1D, 0V / 0D, 0V")

    def test_brutal_wins_every_battle_attacking_or_defending(self):
        table = played("ability 6 a", "move a down", red="BCTLL", B=(1, 0), F=(2, 0))
        self.assertEqual(table.at("aB"), [(1, 0), None])
        table.play("move F up")
        self.assertEqual((table.at("aF"), table.downloaded), ([(1, 0), None], "1D, 1V / 0D, 0V"))

    def test_two_brutal_links_fight_as_usual(self):
        for red, blue, winner in ("b", "A", "b"), ("a", "B", "B"), ("b", "B", "B"):
            position = {"red": "BCTLL", "blue": "BCTLL", red: (3, 0), blue: (4, 0)}
            table = played(f"ability 6 {red}", "move h down", f"ability 6 {blue}", **position)
            table.play(f"move {blue} up")
            self.assertEqual(table.state.occupants()[3, 0].letter, winner)

    def test_brutal_is_no_help_against_download_a_firewall_or_a_port(self):
        for lines, downloaded in [
            (["ability 3 a"], "0D, 0V / 0D, 1V"),
            (["ability 2 5 3", "move H up", "move a up"], "0D, 1V / 0D, 0V"),
            (["move H up", "move a down"], "0D, 0V / 0D, 1V"),
        ]:
            table = played("ability 6 a", "move h down", *lines, red="BCTLL", a=(6, 3), D=None)
            self.assertEqual(table.downloaded, downloaded)

    def test_protected_stops_download_and_nothing_else(self):
        table = played("ability 7 a", "move a down", red="BCTLL", B=(2, 0))
        self.assertLineRefused("link-protected", table, "ability 3 a")
        self.assertNotIn("ability 3 a", table.call("blue", "legal"))
        table.play("ability 5 a", "move B up")
        self.assertEqual(table.downloaded, "0D, 0V / 1D, 0V")

    def test_trade_swaps_type_and_strength_and_reveals_both(self):
        table = Table(RAIInet)
        table.play("setup TLFDS V1D4V3V2D3V4D2D1", "setup D4V1V3V2D3V4D2D1", "ability 8 a")
        links = table.call("blue", "view")["links"], table.call("red", "view")["links"]
        self.assertEqual((links[0]["a"]["value"], links[1]["A"]["value"]), ("D4", "V1"))

    def test_trade_leaves_all_else_with_the_link(self):
        table = played("ability 1 a", *ROUND, "ability 6 a", *ROUND, "ability 7 a", red="LBCTS")
        table.play("move g down", "move G up", "ability 8 a")
        fields = "player", "square", "boosted", "brutal", "protected"
        self.assertEqual(
            [[getattr(table.state.links[letter], name) for name in fields] for letter in "aA"],
            [[1, (0, 0), True, True, True], [2, (7, 0), False, False, False]],
        )

    def test_trade_needs_the_partner_on_the_board(self):
        table = played("ability 3 A", *ROUND, red="TLDSP")
        self.assertIn("A has been", self.assertLineRefused("link-gone", table, "ability 8 a"))
        self.assertNotIn("ability 1 a", table.call("red", "legal"))

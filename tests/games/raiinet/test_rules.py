"""Setting up, lines of notation, the text display, and who sees what."""

from tests.games.raiinet.positions import LINKS, Position, PositionTestCase, played
from tests.table import Table
from xatro.engine import PUBLIC
from xatro.games.raiinet import RAIInet

OPENING = """\
Player 1:
Downloaded: 0D, 0V
Abilities: 5
a: V1 b: D4 c: V3 d: V2
e: D3 f: V4 g: D2 h: D1
========
abcSSfgh
...de...
........
........
........
........
...DE...
ABCSSFGH
========
Player 2:
Downloaded: 0D, 0V
Abilities: 5
A: ? B: ? C: ? D: ?
E: ? F: ? G: ? H: ?"""

LATER_FOR_BLUE = """\
Player 1:
Downloaded: 1D, 0V
Abilities: 4
a: ? b: ? c: V3 d: ?
e: ? f: ? g: ? h: ?
========
.bcSSfgh
a..de...
........
........
........
........
...DE..H
A.CSSFG.
========
Player 2:
Downloaded: 0D, 0V
Abilities: 4
A: V1 B: D4 C: V3 D: V2
E: D3 F: V4 G: D2 H: D1"""


def dealt(table):
    return " ".join(table.state.links[letter].value for letter in "abcdefgh")


class SetUpTests(PositionTestCase):
    def test_bare_setup_takes_the_default_hand_and_a_shuffle(self):
        tables = [Table(RAIInet, seed=seed) for seed in range(60)]
        for table in tables:
            self.assertEqual(table.call("red", "legal"), ["setup"])
            table.play("setup")
            self.assertEqual(table.state.sides[1].hand, "LFDSP")
            self.assertEqual(sorted(dealt(table).split()), sorted(LINKS.split()))
        self.assertEqual({dealt(table)[:2] for table in tables}, set(LINKS.split()))

    def test_a_hand_and_a_placement_take_either_case_and_any_spacing(self):
        for line, hand in [
            ("setup ffddp v1d4 V3V2D3  V4\tD2 D1", "FFDDP"),
            (f"SETUP {LINKS}", "LFDSP"),
        ]:
            table = Table(RAIInet)
            table.play(line)
            self.assertEqual((table.state.sides[1].hand, dealt(table)), (hand, LINKS))

    def test_a_bad_choice_names_its_fault(self):
        for code, words, fault in [
            ("bad-hand", "LLLDS", "3 of Link boost"),
            ("bad-hand", "LFDS", "'LFDS' has 4"),
            ("bad-hand", "LFDSPB", "'LFDSPB' has 6"),
            ("bad-hand", "LFDSX", "'X' is not a card"),
            ("bad-placement", LINKS[:-3], "D1 is missing"),
            ("bad-placement", f"{LINKS} V2", "V2 appears 2 times"),
            ("bad-placement", LINKS.replace("V4", "V5"), "'V5' is not a link's value"),
            ("bad-placement", LINKS.replace(" ", ","), "',' is not a link's value"),
        ]:
            self.assertIn(fault, self.assertLineRefused(code, Table(RAIInet), f"setup {words}"))

    def test_it_comes_first_and_once_and_is_not_counted_as_a_turn(self):
        table = Table(RAIInet, max_turns=1)
        self.assertLineRefused("not-set-up", table, "move a down")
        self.assertLineRefused("not-set-up", table, "ability 1 a")
        table.play("setup", "setup")
        self.assertLineRefused("already-set-up", table, "setup")
        table.play("move a down")
        self.assertEqual(table.state.outcome.reason, "max-turns")


class LineTests(PositionTestCase):
    def test_spaces_comments_and_the_case_of_words_do_not_matter(self):
        table = played("", "  ", "# move b down", "  MOVE  a   Down \r\n")
        self.assertEqual((table.at("ab"), table.state.mover), ([(1, 0), (0, 1)], "blue"))

    def test_a_malformed_line_is_refused(self):
        table = Position()
        for line in (
            *("move", "move a", "move a down now", "board now", "abilities 1", "quit now"),
            *("ability", "ability a", "ability 1", "ability 1 a b", "ability 1 2 3"),
            *("ability 2 a", "ability 2 3", "ability 2 3 4 5"),
        ):
            self.assertLineRefused("bad-arguments", table, line)
        self.assertLineRefused("unknown-command", table, "pass")

    def test_an_overlong_word_is_refused_in_plain_words(self):
        for line in f"move a {'d' * 33}", f"ability 1 {'b' * 33}":
            refusal = self.assertLineRefused("bad-arguments", Position(), line)
            self.assertIn(f"is too long; {line.split()[0]} takes", str(refusal))

    def test_a_match_opens_no_file(self):
        self.assertLineRefused("terminal-only", Position(), f"sequence {__file__}")

    def test_abilities_lists_ones_own_hand_at_any_time(self):
        table = played("ability 2 3 3", blue="BCTTL")
        self.assertEqual(
            table.play("abilities"),
            "1: Link boost (unused)\n2: Firewall (used)\n3: Download (unused)\n"
            "4: Scan (unused)\n5: Polarize (unused)",
        )
        self.assertEqual(
            table.call("blue", "play", "abilities"),
            "1: Brutal (unused)\n2: Protected (unused)\n3: Trade (unused)\n"
            "4: Trade (unused)\n5: Link boost (unused)",
        )


class DisplayTests(PositionTestCase):
    def test_the_opening(self):
        self.assertEqual(Position().play("board"), OPENING)

    def test_it_is_never_flipped_and_always_ones_own_in_or_out_of_turn(self):
        table = played("ability 3 B", "move a down", "ability 4 c", "move H up")
        self.assertEqual(table.call("blue", "play", "board"), LATER_FOR_BLUE)

    def test_an_onlooker_sees_neither_sides_values(self):
        text = RAIInet.display(Position().world.snapshot(PUBLIC))
        self.assertEqual(text.count("?"), 16)

    def test_a_played_card_and_its_target_are_public(self):
        [told] = played("ability 5 b").told(type="card-played")
        del told["cursor"], told["at"]
        self.assertEqual(
            told, {"type": "card-played", "team": "red", "card": "Polarize", "target": "b"}
        )

    def test_hidden_values_and_unused_cards_make_no_difference_to_others(self):
        seen = []
        for choice in f"PLFDS {LINKS}", "BBCTP D1 D2 D3 D4 V1 V2 V3 V4":
            table = Table(RAIInet)
            table.play(f"setup {choice}", f"setup {LINKS}")
            table.play(f"ability {choice.index('P') + 1} a", "move a down")
            blue = [table.call("blue", name) for name in ("view", "legal", "history")]
            seen.append([*blue, table.world.snapshot(PUBLIC), table.told()])
        self.assertEqual(*seen)

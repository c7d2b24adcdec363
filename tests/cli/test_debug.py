import re

from tests.cli.batch import CommandCase
from tests.practice.bots import CAPTAIN
from tests.processes import Server

BOT = """
import os, random
def play(turn):
    line = random.choice(turn.legal)
    if turn.number > 4:
        pass
    return line
"""
ASK = "p 'turn', turn.number\n"


class DebugTests(CommandCase):
    def save(self, code=BOT, game="battleboard", rival="random"):
        self.write("bot.py", code)
        self.xatro(f"match {game} bot.py {rival} --seed 3 --save m.json")

    def debug(self, options="", match="m.json", **keywords):
        return self.xatro(f"debug {match} bot.py {options}", **keywords)

    def test_an_unchanged_bot_acts_as_recorded_and_stops_where_asked(self):
        self.save()
        self.assertIn("acts just as recorded", self.debug("--as BOT"))
        said = self.debug("--turn 7", input=f"{ASK}break 7\ncontinue\ncontinue\n{ASK}quit\n")
        first, later = map(int, re.findall(r"\('turn', (\d+)\)", said))
        self.assertIn(first, (7, 8))
        self.assertEqual(later, first + 2)
        self.assertIn("bot.py(4)play()", said)
        self.assertIn("the transcript ends at turn", self.debug("--turn 9999", status=1))

    def test_it_stops_at_the_first_turn_that_is_played_differently(self):
        self.save()
        self.write("bot.py", BOT.replace("pass", "line = 'resign'"))
        said = self.debug(input=ASK)
        self.assertRegex(said, r"Recorded: 'move .*'\n  Now: +'resign'")
        self.assertRegex(said, r"\('turn', [56]\)")

    def test_a_crash_is_examined_where_it_happened(self):
        self.save(BOT.replace("pass", "line += 1"))
        said = self.debug(input="p line[:4]\n")
        self.assertIn("TypeError", said)
        self.assertIn("-> line += 1\n(Pdb) 'move'", said)

    def test_an_illegal_move_stops_in_the_turn_that_made_it(self):
        self.save(BOT.replace("pass", "line = 'dance'"))
        self.assertRegex(self.debug(input=ASK), r"(?s)'dance' was refused.*\('turn', [56]\)")

    def test_an_asynchronous_bot_stops_at_the_call_that_differs(self):
        self.save(CAPTAIN, "xatrobots", "bot.py")
        self.assertIn("acts just as recorded", self.debug("--as bot-2"))
        self.assertIn("-> await captain.look()", self.debug("--at 1.1"))
        changed = "await (captain.look() if number < 2 else captain.pylon())"
        self.write("bot.py", CAPTAIN.replace("await captain.look()", changed))
        said = self.debug(input="p number\n")
        self.assertIn("Recorded: captain.look()\n  Now:      captain.pylon()", said)
        self.assertIn(f"-> {changed}\n(Pdb) 2", said)

    def test_a_tournaments_endless_loop_is_not_run_again(self):
        code = BOT.replace("pass", "while True: pass")
        self.write("bot.py", code.replace("turn.legal", "list(set(turn.legal))"))
        self.xatro("tournament battleboard bot.py random --out t --no-replays --move-seconds 0.2")
        said = self.debug(match="t/matches/bot.random.1.json", input=ASK)
        self.assertRegex(said, r"(?s)got no further: it thought.*\('turn', [56]\)")

    def test_a_hosted_match_is_found_by_its_id_though_the_process_died(self):
        server = Server(self)
        self.write("bot.py", BOT.replace("pass", "os._exit(7)"))
        said = self.xatro(
            f"join battleboard bot.py --against random --server {server.address}", status=7
        )
        self.assertIn(str(self.folder / "data/xatro/transcripts"), said)
        match = re.search(r"is in match (\d+)", said)[1]
        server.kill()
        said = self.debug(match=match, input=ASK)
        self.assertRegex(said, r"(?s)got no further: its process ended.*\('turn', [56]\)")
        self.assertEqual(len(list(self.folder.glob("data/xatro/transcripts/*"))), 1)

    def test_what_is_missing_is_named(self):
        self.save()
        self.assertIn("one of bot, random", self.debug("--as carol", status=1))
        self.assertIn("no transcript of match 12", self.debug(match="12", status=1))
        self.assertIn("not a saved match", self.debug(match="bot.py", status=1))

from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.practice.bots import SOUND, write
from tests.processes import scratch
from xatro.catalog import find_game
from xatro.engine import Refusal
from xatro.practice.entrants import find_entrant, find_entrants, left_out
from xatro.practice.isolation.messages import Limits
from xatro.practice.referee import Rules
from xatro.practice.tournament.plan import check_size, fixtures

GAME = find_game("battleboard")
RULES = Rules.of(GAME, {}, Limits())


class EntrantTests(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch(self)

    def write(self, files):
        return [write(self.folder, name, code) for name, code in files.items()]

    def test_a_folder_gives_its_bots_and_not_their_helpers(self):
        self.write(
            {
                "Ann Lee.py": f"import helper, base\n{SOUND}",
                "base.py": SOUND,
                "helper.py": "",
                "empty.py": "",
                "_draft.py": SOUND,
                "._base.py": "\0",
                "notes.txt": "",
                "cy/bot.py": "def play(:",
            }
        )
        names = list(find_entrants(GAME, [str(self.folder), "random", "random"]))
        self.assertEqual(names, ["Ann-Lee", "base", "cy", "empty", "random", "random-2"])

    def test_hand_ins_that_are_no_part_of_a_bot_can_be_listed(self):
        self.write({"ann.py": f"import helper\n{SOUND}", "helper.py": "", "cy/bot.py": SOUND})
        self.write({"dave/mybot.py": SOUND, "gina.py.txt": SOUND, ".hidden": ""})
        arguments = [str(self.folder), "random"]
        missed = left_out(arguments, find_entrants(GAME, arguments).values())
        self.assertEqual([path.name for path in missed], ["dave", "gina.py.txt"])

    def test_files_of_one_name_are_called_after_their_folders(self):
        paths = self.write({"old/main.py": SOUND, "new/main.py": SOUND})
        self.assertEqual(list(find_entrants(GAME, paths)), ["old", "new"])

    def test_a_bot_is_its_imports_and_the_files_that_it_reads(self):
        code = """
            from pathlib import Path
            import helper
            WEIGHTS = Path(__file__).parent / "data" / "weights.json"
            DIARY = open("diary.txt", "a")
        """
        wanted = ["bot.py", "data/weights.json", "helper.py", "parts/eyes.py"]
        files = dict.fromkeys([*wanted, "rival.py", "diary.txt", "data/other.json"], "")
        bot, *_ = self.write(files | {"bot.py": code, "helper.py": "from parts import eyes"})
        self.assertEqual(list(find_entrant(GAME, bot).files), wanted)

    def test_an_edit_to_a_helper_is_noticed(self):
        bot, helper = self.write({"bot.py": "import helper", "helper.py": ""})
        entrant = find_entrant(GAME, bot)
        entrant.check_unedited()
        Path(helper).write_text("DEPTH = 2")
        self.assertIn("helper.py changed", str(self.assertRaises(Refusal, entrant.check_unedited)))

    def test_a_missing_file_and_an_empty_folder_are_refused(self):
        for bot, words in ("strnog", "random, strong"), (str(self.folder), "holds no bot"):
            self.assertIn(words, str(self.assertRaises(Refusal, find_entrants, GAME, [bot])))

    def test_a_match_has_its_own_seed_whoever_else_enters(self):
        def seeds(bots, seed=1):
            return {f.name: f.job.seed for f in fixtures(RULES, find_entrants(GAME, bots), 2, seed)}

        few, more = seeds(["random", "strong"]), seeds(["strong", "random", "random"])
        self.assertLess(few.items(), more.items())
        self.assertEqual(len({*more.values(), *seeds(["random", "strong"], 2).values()}), 12 + 4)

    def test_too_few_bots_and_too_many_matches_are_refused(self):
        self.assertIn("from 2", str(self.assertRaises(Refusal, check_size, RULES, 1, 1)))
        self.assertIn("limit", str(self.assertRaises(Refusal, check_size, RULES, 30, 10_000)))

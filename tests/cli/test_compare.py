import json
import re

from tests.cli.batch import CommandCase
from tests.practice.bots import SOUND


class CompareTests(CommandCase):
    def test_it_says_better_and_stops_early(self):
        said = self.xatro("compare battleboard strong random --seed 1")
        pattern = r"strong is better than random: .* in \d\d matches \(95% interval: 5\d\.\d% to"
        self.assertRegex(said, pattern)

    def test_a_worse_bot_gets_its_failures_and_commands_that_repeat_its_losses(self):
        self.write("new.py", "def play(turn):\n    return turn.legal[10**6]")
        said = self.xatro("compare battleboard new.py random --set max_turns=50")
        self.assertIn("new.py is worse than random", said)
        self.assertIn("new.py failed 18 times", said)
        self.assertIn("IndexError", said)
        command = re.search(r"  xatro (match .* --set max_turns=50 --seed \d{12,})", said)[1]
        self.assertIn("random wins (crashed)", self.xatro(command))

    def test_a_bot_ties_with_its_copy_on_every_seed(self):
        self.write("copy.py", SOUND)
        facts = json.loads(self.xatro("compare raiinet copy.py random --seeds 3 --json"))
        self.assertEqual((facts["verdict"], facts["score"]), ("cannot tell", 0.5))
        self.assertEqual((facts["matches"], facts["worse"]), (6, []))

    def test_the_number_of_cores_changes_nothing(self):
        one, two = (self.xatro(f"compare battleboard random strong --json -j {n}") for n in (1, 2))
        self.assertEqual(one, two)

    def test_a_bot_that_cannot_load_is_an_error(self):
        self.write("new.py", "def play(turn:")
        self.assertIn("SyntaxError", self.xatro("compare battleboard new.py random", status=1))

import importlib
import os

from click.testing import CliRunner
from hypothesis.configuration import set_hypothesis_home_dir
from twisted.trial.unittest import SynchronousTestCase

from tests.guessing import Guessing

module = importlib.import_module("xatro.cli.check")


class CheckTests(SynchronousTestCase):
    def check(self, *arguments, game=None):
        if game is not None:
            self.patch(module, "find_game", {"guessing": game}.get)
        self.addCleanup(set_hypothesis_home_dir, None)
        cache = {"XDG_CACHE_HOME": os.path.abspath(self.mktemp())}
        return CliRunner().invoke(module.check, arguments, env=cache)

    def test_installed_game_passes(self):
        result = self.check("battleboard", "--matches", "2", "--set", "width=2", "--seed", "5")
        self.assertEqual(result.exit_code, 0, result.output)
        self.assertIn("battleboard passed: 2 matches", result.output)

    def test_failure_exits_1_with_the_match(self):
        class Leaky(Guessing):
            def project(self, viewer):
                return {"numbers": self.state.numbers if self.state.guessed else {}}

        result = self.check("guessing", "--set", "Highest = 50", game=Leaky)
        self.assertEqual(result.exit_code, 1)
        self.assertRegex(
            result.output,
            r"(?s)^guessing failed\. Broken promise: no secret leaks\..*seed \d+ and highest=50:"
            r".* 4\. red/captain calls play\('guess \d+'\)[^\n]*\n\n.*view\.numbers\.\w+ differs",
        )

    def test_bad_declaration_is_one_line(self):
        class Handless(Guessing):
            guess = None

        result = self.check("guessing", game=Handless)
        self.assertEqual(result.exit_code, 1)
        self.assertRegex(result.output, r"^Error: .*no handler for guess.*\n$")

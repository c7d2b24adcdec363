import subprocess

from tests.gateways.web.browser import BrowserCase
from tests.processes import BIN, WAIT_SECONDS, environment, scratch


class GraphicsTests(BrowserCase):
    def test_raiinet_is_played_from_its_window_and_its_terminal_together(self):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        variables = environment(scratch(self), BROWSER="true")
        game = subprocess.Popen([BIN / "raiinet", "-graphics"], env=variables, text=True, **pipes)
        self.addCleanup(game.__exit__, None, None, None)
        self.addCleanup(game.kill)
        url = game.stderr.readline().split()[-1]
        self.shows(self.open(url[:-1]), ".seat", "Open the whole address")

        page = self.open(url)
        down = page.locator('[data-line="move a down"]')
        self.expect(down).to_be_hidden()
        page.locator('.playable [data-pick="a"]').click()
        down.click()
        self.expect(page.locator('[data-pick="A"]')).to_be_attached()
        page.get_by_label("Your line").fill("sequence moves.txt")
        page.keyboard.press("Enter")
        self.shows(page, ".answer.problem", "opens no files")

        out, _ = game.communicate("move A up\nresign\n", timeout=WAIT_SECONDS)
        self.shows(page, ".seat", "The game is over")
        self.assertEqual(game.returncode, 0)
        self.assertIn("\na..de...\n", out)
        self.assertIn("\nA..DE...\n", out)

"""The JavaScript in docs/json-protocol.md, run by Node.js."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.gateways.web.browser import missing
from tests.processes import WAIT_SECONDS, Server, environment, scratch, start
from xatro.games.xatrobots.work import solves, work

MANUAL = Path(__file__).resolve().parents[3] / "docs/json-protocol.md"


class JavaScriptTests(SynchronousTestCase):
    def setUp(self):
        if shutil.which("node") is None:
            raise missing("Node.js 20.10 or later")
        self.bot, self.solver = re.findall(r"```js\n(.*?)```", MANUAL.read_text(), re.DOTALL)

    def node(self, source, *arguments):
        folder = scratch(self)
        (folder / "bot.mjs").write_text(source)
        version = subprocess.check_output(["node", "--version"], text=True)
        flags = ["--experimental-websocket"] if int(version[1:].split(".")[0]) < 22 else []
        ran = subprocess.run(
            ["node", *flags, folder / "bot.mjs", *arguments],
            env=environment(folder),
            capture_output=True,
            text=True,
            timeout=WAIT_SECONDS,
        )
        self.assertEqual(ran.returncode, 0, ran.stderr)
        return ran.stdout.splitlines()[-1]

    def test_the_bot_finishes_a_match_against_a_perspective_broker_bot(self):
        server = Server(self)
        command = ["join", "christmas", "strong", "--server", server.address]
        rival = start(self, server.folder, "xatro", *command)
        url = f"ws://127.0.0.1:{server.web_port}/socket"
        outcome = json.loads(self.node(self.bot, "christmas", "jay", url))
        self.assertEqual(outcome["reason"], "reached-goal")
        self.assertEqual(sorted(outcome["ranking"]), [["jay"], ["strong"]])
        winner = outcome["ranking"][0][0]
        self.assertIn(f"Match 1: {winner} wins", rival.communicate(timeout=WAIT_SECONDS)[0])

    def test_the_solver_solves_work(self):
        problem = work("a nonce", 2_000)
        asked = json.dumps({"n": "a nonce", "G": f"{problem['G']:x}"})
        solution = self.node(f"{self.solver}console.log(solve({asked}));")
        self.assertTrue(solves(solution.encode(), problem))

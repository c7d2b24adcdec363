"""A tournament of a game that is still being written."""

import json

from tests.cli.test_tournament import TournamentCase

GAME = """
    from xatro.engine import IPhase, IWaiting, TurnGame, TurnSettings, TurnState

    from . import ending

    class ITurn(IPhase):
        def go() -> None: ...

    class Dash(TurnGame[TurnState, TurnSettings]):
        name = "dash"
        phases = {"Turn": ITurn, "Waiting": IWaiting}

        def legal_lines(self):
            return ["go"]

        def go(self):
            ending.end(self)

        @classmethod
        def display(cls, view):
            return getattr(ending, "show", str)(view)
"""
WINS = "def end(game): game.win(game.mover, 'first')"
DASH = "tournament dash random random --out out --jobs 1"


class ChangingGameTests(TournamentCase):
    def setUp(self):
        super().setUp()
        self.variables |= {"PYTHONPATH": str(self.folder), "PYTHONDONTWRITEBYTECODE": "1"}
        self.write("dash-1.dist-info/METADATA", "Name: dash\nVersion: 1")
        self.write("dash-1.dist-info/entry_points.txt", "[xatro.games]\ndash = dashing.game:Dash")
        self.write("dashing/__init__.py", "")
        self.write("dashing/game.py", GAME)

    def reasons(self):
        return {row["reason"] for row in self.table("out/matches.csv")}

    def test_changed_code_is_refused_and_an_update_plays_again(self):
        self.write("dashing/ending.py", WINS)
        self.xatro(DASH)
        self.write("dashing/bot.py", "'The game does not import this.'")
        self.assertIn("of which 2 are played already", self.xatro(DASH))
        self.write("dashing/ending.py", WINS.replace("first", "fastest"))
        self.assertIn("the game's code has changed (dashing.ending)", self.xatro(DASH, status=1))
        self.xatro(f"{DASH} --update")
        self.assertEqual(self.reasons(), {"fastest"})
        self.assertIn("of which 2 are played already", self.xatro(DASH))
        self.assertEqual(len({json.loads(line)["seed"] for line in self.results("out")}), 2)

    def forget_the_code(self):
        path = self.folder / "out/tournament.json"
        manifest = json.loads(path.read_text())
        del manifest["code"], manifest["first_code"]
        path.write_text(json.dumps(manifest))

    def test_a_folder_with_no_record_of_the_code_resumes_and_is_watched_from_then_on(self):
        self.write("dashing/ending.py", WINS)
        self.xatro(DASH)
        self.forget_the_code()
        self.assertIn("4 matches, of which 2 are", self.xatro(f"{DASH} --rounds 2"))
        self.write("dashing/ending.py", WINS.replace("first", "fastest"))
        self.xatro(f"{DASH} --rounds 2 --update")
        self.assertEqual(self.reasons(), {"fastest"})

    def test_an_update_plays_again_where_the_game_failed(self):
        self.write("dashing/ending.py", "def end(game): 1 / 0")
        self.assertIn("own code failed in 2", self.xatro(DASH, status=1))
        self.forget_the_code()
        self.write("dashing/ending.py", WINS)
        self.xatro(f"{DASH} --update")
        self.assertEqual(self.reasons(), {"first"})

    def test_no_result_and_a_replay_that_cannot_be_drawn_are_reported(self):
        code = "def end(game): game.finish('rain', [])\ndef show(view): 1 / 0"
        self.write("dashing/ending.py", code)
        said = self.xatro(DASH, status=1)
        self.assertIn("2 of 2 matches had no result, and count for nobody: 2 rain.", said)
        self.assertRegex(said, r"(?s)2 of the replays could not be drawn.*in show.*ZeroDivision")
        self.assertNotIn("concurrent", said)

from tests.gateways.web.browser import BrowserCase
from tests.processes import Server, start

MARKUP = "<img src=x onerror=alert(1)>"
FAILS_SECOND = """\
def play(turn):
    if turn.view["teams"][1] == turn.team:
        raise KeyError("secret plan")
    return turn.legal[0]
"""


class Projector(BrowserCase):
    def join(self, server, *bots):
        cards = (server.data / "join-cards.csv").read_text().splitlines()
        for card, bot in zip(cards[1:], bots, strict=False):
            token, *command = card.rpartition(",")[2].replace("bot.py", bot).split()
            variables = dict([token.split("=")], XDG_DATA_HOME=str(server.folder))
            start(self, server.folder, *command, **variables)

    def test_it_explains_a_wait_a_forfeit_and_a_tie_that_points_did_not_decide(self):
        server = Server(self)
        (server.folder / "roster.csv").write_text("red\nblue\n")
        (server.folder / "blue.py").write_text("def play(turn)")
        server.xatro("contest", "import", "roster.csv")
        server.xatro("contest", "finals", "christmas", "--grace", 3_600)
        self.join(server, "random", "blue.py")
        page = self.open(f"http://127.0.0.1:{server.web_port}/contest")
        self.shows(page, "tr:has-text('blue')", "sitting out; forfeits in 3")
        status = server.xatro("contest", "status").stdout
        self.assertRegex(status, r"blue is sitting out .* In \d+ seconds it begins to forfeit")
        server.xatro("contest", "finals", "--again", "--grace", 1)
        self.shows(page, ".below", "red beat blue by forfeit \N{MIDDLE DOT} failed to load")
        server.wait_for_log(r"red wins \(failed-to-load\)\.")
        self.shows(page, "h1", "Final standings")
        server.xatro("contest", "finals", "--knockout", 2)
        self.shows(page, "h1", "Champion: red")
        server.xatro("contest", "disqualify", "red")
        self.shows(page, ".tie", "blue wins: red is disqualified")

    def test_it_shows_standings_replays_and_failures_and_no_teams_secrets(self):
        server = Server(self)
        (server.folder / "roster.csv").write_text(f"team,name\nred,{MARKUP}\nblue,\ngone,\n")
        (server.folder / "blue.py").write_text(FAILS_SECOND)
        server.xatro("contest", "import", "roster.csv")
        server.xatro("contest", "finals", "christmas", "--set", "max_turns=4")
        self.join(server, "random", "blue.py")
        page = self.open(f"http://127.0.0.1:{server.web_port}/contest")
        self.shows(page, "h1", "2 of 6 matches")
        self.shows(page, "tr:nth-child(2)", f"1red{MARKUP}")
        self.shows(page, "tr:has-text('gone')", "not connected")
        self.shows(page, ".below", "red beat blue \N{MIDDLE DOT} crashed (KeyError)")
        self.shows(page, ".caption", "Replay of match")
        self.expect(page.locator(".board svg")).to_be_visible()
        self.assertNotIn("secret plan", page.content())
        server.kill()
        self.shows(page, "[role=status]", "Waiting for the server")

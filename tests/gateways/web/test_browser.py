import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.gateways.web.browser import BrowserCase
from tests.processes import Server, scratch, start
from tests.rig import Rig
from xatro.catalog import find_game
from xatro.host import Session

MARKUP = "<img/src=x onerror=alert(1)><script>alert(2)</script>"
RED, BLUE = "irc:<b>&amp;red", "blue"
LEGAL = ".playable [data-line]:not(.gone)"


class StoredMatchCase(BrowserCase):
    """A server with match 1 of BattleBoard finished, and match 2 in play."""

    def setUp(self):
        super().setUp()
        rig, folder = Rig(self), scratch(self)
        self.token = rig.token(BLUE)
        for finished in (True, False):
            match = rig.host.create(find_game("battleboard"), {"bank_seconds": 999}, [RED, BLUE])
            avatars = {team: match.join(Session(team), team, "<i>") for team in (RED, BLUE)}
            for x in range(4):
                rig.clock.advance(1)
                mover = match.world.state.mover
                rig.call(avatars[mover], "play", f"move {BLUE if mover == RED else RED} {x} 0")
            rig.call(avatars[BLUE], "note", f"note {MARKUP}")
            rig.call(avatars[RED], "play", f"say {MARKUP}")
            rig.clock.advance(1)
            if finished:
                rig.call(avatars[match.world.state.mover], "resign")
        (folder / "xatro-data").mkdir()
        rig.journal.copy_to(folder / "xatro-data/journal.sqlite")
        rig.credentials.copy_to(folder / "xatro-data/credentials.sqlite")
        self.server = Server(self, folder=folder)
        self.url = f"http://127.0.0.1:{self.server.web_port}/"

    def shows_markup_as_text(self, page):
        self.shows(page, ".feed", f"{RED} said: {MARKUP}")
        self.shows(page, ".feed .note", f"Note by <i>: note {MARKUP}")
        self.shows(page, ".board svg", RED)
        self.shows(page, "h1", RED)
        self.assertEqual(page.locator("main :is(img, script, i), h1 b, svg b").count(), 0)


class ReplayTests(StoredMatchCase):
    def test_scrubbing_viewpoints_links_and_notes(self):
        page = self.open(self.url)
        page.get_by_role("link", name=f"#1 BattleBoard {RED} v blue").click()
        self.shows(page, ".badge", " wins (")
        self.shows(page, ".feed", "The match ended")
        self.assertEqual(page.locator(".note").count(), 0)

        page.get_by_role("slider").fill("0")
        self.expect(page.locator(".feed")).not_to_contain_text("bombed")
        page.keyboard.press("ArrowRight")
        self.shows(page, ".feed", "(0, 0)")
        self.shows(page, ".feed", f"{RED} has cities")
        everything = page.inner_html(".board")
        page.get_by_label("View as").select_option(BLUE)
        self.expect(page.locator(".feed")).not_to_contain_text(f"{RED} has cities")
        self.shows(page, ".feed li:first-child", "(0, 0)")
        fogged, cursor = page.inner_html(".board"), page.get_attribute(".theatre", "data-cursor")
        self.assertNotEqual(fogged, everything)

        page.wait_for_url(f"**/#/match/1?as=blue&at={cursor}")
        linked = self.open(page.url)
        self.is_at(linked, cursor)
        self.assertEqual(linked.inner_html(".board"), fogged)
        linked.get_by_label("Speed").select_option("16")
        linked.get_by_role("button", name="Play or pause").click()
        self.shows(linked, ".feed", "The match ended")

        page.get_by_role("button", name="Sign in").click()
        page.get_by_label("Team").fill(BLUE)
        page.get_by_label("Token").fill(self.token)
        page.get_by_role("button", name="Sign in as a team").click()
        self.shows(page, ".who", BLUE)
        page.goto(f"{self.url}#/match/1")
        self.shows_markup_as_text(page)

    def test_an_exported_file_opens_with_the_server_off(self):
        self.server.stop()
        path = self.server.folder / "match.html"
        self.assertEqual(self.server.xatro("replay", 1, "--as", BLUE, "--html", path).stderr, "")
        page = self.open(path.as_uri())
        self.shows_markup_as_text(page)
        options = page.locator("label option").all_inner_texts()
        self.assertEqual(options, [BLUE, "The public"])
        page.keyboard.press("Home")
        self.expect(page.locator(".feed")).not_to_contain_text("bombed")
        self.shows(page, ".feed", "blue has cities")
        page.keyboard.press("v")
        self.expect(page.locator(".feed")).not_to_contain_text("has cities")
        page.get_by_role("button", name="Step on").click()
        self.shows(page, ".feed li:first-child", "(0, 0)")
        self.assertEqual(self.requests, [path.as_uri()])


class _OtherSite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"<!doctype html><title>Elsewhere</title><body>")

    def log_message(self, *args):
        pass


class AudienceTests(StoredMatchCase):
    def test_the_organisers_link_works_and_another_site_cannot_use_it(self):
        visitor = self.open(f"{self.url}#/match/2?as=organiser")
        self.shows(visitor, ".feed", "bombed")
        self.assertEqual(visitor.locator("label option").all_inner_texts(), ["The public"])
        self.assertNotIn("has cities", visitor.inner_text(".feed"))

        link, token = self.server.xatro("link").stdout.strip(), self.server.organiser_token
        page = self.open(link)
        page.locator(".previews a").click()
        self.shows(page, ".feed", "blue has cities")
        page.reload()
        self.shows(page, ".feed", "blue has cities")
        self.assertNotIn(token, str([link, page.url, self.requests, self.server.log()]))
        self.assertEqual(page.context.cookies(), [])

        from_history = self.open(link)
        self.shows(from_history, "#top .problem", "this link was used or has expired")
        self.assertEqual(from_history.locator(".who").count(), 0)

        site = HTTPServer(("127.0.0.1", 0), _OtherSite)
        site.RequestHandlerClass.timeout = 1
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        self.addCleanup(site.server_close)
        self.addCleanup(site.shutdown)
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        opens = """url => new Promise((say) => {
            Object.assign(new WebSocket(url), {onopen: () => say(true), onerror: () => say(false)});
        })"""
        socket = f"ws://127.0.0.1:{self.server.web_port}/socket"
        self.assertEqual([page.evaluate(opens, socket), visitor.evaluate(opens, socket)], [0, 1])
        frames = """src => new Promise((onload) => {
            document.body.append(Object.assign(document.createElement("iframe"), {src, onload}));
        }).then(() => null)"""
        page.evaluate(frames, link)
        self.assertEqual(page.frames[1].locator("#main").count(), 0)


class LiveTests(BrowserCase):
    def setUp(self):
        super().setUp()
        self.server = Server(self)
        self.url = f"http://127.0.0.1:{self.server.web_port}/"

    def name(self, page, name):
        page.get_by_label("Your name").fill(name)
        page.get_by_role("button", name="Play as a guest").click()

    def challenge(self, game, rival):
        page = self.open(self.url)
        page.get_by_label("Game").select_option(game)
        page.get_by_label("Against").select_option(label=rival)
        page.get_by_role("button", name="Start").click()
        self.name(page, "Ada")
        return page

    def test_a_game_against_a_bot_is_played_to_its_end_by_clicks_and_watched(self):
        audience = self.open(f"{self.url}#/live")
        page = self.challenge("christmas", "The strong bot")
        self.shows(audience, ".badge", "Live")
        over = page.locator(".badge", has_text="wins")
        for _ in range(200):
            self.expect(page.locator(LEGAL).first.or_(over).first).to_be_visible()
            if over.count():
                break
            cursor = page.get_attribute(".theatre", "data-cursor")
            page.locator(LEGAL).first.click()
            self.expect(page.locator(".theatre")).not_to_have_attribute("data-cursor", cursor)
        self.shows(page, ".badge", "wins (reached goal)")
        self.shows(audience, ".feed", "web:Ada moved to")
        self.shows(audience, ".badge", page.inner_text(".badge"))

    def test_friends_play_by_typing_through_a_reload_and_a_restart(self):
        ada = self.challenge("christmas", "A friend")
        bob = self.open(ada.inner_text(".seat code"))
        bob.get_by_role("button", name="Take a seat").click()
        self.name(bob, "Bob")

        def enter(page, line):
            self.shows(page, ".seat strong", "Your turn")
            page.get_by_label("Your line").fill(line)
            page.keyboard.press("Enter")

        enter(ada, "nonsense")
        self.expect(ada.locator(".answer.problem")).to_be_visible()
        enter(ada, ada.get_attribute(LEGAL, "data-line"))
        self.shows(bob, ".feed", "web:Ada starts on")
        bob.reload()
        self.shows(bob, ".who", "web:Bob")
        self.server.kill()
        self.shows(bob, "#top .problem", "cannot be reached")
        self.server.start()
        self.expect(bob.locator("#top .problem")).to_be_empty()
        enter(bob, "resign")
        self.shows(ada, ".badge", "web:Ada wins (resigned)")

    def test_a_real_time_match_is_watched_live(self):
        page = self.open(f"{self.url}#/live")
        # A squad takes a pylon every few seconds, which is all that the public is told.
        command = ["join", "xatrobots", "squad", "--against", "random"]
        start(self, self.server.folder, "xatro", *command, "--server", self.server.address)
        self.shows(page, "h1", "Xatrobots")
        self.shows(page, ".board svg", "bot:random")
        cursor = page.get_attribute(".theatre", "data-cursor")
        self.expect(page.locator(".theatre")).not_to_have_attribute("data-cursor", cursor)

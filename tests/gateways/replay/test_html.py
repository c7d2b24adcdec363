import re

from twisted.trial.unittest import SynchronousTestCase

from tests.gateways.web.browser import BrowserCase
from tests.guessing import Guessing
from tests.processes import scratch
from xatro.catalog import find_game
from xatro.engine import ORGANISER, Viewer
from xatro.gateways.replay.html import export, page_of
from xatro.gateways.replay.track import CHUNK_FRAMES, Track
from xatro.host.frames.reel import Reel
from xatro.practice.match import play_match


def battle(side, turns):
    settings = {"width": side, "height": side, "max_turns": turns}
    return play_match(find_game("battleboard"), ["random"] * 2, seed=1, settings=settings).world


class Size(SynchronousTestCase):
    def test_a_large_board_makes_a_small_file(self):
        self.assertLess(len(page_of(battle(100, 4))), 100_000)


class Pictures(BrowserCase):
    def test_the_page_has_each_picture_as_it_was_drawn_less_the_shapes_to_click(self):
        world, path = battle(20, CHUNK_FRAMES + 10), scratch(self) / "match.html"
        path.write_bytes(page_of(world))
        page, reel = self.open(path.as_uri()), Reel(world, len(world.log))
        ask = "async cursor => frameOfFile(await readBlock('match'), 'random', {cursor})"
        left_out = 0
        for cursor in range(reel.last(Viewer("random")) + 1):
            drawn = reel.frame(Viewer("random"), cursor)["picture"]
            shown, shapes = re.subn(r"<rect [^>]*data-line=[^>]*></rect>", "", drawn)
            self.assertEqual(page.evaluate(ask, cursor)["picture"], shown)
            left_out += shapes
        self.assertGreater(left_out, 400)

    def test_on_a_phone_zoom_makes_the_text_readable_and_keeps_its_place(self):
        path = scratch(self) / "match.html"
        path.write_bytes(page_of(battle(10, 4)))
        page = self.open(path.as_uri())
        page.set_viewport_size({"width": 390, "height": 800})
        page.get_by_role("button", name="Zoom").click()
        pixels = "all => all.map(text => text.getAttribute('font-size') * text.getScreenCTM().a)"
        self.assertGreater(min(page.locator(".board text").evaluate_all(pixels)), 12)
        self.assertEqual(page.evaluate("main.scrollWidth"), 390)
        page.locator(".board").evaluate("board => board.scrollLeft = 300")
        page.get_by_label("Start").click()
        self.expect(page.locator(".feed")).not_to_contain_text("The match ended")
        self.assertEqual(page.locator(".board").evaluate("board => board.scrollLeft"), 300)

    def test_a_game_with_no_picture_shows_its_text_display(self):
        world = play_match(Guessing, ["random", "random"], settings={"rigged": 4}).world
        track, path = Track(), scratch(self) / "match.html"
        track.add(Reel(world, len(world.log)).frame(ORGANISER))
        facts = {"title": "</title><b>", "turn_based": True, "teams": [], "outcome": None}
        path.write_bytes(export(facts, {"organiser": track}))
        page = self.open(path.as_uri())
        self.shows(page, ".board pre", "numbers: {'random': 4, 'random-2': 4}")
        self.assertEqual(page.title(), "</title><b>:")

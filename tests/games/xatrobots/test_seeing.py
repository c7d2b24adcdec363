"""Who sees what, in views, events, text and pictures."""

from xml.etree import ElementTree

from tests.games.xatrobots.arena import Arena, XatrobotsTestCase, skirmish
from xatro.engine import ORGANISER, PUBLIC, Viewer
from xatro.games.xatrobots import Xatrobots


def words(view):
    return list(ElementTree.fromstring(Xatrobots.picture(view)).itertext())


class FogTests(XatrobotsTestCase):
    def test_a_bot_sees_itself_a_team_its_bots_and_the_public_only_counts(self):
        arena = skirmish()
        for viewer, bots in [
            (Viewer("red", "red/a"), ["red/a"]),
            (Viewer("red"), ["red/captain", "red/a", "red/b"]),
            (PUBLIC, []),
        ]:
            view = arena.world.snapshot(viewer)
            self.assertEqual(list(view["bots"]), bots)
            self.assertEqual((view["pylons"], view["materials"], view["shots"]), (None,) * 3)
            self.assertEqual(view["pylons_held"], {"red": 1, "blue": 1})

    def test_the_fog_lifts_at_the_end(self):
        arena = skirmish()
        arena.wait(200)
        self.assertEqual(arena.world.snapshot(PUBLIC), arena.world.snapshot(ORGANISER))

    def test_the_public_is_not_told_which_pylon_fell(self):
        captures = skirmish().told(type="pylon-captured")
        self.assertEqual(set(captures[0]), {"type", "team", "previous", "cursor", "at"})

    def test_a_shot_tells_the_victim_its_health_and_nobody_anything_else(self):
        arena = skirmish(bot_health=1)
        arena.arm("red")
        arena.fund("red", 1)
        before = {bot: len(arena.told(bot)) for bot in (None, "red", "blue/a", "blue/b")}
        arena.call("red", "shoot", "bot", "blue/a", 1)
        news = {bot: arena.told(bot)[seen:] for bot, seen in before.items()}
        self.assertEqual(
            [[told["type"] for told in batch] for batch in news.values()],
            [[], ["energy-spent", "charger-freed"], ["bot-shot", "bot-died"], []],
        )
        self.assertNotIn("red", repr(news["blue/a"]))

    def test_not_even_the_organiser_sees_a_nonce_or_a_key(self):
        arena = skirmish()
        nonce = arena.unlock("red")["capture_work"]["n"].decode()
        secrets = [nonce, arena.portal("red"), arena.state.salt, arena.robot("red").nonce]
        seen = repr([arena.world.snapshot(ORGANISER), arena.world.log.stream(ORGANISER)])
        self.assertEqual([secret for secret in secrets if secret in seen], [])


class PictureTests(XatrobotsTestCase):
    def test_a_shot_shows_for_a_moment_to_those_who_see_all(self):
        arena = skirmish()
        arena.arm("red")
        arena.do("red", 3, "shoot", "bot", "blue/a", 6)
        line = "red/captain shot blue/a for 6"
        view = arena.world.snapshot(ORGANISER)
        self.assertLessEqual({line, "-6"}, set(words(view)))
        self.assertIn("blue/a at (1, 0): health 4, energy 0", Xatrobots.display(view))
        self.assertNotIn("-6", words(arena.world.snapshot(Viewer("blue"))))
        arena.wait(2)
        arena.call("red", "status")
        self.assertNotIn(line, words(arena.world.snapshot(ORGANISER)))

    def test_a_large_board_is_drawn_small_and_names_stay_text(self):
        arena = Arena(["<b>&", *(f"team{n}" for n in range(15))], columns=100, rows=100)
        arena.squad("<b>&", (99, 99))
        view = arena.world.snapshot(ORGANISER)
        self.assertLessEqual({"<b>&", "A3"}, set(words(view)))
        self.assertLess(len(Xatrobots.picture(view)), 30_000)

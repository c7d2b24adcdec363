from typing import Annotated, Literal

from twisted.trial.unittest import SynchronousTestCase

from xatro.engine import (
    Hidden,
    Refusal,
    Seconds,
    Settings,
    about,
    describe_settings,
    make_settings,
    read_setting,
)


class RaceSettings(Settings, frozen=True):
    size: Annotated[int, about("The board's side.", 5, 13)] = 9
    walls: int | Literal["unlimited"] = "unlimited"
    crossing: Literal["on", "off"] = "on"
    portals: bool = False
    turn_seconds: Seconds | None = 5.0
    cards: tuple[str, ...] = ()
    motto: str = ""
    layout: Hidden[str] | None = None
    presets = {"small": {"size": 5, "walls": 3}}

    def __post_init__(self):
        if self.portals and self.size < 7:
            raise ValueError("portals need a size of at least 7")


class MakingTests(SynchronousTestCase):
    def assertBad(self, words, entries):
        refusal = self.assertRaises(Refusal, make_settings, RaceSettings, entries)
        self.assertEqual(refusal.code, "bad-settings")
        self.assertIn(words, refusal.sentence)

    def test_later_layers_override_earlier_ones(self):
        made = make_settings(RaceSettings, {"size": 7, "walls": 1}, {"size": 11})
        self.assertEqual(made, RaceSettings(size=11, walls=1))

    def test_entries_override_their_preset_whatever_the_order(self):
        made = make_settings(RaceSettings, {"size": 7, "preset": "small"})
        self.assertEqual(made, RaceSettings(size=7, walls=3))

    def test_values_take_their_declared_types(self):
        made = make_settings(RaceSettings, {"turn_seconds": 2, "cards": ["a"]})
        self.assertEqual(repr((made.turn_seconds, made.cards)), "(2.0, ('a',))")

    def test_unknown_names(self):
        self.assertBad("did you mean portals?", {"portal": True})
        self.assertBad("the settings are size, walls", {"zzz": 1})
        self.assertBad("there is no setting 3", {3: 1})
        self.assertBad("the presets are: small", {"preset": "large"})
        self.assertBad("there is no preset []", {"preset": []})

    def test_bad_values(self):
        self.assertBad("size must be int from 5 to 13, not 14", {"size": 14})
        self.assertBad("not True", {"size": True})
        self.assertBad("not nan", {"turn_seconds": float("nan")})
        self.assertBad("portals need a size", {"size": 5, "portals": True})

    def test_hidden_setting_is_the_organisers_alone(self):
        made = RaceSettings(layout="abc")
        self.assertNotIn("layout", made.visible())
        self.assertEqual(made.visible(sees_all=True)["layout"], "abc")

    def test_reference_rows(self):
        row = describe_settings(RaceSettings)[0]
        self.assertEqual(
            (row.name, row.allowed, row.default, row.description),
            ("size", "int from 5 to 13", 9, "The board's side."),
        )


class ReadingTests(SynchronousTestCase):
    def test_as_people_type_them(self):
        for text, name, value in [
            ("size=7", "size", 7),
            (" Size = 7 ", "size", 7),
            ("turn-seconds=0.5", "turn_seconds", 0.5),
            ("turn_seconds=off", "turn_seconds", None),
            ("turn_seconds=None", "turn_seconds", None),
            ("walls=UNLIMITED", "walls", "unlimited"),
            ("crossing=off", "crossing", "off"),
            ("portals", "portals", True),
            ("portals=Yes", "portals", True),
            ("portals=off", "portals", False),
            ("cards=a, b,", "cards", ["a", "b"]),
            ('cards=["a,b"]', "cards", ["a,b"]),
            ("cards=", "cards", []),
            ("motto=A=b", "motto", "A=b"),
            ("motto=12", "motto", "12"),
            ("preset=Small", "preset", "small"),
        ]:
            self.assertEqual(read_setting(RaceSettings, text), (name, value), text)

    def test_refusals_name_the_cause(self):
        for text, words in [
            ("size=huge", "size must be int from 5 to 13, not 'huge'"),
            ("size=99", "not 99"),
            ("size", "size must be int"),
            ("sise=7", "did you mean size?"),
            ("=7", "there is no setting ''"),
        ]:
            self.assertIn(words, str(self.assertRaises(Refusal, read_setting, RaceSettings, text)))

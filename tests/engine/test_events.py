from msgspec import Struct
from twisted.trial.unittest import SynchronousTestCase

from tests import guessing
from xatro.engine import (
    ORGANISER,
    PUBLIC,
    Hidden,
    Private,
    PublicEvent,
    Sealed,
    Viewer,
    events_in,
)
from xatro.engine.events import project

RED, RED_BOT, BLUE = Viewer("red"), Viewer("red", "red/jim"), Viewer("blue")


class Dealt(PublicEvent, frozen=True, tag="dealt"):
    team: str | None
    card: Private[int]
    deck: Hidden[int]
    key: Sealed[bytes]
    says = "{team} got a card."


class Card(Struct, frozen=True):
    value: Private[int]
    under: "Card | None" = None


class ProjectionTests(SynchronousTestCase):
    def fields(self, event, viewer):
        return set(project(event, viewer)) - {"type", "team"}

    def test_each_mark_has_its_readers(self):
        event = Dealt("red", 1, 2, b"key")
        self.assertEqual(project(event, PUBLIC), {"type": "dealt", "team": "red"})
        self.assertEqual(self.fields(event, BLUE), set())
        self.assertEqual(self.fields(event, RED), {"card"})
        self.assertEqual(self.fields(event, RED_BOT), {"card"})
        self.assertEqual(self.fields(event, ORGANISER), {"card", "deck"})

    def test_private_to_no_team_is_not_public(self):
        self.assertEqual(self.fields(Dealt(None, 1, 2, b""), PUBLIC), set())

    def test_mark_inside_a_type_covers_the_field(self):
        class Drawn(PublicEvent, frozen=True, tag="drawn"):
            team: str
            optional: Private[int] | None
            several: tuple[Private[int], ...]
            nested: Card
            strictest: Private[tuple[int, Sealed[str]]]

        event = Drawn("red", 1, (2,), Card(3), (4, "key"))
        self.assertEqual(self.fields(event, BLUE), set())
        self.assertEqual(self.fields(event, RED), {"optional", "several", "nested"})

    def test_marked_field_that_is_left_at_its_default(self):
        class Drawn(PublicEvent, frozen=True, tag="drawn", omit_defaults=True):
            team: str
            card: Private[int] = 0

        self.assertEqual(project(Drawn("red"), BLUE), project(Drawn("red", 5), BLUE))

    def test_bytes_stay_bytes(self):
        class Posed(PublicEvent, frozen=True, tag="posed"):
            nonce: bytes

        self.assertEqual(project(Posed(b"abc"), PUBLIC)["nonce"], b"abc")

    def test_wording_leaves_braces_in_a_name_alone(self):
        told = project(Dealt("{card}", 1, 2, b""), ORGANISER)
        self.assertEqual(Dealt.describe(told), "{card} got a card.")

    def test_a_modules_events_are_those_that_it_defines(self):
        self.assertEqual(events_in(guessing), (guessing.NumberDealt, guessing.Guessed))


class ViewerTests(SynchronousTestCase):
    def test_who_knows_what(self):
        owners = ["red", "red/jim", "red/ann", "redder", "blue/jim"]
        for viewer, known in [
            (PUBLIC, []),
            (RED_BOT, ["red", "red/jim"]),
            (RED, ["red", "red/jim", "red/ann"]),
            (ORGANISER, owners),
        ]:
            self.assertEqual(list(filter(viewer.knows, owners)), known)

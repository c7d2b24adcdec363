"""Each way to leak a secret is caught, and what merely looks like one is not."""

from tests.guessing import Guessed, Guessing, NumberDealt
from tests.practice.check.case import CheckTestCase
from tests.practice.check.relay import BatonMade, Relay
from xatro.engine import Game, Hidden, Miss, Private, PublicEvent, Refusal, TeamEvent, svg
from xatro.practice.check import Promise


def target(game):
    return game.state.numbers[game.after(game.actor.team)]


class RedrawTests(CheckTestCase):
    def assertLeaks(self, game, *words, moves=0):
        return self.assertBreaks(Promise.SECRECY, game, *words, moves=moves)

    def test_view(self):
        class Leaky(Guessing):
            def project(self, viewer):
                return {"sum": sum(self.state.numbers.values())}

        self.assertLeaks(Leaky, "view.sum differs", "state.numbers.")

    def test_order_of_a_views_keys(self):
        class Leaky(Guessing):
            def project(self, viewer):
                numbers = self.state.numbers
                return {"players": dict.fromkeys(sorted(numbers, key=numbers.get))}

        self.assertLeaks(Leaky, "view.players.keys differs")

    def test_view_late_in_a_match(self):
        class Leaky(Guessing):
            def project(self, viewer):
                return {"numbers": self.state.numbers if len(self.state.guessed) >= 4 else {}}

        self.assertLeaks(Leaky, "view.numbers.", moves=4)

    def test_text(self):
        class Leaky(Guessing):
            def project(self, viewer):
                Leaky.smuggled = dict(self.state.numbers)
                return {}

            @classmethod
            def display(cls, view):
                return f"Numbers: {cls.smuggled}"

        self.assertLeaks(Leaky, "text differs")

    def test_picture(self):
        class Leaky(Guessing):
            def project(self, viewer):
                Leaky.smuggled = sum(self.state.numbers.values())
                return {}

            @classmethod
            def picture(cls, view):
                return svg.document(10, 10, svg.element("circle", r=cls.smuggled))

        self.assertLeaks(Leaky, "picture differs", "circle")

    def test_legal(self):
        class Leaky(Guessing):
            def legal_lines(self):
                return super().legal_lines()[: target(self)]

        self.assertLeaks(Leaky, "calls legal()")

    def test_words_of_a_refusal(self):
        class Leaky(Guessing):
            def guess(self, number):
                if number > self.settings.highest:
                    raise Refusal("too-high", f"that is {number - target(self)} too high")
                return super().guess(number)

        self.assertLeaks(Leaky, "refused, too-high")

    def test_whether_a_call_is_refused(self):
        class Leaky(Guessing):
            def guess(self, number):
                if number > self.settings.highest and target(self) % 2:
                    raise Refusal("too-high", "guess lower")
                return super().guess(min(number, self.settings.highest))

        self.assertLeaks(Leaky, "accepted", "refused, too-high", moves=None)

    def test_reply_of_a_free_call(self):
        class Leaky(Guessing):
            def guess(self, number):
                return target(self) if number > self.settings.highest else super().guess(number)

        self.assertLeaks(Leaky, "reply differs")

    def test_a_miss_may_tell_what_it_paid_for(self):
        class Hinting(Guessing):
            def guess(self, number):
                if not super().guess(number):
                    raise Miss("missed", "higher" if number < target(self) else "lower")

        self.assertGreater(self.assertPasses(Hinting).redraws, 0)

    def test_a_game_with_secrets_needs_redraw(self):
        class Careless(Guessing):
            redraw = Game.redraw

        self.assertLeaks(Careless, "NumberDealt.number", "no `redraw`")


class NumberShown(PublicEvent, frozen=True, tag="number-shown"):
    team: str
    number: int
    apply = NumberDealt.apply


class NumbersShown(PublicEvent, frozen=True, tag="numbers-shown"):
    numbers: tuple[int, ...]

    def apply(self, state):
        state.numbers = dict(zip(state.teams, self.numbers, strict=True))


class NumberRepeated(PublicEvent, frozen=True, tag="number-repeated"):
    team: str
    lowest: int
    number: Private[int]
    apply = NumberDealt.apply


class UnmarkedTests(CheckTestCase):
    def test_field_left_unmarked(self):
        class Leaky(Guessing):
            events = (NumberShown, Guessed)

            def on_start(self):
                for team in self.state.teams:
                    self.emit(NumberShown(team, self.chance.randint(1, 9)))
                super(Guessing, self).on_start()

        self.assertBreaks(Promise.SECRECY, Leaky, "NumberShown.number", "Private", moves=0)

    def test_tuple_left_unmarked(self):
        class Leaky(Guessing):
            events = (NumbersShown, Guessed)

            def on_start(self):
                self.emit(NumbersShown(tuple(self.chance.randint(1, 9) for _ in self.state.teams)))
                super(Guessing, self).on_start()

        self.assertBreaks(Promise.SECRECY, Leaky, "NumbersShown.numbers", moves=0)

    def test_public_field_that_happens_to_equal_a_secret(self):
        class Honest(Guessing):
            events = (NumberRepeated, Guessed)

            def on_start(self):
                for team in self.state.teams:
                    self.emit(NumberRepeated(team, 1, 1))
                super(Guessing, self).on_start()

        self.assertPasses(Honest)

    def test_field_that_is_announced_on_purpose(self):
        class Announced(NumberShown, frozen=True, tag="announced"):
            says = "{team} starts with {number}."

        class Honest(Guessing):
            events = (*Guessing.events, Announced)

            def on_start(self):
                super().on_start()
                self.emit(Announced(self.state.teams[0], 2))

        self.assertPasses(Honest)

    def test_public_value_in_a_secret_place(self):
        class Planted(PublicEvent, frozen=True, tag="planted"):
            holder: Hidden[str]
            number: int

            def apply(self, state):
                state.numbers[self.holder] = self.number

        class Honest(Guessing):
            events = (*Guessing.events, Planted)

            def on_start(self):
                super().on_start()
                self.emit(Planted("nobody", 2))

        self.assertPasses(Honest)

    def test_private_note_of_a_public_fact(self):
        class Overheard(PublicEvent, frozen=True, tag="overheard"):
            team: str
            number: int

            def apply(self, state):
                state.numbers[state.teams[1]] = self.number

        class Honest(Guessing):
            events = (*Guessing.events, Overheard)

            def on_start(self):
                super().on_start()
                self.emit(Overheard(self.state.teams[0], 2))

        self.assertPasses(Honest)


class Noted(TeamEvent, frozen=True, tag="noted"):
    note: str


class MarkedValueTests(CheckTestCase):
    def test_sealed_value_in_another_event(self):
        class Leaky(Relay):
            events = (*Relay.events, Noted)

            def run(self, baton):
                if baton == self.baton():
                    self.emit(Noted(self.actor.team, f"ran with {baton}"))
                super().run(baton)

        self.assertBreaks(Promise.SECRECY, Leaky, "BatonMade.baton is Sealed", "event noted")

    def test_sealed_value_in_a_view_that_redraw_overlooks(self):
        class Leaky(Relay):
            def project(self, viewer):
                return {"batons": self.state.batons}

            def redraw(self, viewer, random):
                pass

        self.assertBreaks(Promise.SECRECY, Leaky, "BatonMade.baton", "in the view", moves=0)

    def test_rivals_value_in_a_refusal(self):
        class Leaky(Relay):
            def run(self, baton):
                if baton != self.baton():
                    raise Refusal("wrong-baton", f"the batons are {self.state.batons}")
                super().run(baton)

            def redraw(self, viewer, random):
                pass

        self.assertBreaks(Promise.SECRECY, Leaky, "in the refusal when", moves=0)

    def test_private_value_in_a_rivals_event(self):
        class KeyMade(PublicEvent, frozen=True, tag="key-made"):
            team: str
            key: Private[str]

        class Leaky(Guessing):
            events = (*Guessing.events, KeyMade, Noted)

            def on_start(self):
                super().on_start()
                key = self.chance.token()
                self.emit(KeyMade(self.state.teams[0], key))
                self.emit(Noted(self.state.teams[self.told], key))

        Leaky.told = 0
        self.assertPasses(Leaky)
        Leaky.told = 1
        self.assertBreaks(Promise.SECRECY, Leaky, "KeyMade.key is Private", "blue", moves=0)

    def test_presenting_a_key_is_no_leak(self):
        class Guarded(Relay):
            def baton(self):
                self.emit(BatonMade(self.actor.team, self.chance.token()))

            def run(self, baton):
                if baton != self.state.batons[self.actor.team]:
                    raise Refusal("wrong-baton", "that is not the baton")

            def redraw(self, viewer, random):
                self.state.batons = dict.fromkeys(self.state.batons, "redrawn")

            def sample_call(self, random):
                baton = self.state.batons.get(self.actor.team, "redrawn")
                return None if baton == "redrawn" else ("run", [baton])

        self.assertPasses(Guarded, matches=2)

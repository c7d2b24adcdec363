"""A match on a bare `World`, for tests that read given, when, then."""

from twisted.trial.unittest import SynchronousTestCase

from xatro.engine import PUBLIC, Refusal, World, derive_seed, make_settings, rulebook


class Table:
    """Seats `teams`, each with a bot named captain. `who` is a team or a bot's id."""

    def __init__(self, game, teams=("red", "blue"), *, seed=0, people=False, **settings):
        made = make_settings(rulebook(game).settings_type, settings)
        self.world = World(game, made, derive_seed(seed, "match"), id="1")
        self.now = 0.0
        self.world.create()
        for team in teams:
            self.join(team, person=people)

    @property
    def state(self):
        return self.world.state

    def join(self, team, name="captain", *, person=False):
        return self.world.join(self.now, team, name, person=person)

    def bot(self, who):
        return self.state.bots[who if "/" in who else f"{who}/captain"]

    def given(self, *events):
        self.world.replay(self.now, events)

    def call(self, who, name, *args, **kwargs):
        return self.world.call(self.now, self.bot(who), name, args, kwargs)

    def play(self, *lines):
        """Play each line as whoever's turn it is; give the last reply."""
        return [self.call(self.state.mover, "play", line) for line in lines][-1]

    def wait(self, seconds):
        self.now += seconds
        while self.world.next_due() <= self.now:
            self.world.fire_timer()

    def told(self, who=None, type=None):
        """The events that a bot, or by default the public, was told."""
        viewer = PUBLIC if who is None else self.world.viewer(self.bot(who))
        return [told for told in self.world.log.stream(viewer) if type in (None, told["type"])]


class RulesTestCase(SynchronousTestCase):
    def assertRefused(self, code, table, who, name, *args, **kwargs):
        """The call is refused with `code` and changes nothing. Gives the sentence."""
        before = repr(table.state), len(table.world.log)
        refusal = self.assertRaises(Refusal, table.call, who, name, *args, **kwargs)
        self.assertEqual(refusal.code, code, str(refusal))
        self.assertEqual((repr(table.state), len(table.world.log)), before)
        return refusal.sentence

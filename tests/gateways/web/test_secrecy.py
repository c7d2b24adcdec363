"""All that a visitor and a rival receive during each game, against their projections."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.gateways.web.client import WebRig
from xatro.catalog import find_game, game_names
from xatro.engine import ORGANISER, PUBLIC, TurnGame, Viewer, World

STEPS = 40
REAL_TIME_STEPS = 150


class Onlooker:
    """Asks for all that it can, and keeps its projection of each moment that it was told of."""

    def __init__(self, rig, team, world):
        self.client, self.name, self.world = rig.client(team), team or "public", world
        self.viewer = PUBLIC if team is None else Viewer(team)
        self.moments = {}
        self.client.call("watch", "1", {"$listener": "public"})
        if team is not None:
            self.client.join("1", listener={"$listener": "own"})
            if isinstance(world.game, TurnGame):
                self.viewer = Viewer(team, f"{team}/captain")
        self.client.call("spectate", "1", self.name)

    def look(self, random):
        cursor = len(self.world.log.places(self.viewer))
        if cursor not in self.moments:
            self.moments[cursor] = self.drawn_with_other_secrets(random)
        return self.client.call("frame", "1", self.name)

    def drawn_with_other_secrets(self, random):
        source = self.world
        world = World(type(source.game), source.settings, id=source.id)
        for at, event in zip(source.log.times, source.log.events, strict=True):
            world.replay(at, [event])
        world.game.redraw(self.viewer, random)
        view = world.snapshot(self.viewer)
        return world.game.picture(view) or world.game.display(view)


class SecrecyTests(SynchronousTestCase):
    def check(self, name):
        rig, random, game = WebRig(self), Random(5), find_game(name)
        turn_based = issubclass(game, TurnGame)
        settings = {"bank_seconds": 999} if turn_based else {"prestart_seconds": 0.1}
        rig.call(rig.door("organiser"), "create", name, settings | {"seed": 1}, ["red", "blue"])
        match = rig.host.live["1"]
        rig.clock.advance(1)
        rig.call(rig.door("red"), "join", "1")
        onlookers = [Onlooker(rig, "blue", match.world), Onlooker(rig, None, match.world)]
        for _ in range(STEPS if turn_based else REAL_TIME_STEPS):
            if match.world.state.outcome is not None:
                break
            for onlooker in onlookers:
                frame = onlooker.look(random)
                self.assertEqual(frame["last"], len(match.world.log.places(onlooker.viewer)))
            rig.clock.advance(0.25)
            for onlooker in onlookers:
                onlooker.look(random)
            self.step(rig, match, random)
        for onlooker in onlookers:
            onlooker.look(random)
            rig.clock.advance(0.1)
            onlooker.look(random)
            self.inspect(onlooker, match.world)

    def step(self, rig, match, random):
        world = match.world
        if isinstance(world.game, TurnGame):
            avatar = match.avatars[f"{world.state.mover}/captain"]
            rig.call(avatar, "play", random.choice(rig.call(avatar, "legal")))
        else:
            avatar = random.choice(list(match.avatars.values()))
            world.game.actor = avatar.bot
            if call := world.game.sample_call(random):
                rig.send(avatar, call[0], *call[1])
        rig.send(match.avatars["red/captain"], "note", "a secret plan")
        rig.clock.advance(0)

    def inspect(self, onlooker, world):
        client, viewer, log = onlooker.client, onlooker.viewer, world.log
        if world.state.outcome is None:
            for name in ("organiser", "red", "red/captain", "RED"):
                for call in ("frame", "spectate"):
                    self.assertEqual(client.refusal(call, "1", name).code, "no-such-viewer")
            self.assertEqual(client.refusal("record", "1").code, "match-unfinished")
            self.assertNotIn("red", str(client.call("viewpoints", "1")["viewers"]))
        self.assertNotIn("a secret plan", str(client.received))
        self.assertEqual(client.told("public"), listed(log.stream(PUBLIC)))
        own = listed(log.stream(Viewer("blue", "blue/captain")))
        heard = client.told("own")
        self.assertEqual(heard, own[len(own) - len(heard) :])

        stream = log.stream(viewer)
        lines = [(told["cursor"], told["at"], world.rulebook.describe(told)) for told in stream]
        answers = [m["result"] for m in client.received if isinstance(m.get("result"), dict)]
        frames = [m["frame"] for m in client.frames] + [a for a in answers if "feed" in a]
        self.assertGreater(len(client.frames), 1)
        cursors = [message["frame"]["cursor"] for message in client.frames]
        self.assertEqual(cursors, sorted(set(cursors)), "a frame came with nothing to tell")
        for frame in frames:
            cursor = frame["cursor"]
            self.assertEqual(frame.get("picture") or frame["text"], onlooker.moments[cursor])
            self.assertEqual((frame["at"], frame["last"]), (stream[cursor - 1]["at"], cursor))
            for line in frame["feed"]:
                self.assertEqual(tuple(line.values()), lines[line["cursor"] - 1])
        self.assertLess(len(stream), len(log.stream(ORGANISER)), "nothing was hidden")


def listed(value):
    """As JSON has it."""
    if isinstance(value, dict):
        return {key: listed(item) for key, item in value.items()}
    return list(map(listed, value)) if isinstance(value, list | tuple) else value


for _name in game_names():
    setattr(SecrecyTests, f"test_{_name}", lambda self, name=_name: self.check(name))

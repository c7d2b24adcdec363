"""Sharing out the places for the server's own bots."""

from twisted.internet.testing import MemoryReactor
from twisted.trial.unittest import SynchronousTestCase

from tests.rig import Rig
from xatro.host.house import House


class Spawner(MemoryReactor):
    def __init__(self):
        super().__init__()
        self.children = []

    def spawnProcess(self, child, *command):
        self.children.append(child)


class Places(SynchronousTestCase):
    def test_one_team_takes_at_most_half_and_its_next_match_follows_its_last(self):
        rig, reactor = Rig(self, house_bots=4), Spawner()
        house = House(reactor, rig.host, rig.reception.teams, "127.0.0.1:1")
        for team in "red", "red", "red", "red", "blue":
            lobby = rig.door(team)
            match = rig.call(lobby, "create", "battleboard", {}, [team, "bot:random"])
            rig.call(lobby, "join", match)
        self.assertEqual([child.match.id for child in reactor.children], ["1", "2", "5"])
        rig.call(rig.door("organiser"), "voidMatch", "1")
        house.ended(reactor.children[0])
        self.assertEqual([child.match.id for child in reactor.children], ["1", "2", "5", "3"])

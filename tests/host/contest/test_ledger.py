"""The finals keep running counts, which must be what counting afresh would give."""

from itertools import count
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from xatro.contest import standings
from xatro.engine import Outcome
from xatro.host.contest import events
from xatro.host.contest.ledger import Ledger
from xatro.journal import Result

TEAMS = ("a", "b", "c", "d", "e")


def eventful_finals(random, steps):
    """The ledger after each step of finals with many rulings."""
    started = events.FinalsStarted(events.Terms("guessing", {}, 60), TEAMS, 2, 3)
    ledger, ids = Ledger(1, [events.TeamsEntered(dict.fromkeys(TEAMS, "")), started]), count(1)
    finals = ledger.finals
    for _ in range(steps):
        roll, team = random.random(), random.choice(TEAMS)
        if ledger.needs_seeding:
            ledger.apply(events.KnockoutSeeded(finals.seeding()))
        elif roll < 0.03 and ledger.bouts:
            ledger.apply(events.MatchVoided(random.choice(list(ledger.bouts))))
        elif roll < 0.06:
            ledger.apply(events.TeamDisqualified(team))
        elif roll < 0.3 and team in ledger.disqualified:
            ledger.apply(events.TeamReinstated(team))
        elif finals.owed[team]:
            match, seats = next(ids), finals.seats(team, min(finals.owed[team]))
            ledger.apply(events.Paired(match, finals.part, seats))
            ranking = random.choice([(), (seats,), (seats[:1], seats[1:]), (seats[1:], seats[:1])])
            ledger.decide(match, Result(seats, Outcome(ranking, "absent"), 0))
        yield ledger


class RunningCounts(SynchronousTestCase):
    def test_they_follow_every_ruling(self):
        stages = set()
        for ledger in eventful_finals(Random(1), 1_000):
            stages.add(ledger.stage)
            counted = [
                bout
                for bout in ledger.bouts.values()
                if bout.part == "round-robin"
                and not bout.voided
                and ledger.disqualified.isdisjoint(bout.teams)
            ]
            finals, teams = ledger.finals, ledger.teams
            self.assertEqual(ledger.table(), standings(teams, [bout.ranking for bout in counted]))
            self.assertEqual(finals.played, len(counted))
            for team in () if finals.seeds else teams:
                met = [bout.rival_of(team) for bout in counted if team in bout.teams]
                owed = {rival for rival in teams if rival != team and met.count(rival) < 2}
                self.assertEqual(set(finals.owed[team]), owed)
        self.assertEqual(stages, {"round-robin", "knockout", "finished"})

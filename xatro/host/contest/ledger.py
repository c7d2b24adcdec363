"""`Ledger`: a contest's state, which is the fold of its events and its matches' results.

It has no clock and does no I/O, so the server and a command that reads a stopped server's
journal reach the same standings.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Literal

from xatro.contest import Standing, standings
from xatro.engine import Refusal, quoted
from xatro.host.contest import events
from xatro.host.contest.events import ContestEvent, Terms
from xatro.host.contest.finals import Bout, Finals, Pair
from xatro.journal import Damaged, Journal, Result

LADDER_MEMORY = 30
"""The ladder rates each team's latest matches, since bots change."""

Stage = Literal["none", "roster", "ladder", "round-robin", "knockout", "finished", "closed"]


class Ledger:
    def __init__(
        self,
        number: int,
        stored: Iterable[ContestEvent] = (),
        result_of: Callable[[int], Result | None] = lambda match: None,
    ) -> None:
        self.number = number
        self.events: list[ContestEvent] = []
        self.roster: dict[str, str] = {}
        """Each team's display name."""
        self.disqualified: set[str] = set()
        self.terms: Terms | None = None
        self.every_seconds = 0.0
        self.finals: Finals | None = None
        self.closed = False
        self.bouts: dict[int, Bout] = {}
        """The matches since the ladder was opened or the finals were started."""
        self.history: defaultdict[str, list[Bout]] = defaultdict(list)
        self.playing: dict[str, Bout] = {}
        self.meetings: Counter[Pair] = Counter()
        self.ended: deque[Bout] = deque(maxlen=64)
        """The latest to end, last."""
        self.revision = 0
        """Rises whenever the standings may have changed."""
        self._results: dict[int, Result] = {}
        for event in stored:
            self.apply(event)
            if isinstance(event, events.Paired) and (result := result_of(event.match)):
                self.decide(event.match, result)

    @property
    def teams(self) -> list[str]:
        return [team for team in self.roster if team not in self.disqualified]

    @property
    def stage(self) -> Stage:
        finals = self.finals
        if self.closed:
            return "closed"
        if finals is None:
            return "ladder" if self.terms else "roster" if self.roster else "none"
        return "finished" if self.all_played and not self.needs_seeding else finals.part

    @property
    def all_played(self) -> bool:
        return self.finals is not None and not self.playing and not any(self.finals.owed.values())

    @property
    def needs_seeding(self) -> bool:
        finals = self.finals
        if finals is None or finals.seeds or not finals.knockout:
            return False
        return self.all_played and len(self.teams) > 1

    def find_team(self, name: str) -> str:
        """The name as the roster spells it, or a refusal."""
        for team in self.roster:
            if team.lower() == name.lower():
                return team
        raise Refusal("no-such-team", f"there is no team {quoted(name)} in the contest")

    def bouts_of(self, team: str | None) -> list[Bout]:
        """This stage's matches, oldest first: one team's, or all."""
        return self.history[self.find_team(team)] if team else list(self.bouts.values())

    def table(self) -> list[Standing]:
        if self.finals is not None:
            return self.finals.table()
        recent = {bout for bouts in self.history.values() for bout in bouts[-LADDER_MEMORY:]}
        return standings(self.teams, (bout.ranking for bout in recent))

    def before(self, length: int) -> "Ledger":
        """The ledger as it was when it had this many events, with the results known now."""
        return Ledger(self.number, self.events[:length], self._results.get)

    def decide(self, match: int, result: Result) -> None:
        bout = self.bouts[match]
        bout.result = self._results[match] = result
        self.ended.append(bout)
        self._settle(bout)

    def apply(self, event: ContestEvent) -> None:
        self.events.append(event)
        self.revision += 1
        match event:
            case events.TeamsEntered(display_names):
                self.roster.update(display_names)
            case events.LadderOpened(terms, every_seconds):
                self._begin_stage(terms)
                self.every_seconds = every_seconds
            case events.FinalsStarted(terms):
                self._begin_stage(terms)
                self.finals = Finals(event, self.disqualified)
            case events.KnockoutAdded(size) if self.finals:
                self.finals.knockout = size
            case events.KnockoutSeeded(seeds) if self.finals:
                self.finals.seed(seeds)
            case events.Paired(match, part, teams):
                self._pair(Bout(match, part, teams))
            case events.BotFailed(match, team):
                self.bouts[match].failures[team] = event
            case events.MatchVoided(match):
                self._void(self.bouts[match])
            case events.TeamDisqualified(team):
                self.disqualified.add(team)
                self._field_changed(team)
            case events.TeamReinstated(team):
                self.disqualified.discard(team)
                if self.finals is not None and team not in self.finals.seeds:
                    self.finals.seed(())
                self._field_changed(team)
            case events.ContestClosed():
                self.closed = True

    def _begin_stage(self, terms: Terms) -> None:
        self.terms = terms
        for kept in (self.bouts, self.history, self.playing, self.meetings, self.ended):
            kept.clear()

    def _pair(self, bout: Bout) -> None:
        self.bouts[bout.match] = bout
        self.meetings[frozenset(bout.teams)] += 1
        for team in bout.teams:
            self.playing[team] = bout
            self.history[team].append(bout)
        if self.finals is not None:
            self.finals.add(bout)

    def _void(self, bout: Bout) -> None:
        bout.voided = True
        if self.finals is not None and self.finals.seeds and bout.part == "round-robin":
            self.finals.seed(())
        self._settle(bout)

    def _settle(self, bout: Bout) -> None:
        self.revision += 1
        for team in bout.teams:
            if self.playing.get(team) is bout:
                del self.playing[team]
        if self.finals is not None:
            self.finals.reckon(bout)

    def _field_changed(self, team: str) -> None:
        if self.finals is not None:
            self.finals.reckon_team(team)


def read_ledger(journal: Journal, number: int | None = None) -> Ledger:
    """A stored contest, by default the latest. It reads no match's events."""
    number = journal.last_contest() if number is None else number

    def result_of(match: int) -> Result | None:
        try:
            return journal.result(match)
        except Damaged:
            return None  # The server finds it neither live nor over, and has it played again.

    try:
        return Ledger(number, map(events.decode_event, journal.contest_events(number)), result_of)
    except (ValueError, KeyError) as error:
        raise Damaged(f"contest {number} cannot be read: {error}") from error


def ever_entered(journal: Journal) -> set[str]:
    """The teams on the roster of any stored contest, as far as each can be read."""
    teams: set[str] = set()
    for number in range(1, journal.last_contest() + 1):
        with suppress(Damaged, ValueError):
            for event in map(events.decode_event, journal.contest_events(number)):
                if isinstance(event, events.TeamsEntered):
                    teams.update(event.display_names)
    return teams

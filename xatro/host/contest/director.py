"""`Director`: pairs the teams that are ready, and rules on those that are not.

Invariants:

- The ledger holds every event that has been written, and the results that are on disk. An
  event is in the same commit as what it describes. If that fails the ledger goes back.
- A team is in one match at a time, and is paired only while it is asking for one. There are
  no rounds to wait for: any two free teams that owe each other a match play it.
- An absent team forfeits as late as holds nobody up: when its rival has nobody else to play.
"""

import random
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from twisted.internet.interfaces import IDelayedCall
from twisted.logger import Logger

from xatro.contest import prepare_to_fit
from xatro.engine import Refusal
from xatro.host.contest import events
from xatro.host.contest.finals import Bout, Finals
from xatro.host.contest.holds import Holds
from xatro.host.contest.ledger import Ledger, read_ledger
from xatro.host.contest.presence import ANSWER_SECONDS, OUTAGE_RATE, Asking, Presence
from xatro.host.contest.reports import Scoreboard, pairing, waiting_for
from xatro.host.match import Match
from xatro.journal import Damaged, Journal, Result

if TYPE_CHECKING:
    from xatro.host.lobby.reception import Reception

_log = Logger()

TICK_SECONDS = 0.5
SECOND_CHANCE_SECONDS = 10
"""How long a team has to take its seat, if it left the one before empty."""


def _latest(journal: Journal) -> Ledger:
    try:
        return read_ledger(journal)
    except Damaged as error:
        _log.critical("The contest is set aside, as if closed: {why}", why=str(error))
        return Ledger(journal.last_contest(), [events.ContestClosed()])


class Director:
    def __init__(self, reception: "Reception") -> None:
        self.reception = reception
        self.host = reception.host
        self.ledger = _latest(self.host.journal)
        self.presence = Presence()
        self.scoreboard = Scoreboard()
        self._holds = Holds()
        self._ticking: IDelayedCall | None = None
        self._advancing: IDelayedCall | None = None
        self._stopped = self._unsynced = False
        self._last_wave = -inf
        self.host.on_open.append(self._opened)
        self.host.on_commit.append(self._committed)
        for bout in self.ledger.bouts.values():
            self.presence.seen.update(bout.result.teams if bout.result else ())
        if self.ledger.roster and not self.ledger.closed:
            self.wake()

    def wake(self) -> None:
        """Keep time from now on."""
        if self._ticking is None and not self._stopped:
            prepare_to_fit()  # Now, and not on the clock of a contest's match.
            self._ticking = self.host.clock.callLater(TICK_SECONDS, self._tick)

    def stop(self) -> None:
        self._stopped = True
        for call in (self._ticking, self._advancing):
            if call is not None and call.active():
                call.cancel()

    def emit(self, event: events.ContestEvent) -> None:
        ledger = self.ledger
        if ledger.closed or not ledger.number:
            self.ledger = Ledger(ledger.number + 1)
            self.presence.benched.clear()
        if not self._unsynced:
            self._unsynced = True
            self.host.wrote(partial(self._settle, ledger, len(ledger.events)))
        self.host.journal.append_to_contest(self.ledger.number, event)
        self.ledger.apply(event)

    def live(self, bout: Bout | None) -> Match | None:
        """The bout's match, unless it has ended."""
        match = bout and self.host.live.get(str(bout.match))
        return match if match and match.world.state.outcome is None else None

    def void(self, bout: Bout, reason: str = "void") -> None:
        self.emit(events.MatchVoided(bout.match))
        if match := self.live(bout):
            match.abort(reason)

    def ask(self, team: str, asking: Asking) -> None:
        """Answer when the team has a match or news, or has waited long enough."""
        presence = self.presence
        if older := presence.asking.pop(team, None):
            older.reply(Refusal("replaced", f"another program is playing as {team}"))
        presence.asking[team] = asking
        presence.benched.pop(team, None)
        if team not in self.ledger.playing:
            presence.arrive(team)
        self.wake()
        self._pair_in_finals(team)
        self._answer(team)
        owed = self.ledger.finals.owed.get(team) if self.ledger.finals else None
        if owed and all(map(self.is_absent, owed)):
            self._advance_soon()

    def is_here(self, team: str) -> bool:
        match = self.live(self.ledger.playing.get(team))
        if match is not None:
            return any(avatar.bot.team == team for avatar in match.avatars.values())
        return self._is_asking(team)

    def is_absent(self, team: str) -> bool:
        terms = self.ledger.terms
        return terms is not None and self.presence.away(team) >= terms.grace_seconds

    def advance(self) -> None:
        """Do all that can be done now."""
        ledger = self.ledger
        if ledger.finals is not None and not ledger.closed:
            if ledger.needs_seeding:
                self.emit(events.KnockoutSeeded(ledger.finals.seeding()))
            for team in list(self.presence.asking):
                self._pair_in_finals(team)
            self._forfeit_fixtures(ledger.finals)
        for team in list(self.presence.asking):
            self._answer(team)

    def _settle(self, ledger: Ledger, length: int, stored: bool) -> None:
        self._unsynced = False
        if not stored:
            self.ledger = ledger.before(length)

    def _opened(self, match: Match) -> None:
        if match.header.id in self.ledger.bouts:  # It is carried on: a new one has no bout yet.
            self._holds.begin(match)

    def _committed(self, match: Match) -> None:
        bout, state = self.ledger.bouts.get(match.header.id), match.world.state
        if bout is not None and match.finished and bout.result is None:
            now = self.host.clock.seconds()
            self.ledger.decide(bout.match, Result(tuple(state.teams), state.outcome, now))
            self._advance_soon()

    def _advance_soon(self) -> None:
        if self._advancing is None and not self._stopped:
            self._advancing = self.host.clock.callLater(0, self._advance_on_time)

    def _advance_on_time(self) -> None:
        self._advancing = None
        self.advance()

    def _tick(self) -> None:
        self._ticking = self.host.clock.callLater(TICK_SECONDS, self._tick)
        ledger = self.ledger
        if ledger.terms is not None and not ledger.closed:
            owed = ledger.finals.owed if ledger.finals else {}
            needed = [team for team in ledger.teams if team in ledger.playing or owed.get(team)]
            here = set(filter(self.is_here, ledger.teams))
            seconds = TICK_SECONDS * (OUTAGE_RATE if self.host.storage_failing else 1)
            self.presence.tick(seconds, ledger.terms.grace_seconds, needed, here)
            for bout in dict.fromkeys(ledger.playing.values()):
                if match := self.live(bout):
                    seated = [team in here for team in bout.teams]
                    self._holds.tick(match, seated, seconds, ledger.terms.grace_seconds)
                self._check_attendance(bout)
            rested = self.host.clock.seconds() - self._last_wave >= ledger.every_seconds
            if ledger.finals is None and rested:
                self._pair_on_ladder()
        self.advance()

    def _is_asking(self, team: str) -> bool:
        asking = self.presence.asking.get(team)
        return asking is not None and asking.session in self.reception.sessions.get(team, ())

    def _is_free(self, team: str) -> bool:
        return self._is_asking(team) and team not in self.ledger.playing

    def _answer(self, team: str) -> None:
        asking = self.presence.asking.get(team)
        if asking is None:
            return
        ledger = self.ledger
        match, history = self.live(ledger.playing.get(team)), ledger.history.get(team)
        news = history and history[-1].result and history[-1].match > (asking.after or 0)
        due = self.host.clock.seconds() - asking.since >= ANSWER_SECONDS
        if match or news or due or waiting_for(ledger, team) != asking.heard:
            del self.presence.asking[team]
            self.host.answer(
                asking.reply, pairing(ledger, team, match.id if match else None, asking.after)
            )

    def _pair_in_finals(self, team: str) -> None:
        finals = self.ledger.finals
        if finals is None or self.ledger.closed or not self._is_free(team):
            return
        owed = finals.owed.get(team, {})
        free = sorted(filter(self._is_free, owed.keys() & self.presence.asking.keys()))
        if free:
            self._open(finals.part, finals.seats(team, min(free, key=owed.__getitem__)))

    def _pair_on_ladder(self) -> None:
        """Those who have waited longest go first, each with the rival that it has met least."""
        ledger = self.ledger
        free = list(filter(self._is_free, ledger.teams))
        random.shuffle(free)
        free.sort(key=lambda team: -ledger.history[team][-1].match if ledger.history[team] else 0)
        while len(free) > 1:
            self._last_wave = self.host.clock.seconds()
            team = free.pop()
            met = {rival: ledger.meetings[frozenset((team, rival))] for rival in reversed(free)}
            rival = min(met, key=met.__getitem__)
            free.remove(rival)
            first, second = sorted((team, rival))
            self._open("ladder", (second, first) if met[rival] % 2 else (first, second))

    def _open(
        self, part: events.Part, teams: tuple[str, str], *, played: bool = True
    ) -> Match | None:
        ledger, host = self.ledger, self.host
        terms = ledger.terms
        assert terms is not None
        try:
            game = host.find_game(terms.game)
            match = host.create(
                game, terms.settings, teams, past_limit=True, label=f"contest {part}"
            )
        except Refusal as refusal:
            _log.error("The contest cannot open a match: {why}", why=refusal.sentence)
            return None
        for team in teams if played else ():
            last = ledger.history[team][-1].result if ledger.history[team] else None
            stayed_away = last and last.outcome.reason == "absent" and team not in last.teams
            head_start = max(0, terms.grace_seconds - SECOND_CHANCE_SECONDS)
            self.presence.set_away(team, head_start if stayed_away else 0)
        self.emit(events.Paired(match.header.id, part, teams))
        for team in teams if played else ():
            self._answer(team)
        return match

    def _check_attendance(self, bout: Bout) -> None:
        match = self.live(bout)
        absent = list(filter(self.is_absent, bout.teams))
        if str(bout.match) not in self.host.live:
            self.void(bout)  # It is damaged, and was set aside.
        elif match and len(absent) == len(bout.teams):
            match.abort("abandoned")
        elif match and absent and self.is_here(bout.rival_of(absent[0])):
            if match.world.state.started:  # The rules may end it with a reason of their own.
                self.emit(events.BotFailed(bout.match, absent[0], "absent", "it left the match"))
            match.forfeit(absent[0], "absent")

    def _forfeit_fixtures(self, finals: Finals) -> None:
        playing = self.ledger.playing
        owing = [team for team, rivals in finals.owed.items() if rivals]
        absent = {team for team in owing if self.is_absent(team) and team not in playing}
        if not absent:
            return
        only_absent = len(absent) == len(owing) and not playing
        for team in owing:
            rivals = finals.owed[team]
            if team in playing or not absent.issuperset(rivals):
                continue
            rival = next((rival for rival in rivals if rival not in playing), None)
            if rival is None or not (only_absent or self._is_free(team)):
                continue
            match = self._open(finals.part, finals.seats(team, rival), played=False)
            if match and only_absent:
                match.abort("absent")
            elif match:
                fault = self.presence.benched.get(rival)
                match.forfeit(rival, fault.reason if fault else "absent")

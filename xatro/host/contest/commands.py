"""The contest's part of each door: what the public, a team and the organiser may call."""

import builtins
import secrets
from typing import TYPE_CHECKING, Any

from xatro.engine import Refusal, make_settings, marked_fields, quoted, rulebook
from xatro.host.contest import events
from xatro.host.contest.finals import Bout
from xatro.host.contest.interfaces import DETAIL_CHARACTERS, MOST_MATCHES, MOST_TEAMS
from xatro.host.contest.ledger import Ledger, ever_entered
from xatro.host.contest.presence import Asking, Fault
from xatro.host.contest.reports import describe, overview
from xatro.host.names import check_team
from xatro.host.session import Later, Session

if TYPE_CHECKING:
    from xatro.host.contest.director import Director
    from xatro.host.lobby.reception import Reception

_SEATS = 2
_REASONS = ("crashed", "illegal-move", "failed-to-load", "out-of-time")


class PublicCalls:
    reception: "Reception"
    session: Session
    sees_all: bool

    @property
    def _director(self) -> "Director":
        return self.reception.director

    def contest(self) -> dict[str, Any]:
        return overview(self._director, details=self.sees_all)

    def isEntered(self, team: str, game: str) -> bool:
        ledger, known = self._director.ledger, self.reception.teams.find(team)
        if known is None or known.name not in ledger.roster or ledger.closed:
            return False
        return ledger.terms is None or ledger.terms.game == game.lower()


class TeamCalls(PublicCalls):
    def waitForPairing(self, after: str | None = None, heard: str = "") -> Any:
        director, team = self._director, self._entered()
        told, now = None if after is None else _number(after), director.host.clock.seconds()
        return Later(
            lambda reply: director.ask(team, Asking(self.session, reply, told, heard, now))
        )

    def reportFailure(self, match: str | None, reason: str, error: str, detail: str) -> None:
        director, team = self._director, self._entered()
        reason = reason if reason in _REASONS else "crashed"
        # The public is shown no text of a team's own, not even the name of its exception.
        named = getattr(builtins, error, None)
        standard = isinstance(named, type) and issubclass(named, BaseException)
        kind = f"{reason} ({error})" if standard else reason
        detail = "".join(c if c.isprintable() or c == "\n" else " " for c in detail)
        detail = detail[-DETAIL_CHARACTERS:]
        if match is None:
            director.presence.benched[team] = Fault(reason, kind, detail)
            return
        bout = director.ledger.bouts.get(_number(match))
        if bout is None or team not in bout.teams or director.ledger.closed:
            raise Refusal("no-such-match", f"{quoted(match)} is no current contest match of {team}")
        if team not in bout.failures:
            director.emit(events.BotFailed(bout.match, team, kind, detail))
        if live := director.live(bout):
            live.forfeit(team, reason)

    def _entered(self) -> str:
        team = str(self.session.team)
        if team not in self._director.ledger.roster:
            raise Refusal("not-entered", f"{team} is on no contest's roster; ask the organiser")
        return team


class OrganiserCalls(PublicCalls):
    def enterTeams(self, teams: list[tuple[str, str]], keep_tokens: bool = False) -> dict[str, Any]:
        director, known = self._director, self.reception.teams
        ledger = Ledger(0) if director.ledger.closed else director.ledger
        if len({name.lower() for name, _ in teams}) < len(teams):
            raise Refusal("bad-arguments", "a team is named twice")
        named = {getattr(known.find(name), "name", name): shown for name, shown in teams}
        new = [team for team in named if team not in ledger.roster]
        if new and ledger.finals is not None:
            raise Refusal("wrong-stage", f"the finals have started, so {new[0]} cannot enter")
        if len(ledger.roster) + len(new) > MOST_TEAMS:
            raise Refusal("contest-full", f"a contest takes at most {MOST_TEAMS} teams")
        # Otherwise a stranger who registered a name first would hold that team's place.
        renewed = [team for team in new if known.find(team)]
        holders = {team for team in renewed if getattr(known.find(team), "digest", None)}
        kept = holders if keep_tokens else holders and holders & ever_entered(director.host.journal)
        for team, display_name in named.items():
            check_team(team, display_name)
        tokens = self._issue({team: named[team] for team in new if team not in kept})
        director.emit(events.TeamsEntered(named))
        director.wake()
        return {"entered": new, "tokens": tokens, "renewed": [t for t in renewed if t in tokens]}

    def renewTokens(self, teams: list[str]) -> dict[str, str]:
        ledger = self._open()
        named = map(ledger.find_team, teams or ledger.roster)
        return self._issue({team: ledger.roster[team] for team in named})

    def openLadder(
        self, game: str, settings: dict[str, Any], every_seconds: float, grace_seconds: float
    ) -> None:
        if self._open().finals is not None:
            raise Refusal("wrong-stage", "the finals have started; close this contest first")
        terms = self._terms(game, settings, grace_seconds)
        self._begin(events.LadderOpened(terms, every_seconds))

    def startFinals(
        self,
        game: str | None,
        settings: dict[str, Any],
        rounds: int,
        knockout: int,
        grace_seconds: float,
        again: bool = False,
    ) -> int:
        ledger = self._open()
        if ledger.finals is not None and not again:
            advice = "--again discards their results and starts them afresh"
            if not ledger.finals.seeds:
                advice += ", and --knockout TEAMS, given alone, adds a knockout to them"
            raise Refusal("wrong-stage", f"the finals have started already; {advice}")
        if ledger.terms is not None and (game or ledger.terms.game) == ledger.terms.game:
            terms = self._terms(ledger.terms.game, settings, grace_seconds, ledger.terms.settings)
        elif game is not None:
            terms = self._terms(game, settings, grace_seconds)
        else:
            raise Refusal("bad-arguments", "there was no ladder, so name the game of the finals")
        size = len(ledger.teams)
        matches = rounds * size * (size - 1) // 2
        if size < _SEATS:
            raise Refusal("too-few-teams", "the finals need two teams or more")
        _check_knockout(ledger, knockout)
        if matches > MOST_MATCHES:
            limit = f"the most is {MOST_MATCHES:,}"
            raise Refusal("bad-arguments", f"that is {matches:,} matches, and {limit}")
        draw = list(ledger.roster)
        secrets.SystemRandom().shuffle(draw)
        self._begin(events.FinalsStarted(terms, tuple(draw), rounds, knockout))
        return matches

    def addKnockout(self, teams: int) -> None:
        ledger, director = self._open(), self._director
        if ledger.finals is None:
            raise Refusal("wrong-stage", "the finals have not started")
        if ledger.finals.seeds:
            advice = "--again discards all the finals' results and starts them afresh"
            raise Refusal("wrong-stage", f"the knockout has begun already; {advice}")
        _check_knockout(ledger, teams)
        for team in ledger.roster if ledger.all_played else ():
            director.presence.set_away(team, 0)
        director.emit(events.KnockoutAdded(teams))
        director.advance()

    def contestMatches(self, team: str | None = None, last: int = 500) -> list[dict[str, Any]]:
        bouts = self._director.ledger.bouts_of(team)
        return [describe(bout, details=True) for bout in bouts[-last:]]

    def rerunMatches(
        self, matches: list[str], missed_by: str | None = None, reseed: bool = True
    ) -> list[Any]:
        ledger, director = self._open(), self._director
        bouts = [self._bout(ledger, match) for match in matches]
        if missed_by is not None:
            team = ledger.find_team(missed_by)
            bouts += [bout for bout in ledger.history[team] if _missed(bout, team)]
        bouts = list(dict.fromkeys(bouts))
        seeding = [bout.match for bout in bouts if bout.part == "round-robin"]
        if seeding and ledger.finals and ledger.finals.seeds and not reseed:
            raise Refusal(
                "wrong-stage",
                f"match {seeding[0]} helped to seed the knockout, which has begun; --reseed voids "
                "it and seeds the knockout afresh, which may change the champion and has no undo",
            )
        for bout in bouts:
            director.void(bout)
            for team in bout.teams:
                director.presence.set_away(team, 0)
        director.advance()
        return [describe(bout) for bout in bouts]

    def disqualify(self, team: str, undo: bool = False) -> str:
        ledger, director = self._open(), self._director
        team = ledger.find_team(team)
        if undo != (team in ledger.disqualified):
            raise Refusal("no-change", f"{team} is {'not' if undo else 'already'} disqualified")
        if team in ledger.playing:
            director.void(ledger.playing[team], "disqualified")
        director.emit(events.TeamReinstated(team) if undo else events.TeamDisqualified(team))
        director.presence.set_away(team, 0)
        director.advance()
        return team

    def closeContest(self, unfinished: bool = False) -> None:
        if self._open().stage in ("round-robin", "knockout") and not unfinished:
            advice = "--unfinished closes them as they stand"
            raise Refusal("wrong-stage", f"the finals are still being played; {advice}")
        self._begin(events.ContestClosed())

    def _open(self) -> Ledger:
        ledger = self._director.ledger
        if ledger.stage in ("none", "closed"):
            advice = "`xatro contest import ROSTER` begins one"
            raise Refusal("no-contest", f"no contest is on; {advice}")
        return ledger

    def _begin(self, event: events.ContestEvent) -> None:
        """Change the stage, which ends the matches of the last."""
        director = self._director
        for bout in dict.fromkeys(director.ledger.playing.values()):
            director.void(bout, "stage-ended")
        for team in director.ledger.roster:
            director.presence.set_away(team, 0)
        director.emit(event)
        director.advance()

    def _issue(self, teams: dict[str, str]) -> dict[str, str]:
        """Tokens are stored apart from the journal, so they are taken back if its commit fails."""
        reception = self.reception
        tokens, take_back = reception.teams.replace(list(teams.items()))

        def settle(stored: bool) -> None:
            if not stored:
                take_back()
            for team in tokens if stored else ():
                for session in list(reception.sessions.get(team, ())):
                    session.hang_up()

        reception.host.wrote(settle)
        return tokens

    def _terms(
        self, name: str, given: dict[str, Any], grace: float, earlier: dict[str, Any] | None = None
    ) -> events.Terms:
        host = self.reception.host
        game = host.find_game(name)
        book = rulebook(game)
        seating = {game.seats: _SEATS} if isinstance(game.seats, str) else {}
        kind = book.settings_type
        made = make_settings(kind, earlier or host.defaults.get(game.name, {}), seating, given)
        if book.seats(made) != _SEATS:
            seats = f"these of {game.name} have {book.seats(made)}"
            raise Refusal("bad-settings", f"a contest's matches have two seats, and {seats}")
        for secret in marked_fields(kind):
            if getattr(made, secret) != getattr(kind(), secret):
                why = "each replay would give away the matches still being played"
                raise Refusal("bad-settings", f"a contest cannot fix {secret}: {why}")
        return events.Terms(game.name, made.visible(sees_all=True), grace)

    def _bout(self, ledger: Ledger, match: str) -> Bout:
        bout = ledger.bouts.get(_number(match))
        if bout is None:
            advice = "`xatro contest matches` lists them"
            raise Refusal("no-such-match", f"{match} is no match of this stage; {advice}")
        if bout.voided:
            raise Refusal("no-change", f"match {match} is void already")
        return bout


def _check_knockout(ledger: Ledger, teams: int) -> None:
    if teams == 1 or teams > len(ledger.teams):
        raise Refusal("bad-arguments", f"a knockout here takes from 2 to {len(ledger.teams)} teams")


def _number(match: str) -> int:
    if not (match.isdecimal() and len(match) < 18):
        raise Refusal("bad-arguments", f"a match's id is a number, not {quoted(match)}")
    return int(match)


def _missed(bout: Bout, team: str) -> bool:
    """Whether the team lost this match, or had no result in it, by not being there."""
    if bout.voided or bout.result is None or (bout.ranking and team in bout.ranking[0]):
        return False
    left = team in bout.failures and bout.failures[team].kind == "absent"
    return left or bout.result.outcome.reason == "absent" or team not in bout.result.teams

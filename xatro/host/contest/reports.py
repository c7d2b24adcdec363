"""What is said of a contest, as plain data: to a team, to the public and to the organiser."""

from collections.abc import Sequence
from itertools import islice, takewhile
from math import ceil
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins

from xatro.contest import Tie, champion
from xatro.engine import Outcome
from xatro.host.contest.finals import Bout, Finals
from xatro.host.contest.ledger import Ledger

if TYPE_CHECKING:
    from xatro.host.contest.director import Director

RESULTS_TOLD = 100
RECENT_MATCHES = 12

_FRESH_SECONDS = 1
"""How old the public's standings may be while matches are being played."""
_ROUNDS = {1: "final", 2: "semi-final", 4: "quarter-final"}
_FAULTS = ("failed-to-load", "out-of-time", "too-many-commands")
"""The reasons for losing that say a bot is not working, though it has reported nothing."""


def waiting_for(ledger: Ledger, team: str) -> str:
    """A sentence for a team that has no match to play."""
    stage, finals = ledger.stage, ledger.finals
    if stage == "closed":
        return "The contest is closed."
    if team in ledger.disqualified:
        return "The organiser has disqualified your team."
    if stage == "roster":
        return "Waiting for the organiser to open the ladder or start the finals."
    if finals is None:
        return "Waiting for a rival on the practice ladder."
    if stage == "finished":
        return "The finals are over. Staying, in case the organiser reruns a match."
    if finals.owed.get(team) or team in ledger.playing:
        return "Waiting for your next rival in the finals to be free."
    return "You have no match to play. Waiting for the other teams."


def pairing(ledger: Ledger, team: str, match: str | None, after: int | None) -> dict[str, Any]:
    newest = reversed(ledger.history.get(team, ()))
    untold = takewhile(lambda bout: bout.match > (after or 0), newest)
    ended = islice((bout for bout in untold if bout.result), RESULTS_TOLD)
    return {
        "stage": ledger.stage,
        "game": ledger.terms and ledger.terms.game,
        "match": match,
        "rival": match and ledger.playing[team].rival_of(team),
        "waiting": waiting_for(ledger, team),
        "results": [describe(bout) for bout in ended][::-1],
    }


def describe(bout: Bout, *, details: bool = False) -> dict[str, Any]:
    return {
        "match": str(bout.match),
        "part": bout.part,
        "teams": list(bout.teams),
        "outcome": bout.result and bout.result.outcome.plain(),
        "played": bool(bout.result and len(bout.result.teams) == len(bout.teams)),
        "voided": bout.voided,
        "failures": {
            team: {"kind": failed.kind, **({"detail": failed.detail} if details else {})}
            for team, failed in bout.failures.items()
        },
    }


def result_words(bout: dict[str, Any]) -> str:
    """The outcome of a match that `describe` gave, in words."""
    if bout["outcome"] is None:
        return "in progress"
    outcome = Outcome(**bout["outcome"])
    return f"{outcome}, by forfeit" if outcome.ranking and not bout["played"] else str(outcome)


def results(ledger: Ledger) -> dict[str, Any]:
    """All that follows from the journal alone."""
    finals = ledger.finals
    winner = champion(finals.ties) if finals and finals.ties else None
    return {
        "contest": ledger.number,
        "stage": ledger.stage,
        "game": ledger.terms and ledger.terms.game,
        "display_names": dict(ledger.roster),
        "disqualified": sorted(ledger.disqualified),
        "standings": to_builtins(ledger.table()),
        "progress": finals and _progress(finals),
        "knockout": [_round(finals, ties) for ties in finals.ties] if finals else [],
        "champion": None if winner in ledger.disqualified else winner,
    }


class Scoreboard:
    """Keeps `results`, so that a crowd of spectators costs one fit a second."""

    def __init__(self) -> None:
        self._of: tuple[Ledger, int] | None = None
        self._outline: object = None
        self._good_until = 0.0
        self._results: dict[str, Any] = {}

    def read(self, ledger: Ledger, now: float, *, exact: bool) -> dict[str, Any]:
        """Unless `exact`, they may be a little old while matches are being played."""
        outline = ledger, ledger.stage, ledger.terms, len(ledger.roster), set(ledger.disqualified)
        recent = ledger.playing and outline == self._outline and now < self._good_until
        if self._of != (ledger, ledger.revision) and (exact or not recent):
            self._of, self._outline = (ledger, ledger.revision), outline
            self._good_until = now + _FRESH_SECONDS
            self._results = results(ledger)
        return self._results


def overview(director: "Director", *, details: bool) -> dict[str, Any]:
    """`results`, and what is happening now. Without `details` it is fit for the public."""
    ledger = director.ledger
    recent = [bout for bout in reversed(ledger.ended) if not bout.voided]
    return {
        **director.scoreboard.read(ledger, director.host.clock.seconds(), exact=details),
        "teams": {team: _condition(director, team, details) for team in ledger.roster},
        "playing": [describe(bout) for bout in dict.fromkeys(ledger.playing.values())],
        "recent": [describe(bout) for bout in recent[:RECENT_MATCHES]],
    }


def _progress(finals: Finals) -> dict[str, int]:
    size = len(finals.teams)
    return {
        "played": finals.played,
        "total": finals.started.rounds * size * (size - 1) // 2,
    }


def _round(finals: Finals, ties: Sequence[Tie]) -> dict[str, Any]:
    title = _ROUNDS.get(len(ties), f"last {2 * len(ties)}")
    return {"title": title, "ties": [_tie(finals, tie) for tie in ties]}


def _tie(finals: Finals, tie: Tie) -> dict[str, Any]:
    one, other = tie.teams
    points = None
    if one is not None and other is not None:
        points = [finals.points("knockout", one, other), finals.points("knockout", other, one)]
    return {
        "teams": [one, other],
        "points": points,
        "winner": tie.winner,
        "grounds": finals.grounds(tie),
        "bye": tie.bye,
    }


def _condition(director: "Director", team: str, details: bool) -> dict[str, Any]:
    ledger, fault = director.ledger, director.presence.benched.get(team)
    if team in ledger.disqualified:
        state = "disqualified"
    elif director.is_here(team):
        state = "playing" if team in ledger.playing else "ready"
    elif team in director.reception.sessions:
        state = "sitting out" if fault else "connected"
    else:
        state = "absent" if director.is_absent(team) else "not connected"
    kind, detail = (fault.kind, fault.detail) if fault else _last_fault(ledger, team)
    condition: dict[str, Any] = {"state": state, "failing": kind or None}
    finals = None if ledger.closed else ledger.finals
    if state == "sitting out" and finals and finals.owed.get(team):
        grace_left = finals.started.terms.grace_seconds - director.presence.away(team)
        condition["forfeits_in"] = max(0, ceil(grace_left))
    return condition | ({"detail": detail} if details else {})


def _last_fault(ledger: Ledger, team: str) -> tuple[str, str]:
    """How the team's bot failed in the latest match that put it to the test, if it did."""
    for bout in islice(reversed(ledger.history.get(team, ())), RESULTS_TOLD):
        if team in bout.failures:
            return bout.failures[team].kind, bout.failures[team].detail
        if bout.result is None or not bout.ranking:
            continue
        reason = bout.result.outcome.reason
        if reason in _FAULTS and team not in bout.ranking[0]:
            return reason, ""
        if not bout.failures and reason not in (*_FAULTS, "absent"):
            break
    return "", ""

"""A contest's reports, as the organiser's terminal and spreadsheet show them."""

from collections import Counter
from typing import Any

import click
import msgspec

from xatro.cli.tables import print_table
from xatro.contest import Standing, csv_bytes, standings_rows
from xatro.host.contest.reports import result_words

Report = dict[str, Any]

_STAGES = {
    "roster": "the roster is in; next, `xatro contest ladder GAME` or `xatro contest finals GAME`",
    "ladder": "the practice ladder of {game} is open",
    "round-robin": "the round robin of {game} is under way",
    "knockout": "the knockout of {game} is under way",
    "finished": "the finals of {game} are finished",
    "closed": "closed",
}


def _print_heading(report: Report) -> None:
    click.echo(f"Contest {report['contest']}: {_STAGES[report['stage']].format(**report)}.")
    if report["progress"]:
        click.echo("Round robin: {played:,} of {total:,} matches.".format(**report["progress"]))


def print_standings(report: Report) -> None:
    _print_heading(report)
    rows = []
    for row in _table(report):
        name, record = report["display_names"][row.team], row.record
        rows.append([row.place, row.team, name, row.rated, record, f"{record.points:g}"])
    print_table(["Place", "Team", "Name", "Rating", "Record", "Points"], rows)
    if report["disqualified"]:
        click.echo(f"Disqualified: {', '.join(report['disqualified'])}.")
    for title, tie in _ties(report):
        if tie["points"]:
            (one, other), (its, theirs) = tie["teams"], tie["points"]
            result = f"; {tie['winner']} wins" if tie["winner"] else ""
            result += f", as {tie['grounds']}" if tie["grounds"] else ""
            click.echo(f"{title.capitalize()}: {one} {its:g}, {other} {theirs:g}{result}.")
    if report["champion"]:
        click.echo(f"Champion: {report['champion']}.")


def standings_csv(report: Report) -> bytes:
    columns = {"display_name": report["display_names"]}
    if report["knockout"]:
        reached = {team: title for title, tie in _ties(report) for team in tie["teams"]}
        columns["knockout"] = reached | {report["champion"]: "champion"}
    return csv_bytes(standings_rows(_table(report), **columns))


def print_status(report: Report) -> None:
    _print_heading(report)
    teams = report["teams"]
    states = Counter(team["state"] for team in teams.values())
    click.echo(f"{len(teams)} teams: {', '.join(f'{n} {state}' for state, n in states.items())}.")
    matches = {team: bout["match"] for bout in report["playing"] for team in bout["teams"]}
    rows = [
        [name, team["state"], matches.get(name, ""), team["failing"] or "", _cause(team["detail"])]
        for name, team in teams.items()
    ]
    print_table(["Team", "State", "Match", "Failing", "Why"], rows)
    for name, team in teams.items():
        if (seconds := team.get("forfeits_in")) is not None:
            when = f"In {seconds} seconds it begins to forfeit" if seconds else "It is forfeiting"
            click.echo(f"{name} is sitting out until its bot is mended. {when} its matches.")


def print_matches(bouts: list[Report], *, tracebacks: bool) -> None:
    rows = []
    for bout in bouts:
        result = ("void; was: " if bout["voided"] else "") + result_words(bout)
        rows.append([bout["match"], bout["part"], *bout["teams"], result, _failures(bout)])
    print_table(["Match", "Part", "First", "Second", "Result", "Failures"], rows)
    for bout in bouts if tracebacks else ():
        for team, failure in bout["failures"].items():
            click.echo(f"\nMatch {bout['match']}, as {team} reported it:")
            click.echo("\n".join(f"  | {line}" for line in failure["detail"].splitlines()))


def matches_csv(bouts: list[Report]) -> bytes:
    rows = [["match", "part", "first", "second", "result", "winner", "reason", "failures"]]
    for bout in bouts:
        outcome = bout["outcome"] or {"ranking": [], "reason": ""}
        result = _result(bout)
        winner = outcome["ranking"][0][0] if result in ("win", "forfeit") else ""
        ending = result, winner, outcome["reason"], _failures(bout)
        rows.append([bout["match"], bout["part"], *bout["teams"], *ending])
    return csv_bytes(rows)


def _result(bout: Report) -> str:
    if bout["voided"]:
        return "void"
    if bout["outcome"] is None:
        return "in progress"
    if not (ranking := bout["outcome"]["ranking"]):
        return "no result"
    return "draw" if len(ranking[0]) > 1 else "win" if bout["played"] else "forfeit"


def _failures(bout: Report) -> str:
    return ", ".join(f"{team} {failure['kind']}" for team, failure in bout["failures"].items())


def _table(report: Report) -> list[Standing]:
    return msgspec.convert(report["standings"], list[Standing])


def _ties(report: Report) -> list[tuple[str, Report]]:
    return [(round["title"], tie) for round in report["knockout"] for tie in round["ties"]]


def _cause(detail: str) -> str:
    return detail.rpartition("\n")[2][:200]

"""A contest's reports, as the organiser's terminal and spreadsheet show them."""

from collections import Counter
from typing import Any

import click
import msgspec

from xatro.cli.tables import print_table
from xatro.contest import Standing, csv_bytes, standings_rows
from xatro.engine import Outcome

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


def print_matches(bouts: list[Report], *, tracebacks: bool) -> None:
    rows = []
    for bout in bouts:
        result = str(Outcome(**bout["outcome"])) if bout["outcome"] else "in progress"
        failures = ", ".join(f"{team} {f['kind']}" for team, f in bout["failures"].items())
        result = f"void; was: {result}" if bout["voided"] else result
        rows.append([bout["match"], bout["part"], *bout["teams"], result, failures])
    print_table(["Match", "Part", "First", "Second", "Result", "Failures"], rows)
    for bout in bouts if tracebacks else ():
        for team, failure in bout["failures"].items():
            click.echo(f"\nMatch {bout['match']}, as {team} reported it:")
            click.echo("\n".join(f"  | {line}" for line in failure["detail"].splitlines()))


def _table(report: Report) -> list[Standing]:
    return msgspec.convert(report["standings"], list[Standing])


def _ties(report: Report) -> list[tuple[str, Report]]:
    return [(round["title"], tie) for round in report["knockout"] for tie in round["ties"]]


def _cause(detail: str) -> str:
    return detail.rpartition("\n")[2][:200]

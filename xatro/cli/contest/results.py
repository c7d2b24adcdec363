"""The organiser's commands that read results from the journal, with or without a server."""

from pathlib import Path

import click

from xatro.cli.contest.files import stored_ledger, write_sheet
from xatro.cli.contest.tables import matches_csv, print_matches, print_standings, standings_csv
from xatro.cli.options import data_option
from xatro.contest import prepare_to_fit
from xatro.host.contest.reports import describe, results

_csv_option = click.option(
    "--csv",
    "sheet",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    metavar="FILE",
    help="Write CSV; - prints it.",
)
_number_option = click.option(
    "--contest", "number", type=click.IntRange(1, 2**31), help="An earlier contest's number."
)

_MATCHES_SHOWN = 100


@click.command()
@_csv_option
@_number_option
@data_option
def standings(sheet: Path | None, number: int | None, data: Path) -> None:
    """Work the standings out from the journal. The server need not be running."""
    prepare_to_fit()
    report = results(stored_ledger(data, number))
    if sheet is None:
        print_standings(report)
        return
    write_sheet(sheet, standings_csv(report), "standings")
    if report["disqualified"]:
        click.echo(f"Disqualified, and so left out: {', '.join(report['disqualified'])}.", err=True)


@click.command()
@click.argument("team", required=False)
@click.option(
    "--last",
    type=click.IntRange(1, 10_000),
    help=f"How many.  [default: {_MATCHES_SHOWN}, or all with --csv]",
)
@click.option("--tracebacks", is_flag=True, help="Add each failure as its team reported it.")
@_csv_option
@_number_option
@data_option
def matches(
    team: str | None,
    last: int | None,
    tracebacks: bool,
    sheet: Path | None,
    number: int | None,
    data: Path,
) -> None:
    """List this stage's latest matches, or one TEAM's. The server need not be running."""
    if tracebacks and sheet is not None:
        raise click.UsageError("--tracebacks are not written to --csv; give one or the other")
    bouts = stored_ledger(data, number).bouts_of(team)
    last = last or (_MATCHES_SHOWN if sheet is None else len(bouts))
    shown = [describe(bout, details=True) for bout in bouts[-last:]]
    if sheet is None:
        print_matches(shown, tracebacks=tracebacks)
    else:
        write_sheet(sheet, matches_csv(shown), "matches")
    if last < len(bouts):
        click.echo(f"These are the last {last:,} of {len(bouts):,}; --last gives more.", err=True)

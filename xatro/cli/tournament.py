"""`xatro tournament`: an offline round robin, with each bot in its own process."""

import traceback
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from xatro.catalog import find_game
from xatro.cli.batch import jobs_option, limit_options, progress_bar, secret_seed_option
from xatro.cli.options import game_argument, read_settings, set_option
from xatro.cli.printing import printable
from xatro.cli.tables import print_table
from xatro.contest import prepare_to_fit
from xatro.engine import GameType
from xatro.gateways.replay.html import page_of
from xatro.journal.saved import load_match
from xatro.practice.cluster import connect
from xatro.practice.entrants import find_entrants, left_out
from xatro.practice.isolation.messages import Limits
from xatro.practice.referee import Rules
from xatro.practice.tournament.files import write_whole
from xatro.practice.tournament.folder import Folder
from xatro.practice.tournament.plan import check_size
from xatro.practice.tournament.report import Report, summary
from xatro.practice.tournament.running import Tournament
from xatro.practice.tournament.site import write_site
from xatro.practice.workers import Pool, Workers, as_finished


@click.command()
@game_argument
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path, file_okay=False),
    help="The folder for the results. Give it again to resume.",
)
@click.option(
    "--rounds",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="In each, every two bots meet once from each seat.",
)
@set_option
@secret_seed_option
@click.option("--update", is_flag=True, help="Play again the matches that a change affects.")
@click.option("--replays/--no-replays", default=True, help="Whether the site has replays.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address.")
@jobs_option
@limit_options
def tournament(
    game: GameType,
    bots: Sequence[str],
    out: Path,
    rounds: int,
    assignments: Sequence[str],
    seed: int | None,
    update: bool,
    replays: bool,
    scheduler: str | None,
    jobs: int,
    **limits: Any,
) -> None:
    """Play a round robin of GAME. A BOT may also be a folder of bots.

    It writes standings.csv, a cross-table and a site with replays. If it is stopped, the same
    command goes on from there. A bot that fails loses that match and no more; the limits
    contain accidents, not malice, so run only bots that you would run yourself.
    """
    rules = Rules.of(game, read_settings(game, assignments), Limits(**limits))
    entrants = find_entrants(game, bots)
    if others := [
        str(p) for p in left_out(bots, entrants.values()) if p.resolve() != out.resolve()
    ]:
        listed = printable(", ".join(others))
        click.echo(f"Left out, as neither NAME.py nor NAME/bot.py: {listed}.", err=True)
    check_size(rules, len(entrants), rounds)
    with closing(Pool(jobs)) as pool, closing(Folder(out)) as folder:
        round_robin = Tournament(folder, rules, entrants, rounds=rounds, seed=seed, update=update)
        if scheduler is None:
            _play(round_robin, pool)
        else:
            with connect(scheduler) as cluster:
                if not cluster.threads():
                    click.echo(f"Waiting for a worker: run `dask worker {scheduler}`.", err=True)
                _play(round_robin, cluster)
        prepare_to_fit()
        report = Report(list(entrants), round_robin.results)
        report.write_tables(out)
        _print(report, folder)
        write_site(out / "site", f"{game.title or game.name} tournament", report, replays=replays)
        undrawn = _export_replays(report, folder, pool) if replays else []
    click.echo(f"\nSee {out / 'standings.csv'} and {out / 'site' / 'index.html'}.")
    if buggy := [result.match for result in report.results if result.bugs]:
        cause = f"{game.name}'s own code failed in {len(buggy):,} of the matches"
        raise click.ClickException(f"{cause}: see {folder.log_file(buggy[0])}")
    if undrawn:
        cause = f"{len(undrawn):,} of the replays could not be drawn; the results are whole"
        advice = f"`xatro check {game.name}` looks for such faults"
        raise click.ClickException(f"{cause}.\n{printable(undrawn[0])}{advice}.")


def _play(round_robin: Tournament, workers: Workers) -> None:
    total, done = len(round_robin.fixtures), len(round_robin.results)
    resumed = f", of which {done:,} are played already" if done else ""
    click.echo(f"{len(round_robin.entrants):,} bots, {total:,} matches{resumed}.", err=True)
    try:
        with progress_bar("Matches", total, done) as advance:
            for result in round_robin.play(workers):
                advance(str(result.outcome))
    except KeyboardInterrupt:
        kept = f"{len(round_robin.results):,} of {total:,} matches are kept"
        click.echo(f"\n{kept}; the same command plays the rest.", err=True)
        raise


def _print(report: Report, folder: Folder) -> None:
    rows = [
        [row.place, row.team, row.rated, row.record, report.causes(row.team)]
        for row in report.standings
    ]
    print_table(["Place", "Bot", "Rating", "Record", "Failures"], rows)
    if void := Counter(r.outcome.reason for r in report.results if not r.outcome.ranking):
        reasons = ", ".join(f"{count:,} {summary(reason)}" for reason, count in void.most_common())
        share = f"{void.total():,} of {len(report.results):,} matches"
        click.echo(f"\n{share} had no result, and count for nobody: {reasons}.")
    for team, results in report.failed.items():
        if results:
            click.echo(f"\n{team}: {summary(results[0].failures[team].message)}")
            click.echo(f"  The first traceback is in {folder.log_file(results[0].match)}")


def _export_replays(report: Report, folder: Folder, pool: Pool) -> list[str]:
    """Gives a traceback for each that the game could not draw."""
    names = [result.match for result in report.results]
    missing = [name for name in names if not folder.replay_file(name).exists()]
    exports = as_finished(
        missing,
        lambda name: pool.call(_export, folder.match_file(name), folder.replay_file(name)),
        pool.room,
    )
    crashes = []
    with progress_bar("Replays", len(names), len(names) - len(missing)) as advance:
        for _, crash in exports:
            crashes += [crash] if crash else []
            advance()
    return crashes


def _export(saved: Path, page: Path) -> str | None:
    world = load_match(saved, find_game).world
    try:
        content = page_of(world)
    except Exception:  # The game's `picture`, `display` and wording can raise anything.
        return traceback.format_exc(limit=-3)
    write_whole(page, content)
    return None

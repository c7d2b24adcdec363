"""`xatro match`: one offline match between bots."""

import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import click

from xatro.cli.options import game_argument, read_settings, seed_option, set_option, spare_source
from xatro.client.transcript import Transcripts
from xatro.engine import GameType
from xatro.journal.saved import save_match
from xatro.practice.match import MatchResult, play_match


@click.command()
@game_argument
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@seed_option
@set_option
@click.option(
    "--save",
    type=click.Path(path_type=Path, dir_okay=False),
    callback=spare_source,
    help="Keep the match in a file, for `xatro replay` and `xatro debug`.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def match(
    game: GameType,
    bots: Sequence[str],
    seed: int,
    assignments: Sequence[str],
    save: Path | None,
    as_json: bool,
) -> None:
    """Play one match of GAME on a simulated clock. The BOTs take the seats in order."""
    settings = read_settings(game, assignments)
    transcripts = None if save is None else Transcripts(game.name)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        result = play_match(game, bots, seed=seed, settings=settings, transcripts=transcripts)
    report_failures(result)
    if as_json:
        facts = {"teams": result.teams, **result.outcome.plain(), "seed": seed}
        failures = {team: str(failure) for team, failure in result.failures.items()}
        click.echo(json.dumps({**facts, "digest": result.world.log.digest(), "failures": failures}))
    else:
        click.echo(f"{' against '.join(result.teams)}, seed {seed}: {result.outcome}.")
    if save is not None and transcripts is not None:
        save_match(save, result.header, result.world, transcripts.by_team())
    if result.bugs:
        raise click.ClickException(f"{game.name}'s own code failed; see above")


def report_failures(result: MatchResult) -> None:
    for bug in result.bugs:
        click.echo(bug, err=True)
    for team, failure in result.failures.items():
        click.echo(f"{team} failed.\n{failure}", err=True)

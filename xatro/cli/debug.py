"""`xatro debug`: from a match's transcript to a prompt in the bot's own code."""

import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import click

from xatro.catalog import find_game
from xatro.cli.printing import printable
from xatro.client import recordings
from xatro.client.transcript import Transcript
from xatro.engine import Refusal, quoted
from xatro.journal.saved import load_match
from xatro.practice.debug import Rerun, chosen_moment, first_difference
from xatro.practice.debugger import examine, stop_at


@click.command()
@click.argument("match")
@click.argument("bot")
@click.option("--as", "team", metavar="TEAM", help="Whose part to play.  [default: BOT's name]")
@click.option("--turn", type=click.IntRange(1), help="Stop at this turn, or the team's next.")
@click.option("--at", type=click.FloatRange(0), metavar="SECONDS", help="Stop at this time.")
@click.option("--server", metavar="HOST:PORT", help="Whose match, if servers share the id.")
def debug(
    match: str, bot: str, team: str | None, turn: int | None, at: float | None, server: str | None
) -> None:
    """Feed BOT what a team was told in MATCH, and open pdb in BOT's code, with no clock running.

    MATCH is a file from `xatro match --save` or a tournament, or the id of a match that
    `xatro join` played on this machine. Unless you choose a moment, it stops where BOT first
    fails or acts differently.
    """
    if turn is not None and at is not None:
        raise click.UsageError("give --turn or --at, not both")
    transcript = _find(match, team, Path(bot).stem, server)
    if transcript.hash_seed not in (None, os.environ.get("PYTHONHASHSEED")):
        # Only a new interpreter can walk through sets in the order that the recorded one did.
        hashing = {"PYTHONHASHSEED": str(transcript.hash_seed)}
        os.execve(sys.executable, sys.orig_argv, {**os.environ, **hashing})
    game = find_game(transcript.game)
    click.echo(f"{bot} as {printable(transcript.team)} in {match}.")
    if turn is None and at is None:
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
            moment = first_difference(Rerun(game, bot, transcript), transcript)
        if isinstance(moment, str):
            click.echo(f"{printable(moment)}\nTo stop somewhere, give --turn N or --at SECONDS.")
            return
    else:
        moment = chosen_moment(transcript, turn, at)
    click.echo(printable(moment.why))
    if moment.error is not None:
        examine(moment.error)
    else:
        stop_at(Rerun(game, bot, transcript), transcript, moment, click.echo)


def _find(match: str, team: str | None, likely: str, server: str | None) -> Transcript:
    path = Path(match)
    if path.suffix == recordings.SUFFIX:
        found = [recordings.load(path)]
    elif match.isdigit() and not path.is_file():
        found = [recordings.load(each) for each in recordings.find(match, server)]
        if not found:
            where = f"{recordings.folder()} has no transcript of match {match}"
            raise Refusal("no-transcript", f"{where}; `xatro join` records them where it runs")
    else:
        found = list(map(Transcript.from_stored, load_match(path, find_game).transcripts.values()))
        if not found:
            who = "`xatro match --save`, a tournament and `xatro join` record them"
            raise Refusal("no-transcript", f"{match} holds no transcripts; {who}")
    teams = list(dict.fromkeys(transcript.team for transcript in found))
    known = f"give --as with one of {printable(', '.join(teams))}"
    wanted = team or (teams[0] if len(teams) == 1 else likely)
    if team is None and f"{likely}-2" in teams:
        click.echo(f"Several bots in {match} had that name. This is the first; or {known}.")
    for transcript in found:
        if transcript.team.lower() == wanted.lower():
            return transcript
    raise Refusal("no-transcript", f"{match} has no transcript of {quoted(wanted)}: {known}")

"""The organiser's commands, from a roster to standings."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

import click
from click.core import ParameterSource

from xatro.catalog import find_game
from xatro.cli.contest.cards import card_address, write_cards
from xatro.cli.contest.files import NO_CONTEST, read_roster_file, stored_ledger
from xatro.cli.contest.results import matches, standings
from xatro.cli.contest.tables import print_status
from xatro.cli.options import data_option, game_argument, read_settings, set_option
from xatro.cli.remote import ask_as_organiser
from xatro.engine import GameType, Refusal
from xatro.host.contest.interfaces import MOST_ROUNDS, MOST_TEAMS
from xatro.journal import DataFolder

_address_option = click.option(
    "--address",
    metavar="HOST:PORT",
    help="The server, as the cards give it.  [default: as last given, or this machine's]",
)
_grace_option = click.option(
    "--grace",
    type=click.FloatRange(1, 3_600),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long a team may be away before it forfeits as absent.",
)


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder)
def contest() -> None:
    """Run a contest on the server that is running on a data folder.

    Import a roster, hand out the cards, open the ladder for practice, and start the finals.
    """


@contest.command("import")
@click.argument("roster", type=click.File("rb"))
@click.option("--keep-tokens", is_flag=True, help="Leave the tokens of teams that exist already.")
@click.option("--encoding", default="utf-8-sig", help="The file's, if it is not UTF-8.")
@_address_option
@data_option
def import_roster(
    roster: BinaryIO, keep_tokens: bool, encoding: str, address: str | None, data: Path
) -> None:
    """Enter the teams of a ROSTER, and write their join cards.

    It is a CSV file with a `team` column and perhaps a `display name`, or a list with one name
    on each line. Import it again to add latecomers; the others keep their cards.
    """
    entries = read_roster_file(roster, encoding)
    done = ask_as_organiser(data, "enterTeams", list(map(tuple, entries)), keep_tokens)
    already = len(entries) - len(done["entered"])
    note = f"; {already} entered earlier keep their cards" if already else ""
    click.echo(f"Entered {len(done['entered'])} teams{note}.")
    if done["entered"]:
        click.echo(f"They are: {', '.join(done['entered'])}.")
    if done["renewed"]:
        click.echo(f"These existed, and now need their new cards: {', '.join(done['renewed'])}.")
    _hand_out(data, done["tokens"], address)
    if kept := [team for team in done["entered"] if team not in done["tokens"]]:
        click.echo(f"These keep the cards that they have: {', '.join(kept)}.")
        click.echo("If other people have these names now, run `xatro contest cards --all`.")


@contest.command()
@click.argument("teams", metavar="TEAM...", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="For every team.")
@_address_option
@data_option
def cards(teams: Sequence[str], everyone: bool, address: str | None, data: Path) -> None:
    """Write new cards for these teams. Their old cards stop working."""
    if bool(teams) == everyone:
        raise click.UsageError("name the teams, or give --all")
    _hand_out(data, ask_as_organiser(data, "renewTokens", list(teams)), address)


@contest.command()
@game_argument
@set_option
@click.option(
    "--every",
    type=click.FloatRange(0, 3_600),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How often the teams that are free are paired.",
)
@_grace_option
@data_option
def ladder(
    game: GameType, assignments: Sequence[str], every: float, grace: float, data: Path
) -> None:
    """Open the practice ladder, which counts for nothing in the finals."""
    ask_as_organiser(data, "openLadder", game.name, read_settings(game, assignments), every, grace)
    click.echo(f"The ladder of {game.name} is open.")
    _point_to_projector(data)


@contest.command()
@click.argument("game", required=False)
@set_option
@click.option(
    "--rounds",
    type=click.IntRange(1, MOST_ROUNDS),
    default=2,
    show_default=True,
    help="How often every two teams meet, swapping seats each time.",
)
@click.option(
    "--knockout",
    type=click.IntRange(2, MOST_TEAMS),
    metavar="TEAMS",
    help="Follow the round robin with a knockout between this many of the best.",
)
@click.option("--again", is_flag=True, help="Discard the finals so far, and start afresh.")
@_grace_option
@data_option
def finals(
    game: str | None,
    assignments: Sequence[str],
    rounds: int,
    knockout: int | None,
    again: bool,
    grace: float,
    data: Path,
) -> None:
    """Start the finals: by default of the ladder's GAME, with its settings.

    Once they have started, --knockout alone adds a knockout, and keeps the round robin.
    """
    source = click.get_current_context().get_parameter_source
    others = "game", "assignments", "rounds", "again", "grace"
    alone = all(source(name) is ParameterSource.DEFAULT for name in others)
    if knockout and alone and stored_ledger(data).finals is not None:
        ask_as_organiser(data, "addKnockout", knockout)
        click.echo(f"The round robin stands, and its best {knockout} teams go on to a knockout.")
        return
    if game is None and (terms := stored_ledger(data).terms) is not None:
        game = terms.game
    if game is None:
        raise click.UsageError("there was no ladder, so name the GAME of the finals")
    found = find_game(game)
    settings = read_settings(found, assignments)
    plan = found.name, settings, rounds, knockout or 0, grace, again
    count = ask_as_organiser(data, "startFinals", *plan)
    then = f", then a knockout of {knockout} teams" if knockout else ""
    click.echo(f"The finals of {found.name} have started: {count:,} matches{then}.")
    _point_to_projector(data)


@contest.command()
@data_option
def status(data: Path) -> None:
    """Show the stage, and who is playing, missing or failing."""
    report = ask_as_organiser(data, "contest")
    if report["stage"] == "none":
        raise Refusal("no-contest", NO_CONTEST)
    print_status(report)
    _point_to_projector(data)


contest.add_command(standings)
contest.add_command(matches)


@contest.command()
@click.argument("ids", metavar="MATCH...", nargs=-1)
@click.option("--missed-by", metavar="TEAM", help="Every match that this team did not come to.")
@click.option(
    "--reseed", is_flag=True, help="Even if the knockout has begun, and must be seeded afresh."
)
@data_option
def void(ids: Sequence[str], missed_by: str | None, reseed: bool, data: Path) -> None:
    """Strike out matches, finished or not. In the finals they are played again."""
    if not ids and missed_by is None:
        raise click.UsageError("give a match's id, or --missed-by")
    voided = ask_as_organiser(data, "rerunMatches", list(ids), missed_by, reseed)
    for bout in voided:
        again = "" if bout["part"] == "ladder" else ", and will be played again"
        click.echo(f"Match {bout['match']}, {' against '.join(bout['teams'])}, is void{again}.")
    if not voided:
        click.echo(f"{missed_by} has missed no match.")


@contest.command()
@click.argument("team")
@click.option("--undo", is_flag=True, help="Put the team and its results back.")
@data_option
def disqualify(team: str, undo: bool, data: Path) -> None:
    """Take a team out, with all its results, as if it had never entered."""
    name = ask_as_organiser(data, "disqualify", team, undo)
    click.echo(f"{name} is {'back in the contest' if undo else 'disqualified'}.")


@contest.command()
@click.option("--unfinished", is_flag=True, help="Even if the finals are still being played.")
@data_option
def close(unfinished: bool, data: Path) -> None:
    """End the contest for good. The teams' programs stop, and the standings stay."""
    ask_as_organiser(data, "closeContest", unfinished)
    click.echo("The contest is closed. The next import begins a new one.")


def _hand_out(data: Path, tokens: Mapping[str, str], address: str | None) -> None:
    if not tokens:
        return
    folder, names = DataFolder(data), stored_ledger(data).roster
    try:
        address = card_address(folder, address)
        page, sheet = write_cards(folder.path, tokens, names, address)
    except OSError as error:
        why = f"the teams are entered, but their cards cannot be written ({error})"
        raise Refusal("bad-file", f"{why}: mend that, then run `xatro contest cards`") from None
    click.echo(f"Their cards, to print: {page}\nThe same, to merge into mail: {sheet}")
    if address.startswith(("127.", "[::1]", "unix:")):
        advice = "restart the server with --lan, and run `xatro contest cards --all`"
        click.echo(f"The cards say {address}, which only this machine can reach.")
        click.echo(f"For teams on other machines, {advice}.")
    else:
        click.echo(f"The cards say {address}. Try one from another machine.")


def _point_to_projector(data: Path) -> None:
    page = DataFolder(data).page
    if page.exists() and (url := page.read_text().strip()):
        click.echo(f"For the projector: {url}contest")

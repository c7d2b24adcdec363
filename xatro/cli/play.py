"""`xatro play`: people in a terminal, against each other or bots."""

import sys
from collections.abc import Sequence

import click

from xatro.cli.match import report_failures
from xatro.cli.options import game_argument, read_settings, seed_option, set_option
from xatro.client.program import Program, Stepped
from xatro.engine import Game, GameType, Refusal, TurnGame
from xatro.gateways.terminal import Left, Terminal
from xatro.practice.match import run_match, start_bot, team_names

HUMAN = "human"


@click.command()
@game_argument
@click.argument("seats", metavar="SEAT...", nargs=-1, required=True)
@seed_option
@set_option
def play(game: GameType, seats: Sequence[str], seed: int, assignments: Sequence[str]) -> None:
    """Play GAME in the terminal. Each SEAT is `human` or a bot.

    At the prompt, `legal` lists what you can do.
    """
    humans = [seat.lower() == HUMAN for seat in seats]
    if any(humans) and not issubclass(game, TurnGame):
        advice = f"write a bot, and run `xatro match {game.name} YOUR_BOT ITS_RIVAL`"
        raise Refusal("real-time", f"{game.name} runs in real time, for programs only: {advice}")

    def hand_over(team: str) -> None:
        """Keep one person's secrets from the next, if the game has any."""
        if game.redraw is not Game.redraw and sys.stdin.isatty():
            click.pause(f"Hand over to {team}, then press a key.")
            click.clear()

    terminal = Terminal(game, input, click.echo, hand_over)
    teams = team_names(seats)

    def start(seat: int, team: str, bot_seed: bytes) -> Stepped:
        if humans[seat]:
            return Program(terminal.play, team, bot_seed)
        return start_bot(game, seats[seat], team, bot_seed)

    try:
        result = run_match(
            game,
            teams,
            start,
            seed=seed,
            settings=read_settings(game, assignments),
            people=[team for team, human in zip(teams, humans, strict=True) if human],
        )
    except Left:
        click.echo("\nThe match was left unfinished.")
        return
    report_failures(result)
    click.echo(f"Seed {seed}: {result.outcome}.")

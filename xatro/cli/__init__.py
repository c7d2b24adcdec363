"""The `xatro` command. Each subcommand is a module, imported only when it is run."""

import io
import sys
from importlib import import_module
from typing import Any

import click

import xatro

COMMANDS = {
    "games": "List the installed games and their built-in bots.",
    "rules": "Print a game's commands and settings.",
    "new": "Write a working bot or game to start from.",
    "match": "Play one offline match between bots.",
    "play": "Play in the terminal, against people or bots.",
    "compare": "Say which of two bots is better, and how sure that is.",
    "debug": "Open a debugger in a bot, at a moment of a recorded match.",
    "tournament": "Play an offline round robin between bots.",
    "join": "Run a bot on a server.",
    "replay": "Show a match in the terminal, or export it as one HTML file.",
    "link": "Print the organiser's link to a running server's page.",
    "contest": "Run a contest on a server, from a roster to standings.",
    "team": "Add, list and revoke a running server's teams.",
    "backup": "Copy a server's data folder, even while it runs.",
    "check": "Test that a game keeps the engine's promises.",
    "stub": "Print a game's typed avatar, for editors.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"xatro.cli.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from xatro.engine import BadGame, Refusal

        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.sentence) from None
        except BadGame as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(xatro.__version__)
def main() -> None:
    """Games that programs play. The server is `twistd -n xatrobots`.

    Wherever a command takes a BOT, give a Python file or the name of a built-in bot.
    """
    # A name or a ± that the terminal's encoding lacks must not cost the rest of a report.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")

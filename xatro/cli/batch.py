"""What `xatro compare` and `xatro tournament` share: limits on bots, and a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click
from rich import progress
from rich.console import Console

from xatro.practice.isolation.messages import Limits
from xatro.practice.workers import cores

F = TypeVar("F", bound=Callable[..., Any])

_SECONDS = click.FloatRange(0.01, 86_400)
_LIMITS = {
    "move_seconds": (_SECONDS, "Processor time for a bot to load, and for each move."),
    "match_seconds": (_SECONDS, "Processor time for a bot's whole match."),
    "memory_mb": (click.IntRange(64, 2**20), "Memory for a bot's process."),
    "output_mb": (click.IntRange(1, 2**20), "What a bot may print in one match."),
}

jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 1024),
    default=cores,
    help="How many matches to play at once.  [default: one for each core]",
)

secret_seed_option = click.option(
    "--seed",
    type=int,
    help="Gives the same matches on any machine; a bot could guess a short one.  "
    "[default: a secret kept in your data folder]",
)


def limit_options(command: F) -> F:
    """One option for each field of `Limits`."""
    for name, (kind, help) in reversed(_LIMITS.items()):
        flag, default = f"--{name.replace('_', '-')}", getattr(Limits(), name)
        command = click.option(flag, type=kind, default=default, show_default=True, help=help)(
            command
        )
    return command


@contextmanager
def progress_bar(title: str, total: int, done: int = 0) -> Iterator[Callable[..., None]]:
    """Gives a function that advances the bar, and takes a note to show beside it."""
    console = Console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn(title),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    )
    with bar:
        task = bar.add_task("", total=total, completed=done)
        yield lambda note="": bar.update(task, advance=1, description=note)

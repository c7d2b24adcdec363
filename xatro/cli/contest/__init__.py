"""`xatro contest`: the organiser's end of a hosted contest. A team's end is `cli/contestant.py`."""

from xatro.cli.contest.commands import contest

__all__ = ["contest"]

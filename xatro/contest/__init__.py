"""Pairings, standings and significance, as pure functions, for offline and hosted play alike."""

from xatro.contest.knockout import Tie, bracket, champion
from xatro.contest.pairings import Round, round_robin, seatings
from xatro.contest.sheets import cross_table_rows, csv_bytes, standings_rows
from xatro.contest.significance import SequentialTest, Verdict
from xatro.contest.standings import (
    Ranking,
    Record,
    Standing,
    Tally,
    cross_table,
    prepare_to_fit,
    score,
    standings,
)

__all__ = [
    "Ranking",
    "Record",
    "Round",
    "SequentialTest",
    "Standing",
    "Tally",
    "Tie",
    "Verdict",
    "bracket",
    "champion",
    "cross_table",
    "cross_table_rows",
    "csv_bytes",
    "prepare_to_fit",
    "round_robin",
    "score",
    "seatings",
    "standings",
    "standings_rows",
]

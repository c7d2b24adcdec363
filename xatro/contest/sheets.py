"""Standings as rows of cells, and rows as CSV that a spreadsheet will not run."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from xatro.contest.standings import Record, Standing

Cell = str | int | float | None


def csv_bytes(rows: Iterable[Iterable[Cell]]) -> bytes:
    """A CSV file. Text that a spreadsheet would take for a formula gets an apostrophe first.

    Pass numbers as numbers, and `None` for an empty cell. The file is UTF-8, with the
    byte-order mark that Excel needs if anything in it is not ASCII.
    """
    output = io.StringIO()
    csv.writer(output).writerows(map(_as_text, row) for row in rows)
    text = output.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def _as_text(cell: Cell) -> Cell:
    if isinstance(cell, str):
        first = unicodedata.normalize("NFKC", cell).lstrip()[:1]
        if first in ("=", "+", "-", "@") or cell.startswith(("\t", "\r", "\n")):
            return f"'{cell}"
    return cell


def standings_rows(
    table: Sequence[Standing], heading: str = "team", **columns: Mapping[str, Cell]
) -> list[list[Cell]]:
    """A header, then a row for each team. `heading` names the column of the teams' names.

    Each keyword adds a column at the end, from a mapping of team to cell, such as
    `name={"red": "The Reds"}`.
    """
    figures = ["rating", "margin", "played", "wins", "draws", "losses", "points"]
    rows: list[list[Cell]] = [["place", heading, *figures, *columns]]
    for row in table:
        record = row.record
        tally = [record.played, record.wins, record.draws, record.losses, record.points]
        added = [column.get(row.team) for column in columns.values()]
        rows.append([row.place, row.team, row.rating, row.margin, *tally, *added])
    return rows


def cross_table_rows(
    table: Mapping[str, Mapping[str, Record]], heading: str = "team"
) -> list[list[Cell]]:
    """A header, then each team's record against each other, in the order of `table`.

    A cell reads `2W 1D 0L`, since a spreadsheet would make a date of `2-1-0`.
    """
    rows: list[list[Cell]] = [[heading, *table]]
    for team, records in table.items():
        rows.append([team, *(str(records[rival]) if rival in records else None for rival in table)])
    return rows

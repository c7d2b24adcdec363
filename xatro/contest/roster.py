"""Reading a roster: a table with a `team` column, or a plain list of names."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from xatro.engine import Refusal, quoted

_SEPARATORS = ",;\t|"
_TEAM_HEADINGS = ("team", "teams", "teamname", "teamid")
_DISPLAY_HEADINGS = ("displayname", "display", "name")
_LIKE_HEADINGS = re.compile(
    r"(name|nom|nombre|group|groupe|gruppe|grupo|[eé]quipe|equipo|squadra|mannschaft"
    r"|student|pupil|player|bot)s?|teamnames"
)
"""At the top of a plain list, these are likelier a header than a team."""
_WORD = re.compile(r"[\w-]+")
_FAULTS_SHOWN = 20

_Row = tuple[int, list[str]]


class Entry(NamedTuple):
    team: str
    display_name: str


def read_roster(text: str, check: Callable[[str, str], None]) -> list[Entry]:
    """Every team, or one refusal that lists the bad rows, numbered as a spreadsheet has them.

    A table with further columns may have a row for each member of a team.
    `check(team, display_name)` raises `Refusal` at a name that is not allowed.
    """
    found: dict[str, tuple[int, Entry]] = {}
    faults = []
    for number, entry, may_repeat in _entries(text):
        earlier, first = found.setdefault(entry.team.lower(), (number, entry))
        try:
            if not entry.team:
                raise Refusal("bad-name", "it has no team's name; give it one, or delete the row")
            check(*entry)
            if earlier != number:
                found[entry.team.lower()] = earlier, _merged(first, earlier, entry, may_repeat)
        except Refusal as refusal:
            faults.append(f"row {number}: {refusal.sentence}")
    if len(faults) > _FAULTS_SHOWN:
        faults[_FAULTS_SHOWN:] = [f"and {len(faults) - _FAULTS_SHOWN:,} more rows"]
    if faults or not found:
        raise Refusal("bad-roster", "\n".join(faults) or "it names no team")
    return [entry for _, entry in found.values()]


def _merged(first: Entry, row: int, again: Entry, may_repeat: bool) -> Entry:
    twice = f"{again.team} is a duplicate of {first.team} in row {row}"
    if first.display_name and again.display_name not in ("", first.display_name):
        advice = "if those are its members' names, head their column `member`"
        raise Refusal("name-taken", f"{twice}, with another display name; {advice}")
    if not may_repeat:
        raise Refusal("name-taken", twice)
    return Entry(first.team, first.display_name or again.display_name)


def _entries(text: str) -> Iterator[tuple[int, Entry, bool]]:
    """Each row's number and entry, and whether it has further columns, as a member's row does."""
    # Strictly, or one stray quote would swallow the teams below it.
    rows = _rows(text, max(_SEPARATORS, key=partial(_fit, text)), strict=True)
    top = _header(rows)
    if top is None:
        yield from ((number, Entry(name, ""), False) for number, name in _plain_list(rows))
        return
    (header_number, header), body = rows[top], rows[top + 1 :]
    headings = list(map(_folded, header))
    team, display = (
        _column(headings, names, header_number) for names in (_TEAM_HEADINGS, _DISPLAY_HEADINGS)
    )
    further = any(heading for n, heading in enumerate(headings) if n not in (team, display))
    for number, cells in body:
        if cells == header:
            continue
        if any(cells[len(header) :]):
            extra = "more cells than the header; put quotes round text with a separator in it"
            raise Refusal("bad-roster", f"row {number}: it has {extra}")
        padded = dict(enumerate(cells))
        yield number, Entry(padded.get(team, ""), padded.get(display, "")), further


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How well a separator suits: by the width of the header that it finds, then by its use."""
    rows = _rows(text, separator, strict=False)
    top = _header(rows)
    return 0 if top is None else len(rows[top][1]), text.count(separator)


def _plain_list(rows: list[_Row]) -> Iterator[tuple[int, str]]:
    filled = ((number, list(filter(None, cells))) for number, cells in rows)
    listed = (row for row in filled if not row[1][0].startswith("#"))
    for place, (number, (first, *others)) in enumerate(listed):
        if others:
            columns = f"it has columns, such as {quoted(first)} and {quoted(others[0])}"
            advice = "head the column of names with `team`, or put one name on each line"
            why = f"{columns}, but none is headed `team`; {advice}"
            raise Refusal("bad-roster", f"row {number}: {why}")
        if place == 0 and _LIKE_HEADINGS.fullmatch(_folded(first)):
            raise _unclear(number, first)
        yield number, first


def _unclear(row: int, word: str) -> Refusal:
    unclear = f"{quoted(word)} may be a header or a team's name"
    advice = "put `team` in the first row, and only names below it"
    return Refusal("bad-roster", f"row {row}: {unclear}; {advice}")


def _rows(text: str, separator: str, *, strict: bool) -> list[_Row]:
    """The rows that are not empty, with each cell's spaces and line breaks made single spaces."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    rows: list[_Row] = []
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            rows.append((number, [" ".join(cell.split()) for cell in cells]))
    except csv.Error as error:
        raise Refusal(
            "bad-roster", f"row {number + 1}: check its quotation marks ({error})"
        ) from None
    return [row for row in rows if any(row[1])]


def _header(rows: list[_Row]) -> int | None:
    """Where the header is. A title may stand above it, but not a list of names."""
    widths = {
        place: sum(map(bool, cells))
        for place, (_, cells) in enumerate(rows)
        if any(_folded(cell) in _TEAM_HEADINGS for cell in cells)
    }
    top = min(widths, key=lambda place: widths[place] == 1, default=None)
    if top and widths[top] == 1 and all(_WORD.fullmatch("".join(c)) for _, c in rows[:top]):
        number, cells = rows[top]
        raise _unclear(number, "".join(cells))
    return top


def _column(headings: list[str], names: tuple[str, ...], row: int) -> int:
    """The column with the best of these headings, or -1."""
    for name in names:
        if headings.count(name) > 1:
            raise Refusal("bad-roster", f"row {row}: two columns are headed {name}; keep one")
        if name in headings:
            return headings.index(name)
    return -1


def _folded(heading: str) -> str:
    return re.sub(r"[\s_:-]", "", heading.lower())

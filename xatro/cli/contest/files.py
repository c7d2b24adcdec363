"""The files that the organiser's commands read and write: a roster, the journal, and sheets."""

import re
import unicodedata
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

import click

from xatro.contest.roster import Entry, read_roster
from xatro.engine import Refusal
from xatro.host.contest.interfaces import MOST_TEAMS
from xatro.host.contest.ledger import Ledger, read_ledger
from xatro.host.names import check_name, check_team, suggest_name
from xatro.journal import Damaged, DataFolder, SQLiteJournal, StorageError

ROSTER_BYTES = 2**20

NO_CONTEST = "there is no contest; `xatro contest import ROSTER` begins one"


def read_roster_file(roster: BinaryIO, encoding: str) -> list[Entry]:
    content = roster.read(ROSTER_BYTES + 1)
    try:
        if len(content) > ROSTER_BYTES:
            raise Refusal("bad-roster", f"a roster is at most {ROSTER_BYTES // 2**20} MB")
        entries = read_roster(content.decode(encoding), _check_entry)
        if len(entries) > MOST_TEAMS:
            raise Refusal("bad-roster", f"it has {len(entries):,} teams; the most is {MOST_TEAMS}")
    except LookupError as error:
        raise click.BadParameter(str(error), param_hint="--encoding") from None
    except UnicodeError:
        why = 'save it as "CSV UTF-8", or give its --encoding, such as cp1252 or utf-16'
        why = f"it is not {encoding.upper().removesuffix('-SIG')} text: {why}"
    except Refusal as refusal:
        why = refusal.sentence
    else:
        return entries
    raise Refusal("bad-roster", f"nothing was imported from {roster.name}:\n{why}")


def _check_entry(team: str, display_name: str) -> None:
    try:
        check_name(team, "team")
    except Refusal as refusal:
        letters = unicodedata.normalize("NFKD", team)
        legal = suggest_name("".join(c for c in letters if not unicodedata.combining(c)))
        advice = f"write {legal}" if legal != "team" else "write one in A to Z"
        keep = "" if display_name else ", and keep this one in a `display name` column"
        raise Refusal("bad-name", f"{refusal.sentence}; {advice} under `team`{keep}") from None
    check_team(team, display_name)


def write_sheet(path: Path, content: bytes, what: str) -> None:
    """Print CSV if the path is `-`, or save it. It replaces only an earlier sheet of its kind."""
    try:
        if str(path) != "-" and path.is_file() and path.stat().st_size:
            with path.open("rb") as earlier:
                if _first_headings(earlier.read(100)) != _first_headings(content[:100]):
                    why = f"{path} exists, and is not an earlier file of {what}"
                    raise Refusal("bad-file", f"{why}: choose another name, or delete it")
        with click.open_file(path, "wb") as sheet:
            sheet.write(content)
    except OSError as error:
        raise Refusal("bad-file", f"cannot write {path}: {error.strerror}") from None
    if str(path) != "-":
        click.echo(f"Wrote the {what} to {path}.", err=True)


def _first_headings(start: bytes) -> list[bytes]:
    """Whatever separator and quotes a spreadsheet has saved them with since."""
    return re.findall(rb"\w+", start)[:3]


def stored_ledger(data: Path, number: int | None = None) -> Ledger:
    """By default the latest contest's. The server need not be running."""
    folder = DataFolder(data)
    if not folder.journal.exists():
        raise Refusal("no-contest", f"there is no journal in {folder.path}: check --data")
    try:
        with closing(SQLiteJournal(folder.journal, create=False)) as journal:
            ledger = read_ledger(journal, number)
    except (StorageError, Damaged) as error:
        raise Refusal("bad-file", str(error)) from None
    if not ledger.events:
        raise Refusal("no-contest", f"there is no contest {number}" if number else NO_CONTEST)
    return ledger

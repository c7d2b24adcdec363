"""The files that the organiser's commands read: a roster, and the server's journal."""

from contextlib import closing
from pathlib import Path
from typing import BinaryIO

import click

from xatro.contest.roster import Entry, read_roster
from xatro.engine import Refusal
from xatro.host.contest.interfaces import MOST_TEAMS
from xatro.host.contest.ledger import Ledger, read_ledger
from xatro.host.names import check_team
from xatro.journal import Damaged, DataFolder, SQLiteJournal, StorageError

ROSTER_BYTES = 2**20

NO_CONTEST = "there is no contest; `xatro contest import ROSTER` begins one"


def read_roster_file(roster: BinaryIO, encoding: str) -> list[Entry]:
    content = roster.read(ROSTER_BYTES + 1)
    try:
        if len(content) > ROSTER_BYTES:
            raise Refusal("bad-roster", f"a roster is at most {ROSTER_BYTES // 2**20} MB")
        entries = read_roster(content.decode(encoding), check_team)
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

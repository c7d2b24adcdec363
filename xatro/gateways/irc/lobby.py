"""An IRC channel's game up to its start, and who each nick is.

A nick is no identity. Until a Hacker has loaded they have no secrets, and their nick will do.
From then on they are `present` only while the bot has seen, without a break, which nick is
theirs. After any break the seat is away, gets nothing, and comes back only for its code.
"""

import re
import secrets
from collections.abc import Iterable
from hashlib import sha256
from itertools import count

from xatro.engine import Refusal, make_settings
from xatro.games.gridhack import Gridhack, GridhackSettings
from xatro.gateways.chat.gateway import ChatGateway
from xatro.gateways.chat.store import ChatStore, Record, Seat
from xatro.gateways.chat.table import Table
from xatro.gateways.chat.wording import sentence
from xatro.gateways.irc.config import config_text, read_config
from xatro.gateways.irc.outbox import Outbox
from xatro.host import Host
from xatro.host.names import guest_team

JOINING, LOADING = "joining", "loading"
MOST_HACKERS = 25

_CODE = re.compile("[0-9a-f]{16}")


def seats_for_codes(table: Table, text: str) -> list[Seat]:
    """Those whose resume codes are anywhere in `text`."""
    digests = set(map(_digest, _CODE.findall(text.lower())))
    return [seat for seat in table.record.seats if seat.code_digest in digests]


def _digest(code: str) -> str:
    return sha256(code.encode()).hexdigest()


class Lobby(ChatGateway):
    namespace = "irc"
    game = Gridhack

    def __init__(
        self,
        host: Host,
        store: ChatStore,
        outbox: Outbox,
        channel: str,
        join_seconds: float,
        load_seconds: float,
    ) -> None:
        super().__init__(host, store, {JOINING: join_seconds, LOADING: load_seconds})
        self.channel = channel
        self.nick = ""
        """The bot's own."""
        self.members: set[str] = set()
        """The folded nicks in the channel."""
        self._outbox = outbox
        self._present: set[str] = set()

    @property
    def table(self) -> Table | None:
        return next(reversed(self.tables.values()), None)

    def seat_of(self, nick: str) -> Seat | None:
        folded, table = self._fold(nick), self.table
        for seat in table.record.seats if table and folded in self.members else ():
            if self._fold(seat.name) == folded and not self._away(seat):
                return seat
        return None

    def announce(self, text: str, *, spare: bool = False) -> None:
        # A line that ends with something to type must not run on into the next.
        self._outbox.put(self.channel, text, alone="/msg " in text, spare=spare)

    def reveal(self, nick: str, text: str, *, alone: bool = False, spare: bool = False) -> None:
        self._outbox.put(nick, text, alone=alone, spare=spare)

    def lapse(self, table: Table) -> None:
        if table.record.stage == JOINING:
            self._cancel(table, f"nothing happened for {self.patience[JOINING]:g} seconds")
            return
        absent = [seat for seat in table.record.seats if seat.team not in self._present]
        self.announce(f"Dropped for not loading in time: {listed(absent)}.")
        self._remove(table, absent)

    def cancelled(self, table: Table, why: str) -> None:
        self.announce(f"The game is off: {why}.")

    # Commands. Each raises a refusal, or acts.

    def _gridhack(self, nick: str) -> None:
        if self.table is not None:
            waiting = self.table.record.stage == JOINING
            raise Refusal("game-open", "there is a game already" + "; announce jack" * waiting)
        seat = Seat(guest_team(self.namespace, nick), nick)
        self._present.clear()
        self.open_table(Record(self.channel, JOINING, (seat,), seat.team))
        self.announce(
            f"{nick} has started Gridhack and is its Initializer. Announce 'jack' to Jack In. "
            f"{nick}: announce 'config OPTION VALUE' if you wish, and then 'done'."
        )

    def _jack(self, table: Table, nick: str) -> None:
        seats = table.record.seats
        if self.seat_of(nick) is not None:
            raise Refusal("already-joined", "you are Jacked In already")
        self._require_joining(table)
        if len(seats) >= MOST_HACKERS:
            raise Refusal("match-full", f"a game has at most {MOST_HACKERS} Hackers")
        # Someone who has changed nick keeps the team name that this nick would give.
        taken = {seat.team.casefold() for seat in seats}
        teams = (guest_team(self.namespace, f"{nick}#{n}" if n > 1 else nick) for n in count(1))
        team = next(team for team in teams if team.casefold() not in taken)
        table.update(seats=(*seats, Seat(team, nick)))
        table.wait()
        self.announce(f"{nick} has Jacked In, which makes {len(seats) + 1} Hackers.")

    def _config(self, table: Table, words: str) -> None:
        self._require_joining(table)
        option, value = read_config(words, len(table.record.seats))
        table.update(settings={**table.record.settings, option: value})
        table.wait()
        self.announce(config_text(option, value))

    def _done(self, table: Table) -> None:
        self._require_joining(table)
        record = table.record
        if len(record.seats) < 2:
            raise Refusal("too-few", "a game needs at least 2 Hackers")
        defaults = self.host.defaults.get(Gridhack.name, {})
        make_settings(GridhackSettings, defaults, record.settings, {"players": len(record.seats)})
        table.update(stage=LOADING)
        table.wait()
        self.announce(f"{listed(record.seats)}: confirm your presence with /msg {self.nick} load")

    def _load(self, table: Table, seat: Seat) -> None:
        if table.record.stage == JOINING:
            raise Refusal("not-yet", "wait for the Initializer to announce 'done'")
        if seat.code_digest:
            raise Refusal("already-loaded", "you have loaded; wait for the others")
        self._issue_code(table, seat.team, "Loaded.")
        self._start_if_loaded(table)

    def _issue_code(self, table: Table, team: str, opening: str) -> None:
        code = secrets.token_hex(8)
        table.update(seats=table.seats_with(team, code_digest=_digest(code)))
        self._present.add(team)
        self.reveal(
            table.names[team],
            f"{opening} If the game goes off IRC and comes back, input: resume {code}",
            alone=True,
        )

    def _require_joining(self, table: Table) -> None:
        if table.record.stage != JOINING:
            raise Refusal("too-late", "the Initializer has announced 'done'")

    # Seats.

    def _fold(self, nick: str) -> str:
        return self._outbox.fold(nick)

    def _away(self, seat: Seat) -> bool:
        return bool(seat.code_digest) and seat.team not in self._present

    def _rename(self, table: Table, team: str, nick: str) -> None:
        for other in table.record.seats:
            if other.team != team and self._fold(other.name) == self._fold(nick):
                # Its Hacker is not here. No nick has a star, so this stays unambiguous.
                self._rename(table, other.team, f"{other.name}*")
        table.note(seats=table.seats_with(team, name=nick))

    def _remove(self, table: Table, gone: list[Seat]) -> None:
        """Take seats out of a lobby."""
        seats = tuple(seat for seat in table.record.seats if seat not in gone)
        if len(seats) < (1 if table.record.stage == JOINING else 2):
            self._cancel(table, "too few Hackers are left")
            return
        self._present -= {seat.team for seat in gone}
        table.note(seats=seats)
        if table.record.leader not in table.names:
            self._appoint(table, seats[0])
        if table.record.stage == LOADING:
            self._start_if_loaded(table)

    def _appoint(self, table: Table, seat: Seat) -> None:
        table.note(leader=seat.team)
        self.announce(f"{seat.name} is now the Initializer.")

    def _start_if_loaded(self, table: Table) -> None:
        if self._present.issuperset(table.names):
            table.start()

    def _cancel(self, table: Table, why: str) -> None:
        table.close()
        self.cancelled(table, why)

    def _refuse(self, nick: str, refusal: Refusal | None) -> None:
        if refusal is not None:
            self.announce(f"{nick}: {sentence(refusal.sentence)}", spare=True)


def listed(seats: Iterable[Seat]) -> str:
    return ", ".join(seat.name for seat in seats)

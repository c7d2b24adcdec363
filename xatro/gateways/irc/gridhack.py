"""Gridhack in an IRC channel: announcements in the Chatroom, and each Shell in private."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from xatro.engine import Refusal, Told, Viewer, rulebook
from xatro.games.gridhack import Gridhack, renamed, sight_text
from xatro.gateways.chat.store import Seat
from xatro.gateways.chat.table import Table
from xatro.gateways.chat.wording import sentence, with_names
from xatro.gateways.irc.lobby import JOINING, Lobby, listed, seats_for_codes
from xatro.gateways.irc.outbox import Wire
from xatro.gateways.leaving import forfeit_durably
from xatro.host import Match

RECAP_EVENTS = 4_000
"""How far back to look for what a Hacker, or the channel, may have missed."""

_UNSAID = ("team-joined", "teams-eliminated")
_ENDINGS = ("eliteness-achieved", "grid-emptied")
_HELP = (
    "On your turn, input a row (C), a column (5) or an ONDEM Program that you hold. "
    "At any time: look, programs, quit."
)


class Chatroom(Lobby):
    # What the connection reports.

    def came_on(self, wire: Wire, nick: str, fold: Callable[[str], str]) -> None:
        self.nick, self._outbox.fold = nick, fold
        self._outbox.attach(wire)
        self.resume()
        table = self.table
        if table is None:
            return
        self.announce("The game is back on IRC.")
        seats = table.record.seats
        if table.record.stage == JOINING:
            self.announce(f"Jacked In: {listed(seats)}. Announce 'jack' to join them.")
        elif unloaded := [seat for seat in seats if not seat.code_digest]:
            self.announce(f"{listed(unloaded)}: confirm your presence with /msg {nick} load")
        if table.match is not None:
            public = table.told(None, table.delivered - RECAP_EVENTS)
            self._announce_events(table, _after(public, "turn-announced", spare=1))
        if awaited := self._awaited():
            self.announce(f"{listed(awaited)}: to carry on, /msg {nick} resume CODE")

    def went_off(self) -> None:
        self.pause()
        self.members.clear()
        self._present.clear()
        self._outbox.attach(None)
        self._outbox.keep_only(self.channel)

    def arrived(self, nick: str) -> None:
        self.members.add(self._fold(nick))
        if any(self._fold(seat.name) == self._fold(nick) for seat in self._awaited()):
            self.reveal(nick, "To carry on with your game, input: resume CODE", spare=True)

    def spoke_from(self, nick: str, origin: str) -> None:
        if self._fold(nick) in self.members:
            self._outbox.origins[self._fold(nick)] = origin

    def renamed(self, old: str, new: str) -> None:
        table, seat = self.table, self.seat_of(old)
        self.members.discard(self._fold(old))
        self.members.add(self._fold(new))
        self._outbox.redirect(old, new)
        if table is None or seat is None:
            return
        self._rename(table, seat.team, new)
        for exposed in seats_for_codes(table, " ".join(self._outbox.under_way(old))):
            with suppress(Refusal):
                why = f"Your code may have gone to whoever is {old} now, so here is a new one."
                self._issue_code(table, exposed.team, why)

    def vanished(self, nick: str) -> Callable[[], None] | None:
        """A nick has gone. If it was a Hacker's, give what takes them out of the game."""
        table, seat = self.table, self.seat_of(nick)
        self.members.discard(self._fold(nick))
        self._outbox.forget(nick)
        if table is None or seat is None:
            return None
        self._present.discard(seat.team)
        return lambda: self._leave(table, seat.team, "left-the-chatroom")

    def heard_in_channel(self, nick: str, text: str) -> None:
        command, _, rest = " ".join(text.split()).partition(" ")
        command, table = command.lower(), self.table
        if self._fold(nick) not in self.members:
            return
        try:
            if table and (exposed := seats_for_codes(table, text)):
                for seat in exposed:
                    self._replace_leaked_code(table, seat, nick)
            elif command == "gridhack" and not rest:
                self._gridhack(nick)
            elif command == "config" or (command in ("jack", "done", "reset") and not rest):
                self._command(table, nick, command, rest)
        except Refusal as refusal:
            self._refuse(nick, refusal)

    def heard_in_private(self, nick: str, text: str) -> None:
        line = " ".join(text.split())
        command, _, rest = line.lower().partition(" ")
        table, seat = self.table, self.seat_of(nick)
        try:
            if table is not None and seat is not None:
                self._input(table, seat, line)
            elif command == "resume":
                self._resume(table, nick, rest)
            elif table and self._fold(nick) in map(self._fold, table.names.values()):
                raise Refusal(
                    "away", f"if you are in this game, join {self.channel} and input: resume CODE"
                )
            elif command in ("load", "help", "gridhack", "jack"):
                # Answering anything more would start an endless talk with another bot.
                raise Refusal("not-joined", f"to play, announce gridhack or jack in {self.channel}")
        except Refusal as refusal:
            self.reveal(nick, sentence(refusal.sentence), spare=True)

    # Events.

    def deliver(self, table: Table, public: list[Told], private: dict[str, list[Told]]) -> None:
        self._announce_events(table, public)
        for seat in table.record.seats:
            if seat.team in self._present:
                self._reveal_events(table, seat.name, private[seat.team])

    def _announce_events(self, table: Table, events: list[Told]) -> None:
        assert table.match is not None
        worded_end = any(told["type"] in _ENDINGS for told in events)
        for told in events:
            if told["type"] == "match-started":
                grid = table.match.world.state.settings.grid
                self.announce(f"Match {table.match.id} begins. The Grid has {grid}.")
            elif told["type"] not in _UNSAID and not (told["type"] == "match-ended" and worded_end):
                self.announce(_words(table, told))

    def _reveal_events(self, table: Table, nick: str, events: list[Told]) -> None:
        for told in events:
            # Up to 25 Hackers are told where they start, and the first turn need not wait for that.
            kind = told["type"]
            self.reveal(
                nick, _words(table, told), alone=kind == "view-shown", spare=kind == "placed"
            )

    # Commands.

    def _command(self, table: Table | None, nick: str, command: str, rest: str) -> None:
        if table is None:
            raise Refusal("no-game", "there is no game; announce gridhack to start one")
        if command == "jack":
            self._jack(table, nick)
            return
        seat = self.seat_of(nick)
        if seat is None or seat.team != table.record.leader:
            leader = table.names[table.record.leader]
            once = ", once they have resumed" * (self._fold(leader) == self._fold(nick))
            raise Refusal("not-leader", f"only the Initializer, {leader}, may do that{once}")
        if command == "config":
            self._config(table, rest)
        elif command == "done":
            self._done(table)
        elif table.match is None:
            self._cancel(table, f"{nick} has reset it")
        else:
            table.match.abort("reset")
            table.match.answer(partial(self._refuse, nick), None)

    def _input(self, table: Table, seat: Seat, line: str) -> None:
        match = table.match
        line = line if match is None else self._with_team(table, match, seat, line)
        command = line.lower()
        if command in ("quit", "resign"):
            self._leave(table, seat.team, "resigned")
        elif command.partition(" ")[0] == "resume":
            raise Refusal("not-away", "you are in the game, and have no need to resume")
        elif command == "help":
            self.reveal(seat.name, _HELP, spare=True)
        elif command == "load":
            if match is not None:
                raise Refusal("already-loaded", "the game has begun")
            self._load(table, seat)
        elif match is None:
            raise Refusal("not-started", "the game has not begun; you can input load or quit")
        elif command == "look":
            sight = match.world.snapshot(Viewer(seat.team))["sight"]
            text = sight_text(sight and renamed(sight, table.names))
            match.answer(lambda result: self._answer(table, seat.team, result), text)
        elif line:
            table.play(seat.team, line, lambda result: self._answer(table, seat.team, result))

    def _answer(self, table: Table, team: str, result: Any) -> None:
        if team in self._present and result is not None:
            names = table.names
            text = sentence(result.sentence) if isinstance(result, Refusal) else result
            self.reveal(names[team], with_names(text, names), alone=True, spare=True)

    def _with_team(self, table: Table, match: Match, seat: Seat, line: str) -> str:
        """Where a Program asks for a nick, the game wants that Hacker's team name."""
        state = match.world.state
        prompt, (first, space, rest) = state.prompt, line.partition(" ")
        if prompt is not None and prompt.team == seat.team and prompt.words[:1] == ("nick",):
            for team, name in table.names.items():
                rival = team != seat.team and team not in state.out
                if rival and self._fold(name) == self._fold(first):
                    return f"{team}{space}{rest}"
        return line

    # Coming back, and leaving.

    def _awaited(self) -> list[Seat]:
        """The Hackers who are away, and still in the game."""
        table = self.table
        seats = table.record.seats if table else ()
        out = table.match.world.state.out if table and table.match else ()
        return [seat for seat in seats if self._away(seat) and seat.team not in out]

    def _resume(self, table: Table | None, nick: str, code: str) -> None:
        seat = next(iter(seats_for_codes(table, code)), None) if table else None
        if table is None or seat is None or not self._away(seat):
            raise Refusal("bad-code", "that is not the code of a Hacker who is away")
        if self._fold(nick) not in self.members:
            raise Refusal("not-in-channel", f"join {self.channel} first, and then resume")
        self._resume_as(table, seat, nick)

    def _resume_as(self, table: Table, seat: Seat, nick: str) -> None:
        self._rename(table, seat.team, nick)
        self._present.add(seat.team)
        self.announce(
            f"{nick} is back." if nick == seat.name else f"{seat.name} is back as {nick}."
        )
        self.reveal(nick, "Welcome back.")
        if table.match is None:
            self._start_if_loaded(table)
            return
        prompt = table.match.world.state.prompt
        asked = prompt is not None and prompt.team == seat.team
        private = table.told(seat.team, table.delivered - RECAP_EVENTS)
        missed = _after(private, "prompted", spare=int(asked))
        self._reveal_events(table, nick, [t for t in missed if t["type"] != "time-ran-low"])

    def _replace_leaked_code(self, table: Table, seat: Seat, nick: str) -> None:
        """A code typed into the channel is a secret no longer."""
        if self._away(seat) and self.seat_of(nick) is None:
            self._resume_as(table, seat, nick)
        if seat.team in self._present and table.open:
            self._issue_code(table, seat.team, "Everyone has seen your code, so here is a new one.")

    def _leave(self, table: Table, team: str, reason: str) -> None:
        match = table.match
        if not table.open or team not in table.names:
            return
        if match is None:
            self.announce(f"{table.names[team]} has left the game.")
            self._remove(table, [seat for seat in table.record.seats if seat.team == team])
            return

        def pass_on_the_lead() -> None:
            if table.open and table.record.leader == team:
                out = match.world.state.out
                self._appoint(table, next(s for s in table.record.seats if s.team not in out))

        forfeit_durably(match, team, reason, pass_on_the_lead)


def _words(table: Table, told: Told) -> str:
    return rulebook(Gridhack).describe(renamed(told, table.names))


def _after(events: list[Told], kind: str, spare: int) -> list[Told]:
    """The events after the last one of this kind, not counting the last `spare` of them."""
    marks = [place for place, told in enumerate(events) if told["type"] == kind]
    return events[marks[-1 - spare] + 1 :] if len(marks) > spare else events

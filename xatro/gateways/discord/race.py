"""The Christmas race on Discord: challenges, moves and boards. Nothing here needs discord.py."""

import re
from collections.abc import Mapping
from typing import Any

from xatro.engine import PUBLIC, Refusal, Told, rulebook
from xatro.games.christmas import ChristmasRace, is_command
from xatro.gateways.chat.gateway import ChatGateway
from xatro.gateways.chat.store import ChatStore, Record, Seat
from xatro.gateways.chat.table import Table
from xatro.gateways.chat.wording import sentence, with_names
from xatro.gateways.discord.challenge import OPTIONS, read_challenge
from xatro.gateways.discord.messages import Board, Message, Person, Place, Post, Send, escaped
from xatro.host import Host
from xatro.host.names import guest_name, guest_team

CHALLENGE_SECONDS = 60

_CHALLENGED = "challenged"
_UNSAID = ("team-joined", "match-started", "order-set")
_COMMAND = re.compile(r"!!\s*([a-z]+)(.*)", re.IGNORECASE | re.DOTALL)
_HOW_TO_PLAY = (
    "Move with `mw`, `ma`, `ms` or `md`, adding a letter to jump or to leave a portal. "
    "Place a wall with `whc7` or `wvc7`, swing a hammer with `hw`, `ha`, `hs` or `hd`, "
    "or `resign`. `!!board` shows the board again."
)
_HELP = f"Start a race with `!!challenge @someone`, adding any of: {OPTIONS}.\n{_HOW_TO_PLAY}"


class Races(ChatGateway):
    namespace = "discord"
    game = ChristmasRace

    def __init__(self, host: Host, store: ChatStore, send: Send) -> None:
        super().__init__(host, store, {_CHALLENGED: CHALLENGE_SECONDS})
        self._send = send
        self._moved: set[str] = set()
        """The tables that have had to leave the place where they began."""

    def came_on(self) -> None:
        if self.paused:
            self.resume()
            for table in self.tables.values():
                self._show(table, "The bot is back, and the race carries on.")

    def heard(self, message: Message) -> None:
        text = message.text.strip()
        command = _COMMAND.fullmatch(text)
        if message.author.bot or not (command or is_command(text)):
            return
        table = self.table_of(self._team(message.author))
        try:
            if command is not None:
                self._command(message, table, command[1].lower(), command[2])
            elif table and table.match and message.place in self._places(table):
                self._play(message, table, text)
        except Refusal as refusal:
            self._refuse(message, refusal)

    # Commands.

    def _command(self, message: Message, table: Table | None, name: str, rest: str) -> None:
        team = self._team(message.author)
        if name == "help":
            self._send(message.place, Post(_HELP, spare=True), None)
        elif name == "challenge":
            self._challenge(message, table, rest)
        elif name in ("accept", "decline"):
            if table is None or table.match or (name == "accept" and team == table.record.leader):
                raise Refusal("no-challenge", "no challenge is waiting for your answer")
            if name == "accept":
                table.start()
            else:
                table.close()
                verb = "withdrew" if team == table.record.leader else "declined"
                self._say(table, _room(table), f"{team} {verb} the challenge.")
        elif name in ("board", "resign"):
            if table is None or table.match is None:
                raise Refusal("not-joined", "you are not in a race")
            if name == "board":
                self._show(table, "", only=message.place)
            else:
                self._play(message, table, name)

    def _challenge(self, message: Message, table: Table | None, words: str) -> None:
        if message.place.direct:
            raise Refusal("no-room", "challenge someone in a server's channel")
        defaults = self.host.defaults.get(ChristmasRace.name, {})
        rival, settings, direct = read_challenge(message, words, defaults)
        seats = tuple(Seat(self._team(person), person.name) for person in (message.author, rival))
        for who, busy in (("you are", table), ("they are", self.table_of(seats[1].team))):
            if busy is not None:
                doing = "in a race" if busy.match else "waiting on a challenge"
                raise Refusal("already-playing", f"{who} {doing} already")
        record = Record(str(message.place.id), _CHALLENGED, seats, seats[0].team, settings, direct)
        options = [name if value is True else f"{name}={value}" for name, value in settings.items()]
        self._say(
            self.open_table(record),
            message.place,
            f"{seats[0].team} challenges {seats[1].team} to the Christmas race"
            f"{' with ' * bool(options)}{escaped(', '.join(options))}. "
            f"Answer `!!accept` or `!!decline` within {CHALLENGE_SECONDS} seconds.",
        )

    def _play(self, message: Message, table: Table, line: str) -> None:
        def answered(result: Any) -> None:
            if isinstance(result, Refusal):
                self._refuse(message, result)

        table.play(self._team(message.author), line, answered)

    def _refuse(self, message: Message, refusal: Refusal) -> None:
        text = f"<@{message.author.id}>: {escaped(sentence(refusal.sentence))}"
        self._send(message.place, Post(text, spare=True), None)

    # News.

    def deliver(self, table: Table, public: list[Told], private: dict[str, list[Told]]) -> None:
        assert table.match is not None
        book, record = rulebook(ChristmasRace), table.record
        lines = [book.describe(told) for told in public if told["type"] not in _UNSAID]
        if any(told["type"] == "match-started" for told in public):
            grinch, santa = table.names
            opening = f"Match {table.match.id}: {grinch} is the Grinch, and {santa} is Santa."
            lines = [opening, _HOW_TO_PLAY, *lines]
            if record.direct:
                self._say(table, _room(table), f"{opening} It is played in direct messages.")
        self._show(table, "\n".join(filter(None, lines)))
        if table.match.finished:
            self._moved.discard(table.label)
            if record.direct:
                self._say(table, _room(table), f"Match {table.match.id}: {lines[-1]}")

    def lapse(self, table: Table) -> None:
        table.close()
        challenger, rival = table.names
        self._say(table, _room(table), f"{rival} did not answer {challenger}'s challenge in time.")

    def cancelled(self, table: Table, why: str) -> None:
        self._say(table, _room(table), f"The race of {' and '.join(table.names)} is off: {why}.")

    def _show(self, table: Table, news: str, only: Place | None = None) -> None:
        if table.match is None:
            return
        view = table.match.world.snapshot(PUBLIC)
        if mover := view["mover"]:
            placed = view["players"][mover]["square"]
            news += f"\n{mover} to {'play' if placed else 'choose a column, such as `e`'}."
        named = _renamed(view, table.names)
        board = Board(ChristmasRace.picture(named), ChristmasRace.display(named))

        def stored(result: Any) -> None:
            if not isinstance(result, Refusal):
                for place in [only] if only else self._places(table):
                    self._say(table, place, news.strip(), board, spare=only is not None)

        table.match.answer(stored, None)

    def _say(
        self, table: Table, place: Place, text: str, board: Board | None = None, spare: bool = False
    ) -> None:
        mentions = {team: f"<@{self._user(team).id}>" for team in table.names}
        post = Post(with_names(text, mentions), board, spare)
        self._send(place, post, lambda: self._shut_out(table, place))

    def _shut_out(self, table: Table, place: Place) -> None:
        """The bot may not write there. Nothing in a race is secret, so any other place will do."""
        if not table.open:
            return
        lacking = f"I cannot write in <#{table.record.room}>"
        if table.match is None:
            table.close()
            needs = "I need View Channel, Send Messages and Attach Files there"
            why = f"{lacking}, so your challenge is off. {needs}."
            self._say(table, self._user(table.record.leader), why)
        elif place not in self._places(table):
            pass  # It was sent before the race moved, or was only a courtesy.
        elif table.label in self._moved:
            table.match.abort("abandoned")
        else:
            self._moved.add(table.label)
            table.note(direct=not place.direct)
            if place.direct:
                lacking = f"I cannot send <@{place.id}> direct messages"
                for other in map(self._user, table.names):
                    if other != place:
                        self._say(table, other, f"The race moves to <#{table.record.room}>.")
            self._show(table, f"{lacking}, so the race is played here.")

    # People and places.

    def _team(self, person: Person) -> str:
        return guest_team(self.namespace, str(person.id))

    def _user(self, team: str) -> Place:
        return Place(int(guest_name(self.namespace, team)), direct=True)

    def _places(self, table: Table) -> list[Place]:
        return list(map(self._user, table.names)) if table.record.direct else [_room(table)]


def _room(table: Table) -> Place:
    return Place(int(table.record.room))


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """A view with people's names in place of their teams'."""
    if isinstance(value, dict):
        return {names.get(key, key): _renamed(item, names) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value

"""BattleBoard's line protocol: each connection is one player, and netcat is a whole client."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import ServerFactory

from xatro.engine import PAGE_EVENTS, Refusal, Told, quoted
from xatro.games.battleboard import BattleBoard, read_line, why_waiting
from xatro.gateways.battleboard.names import NAMESPACE, NamesInUse, line_names, team_of
from xatro.gateways.battleboard.socket import LineSocket
from xatro.gateways.battleboard.wording import Wording
from xatro.gateways.leaving import forfeit_durably
from xatro.host import Avatar, Host, Listener, Match, Reply, Session
from xatro.host.lobby.reception import Reception
from xatro.host.names import guest_name

NAME_LENGTH = 32
EARLY_LEAVES = 64
"""How often a connection may withdraw before a start, between the games that it plays."""

_WHY_WAITING = {
    "not-started": "the game is waiting for players",
    "not-in-game": "you have lost or withdrawn, and can only watch",
    "not-your-turn": "wait for your-move",
}


def release_line_seats(host: Host) -> None:
    """Nobody can reclaim a line client's seat, so deal with those that a restart left."""
    for match in list(host.live.values()):
        state = match.world.state
        for team in [team for team in state.remaining() if guest_name(NAMESPACE, team)]:
            if state.started:
                match.abort("abandoned")
            else:
                match.forfeit(team, "disconnected")


class LineFactory(ServerFactory[Any]):
    noisy = False

    def __init__(self, reception: Reception) -> None:
        self.reception = reception
        self.names = NamesInUse(reception.host)
        self.stopping = False

    def buildProtocol(self, addr: IAddress | None) -> "LinePlayer":
        return LinePlayer(self)

    def stop(self) -> None:
        """The connections that the server is about to end are no withdrawals."""
        self.stopping = True


class _Seat(Listener):
    """A connection's place in one game, from `join` until its next `join`."""

    def __init__(self, socket: LineSocket, session: Session, match: Match, team: str) -> None:
        self.match, self.team = match, team
        self.wording = Wording(match.world, team)
        self._socket = socket
        self._told = range(0)
        """The cursor before each event that has been sent."""
        self.avatar: Avatar = match.join(session, team, listener=self, person=True)

    def ready(self) -> bool:
        return self._socket.ready()

    def events(self, batch: list[Told]) -> None:
        first = self._told.start if self._told else batch[0]["cursor"] - 1
        self._told = range(first, batch[-1]["cursor"])
        self._socket.send(self.wording.lines(batch))
        if self.wording.ended:
            self.avatar.detach()

    def history(self) -> Iterator[list[str]]:
        world, told = self.match.world, self._told
        wording, viewer = Wording(world, self.team), world.viewer(self.avatar.bot)
        for since in told[::PAGE_EVENTS]:
            yield wording.history(world.log.page(viewer, since)[: told.stop - since])
        yield ["history-end"]


class LinePlayer(LineSocket):
    def __init__(self, gateway: LineFactory) -> None:
        super().__init__(gateway.reception)
        self._gateway = gateway
        self._session = Session(None)
        self._seat: _Seat | None = None
        self._early_leaves = 0

    def take_line(self, line: bytes) -> None:
        seat = self._seat
        words = line.decode("utf-8-sig", "replace").split()
        command = words[0].lower() if words else ""
        moving = (
            command in ("move", "pass")
            and seat is not None
            and seat.match.world.state.mover == seat.team
        )

        def reply(result: Any) -> None:
            if isinstance(result, Refusal):
                code, sentence = result.code, result.sentence
                self.send([code if code == "already-joined" else f"error {code} {sentence}"])
                if moving and seat is not None and seat.wording.mover == seat.team:
                    self.send(["your-move"])
            self.carry_on()

        try:
            text = _decode(line)
            if command == "join":
                self._join(words[1:], reply)
            else:
                self._perform(*_read(text), reply)
        except Refusal as refusal:
            self.reception.host.answer(reply, refusal)

    def hung_up(self) -> None:
        self._session.close()
        seat = self._seat
        if not (seat is None or seat.wording.ended or self._gateway.stopping):
            forfeit_durably(seat.match, seat.team, "disconnected")

    def _join(self, words: Sequence[str], reply: Reply) -> None:
        if len(words) != 1 or len(words[0]) > NAME_LENGTH or not words[0].isprintable():
            rule = f"1 to {NAME_LENGTH} printable characters with no spaces"
            raise Refusal("bad-arguments", f"write join NAME, where NAME is {rule}")
        if words[0] in self._gateway.names:
            raise Refusal("already-joined", "")
        earlier, team = self._seat, team_of(words[0])
        if earlier is not None:
            if not earlier.wording.ended:
                raise Refusal("already-playing", "wait for game-over")
            left = earlier.team not in earlier.match.world.state.order
            self._early_leaves = self._early_leaves + 1 if left else 0
            if self._early_leaves > EARLY_LEAVES:
                raise Refusal("too-many-joins", "this connection has left too many games unplayed")
        match = self.reception.seating.choose(team, BattleBoard)
        self._seat = _Seat(self, self._session, match, team)
        self._gateway.names.note(match)

        def stored(result: Any) -> None:
            if isinstance(result, Refusal):
                self._seat = earlier
                self._gateway.names.note(match)
            else:
                self.reception.settle(self)
            reply(result)

        match.answer(stored, None)

    def _perform(self, command: str, args: Sequence[Any], reply: Reply) -> None:
        seat = self._seat
        if seat is None:
            raise Refusal("not-joined", "first send join NAME")
        state = seat.match.world.state
        if command == "history" and (state.outcome or not seat.wording.ended):
            self.send_pages(seat.history())
            reply(None)
            return
        if seat.wording.ended or state.outcome or seat.team not in state.teams:
            raise Refusal("not-joined", "first send join NAME")
        if command in ("move", "pass") and state.mover != seat.team:
            code = why_waiting({"started": state.started, "team": seat.team, "out": state.out})
            raise Refusal(code, _WHY_WAITING[code])
        if command not in ("move", "tell"):
            seat.avatar.call(command, args, None, reply)
            return
        name, *rest = args
        teams = {shown: team for team, shown in line_names(state.teams).items()}

        def reworded(result: Any) -> None:
            if isinstance(result, Refusal) and result.code == "no-such-player":
                result = Refusal(result.code, f"{quoted(name)} is not in this game")
            reply(result)

        seat.avatar.call(command, [teams.get(name, ""), *rest], None, reworded)


def _decode(line: bytes) -> str:
    with suppress(UnicodeDecodeError):
        return line.decode("utf-8-sig")
    raise Refusal("unknown-command", "a line must be UTF-8")


def _read(text: str) -> tuple[str, Sequence[Any]]:
    try:
        return read_line(text)
    except Refusal as refusal:
        more = ", join NAME" if refusal.code == "unknown-command" else ""
        raise Refusal(refusal.code, refusal.sentence + more) from None

"""The doors that a login opens: a guest's, a team's and the organiser's."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar

from zope.interface import implementer

import xatro
from xatro.catalog import bot_names
from xatro.engine import (
    ORGANISER,
    GameType,
    Outcome,
    Refusal,
    Told,
    TurnGame,
    Viewer,
    check_call,
    derive_seed,
    make_settings,
    marked_fields,
    quoted,
    rulebook,
)
from xatro.host.avatar import Avatar
from xatro.host.contest.commands import OrganiserCalls, PublicCalls, TeamCalls
from xatro.host.frames.reel import Frame
from xatro.host.host import storage_refusal
from xatro.host.lobby.interfaces import ICreator, IGuest, ILobby, IOrganiser, IVisitor
from xatro.host.match import Match
from xatro.host.names import HOUSE_PREFIX, check_name
from xatro.host.session import Later, Reply, Session
from xatro.host.subscription import Listener, Subscription
from xatro.journal import Header, StorageError

if TYPE_CHECKING:
    from xatro.host.lobby.reception import Reception

PAGE_MATCHES = 500

_ON_A_MATCH = frozenset(("match", "watch", "record", "viewpoints", "frame", "join"))
"""The calls whose first argument may name a finished match."""


@implementer(IVisitor)
class Visitor(PublicCalls):
    interface: ClassVar[Any] = IVisitor
    sees_all = False

    def __init__(self, reception: "Reception", session: Session) -> None:
        self.reception = reception
        self.host = reception.host
        self.session = session

    def call(
        self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any] | None, reply: Reply
    ) -> None:
        try:
            checked = check_call(self.interface, name, args, kwargs)
            if name in _ON_A_MATCH and self.host.archive.is_slow(checked[0]):
                self._after_reading(checked[0], lambda: self.call(name, checked, None, reply))
                return
            result = getattr(self, name)(*checked)
        except Refusal as refusal:
            result = refusal.with_traceback(None)
        except StorageError:
            result = storage_refusal()
        if isinstance(result, Avatar):
            result.match.answer(reply, result)
        elif isinstance(result, Later):
            result.wait(reply)
        elif name in ("server", "register", "addTeams", "watch"):
            reply(result)  # These tell of no match, and a failed commit would not undo them.
        else:
            self.host.answer(reply, result)

    def viewer(self, match: Match) -> Viewer:
        """What this caller sees of a match that it is not playing."""
        return ORGANISER if self.sees_all else match.audience

    def server(self) -> dict[str, Any]:
        return {
            "id": self.reception.teams.server_id,
            "version": xatro.__version__,
            "registration": "open" if self.reception.registration_open else "closed",
        }

    def games(self) -> list[dict[str, Any]]:
        return [self._describe_game(game) for game in self.host.games()]

    def matches(self, before: str | None = None, live: bool = False) -> list[dict[str, Any]]:
        if before is not None and not (before.isdecimal() and len(before) < 18):
            raise Refusal("bad-arguments", f"before must be a match's id, not {quoted(before)}")
        below = None if before is None else int(before)
        newest = reversed(self.host.live.values())
        wanted = (match for match in newest if below is None or match.header.id < below)
        found = [_summary_of(match) for match in islice(wanted, PAGE_MATCHES)]
        for header, result in [] if live else self.host.journal.finished(PAGE_MATCHES, below):
            found.append(_summary(header, result.teams, "finished", result.outcome))
        return sorted(found, key=lambda match: -int(match["match"]))[:PAGE_MATCHES]

    def match(self, match: str) -> dict[str, Any]:
        found = self.host.find(match)
        settings = found.world.settings.visible(sees_all=self.sees_all)
        seats, out = found.world.seats, list(found.world.state.out)
        return {**_summary_of(found), "seats": seats, "out": out, "settings": settings}

    def watch(self, match: str, listener: Listener, since: int = 0) -> None:
        found, watches = self.host.find(match), self.session.watches
        if len(watches) >= self.host.limits.watches_per_connection:
            raise Refusal("too-many-watches", f"this connection watches {len(watches)} matches")
        watch = Subscription(found, self.viewer(found), listener, since, watches.discard)
        watches.add(watch)
        watch.pump()

    def record(self, match: str, since: int = 0) -> list[Told]:
        found = self.host.find(match)
        if found.world.state.outcome is None and not self.viewer(found).sees_all:
            raise Refusal("match-unfinished", f"match {match} keeps its secrets; call watch")
        return found.world.log.page(ORGANISER, since)

    def viewpoints(self, match: str) -> dict[str, Any]:
        described = self.reception.cinema.describe(self.host.find(match), self.session.team)
        return self.match(match) | described

    def frame(self, match: str, *which: Any) -> Frame:
        return self.reception.cinema.frame(self.host.find(match), self.session.team, *which)

    def _after_reading(self, match: str, call: Callable[[], None]) -> None:
        session, most = self.session, self.host.limits.waiting_reads_per_connection

        def resume() -> None:
            session.waiting_reads -= 1
            if not session.closed:
                call()

        if session.waiting_reads >= most:
            raise Refusal("too-many-calls", f"{most} calls wait for finished matches; await them")
        session.waiting_reads += 1
        self.host.archive.after_reading(match, resume)

    def _describe_game(self, game: GameType) -> dict[str, Any]:
        book = rulebook(game)
        settings = make_settings(book.settings_type, self.host.defaults.get(book.name, {}))
        return {
            "name": book.name,
            "title": book.title,
            "summary": book.summary,
            "turn_based": issubclass(game, TurnGame),
            "settings": settings.visible(sees_all=self.sees_all),
            "presets": list(settings.presets),
            "bots": bot_names(game),
        }


@implementer(IGuest)
class Guest(Visitor):
    interface = IGuest

    def register(self, team: str) -> str:
        if not self.reception.registration_open:
            raise Refusal("registration-closed", "ask the organiser for a team and its token")
        return self.reception.teams.add([(team, "")])[team]


@implementer(ICreator)
class _Creator(Visitor):
    @property
    def team(self) -> str:
        assert self.session.team is not None
        return self.session.team

    def create(
        self,
        game: str,
        settings: dict[str, Any] | None = None,
        teams: list[str] | None = None,
        label: str = "",
    ) -> str:
        found, settings = self.host.find_game(game), dict(settings or {})
        if not self.sees_all:
            self.reception.seating.check_room(self.team)
            for name in ("seed", *marked_fields(rulebook(found).settings_type)):
                if name in settings:
                    raise Refusal("organiser-only", f"only the organiser may set {name}")
        seed = settings.pop("seed", None)
        if seed is not None and type(seed) is not int:
            raise Refusal("bad-settings", f"seed must be int, not {quoted(seed)}")
        seats = [self._seat_for(found, team) for team in teams or ()]
        if len({team.lower() for team in seats}) < len(seats):
            raise Refusal("bad-arguments", "a team is named twice; a second bot:NAME is bot:NAME:2")
        if sum(team.startswith(HOUSE_PREFIX) for team in seats) > self.host.limits.house_bots:
            most = self.host.limits.house_bots
            raise Refusal("server-full", f"this server runs at most {most} built-in bots")
        key = None if seed is None else derive_seed(seed, "match")
        return self.host.create(found, settings, seats, seed=key, creator=self.team, label=label).id

    def _seat_for(self, game: GameType, team: str) -> str:
        if team.startswith(HOUSE_PREFIX):
            self.reception.check_house_name(game, team)
            return team
        if team != self.team or self.sees_all:
            check_name(team, "team")
        known = self.reception.teams.find(team)
        if known is None and not self.reception.registration_open:
            raise Refusal("no-such-team", f"there is no team {team}")
        return team if known is None else known.name


@implementer(ILobby)
class Lobby(_Creator, TeamCalls):
    interface = ILobby

    def teamName(self) -> str:
        return self.team

    def join(self, target: str, bot: str = "captain", listener: Listener | None = None) -> Avatar:
        return self.seat(target, bot, listener)

    def seat(
        self, target: str, bot: str, listener: Listener | None, *, person: bool = False
    ) -> Avatar:
        """`join`, for a gateway that knows whether a person or a program is playing."""
        check_name(bot, "bot")
        seating, team = self.reception.seating, self.team
        if len(self.session.avatars) >= self.host.limits.avatars_per_connection:
            held = len(self.session.avatars)
            raise Refusal("too-many-avatars", f"this connection has {held:,}; open another")
        if target.isdigit():
            match = self.host.find(target)
            if team not in (match.header.creator, *match.world.state.teams):
                seating.check_room(team)
        else:
            match = seating.choose(team, self.host.find_game(target))
        avatar = match.join(self.session, team, bot, listener, person=person)
        seating.note(team, match)
        return avatar


@implementer(IOrganiser)
class OrganiserLobby(_Creator, OrganiserCalls):
    interface = IOrganiser
    sees_all = True

    def addTeams(self, teams: list[tuple[str, str]]) -> dict[str, str]:
        return self.reception.teams.add(teams, reissue=True)

    def listTeams(self) -> list[dict[str, Any]]:
        return [
            {
                "name": team.name,
                "display_name": team.display_name,
                "revoked": team.digest is None,
                "connections": len(self.reception.sessions.get(team.name, ())),
            }
            for team in self.reception.teams.all()
        ]

    def revokeTeam(self, team: str) -> None:
        self.reception.revoke(team)

    def newTicket(self) -> str:
        return self.reception.tickets.issue()

    def voidMatch(self, match: str) -> None:
        found = self.host.find(match)
        if found.world.state.outcome is not None:
            raise Refusal("match-over", f"match {match} has ended already")
        found.abort("void")


def _summary_of(match: Match) -> dict[str, Any]:
    state = match.world.state
    stage = "finished" if state.outcome else "playing" if state.started else "waiting"
    return _summary(match.header, state.teams, stage, state.outcome)


def _summary(
    header: Header, teams: Sequence[str], stage: str, outcome: Outcome | None
) -> dict[str, Any]:
    return {
        "match": str(header.id),
        "game": header.game,
        "stage": stage,
        "teams": list(teams),
        "reserved": list(header.reserved),
        "outcome": outcome and outcome.plain(),
        "created": header.created,
        "label": header.label,
    }

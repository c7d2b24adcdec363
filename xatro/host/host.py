"""`Host`: all the live matches, and the one commit that releases what they have to say.

The write path: a step appends to the journal's buffer and marks its match dirty; answers
are held; at the end of the reactor's turn one synced commit covers every match; only then
do listeners and callers hear. If the commit fails, each dirty match goes back to what is
on disk and each held answer becomes a refusal.
"""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger

from xatro.catalog import find_game, game_names
from xatro.engine import GameBug, GameType, Refusal, World, make_settings, rulebook
from xatro.host.archive import Archive
from xatro.host.avatar import Avatar
from xatro.host.limits import Limits
from xatro.host.match import Match
from xatro.host.pace import Pace
from xatro.host.session import Reply
from xatro.journal import Header, Journal, StorageError

_log = Logger()

_SWEEPS_PER_LIMIT = 20


def storage_refusal() -> Refusal:
    return Refusal("storage-failed", "the server could not store this; nothing changed, try again")


class Host:
    def __init__(
        self,
        clock: IReactorTime,
        journal: Journal,
        *,
        limits: Limits = Limits(),  # noqa: B008 - frozen
        defaults: Mapping[str, Mapping[str, Any]] | None = None,
        games: Callable[[str], GameType] = find_game,
        pace: Pace | None = None,
    ) -> None:
        self.clock = clock
        self.journal = journal
        self.limits = limits
        self.defaults = defaults or {}
        self.find_game = games
        self.archive = Archive(self)
        self.live: dict[str, Match] = {}
        """By id, oldest first. A match leaves once its end is on disk."""
        self.held: list[tuple[Reply, Any]] = []
        self.fresh_avatars: list[Avatar] = []
        """Those whose `join` is still held."""
        self.on_open: list[Callable[[Match], None]] = []
        """Each is called for each match that is made or, at the start, carried on."""
        self.on_commit: list[Callable[[Match], None]] = []
        """Each is called for each match that has new events on disk."""
        self.storage_failing = False
        self._pace = pace
        self._broken_games: set[str] = set()
        self._dirty: list[Match] = []
        self._writers: list[Callable[[bool], None]] = []
        self._last_id = journal.last_id()
        self._committing: IDelayedCall | None = None
        self._sweeping: IDelayedCall | None = None

    def start(self) -> None:
        """Carry on every unfinished match, and begin to end those that nobody plays."""
        for id in self.journal.unfinished():
            try:
                match = self.archive.load(id)
            except Refusal:
                continue
            self._open(match)
        self._sweep()

    def stop(self) -> None:
        """Commit what is waiting and stop the clocks."""
        while self._dirty or self._writers:
            self.commit()
        for call in (self._committing, self._sweeping):
            if call is not None and call.active():
                call.cancel()
        for match in self.live.values():
            match.clock.stop_alarm()
        self.archive.stop()

    def games(self) -> list[GameType]:
        """The installed games, less any that fails to load, which is logged once."""
        found = []
        for name in game_names():
            try:
                if name not in self._broken_games:
                    found.append(rulebook(self.find_game(name)).game)
            except Exception:  # A stranger's package can raise anything as it is imported.
                self._broken_games.add(name)
                _log.failure("The game {name} cannot be loaded, and is not listed", name=name)
        return found

    def find(self, id: str) -> Match:
        """A live or finished match, or a refusal."""
        return self.live.get(id) or self.archive.find(id)

    def create(
        self,
        game: GameType,
        settings: Mapping[str, Any] | None = None,
        teams: Sequence[str] = (),
        *,
        seed: bytes | None = None,
        past_limit: bool = False,
        **header: Any,
    ) -> Match:
        """Open a match. `teams` reserves its seats; other keywords are fields of `Header`.

        `past_limit` is for a contest's matches, which other matches must not crowd out.
        """
        if len(self.live) >= self.limits.live_matches and not past_limit:
            raise Refusal("server-full", f"{len(self.live):,} matches are open; try again later")
        book = rulebook(game)
        seating = {game.seats: len(teams)} if teams and isinstance(game.seats, str) else {}
        made = make_settings(
            book.settings_type, self.defaults.get(game.name, {}), seating, settings or {}
        )
        if teams and len(teams) != book.seats(made):
            seats = f"{book.seats(made)} seats, and {len(teams)} teams were named"
            raise Refusal("bad-settings", f"this match of {game.name} has {seats}")
        id, seed = self._last_id + 1, seed or secrets.token_bytes(32)
        world = World(game, made, seed, id=str(id), reserved=teams)
        stored, now = made.visible(sees_all=True), self.clock.seconds()
        match = Match(
            self, Header(id, game.name, stored, seed, now, reserved=tuple(teams), **header), world
        )
        try:
            world.create()
        except GameBug:
            self.report_bug(match)
            raise Refusal("game-bug", "the game's own code failed, and it is logged") from None
        self._last_id = id
        match.begin()
        self._open(match)
        return match

    def answer(self, reply: Reply, result: Any) -> None:
        """Send a result that may have seen any match, once all that it saw is on disk."""
        if self._dirty or self._writers:
            self.held.append((reply, result))
        else:
            reply(result)

    def touch(self, match: Match) -> None:
        match.dirty = True
        self._dirty.append(match)
        if self._pace is not None:
            self._pace.moving.add(match.id)
        if self._committing is None:
            self._committing = self.schedule_commit()

    def wrote(self, settle: Callable[[bool], None]) -> None:
        """Commit a write that belongs to no match, and tell `settle` whether it was stored."""
        self._writers.append(settle)
        if self._committing is None:
            self._committing = self.schedule_commit()

    def schedule_commit(self) -> IDelayedCall | None:
        delay = 0 if self._pace is None else self._pace.delay(self.clock.seconds())
        return self.clock.callLater(delay, self._commit_on_time)

    def commit(self) -> None:
        dirty, held, fresh = self._dirty, self.held, self.fresh_avatars
        if not (dirty or self._writers):
            return
        writers, self._writers = self._writers, []
        self._dirty, self.held, self.fresh_avatars = [], [], []
        try:
            self.journal.commit()
        except StorageError as error:
            for settle in reversed(writers):
                settle(False)
            self._roll_back(dirty, fresh, error)
            refusal = storage_refusal()
            held = [(reply, refusal) for reply, _ in held]
        else:
            for settle in writers:
                settle(True)
            self._publish(dirty)
        for reply, result in held:
            try:
                reply(result)
            except Exception:
                _log.failure("A gateway failed to send an answer")

    def report_bug(self, match: Match) -> None:
        """Called while a `GameBug` is being handled."""
        _log.failure(
            "A bug in {game}, in match {match} at event {seq}",
            game=match.header.game,
            match=match.id,
            seq=len(match.world.log),
        )

    def _open(self, match: Match) -> None:
        self.live[match.id] = match
        for observer in self.on_open:
            observer(match)

    def _commit_on_time(self) -> None:
        self._committing = None
        self.commit()

    def _publish(self, dirty: list[Match]) -> None:
        if self.storage_failing:
            self.storage_failing = False
            _log.info("The journal can be written again.")
        # Every mark first: a listener may take a step of its own, in any match.
        for match in dirty:
            match.mark_committed()
            if match.finished:
                self.archive.keep(self.live.pop(match.id))
                match.let_go()
        for match in dirty:
            pages: dict[Any, Any] = {}
            for subscription in list(match.subscriptions):
                try:
                    subscription.pump(pages)
                except Exception:
                    subscription.cancel()
                    _log.failure("A listener to match {match} failed", match=match.id)
            for observer in self.on_commit:
                try:
                    observer(match)
                except Exception:
                    _log.failure("An observer of match {match} failed", match=match.id)

    def _roll_back(self, dirty: list[Match], fresh: list[Avatar], error: StorageError) -> None:
        if not self.storage_failing:
            self.storage_failing = True
            _log.critical("Refusing commands until it mends: {error}", error=str(error))
        for match in dirty:
            match.roll_back()
            if not match.stored:
                del self.live[match.id]
        for avatar in fresh:
            avatar.detach()
        for match in dirty:
            for avatar in list(match.avatars.values()):
                avatar.retry()

    def _sweep(self) -> None:
        limits, now = self.limits, self.clock.seconds()
        shortest = min(limits.deserted_seconds, limits.fill_seconds, limits.match_seconds)
        self._sweeping = self.clock.callLater(shortest / _SWEEPS_PER_LIMIT, self._sweep)
        for match in list(self.live.values()):
            age = match.now()
            deserted = not match.attended and now - match.deserted_since > limits.deserted_seconds
            if deserted or (age > limits.fill_seconds and not match.world.state.started):
                match.abort("abandoned")
            elif age > limits.match_seconds:
                match.abort("too-long")

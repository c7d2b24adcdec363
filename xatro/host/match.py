"""One hosted match: its steps on their way to the journal, and who is attached to it.

Invariants:

- Every step that emits is appended to the journal before anything else happens.
- `committed` events are on disk. While the log is longer, the match is dirty, and every
  answer about it, reads and refusals included, is held for the next commit.
- The match's clock runs only while the match can be played. After a restart or a failed
  commit it resumes from the last stored event.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, Any

from xatro.engine import (
    EVERYONE,
    ORGANISER,
    PUBLIC,
    Bot,
    GameBug,
    NotYet,
    Refusal,
    Viewer,
    World,
)
from xatro.engine.lifecycle import TeamJoined
from xatro.host.avatar import Avatar
from xatro.host.match_clock import MatchClock
from xatro.host.names import HOUSE_PREFIX
from xatro.host.receipts import read_receipt, write_receipt
from xatro.host.session import Reply, Session
from xatro.host.subscription import Listener, Subscription
from xatro.journal import Entry, Header, Result

if TYPE_CHECKING:
    from xatro.host.host import Host

TIMERS_AT_ONCE = 256
"""When more are overdue, the match's clock waits for them, and the server does not."""

_RETRY_SECONDS = 0.25


class Match:
    def __init__(
        self, host: "Host", header: Header, world: World, entries: Sequence[Entry] | None = None
    ) -> None:
        """`entries` are those that `world` was folded from; a new match has none."""
        self.host = host
        self.header = header
        self.id = world.id
        self.world = world
        self.committed = len(world.log)
        self.stored = entries is not None
        self.dirty = False
        self.finished = world.state.outcome is not None
        """Whether the end is on disk."""
        self.avatars: dict[str, Avatar] = {}
        self.subscriptions: dict[Subscription, None] = {}
        self.deserted_since = host.clock.seconds()
        self.clock = MatchClock(host.clock, world.now)
        self._due = inf
        self._crashes = 0
        self._seatings: Counter[str] = Counter()
        self._commands: defaultdict[str, int] = defaultdict(int)
        self._receipts: dict[tuple[str, int], tuple[int, str]] = {}
        self.recall(entries or ())
        self._set_alarm()

    @property
    def audience(self) -> Viewer:
        """The viewer that a visitor is during play."""
        return ORGANISER if self.header.in_full_view else PUBLIC

    @property
    def own_label(self) -> str:
        """The label, if the server itself opened the match. A team may give one any label."""
        return "" if self.header.creator else self.header.label

    @property
    def attended(self) -> bool:
        """Whether anyone is connected, but for the server's own bots playing a visitor."""
        visitors = [team for team in self.world.state.teams if not team.startswith(HOUSE_PREFIX)]
        return any(not visitors or a.bot.team in visitors for a in self.avatars.values())

    def now(self) -> float:
        """The match's clock, once every timer that is due has fired."""
        now = self.clock.read()
        return now if now < self._due or self.clock.paused_at is not None else self._fire(now)

    def pause(self) -> None:
        """Stop the match's clock, while its players cannot be reached. Steps still work."""
        self.clock.pause(self.now())

    def resume(self) -> None:
        self.clock.resume()
        self._set_alarm()

    def answer(self, reply: Reply, result: Any) -> None:
        """Send a result that has seen this match, as soon as all that it saw is on disk."""
        if self.dirty:
            self.host.held.append((reply, result))
        else:
            reply(result)

    # Steps.

    def begin(self) -> None:
        """Record the events of the world's creation."""
        self.host.journal.open_match(self.header)
        self.host.touch(self)
        if len(self.world.log):
            try:
                self._record(0)
            except GameBug:
                self._void()

    def join(
        self,
        session: Session,
        team: str,
        name: str = "captain",
        listener: Listener | None = None,
        *,
        person: bool = False,
    ) -> Avatar:
        """Seat a bot or find it again, replacing its older avatar. Send this with `answer`."""
        world, now = self.world, self.now()
        known = world.find_bot(team, name)
        viewer = world.viewer(known or Bot(f"{team}/{name}", team, name))
        cursor = 0 if listener is None else len(world.log.places(viewer))
        new = team not in world.state.teams
        if new and self._seatings[team] >= self.host.limits.seatings_per_team:
            raise Refusal("too-many-joins", f"{team} has left this match too often; join another")
        bot = self._step(lambda: world.join(now, team, name, person=person))
        self._seatings[team] += new
        if bot.id in self.avatars:
            self.avatars[bot.id].detach()
        avatar = self.avatars[bot.id] = Avatar(self, session, bot)
        if listener is not None and not self.finished:
            avatar.subscription = Subscription(self, viewer, listener, cursor)
        if self.dirty:
            self.host.fresh_avatars.append(avatar)
        return avatar

    def perform(
        self,
        bot: Bot,
        name: str,
        args: Sequence[Any],
        kwargs: Mapping[str, Any] | None,
        number: int | None,
        reply: Reply,
    ) -> bool:
        """Run a command and arrange its answer; or give `False` if it has to wait."""
        if number is not None and (bot.id, number) in self._receipts:
            self.answer(reply, read_receipt(self._receipts[bot.id, number][1]))
            return True
        now, world = self.now(), self.world
        start = len(world.log.events)
        try:
            try:
                result = world.call(now, bot, name, args, kwargs)
            except NotYet:
                return False
            except Refusal as refusal:
                result = refusal.with_traceback(None)
            if len(world.log.events) == start:
                self.answer(reply, result)
                return True
            self._record(start, bot, number, result)
        except GameBug:
            self.answer(reply, self._crashed())
            return True
        self.host.held.append((reply, result))
        self._wake(start)
        self._commands[bot.team] += 1
        if self._commands[bot.team] >= self.host.limits.commands_per_team:
            self.forfeit(bot.team, "too-many-commands")
        return True

    def forfeit(self, team: str, reason: str) -> None:
        now = self.now()
        try:
            self._step(lambda: self.world.forfeit(now, team, reason))
        except Refusal:
            self.abort("void")

    def abort(self, reason: str, ranking: Iterable[Iterable[str]] = ()) -> None:
        """End the match, if it has not ended, without asking the rules."""
        now = self.clock.read()
        self._step(lambda: self.world.abort(now, reason, ranking))

    def let_go(self) -> None:
        """Detach the avatars that clients released while they listened or waited, if done."""
        for avatar in [avatar for avatar in self.avatars.values() if avatar.released]:
            avatar.release()

    def vacate(self, avatar: Avatar) -> None:
        del self.avatars[avatar.bot.id]
        self.deserted_since = self.host.clock.seconds()

    # The host's part.

    def recall(self, entries: Iterable[Entry]) -> None:
        """Take note of stored steps that the world has been folded from."""
        for entry in entries:
            if entry.bot is not None:
                self._commands[entry.bot.partition("/")[0]] += 1
                if entry.number is not None and entry.reply is not None:
                    self._receipts[entry.bot, entry.number] = entry.seq, entry.reply

    def mark_committed(self) -> None:
        self.committed = len(self.world.log.events)
        self.stored, self.dirty = True, False
        self.finished = self.world.state.outcome is not None

    def roll_back(self) -> None:
        """The commit failed: be what the journal says again."""
        self.dirty = False
        undone = self.world.log.events[self.committed :]
        self._seatings -= Counter(event.team for event in undone if type(event) is TeamJoined)
        self.world.rewind(self.committed)
        self.clock.set(self.world.now)
        for bot, number in [k for k, v in self._receipts.items() if v[0] >= self.committed]:
            del self._receipts[bot, number]
            if bot in self.avatars:
                self.avatars[bot].lose(number)
        self.clock.stop_alarm()
        if self.stored:
            self._set_alarm(_RETRY_SECONDS)

    # The write path.

    def _step(self, action: Callable[[], Any]) -> Any:
        start = len(self.world.log)
        try:
            result = action()
            if len(self.world.log) > start:
                self._record(start)
                self._wake(start)
        except GameBug:
            raise self._crashed() from None
        return result

    def _record(
        self, start: int, bot: Bot | None = None, number: int | None = None, result: Any = None
    ) -> None:
        world, host = self.world, self.host
        receipt = None if number is None else write_receipt(result)
        events = world.log.events[start:]
        try:
            host.journal.append(
                self.header.id, start, world.now, events, bot.id if bot else None, number, receipt
            )
        except (TypeError, ValueError) as error:
            world.rewind(start)
            raise GameBug(f"the events after {start} cannot be stored") from error
        if bot is not None and number is not None and receipt is not None:
            self._receipts[bot.id, number] = start, receipt
        if not self.dirty:
            host.touch(self)
        state = world.state
        if state.outcome is None:
            self._set_alarm()
        else:
            result = Result(tuple(state.teams), state.outcome, host.clock.seconds())
            host.journal.close_match(self.header.id, result)
            self._due = inf
            self.clock.stop_alarm()

    def _wake(self, start: int) -> None:
        """Retry the waiting calls of each bot that was told of an event since `start`."""
        told, avatars = self.world.log.audiences[start:], self.avatars
        if EVERYONE in told:
            woken = list(avatars.values())
        elif all(map(avatars.__contains__, filter(None, told))):
            # Bots' own events are most of a real-time match, and need no look at the others.
            woken = [avatars[bot] for bot in dict.fromkeys(filter(None, told))]
        else:
            woken = [a for a in avatars.values() if a.bot.id in told or a.bot.team in told]
        for avatar in woken:
            if avatar.waiting:
                avatar.retry()
        if start >= self.host.limits.events_per_match and self.world.state.outcome is None:
            self.abort("too-long")

    def _crashed(self) -> Refusal:
        self.host.report_bug(self)
        self._crashes += 1
        if self._crashes == self.host.limits.crashes_per_match:
            self.abort("void")
        return Refusal("game-bug", "the game's own code failed; nothing changed, and it is logged")

    def _void(self) -> None:
        self.host.report_bug(self)
        self.abort("void")

    # Timers.

    def _set_alarm(self, soonest: float = 0) -> None:
        self._due = self.world.next_due()
        self.clock.ring_by(self._due, self._ring, soonest)

    def _ring(self, now: float) -> None:
        self._fire(now)
        self._set_alarm()

    def _fire(self, now: float) -> float:
        world, first = self.world, len(self.world.log)
        for _ in range(TIMERS_AT_ONCE):
            if self._due > now:
                break
            start = len(world.log)
            try:
                world.fire_timer()
                self._record(start)
            except GameBug:
                self._void()
        if self._due <= now:
            now = world.now
            self.clock.set(now)
        if len(world.log) > first:
            # A retried call asks the time, and must not set off the timers left over.
            self._due = inf
            self._wake(first)
            self._due = world.next_due()
        return now

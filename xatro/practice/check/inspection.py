"""The slow checks of one moment: what each viewer gets, and what calls do, tried on copies."""

import re
from collections import Counter
from random import Random

from xatro.engine import ORGANISER, PUBLIC, TURN, Game, TurnGame, Viewer, World
from xatro.practice.check.calls import OddCalls, sampled
from xatro.practice.check.faults import Fault, Promise, running
from xatro.practice.check.marked import Secrets
from xatro.practice.check.outputs import (
    name_of,
    news,
    require_full_ranking,
    require_plain,
    require_well_formed,
    shown,
    stored,
)
from xatro.practice.check.steps import Answer, Inspect, Send, Setup, Step, Wait, fork, perform
from xatro.practice.check.stopping import run_the_clock_out
from xatro.practice.check.values import brief, contrast, differences, spell

_LINES, _LINES_IF_THOROUGH = 6, 400
_CALLS, _CALLS_IF_THOROUGH = 10, 40
_VIEWERS_IF_THOROUGH = 10
_REDRAWS_FOR_A_SUSPECT = 3
_STAGED_TIMERS = 500
"""Once so many have fired on copies of one match, no further stop is staged in it."""

_ODD_TEXT = re.compile(r"[<&\\{]")
_DATA_LINE = re.compile(r'\sdata-line="([^"]*)"')
_REDRAWN = ("as it is", "redrawn")


class Inspector:
    def __init__(self, setup: Setup, world: World) -> None:
        self._setup = setup
        self._world = world
        self._cursors: Counter[Viewer] = Counter()
        self.secrets = Secrets()
        self.odd_calls = OddCalls(world)
        self.trying: Send | None = None
        """The call that is being tried on a copy, if any."""
        self.redraws = 0
        """How many times `redraw` changed something."""
        self.lines: set[str] = set()
        """All that were legal at some time."""
        self.drawn_lines: set[str] = set()
        """Each `data_line` of a picture, as XML has it."""
        self._staged_timers = 0

    def legal(self, bot: str) -> list[str]:
        """The lines of a bot that is in `Turn`."""
        answer = perform(self._world, Send(bot, "legal"))
        lines: list[str] = answer.value
        if answer.events:
            raise Fault(Promise.REFUSAL, f"legal() emitted {brief(answer.events)}.")
        if not (isinstance(lines, list | tuple) and lines):
            raise Fault(Promise.LEGAL, f"{bot} must move, but legal() gives no lines: {answer}")
        if set(map(type, lines)) != {str}:
            odd = brief(next(line for line in lines if type(line) is not str))
            raise Fault(Promise.LEGAL, f"Each line of `legal_lines` must be a string, not {odd}.")
        if len(set(lines)) < len(lines):
            [(line, _)] = Counter(lines).most_common(1)
            raise Fault(Promise.LEGAL, f"legal() lists {line!r} more than once.")
        self.lines.update(lines)
        return list(lines)

    def inspect(self, step: Inspect) -> None:
        world, random = self._world, Random(step.seed)
        if step.suspect is not None and step.suspect.bot in world.state.bots:
            viewer = world.viewer(world.state.bots[step.suspect.bot])
            for _ in range(_REDRAWS_FOR_A_SUSPECT):
                self._try_calls(viewer, [step.suspect], self._redrawn(viewer, random))
        bots = [world.viewer(bot) for bot in world.state.bots.values()]
        movers = [
            world.viewer(bot)
            for bot in world.state.bots.values()
            if isinstance(world.game, TurnGame) and world.phase(bot) == TURN
        ]
        for mover in movers:
            self._try_lines(str(mover.bot), random, step.thorough)
        others = [*bots, *map(Viewer, world.state.teams)]
        if step.thorough:
            viewers = [PUBLIC, ORGANISER, *movers]
            viewers += random.sample(others, min(len(others), _VIEWERS_IF_THOROUGH))
        else:
            viewers = movers or random.sample(bots, min(len(bots), 1))
            viewers.append(random.choice([PUBLIC, PUBLIC, ORGANISER, *others[:8], *bots[-2:]]))
        for viewer in dict.fromkeys(viewers):
            self._look_as(viewer, random, _CALLS_IF_THOROUGH if step.thorough else _CALLS)
        if bots and world.state.outcome is None:
            bot = str(random.choice([*movers, random.choice(bots)]).bot)
            mishaps = [Wait(), Send(bot, "resign")]
            for mishap in mishaps if step.thorough else random.sample(mishaps, 1):
                _Bench(self._setup, world).ask(mishap, random.choice(viewers), draw=True)
        if step.thorough and world.state.started and not isinstance(world.game, TurnGame):
            self._stage_a_stop()

    def _stage_a_stop(self) -> None:
        """Random play may always end a match that idle teams would never finish."""
        if self._staged_timers < _STAGED_TIMERS:
            copy = fork(self._setup, self._world)
            for wait in run_the_clock_out(copy):
                perform(copy, wait)
                self._staged_timers += 1
            require_full_ranking(copy)

    def _try_lines(self, bot: str, random: Random, thorough: bool) -> None:
        lines = self.legal(bot)
        self.odd_calls.remember(lines, random)
        count = min(len(lines), _LINES_IF_THOROUGH if thorough else _LINES)
        for place in sorted(random.sample(range(len(lines)), count)):
            answer = perform(fork(self._setup, self._world), Send(bot, "play", (lines[place],)))
            if answer.kind in ("refusal", "wait"):
                raise Fault(Promise.LEGAL, f"legal() gives {bot} {lines[place]!r}, but: {answer}")

    def _look_as(self, viewer: Viewer, random: Random, count: int) -> None:
        world = self._world
        outputs = shown(world, viewer)
        require_well_formed(outputs, viewer)
        self.drawn_lines.update(_DATA_LINE.findall(str(outputs["picture"])))
        heard = news(world, viewer, self._cursors[viewer])
        self._cursors[viewer] += len(heard)
        if world.state.outcome is None:
            for told, words in heard:
                what = f"the event {told['type']}"
                self.secrets.require_kept(viewer, what, (told, words), stream=True)
            for name, output in outputs.items():
                self.secrets.require_kept(viewer, f"the {name}", output)
        redrawn = self._redrawn(viewer, random)
        if redrawn is not None:
            for name, output in shown(redrawn, viewer).items():
                if found := contrast(name, outputs[name], output, _REDRAWN, strict=True):
                    raise self._leak(viewer, redrawn, found)
        if (bot := viewer.bot) is not None:
            calls = [Send(bot, "legal"), Send(bot, "commands")]
            calls += [self.odd_calls.any(bot, random) for _ in range(count)]
            if redrawn is not None:
                calls += filter(None, [sampled(redrawn, bot, random) for _ in range(count // 4)])
            self._try_calls(viewer, calls, redrawn)

    def _redrawn(self, viewer: Viewer, random: Random) -> World | None:
        """A match that `viewer` must not be able to tell from this one, if there is another."""
        if self._world.state.outcome is not None or self._setup.game.redraw is Game.redraw:
            return None
        copy = fork(self._setup, self._world)
        with running(f"redraw, for {name_of(viewer)},"):
            copy.game.redraw(viewer, Random(random.getrandbits(64)))
        if not any(differences(self._world.state, copy.state)):
            return None
        self.redraws += 1
        return copy

    def _try_calls(self, viewer: Viewer, calls: list[Send], redrawn: World | None) -> None:
        real = _Bench(self._setup, self._world)
        other = _Bench(self._setup, redrawn or self._world)
        for call in calls:
            self.trying = call
            answer = real.ask(call, viewer, draw=bool(_ODD_TEXT.search(repr(call.args))))
            # Whoever quotes a key knows it, and may learn whether it is right.
            if self.secrets.within(call.args) or self._world.state.outcome is not None:
                continue
            if answer.kind == "refusal":
                self.secrets.require_kept(viewer, f"the refusal when {call}", answer.value)
            if redrawn is None:
                continue
            try:
                found = _tell_apart(answer, other.ask(call))
            except Fault as fault:
                detail = (
                    f"After `redraw` for {call.bot}, which must leave a state that can be played:"
                )
                raise Fault(fault.promise, f"{detail}\n{fault.detail}") from None
            if found:
                raise self._leak(viewer, redrawn, f"when {call}, at no cost, {found}")
        self.trying = None

    def _leak(self, viewer: Viewer, redrawn: World, found: str) -> Fault:
        places = [place[:2] for place, _, _ in differences(self._world.state, redrawn.state)]
        changed = [spell("state", place) for place in dict.fromkeys(places)]
        return Fault(
            Promise.SECRECY,
            f"After `redraw`, {name_of(viewer)} can tell: {found}\n"
            f"`redraw` changed {', '.join(changed[:8])}{' and more' * (len(changed) > 8)}.",
        )


class _Bench:
    """Answers each call as the match would now, and leaves the match as it is."""

    def __init__(self, setup: Setup, world: World) -> None:
        self._setup = setup
        self._world = world
        self._copy: World | None = None

    def ask(self, step: Step, viewer: Viewer | None = None, *, draw: bool = False) -> Answer:
        """With a `viewer`, check what comes of the step; with `draw`, its view afterwards too."""
        copy = self._copy or fork(self._setup, self._world)
        answer = perform(copy, step)
        self._copy = None if answer.events else copy
        if viewer is None:
            return answer
        try:
            require_plain("reply", answer.value)
            if answer.events:
                stored(copy.rulebook, answer.events)
                require_full_ranking(copy)
                if draw:
                    require_well_formed(shown(copy, viewer), viewer)
            elif found := contrast("state", self._world.state, copy.state, ("before", "after")):
                promise = Promise.REPLAY if answer.kind == "reply" else Promise.REFUSAL
                raise Fault(promise, f"That emitted nothing, but {found}")
        except Fault as fault:
            raise Fault(fault.promise, f"Then {step} -> {answer}\n{fault.detail}") from None
        return answer


def _tell_apart(one: Answer, other: Answer) -> str | None:
    if not (one.free or other.free):
        return None
    if one.kind == other.kind == "reply":
        return contrast("reply", one.value, other.value, _REDRAWN, strict=True)
    words = ["accepted" if answer.kind == "reply" else str(answer) for answer in (one, other)]
    return contrast("the answer", words[0], words[1], _REDRAWN)

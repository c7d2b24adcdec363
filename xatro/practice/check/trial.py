"""One match under watch, with the checks that are quick enough for every step.

Three worlds run side by side. `live` plays as on a server. `_folded` only applies events that
have been through storage. `_restarted` takes the same steps as `live`, but forgets all that a
restart would.
"""

import random

import msgspec
from msgspec.structs import replace

from xatro.engine import TURN, Bot, Event, TurnGame, World
from xatro.practice.check.faults import Fault, Promise, running
from xatro.practice.check.inspection import Inspector
from xatro.practice.check.outputs import require_full_ranking, require_plain, stored
from xatro.practice.check.steps import Answer, Inspect, Play, Send, Setup, Step, perform
from xatro.practice.check.unmarked import UnmarkedSecrets
from xatro.practice.check.values import brief, contrast

_PARKED_CALLS = 8


class Trial:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.steps: list[Step] = []
        self.transcript: list[tuple[Step, Answer | None]] = []

    def begin(self) -> None:
        self.live = self.setup.blank_world()
        self._folded = self.setup.blank_world()
        self._restarted = self.setup.blank_world()
        self.inspector = Inspector(self.setup, self.live)
        self.unmarked = UnmarkedSecrets(self.setup)
        self._bots: dict[str, tuple[str, int]] = {}
        self._parked: list[Send] = []
        self._legal: list[str] | None = None

    def take(self, step: Step) -> None:
        """Take one step, or raise the `Fault` that it shows."""
        self.steps.append(step)
        if isinstance(step, Inspect):
            try:
                self.inspector.inspect(step)
            except Fault:
                self.steps[-1] = replace(step, suspect=self.inspector.trying)
                raise
            self.require_unchanged("Looking at the match")
            self._restart()
        elif not isinstance(step, Play):
            self._act(step)
        elif step.line in self.legal():
            answer = self._act(Send(self.movers()[0], "play", (step.line,)))
            if answer.kind in ("refusal", "wait"):
                raise Fault(Promise.LEGAL, f"legal() lists {step.line!r}, but: {answer}")

    def movers(self) -> list[str]:
        """The bot in `Turn`, if the game is turn-based and there is one."""
        if not issubclass(self.setup.game, TurnGame):
            return []
        return [bot for bot, (phase, _) in self._bots.items() if phase == TURN]

    def legal(self) -> list[str]:
        if self._legal is None:
            movers = self.movers()
            self._legal = self.inspector.legal(movers[0]) if movers else []
            self.require_unchanged("legal()")
        return self._legal

    def require_unchanged(self, cause: str) -> None:
        if found := contrast("state", self._folded.state, self.live.state, ("before", "after")):
            raise Fault(Promise.REFUSAL, f"{cause} changed the state: {found}")

    def _act(self, step: Step) -> Answer:
        self._legal = None
        self.transcript.append((step, None))
        shared_chance = random.getstate()
        answer = perform(self.live, step)
        self.transcript[-1] = step, answer
        if random.getstate() != shared_chance:
            raise Fault(Promise.SEED, "That drew on the `random` module. Use `self.chance`.")
        require_plain("reply", answer.value)
        if answer.kind in ("refusal", "wait"):
            self.require_unchanged(f"That {answer.kind}")
        self._fold(answer.events)
        self._repeat(step, answer)
        self.inspector.secrets.learn(answer.events)
        self._check_waking()
        require_full_ranking(self.live)
        if answer.kind == "wait" and isinstance(step, Send):
            self._parked = [*self._parked[1 - _PARKED_CALLS :], step]
        return answer

    def _fold(self, events: list[Event]) -> None:
        live, folded = self.live, self._folded
        suspects = []
        for event in stored(live.rulebook, events):
            suspects += self.unmarked.copies(event, folded)
            with running(f"Replaying {brief(event)}"):
                folded.replay(live.now, [event])
        if found := contrast("state", live.state, folded.state, ("live", "replayed")):
            raise Fault(
                Promise.REPLAY,
                f"{found}\nOnly an event's `apply` may change the state, from its fields alone.",
            )
        self.unmarked.judge(suspects, live)

    def _repeat(self, step: Step, answer: Answer) -> None:
        other = self._restarted
        other.game = self.setup.game(other)
        try:
            again = perform(other, step)
            found = contrast("answer", answer, again, ("first run", "second run"))
        except Fault as fault:
            found = fault.detail
        if found:
            kept = vars(self.live.game).keys() - vars(self.setup.game(other)).keys() - {"actor"}
            cause = (
                f"The game keeps {', '.join(sorted(kept))} on `self`, which a restart loses."
                if kept
                else "Draw only on `self.chance`, and remember things only in the state."
            )
            raise Fault(
                Promise.SEED,
                f"The same steps, with the same seed and a restart, went otherwise: {found}\n"
                + cause,
            )

    def _restart(self) -> None:
        live = self.live
        rebuilt = self._restarted = self.setup.blank_world()
        with running("Replaying the match"):
            events = live.rulebook.decode_events(msgspec.json.encode(live.log.events))
            for at, event in zip(live.log.times, events, strict=True):
                rebuilt.replay(at, [event])
        rebuilt.now = live.now
        if found := contrast("state", live.state, rebuilt.state, ("live", "replayed"), strict=True):
            raise Fault(
                Promise.REPLAY, f"{found}\nDoes the state share a list or a dict with an event?"
            )

    def _check_waking(self) -> None:
        live, before = self.live, self._bots
        with running("phase_of"):
            self._bots = {id: _standing(live, bot) for id, bot in live.state.bots.items()}
        for id, (phase, heard) in self._bots.items():
            if phase not in live.rulebook.phases:
                raise Fault(Promise.WAKING, f"{id} is in {phase!r}, which `phases` does not list.")
            old_phase, old_heard = before.get(id, (phase, heard))
            if phase != old_phase and heard == old_heard:
                raise Fault(
                    Promise.WAKING,
                    f"{id} went from {old_phase} to {phase} and was told of no event, "
                    "so its waitForPhase would sleep on.",
                )
        self._parked = [
            call
            for call in self._parked
            if call.bot in self._bots and self._bots[call.bot] == before[call.bot]
        ]
        for call in self._parked:
            if (answer := perform(live, call)).kind != "wait":
                raise Fault(
                    Promise.WAKING,
                    f"Earlier, {call} and had to wait. That now has an answer ({answer}), "
                    "but the bot was told of no event, so it would sleep on.",
                )


def _standing(world: World, bot: Bot) -> tuple[str, int]:
    """A bot's phase, and how many events it has been told."""
    return world.phase(bot), len(world.log.places(world.viewer(bot)))

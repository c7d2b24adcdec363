"""Runs matches again in other processes, where sets of strings have another order."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from xatro.engine import ORGANISER, TurnGame
from xatro.practice.check.faults import Promise
from xatro.practice.check.report import Failure
from xatro.practice.check.steps import Send, Setup, Step, perform
from xatro.practice.check.trial import Trial
from xatro.practice.check.values import contrast

_STEPS = 300
_HASH_SEEDS = ("1", "2")
_VIEW_EVERY = 10

Script = tuple[Setup, list[Step]]


def rerun_elsewhere(trials: list[Trial]) -> Failure | None:
    """The earliest step that goes otherwise in another process, if that can import the game."""
    scripts = [(t.setup, [step for step, _ in t.transcript[:_STEPS]]) for t in trials]
    game = trials[0].setup.game
    if game.__module__ == "__main__" or "<locals>" in game.__qualname__:
        return None
    here = [list(_observe(script)) for script in scripts]
    for hash_seed in _HASH_SEEDS:
        child = subprocess.run(
            [sys.executable, "-c", f"from {__name__} import serve; serve()"],
            input=pickle.dumps(scripts),
            stdout=subprocess.PIPE,
            env={
                **os.environ,
                "PYTHONHASHSEED": hash_seed,
                "PYTHONPATH": os.pathsep.join(sys.path),
            },
            check=True,
        )
        failures = map(_compare, trials, here, pickle.loads(child.stdout))
        if failure := min(filter(None, failures), key=lambda f: len(f.steps), default=None):
            return failure
    return None


def serve() -> None:
    """The other process: scripts on standard input, observations on standard output."""
    results, sys.stdout = sys.stdout.buffer, sys.stderr  # The game may print.
    scripts = pickle.load(sys.stdin.buffer)
    pickle.dump([list(_observe(script)) for script in scripts], results)


def _observe(script: Script) -> Iterator[dict[str, Any]]:
    setup, steps = script
    world = setup.blank_world()
    for number, step in enumerate(steps):
        seen: dict[str, Any] = {}
        try:
            answer = perform(world, step)
            seen.update(answer=answer.value, events=answer.events)
            if number < _VIEW_EVERY or number % _VIEW_EVERY == 0:
                bots = world.state.bots
                viewers = {"organiser": ORGANISER} | {id: world.viewer(bots[id]) for id in bots}
                seen["views"] = {name: world.snapshot(viewer) for name, viewer in viewers.items()}
                if isinstance(world.game, TurnGame):
                    seen["legal"] = {id: perform(world, Send(id, "legal")).value for id in bots}
        except Exception as error:  # A crash in one process only is a difference like any other.
            seen["crash"] = repr(error)
        yield seen


def _compare(trial: Trial, ours: list[Any], theirs: list[Any]) -> Failure | None:
    for length, pair in enumerate(zip(ours, theirs, strict=True), 1):
        if found := contrast("match", pair[0], pair[1], ("here", "there"), strict=True):
            transcript = trial.transcript[:length]
            detail = (
                f"The same steps, with the same seed, went otherwise in another process: {found}\n"
                "Does the order of a set, or a `hash`, reach an event, a reply or a view?"
            )
            steps = [step for step, _ in transcript]
            return Failure(Promise.SEED, detail, trial.setup, steps, transcript)
    return None

"""Gridhack's commands and the flow of its turns.

A prompt, and every move of a TimeWarpII run, stay inside one turn and are told to the mover
alone. So neither the turn counter nor the cursors that others see count them.
"""

from itertools import product
from random import Random
from typing import Any

from zope.interface import implementer

from xatro.engine import (
    TURN,
    WAITING,
    Call,
    IPlayer,
    IWaiting,
    Refusal,
    View,
    Viewer,
    events_in,
)
from xatro.games.gridhack import announcements, notation, projection, revelations, unseen
from xatro.games.gridhack.inputs import NICK
from xatro.games.gridhack.phases import IShell, ITurn
from xatro.games.gridhack.picture import picture
from xatro.games.gridhack.program import Program
from xatro.games.gridhack.programs import PROGRAMS
from xatro.games.gridhack.rules import Rules
from xatro.games.gridhack.sight import fresh_view
from xatro.games.gridhack.text import display
from xatro.games.gridhack.wording import holding_text, sight_text


@implementer(ITurn, IShell)
class Gridhack(Rules):
    """Move like a rook on a Grid you can barely see, leave holes, and Hack your Rivals."""

    name = "gridhack"
    title = "Gridhack"
    credit = "By Fraxtil, after Cyberzone, created by blue_tetris and coded by thecalcgenius."
    seats = "players"
    phases = {TURN: ITurn, WAITING: IWaiting}
    always = (IPlayer, IShell)
    events = events_in(announcements, revelations, unseen)

    # Commands.

    def goto(self, target: str | int) -> None:
        self._require_no_prompt()
        team = self.mover
        location = notation.read_target(self, str(target))
        running_on = self.state.runner == team and location not in self.taken()
        self.travel(team, location)
        if running_on and self.playing(team):
            self._ask_for_move(team)
        else:
            self._conclude()

    def use(self, program: str) -> None:
        self._require_no_prompt()
        if self.state.runner is not None:
            raise Refusal("running", "no Program can be used in a TimeWarpII run; move, or stop")
        usable = notation.read_usable(self, program)
        self.emit(announcements.ProgramUsed(self.mover, usable.name))
        self.launch(self.mover, usable)
        self._conclude()

    def answer(self, words: str | int) -> None:
        program = self._asking()
        if program is None:
            raise Refusal("no-prompt", "no Program is asking for input; make a move")
        read = notation.read_answer(self, program, str(words))
        self.emit(revelations.Answered(self.mover, program.name, tuple(read)))
        self.launch(self.mover, program, read)
        self._conclude()

    def stop(self) -> None:
        self._require_no_prompt()
        if self.state.runner is None:
            raise Refusal("not-running", "only a TimeWarpII run can be stopped; there is no pass")
        self._complete_turn()

    def look(self) -> str:
        hacker = self.state.hackers.get(self.actor.team)
        return sight_text(hacker.sight if hacker else None)

    def programs(self) -> str:
        hacker = self.state.hackers.get(self.actor.team)
        return holding_text(hacker.held if hacker else ())

    def quit(self) -> None:
        self.resign()

    # Notation.

    def play(self, line: str, turn: int | None = None) -> Any:
        # A Rival's nick outranks every command word, the engine's `resign` included.
        if turn in (None, self.state.turn) and self._opens_with_nick(line):
            return self.answer(line)
        return super().play(line, turn)

    def parse(self, line: str) -> Call:
        return notation.parse_line(line, asked=self._asking() is not None and self.phase() == TURN)

    def legal_lines(self) -> list[str]:
        team, program = self.mover, self._asking()
        if program is not None:
            options = (word.options(self, team) for word in program.asks)
            return list(map(" ".join, product(*options)))
        others = notation.usable_programs(self, team) if self.state.runner is None else ["stop"]
        return [*notation.goto_lines(self.grid, self.location(team)), *others]

    def _asking(self) -> Program | None:
        """The Program that is waiting for the mover's input."""
        prompt = self.state.prompt
        return None if prompt is None or prompt.program is None else PROGRAMS[prompt.program]

    def _require_no_prompt(self) -> None:
        program = self._asking()
        if program is not None:
            raise Refusal("answer-first", program.question)

    def _opens_with_nick(self, line: str) -> bool:
        program = self._asking()
        if program is None or program.asks[0] is not NICK or self.phase() != TURN:
            return False
        return any(NICK.read(self, word) for word in line.split()[:1])

    # Turns.

    def on_start(self) -> None:
        teams, preloaded, chance = self.state.teams, self.settings.preload_grid, self.chance
        locations = chance.sample(self.grid.locations, len(teams) + len(preloaded))
        for team in teams:
            self.emit(revelations.Placed(team, locations.pop()))
        for name in preloaded:
            self.emit(unseen.ProgramPreloaded(name, locations.pop()))
        self.set_order(chance.sample(teams, len(teams)))
        for team, name in product(self.state.order, self.settings.preload_hackers):
            program = PROGRAMS[name]
            words = [chance.choice(word.options(self, team)) for word in program.asks]
            self.acquire(team, program, words)
        self._open_turn(self.state.order[0])

    def forfeit(self, team: str, reason: str) -> None:
        self.eject([team], reason, reason)
        if team == self.mover:
            self._complete_turn()

    def on_time_low(self) -> None:
        self.emit(revelations.TimeRanLow(self.mover, self.settings.warning_seconds))

    def on_time_up(self) -> None:
        self.forfeit(self.mover, "out-of-time")

    def _conclude(self) -> None:
        if self._asking() is None:
            self._complete_turn()

    def _complete_turn(self) -> None:
        state = self.state
        if state.outcome is not None:
            return
        if state.turn % self.settings.interval == 0:
            self._drop()
        if state.warp is None:
            self._open_turn(self.after(self.mover))
        else:
            self._open_turn(self.mover, run=state.warp == "run")

    def _drop(self) -> None:
        (names, totals), empty = self.settings.drop_table(), self.empty_spaces()
        if names and empty:
            [name] = self.chance.choices(names, cum_weights=totals)
            self.emit(announcements.ProgramDropped(name, self.chance.choice(empty)))

    def _open_turn(self, team: str, *, run: bool = False) -> None:
        self.begin_turn(team)
        if self.state.outcome is None:
            self.emit(announcements.TurnAnnounced(team, run))
            self._ask_for_move(team)

    def _ask_for_move(self, team: str) -> None:
        if self.state.runner is not None:
            otherwise = ", or input 'stop'"
        else:
            usable = " or ".join(notation.usable_programs(self, team))
            otherwise = usable and f", or input {usable}"
        self.emit(fresh_view(self, team))
        self.emit(revelations.Prompted(team, f"Choose a row or column{otherwise}."))

    # Views.

    def project(self, viewer: Viewer) -> View:
        return projection.project(self.state, viewer)

    def redraw(self, viewer: Viewer, random: Random) -> None:
        projection.redraw(self.state, viewer, random)

    @classmethod
    def display(cls, view: View) -> str:
        return display(view)

    @classmethod
    def picture(cls, view: View) -> str:
        return picture(view)

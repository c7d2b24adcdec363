"""Reading what a Hacker inputs. Refusals rest only on what that Hacker knows."""

from functools import lru_cache

from xatro.engine import Call, Refusal, quoted
from xatro.games.gridhack.grid import Grid, axis_of, read_place
from xatro.games.gridhack.inputs import NICK
from xatro.games.gridhack.program import Flag, Program
from xatro.games.gridhack.programs import BY_LOWER_NAME, PROGRAMS
from xatro.games.gridhack.rules import Rules


def parse_line(line: str, *, asked: bool) -> Call:
    """The command that a line stands for. `asked` is whether a Program awaits its input."""
    text = " ".join(line.split())
    verb, _, rest = text.lower().partition(" ")
    if verb in ("look", "programs", "quit") and not rest:
        return verb, []
    if asked:
        return "answer", [text]
    if verb == "stop" and not rest:
        return verb, []
    if verb in ("goto", "use"):
        return verb, [text[len(verb) + 1 :]]
    if text.lower() in BY_LOWER_NAME:
        return "use", [text]
    if read_place(text):
        return "goto", [text]
    raise Refusal(
        "unknown-command",
        f"{quoted(text)} is not a row (B), a column (2), a location (B2), a Program, "
        "'stop', 'look', 'programs' or 'quit'",
    )


@lru_cache(maxsize=1_024)
def goto_lines(grid: Grid, origin: str) -> tuple[str, ...]:
    return tuple(f"goto {location}" for location in grid.in_view(origin))


def read_target(game: Rules, text: str) -> str:
    """The location that the mover means to move to."""
    origin, place = game.location(game.mover), read_place(text.strip())
    if place is None:
        raise Refusal("bad-move", f"{quoted(text)} is not a row, a column or a location")
    if place not in game.grid.places:
        raise Refusal("off-grid", f"{place} is off the Grid, which has {game.grid}")
    row, column, axis = origin[0], origin[1:], axis_of(place)
    target = place if axis is None else place + column if axis == "row" else row + place
    if target == origin:
        raise Refusal("staying-put", f"you are at {origin}; choose another row or column")
    if target[0] != row and target[1:] != column:
        raise Refusal("out-of-view", f"{target} is in neither row {row} nor column {column}")
    return target


def read_usable(game: Rules, text: str) -> Program:
    """The ONDEM Program that the mover means to use."""
    program = BY_LOWER_NAME.get(text.strip().lower())
    if program is None or program.name not in game.state.hackers[game.mover].held:
        usable = ", ".join(usable_programs(game, game.mover)) or "none"
        raise Refusal("not-held", f"you do not hold {quoted(text)}; you can use {usable}")
    if program.flag is not Flag.ONDEM:
        raise Refusal("not-on-demand", f"{program.name} works by itself; make a move")
    if not game.has(game.mover, program):
        raise Refusal("needs-rootkit", f"{program.name} needs Rootkit; you keep it until then")
    return program


def usable_programs(game: Rules, team: str) -> list[str]:
    held = game.state.hackers[team].held
    if not held:
        return []
    programs = [PROGRAMS[name] for name in held]
    return sorted({p.name for p in programs if p.flag is Flag.ONDEM and game.has(team, p)})


def read_answer(game: Rules, program: Program, text: str) -> list[str]:
    """The words of the mover's answer to a Program, canonically spelt."""
    typed = text.split()
    if len(typed) != len(program.asks):
        raise Refusal("bad-answer", program.question)
    words = []
    for kind, given in zip(program.asks, typed, strict=True):
        word = kind.read(game, given)
        if word is None:
            options = kind.options(game, game.mover)
            hint = ", ".join(options) if kind is NICK else f"{options[0]} or {options[-1]}"
            raise Refusal("bad-answer", f"{quoted(given)} is not {kind.wanted}; try {hint}")
        words.append(word)
    return words

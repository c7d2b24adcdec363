"""The Christmas race's lines: `e`, `mw`, `whc7` and `hd`, in either case."""

import re

from xatro.engine import Call, Refusal, quoted

_LINE = re.compile(
    r"""(?P<column>[a-z])
    | m(?P<steps>[wasd]{1,16})
    | w(?P<direction>[hv])(?P<square>[a-z][0-9]{1,2} | [0-9]{1,2}[a-z])
    | h(?P<side>[wasd])""",
    re.VERBOSE,
)


def is_command(line: str) -> bool:
    """Whether a chat message is shaped like a line of this game, legal or not."""
    line = line.strip().lower()
    return line == "resign" or _LINE.fullmatch(line) is not None


def read_line(line: str) -> Call:
    found = _LINE.fullmatch(line.strip().lower())
    if found is None:
        raise Refusal(
            "unknown-command",
            f"{quoted(line.strip())} is not a command; send a column (e), a move (mw, ma, ms, md), "
            "a wall (whc7, wvc7), a hammer blow (hw, ha, hs, hd) or resign",
        )
    column, steps, direction, square, side = found.groups()
    if direction:
        return "wall", (direction, square)
    if steps:
        return "move", (steps,)
    return ("choose", (column,)) if column else ("hammer", (side,))


def read_square(square: str) -> str:
    """`c7`, from that or from `7C`."""
    square = square.lower()
    return square[-1] + square[:-1] if square[:1].isdigit() else square

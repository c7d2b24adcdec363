"""A view of the Christmas race as text."""

from xatro.engine import Outcome, View
from xatro.games.christmas.grid import grid_of

_ITEMS = {"portals": ("O", "portal"), "presents": ("P", "present"), "candies": ("C", "candy cane")}


def place(square: str) -> tuple[int, int]:
    """A square's column and row, from 0."""
    return ord(square[0]) - ord("a"), int(square[1:]) - 1


def display(view: View) -> str:
    size = view["size"]
    # A square is three characters wide, with a character between squares for walls.
    canvas = [[" "] * (4 * size - 1) for _ in range(2 * size - 1)]

    def draw(column: int, row: int, characters: str) -> None:
        canvas[row][column : column + len(characters)] = characters

    contents = dict.fromkeys(grid_of(size).square, " . ")
    for kind, (symbol, _) in _ITEMS.items():
        contents |= dict.fromkeys(view[kind], f" {symbol} ")
    for player in view["players"].values():
        if square := player["square"]:
            under = "P" if square in view["presents"] else " "
            contents[square] = f" {player['role'][0]}{under}"
    for square, characters in contents.items():
        x, y = place(square)
        draw(4 * x, 2 * y, characters)
    for names, segments in ((view["walls"], 2), (view["stubs"], 1)):
        for name in names:
            x, y = place(name[1:])
            if name[0] == "h":
                draw(4 * x, 2 * y + 1, "-" * (4 * segments - 1))
            else:
                for row in range(2 * y, 2 * y + 2 * segments - 1):
                    draw(4 * x + 3, row, "|")
    for name in view["walls"]:
        if name[0] == "h" and f"v{name[1:]}" in view["walls"]:
            x, y = place(name[1:])
            draw(4 * x + 3, 2 * y + 1, "+")

    lines = ["    " + "   ".join(grid_of(size).columns)]
    for row, cells in enumerate(canvas):
        lines.append(f"{'' if row % 2 else row // 2 + 1:>2} {''.join(cells)}".rstrip())
    lines.append("")
    for team, player in view["players"].items():
        details = ", ".join([f"heads for row {player['goal_row']}", *equipment(view, team)])
        lines.append(f"{player['role'][0]} {team} ({player['role']}): {details}")
    legend = "  ".join(" ".join(words) for kind, words in _ITEMS.items() if view[kind])
    return "\n".join(lines + list(filter(None, [legend, last_action(view), status(view)])))


def equipment(view: View, team: str) -> list[str]:
    player = view["players"][team]
    parts = []
    if view["ranked"]:
        parts.append("has a present" if player["present"] else "needs a present")
    if player["hammer"]:
        parts.append("has a hammer")
    if (walls := player["walls_left"]) is not None:
        parts.append(f"{walls} wall{'' if walls == 1 else 's'} left")
    return parts


def last_action(view: View) -> str:
    return "{} played {}.".format(*view["last_action"]) if view["last_action"] else ""


def status(view: View) -> str:
    if outcome := view["outcome"]:
        return f"Game over: {Outcome(**outcome)}."
    if view["mover"] is None:
        return "Waiting for players."
    player = view["players"][view["mover"]]
    task = "to play" if player["square"] else "to choose a column"
    return f"{view['mover']} ({player['role']}) {task}."

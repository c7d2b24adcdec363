"""What never changes: the squares, the links' letters, and the values that links take."""

Square = tuple[int, int]
"""Row, then column, from the top left."""

SIZE = 8
SQUARES = tuple((row, column) for row in range(SIZE) for column in range(SIZE))
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

PLAYERS = (1, 2)
LETTERS = {1: "abcdefgh", 2: "ABCDEFGH"}
PORTS = {(0, 3): 1, (0, 4): 1, (7, 3): 2, (7, 4): 2}
"""Each server port, and whose it is."""

VALUES = ("V1", "V2", "V3", "V4", "D1", "D2", "D3", "D4")
"""A value is a type, virus or data, and a strength. Each side is dealt one of each."""


def opponent(player: int) -> int:
    return 3 - player


def start_square(player: int, column: int) -> Square:
    """Links start on their home row, or in front of it where that holds a port."""
    home, inner = (0, 1) if player == 1 else (SIZE - 1, SIZE - 2)
    return (inner if (home, column) in PORTS else home), column


def landing(square: Square, direction: str, squares: int) -> Square:
    """Where a move ends, which may be off the board."""
    rows, columns = DIRECTIONS[direction]
    return square[0] + rows * squares, square[1] + columns * squares


def on_board(square: Square) -> bool:
    return 0 <= square[0] < SIZE and 0 <= square[1] < SIZE


def past_far_edge(player: int, square: Square) -> bool:
    return square[0] >= SIZE if player == 1 else square[0] < 0


def is_data(value: str) -> bool:
    return value[0] == "D"


def strength(value: str) -> int:
    return int(value[1])


def flipped(value: str) -> str:
    """The other type, at the same strength."""
    return ("V" if is_data(value) else "D") + value[1]

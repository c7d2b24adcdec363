"""Bot files for the tests of offline play, sound and broken."""

from textwrap import dedent

SOUND = "def play(turn):\n    return turn.random.choice(turn.legal)\n"

CAPTAIN = """
async def play(team):
    captain = await team.bot()
    await captain.waitForPhase("Captain")
    square = (team.random.randrange(4), team.random.randrange(3))
    await captain.capture(square, await team.solve(await captain.workToCapture(square)))
    for number in range(3):
        work = await captain.charger()
        await captain.charge(await team.solve(work))
        await team.sleep(0.1)
        await captain.look()
"""


def _turn(statement):
    return f"import ctypes, os, sys, time\ndef play(turn, hoard=[]):\n    {statement}\n"


# Each bot's code, its failure's reason, and words from its traceback.
BROKEN = {
    "raises": (_turn("1 / 0"), "crashed", "1 / 0"),
    "quits": (_turn("sys.exit(3)"), "crashed", "sys.exit(3)"),
    "vanishes": (_turn("os._exit(3)"), "exited", "os._exit(3)"),
    "loops": (_turn("while True: pass"), "out-of-time", "while True"),
    "eats": (_turn("while True: hoard.append(bytes(2**24))"), "out-of-memory", "hoard"),
    "floods": (_turn("while True: print('x' * 9999)"), "too-much-output", "print"),
    "unloadable": ("import no_such_module\n", "crashed", "import no_such_module"),
}

RARER = {
    "sleeps": (_turn("time.sleep(99)"), "out-of-time", "time.sleep(99)"),
    "loops-in-c": (_turn("sum(range(10**12))"), "out-of-time", "sum(range"),
    "loops-on-import": ("while True: pass\n", "out-of-time", "while True"),
    "nibbles": (
        _turn("while True: hoard += [[n] * 99 for n in range(999)]"),
        "out-of-memory",
        "hoard",
    ),
    "segfaults": (_turn("ctypes.string_at(0)"), "exited", "string_at"),
    "asks": (_turn("input()"), "crashed", "input()"),
    "interrupts": (_turn("raise KeyboardInterrupt"), "crashed", "raise KeyboardInterrupt"),
    "rambles": (_turn("raise ValueError('\\udc80' * 10**6)"), "crashed", "raise ValueError"),
    "shouts": (_turn("return 'x' * 2**25"), "bad-message", ""),
}


def write(folder, name, code):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(code))
    return str(path)

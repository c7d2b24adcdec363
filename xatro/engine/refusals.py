"""The ways in which a command does not simply return."""

import reprlib

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 48
_brief.maxlevel = 2


def quoted(value: object) -> str:
    """Show a caller's input in a sentence: short, and with control characters escaped."""
    return _brief.repr(value)


class Refusal(Exception):
    """A command was not accepted, and changed nothing.

    `code` is stable, for programs. `sentence` is for people: it says what would have
    been accepted, as far as the caller may know.
    """

    def __init__(self, code: str, sentence: str) -> None:
        self.code = code
        self.sentence = sentence

    def __str__(self) -> str:
        return f"{self.code}: {self.sentence}"


class Miss(Refusal):
    """A move that failed at a price: the caller gets an error, and the events stand."""


class NotYet(Exception):
    """The call has no answer yet.

    The host parks it, and runs it afresh whenever the caller is told of an event.
    """


class GameBug(Exception):
    """A game's own code failed. The world is back as it was before the step."""


class BadGame(Exception):
    """A game's declarations do not fit together."""

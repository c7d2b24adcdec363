"""Showing in a terminal what a bot or a team wrote."""


def printable(text: str) -> str:
    """`text`, with its control characters escaped, since a terminal would obey them."""
    return "\n".join(map(_escaped, text.split("\n")))


def _escaped(line: str) -> str:
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)

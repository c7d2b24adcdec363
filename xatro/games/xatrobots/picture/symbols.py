"""The small drawings that the picture and its key are made of, each centred on (0, 0)."""

from xatro.engine import svg

ENERGY = "#ffe45e"
HEALTH = "#5ee08a"
HARM = "#ff4d6d"

_STROKES = {
    "cannon": "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M0-8V8M-8 0H8",
    "repair kit": "M-2-7H2V-2H7V2H2V7H-2V2H-7V-2H-2Z",
    "portal": "M-6 7V-1a6 6 0 0 1 12 0V7ZM-2 7V0a2 2 0 0 1 4 0V7",
}


def at(x: float, y: float, *content: svg.Content, scale: float = 1) -> svg.Markup:
    return svg.element("g", *content, transform=f"translate({x:.1f} {y:.1f}) scale({scale:.3f})")


placed = svg.kept()(at)
"""`at`, for content that is not a list."""


@svg.kept()
def box(x: float, y: float, width: float, height: float, fill: str, rx: float = 0) -> svg.Markup:
    return svg.element("rect", x=x, y=y, width=width, height=height, fill=fill, rx=rx)


@svg.kept()
def centred(y: float, words: str, size: float, fill: str) -> svg.Markup:
    return svg.text(0, y, words, size, fill=fill, text_anchor="middle", font_weight="bold")


def icon(use: str, colour: str) -> svg.Markup:
    return svg.element("path", d=_STROKES[use], fill="none", stroke=colour, stroke_width=1.8)


def bar(y: float, width: float, share: float) -> list[svg.Markup]:
    colour = HEALTH if share > 0.5 else HARM
    return [box(-width / 2, y, width, 4, svg.GRID), box(-width / 2, y, width * share, 4, colour)]


@svg.kept()
def pylon(letter: str, colour: str, locks: int) -> svg.Markup:
    """A tower with its team's letter, and its locks to the right."""
    shackle = svg.element(
        "path", d="M-3.5-2v-3a3.5 3.5 0 0 1 7 0v3", fill="none", stroke=svg.INK, stroke_width=2
    )
    lock = [shackle, box(-6, -2, 12, 10, svg.INK, 2)]
    if locks <= 4:
        padlocks = [at(27 + 15 * n, 2, lock) for n in range(locks)]
    else:
        padlocks = [at(27, 2, lock), svg.text(37, 10, str(locks), 17)]
    tower = svg.element("path", d="M0-21L11-10L16 17H-16L-11-10Z", fill=colour)
    return svg.joined(tower, centred(11, letter, 20, svg.PAPER), padlocks)


@svg.kept()
def block(use: str | None, colour: str, health: float) -> svg.Markup:
    if use is None:
        return box(-11, -11, 22, 22, "#4a5d7a", 3)
    damage = bar(12, 22, health) if health < 1 else None
    return svg.joined(box(-11, -11, 22, 22, colour, 3), icon(use, svg.PAPER), damage)


@svg.kept()
def robot(letter: str, colour: str, health: float, energy: int, tool: str) -> svg.Markup:
    """A disc, with its energy at the top left, its tool at the top right and its health below."""
    parts: list[svg.Content] = [
        svg.element("circle", r=16, fill=colour, stroke=svg.PAPER, stroke_width=2),
        centred(7, letter, 19, svg.PAPER),
        bar(18, 36, health),
    ]
    if energy:
        spark = svg.element("path", d="M0-11L11 0L0 11L-11 0Z", fill=ENERGY, stroke=svg.PAPER)
        parts.append(at(-16, -12, spark, centred(4.5, str(energy), 12, svg.PAPER)))
    if tool:
        parts.append(at(17, -11, svg.element("circle", r=10, fill=svg.INK), icon(tool, svg.PAPER)))
    return svg.joined(parts)


@svg.kept()
def beam(start: tuple[float, float], end: tuple[float, float, float], change: int) -> svg.Markup:
    """An arc from a tool's holder to its target, which is ringed and marked with the change."""
    (x1, y1), (x2, y2, scale) = start, end
    colour = HARM if change < 0 else HEALTH
    bend = f"{(x1 + x2) / 2 + 12:.0f} {min(y1, y2) - 60 * scale:.0f}"
    arc = f"M{x1:.0f} {y1 - 14 * scale:.0f}Q{bend} {x2:.0f} {y2 - 20 * scale:.0f}"
    ring = svg.element("circle", r=19, fill="none", stroke=colour, stroke_width=3)
    tag = [box(-15, -38, 30, 18, colour, 9), centred(-24, f"{change:+}", 14, svg.PAPER)]
    return svg.joined(
        svg.element("path", d=arc, fill="none", stroke=colour, stroke_width=3),
        at(x2, y2, ring, tag, scale=scale),
    )

"""The page as one document, for the server, an exported replay and a program's window alike.

The scripts are plain ones that share a scope, and run in the order given. The policy lets
only these run, and lets the page fetch nothing but its own socket.
"""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

SHARED_SCRIPTS = ("dom.js", "board.js")
SERVER_SCRIPTS = (
    *SHARED_SCRIPTS,
    "socket.js",
    "theatre.js",
    "app.js",
    "home.js",
    "match.js",
    "seat.js",
)
"""A script adds a view by calling `route`, which app.js defines."""
FILE_SCRIPTS = (*SHARED_SCRIPTS, "theatre.js", "file.js")
WINDOW_SCRIPTS = (*SHARED_SCRIPTS, "socket.js", "seat.js", "window.js")
PROJECTOR_SCRIPTS = (*SHARED_SCRIPTS, "socket.js", "projector.js")
STYLES = ("page.css",)


def assemble(
    scripts: Sequence[str],
    title: str = "xatro",
    data: Mapping[str, str] | None = None,
    styles: Sequence[str] = (),
) -> bytes:
    """Each entry of `data` is base64, and becomes the text of an element with that id."""
    sources = [f"{_read(name)}//# sourceURL={name}\n" for name in scripts]
    hashes = (b64encode(sha256(source.encode()).digest()).decode() for source in sources)
    policy = [
        "default-src 'none'",
        "script-src " + " ".join(f"'sha256-{digest}'" for digest in hashes),
        "style-src 'unsafe-inline'",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
        *(["connect-src 'self'"] if "socket.js" in scripts else []),
    ]
    blocks = [f'<script type="text/plain" id="{k}">{v}</script>' for k, v in (data or {}).items()]
    blocks += [f"<script>{source}</script>" for source in sources]
    page = Template(_read("page.html")).substitute(
        title=escape(title),
        policy="; ".join(policy),
        styles="".join(map(_read, (*STYLES, *styles))),
        scripts="\n".join(blocks),
    )
    return page.encode()


def _read(name: str) -> str:
    return files("xatro.gateways.web.page").joinpath(name).read_text("utf-8")

"""Gridhack's `config` command."""

import re
from typing import Any

from xatro.engine import Refusal, read_setting
from xatro.games.gridhack import GridhackSettings, read_programs, read_size

_CONFIG = re.compile(
    r"(size|interval|disable|preload[ _-](?:grid|hackers))(?: ?[=:] ?| )(.+)", re.IGNORECASE
)
_USAGE = (
    "announce config size 8x8, config interval 3, or config preload grid, config preload hackers "
    "or config disable with a list of Programs or 'none'"
)


def read_config(words: str, hackers: int) -> tuple[str, Any]:
    """The setting and value that the words after `config` ask for."""
    found = _CONFIG.fullmatch(words)
    if found is None:
        raise Refusal("bad-settings", _USAGE)
    option, value = re.sub("[ -]", "_", found[1].lower()), found[2]
    try:
        if option == "size":
            return option, "{}x{}".format(*read_size(value, hackers))
        if option == "interval":
            return read_setting(GridhackSettings, f"{option}={value}")
        return option, list(read_programs(option, re.split("[ ,;]", value)))
    except ValueError as error:
        raise Refusal("bad-settings", str(error)) from None


def config_text(option: str, value: Any) -> str:
    shown = (", ".join(value) or "none") if isinstance(value, list) else value
    return f"{option.replace('_', ' ').capitalize()} is now {shown}."

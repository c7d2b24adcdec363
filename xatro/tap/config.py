"""The server's configuration, from its command line and a TOML file."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from xatro.catalog import find_game, game_names
from xatro.engine import Refusal, Seconds, make_settings, quoted, read_setting, rulebook
from xatro.host import Limits


class CannotStart(SystemExit):
    """Ends the start with one line and status 1, under twistd and twist alike."""

    def __init__(self, why: object) -> None:
        super().__init__(f"xatrobots: {why}")


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    """A field for each option. A port of `None` is off, or for `pb` and `web` the default."""

    data: str = "xatro-data"
    pb: str | int | None = None
    web: str | int | None = None
    web_name: str = ""
    """Further names that the page answers to, with commas between."""
    lan: bool = False
    registration: Literal["open", "closed"] | None = None
    demo: bool = False
    battleboard: str | int | None = None
    irc: str | int | None = None
    irc_channel: str | None = None
    irc_nick: str | None = None
    irc_join_seconds: Seconds = 600
    irc_load_seconds: Seconds = 120
    irc_lines_per_second: Annotated[float, Meta(ge=0.1, le=1_000)] = 2
    discord: bool = False
    set: dict[str, dict[str, Any]] = {}
    """Each game's default settings."""
    limits: Limits = Limits()


def make_config(file: str | None, options: Mapping[str, Any], assignments: Iterable[str]) -> Config:
    """The command line overrides the file. Paths come out absolute, for a daemon's sake."""
    values = _read_file(Path(file)) if file else {}
    values.update(options)
    values["data"] = str(Path(str(values.get("data", Config().data))).expanduser().absolute())
    try:
        config = msgspec.convert(values, Config)
        for assignment in assignments:
            _assign(config.set, assignment)
        for game, settings in config.set.items():
            _in_game(game, make_settings, settings)
    except msgspec.ValidationError as error:
        problem = str(error).replace("$.", "").replace("Object contains unknown field", "no option")
        raise CannotStart(f"bad configuration: {problem}") from None
    except Refusal as refusal:
        raise CannotStart(refusal.sentence) from None
    return config


def _read_file(path: Path) -> dict[str, Any]:
    try:
        stored = msgspec.toml.decode(path.read_text("utf-8-sig"), type=dict[str, Any])
    except UnicodeDecodeError:
        raise CannotStart(f"cannot read {path}: save it as UTF-8") from None
    except (OSError, msgspec.DecodeError) as error:
        raise CannotStart(f"cannot read {path}: {error}") from None
    values = {_fold(name): value for name, value in stored.items()}
    if isinstance(values.get("data"), str):
        values["data"] = str(path.parent / Path(values["data"]).expanduser())
    # `[xatrobots]` is short for `[set.xatrobots]`.
    tables = {name: values.pop(name) for name in game_names() if isinstance(values.get(name), dict)}
    given = values.get("set", {})
    if isinstance(given, dict) and all(isinstance(table, dict) for table in given.values()):
        values["set"] = {}
        for game, table in [*tables.items(), *given.items()]:
            values["set"].setdefault(_fold(game), {}).update({_fold(k): table[k] for k in table})
    return values


def _fold(name: str) -> str:
    return name.lower().replace("-", "_")


def _assign(defaults: dict[str, dict[str, Any]], assignment: str) -> None:
    game, dot, setting = assignment.partition(".")
    if not dot or "=" in game:
        raise CannotStart(f"--set takes GAME.NAME=VALUE, not {quoted(assignment)}")
    name, value = _in_game(game, read_setting, setting)
    defaults.setdefault(game.lower(), {})[name] = value


def _in_game(game: str, read: Any, given: Any) -> Any:
    kind = rulebook(find_game(game)).settings_type
    try:
        return read(kind, given)
    except Refusal as refusal:
        raise CannotStart(f"bad setting for {game}: {refusal.sentence}") from None

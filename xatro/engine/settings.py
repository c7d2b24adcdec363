"""A game's settings: their declaration, and reading them from data or from text."""

import difflib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar

import msgspec
from msgspec import Meta, Struct

from xatro.engine.refusals import Refusal, quoted
from xatro.engine.secrecy import marked_fields
from xatro.engine.shapes import describe_type, meta_of

S = TypeVar("S", bound="Settings")

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Settings(Struct, frozen=True):
    """Subclass this, with a default, bounds and a description for each field.

    `__post_init__` may raise `ValueError` for values that do not fit together.
    """

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    def visible(self, *, sees_all: bool = False) -> dict[str, Any]:
        """The settings as plain data, less the `Hidden` ones."""
        hidden = () if sees_all else marked_fields(type(self))
        return {k: v for k, v in msgspec.to_builtins(self).items() if k not in hidden}


def about(description: str, low: float | None = None, high: float | None = None) -> Meta:
    """Describe and bound a setting: `rows: Annotated[int, about("Rows.", 1, 100)] = 3`."""
    return Meta(description=description, ge=low, le=high)


class SettingInfo(Struct, frozen=True):
    """One row of a game's reference."""

    name: str
    allowed: str
    default: Any
    description: str


def describe_settings(kind: type[Settings]) -> list[SettingInfo]:
    defaults = kind().visible(sees_all=True)
    return [
        SettingInfo(
            name,
            describe_type(hint),
            defaults[name],
            " ".join(meta.description for meta in meta_of(hint) if meta.description),
        )
        for name, hint in _hints(kind).items()
    ]


def make_settings(kind: type[S], *layers: Mapping[str, Any]) -> S:
    """Build settings from layers of entries, each overriding those before it.

    A layer may name a `preset`, which its other entries override.
    """
    values: dict[str, Any] = {}
    for layer in layers:
        entries = dict(layer)
        if "preset" in entries:
            entries = {**_preset(kind, entries.pop("preset")), **entries}
        for name, value in entries.items():
            values[name] = _convert(kind, name, value)
    try:
        return kind(**values)
    except ValueError as error:
        raise Refusal("bad-settings", str(error)) from None


def read_setting(kind: type[Settings], assignment: str) -> tuple[str, Any]:
    """Read `NAME=VALUE` as people type it. A bare NAME turns a switch on."""
    name, equals, text = (part.strip() for part in assignment.partition("="))
    name = name.lower().replace("-", "_")
    if name == "preset":
        return name, text.lower()
    readings = list(_readings(text if equals else "true"))
    for value in readings:
        with suppress(Refusal):
            _convert(kind, name, value)
            return name, value
    return name, _convert(kind, name, readings[0] if equals else "")


def _readings(text: str) -> Iterator[Any]:
    with suppress(msgspec.DecodeError):
        yield msgspec.json.decode(text)
    yield text
    yield text.lower()
    if text.lower() in _SWITCHES:
        yield _SWITCHES[text.lower()]
    if text.lower() in ("none", "off"):
        yield None
    yield [item.strip() for item in text.split(",") if item.strip()]


@cache
def _hints(kind: type[Settings]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(kind)}


def _preset(kind: type[Settings], name: object) -> Mapping[str, Any]:
    if isinstance(name, str) and name in kind.presets:
        return kind.presets[name]
    known = ", ".join(kind.presets) or "none"
    raise Refusal("bad-settings", f"there is no preset {quoted(name)}; the presets are: {known}")


def _convert(kind: type[Settings], name: str, value: Any) -> Any:
    hints = _hints(kind)
    if name not in hints:
        close = difflib.get_close_matches(str(name)[:64], hints, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(hints)}"
        raise Refusal("bad-settings", f"there is no setting {quoted(name)}; {hint}")
    try:
        return msgspec.convert(value, hints[name])
    except msgspec.ValidationError:
        allowed = describe_type(hints[name])
        raise Refusal("bad-settings", f"{name} must be {allowed}, not {quoted(value)}") from None


Seconds = Annotated[float, Meta(ge=0, le=86_400)]
"""A length of time of up to a day."""

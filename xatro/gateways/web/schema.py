"""The JSON Schema of the WebSocket's messages, made from the interfaces that dispatch uses."""

from collections.abc import Iterable, Mapping
from typing import Any

from xatro.engine import Command, GameType, commands_of, rulebook
from xatro.gateways.web.interfaces import IEntrance, IPage
from xatro.gateways.web.shapes import Schema, schema_of
from xatro.host.avatar import CALL_NUMBER
from xatro.host.lobby.doors import Guest, Lobby, OrganiserLobby

_ID = {"type": ["integer", "string"]}
_NUMBER = {"type": "integer", "minimum": 0, "exclusiveMaximum": 2**63}


def protocol_schema(games: Iterable[GameType]) -> Schema:
    """`$defs` has `DOOR`, `DOOR.CALL` and `DOOR.CALL.result`; a game has `GAME.PHASE` too."""
    definitions: dict[str, Schema] = {}
    doors = {
        "entrance": IEntrance,
        "guest": Guest.interface,
        "lobby": Lobby.interface,
        "organiser": OrganiserLobby.interface,
        "page": IPage,
    }
    for door, interface in doors.items():
        definitions |= _define(door, commands_of(interface), on_avatar=False)
    for seating in ("lobby.join", "page.sit"):
        definitions[f"{seating}.result"] = _object({"avatar": {"type": "integer"}})
    books = list(map(rulebook, games))
    for book in books:
        commands = {name: c for offered in book.offered.values() for name, c in offered.items()}
        definitions |= _define(book.name, commands, on_avatar=True)
        for phase, offered in book.offered.items():
            definitions[f"{book.name}.phase.{phase}"] = _any(f"{book.name}.{n}" for n in offered)
    text, told = {"type": "string"}, {"type": "object", "required": ["type", "cursor", "at"]}
    definitions |= {
        "request": _any([*doors, *(book.name for book in books)]),
        "answer": _object({"id": _ID, "result": {}}),
        "refusal": _object(
            {
                "id": {"type": ["integer", "string", "null"]},
                "error": _object({"code": text, "sentence": text}),
            }
        ),
        "events": _object({"listener": _ID, "events": {"type": "array", "items": told}}),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A message on xatro's WebSocket",
        **_any(["request", "answer", "refusal", "events"]),
        "$defs": definitions,
    }


def _define(door: str, commands: Mapping[str, Command], *, on_avatar: bool) -> dict[str, Schema]:
    definitions = {door: _any(f"{door}.{name}" for name in commands)}
    for name, command in commands.items():
        definitions[f"{door}.{name}"] = _request(command, on_avatar)
        definitions[f"{door}.{name}.result"] = schema_of(command.hints.get("return", Any))
    return definitions


def _request(command: Command, on_avatar: bool) -> Schema:
    shapes = {p.name: schema_of(command.hints[p.name]) for p in command.parameters}
    titled = [{"title": name, **shape} for name, shape in shapes.items()]
    if command.variadic:
        args: Schema = {"items": titled[0]}
        shapes = {}
    else:
        args = {"prefixItems": titled, "items": False} if titled else {"items": False}
    fields = {
        "id": _ID,
        "call": {"const": command.name},
        **({"on": {"type": "integer"}} if on_avatar else {}),
        "args": {"type": "array", **args},
        "kwargs": _object(shapes | ({CALL_NUMBER: _NUMBER} if on_avatar else {}), []),
    }
    needed = [p.name for p in command.parameters if p.default is p.empty and p.name in shapes]
    given = [
        {"anyOf": [_with("args", minItems=place), _with("kwargs", required=[name])]}
        for place, name in enumerate(needed, 1)
    ]
    return {
        "title": command.signature,
        "description": command.help,
        **_object(fields, [name for name in ("id", "call", "on") if name in fields]),
        **({"allOf": given} if given else {}),
    }


def _with(field: str, **rule: Any) -> Schema:
    return {"required": [field], "properties": {field: rule}}


def _object(fields: Mapping[str, Any], required: list[str] | None = None) -> Schema:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields) if required is None else required,
        "additionalProperties": False,
    }


def _any(names: Iterable[str]) -> Schema:
    return {"anyOf": [{"$ref": f"#/$defs/{name}"} for name in names]}

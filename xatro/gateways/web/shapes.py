"""Declared types as JSON has them: `bytes` are plain strings, and a marked `int` is hex."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec.inspect as mi

from xatro.engine import Command
from xatro.host import Listener

LISTENER = "$listener"

Schema = dict[str, Any]
_Convert = Callable[[Any], Any]

_SIMPLE = {
    mi.NoneType: "null",
    mi.BoolType: "boolean",
    mi.IntType: "integer",
    mi.FloatType: "number",
    mi.StrType: "string",
    mi.BytesType: "string",
}
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
_HEX = {"type": "string", "pattern": "^[0-9a-f]+$"}
_LISTENER = {
    "type": "object",
    "properties": {LISTENER: {"type": ["integer", "string"]}},
    "required": [LISTENER],
    "additionalProperties": False,
}

# msgspec would write bytes as base64.
encode = json.JSONEncoder(
    separators=(",", ":"), allow_nan=False, check_circular=False, default=bytes.decode
).encode


def schema_of(hint: Any) -> Schema:
    return _schema(mi.type_info(hint), ())


@cache
def result_converter(command: Command) -> _Convert | None:
    """What puts this command's result in its JSON form, if it holds anything marked as hex."""
    return _converter(schema_of(command.hints.get("return", Any)))


def _schema(info: Any, within: tuple[type, ...]) -> Schema:
    def of(inner: Any) -> Schema:
        return _schema(inner, within)

    match info:
        case mi.Metadata(extra={"json": "hex"}):
            return _HEX
        case mi.Metadata():
            return of(info.type) | (info.extra_json_schema or {})
        case mi.LiteralType():
            return {"enum": list(info.values)}
        case mi.UnionType():
            return {"anyOf": list(map(of, info.types))}
        case mi.TupleType():
            size = len(info.item_types)
            items = {"prefixItems": list(map(of, info.item_types))} if size else {}
            return {"type": "array", **items, "minItems": size, "maxItems": size}
        case mi.CollectionType():
            return {"type": "array", "items": of(info.item_type), **_lengths(info, "Items")}
        case mi.DictType():
            return {"type": "object", "additionalProperties": of(info.value_type)}
        case mi.TypedDictType() | mi.StructType(array_like=False) if info.cls not in within:
            within += (info.cls,)
            return {
                "type": "object",
                "properties": {field.encode_name: of(field.type) for field in info.fields},
                "required": [field.encode_name for field in info.fields if field.required],
            }
        case mi.CustomType() if info.cls is Listener:
            return _LISTENER
        case _ if type(info) in _SIMPLE:
            bounds = {word: getattr(info, name, None) for name, word in _BOUNDS.items()}
            given = {word: value for word, value in bounds.items() if value is not None}
            return {"type": _SIMPLE[type(info)], **given, **_lengths(info, "Length")}
    return {}


def _lengths(info: Any, unit: str) -> Schema:
    found = {end + unit: getattr(info, f"{end}_length", None) for end in ("min", "max")}
    return {word: value for word, value in found.items() if value is not None}


def _converter(schema: Schema) -> _Convert | None:
    """Each converter leaves a value of another shape alone, so a union just tries them all."""
    if schema is _HEX:
        return lambda value: f"{value:x}" if type(value) is int else value
    parts = {**schema.get("properties", {}), **dict(enumerate(schema.get("prefixItems", ())))}
    named = {key: found for key, part in parts.items() if (found := _converter(part))}
    rest = schema.get("items") or schema.get("additionalProperties")
    others = _converter(rest) if rest else None
    choices = list(filter(None, map(_converter, schema.get("anyOf", ()))))

    def part(key: Any, value: Any) -> Any:
        convert = named.get(key, others)
        return convert(value) if convert else value

    def whole(value: Any) -> Any:
        for choice in choices:
            value = choice(value)
        if isinstance(value, dict):
            return {key: part(key, item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [part(place, item) for place, item in enumerate(value)]
        return value

    return whole if named or others or choices else None

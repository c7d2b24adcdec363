"""Reading type annotations, and putting them into words for refusals and reference pages."""

from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from msgspec import Meta

_NOT_BYTES = int, float, str, bool, NoneType, Ellipsis


def meta_of(hint: Any) -> list[Meta]:
    return [meta for meta in getattr(hint, "__metadata__", ()) if isinstance(meta, Meta)]


def bare(hint: Any) -> Any:
    """`hint` without its outer `Annotated`."""
    return get_args(hint)[0] if get_origin(hint) is Annotated else hint


def may_hold_bytes(hint: Any) -> bool:
    """False only for numbers, text, and containers of those."""
    parts = get_args(bare(hint))
    return any(map(may_hold_bytes, parts)) if parts else bare(hint) not in _NOT_BYTES


def describe_type(hint: Any, *, bounds: bool = True) -> str:
    """`hint` much as Python writes it, with its bounds in words: `int from 1 to 6`."""
    origin = get_origin(hint)
    arguments = get_args(hint)
    if origin is Annotated:
        limits = "".join(map(_bounds, meta_of(hint))) if bounds else ""
        return describe_type(arguments[0], bounds=bounds) + limits
    if origin is Literal:
        return " | ".join(map(repr, arguments))
    inner = [describe_type(argument, bounds=bounds) for argument in arguments]
    if origin in (Union, UnionType):
        return " | ".join(inner)
    if origin is not None:
        return f"{origin.__name__}[{', '.join(inner) or '()'}]"
    if hint is Ellipsis:
        return "..."
    return "None" if hint in (None, NoneType) else str(hint.__name__)


def _bounds(meta: Meta) -> str:
    ranges = [
        (meta.ge is not None, " from {.ge:,}"),
        (meta.gt is not None, " above {.gt:,}"),
        (meta.le is not None, " to {.le:,}" if meta.ge is not None else " up to {.le:,}"),
        (meta.lt is not None, " below {.lt:,}"),
        (meta.min_length is not None, " at least {.min_length:,} long"),
        (meta.max_length is not None, " at most {.max_length:,} long"),
    ]
    return "".join(words.format(meta) for applies, words in ranges if applies)

"""What a list from the peer stands for, by the name of the Jelly type at its head.

Nothing here imports a module or makes an instance for a peer. Whatever is not plain data
arrives as an `Opaque`, which no command's argument check accepts.
"""

from collections.abc import Callable
from typing import Any

from xatro.wire.banana import Violation

Build = Callable[[list[Any]], Any]
MakeRemote = Callable[[int], Any]
"""Makes what stands for a reference to the peer's object, from its id."""

CONTAINERS: dict[bytes, Build] = {
    b"tuple": tuple,
    b"list": list,
    b"dictionary": dict,
    b"None": lambda items: None,
}
"""Each makes its value from the items after the head."""

_BOOLEANS = {b"true": True, b"false": False}
_BYTES_PER_ITEM = 64


class Opaque:
    """Stands for a set, an instance, a cycle, or anything else that is not plain data."""

    def __init__(self, what: str, state: Any = None) -> None:
        self._what = what
        self.state = state

    def __repr__(self) -> str:
        return f"<{self._what}>"


class Unjellier:
    """For one message.

    The decoder bounds the message's own size. `spare` bounds what sharing adds to it,
    since a few hundred bytes of shared lists can stand for billions of items.
    """

    __slots__ = ("_remote", "_shared", "_spare")

    def __init__(self, remote: MakeRemote, spare: int) -> None:
        self._remote = remote
        self._spare = spare
        self._shared: dict[int, Any] = {}

    def build(self, expression: list[Any]) -> Any:
        """The value of a list whose items have been built already."""
        match expression:
            case [b"unicode", bytes(text)]:
                return text.decode()
            case [b"boolean", bytes(name)] if name in _BOOLEANS:
                return _BOOLEANS[name]
            case [b"remote", int(id)]:
                return self._remote(id)
            case [b"reference", int(id), value]:
                self._shared[id] = value
                return value
            case [b"dereference", int(id)]:
                return self._copy(self._shared.get(id, Opaque("value that holds itself")))
            case [b"unicode" | b"boolean" | b"remote" | b"reference" | b"dereference", *_]:
                pass
            case [bytes(head), *items] if head in CONTAINERS:
                return CONTAINERS[head](items)
            case [bytes(head), *items]:
                # A set's members are never hashed.
                return Opaque(head[-40:].decode("ascii", "replace"), *items[:1])
        raise Violation("a malformed value")

    def _copy(self, value: Any) -> Any:
        self._spare -= 1 + (len(value) // _BYTES_PER_ITEM if isinstance(value, str | bytes) else 0)
        if self._spare < 0:
            raise Violation("a message whose shared parts expand too far")
        if isinstance(value, dict):
            return {self._copy(key): self._copy(item) for key, item in value.items()}
        return type(value)(map(self._copy, value)) if isinstance(value, list | tuple) else value

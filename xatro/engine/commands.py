"""Commands, as declared on a zope interface, and the check of their arguments."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, repeat
from types import GenericAlias
from typing import TYPE_CHECKING, Any, get_type_hints

import msgspec
from msgspec import convert
from msgspec.structs import astuple
from zope.interface import Interface
from zope.interface.interface import InterfaceClass

from xatro.engine.refusals import BadGame, Refusal, quoted
from xatro.engine.shapes import bare, describe_type, may_hold_bytes

Call = tuple[str, Sequence[Any]]
"""A command's name and arguments."""

_BYTES = (bytes,)


class _Annotated(InterfaceClass):
    """zope.interface drops annotations but keeps a function's attributes, as tagged values."""

    def __init__(self, name: str, bases: Any = (), attrs: Any = None, **options: Any) -> None:
        for function in filter(inspect.isfunction, (attrs or {}).values()):
            function.__dict__["declaration"] = function
        super().__init__(name, bases, attrs, **options)


if TYPE_CHECKING:

    class IPhase(Interface):
        pass

else:
    IPhase = _Annotated(
        "IPhase",
        (Interface,),
        __module__=__name__,
        __doc__="""The base of every interface of commands.

        Each method, typed and documented and with no `self`, declares one command.
        A trailing underscore (`pass_`) is not part of its name on the wire.
        """,
    )


class Command:
    """One declared command: its name, its help, and what arguments it takes."""

    def __init__(self, declaration: Callable[..., Any]) -> None:
        self.method = declaration.__name__
        self.name = self.method.removesuffix("_")
        self.help = inspect.getdoc(declaration) or ""
        self.hints = get_type_hints(declaration, include_extras=True)
        self.parameters = list(inspect.signature(declaration).parameters.values())
        for parameter in self.parameters:
            if parameter.name not in self.hints:
                if parameter.name == "self":
                    raise BadGame(f"{self.name}: an interface's methods take no self; remove it")
                raise BadGame(f"{self.name}: give {parameter.name} a type")
        self._takes_bytes = any(may_hold_bytes(self.hints[p.name]) for p in self.parameters)
        self.variadic = any(p.kind is p.VAR_POSITIONAL for p in self.parameters)
        if self.variadic and len(self.parameters) > 1:
            raise BadGame(f"{self.name}: *arguments cannot be mixed with others")

    @cached_property
    def signature(self) -> str:
        """Such as `move(coordinate: tuple[int, int]) -> None`."""
        parameters = ", ".join(
            f"{'*' * self.variadic}{p.name}: {describe_type(self.hints[p.name], bounds=False)}"
            + ("" if p.default is p.empty else f" = {p.default!r}")
            for p in self.parameters
        )
        result = describe_type(self.hints.get("return"), bounds=False)
        return f"{self.name}({parameters}) -> {result}"

    @cached_property
    def _shape(self) -> Any:
        if self.variadic:
            return GenericAlias(list, self.hints[self.parameters[0].name])
        fields = [
            (p.name, self.hints[p.name], msgspec.NODEFAULT if p.default is p.empty else p.default)
            for p in self.parameters
        ]
        return msgspec.defstruct(self.method, fields, array_like=True, forbid_unknown_fields=True)

    def check(self, args: Sequence[Any], kwargs: Mapping[str, Any] | None) -> Sequence[Any]:
        """The arguments in their declared order and types, or a `bad-arguments` refusal.

        A list is as good as a tuple, and a `str` as good as its UTF-8 `bytes`.
        """
        if not kwargs:
            if not args and not self.parameters:
                return ()
            try:
                # Saying that bytes are not base64 costs twice as much as the check itself.
                checked: Any = (
                    convert(args, self._shape, builtin_types=_BYTES)
                    if self._takes_bytes
                    else convert(args, self._shape)
                )
                return checked if self.variadic else astuple(checked)
            except msgspec.ValidationError:
                pass  # Going through them one by one finds the cause.
        return [self._convert(name, value) for name, value in self._bind(args, kwargs or {})]

    def read(self, words: Sequence[str]) -> list[int | str]:
        """Typed words as arguments: digits are a number, unless the command wants text there."""
        texts = self._texts * (len(words) if self.variadic else 1)
        return [
            word if text or not word.removeprefix("-").isdecimal() else int(word)
            for word, text in zip(words, chain(texts, repeat(False)), strict=False)
        ]

    @cached_property
    def _texts(self) -> list[bool]:
        return [bare(self.hints[p.name]) in (str, bytes, str | None) for p in self.parameters]

    def _bind(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[tuple[str, Any]]:
        names = [p.name for p in self.parameters]
        if self.variadic:
            names, given = [], [(names[0], value) for value in args]
        elif len(args) > len(names):
            raise self._refusal(f"it takes at most {len(names)}, and was given {len(args)}")
        for name in kwargs:
            if name not in names[len(args) :]:
                cause = "was given twice" if name in names else "is not one of its arguments"
                raise self._refusal(f"{quoted(name)} {cause}")
        if self.variadic:
            return given
        values = dict(zip(names, args, strict=False)) | dict(kwargs)
        for parameter in self.parameters:
            if values.setdefault(parameter.name, parameter.default) is parameter.empty:
                raise self._refusal(f"{parameter.name} is missing")
        return [(name, values[name]) for name in names]

    def _convert(self, name: str, value: Any) -> Any:
        hint = self.hints[name]
        if isinstance(value, str) and bare(hint) is bytes:
            value = value.encode(errors="replace")
        try:
            return convert(value, hint, builtin_types=_BYTES)
        except msgspec.ValidationError:
            cause = f"{name} must be {describe_type(hint)}, not {quoted(value)}"
            raise self._refusal(cause) from None

    def _refusal(self, cause: str) -> Refusal:
        return Refusal("bad-arguments", f"{self.signature.partition(' -> ')[0]}: {cause}")


@cache
def commands_of(interface: Any) -> dict[str, Command]:
    """An interface's commands by name: inherited ones first, each in declared order."""
    if not isinstance(interface, _Annotated):
        raise BadGame(f"{interface!r} must extend xatro.engine.IPhase")
    commands: dict[str, Command] = {}
    for ancestor in reversed(interface.__iro__):
        for name, method in ancestor.namesAndDescriptions():
            declaration = method.queryTaggedValue("declaration")
            if declaration is None:
                raise BadGame(f"{ancestor.__name__}.{name} must be a method of an IPhase")
            declared = Command(declaration)
            commands[declared.name] = declared
    return commands


def check_call(
    interface: Any, name: str, args: Sequence[Any], kwargs: Mapping[str, Any] | None
) -> Sequence[Any]:
    """The checked arguments of a call outside a match, or a refusal."""
    offered = commands_of(interface)
    if name not in offered:
        raise unknown_command(name, offered)
    return offered[name].check(args, kwargs)


def unknown_command(name: str, offered: Mapping[str, object]) -> Refusal:
    return Refusal(
        "unknown-command",
        f"there is no command {quoted(name)}; you can call {', '.join(offered)}",
    )

"""A game's avatar as a typed protocol, made from its phases."""

import textwrap
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from xatro.engine import Command, GameType, rulebook


def avatar_module(game: GameType) -> str:
    book = rulebook(game)
    imports = {("collections.abc", "Awaitable"), ("typing", "Any"), ("typing", "Protocol")}
    commands = {name: c for offered in book.offered.values() for name, c in offered.items()}
    methods = []
    for name, command in commands.items():
        phases = [phase for phase, offered in book.offered.items() if name in offered]
        where = "" if len(phases) == len(book.phases) else f"In {' and '.join(phases)}. "
        methods.append(_method(command, where, imports))
    modules = sorted({module for module, _ in imports})
    groups = [
        "".join(
            f"from {module} import {', '.join(sorted(n for m, n in imports if m == module))}\n"
            for module in modules
            if (module in ("collections.abc", "typing")) == standard
        )
        for standard in (True, False)
    ]
    return (
        f'"""Written by `xatro stub {book.name}` from the phases; change those, not this."""\n\n'
        + "\n".join(filter(None, groups))
        + f'\n\nclass Avatar(Protocol):\n    """One bot in {book.title}."""\n\n'
        + "    id: str\n    name: str\n\n"
        + "    def news(self) -> Awaitable[list[dict[str, Any]]]:\n"
        + '        """The events told to this bot since the last call; waits for one."""\n'
        + "".join(methods)
    )


def _method(command: Command, where: str, imports: set[tuple[str, str]]) -> str:
    parameters = "".join(
        f", {'*' * command.variadic}{p.name}: {_source(command.hints[p.name], imports)}"
        + ("" if p.default is p.empty else f" = {p.default!r}".replace("'", '"'))
        for p in command.parameters
    )
    result = _source(command.hints.get("return"), imports)
    lines = textwrap.wrap(" ".join(f'"""{where}{command.help}'.split()), 88)
    docstring = "\n        ".join([*lines, '"""']) if len(lines) > 1 else f'{lines[0]}"""'
    heading = f"def {command.method}(self{parameters}) -> Awaitable[{result}]:"
    return f"\n    {heading}\n        {docstring}\n"


def _source(hint: Any, imports: set[tuple[str, str]]) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _source(arguments[0], imports)
    if origin is Literal:
        imports.add(("typing", "Literal"))
        return f"Literal[{', '.join(map(repr, arguments))}]".replace("'", '"')
    inner = [_source(argument, imports) for argument in arguments]
    if origin in (Union, UnionType):
        return " | ".join(inner)
    if origin is not None:
        return f"{_source(origin, imports)}[{', '.join(inner) or '()'}]"
    if hint in (None, NoneType, Ellipsis):
        return "..." if hint is Ellipsis else "None"
    if hint.__module__ != "builtins":
        imports.add((hint.__module__, hint.__name__))
    return str(hint.__name__)

"""Files that are made from the declarations or from seeded play must not be stale.

`make reference` writes them again. A playthrough that changes means that a rule, an event
or the wording has changed: read the difference before you commit it.
"""

import os
from pathlib import Path

import click
from twisted.trial.unittest import SynchronousTestCase

from xatro.catalog import find_game, game_names
from xatro.cli import main
from xatro.engine import ORGANISER, commands_of
from xatro.host import Limits
from xatro.host.lobby import interfaces as lobby_interfaces
from xatro.practice.authoring.reference import command_table, reference
from xatro.practice.authoring.stub import avatar_module
from xatro.practice.match import play_match
from xatro.tap import Options

ROOT = Path(__file__).resolve().parent.parent

PLAYTHROUGHS = {
    "battleboard": (["strong", "random"], 1, {"width": 6, "height": 5}),
    "christmas": (["strong", "strong"], 1, {"preset": "everything"}),
    "gridhack": (["strong", "strong", "random"], 1, {"interval": 1}),
    "raiinet": (["strong", "random"], 1, {}),
    "xatrobots": (["strong", "squad"], 1, {"columns": 2, "rows": 2, "max_bots": 4}),
}


def playthrough(name):
    bots, seed, settings = PLAYTHROUGHS[name]
    game = find_game(name)
    result = play_match(game, bots, seed=seed, settings=settings)
    assert not result.failures and not result.bugs, result
    options = "".join(f" --set {key}={value}" for key, value in settings.items())
    lines = [f"xatro match {name} {' '.join(bots)} --seed {seed}{options}", ""]
    for told in result.world.log.stream(ORGANISER):
        if words := result.world.rulebook.describe(told):
            lines.append(f"{told['at']:7.3f}  {words}")
    return "\n".join([*lines, "", game.display(result.world.snapshot(ORGANISER)).rstrip(), ""])


def command_line():
    def sections(command, names):
        name = " ".join(names)
        context = click.Context(command, info_name=name, terminal_width=96, help_option_names=[])
        yield f"## {context.info_name}\n\n```text\n{command.get_help(context)}\n```"
        for name in command.list_commands(context) if isinstance(command, click.Group) else ():
            yield from sections(command.get_command(context, name), [*names, name])

    server = f"## twistd xatrobots\n\n```text\n{Options().getUsage(96).strip()}\n```"
    return "\n\n".join(["# The command line", server, *sections(main, ["xatro"])]) + "\n"


def lobby():
    sections = ["# Calls outside a match"]
    shown = set()
    for title, name in [
        ("Everyone", "IVisitor"),
        ("A guest", "IGuest"),
        ("A team or the organiser", "ICreator"),
        ("A team", "ILobby"),
        ("The organiser", "IOrganiser"),
    ]:
        interface = getattr(lobby_interfaces, name)
        own = {n: command for n, command in commands_of(interface).items() if n not in shown}
        shown.update(own)
        sections += [f"## {title}", interface.__doc__, command_table(own)]
    return "\n\n".join(sections) + "\n"


class Generated(SynchronousTestCase):
    def assertCurrent(self, path, text):
        if os.environ.get("XATRO_REWRITE"):
            (ROOT / path).parent.mkdir(exist_ok=True)
            (ROOT / path).write_text(text, "utf-8")
        stored = (ROOT / path).read_text("utf-8")
        self.assertMultiLineEqual(stored, text, f"{path} is stale: run `make reference`")

    def test_each_games_reference(self):
        for name in PLAYTHROUGHS:
            self.assertCurrent(f"docs/reference/{name}.md", reference(find_game(name)))

    def test_each_games_playthrough(self):
        self.assertEqual(list(PLAYTHROUGHS), game_names())
        for name in PLAYTHROUGHS:
            self.assertCurrent(f"tests/playthroughs/{name}.txt", playthrough(name))

    def test_the_command_line(self):
        self.assertCurrent("docs/reference/command-line.md", command_line())

    def test_the_lobby(self):
        self.assertCurrent("docs/reference/lobby.md", lobby())

    def test_the_typed_avatar(self):
        self.assertCurrent("xatro/games/xatrobots/avatar.py", avatar_module(find_game("xatrobots")))

    def test_every_limit_is_stated_with_its_value(self):
        page = (ROOT / "docs" / "deployment.md").read_text("utf-8")
        for name in Limits.__struct_fields__:
            self.assertIn(f"| `{name}` | {getattr(Limits(), name):,} |", page)

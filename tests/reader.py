"""Follows a page of the manual as its reader would, in an empty folder.

| A block of | Is |
|---|---|
| `sh` | Commands, which must succeed |
| `console` | Commands after `$ `, each with lines that it must print. `...` stands for any text. |
| `python`, `toml` | A file, named by the comment in its first line |
| `csv`, `diff` | A file, or a change to one, named last in the text before the block |
| `text` | Left alone |

A server gets free ports on loopback in place of the default ones. It and a team's card are
left running, as in a terminal of their own.
"""

import csv
import re
import shlex
import site
import venv

from tests import processes
from tests.processes import BIN, WAIT_SECONDS, Server, scratch, wait_until

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

_WATCHED = ("xatro contest status", "xatro contest standings")
"""What these print changes as the teams play, so they are asked until they agree."""


def blocks(page):
    """Each block's language and text, and the last code span in the prose before it."""
    parts = BLOCK.split(page.read_text("utf-8"))
    for prose, language, text in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        yield language, text, ["", *re.findall(r"`([^`]+)`", prose)][-1]


class Reader:
    def __init__(self, test):
        self.folder = scratch(test)
        self.server = None
        self.teams = []
        self._test = test
        self._home = scratch(test)
        self._python = self._make_environment()

    def _make_environment(self):
        """A virtual environment that sees all that is installed, and keeps what pip adds."""
        root = self._home / "venv"
        venv.create(root, symlinks=True)
        lines = (f"import site; site.addsitedir({path!r})\n" for path in site.getsitepackages())
        (next(root.glob("lib/*/site-packages")) / "outer.pth").write_text("".join(lines))
        return root / "bin" / "python"

    def follow(self, page):
        for language, text, named in blocks(page):
            if language in ("python", "toml"):
                self._write(re.match(r"# (\S+\.\w+)\n", text)[1], text)
            elif language == "csv":
                self._write(named, text)
            elif language == "diff":
                self._change(self.folder / named, text.splitlines(keepends=True))
            elif language == "sh":
                for line in text.splitlines():
                    self.run(line)
            elif language == "console":
                for command in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                    self.run(*command.splitlines())
            else:
                self._test.assertEqual(language, "text", f"nothing runs this block:\n{text}")

    def run(self, line, *expected):
        words = shlex.split(line, comments=True)
        if words[0] == "twistd":
            self._serve([word for word in words if word != "&"])
        elif words[0].startswith("XATRO_TOKEN="):
            self._use_card(words)
        elif line.startswith(_WATCHED):
            printed = [""]

            def agrees():
                printed[0] = self._output(words)
                return self._shows(printed[0], expected)

            wait_until(agrees, lambda: f"{expected} from {line}, which printed:\n{printed[0]}")
        else:
            output = self._output(words)
            self._test.assertTrue(self._shows(output, expected), f"{line} printed:\n{output}")

    def attempt(self, *words):
        """Run one command to its end, whatever comes of it."""
        return processes.run(self.folder, *self._program(words), **self._variables())

    def _output(self, words):
        done = self.attempt(*words)
        output = done.stdout + done.stderr
        self._test.assertEqual(done.returncode, 0, f"{shlex.join(words)} failed:\n{output}")
        # A match whose bot fails is still a match, and exits 0.
        self._test.assertNotRegex(output, r"Traceback|(?m:^\S+ failed\.$)")
        return output

    def _shows(self, output, expected):
        if self.server is not None:
            output = output.replace(f":{self.server.web_port}/", ":8788/")
        lines = iter(output.splitlines())
        patterns = (".*".join(map(re.escape, line.split("..."))) for line in expected)
        return all(any(re.fullmatch(pattern, line) for line in lines) for pattern in patterns)

    def _serve(self, words):
        self._test.assertEqual(words[:3], ["twistd", "-n", "xatrobots"])
        kind = type("OwnServer", (Server,), {"program": self._program(["twistd"])})
        self.server = kind(self._test, *words[3:], folder=self.folder, **self._variables())

    def _use_card(self, shown):
        with (self.server.data / "join-cards.csv").open(encoding="utf-8-sig") as sheet:
            cards = {row["team"]: row["command"].split() for row in csv.DictReader(sheet)}
        card = cards[shown[-1]]
        shown[0], shown[shown.index("--server") + 1] = card[0], self.server.address
        self._test.assertEqual(shown, card)
        variables = self._variables() | dict([card[0].split("=")])
        program = self._program(card[1:])
        self.teams.append(processes.start(self._test, self.folder, *program, **variables))

    def wait_for_teams(self):
        """What each card's program printed, once it has ended well."""
        outputs = [team.communicate(timeout=WAIT_SECONDS)[0] for team in self.teams]
        self._test.assertEqual({team.returncode for team in self.teams}, {0}, outputs)
        return outputs

    def _program(self, words):
        program, *arguments = words
        lead = {"python": [], "pip": ["-m", "pip"]}.get(program, [BIN / program])
        return self._python, *lead, *arguments

    def _variables(self):
        return {
            "XDG_DATA_HOME": str(self._home),
            "XDG_CACHE_HOME": str(self._home),
            "PIP_NO_INDEX": "1",
            "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this backwards: 0 turns isolation off.
            **({"XATRO_SERVER": self.server.address} if self.server else {}),
        }

    def _write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, "utf-8")

    def _change(self, path, lines):
        old, new = ("".join(line[1:] for line in lines if line[0] != skip) for skip in "+-")
        text = path.read_text("utf-8")
        self._test.assertEqual(text.count(old), 1, old)
        path.write_text(text.replace(old, new), "utf-8")

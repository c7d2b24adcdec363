"""A folder in which to run `xatro`, with a data folder of its own."""

from twisted.trial.unittest import SynchronousTestCase

from tests.practice.bots import write
from tests.processes import run, scratch, start


class CommandCase(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch(self)
        self.variables = {"XDG_DATA_HOME": str(self.folder / "data")}

    def write(self, name, code):
        write(self.folder, name, code)

    def xatro(self, line, *, status=0, **keywords):
        """Both outputs of a command that must exit with `status`."""
        done = run(self.folder, "xatro", *line.split(), **{**self.variables, **keywords})
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr + done.stdout

    def start(self, line, **keywords):
        return start(self, self.folder, *line.split(), **{**self.variables, **keywords})

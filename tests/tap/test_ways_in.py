"""Mistakes in the options of the IRC and Discord gateways stop the start, and say what to do."""

import sys
from unittest.mock import patch

from twisted.internet.testing import MemoryReactorClock
from twisted.trial.unittest import SynchronousTestCase

from tests.processes import scratch
from xatro.journal import DataFolder
from xatro.tap import Options
from xatro.tap.config import CannotStart
from xatro.tap.ways_in import WaysIn


class Mistakes(SynchronousTestCase):
    def refusal(self, arguments):
        def prepare():
            options = Options()
            options.parseOptions(arguments.split())
            WaysIn(MemoryReactorClock(), options.config, DataFolder(scratch(self)), None)

        return str(self.assertRaises(CannotStart, prepare))

    def test_irc(self):
        for arguments, advice in {
            "--irc-channel #grid": "name the IRC server too",
            "--irc localhost": "HOST:6667 for plain text",
            "--irc ssl:localhost:6697": "use --irc tls:localhost:6697",
            "--irc 6667 --irc-channel #a,#b": "one IRC channel",
            "--irc 6667 --irc-nick 9lives": "not an IRC nick",
            "--irc 6667 --irc-load-seconds -1": "irc_load_seconds",
        }.items():
            self.assertIn(advice, self.refusal(arguments))

    def test_a_missing_extra(self):
        with patch.dict(sys.modules, {"discord": None}):
            self.assertIn("pip install 'xatro[discord]'", self.refusal("--discord"))

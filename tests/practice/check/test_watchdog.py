import signal

from tests.guessing import Guessing
from tests.practice.check.case import CheckTestCase
from xatro.practice.check import Promise, watchdog


class WatchdogTests(CheckTestCase):
    if not hasattr(signal, "setitimer"):
        skip = "needs interval timers"

    def test_endless_loop_is_shown(self):
        case = self

        class Endless(Guessing):
            def guess(self, number):
                # Only now, so that a slow machine cannot be stopped anywhere else.
                case.patch(watchdog, "_LOOKS", 2)
                signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
                while number:
                    try:
                        number += 1
                    except Exception:
                        continue

        handler = signal.getsignal(signal.SIGALRM)
        failure = self.assertBreaks(Promise.RETURNS, Endless, "in guess", "without returning")
        self.assertNotIn('watchdog.py", line', failure.detail.replace("test_watchdog", ""))
        self.assertEqual(signal.getsignal(signal.SIGALRM), handler)
        self.assertEqual(signal.getitimer(signal.ITIMER_REAL), (0, 0))

    def test_many_calls_that_return_are_not_one_that_is_stuck(self):
        class Watched(Guessing):
            def project(self, viewer):
                signal.raise_signal(signal.SIGALRM)
                return super().project(viewer)

        self.patch(watchdog, "_LOOKS", 4)
        self.assertPasses(Watched, matches=1)

from twisted.trial.unittest import SynchronousTestCase

from xatro.practice.check import check_game


class CheckTestCase(SynchronousTestCase):
    def assertPasses(self, game, matches=6, **options):
        report = check_game(game, matches=matches, **options)
        self.assertIsNone(report.failure, str(report))
        return report

    def assertBreaks(self, promise, game, *words, moves=None, **options):
        """The check fails with these words, in a match of so many steps after the seating."""
        report = check_game(game, matches=30, **options)
        self.assertIsNotNone(report.failure, str(report))
        self.assertIs(report.failure.promise, promise, str(report))
        for word in words:
            self.assertIn(word, str(report))
        if moves is not None:
            self.assertEqual(len(report.failure.transcript), 3 + moves, str(report))
        return report.failure

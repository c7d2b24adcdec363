"""The conformance suite: random matches of any game, held to what every game promises."""

from xatro.practice.check.faults import Promise
from xatro.practice.check.report import Failure, Report
from xatro.practice.check.search import check_game

__all__ = ["Failure", "Promise", "Report", "check_game"]

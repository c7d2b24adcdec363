"""The `quoridor` preset against OpenSpiel's game of that name."""

from functools import cache
from random import Random

from twisted.trial.unittest import SkipTest, SynchronousTestCase

from tests.table import Table
from xatro.games.christmas import ChristmasRace

try:
    import pyspiel
except ImportError:
    pyspiel = None


@cache
def quoridor(size):
    return pyspiel.load_game("quoridor", {"board_size": size})


def lines_by_openspiel_name(table):
    """OpenSpiel writes `whc7` as `c7h`, and a move as the square where it ends."""
    mover = table.state.mover
    named = {}
    for line in table.call(mover, "legal"):
        if line[0] == "w":
            named[line[2:] + line[1]] = line
        else:
            square, steps = table.state.players[mover].square, line[1:]
            column = chr(ord(square[0]) + steps.count("d") - steps.count("a"))
            named[f"{column}{int(square[1:]) + steps.count('s') - steps.count('w')}"] = line
    return named


class AgreementTests(SynchronousTestCase):
    def setUp(self):
        if pyspiel is None:
            raise SkipTest("OpenSpiel is not installed: pip install open_spiel")

    def compare_one_game(self, size, seed):
        random = Random(seed)
        theirs = quoridor(size).new_initial_state()
        limit = 4 * size * size
        table = Table(
            ChristmasRace, preset="quoridor", size=size, walls=size * size // 8, max_turns=limit
        )
        # Uniform play spends every wall before the pawns meet, so half the games hold walls back.
        move_bias = 0.8 * (seed % 2)
        while not theirs.is_terminal():
            actions = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
            mover = table.state.teams[theirs.current_player()]
            if list(actions) == [table.state.players[mover].square]:
                # OpenSpiel has a stuck player pass by staying put; here the turn was skipped.
                self.assertNotEqual(table.state.mover, mover)
                theirs.apply_action(*actions.values())
                continue
            ours = lines_by_openspiel_name(table)
            self.assertEqual(table.state.mover, mover)
            self.assertEqual(ours.keys(), actions.keys(), f"seed {seed}\n{theirs}")
            moves = [name for name in ours if name[-1].isdigit()]
            name = random.choice(moves if moves and random.random() < move_bias else list(ours))
            table.play(ours[name])
            theirs.apply_action(actions[name])

        winners = [
            t for t, score in zip(table.state.teams, theirs.returns(), strict=True) if score > 0
        ]
        outcome = table.state.outcome
        # OpenSpiel alone scores a win on the very last turn as a draw.
        if table.state.turn < limit or outcome.reason == "max-turns":
            self.assertEqual(list(outcome.ranking[0]), winners or table.state.teams)

    def test_every_position_of_200_random_games(self):
        for seed in range(200):
            self.compare_one_game(9, seed)

    def test_other_sizes(self):
        for size, games in ((5, 40), (7, 6), (13, 2)):
            for seed in range(games):
                self.compare_one_game(size, seed)

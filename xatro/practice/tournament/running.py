"""Playing whatever a tournament still lacks."""

from collections.abc import Iterator, Mapping

from xatro.catalog import find_game
from xatro.engine import Refusal
from xatro.practice.entrants import Entrant
from xatro.practice.referee import Rules
from xatro.practice.seeds import own_seed
from xatro.practice.tournament.code import code_of
from xatro.practice.tournament.folder import FORMAT, Folder, Manifest, Result
from xatro.practice.tournament.plan import fixtures
from xatro.practice.workers import Workers, as_finished


class Tournament:
    """Starts one in the folder, or takes up the one that is there.

    If the bots, the rules or the game's code are not what they were, that is refused; with
    `update`, the matches that they affect are played again instead.
    """

    def __init__(
        self,
        folder: Folder,
        rules: Rules,
        entrants: Mapping[str, Entrant],
        *,
        rounds: int,
        seed: int | None = None,
        update: bool = False,
    ) -> None:
        self.folder = folder
        self.entrants = entrants
        old, played = folder.manifest(), folder.results()
        if seed is None:
            seed = own_seed() if old is None else int(old.seed)
        files = {team: entrant.files for team, entrant in entrants.items()}
        bots, code = {**(old.bots if old else {}), **files}, code_of(find_game(rules.game))
        first_code = old.first_code if old and old.first_code else code
        manifest = Manifest(FORMAT, str(seed), rules, bots, code, first_code)
        changes = old.changes(manifest) if old and played else []
        if changes and not update:
            raise Refusal(
                "changed",
                f"since the matches in {folder.path} were played, {'; '.join(changes)}. "
                "Add --update to play again the matches that this affects, or choose another --out",
            )
        folder.begin(manifest)
        self.fixtures = fixtures(rules, entrants, rounds, seed, manifest.revision)
        if update:  # The game's bug may have been mended where no digest shows it.
            played = {name: result for name, result in played.items() if not result.bugs}
        self._results = {
            fixture.name: played[fixture.name]
            for fixture in self.fixtures
            if fixture.name in played and played[fixture.name].conditions == fixture.conditions
        }

    @property
    def results(self) -> list[Result]:
        """Those that there are so far, in the order of the fixtures."""
        return [self._results[f.name] for f in self.fixtures if f.name in self._results]

    def play(self, workers: Workers) -> Iterator[Result]:
        """Gives each new result once it is on disk."""
        left = [fixture for fixture in self.fixtures if fixture.name not in self._results]
        for fixture, played in as_finished(left, lambda f: workers.submit(f.job), workers.room):
            for entrant in fixture.job.seats.values():
                entrant.check_unedited()
            self._results[fixture.name] = self.folder.record(fixture, played)
            yield self._results[fixture.name]

from tests.host.contest.hall import GRACE, Hall
from tests.host.contest.test_finals import IN_ORDER, Case
from tests.rig import disk_full
from xatro.engine import Refusal
from xatro.host.contest.ledger import read_ledger
from xatro.host.contest.reports import results


def from_the_journal(hall, number=None):
    return results(read_ledger(hall.rig.journal, number))


class Durability(Case):
    def check_whole(self, hall):
        report = hall.do("contest")
        self.assertEqual((hall.records(), report["champion"]), (IN_ORDER, "a"))
        self.assertEqual(len(hall.matches()), 14)
        self.assertEqual(len(hall.do("matches")), 14)
        stored = from_the_journal(hall)
        self.assertEqual(stored, {key: report[key] for key in stored})

    def test_a_kill_at_any_point_changes_no_result(self):
        for steps in range(1, 60, 3):
            hall = Hall(self, absent="d")
            hall.start_finals(knockout=2)
            for _ in range(steps):
                hall.step()
            for player in hall.players.values():
                player.act()  # What this wrote last is not yet committed.
            hall.restart()
            hall.run(GRACE + 1)
            self.check_whole(hall)

    def test_a_failure_of_any_commit_changes_no_result(self):
        for failing in range(1, 60, 2):
            hall = Hall(self, absent="d")
            hall.start_finals(knockout=2)
            commits = iter(range(1, 10_000))
            hall.rig.journal.before_commit = lambda: next(commits) == failing and disk_full()  # noqa: B023
            try:
                hall.run(GRACE + 1)
            except Refusal as refusal:
                self.assertEqual(refusal.code, "storage-failed")
            hall.run(GRACE + 1)
            self.check_whole(hall)

    def test_a_ruling_that_cannot_be_stored_is_refused_and_undone(self):
        hall = Hall(self)
        hall.players["a"].thinking = True
        hall.start_finals()
        hall.run()
        before = hall.do("contest")
        hall.rig.journal.before_commit = disk_full
        self.refused("storage-failed", hall.do, "disqualify", "a")
        self.refused("storage-failed", hall.do, "rerunMatches", [hall.players["a"].match])
        self.refused("storage-failed", hall.do, "closeContest", True)
        hall.run()
        after = hall.do("contest")
        self.assertEqual({**after, "recent": None}, {**before, "recent": None})

    def test_nobody_hears_of_a_change_before_it_is_stored(self):
        hall = Hall(self)
        guest = hall.rig.door()
        hall.rig.send(hall.organiser, "disqualify", "a")
        self.assertEqual(hall.rig.send(guest, "contest"), [])

    def test_starting_reads_no_finished_matchs_events(self):
        hall = Hall(self)
        hall.start_finals()
        hall.run()
        with hall.rig.journal._database as database:
            database.execute("DROP TABLE entries")
        hall.restart()
        self.assertEqual((hall.stage, hall.records()), ("finished", IN_ORDER))

    def test_a_damaged_match_is_played_again(self):
        hall = Hall(self, "ab")
        hall.players["a"].thinking = True
        hall.start_finals()
        hall.run()
        with hall.rig.journal._database as database:
            database.execute("UPDATE entries SET events = 'nonsense'")
        hall.players["a"].thinking = False
        hall.restart()
        hall.run(1)
        self.assertEqual((hall.stage, hall.records()["a"]), ("finished", (2, 0, 0)))

    def test_a_damaged_contest_does_not_stop_the_server(self):
        hall = Hall(self)
        with hall.rig.journal._database as database:
            database.execute("UPDATE contests SET event = 'nonsense'")
        hall.players.clear()
        hall.restart()
        hall.do("enterTeams", [("x", "")])
        self.assertEqual((hall.report()["contest"], list(hall.records())), (2, ["x"]))

    def test_a_closed_contest_stays_readable_when_the_next_begins(self):
        hall = Hall(self)
        hall.start_finals()
        hall.run()
        hall.do("closeContest")
        closed = from_the_journal(hall)
        hall.do("enterTeams", [("x", "")])
        hall.restart()
        self.assertEqual((hall.report()["contest"], list(hall.records())), (2, ["x"]))
        self.assertEqual(from_the_journal(hall, 1), closed)


class Entering(Case):
    def names(self, hall):
        return [team["name"] for team in hall.do("listTeams")], list(hall.records())

    def test_nothing_is_half_imported(self):
        hall = Hall(self, "ab")
        hall.rig.token("own")
        self.refused("bad-name", hall.do, "enterTeams", [("c", ""), ("no good", "")])
        self.refused("bad-arguments", hall.do, "enterTeams", [("c", ""), ("C", "")])
        self.refused("contest-full", hall.do, "enterTeams", [(f"t{n}", "") for n in range(199)])
        hall.rig.journal.before_commit = disk_full
        self.refused("storage-failed", hall.do, "enterTeams", [("c", ""), ("own", "")])
        for _ in range(2):
            self.assertEqual(self.names(hall), (["a", "b", "own"], ["a", "b"]))
            hall.rig.door("own")
            hall.restart()

    def test_importing_again_adds_latecomers_and_keeps_the_others_tokens(self):
        hall = Hall(self, "ab")
        done = hall.do("enterTeams", [("A", "The As"), ("c", "")])
        self.assertEqual((done["entered"], list(done["tokens"])), (["c"], ["c"]))
        self.assertEqual(hall.report()["display_names"], {"a": "The As", "b": "", "c": ""})
        hall.rig.door("a")

    def test_whoever_registered_a_name_first_does_not_get_that_teams_place(self):
        hall = Hall(self, "ab")
        hall.arrive("squatter")
        self.assertEqual(hall.do("enterTeams", [("squatter", "")])["renewed"], ["squatter"])
        self.assertTrue(hall.players["squatter"].peer.dropped)
        self.refused("bad-token", hall.rig.door, "squatter")

    def test_the_teams_of_any_earlier_contest_keep_their_cards_unless_revoked(self):
        hall = Hall(self, "ab")
        hall.do("closeContest")
        hall.do("enterTeams", [("x", "")])
        hall.do("closeContest")
        hall.do("revokeTeam", "b")
        hall.rig.token("squatter")
        done = hall.do("enterTeams", [("A", ""), ("b", ""), ("squatter", "")])
        self.assertEqual(done["entered"], ["a", "b", "squatter"])
        self.assertEqual(list(done["tokens"]), ["b", "squatter"])
        hall.rig.door("a")

    def test_a_team_can_keep_the_token_that_it_has(self):
        hall = Hall(self, "ab")
        hall.rig.token("old")
        self.assertEqual(hall.do("enterTeams", [("old", "")], True)["tokens"], {})
        hall.rig.door("old")

from twisted.trial.unittest import SynchronousTestCase

from xatro.contest.roster import read_roster
from xatro.engine import Refusal
from xatro.host.names import check_team

NAMED = [("red", "The Reds, Ltd"), ("007", "=1+1"), ("blue", "")]
PLAIN = [("red", ""), ("007", ""), ("blue", "")]


class Reading(SynchronousTestCase):
    def test_tables_as_they_are_saved(self):
        for text in [
            'team,display name\nred,"The Reds, Ltd"\n007,=1+1\nblue,\n',
            "Team;Display_Name\r\nred;The Reds, Ltd\r\n007;=1+1\r\n;\r\nblue\r\n\r\n",
            "sep=;\nClass of spring;;\n\nmail;NAME;TEAM\nr;The Reds, Ltd;red\n;=1+1;007\n;;blue",
            'display name\tteam name\r"The Reds,\nLtd"\t red\xa0\r=1+1\t007\r\tblue',
            'Teams,\n,\nteam,name\nred,"The Reds, Ltd"\n007,=1+1\nblue,',
            '"team", "name"\n"red", "The Reds, Ltd"\nteam,name\n007, =1+1,,\nblue',
        ]:
            self.assertEqual(read_roster(text, check_team), NAMED, text)

    def test_plain_lists(self):
        for text in [
            "red\n007\nblue",
            "# Monday\r\n red \r\n\r\n007\r\nblue\r\n",
            "Team\nred\n007\nblue\n",
            "Spring contest\n\nteam\nred\n007\nblue\n",
            "red;;\n007;;\n;;\nblue;;\n",
        ]:
            self.assertEqual(read_roster(text, check_team), PLAIN, text)

    def test_a_row_for_each_member(self):
        text = "Student,Team\nAnn,red\nCy,007\nBob,Red\nDi,blue\nEd,007\n"
        self.assertEqual(read_roster(text, check_team), PLAIN)
        text = "who;team;name\nA;red;\nB;red;The Reds, Ltd\nC;007;=1+1\nD;007;=1+1\nE;blue;"
        self.assertEqual(read_roster(text, check_team), NAMED)

    def test_a_display_name_may_be_in_any_script(self):
        name = "\N{WOMAN}\u200d\N{WRENCH} \xc9quipe \u961f"
        self.assertEqual(read_roster(f"team,name\nred,{name}", check_team), [("red", name)])

    def refusal(self, text):
        return self.assertRaises(Refusal, read_roster, text, check_team).sentence

    def test_every_bad_row_is_named_as_the_spreadsheet_numbers_it(self):
        text = 'team,name\nred,"two\nlines"\n\nno good,\nRED,\n,Nameless\npublic,\nok,\x1b[2J\n'
        faults = self.refusal(text).splitlines()
        self.assertEqual([fault[:6] for fault in faults], [f"row {n}:" for n in range(4, 9)])
        self.assertEqual(faults[1], "row 5: RED is a duplicate of red in row 2")

    def test_what_is_ambiguous_is_refused_with_its_cause(self):
        for text, cause in [
            ("", "no team"),
            ("team\n", "no team"),
            ("group,members\nred,3\n", "head the column of names with `team`"),
            ("Name,Email\nred,r@x\n", "such as 'Name' and 'Email', but none is headed `team`"),
            ("Equipe\nred\nblue\n", "row 1: 'Equipe' may be a header"),
            ("# Monday\nNames:\nred\n", "row 2: 'Names:' may be a header"),
            ("Name,Team,Mail\nAnn,red,a\nBob,red,b\n", "head their column `member`"),
            ("red\nblue\nred\n", "row 3: red is a duplicate"),
            ("red\nteam\nblue\n", "row 2: 'team' may be a header"),
            ("team,Team\nred,blue\n", "two columns"),
            ("team,name\nred,Reds, Ltd\n", "row 2: it has more cells"),
            ('team,name\nred,"Reds\nblue,Blues\n', "row 2: "),
            ("!\n" * 30, "and 10 more rows"),
        ]:
            self.assertIn(cause, self.refusal(text))

import csv
import io

from twisted.trial.unittest import SynchronousTestCase

from xatro.contest import cross_table, cross_table_rows, csv_bytes, standings, standings_rows


def cells(rows):
    return list(csv.reader(io.StringIO(csv_bytes(rows).decode("utf-8-sig"), newline="")))


class SheetTests(SynchronousTestCase):
    def test_a_formula_stays_text(self):
        for text in ["=1+1", "+1", "-1", "@SUM(A1)", " =1+1", "\t1", "\r=1", "\uff1d1+1", '="a,b"']:
            self.assertEqual(cells([[text]]), [[f"'{text}"]])

    def test_numbers_and_other_text_are_unchanged(self):
        row = [-12.5, None, "a=b", 'Zoë, "Z"\nand co']
        self.assertEqual(cells([row]), [["-12.5", "", *row[2:]]])

    def test_only_a_file_that_needs_it_has_a_byte_order_mark(self):
        self.assertEqual(csv_bytes([["a"]]), b"a\r\n")
        self.assertEqual(csv_bytes([["ë"]]), "\ufeffë\r\n".encode())

    def test_names_stay_text_in_both_tables(self):
        teams, results = ["-a", "b"], [[["-a"], ["b"]]]
        head, best, _ = cells(standings_rows(standings(teams, results), name={"-a": "=1+1"}))
        row = dict(zip(head, best, strict=True))
        self.assertEqual((row["team"], row["name"], row["wins"]), ("'-a", "'=1+1", "1"))
        self.assertEqual(
            cells(cross_table_rows(cross_table(teams, results))),
            [["team", "'-a", "b"], ["'-a", "", "1W 0D 0L"], ["b", "0W 0D 1L", ""]],
        )

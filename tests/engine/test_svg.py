from xml.etree import ElementTree

from twisted.trial.unittest import SynchronousTestCase

from xatro.engine import svg


class SvgTests(SynchronousTestCase):
    def label(self, words):
        """The text element of a picture that shows `words`, as a browser would read it."""
        return ElementTree.fromstring(svg.document(9, 9, svg.text(0, 0, words, data_line=words)))[1]

    def test_users_text_stays_text(self):
        words = "\"/><script>alert('é')</script>&amp;"
        label = self.label(words)
        self.assertEqual((label.text, label.get("data-line"), len(label)), (words, words, 0))

    def test_characters_that_xml_cannot_hold_are_replaced(self):
        self.assertEqual(self.label("a\x00\x1b\ud800\uffff\tb").text, "a" + "\ufffd" * 4 + "\tb")

    def test_attributes(self):
        line = svg.element("line", stroke_width=2.0, class_="wall", x1=1 / 3, fill=None)
        self.assertEqual(line, '<line stroke-width="2" class="wall" x1="0.333333"></line>')

    def test_content_nests_and_is_escaped_once(self):
        inner = (svg.element("b", "<") for _ in range(2))
        self.assertEqual(svg.element("g", None, [inner, "&"]), "<g><b>&lt;</b><b>&lt;</b>&amp;</g>")

    def test_joined_content_is_escaped_once(self):
        self.assertEqual(svg.element("g", svg.joined("<", svg.element("b"))), "<g>&lt;<b></b></g>")

    def test_a_kept_drawing_is_drawn_once_and_whole(self):
        drawn = []

        @svg.kept(1)
        def pair(words):
            drawn.append(words)
            yield from (svg.element("b"), words)

        self.assertEqual([pair(w) for w in "<<&"], ["<b></b>&lt;", "<b></b>&lt;", "<b></b>&amp;"])
        self.assertEqual(drawn, ["<", "&"])

    def test_text_never_passes_for_kept_markup(self):
        markup = svg.element("script")
        self.assertIn("<script>", svg.text(0, 0, markup))
        self.assertNotIn("<script>", svg.text(0, 0, "".join(list(markup))))

    def test_zero_is_written_alike_whichever_sign_came_first(self):
        zeros = [svg.element("g", signed=zero) for zero in (-0.0, 0)]
        self.assertEqual(zeros, ['<g signed="0"></g>'] * 2)

    def test_document_scales(self):
        root = ElementTree.fromstring(svg.document(640, 480.5))
        self.assertEqual(root.tag, "{http://www.w3.org/2000/svg}svg")
        self.assertEqual((root.get("viewBox"), root.get("width")), ("0 0 640 480.5", None))

    def test_a_long_or_wide_name_gets_a_smaller_font(self):
        self.assertEqual([svg.fit(name, 200, 20) for name in ("", "red")], [20, 20])
        self.assertLess(svg.fit("W" * 32, 200, 20), svg.fit("i" * 32, 200, 20))
        self.assertLessEqual(32 * svg.fit("W" * 32, 200, 20), 200)

    def test_sixteen_seats_differ_and_more_wrap(self):
        self.assertEqual(len({svg.seat_colour(seat) for seat in range(64)}), 16)

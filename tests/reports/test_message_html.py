import html
import re

from hypothesis import given, settings

from grader.compare.text import difference
from grader.reports.message_html import prose
from tests.reports.samples import hostile_text


def cells(text):
    return re.findall("<code>(.*?)</code>", str(prose(text)))


def test_labelled_lines_wrap_beside_their_labels_and_keep_their_own_spaces():
    assert cells("Wrong.\n  expected: a  b\n  yours:      c") == ["expected:", "a  b", "yours:", "  c"]


def test_lines_that_only_look_labelled_stay_as_they_are():
    assert cells("  if a: b\n  otherwise: c") == ["  if a: b", "  otherwise: c"]


def test_a_missing_character_is_marked_on_both_sides():
    assert cells(difference("Too High!", "Too High").message)[1::2] == [
        "Too High<mark>!</mark>",
        "Too High<mark></mark>",
    ]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(hostile_text, hostile_text)
def test_marking_a_difference_loses_no_character_and_adds_no_tag(expected, printed):
    message = found.message if (found := difference(expected, printed)) else printed
    shown = re.sub(r'</?(p|span|code|mark)( class="\w+")?>', "", str(prose(message)))
    assert "<" not in shown
    assert re.sub(r"[\s^]", "", html.unescape(shown)) == re.sub(r"[\s^]", "", message)

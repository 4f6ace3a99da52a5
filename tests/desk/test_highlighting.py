import html
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.desk.highlighting import highlighted
from tests.reports.samples import hostile_text

CODE = st.sampled_from(["/*", "*/", '"""', '"', "#", "class A {", "def f():", "\\", "\ufeff", "<b>"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(CODE | hostile_text, max_size=8).map("".join), st.sampled_from(["java", "python"]))
def test_colour_changes_no_character_and_no_line(text, language):
    lines = tuple(re.split("[\r\n]", text))
    shown = [re.sub(r'<span class="\w">([^<]*)</span>', r"\1", str(line)) for line in highlighted(lines, language)]
    assert not any("<" in line for line in shown)
    assert tuple(map(html.unescape, shown)) == lines


def test_a_comment_over_two_lines_is_coloured_on_both():
    assert highlighted(("/* a", "b */"), "java") == ['<span class="c">/* a</span>', '<span class="c">b */</span>']

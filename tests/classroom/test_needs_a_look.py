"""The terminal and the dashboard count the same students as needing a look."""

import re

from tests.classroom.course import BROKEN, RIGHT


def test_the_terminal_counts_those_whom_the_dashboard_lists(course):
    course.hand_in(ada=RIGHT, bo=BROKEN)
    assert "Flagged for a look on the dashboard: 1 student." in course.grade().out
    assert re.search(r"Need a look</dt><dd><b>1</b>", (course.out / "index.html").read_text(encoding="utf-8"))

import pytest

from grader.marking.decisions import Decided
from grader.marking.fields import LineComment
from grader.marking.line_comments import line_notes, with_context

TWO = "def one(x):\n    x += 1\n    return x\n\ndef two(x):\n    x += 2\n    return x\n"
FIRST, SECOND = TWO.split("\n\n")


def place(comment, handed_in, shown, work):
    decided = Decided({"line: a": comment}, {"line: a": "v1"})
    (note,) = line_notes(decided, {"a.py": handed_in}, {"a.py": shown}, [work])
    return None if note.outdated else note.line


@pytest.mark.parametrize(
    ("text", "after_a_mend", "in_new_work"),
    [
        (TWO, 7, 7),
        ("#\n" * 4 + TWO, 11, 11),  # The other `return x` is now on line 7.
        (f"{SECOND}\n{FIRST}\n", 3, 3),
        (TWO.replace("2\n    return x", "2\n    return -x"), 7, None),
        (FIRST + "\n\ndef three():\n    pass\n\nprint(1)\nprint(2)\n", None, None),
    ],
    ids=["unchanged", "pushed down", "reordered", "the line itself changed", "gone"],
)
def test_a_comment_on_a_line_that_stands_twice_stays_with_its_own(text, after_a_mend, in_new_work):
    comment = with_context(LineComment("a.py", 7, 7, "Here"), TWO)
    assert (place(comment, TWO, text, "v1"), place(comment, text, text, "v2")) == (after_a_mend, in_new_work)


def test_a_comment_with_no_context_is_placed_only_where_that_is_certain():
    comment, moved = LineComment("a.py", 7, 7, "Here", quoted="    return x"), "#\n" * 4 + TWO
    places = place(comment, TWO, TWO, "v1"), place(comment, TWO, moved, "v1"), place(comment, moved, moved, "v2")
    assert places == (7, 11, None)

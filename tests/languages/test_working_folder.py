from hypothesis import given, settings
from hypothesis import strategies as st

from grader.languages.working_folder import laid_out, seen_from
from grader.sandbox.scratch import new_scratch

PARTS = st.sampled_from(["a", "A", "b.txt", "..", ".", "", "C:", "x" * 300, "é", "\0", "\ud800"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(PARTS, min_size=1, max_size=3).map("/".join), max_size=6))
def test_whatever_is_laid_out_can_be_written(paths):
    files = laid_out([("first.py", b"1"), *((path, b"2") for path in paths), ("FIRST.py", b"3")])
    scratch = new_scratch()
    try:
        scratch.reset(files)
        assert {name: scratch.read(name, 9) for name in files} == files
        assert (files["first.py"], "FIRST.py" in files) == (b"1", False)
    finally:
        scratch.remove()


def test_the_nearest_file_of_a_name_wins():
    files = {"lab/words.txt": b"far", "lab/src/words.txt": b"near", "lab/data/a.txt": b"a"}
    assert laid_out(list(seen_from(("lab", "src"), files))) == {"words.txt": b"near", "data/a.txt": b"a"}

"""docs/lms.md says what the code does."""

import re
from pathlib import Path

from grader.intake.files import size_limits
from grader.intake.lms.download import read_class
from tests.intake.samples import write

PAGE = (Path(__file__).parents[2] / "docs" / "lms.md").read_text(encoding="utf-8")


def test_each_example_name_gives_the_student_beside_it(tmp_path):
    examples = re.findall(r"(?m)^\| [\w ]+ \| `([^`]+)` \| `([^`]+)` \|", PAGE)
    assert len(examples) == 9
    for number, (name, student) in enumerate(examples):
        download = read_class(write(tmp_path / str(number), {name: "x"}))
        assert [entry.student for entry in download.entries] == [student]


def test_the_stated_limits_are_the_real_ones():
    table = PAGE.partition("| Limit for each student")[2].partition("\n\n")[0]
    assert [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", table)] == [
        size_limits.SOURCE_BYTES // size_limits.MB,
        size_limits.ALL_SOURCE_BYTES // size_limits.MB,
        size_limits.SOURCE_FILES,
        size_limits.UNPACKED_BYTES // size_limits.MB,
        size_limits.FILES,
        size_limits.ARCHIVE_DEPTH,
        size_limits.FOLDER_DEPTH,
        size_limits.WRITTEN_FILES,
        size_limits.WRITTEN_BYTES // size_limits.MB,
    ]

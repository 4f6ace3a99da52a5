"""docs/lms.md says what the code does."""

import re
from pathlib import Path

from grader.intake.files import limits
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
        limits.SOURCE_BYTES // limits.MB,
        limits.ALL_SOURCE_BYTES // limits.MB,
        limits.SOURCE_FILES,
        limits.UNPACKED_BYTES // limits.MB,
        limits.FILES,
        limits.ARCHIVE_DEPTH,
        limits.FOLDER_DEPTH,
        limits.WRITTEN_FILES,
        limits.WRITTEN_BYTES // limits.MB,
    ]

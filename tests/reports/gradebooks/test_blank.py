import pytest

from grader.reports.gradebooks.blank import new_gradebook
from grader.reports.gradebooks.marks import Column, cautions
from grader.result import Adjustment, Marking
from tests.reports.gradebooks.samples import graded

STUDENTS = [
    graded("a", 90, "=Ada", marking=Marking(85.5, 100), canvas_user_id="41", moodle_id="7", username="aq"),
    graded("b", None, "Bo", canvas_user_id="42", moodle_id="8", username="br"),
    graded("c", 0, "Cy", username="ca", unsure="yes"),
]


@pytest.mark.parametrize(
    ("lms", "lines"),
    [
        (
            "canvas",
            [
                "Student,ID,SIS User ID,SIS Login ID,Section,Lab",
                "    Points Possible,,,,,100",
                "'=Ada,41,,aq,,85.5",
                "Bo,42,,br,,",
            ],
        ),
        (
            "moodle",
            ["Identifier,Full name,Grade,Last modified (grade)", "Participant 7,'=Ada,85.5,", "Participant 8,Bo,,"],
        ),
        ("blackboard", ['"Username","Lab [Total Pts: 100 Score]"', '"aq","85.5"', '"br",""']),
        ("brightspace", ["Username,Lab Points Grade,End-of-Line Indicator", "aq,85.5,#", "br,,#"]),
    ],
)
def test_the_total_is_exported_and_an_error_is_empty(lms, lines):
    export = new_gradebook(lms, [Column("Lab", STUDENTS)])
    assert (export.content.decode().splitlines(), export.count) == (lines, 1)
    assert cautions(STUDENTS)[0] == "Left empty, as there is no mark yet: b."


def test_blackboard_needs_the_columns_id():
    assert "worth 0 points" in new_gradebook("blackboard", [Column("Lab", STUDENTS)]).notes[-1]
    assert new_gradebook("blackboard", [Column("Lab |12", STUDENTS)]).content.startswith(b'"Username","Lab |12"\r\n')


def test_unknown_ids_and_unmarked_items_are_pointed_out():
    marking = Marking(50, 110, (Adjustment("manual", "Style", None),))
    students = [graded("ada", 50, marking=marking)]
    notes = " ".join([*new_gradebook("moodle", [Column("Lab", students)]).notes, *cautions(students)])
    assert "not marked yet for: ada" in notes
    assert "may not recognise: ada" in notes

import re

import pytest

from grader.errors import UsageError
from grader.reports.gradebooks.filling import fill_gradebook
from grader.reports.gradebooks.marks import Column
from grader.result import Marking
from tests.reports.gradebooks.samples import graded


@pytest.fixture
def fill(tmp_path):
    def fill(lms, own, students, column=None, encoding="utf-8", **options):
        (tmp_path / "own.csv").write_bytes(own.encode(encoding))
        export = fill_gradebook(lms, [Column("Lab 1", students, column)], tmp_path / "own.csv", **options)
        assert export.content == export.content.decode(encoding).encode(encoding)
        return export.content.decode(encoding), " ".join(export.notes)

    return fill


CANVAS = """Student,ID,SIS Login ID,Section,Lab 0 (4),Lab 1 (5),Current Score
,,,,,Manual Posting,
    Points Possible,,,,10.00,100.00,(read only)
"Quill, Ada",41,aq,A,7.00,{},70
"Quill, Ada",42,aq2,A,,{},
"Reed, Bo",43,br,A,,EX,
"Ash, Cy",44,ca,A,,N/A,
"Elm, Di",45,de,A,,55.00,
"""
ADA = graded("ada", 85.5, canvas_user_id="41")


def test_canvas_gets_our_marks_and_no_other_assignments(fill):
    others = [graded(f"s{n}", score, canvas_user_id=str(n)) for n, score in ((42, None), (43, 9), (44, 9), (99, 9))]
    text, notes = fill("canvas", CANVAS.format("", "0.00"), [ADA, *others], encoding="utf-8-sig")
    assert text == re.sub(r"(?m)[^,]*,([^,]*,[^,\n]*)$", r"\1", CANVAS.format("85.5", ""))
    assert "Section,Lab 1 (5),Current Score" in text
    assert "excused or not assigned: s43 and s44" in notes
    assert "Not found in the LMS's file: s99" in notes


def test_canvas_with_split_names_semicolons_and_decimal_commas(fill):
    own = "LastName;FirstName;ID;SIS Login ID;Section;Lab 1 (5);Quiz (6)\r\nQuill;Ada;41;aq;A;{};7,50\r\n"
    assert fill("canvas", own.format(""), [ADA])[0].endswith("Section;Lab 1 (5)\r\nQuill;Ada;41;aq;A;85,5\r\n")


def test_canvas_gets_no_thousands_separator_and_no_formula(fill):
    own = 'Student,ID,SIS Login ID,Lab 1 (5)\n=1+1,41,aq,\nBo,42,br,"1,000"\n'
    text = fill("canvas", own, [graded("a", 1000, canvas_user_id="41")])[0]
    assert text.endswith("\n'=1+1,41,aq,1000\nBo,42,br,1000\n")


def test_another_maximum_stops_the_export_until_somebody_chooses(fill):
    with pytest.raises(UsageError, match=r"out of 100, but .* out of 10\..*--scale.*--no-scale"):
        fill("canvas", CANVAS.format("", ""), [ADA], "lab 0")
    assert "aq,A,85.5,70" in fill("canvas", CANVAS.format("", ""), [ADA], "lab 0", scale=False)[0]
    assert "aq,A,8.55,70" in fill("canvas", CANVAS.format("", ""), [ADA], "Lab 0 (4)", scale=True)[0]


def test_the_only_column_is_not_taken_if_it_has_another_title_and_holds_marks(fill):
    own = "Student,ID,SIS Login ID,Quiz (5)\nPoints Possible,,,100\nAda,41,aq,{}\n"
    assert fill("canvas", own.format(""), [ADA])[0] == own.format(85.5)
    with pytest.raises(UsageError, match=r'--column: "Quiz \(5\)"'):
        fill("canvas", own.format(7), [ADA])
    assert fill("canvas", own.format(7), [ADA], "Quiz")[0] == own.format(85.5)


def test_a_column_is_never_guessed_among_several(fill):
    with pytest.raises(UsageError, match=r'--column: "Lab 0 \(4\)" or "Quiz \(5\)"'):
        fill("canvas", CANVAS.replace("Lab 1", "Quiz"), [ADA])


def test_another_courses_file_is_refused(fill):
    with pytest.raises(UsageError, match="Nobody in"):
        fill("canvas", CANVAS, [graded("anon_x1", 5, canvas_anonymous_id="x1")])


MOODLE = (
    "Identifier,Full name,Group,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments\n"
    "Participant 7,Ada Quill,Red,{},100.00,Yes,-,{}\n"
    "Participant 8,Bo Reed,Blue,{},100.00,No,-,<p>Old</p>\n"
)


def test_moodle_gets_html_comments_and_keeps_old_ones(fill):
    ada = graded("a", 9, "Ada Quill", marking=Marking(101, 100, comment="- a < b\nok"), moodle_id="7")
    text, notes = fill("moodle", MOODLE.format("", "", ""), [ada, graded("b", 0, "Bo Reed", moodle_id="8")])
    assert text == MOODLE.format("101", "&#45; a &lt; b<br>ok", "0")
    assert "Brightspace caps: a." in notes
    assert "Locked, so Moodle will skip: b." in notes


def test_a_moodle_groups_id_is_not_a_participants(fill):
    assert fill("moodle", MOODLE.format("", "", ""), [graded("t", 60, "Blue", moodle_id="7")])[0] == MOODLE.format(
        "", "", "60"
    )


def test_an_anonymous_moodle_worksheet(fill):
    own = "Identifier,Status,Grade,Last modified (grade)\nParticipant 7,Submitted,{},-\n"
    assert fill("moodle", own.format(""), [graded("p", 60, "Participant", moodle_id="7")])[0] == own.format("60")


def test_a_moodle_worksheet_in_another_language(fill):
    own = (
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),"
        'Feedback als Kommentar\nTeilnehmer/in7,Ada Quill,Abgegeben,{},"100,00",-,-,{}\n'
    )
    ada = graded("a", 9, "Ada Quill", marking=Marking(85.5, 100, comment="Gut"), moodle_id="7")
    assert fill("moodle", own.format("", ""), [ada])[0] == own.format('"85,5"', "Gut")


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-16", "\t"), ("utf-8-sig", ",")])
@pytest.mark.parametrize("heading", ["Lab 1 [Total Pts: 100 Score] |12345", "Lab 1 [Total Pts: 100] |12345"])
def test_blackboard_keeps_its_encoding_quotes_and_column_id(fill, encoding, delimiter, heading):
    own = f'"Last Name","Username","Total [Total Pts: up to 100 Score] |1","{heading}"\r\n"Quill","aq","","%s"\r\n'
    filled = f'"Last Name","Username","{heading}"\r\n"Quill","aq","85"\r\n'
    own, filled = (text.replace(",", delimiter) for text in (own % "Needs Grading", filled))
    assert fill("blackboard", own, [graded("aq", 85, username="aq")], None, encoding)[0] == filled


def test_brightspace_is_matched_by_name_and_loses_its_name_columns(fill):
    heading = "Lab 1 Points Grade <Numeric MaxPoints:100 Weight:10>"
    own = f"OrgDefinedId,Last Name,First Name,Email,{heading},End-of-Line Indicator\n"
    own += "#007,Quill,Ada,a@example.edu,,#\n#7,Reed,Bo,b@example.edu,,#\n#9,Reed,Bo,c@example.edu,,#\n"
    students = [graded("ada-quill_7", 85, "Ada Quill", brightspace_id="7"), graded("bo_3", 9, "Bo Reed")]
    text, notes = fill("brightspace", own, students)
    assert text == f"OrgDefinedId,{heading},End-of-Line Indicator\n#007,85,#\n#7,,#\n#9,,#\n"
    assert "as the name is shared: bo_3" in notes


FINNISH = "Tunniste,Koko nimi,Tila,Tiimi,Arviointi,Maksimi,Muokattu (arviointi),Teksti\n"


def test_moodle_groups_and_scales_in_a_language_that_we_know_no_word_of(fill):
    own = FINNISH + 'Osallistuja 7,Ada Quill,Ok,Red,{0},"20,000",-,\nOsallistuja 8,Bo Reed,Ok,Red,{0},"20,000",-,\n'
    team = graded("t", 62.5, "Red", moodle_id="7")
    assert fill("moodle", own.format(""), [team], scale=True)[0] == own.format('"12,5"')
    with pytest.raises(UsageError, match="graded on a scale"):
        fill("moodle", own.format("").replace("20,000", "ei\nkyllä"), [team])


def test_moodle_with_three_decimals_and_a_very_long_online_text(fill):
    own = (
        "Identifier,Full name,Grade,Maximum grade,Online text\nParticipant 7,Ada Quill,{},100.000,"
        + "a" * 200_000
        + "\n"
    )
    assert fill("moodle", own.format(""), [graded("a", 15, "Ada Quill", moodle_id="7")], scale=True)[0] == own.format(
        15
    )


def test_moodles_gradebook_and_sakais_sheet(fill):
    own = "First name,Last name,Email address,Assignment: Lab 1 (Real),Total (Real)\nAda,Quill,a@example.edu,{},-\n"
    assert fill("moodle", own.format("-"), [graded("a", 15, "Ada Quill")])[0] == own.format(15)
    own = '"Lab 1","Points"\n""\n"Display ID","ID","Last Name","First Name","grade"\n"aq","u1","Quill","Ada","{}"\n'
    assert fill("sakai", own.format(""), [graded("aq", 15, username="aq")])[0] == own.format(15)


def test_a_name_without_its_accents_is_pointed_out_and_another_accent_is_another_person(fill):
    own = "OrgDefinedId,Name,Lab 1 Points Grade\n#1,Jan Möller,\n#2,Zoë Reed,\n"
    text, notes = fill(
        "brightspace", own, [graded("j", 50, "Jan Müller"), graded("z", 60, "Zoe Reed")], encoding="cp1252"
    )
    assert text.splitlines()[1:] == ["#1,Jan Möller,,#", "#2,Zoë Reed,60,#"]
    assert ("check who they are: z as Zoë Reed" in notes, "which is a guess" in notes) == (True, True)


def test_a_higher_mark_that_is_replaced_and_another_assignments_worksheet_are_pointed_out(fill):
    own = "Identifier,Full name,Email address,Grade\nParticipant 8,Ada Quill,a@example.edu,{}\n"
    for before, number, doubtful in ((77, "7", True), (10, "8", False)):
        notes = fill("moodle", own.format(before), [graded("a", 15, moodle_id=number, email="a@example.edu")])[1]
        assert ("which is replaced, for: a" in notes, "another assignment" in notes) == (doubtful, doubtful)

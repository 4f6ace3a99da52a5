"""What each form does to the marks, the sheets and the reports."""

import io
import re
import shutil
import subprocess
import sys
import time
import zipfile

import msgspec

from grader.classroom.markbook import Markbook
from grader.cli.main import main
from grader.desk.anonymity import alias, student_key
from grader.marking import fields
from grader.marking.history import Edit
from grader.reports import similar_pairs
from grader.reports.similar_pairs import Alike, AlikePair
from tests.desk.course import EVE, RIGHT, SETTINGS, STUDENTS, at

DESIGN = fields.mark("design")


def only_deduction(desk):
    (name,) = desk.book.deductions()
    return name


def test_a_mark_reaches_the_sheets_the_report_and_the_next_grading(desk, course):
    desk.act("Ada Oak", "/value", field=DESIGN, value="4,5")
    desk.act("Ada Oak", "/full-marks", items="style")
    desk.act("Ada Oak", "/value", field=fields.COMMENT, value="Well done.")
    desk.desk.settle()
    for _ in range(2):
        assert course.column("grades.csv", "total")["Ada Oak"] == "98.5"
        assert course.column("marks.csv", "mark: design (out of 6)")["Ada Oak"] == "4.5"
        assert "Well done." in course.report("Ada Oak")
        course.grade()


def test_an_edit_of_the_sheet_reaches_the_desk(desk, course):
    sheet = course.out / "marks.csv"
    sheet.write_text(sheet.read_text(encoding="utf-8").replace("Ben Elm,,,", "Ben Elm,,3,"), encoding="utf-8")
    desk.desk.settle()
    assert desk.total("Ben Elm") == 73


def test_what_is_not_a_mark_is_refused_with_its_cause(desk):
    refused = [
        desk.act("Ada Oak", "/value", field=DESIGN, value="7"),
        desk.act("Ada Oak", "/value", field=fields.TOTAL, value="50"),
        desk.act("Ada Oak", "/value", field=fields.COMMENT, value="x" * 20_001),
        desk.act("Ada Oak", "/deductions", text="Vague", points="nan"),
        desk.act("Ada Oak", "/lines", file=3, first=1, last=1, text="Here"),
    ]
    for answer, cause in zip(refused, ("0 to 6", "reason", "20,000", "nan", "no longer"), strict=True):
        assert (answer.status_code, cause in answer.json["message"]) == (422, True)
    assert desk.book.changes() == []


def test_overrides_and_lateness_keep_their_reason(desk, course):
    course.grade("--due", "2026-10-05 23:59", "--time-zone", "UTC", "--late-penalty", "5")
    desk.act("Ben Elm", "/value", field=fields.override("doubles-more"), value="15", reason="Upheld on appeal")
    desk.act("Ben Elm", "/value", field=fields.DAYS_LATE, value="2", reason="Came by mail")
    desk.act("Ben Elm", "/value", field=fields.EXTENSION, value="3 days", reason="Was ill")
    page = desk.get(at("Ben Elm")).text
    assert desk.total("Ben Elm") == 75
    assert all(f'name="reason" value="{why}"' in page for why in ("Upheld on appeal", "Came by mail", "Was ill"))


def test_changing_a_deduction_changes_it_for_everybody_who_has_it(desk, course):
    desk.act("Ada Oak", "/deductions", text="Vague names", points="1", item="style")
    desk.act("Ben Elm", "/deductions", text="Vague names (-1 on Style)")
    desk.post(f"deductions/{only_deduction(desk)}", text="Name things", points="-3", item="style")
    desk.desk.settle()
    assert [desk.total(student) for student in ("Ada Oak", "Ben Elm", "Cy Ash")] == [91, 71, 70]
    assert "Name things" in course.report("Ben Elm")


def test_a_deduction_on_lines_counts_once_and_leaves_typed_words_behind(desk):
    desk.act("Ada Oak", "/lines", file=0, first=2, last=3, text="Vague names", points="1", item="")
    desk.act("Ada Oak", "/lines", file=0, first=4, last=4, text="Here too", deduction=only_deduction(desk))
    assert desk.total("Ada Oak") == 89
    desk.act("Ada Oak", f"/deductions/{only_deduction(desk)}", applied="")
    notes = desk.book.student("Ada Oak").result.marking.line_comments
    assert (desk.total("Ada Oak"), [note.text for note in notes]) == (90, ["Here too"])


def test_a_mistakes_whole_group_is_adjusted_and_undone_at_once(desk):
    key = next(each.mistakes[0].key for each in desk.book.summaries() if each.student == "Ben Elm")
    ticked = re.findall(r'name="students" value="([^"]+)"', desk.get(f"groups/{key}").text)
    assert {entry.split()[0] for entry in ticked} >= {student_key("Ben Elm"), student_key("Cy Ash")}
    desk.post("groups", students=ticked, text="The handout was unclear.", points="+10", item="")
    assert [desk.total(student) for student in ("Ada Oak", "Ben Elm", "Cy Ash")] == [90, 80, 80]
    desk.post(f"history/{desk.book.version}/undo")
    assert [desk.total(student) for student in ("Ben Elm", "Cy Ash")] == [70, 70]


def test_a_stale_form_conflicts_only_over_what_it_changes(desk):
    ann, seen = desk.colleague("Ann"), desk.book.version
    desk.act("Ada Oak", "/value", field=DESIGN, value="5")
    assert ann.act("Ada Oak", "/value", field=fields.mark("style"), value="1", seen=seen).status_code == 200
    clash = ann.act("Ada Oak", "/value", field=DESIGN, value="2", seen=seen)
    assert (clash.status_code, "Instructor" in clash.json["message"], desk.total("Ada Oak")) == (409, True, 96)


def test_a_deduction_that_was_repriced_meanwhile_is_not_applied_unseen(desk):
    desk.post("deductions", text="Vague names", points="1")
    name, seen = only_deduction(desk), desk.book.version
    desk.post(f"deductions/{name}", text="Vague names", points="9")
    clash = desk.act("Ada Oak", f"/deductions/{name}", applied="yes", seen=seen)
    assert (clash.status_code, "9 points" in clash.json["message"], desk.total("Ada Oak")) == (409, True, 90)


def test_undoing_a_deductions_first_use_leaves_it_to_the_others(desk):
    desk.act("Ada Oak", "/deductions", text="Vague names", points="1")
    first_use = desk.book.version
    desk.act("Ben Elm", "/deductions", text="Vague names", points="1")
    desk.post(f"history/{first_use}/undo")
    assert (desk.total("Ada Oak"), desk.total("Ben Elm")) == (90, 69)


def test_a_regrade_loses_nothing_and_flags_marks_on_changed_work(desk, course):
    old_work = desk.book.work("Ada Oak")
    desk.act("Ada Oak", "/value", field=DESIGN, value="5")
    desk.act("Ada Oak", "/lines", file=0, first=3, last=3, text="Why a variable?")
    course.hand_in("Ada Oak", {"main.py": "print(int(input()) * 2)\n"})
    course.hand_in("Flo Yew", {"main.py": RIGHT})
    course.grade()
    page = desk.get(at("Ada Oak")).text
    assert all(words in page for words in ('id="stale"', "Why a variable?", "lines that are no longer there"))
    assert (desk.total("Ada Oak"), desk.get(at("Flo Yew")).status_code) == (95, 200)
    assert desk.act("Ada Oak", "/value", field=fields.mark("style"), value="1", work=old_work).status_code == 409
    desk.act("Ada Oak", "/confirm")
    assert 'id="stale"' not in desk.get(at("Ada Oak")).text


def test_what_is_saved_while_the_class_is_being_graded_is_kept(desk, course):
    words = ["grade", course.assignment, course.root / "class", "--out", course.out, "--jobs", "1", "--seed", "7"]
    saved = []
    with subprocess.Popen([sys.executable, "-m", "grader", *words], stdout=subprocess.DEVNULL) as grading:
        while grading.poll() is None:
            saved.append(f"Comment {len(saved)}")
            assert desk.act("Ada Oak", "/value", field=fields.COMMENT, value=saved[-1]).status_code == 200
            time.sleep(0.1)
    desk.desk.settle()
    assert (grading.returncode, desk.book.student("Ada Oak").result.seed) == (0, 7)
    assert [line.after for line in desk.book.changes("Ada Oak")] == saved
    assert course.column("marks.csv", "comment")["Ada Oak"] == saved[-1]
    assert f"{saved[-1]}<" in course.report("Ada Oak")


def test_queues_lead_to_whoever_is_left(desk):
    desk.act("Ben Elm", "/value", field=DESIGN, value="5")
    assert desk.goes_to(at("Ada Oak", "/waiting")) == "Ben Elm"
    assert desk.goes_to(at("Ada Oak", "/waiting?queue=item:design")) == "Cy Ash"
    assert desk.goes_to(at("Ada Oak", "/previous")) == EVE
    for student in ("Dee Fir", EVE):
        assert desk.goes_to("start?queue=look") == student
        concerns = re.search(r'name="concerns" value="([^"]+)"', desk.get(at(student)).text)[1]
        desk.act(student, "/looked", concerns=concerns)
    assert desk.goes_to(at(EVE, "/waiting?queue=look")) is None


def test_markers_have_shares_and_keep_out_of_each_others_way(desk):
    ann = desk.colleague("Ann")
    ann.get(at("Ben Elm"))
    assert desk.goes_to(at("Ada Oak", "/waiting")) == "Cy Ash"
    desk.post("markers/shares", markers=["Instructor", "Ann"])
    assert list(desk.book.decided(fields.MARKER).values()).count("Ann") == 2
    assert ann.goes_to("start?queue=share:Ann") == "Dee Fir"


def test_hidden_names_are_on_no_page_of_that_marker(desk):
    ann = desk.colleague("Ann")
    desk.act("Ada Oak", "/deductions", text="Vague", points="1")
    ann.post("names", hidden="yes")
    key = next(each.mistakes[0].key for each in desk.book.summaries() if each.student == "Ben Elm")
    pages = ["", "finish", "history", "deductions", "find?q=", f"groups/{key}", at("Ada Oak", "/report")]
    for page in (*pages, *map(at, STUDENTS)):
        answer = ann.get(page)
        assert (answer.status_code, re.findall(r"\b(?:Ada|Oak|Ben|Elm)\b", answer.text)) == (200, []), page
    assert alias("Ada Oak") in ann.get(at("Ada Oak")).text
    assert "By Ada Oak" in desk.get(at("Ada Oak")).text


def test_the_downloads_hold_the_latest_marks(desk):
    desk.act("Ada Oak", "/value", field=fields.COMMENT, value="Well done.")
    desk.act("Ada Oak", "/value", field=DESIGN, value="5")
    feedback = zipfile.ZipFile(io.BytesIO(desk.post("download", to="feedback").data))
    assert sum(b"Well done." in feedback.read(name) for name in feedback.namelist()) == 1
    for to in ("canvas", "grades"):
        assert re.search(r"Ada Oak.*\b95\b", desk.post("download", to=to).text)
    for scale, expected in {"yes": "Ada Oak,1,,9.5", "no": "Ada Oak,1,,95", "": "Choose whether to convert"}.items():
        own = (io.BytesIO(b"Student,ID,SIS User ID,Doubling (7)\nPoints Possible,,,10\nAda Oak,1,,\n"), "Grades.csv")
        assert expected in desk.post("download", to="canvas", into=own, scale=scale).text


def test_a_reusable_comment_does_not_mark_an_item(desk):
    desk.act("Ada Oak", "/deductions", text="Nicely put", points="", item="design")
    desk.act("Ada Oak", "/lines", file=0, first=2, last=2, text="Good name", points="0", item="style")
    assert (desk.total("Ada Oak"), desk.goes_to("start?queue=item:design")) == (90, "Ada Oak")
    assert len(desk.book.deductions()) == 2


def test_a_group_is_marked_together(desk, course):
    (course.root / "groups.csv").write_text("group,student\nOwls,Ada Oak\nOwls,Al Box\nBats,Ben Elm\nBats,Bo Yew\n")
    course.grade("--groups", course.root / "groups.csv")
    assert re.search(r'id="partners">with <a.*?>Al Box</a></span>', desk.get(at("Ada Oak")).text)
    ann = desk.colleague("Ann")
    ann.get(at("Ben Elm"))
    assert desk.goes_to(at("Ada Oak", "/waiting")) == "Cy Ash"
    assert "Ann also here" in desk.get(at("Bo Yew")).text

    desk.act("Al Box", "/value", field=DESIGN, value="5")
    desk.act("Al Box", "/value", field=fields.ADJUSTMENT, value="-2", reason="Did less of it")
    assert (desk.total("Ada Oak"), desk.total("Al Box")) == (95, 93)
    assert "on your group’s work" in course.report("Ada Oak")
    half = desk.post("groups", students=student_key("Ben Elm"), text="The handout was unclear.", points="+1")
    assert (half.status_code, "Ben Elm and Bo Yew" in half.json["message"]) == (422, True)

    ann.post("names", hidden="yes")
    assert not re.search("Ada|Al Box", ann.get(at("Al Box")).text + ann.get("").text)


def test_extra_credit_is_named_and_is_no_part_of_full_marks(desk, course):
    course.assignment = shutil.copytree(course.assignment, course.root / "doubling")
    (course.assignment / "assignment.toml").write_text(f'extra_credit = ["doubles-more", "style"]{SETTINGS}')
    course.grade()
    page = desk.get(at("Ben Elm")).text
    assert all(words in page for words in ("<b>70</b> / 76", "It doubles more (extra credit)", "Style (extra credit)"))
    assert re.findall(r'name="items" value="(\w+)"', page) == ["design"]
    assert "Extra credit is worth 20 of these." in course.report("Ben Elm")
    assert "squared" not in desk.get("").text


def test_extra_credit_may_stay_empty(desk, course, capsys):
    course.assignment = shutil.copytree(course.assignment, course.root / "doubling")
    (course.assignment / "assignment.toml").write_text(f'extra_credit = ["style"]{SETTINGS}')
    course.grade()
    book = Markbook(course.out)
    book.change([Edit(name, "mark: design", 5, book.work(name)) for name in STUDENTS], by="Ann")
    course.grade()
    assert set(course.column("grades.csv", "unmarked").values()) == {""}
    assert 'id="state">Marked<' in desk.get(at("Ben Elm")).text
    assert "not marked yet" not in course.report("Ben Elm")
    assert main(["export", str(course.out), "--to", "table"]) == 0
    assert "not marked" not in capsys.readouterr().err
    assert 'name="items" value="style"' in desk.get(at("Ben Elm") + "?queue=item:style").text


def test_the_history_says_whose_mark_is_which_when_one_save_changes_several(desk, course):
    sheet = course.out / "marks.csv"
    text = sheet.read_text(encoding="utf-8").replace("Ada Oak,,,", "Ada Oak,,3,").replace("Ben Elm,,,", "Ben Elm,,5,")
    sheet.write_text(text, encoding="utf-8")
    desk.desk.settle()
    assert all(words in desk.get("history").text for words in ("Ada Oak – Design: 3", "Ben Elm – Design: 5"))
    desk.post("names", hidden="yes")
    assert not re.search("Ada|Elm", desk.get("history").text)


def test_a_student_links_to_work_that_is_alike(desk, course):
    pair = AlikePair(("Ben Elm",), ("Cy Ash",), "Ben Elm and Cy Ash", "They share a rare line.", "pair-1")
    (course.out / similar_pairs.FOLDER).mkdir(exist_ok=True)
    (course.out / similar_pairs.FOLDER / similar_pairs.STORED).write_bytes(
        msgspec.json.encode(Alike(summary="One.", pairs=(pair,)))
    )
    (course.out / similar_pairs.FOLDER / similar_pairs.PAGE).write_text("<p>The comparison</p>")
    link = f'href="{desk.base}alike#pair-1"'
    assert [link in desk.get(page).text for page in ("", at("Cy Ash"), at("Ada Oak"))] == [True, True, False]
    assert "The comparison" in desk.get("alike").text


def test_all_that_was_handed_in_can_be_read_and_marked(desk, course):
    course.hand_in("Ada Oak", {"first_try.py": "print('Unfinished')\n"})
    course.hand_in("Flo Yew", {"design.txt": "Only my design."})
    course.grade()
    assert "Unfinished" in desk.get(at("Ada Oak")).text
    assert desk.goes_to(at(EVE, "/waiting?queue=unmarked")) == "Flo Yew"
    assert "Only my design." in desk.get(at("Flo Yew")).text

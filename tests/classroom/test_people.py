"""A mark reaches the person who earned it, whatever they are called and in whatever order things arrive."""

import itertools
import shutil
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.intake.lms.authorship import match_roster
from grader.intake.lms.download import Download, Entry
from grader.intake.lms.layouts.attempt import student_id
from grader.intake.people.person import Person
from tests.classroom.course import RIGHT, SQUARES, Course
from tests.intake.samples import write

DESIGN = "mark: design (out of 10)"
POLICY = ("--due", "2026-10-05 23:59", "--time-zone", "UTC", "--late-penalty", "10")
LAYOUTS = ("moodle", "brightspace", "folder")
LOOK_ALIKES = [
    ["Jan Möller", "Jan Müller", "Jan Muller", "Jan Mueller", "Jan Mller", "Jan Múller", "Jan Müller-Roth"],
    ["Wei Li", "Li Wei", "Wei Lí", "Wei Lǐ", "Weili", "Wei Li Na"],
    ["Ann Ali", "Anna Li", "Ali Ann", "Ann Alí"],
    ["Lê Văn An", "Lê Vân An", "Lệ Văn An", "Le Van An", "An Lê Văn"],
    ["Işık Can", "Isik Can", "Işik Can"],
    ["Eva Weiß", "Eva Weiss", "Eva Weis"],
    ["Артём Зайцев", "Артем Зайцев", "Артём Заицев", "Apтём Зайцев"],
    ["Νίκος Παππάς", "Νικος Παππας", "Νίκος Παπάς"],
    ["王伟", "王 伟", "王玮", "伟 王", "王伟明"],
    ["かな さとう", "がな さとう", "かな さどう"],
    ["राम शर्मा", "रमा शर्मा", "रम शर्मा"],
    ["علي حسن", "علي حسين", "حسن علي"],
]
NAMES = st.lists(st.sampled_from(LOOK_ALIKES), min_size=1, max_size=2).flatmap(
    lambda kinds: st.lists(
        st.sampled_from([name for kind in kinds for name in kind]), min_size=1, max_size=6, unique=True
    )
)


def handed_in(layout, number, name):
    """The author is in the notes, which matching never reads."""
    name = unicodedata.normalize("NFC", name)
    if layout == "folder":
        return Entry(f"lab3 {name} {number}", notes=(name,))
    return Entry(student_id(name, str(number)), name, lms_ids={f"{layout}_id": str(number)}, notes=(name,))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(NAMES, st.sampled_from(LAYOUTS), st.data())
def test_no_work_reaches_another_person_without_a_flag(names, layout, data):
    def some():
        return data.draw(st.lists(st.sampled_from(names), min_size=1, unique=True))

    check_matches(names, layout, some(), some())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_look_alike_gets_anothers_work_without_a_flag(layout):
    for names in LOOK_ALIKES:
        for listed, *authors in itertools.product(names, repeat=3):
            check_matches(names, layout, [listed], sorted(set(authors)))


def check_matches(names, layout, listed, authors):
    roster = [Person(name, {"username": f"user-{names.index(name)}x"}) for name in listed]
    entries = tuple(handed_in(layout, 7000 + names.index(name), name) for name in authors)

    def outcome(entries, roster):
        matched = match_roster(Download(layout, entries), roster).entries
        return {
            entry.notes[0]: (entry.lms_ids.get("username") and entry.name, bool(entry.flags))
            for entry in matched
            if entry.notes
        }

    found = outcome(entries, roster)
    assert found == outcome(entries[::-1], roster[::-1])
    for author, (given_to, flagged) in found.items():
        assert given_to == author or flagged
        if layout != "folder" and author in listed:
            assert given_to == author


@pytest.mark.parametrize(
    ("work", "roster", "given_to", "flagged"),
    [
        ("Jan Müller", ["Jan Möller"], None, True),
        ("Jan Müller", ["Jan Möller", "Jan Müller"], "Jan Müller", False),
        ("Jan Mueller", ["Jan Möller", "Jan Müller"], "Jan Müller", True),
        ("Jan Muller", ["Jan Müller", "Jan Muller"], "Jan Muller", True),
        ("Jan Mller", ["Jan Müller"], None, True),
        ("Jan Müller", ["MÜLLER, Jan"], "MÜLLER, Jan", False),
    ],
)
def test_exact_names_come_first_and_any_other_match_is_flagged(work, roster, given_to, flagged):
    people = [Person(name, {"id": f"p{number}"}) for number, name in enumerate(roster)]
    (entry,) = (e for e in match_roster(Download("moodle", (handed_in("moodle", 7, work),)), people).entries if e.notes)
    assert (entry.lms_ids.get("id") and entry.name, bool(entry.flags)) == (given_to, flagged)


def arrive(course, order):
    """Marks go on whichever row stands for the person at the time, and wait for as long as there is none."""
    roster = write(course.root, {"roster.csv": "Name,Username\nJan Möller,jmo\nJan Müller,jmu\nBo Reed,br\n"})
    write(course.source, {"1-3 - Bo Reed - Oct 1, 2026 900 AM/main.py": SQUARES})
    marks = {"Jan Möller": {"extension": "2 days", DESIGN: "7"}, "Jan Müller": {DESIGN: "3"}}
    due = {}
    for step in (None, *order, None):
        if step == "work":
            write(course.source, {"2-3 - Jan Möller - Oct 7, 2026 900 AM/main.py": RIGHT})
            write(course.source, {"3-3 - Jan Müller - Oct 7, 2026 900 AM/main.py": SQUARES})
        due |= marks if step == "marks" else {}
        for row in course.table("marks.csv") if due else ():
            course.enter(row["student"], due.pop(row["name"], {}))
        course.grade("--jobs", 1, *POLICY, *(["--roster", roster / "roster.csv"] if step == "roster" else []))
    return {row["name"]: row["total"] for row in course.table("grades.csv")}


@pytest.mark.parametrize("order", list(itertools.permutations(["roster", "marks", "work"])), ids="-".join)
def test_the_order_in_which_roster_marks_and_work_arrive_changes_no_total(tmp_path, order):
    course = Course(tmp_path)
    assert arrive(course, order) == {"Bo Reed": "60", "Jan Möller": "97", "Jan Müller": "43"}
    assert [row["extension"] for row in course.table("marks.csv") if row["name"] == "Jan Möller"] == ["2 days"]
    assert len(course.table("marks.csv")) == 3


def test_what_was_given_stays_with_the_person_when_work_turns_out_to_be_anothers(course):
    course.hand_in(x1=RIGHT)
    roster = course.root / "roster.csv"
    roster.write_text("Name,Username,Submission\nAda Quill,aq,x1\nBo Reed,br,\n")
    course.grade("--roster", roster)
    course.enter("x1", {"extension": "3 days", "extra credit": "2"})
    course.grade()
    older = (course.out / "marks.csv").read_bytes()
    roster.write_text("Name,Username,Submission\nAda Quill,aq,\nBo Reed,br,x1\n")
    for _ in range(2):
        course.grade("--roster", roster)
        assert {row["name"]: row["extension"] for row in course.table("marks.csv")} == {
            "Ada Quill": "3 days",
            "Bo Reed": "",
        }
        assert course.column("total") == {"aq": "2", "x1": "90"}
        (course.out / "marks.csv").write_bytes(older)


def test_an_extension_that_the_due_date_overtakes_costs_nothing_and_times_have_their_zones(course):
    course.hand_in(ada=RIGHT, bo=RIGHT, cy=RIGHT)
    rows = ["ada,2026-10-05 12:00,", "bo,2026-10-06 07:00,Asia/Tokyo", "cy,2026-10-05 22:00,-04:00"]
    write(course.root, {"times.csv": "\n".join(["Student,Submitted at,Time zone", *rows])})
    course.grade()
    course.enter("ada", {"extension": "2026-10-03"})
    course.grade(*POLICY, "--times", course.root / "times.csv")
    assert course.column("total") == {"ada": "90", "bo": "90", "cy": "80"}


def test_each_member_gets_the_groups_mark_and_their_own_adjustment(course):
    course.hand_in(**{"Team Red": SQUARES, "cy": RIGHT, "ed": SQUARES})
    course.grade()
    course.enter("Team Red", {DESIGN: "5"})
    write(course.root, {"groups.csv": "Group,Student\nTeam Red,ada\nteam\xa0red,bo\nBlue,cy\nBlue,di\nGrey,fay\n"})
    course.runs()
    course.grade("--groups", course.root / "groups.csv", "--seed", 1)
    assert course.column("total") == {"ada": "65", "bo": "65", "cy": "90", "di": "90", "ed": "60", "fay": "0"}
    assert (course.runs(), course.column("flags")["ed"].count("roster")) == (3, 0)
    course.enter("di", {DESIGN: "8", "adjustment": "-10"})
    course.enter("ada", {"total override": "50"})
    course.grade()
    assert course.column("total") == {"ada": "50", "bo": "65", "cy": "98", "di": "88", "ed": "60", "fay": "0"}
    write(course.root, {"groups.csv": "Team,Members\nTeam Red,ada; bo; di\nBlue,cy\n"})
    course.grade("--groups", course.root / "groups.csv")
    assert course.column("total") == {"ada": "50", "bo": "65", "cy": "98", "di": "55", "ed": "60"}
    course.enter("ada", {DESIGN: "1"})
    course.enter("bo", {DESIGN: "2"})
    assert 'for the same group. Give both one value, and use "adjustment"' in course.grade(code=2).err


def test_a_groups_work_and_mend_outlive_the_download(course):
    course.hand_in(red=SQUARES, cy=RIGHT)
    write(course.root, {"groups.csv": "Group,Member 1,Member 2\nred,ada,bo\n"})
    course.grade("--groups", course.root / "groups.csv")
    course.command("mend", course.out, "bo", "--deduct", 5)
    (course.out / "mended/bo/main.py").write_text(RIGHT)
    (course.source / "red").rename(course.root / "red")
    course.grade()
    assert course.column("total") == {"ada": "85", "bo": "85", "cy": "90"}


def test_two_members_who_both_hand_in_keep_their_own_work_and_the_group_is_flagged(course):
    write(course.source, {"team1_41_7001_main.py": RIGHT, "team1_42_7002_main.py": SQUARES})
    write(
        course.root, {"g.csv": "name,canvas_user_id,login_id,group_name\nAda Q,41,aq,T\nBo R,42,br,T\nCy M,43,cm,T\n"}
    )
    course.grade("--groups", course.root / "g.csv")
    assert course.column("total") == {"cym_43": "90", "team1_41": "90", "team1_42": "60"}
    assert all("The group handed in" in flags for flags in course.column("flags").values())


def test_marks_follow_loose_files_that_a_roster_gathers(course):
    write(course.source, {f"{who}_{name}.py": RIGHT for who in ("aquill", "breed") for name in ("main", "notes")})
    course.grade()
    course.enter("aquill_main", {DESIGN: "4"})
    write(course.root, {"roster.csv": "Name,Username\nAda Quill,aquill\nBo Reed,breed\n"})
    assert "Took 4 loose files" in course.grade("--roster", course.root / "roster.csv").out
    assert course.column("total") == {"aquill": "94", "breed": "90"}


def test_members_who_hand_in_no_code_get_the_groups_work_at_its_time(course):
    files = {"ada/main.py": RIGHT, "bo/.keep": "", "cy/report.pdf": "%PDF", "Blue/main.py": RIGHT}
    write(course.source, files)
    groups = "Login,Project Groups\nada,Red\nbo,Red\ncy,Red\ndi,Blue\n"
    times = "Student,Submitted at\nada,2026-10-06 10:00\nBlue,2026-10-07 10:00\n"
    write(course.root, {"groups.csv": groups, "times.csv": times})
    course.grade("--groups", course.root / "groups.csv", "--times", course.root / "times.csv", *POLICY)
    assert course.column("total") == {"ada": "80", "bo": "80", "cy": "80", "di": "70"}
    assert [student for student, flags in course.column("flags").items() if "Handed in no code" in flags] == ["cy"]
    assert (course.result("ada").written[0].name, course.column("flags")["di"]) == ("report.pdf", "")
    course.enter("bo", {DESIGN: "5"})
    assert "older copy" not in course.grade().out
    assert course.column("total") == {"ada": "85", "bo": "85", "cy": "85", "di": "70"}


def download_again(course, files):
    shutil.rmtree(course.source)
    write(course.source, files)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Participant_21_assignsubmission_file/main.py", "Ada Quill_21_assignsubmission_file/main.py"),
        ("anon_a1B2c_9001_main.py", "quillada_41_9001_main.py"),
        ("quillada_41_9001_main.py", "marshada_41_9005_main.py"),
    ],
)
def test_work_that_comes_again_under_another_name_replaces_the_old_and_keeps_its_marks(course, before, after):
    download_again(course, {before: SQUARES})
    course.grade()
    course.enter(*course.column("total"), {DESIGN: "9"})
    download_again(course, {after: RIGHT})
    assert "Replaced by the same students" in course.grade().out
    assert [(row["total"], "since it was marked" in row["flags"]) for row in course.table("grades.csv")] == [
        ("99", True)
    ]


def test_another_member_hands_in_for_the_group_and_all_get_that_work(course):
    download_again(course, {"red_41_9001_main.py": SQUARES, "blue_43_9002_main.py": SQUARES})
    write(course.root, {"g.csv": "name,canvas_user_id,group_name\nAda Q,41,Red\nBo R,42,Red\nCy M,43,Blue\n"})
    course.grade("--groups", course.root / "g.csv")
    course.enter("adaq_41", {DESIGN: "5"})
    download_again(course, {"red_42_9003_main.py": RIGHT})
    course.grade()
    assert course.column("total") == {"adaq_41": "95", "bor_42": "95", "cym_43": "60"}

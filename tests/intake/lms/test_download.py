from datetime import datetime

import pytest

from benchmarks.lms_downloads import LAYOUTS, write_download
from grader.errors import UsageError
from grader.intake.lms.download import read_class
from tests.intake.samples import CODE, SUFFIXES, tarred, texts, write, zipped


@pytest.fixture
def read(tmp_path):
    return lambda files, **options: read_class(write(tmp_path / "lab1", files), **options)


def contents(download):
    return {entry.student: texts(download.load(entry, SUFFIXES)) for entry in download.entries}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    files = {f"s{n:03}/{'src/' * (n % 7 == 0)}Main.java": f"// {n}\n{CODE}" for n in range(300)}
    return write(tmp_path_factory.mktemp("clean"), {**files, "s005/my game.py": "x"})


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("out", ["download.zip", "download", "wrapper/inner"])
def test_every_layout_gives_the_clean_class(clean, tmp_path, layout, out):
    if (layout, out) == ("github", "wrapper/inner"):
        out = "wrapper/submissions"
    logins = write_download(clean, layout, tmp_path / out)
    download = read_class(tmp_path / out.split("/")[0])
    assert (download.layout, download.unmatched) == (layout, ())
    assert {logins[student]: files for student, files in contents(download).items()} == contents(read_class(clean))
    assert not any(entry.flags or entry.attempts[0].flags for entry in download.entries)


def test_a_plain_folder_names_students_by_their_entries(read):
    files = {"ada.q/A.java": CODE, "bo.tar.gz": tarred({"A.java": CODE}), "cy.java": CODE, "cy.pdf": "x"}
    download = read({**files, "di.py.txt": "x", "ed.pdf": "x", "roster.csv": "x", ".DS_Store": "x"})
    assert [entry.student for entry in download.entries] == ["ada.q", "bo", "cy", "di", "ed"]
    assert (download.layout, download.unmatched) == ("folder", ("roster.csv",))
    assert "a PDF" in download.load(download.entries[-1], SUFFIXES).nothing_usable


def test_students_of_one_name_stay_apart_on_any_disk(read):
    download = read({"ada/A.java": "1", "Ada/A.java": "2", "ada.zip": zipped({"A.java": "3"})})
    assert len({entry.student.casefold() for entry in download.entries}) == 3
    assert sorted(files["A.java"] for files in contents(download).values()) == ["1", "2", "3"]


@pytest.mark.parametrize(
    "names",
    [
        ["ada_2026_10_lab.zip", "bo_2026_11_lab.zip"],
        ["ada_20261005_142210_lab.zip", "bo_20261006_091500_lab.zip"],
        ["lab_1_2_ada.zip", "lab_1_2_bo.zip"],
        ["lab_101_2026_ada.zip", "lab_101_2026_bo.zip", "lab_101_2026_cy.zip"],
        ["ada_12345_100_lab.zip", "bo_12346_100_lab.zip"],
        ["ada_123_4567_lab/A.java", "bo_124_4568_lab/A.java"],
        ["student-01/.git/HEAD", "student-02/.git/HEAD"],
        ["lab-ada/A.java", "lab-bo/A.java"],
        ["ada_123_4567_A.java", "bo.java", "cy.java"],
    ],
)
def test_a_plain_folder_is_not_taken_for_a_download(read, names):
    download = read(dict.fromkeys(names, CODE), slug="lab")
    assert (download.layout, len(download.entries)) == ("folder", len(names))


@pytest.mark.parametrize(
    "paths",
    [["A.java", "B.java"], ["src/A.java", "test/B.java", "docs/a"], ["v1/A.java", "v2/A.java"], ["project/A.java"]],
)
def test_a_class_of_one_is_not_a_wrapper(read, paths):
    assert list(contents(read({f"ada/{path}": CODE for path in paths}))) == ["ada"]


@pytest.mark.parametrize(
    "paths",
    [
        ["Lab 1/Submissions/ada/a.py", "Lab 1/Submissions/bo/a.py"],
        ["a/b/c/Lab_ada_attempt_2026-10-05-14-22-10_a.py", "a/b/c/Lab_bo_attempt_2026-10-05-14-22-10_a.py"],
        ["handout.pdf", "Lab 1/Q, A(ada)/Submission attachment(s)/a.py", "Lab 1/R, B(bo)/timestamp.txt"],
    ],
)
def test_a_class_is_found_under_any_wrapping(read, paths):
    assert list(contents(read(dict.fromkeys(paths, CODE)))) == ["ada", "bo"]


@pytest.mark.parametrize(
    ("paths", "doubted"),
    [
        (["Lab 1/ada.py", "Lab 1/bo.py"], ["Lab 1"]),
        (["x/y/ada/a.py", "x/y/bo/a.py", "x/y/cy/a.py"], ["x"]),
        (["am/A Q_1_assignsubmission_file/a.py", "am/B R_2_assignsubmission_file/a.py", "cy/a.py"], ["am"]),
        (["x/ada - calc.py", "x/bo - calc.py"], ["x"]),
        (["ada/a.py", "ada/b.py", "ada/report.pdf"], []),
        (["ada/model/a.py", "ada/view/b.py"], []),
        (["ada/src/a.py", "ada/docs/b.py"], []),
        (["ada/a.py", "ada/b.py", "bo/a.py"], []),
        (["am/ada/a.py", "am/bo/a.py", "am/cy/a.py", "pm/di_a.py", "pm/ed_a.py", "pm/fay_a.py"], ["am", "pm"]),
        (["ada/a.py", "bo/a.py", "late/cy/a.py", "late/di/a.py", "late/ed/a.py"], ["late"]),
        ([*(f"s{n}/a.py" for n in range(40)), "late/cy/a.py", "late/di/a.py", "late/ed/a.py"], ["late"]),
        ([f"{student}/q{n}/a.py" for student in ("ada", "bo") for n in (1, 2, 3)], []),
        (["ada/hw1/a.py", "ada/hw2 final/a.py", "ada/hw3/a.py", "bo/a.py"], []),
        (["ada/old/a.py", "ada/new/a.py", "bo/a.py"], []),
    ],
)
def test_an_entry_that_may_be_a_whole_class_is_flagged(read, paths, doubted):
    entries = read(dict.fromkeys(paths, CODE)).entries
    assert [
        entry.student for entry in entries if [flag.kind for flag in entry.flags] == ["several_students"]
    ] == doubted


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    "held",
    [["cy/a.py", "di/a.py", "ed/a.py"], ["late/cy_a.py", "late/di_a.py", "late/ed_a.py"]],
    ids=["bare", "wrapped"],
)
def test_an_archive_of_several_students_is_flagged_in_a_large_class(read, pack, held):
    suffix = "zip" if pack is zipped else "tar"
    files = {f"s{n}.{suffix}": pack({"a.py": CODE}) for n in range(40)}
    entries = read(files | {f"late.{suffix}": pack(dict.fromkeys(held, CODE))}).entries
    assert [(entry.student, flag.kind) for entry in entries for flag in entry.flags] == [("late", "several_students")]


def test_one_students_term_is_no_class(read):
    assert list(contents(read({f"ada/hw{n}/a.py": CODE for n in (1, 2, 3)}, subfolder="hw2"))) == ["ada"]


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    "paths", [["lab/ada.py", "lab/bo.py"], ["x/ada/A.py", "x/bo/A.py", "__MACOSX/x"], ["ada/A.py", "bo/A.py"]]
)
def test_a_plain_class_may_be_archived(tmp_path, pack, paths):
    write(tmp_path, {"lab.zip": pack(dict.fromkeys(paths, "x"))})
    assert list(contents(read_class(tmp_path / "lab.zip"))) == ["ada", "bo"]


def test_one_students_bad_file_stays_theirs(tmp_path):
    write(tmp_path, {"c.zip": zipped({"ada.zip": "junk", "bo/../../x.py": "x", "cy/a.py": "x", "../y.py": "x"})})
    download = read_class(tmp_path / "c.zip")
    ada, bo, cy = (download.load(entry, SUFFIXES) for entry in download.entries)
    assert "damaged" in ada.nothing_usable
    assert "leaves the archive" in bo.nothing_usable
    assert (texts(cy), download.unmatched) == ({"a.py": "x"}, ("../y.py",))


@pytest.mark.parametrize(("name", "message"), [("none", "no file"), ("a.zip", "damaged"), ("a.py", "grader check")])
def test_a_source_that_is_no_class_is_a_wrong_call(tmp_path, name, message):
    write(tmp_path, {"a.zip": b"PK\3\4", "a.py": "x"})
    with pytest.raises(UsageError, match=message):
        read_class(tmp_path / name)


def test_an_empty_class_is_a_wrong_call(read):
    with pytest.raises(UsageError, match="no submissions"):
        read({})


def test_a_results_folder_inside_the_class_is_no_student(read):
    download = read(dict.fromkeys(["ada/a.py", "bo/a.py", "out/.gradewright/lock"], "x"))
    assert (list(contents(download)), download.unmatched) == (["ada", "bo"], ("out",))


def test_canvas_names(read):
    names = [
        "quillada_LATE_4101_700001_lab_1_2_Main.java",
        "quillada_LATE_4101_700002_game-2.py",
        "team_1_2_4102_700003_Main-0a1b2c3d-0000-4000-8000-0123456789ab.java",
        "reedbo_4103_700004_Main.java",
        "reedbo_4103_700005_Main-1.java",
        "_4104_700006_Main.java",
        "LATE_anon_a1B2c_700007_Main.java",
        "ashcy_4105_text.html",
        "ashdi_4106_link.html",
        "stray.java",
    ]
    download = read(dict.fromkeys(names, CODE))
    assert {student: list(files) for student, files in contents(download).items()} == {
        "quillada_4101": ["game.py", "lab_1_2_Main.java"],
        "team_1_2_4102": ["Main.java"],
        "reedbo_4103": ["Main-1.java", "Main.java"],
        "4104": ["Main.java"],
        "anon_a1B2c": ["Main.java"],
        "ashcy_4105": [],
        "ashdi_4106": [],
    }
    assert [entry.student for entry in download.entries if entry.late] == ["anon_a1B2c", "quillada_4101"]
    assert [entry.student for entry in download.entries if entry.attempts[0].flags] == ["ashcy_4105", "ashdi_4106"]
    assert download.unmatched == ("stray.java",)


def test_moodle_names(read):
    names = [
        "Ada Quill_11_assignsubmission_file/Main.java",
        "Ada Quill_11_assignsubmission_onlinetext/onlinetext.html",
        "Ada Quill_12_assignsubmission_file_/Main.java",
        "Participant_13_assignsubmission_file_my_Main.java",
        "Default group_assignsubmission_file/Main.java",
        "李 明_14_assignsubmission_file/Main.java",
    ]
    download = read(dict.fromkeys(names, CODE))
    assert {student: list(files) for student, files in contents(download).items()} == {
        "ada-quill_11": ["Main.java"],
        "ada-quill_12": ["Main.java"],
        "default-group": ["Main.java"],
        "participant_13": ["my_Main.java"],
        "李-明_14": ["Main.java"],
    }
    assert all("also called Ada Quill" in entry.flags[-1].text for entry in download.entries[:2])
    assert download.entries[1].lms_ids["moodle_id"] == "12"


BLACKBOARD = {
    "Lab_1_a_quill_attempt_2026-10-05-14-22-10.txt": "Naam: Ada (Addy) Quill (a_quill)\r\nBestanden:\r\n"
    "\tOorspronkelijke naam: my game.py\r\n\tNaam: Lab_1_a_quill_attempt_2026-10-05-14-22-10_my20game.py\r\n",
    "Lab_1_a_quill_attempt_2026-10-05-14-22-10_my20game.py": "first",
    "Lab_1_a_quill_attempt_2026-10-06-09-00-00_game.py": "second",
    "Lab_1_a_quill_attempt_2026-10-07-09-00-00.txt": "Naam: Ada (Addy) Quill (a_quill)\nOpmerking: sorry",
    "Lab_1_b_reed_attempt_2026-10-05-10-00-00_Main.java.txt": "no receipt",
}


def test_blackboard_trusts_receipts_and_says_which_attempt_it_took(read):
    download = read(BLACKBOARD)
    assert contents(download) == {"a_quill": {"game.py": "second"}, "b_reed": {"Main.java": "no receipt"}}
    ada = download.entries[0]
    assert (ada.name, ada.submitted_at) == ("Ada (Addy) Quill", datetime(2026, 10, 6, 9))
    work = download.load(ada, SUFFIXES)
    assert work.notes == (work.flags[0].text,) == ("Of 2 attempts, graded the latest: 2026-10-06 09:00.",)
    assert ada.attempts[0].file_names == ["my game.py"]


def test_blackboard_flags_a_file_that_the_download_lost(read):
    receipt = next(iter(BLACKBOARD))
    download = read({receipt: BLACKBOARD[receipt]})
    assert "my game.py, which is not in the download" in download.load(download.entries[0], SUFFIXES).flags[0].text


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("Oct 5, 2026 222 PM/Main.java", datetime(2026, 10, 5, 14, 22)),
        ("Oct 5, 2026 2:22\u202fPM/Main.java", datetime(2026, 10, 5, 14, 22)),
        ("Oct 15, 2026 1205 AM - Main.java", datetime(2026, 10, 15, 0, 5)),
        ("5 October, 2026 14_22/Main.java", datetime(2026, 10, 5, 14, 22)),
        ("5 août 2026 1422/Main.java", datetime(2026, 8, 5, 14, 22)),
        ("5 marraskuuta 2026 1422/Main.java", None),
    ],
)
def test_brightspace_dates(read, name, time):
    download = read({f"77-3 - Ada Quill - Reed - {name}": CODE, "index.html": "x"})
    (entry,) = download.entries
    assert (entry.name, entry.submitted_at, download.unmatched) == ("Ada Quill - Reed", time, ())
    assert contents(download) == {"ada-quill_77": {"Main.java": CODE}}


EARLY, LATER = "7-3 - Team - Ada Quill - Sep 30, 2026 1159 PM/", "7-3 - Team - Bo Reed - Oct 1, 2026 100 AM/"
LINES = "".join(f"print({n})\n" for n in range(10))


@pytest.mark.parametrize(
    ("early", "later", "expected"),
    [
        ({"a.py": "old", "b.py": "kept"}, {"a (1).py": "new"}, {"a (1).py": "new", "b.py": "kept"}),
        ({"p.zip": zipped({"p/a.py": "old", "p/b.py": "b"})}, {"a.py": "new"}, {"p/a.py": "new", "p/b.py": "b"}),
        ({"a.py": "old", "b.py": "gone"}, {"p.zip": zipped({"a.py": "new"})}, {"a.py": "new"}),
        ({"a.py": LINES}, {"final.py": LINES + "pass"}, {"final.py": LINES + "pass"}),
        ({"a.py": "kept"}, {"report.pdf": "x"}, {"a.py": "kept"}),
    ],
)
def test_a_later_brightspace_attempt_may_hold_only_some_files(read, early, later, expected):
    files = {EARLY + name: data for name, data in early.items()} | {LATER + name: data for name, data in later.items()}
    assert contents(read(files)) == {"team_7": expected}


@pytest.mark.parametrize(
    ("folders", "slug"),
    [
        (["my-lab-submissions/my-lab-a-quill", "my-lab-submissions/my-lab-a-team"], ""),
        (["cs1-my-lab-a-quill", "cs1-my-lab-a-team"], "my-lab"),
    ],
)
def test_clones_lose_their_prefix_and_keep_their_hyphens(read, folders, slug):
    download = read({f"{folder}/{file}": "x" for folder in folders for file in (".git/HEAD", "a.py")}, slug=slug)
    assert (download.layout, list(contents(download))) == ("github", ["a-quill", "a-team"])
    assert download.entries[0].submitted_at is None

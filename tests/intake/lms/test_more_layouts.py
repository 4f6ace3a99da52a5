import struct
import subprocess
import zlib
from datetime import UTC, datetime

import pytest

from grader.errors import UsageError
from grader.intake.files import size_limits
from grader.intake.files.reading import read_submission
from grader.intake.lms.authorship import match_roster
from grader.intake.lms.download import read_class
from grader.intake.people.person import Person
from tests.intake.samples import CODE, SUFFIXES, texts, write, zipped

ROSTER = [
    Person("Ada Quill", {"username": "aquill", "student_id": "N0100001", "email": "ada@example.edu"}),
    Person("Bo de Fenn", {"username": "b_fenn", "student_id": "N0100002", "email": "bo@example.edu"}),
    Person("Cy Müller", {"username": "cm3", "student_id": "N0100003", "email": "cy@example.edu"}),
]
WHEN = datetime(2026, 10, 5, 14, 22, 10, tzinfo=UTC)


def enrolled(tmp_path, files):
    download = match_roster(read_class(write(tmp_path, {"all.zip": zipped(files)}) / "all.zip"), ROSTER)
    return download, {entry.name: texts(download.load(entry, SUFFIXES)) for entry in download.entries}


@pytest.mark.parametrize(
    ("layout", "name"),
    [
        ("brightspace", "{n}-55 - {login} {first} {last} - Oct 5, 2026 1035 PM/{file}"),
        ("brightspace", "{n}-55 - {number} - {first} {last}- 5 October, 2026 222 PM - {file}"),
        ("brightspace", "{n}-55 - {number}_{first}_{last}_Oct 5, 2026 222 PM_{file}"),
        ("github", "cs1-lab_submissions_2026_10_05_T_14_22_10/cs1-lab-{login}/{file}"),
        ("sakai", "Lab 1/{last}, {first}({login})/Submission attachment(s)/{file}"),
        ("sakai", "Lab 1/{last}, {first}({login})_Submission attachment(s)_{file}"),
        ("ilias", "Lab_1/Abgaben/Team {n}/{last}_{first}_{login}_{n}/{file}"),
        ("ilias", "Lab_1/Abgaben/{last}_{first}_{login}_{n}/{file}"),
        ("folder", "hw3-{login}-{n}/{file}"),
        ("folder", "Lab3 {last}{first}Final/{file}"),
        ("folder", "CS101 {number} final/{file}"),
        ("folder", "{last}, {first} - Lab 3/{file}"),
    ],
)
def test_everybody_is_found_and_nobody_is_flagged(tmp_path, layout, name):
    files = {}
    for n, person in enumerate(ROSTER, 44100):
        first, last = person.name.split(" ", 1)
        parts = {"login": person.ids["username"], "number": person.ids["student_id"], "first": first, "last": last}
        files |= {name.format(n=n, file=file, **parts): person.name for file in ("my_a.py", "b.py")}
    download, work = enrolled(tmp_path, files)
    assert (download.layout, [entry.flags for entry in download.entries]) == (layout, [(), (), ()])
    assert work == {person.name: {"b.py": person.name, "my_a.py": person.name} for person in ROSTER}
    assert any("Inferred" in note for note in download.notes) or layout != "folder"


def test_an_entry_that_names_two_people_is_given_to_neither(tmp_path):
    download, work = enrolled(tmp_path, {"lab aquill cm3/a.py": "x", "lab b_fenn/a.py": "y"})
    assert (work["Ada Quill"], work["Cy Müller"], work["Bo de Fenn"]) == ({}, {}, {"a.py": "y"})
    assert sum("unsure" in entry.lms_ids for entry in download.entries) == 2


@pytest.mark.parametrize("stamp", ["20261005142210000", "2026-10-05T14:22:10.120Z"])
def test_sakai_gives_times_and_leaves_the_instructors_files_out(tmp_path, stamp):
    inside = {"timestamp.txt": stamp, "Submission attachment(s)/a.py": "x", "Feedback Attachment(s)/solution.py": "y"}
    download, work = enrolled(tmp_path, {f"Lab/Quill, Ada(aquill)/{name}": text for name, text in inside.items()})
    assert (download.entries[0].submitted_at, work["Ada Quill"]) == (WHEN, {"a.py": "x"})


@pytest.mark.parametrize("owner", ["Quill, Ada(aquill)", "0a1b2c3d-aaaa-4bbb-8ccc-000000000001 anónimo"])
@pytest.mark.parametrize("delimiter", [",", ";"])
def test_sakais_one_folder_download_has_its_times_in_the_grades_file(tmp_path, owner, delimiter):
    login = "aquill" if "(" in owner else owner
    row = delimiter.join(f'"{cell}"' for cell in (login, login, "Q, Jr", "A", "", "2026-10-05T14:22:10.5Z", "On time"))
    inside = {"Adjuntos del envío_my_a.py": "x", "Feedback Attachment(s)_key.py": "y", "comments.txt": "z"}
    files = {f"Lab/{owner}_{name}": text for name, text in inside.items()} | {"Lab/grades.csv": f'"Lab"\n""\n{row}\n'}
    download = read_class(write(tmp_path, files))
    (entry,) = download.entries
    assert (entry.student, entry.submitted_at, texts(download.load(entry, SUFFIXES))) == (login, WHEN, {"my_a.py": "x"})


@pytest.mark.parametrize(
    ("name", "late"),
    [
        ("Late Submission - a.py", True),
        ("Verspaetete_Abgabe_-_a.py", True),
        ("Remise en retard - a (2).py", True),
        ("Template - a.py", None),
        ("Lab 1 - a.py", None),
    ],
)
def test_ilias_marks_late_files(tmp_path, name, late):
    folder = "Quill_Ada_aquill_44100"
    download = read_class(write(tmp_path, {f"{folder}/{name}": "new", f"{folder}/a.py": "old", f"{folder}/b.py": "b"}))
    work = texts(download.load(download.entries[0], SUFFIXES))
    assert (download.entries[0].late, sorted(work.values())) == (late, ["b", "new"] if late else ["b", "new", "old"])


def test_ilias_work_is_on_time_where_others_is_marked_as_late(tmp_path):
    files = {"Quill_Ada_aquill_44100/a.py": "a", "Reed_Bo_breed_44101/Late Submission - a.py": "b"}
    assert [entry.late for entry in read_class(write(tmp_path, files)).entries] == [False, True]


def test_an_ilias_team_shares_its_members_files_and_the_groups_file_adds_the_others(tmp_path):
    files = {"Team 7/Quill_Ada_aquill_44100/a.py": "a", "Team 7/Mueller_Cy_cm3_44102/b.py": "b"}
    download, work = enrolled(tmp_path, files)
    assert work == {"Ada Quill": {"a.py": "a", "b.py": "b"}, "Cy Müller": {"a.py": "a", "b.py": "b"}, "Bo de Fenn": {}}
    assert [entry.name for entry in download.entries if "unsure" in entry.lms_ids] == ["Bo de Fenn"]
    groups = [Person("", {"username": login}, "Red") for login in ("aquill", "b_fenn")]
    assert {entry.group for entry in match_roster(read_class(tmp_path / "all.zip"), ROSTER, groups).entries} == {
        "Team 7"
    }


METADATA = """---
submission_1:
  :submitters:
  - :name: Ada Quill
    :sid:
    :email: Ada@example.edu
  - :name: Cy Müller
    :sid: N0100003
  :created_at: !ruby/object:ActiveSupport::TimeWithZone 2026-10-05 10:22:10.000000000 -04:00
submission_2:
  :submitters:
  - :name: Bo de Fenn
    :sid: N0100002
  :created_at: 2026-10-05 14:22:10.000000000 Z
"""


def test_gradescope_names_people_groups_and_times(tmp_path):
    files = {
        "export/submission_metadata.yml": METADATA,
        "export/submission_1/a.py": "1",
        "export/submission_2/a.py": "2",
    }
    download, work = enrolled(tmp_path, files)
    assert work == {"Ada Quill": {"a.py": "1"}, "Bo de Fenn": {"a.py": "2"}, "Cy Müller": {"a.py": "1"}}
    assert {(entry.submitted_at, entry.flags) for entry in download.entries} == {(WHEN, ())}
    with pytest.raises(UsageError, match=r"metadata\.yml is damaged"):
        enrolled(tmp_path, {**files, "export/submission_metadata.yml": "a: [b"})


def test_real_work_is_read_before_a_library_uses_up_the_limit(tmp_path):
    library = {f"project/lib/pkg{n % 50}/m{n}.py": "x" for n in range(size_limits.SOURCE_FILES + 500)}
    read = read_submission(
        write(tmp_path, {"a.zip": zipped({**library, "project/src/z.py": "mine"})}) / "a.zip", SUFFIXES
    )
    assert (texts(read)["project/src/z.py"], "past the limit" in read.flags[0].text) == ("mine", True)


def rar(files):
    """Version 4, without compression."""

    def block(kind, flags, body):
        rest = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
        return struct.pack("<H", zlib.crc32(rest) & 0xFFFF) + rest

    archive = b"Rar!\x1a\x07\0" + block(0x73, 0, bytes(6))
    for name, text in files.items():
        data = text.encode()
        head = struct.pack("<IIBIIBBHI", len(data), len(data), 2, zlib.crc32(data), 0, 20, 0x30, len(name), 0x20)
        archive += block(0x74, 0x8000, head + name.encode()) + data
    return archive + block(0x7B, 0, b"")


def test_rar_and_7zip_are_read_under_the_same_limits(tmp_path):
    write(tmp_path, {"a.rar": rar({"src\\Main.java": CODE, "..\\out.py": "x"}), "src/Mäin.java": CODE})
    read = read_submission(tmp_path / "a.rar", SUFFIXES)
    assert (texts(read), "leaves the archive" in read.flags[0].text) == ({"src/Main.java": CODE}, True)
    (tmp_path / "src/link.java").symlink_to("Mäin.java")
    subprocess.run(["bsdtar", "--format", "7zip", "-cf", "a.7z", "src"], cwd=tmp_path, check=True)
    read = read_submission(tmp_path / "a.7z", SUFFIXES)
    assert (texts(read), "is a link" in read.flags[0].text) == ({"src/Mäin.java": CODE}, True)
    write(tmp_path, {"cut.7z": (tmp_path / "a.7z").read_bytes()[:60]})
    assert "damaged" in read_submission(tmp_path / "cut.7z", SUFFIXES).nothing_usable


@pytest.mark.full
def test_a_7zip_that_unpacks_past_the_limit_is_not_read(tmp_path):
    write(tmp_path, {"zeros.py": bytes(size_limits.UNPACKED_BYTES + 1)})
    options = ["--format", "7zip", "--options", "compression=deflate,compression-level=1"]
    subprocess.run(["bsdtar", *options, "-cf", "a.7z", "zeros.py"], cwd=tmp_path, check=True)
    assert "unpacks past the limit" in read_submission(tmp_path / "a.7z", SUFFIXES).nothing_usable

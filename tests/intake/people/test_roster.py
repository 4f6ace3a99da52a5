import pytest

from grader.errors import UsageError
from grader.intake.lms.authorship import match_roster
from grader.intake.lms.download import read_class
from grader.intake.people.roster import UNSURE, read_roster
from tests.intake.samples import SUFFIXES, write


@pytest.fixture
def match(tmp_path):
    def match(names, roster):
        write(tmp_path, {"roster.csv": roster, **{f"lab/{name}": "x" for name in names}})
        download = match_roster(read_class(tmp_path / "lab"), read_roster(tmp_path / "roster.csv").people)
        return download, {entry.student: entry for entry in download.entries}

    return match


def test_a_missing_student_gets_an_entry_with_nothing_in_it(match):
    download, entries = match(["007/a.py", "9/a.py"], "Login,ID,Name\naq,007,Ada Quill\nbr,008,Bo Reed\nca,009,Cy\n")
    assert {student: entry.name for student, entry in entries.items()} == {
        "007": "Ada Quill",
        "008": "Bo Reed",
        "9": "Cy",
    }
    assert entries["007"].lms_ids == {"id": "007", "username": "aq"}
    assert download.load(entries["008"], SUFFIXES).nothing_usable == "Nothing was handed in."
    assert UNSURE not in entries["008"].lms_ids


@pytest.mark.parametrize("entry", ["AQuill.py", "ada_quill/a.py", "Quill, Ada/a.py", "quillada_41_7001_a.py"])
def test_a_student_is_found_by_mailbox_or_by_any_form_of_their_name(match, entry):
    _, entries = match([entry], "Surname;First name;E-mail\nQuill;Ada;aquill@example.edu\n")
    assert [(entry.name, entry.flags) for entry in entries.values()] == [("Ada Quill", ())]


def test_a_stranger_is_graded_and_flagged_and_makes_absences_unsure(match):
    _, entries = match(["ada.py", "bob.py"], "username\nada\nbo\n")
    assert "Not on the roster" in entries["bob"].flags[0].text
    assert UNSURE in entries["bo"].lms_ids


NAMESAKE = ["7-3 - Ada Quill - Oct 5, 2026 222 PM/a.py"]


def test_two_students_of_one_name_are_never_guessed(match):
    _, entries = match(NAMESAKE, "OrgDefinedId,Last Name,First Name\n#1,Quill,Ada\n#2,Quill,Ada\n#3,Reed,Bo\n")
    assert "Might be Ada Quill (1) or Ada Quill (2)" in entries["ada-quill_7"].flags[0].text
    assert "student_id" not in entries["ada-quill_7"].lms_ids
    assert [student for student, entry in entries.items() if UNSURE in entry.lms_ids] == ["1", "2"]


def test_a_submission_column_settles_who_is_who(match):
    _, entries = match(NAMESAKE, "SID,Name,Submission\n1,Ada Quill,\n2,Ada Quill,ada-quill_7\n")
    assert (list(entries), entries["ada-quill_7"].lms_ids["student_id"]) == (["1", "ada-quill_7"], "2")


def test_two_submissions_never_share_a_student(match):
    _, entries = match(["ada_quill.py", "quill_ada.py"], "Name,ID\nAda Quill,1\n")
    assert "matched to nobody" in entries["quill_ada"].flags[0].text
    assert "other work has too" in entries["ada_quill"].flags[0].text


def test_a_canvas_gradebook_is_a_roster_and_its_ids_outrank_names(match):
    gradebook = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab (5)\n,,,,,Manual Posting\n    Points Possible,,,,,100\n"
        '"Quill, Ada",41,001,aq1,A,\n"Quill, Ada",42,002,aq2,A,\n"Reed, Bo",43,003,br,A,\n"Student, Test",9,,f00,A,\n'
    )
    _, entries = match(["quillada_42_7001_a.py", "reedbo_44_7002_a.py"], gradebook)
    assert {student: entry.lms_ids.get("username") for student, entry in entries.items()} == {
        "quillada_41": "aq1",
        "quillada_42": "aq2",
        "reedbo_43": "br",
        "reedbo_44": None,
    }


def test_an_lms_number_is_not_taken_for_somebody_elses_id(match):
    _, entries = match(["quillada_41_7001_a.py"], "ID,Name\n41,Bo Reed\n77,Ada Quill\n")
    assert entries["quillada_41"].lms_ids["id"] == "77"


def test_a_canvas_group_leaves_its_other_members_unsure(match):
    _, entries = match(["team1_41_7001_a.py"], "Student,ID,SIS Login ID\nAda Quill,41,aq\nBo Reed,42,br\n")
    assert "If that is a group" in entries["team1_41"].flags[0].text
    assert UNSURE in entries["boreed_42"].lms_ids


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("ID,Name\n1,Ada\n1,Bo\n", 'row 3: "1" is also in row 2'),
        ("1,Ada\n2,Bo\n", "row 1: no column is headed"),
        ("ID,Name\n", "lists no students"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(match, roster, message):
    with pytest.raises(UsageError, match=message):
        match(["ada.py"], roster)


def test_folders_may_be_named_by_canvas_id(match):
    _, entries = match(["41/a.py"], "Student,ID,SIS Login ID\nAda Quill,41,aq\n")
    assert {student: entry.name for student, entry in entries.items()} == {"41": "Ada Quill"}


@pytest.mark.parametrize(
    "text",
    [
        "Name;Vorname;Benutzername;Matrikelnummer\nvon Berg;Anna;avb;007\n",
        "Prénom,Nom de famille,Nom d’utilisateur,Numéro d’identification\nAnna,von Berg,avb,007\n",
        "Nombre,Apellido(s),Nombre de usuario,Número de ID\nAnna,von Berg,avb,007\n",
        "Name,First name,Login,SID\nAnna von Berg,Anna,avb,007\n",
    ],
)
def test_headings_in_other_languages(tmp_path, text):
    (person,) = read_roster(write(tmp_path, {"r.csv": text}) / "r.csv").people
    assert (person.name, person.ids) == ("Anna von Berg", {"username": "avb", "student_id": "007"})

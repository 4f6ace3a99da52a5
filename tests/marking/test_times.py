import contextlib
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.intake.people.person import Person
from grader.marking.times import parse_deadline, parse_moment, time_zone
from grader.marking.times_file import match_times, read_times

AFTERNOON = datetime(2026, 10, 25, 14, 22)


@pytest.mark.parametrize(
    "text",
    [
        "2026-10-25 14:22",
        "2026-10-25T14:22:00.000",
        "2026/10/25 2:22 PM",
        "25.10.2026 14:22",
        "25/10/26 14:22",
        "10/25/2026 2:22:00\u202fpm",
        "25-Oct-26 14:22",
        "Sunday, 25 October 2026, 2:22 PM",
        "Oct 25, 2026 at 2:22pm",
        "Sonntag, 25. Oktober 2026, 14:22",
        "dimanche 25 octobre 2026, 14:22",
        "domingo, 25 de octubre de 2026, 14:22",
    ],
)
def test_ways_to_write_one_moment(text):
    assert parse_moment(text) == AFTERNOON


def test_offsets_are_kept():
    assert parse_moment("2026-10-25T14:22:00Z") == AFTERNOON.replace(tzinfo=UTC)
    assert parse_moment("2026-10-25 14:22:00 -0430").utcoffset() == -timedelta(hours=4, minutes=30)
    assert time_zone(str(time_zone("+2"))) == timezone(timedelta(hours=2))


def test_midnight_and_noon():
    assert [parse_moment(f"2026-10-25 12:05 {half}").hour for half in ("AM", "PM")] == [0, 12]


def test_a_deadline_lasts_to_the_end_of_what_it_names():
    last = datetime(2026, 10, 5, 23, 59, 59)
    assert parse_deadline("2026-10-05") == parse_deadline("2026-10-05 23:59") == last
    assert parse_deadline("2026-10-05 23:59:00") == last.replace(second=0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("05/10/2026 14:22", "day or the month"),
        ("2026-02-30 14:22", "not a real date"),
        ("2026-10-25", "no time of day"),
        ("2026-10-25 14:22 CST", "offset"),
        ("46320.6", "not a date"),
        ("25 jui 2026 14:22", "not a date"),
        ("25. marraskuuta 2026 14:22", "not a date"),
    ],
)
def test_what_is_unclear_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_moment(text)


@pytest.mark.parametrize("name", ["Mars/Olympus", "../etc", "America", "", "+25"])
def test_unknown_zones(name):
    with pytest.raises(ValueError, match="time zone"):
        time_zone(name)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S", "%d %b %Y %I:%M:%S %p", "%m/%d/%Y %H:%M:%S", "%d/%m/%y %H:%M:%S"]),
)
def test_a_time_is_read_rightly_or_refused(moment, form):
    read = None
    with contextlib.suppress(ValueError):
        read = parse_moment(moment.strftime(form))
    ambiguous = "/" in form and moment.day <= 12 and moment.day != moment.month
    assert read == (None if ambiguous else moment.replace(microsecond=0))


def times(tmp_path, text):
    (tmp_path / "times.csv").write_text(text, encoding="utf-8")
    return read_times(tmp_path / "times.csv")[0]


def test_one_date_settles_the_order_of_the_column(tmp_path):
    read = times(tmp_path, "Student;Date;Time\nada;05/10/2026;09:00\nbo;25/10/2026;14:22\ncy;-;\n")
    assert [time.submitted_at for time in read] == [datetime(2026, 10, 5, 9), AFTERNOON]


def test_students_are_found_by_id_by_name_and_without_their_zeros(tmp_path):
    rows = "".join(f"{who},2026-10-25 14:22\n" for who in ("quillada_41", '"Reed, Bo"', "7", "nobody"))
    students = [
        Person("Ada Quill", {"submission": "quillada_41"}),
        Person("Bo Reed", {"submission": "breed"}),
        Person("", {"submission": "007"}),
        Person("", {"submission": "unlisted"}),
    ]
    matched, notes = match_times(times(tmp_path, "student,submitted at\n" + rows), students)
    assert matched == dict.fromkeys(["quillada_41", "breed", "007"], AFTERNOON)
    assert notes == [
        "In the times file, but matched to nobody: nobody.",
        "In the times file, and matched inexactly: 7 as 007.",
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("ada,2026-10-05 09:00\nada,2026-10-06 09:00", "row 3: ada has another time in row 2"),
        ("ada,soon", 'row 2: "soon" is not a date'),
        (",2026-10-05 09:00", "row 2: .* belongs to no student"),
        ("ada,", "holds no times"),
    ],
)
def test_a_bad_times_file_names_the_row(tmp_path, rows, message):
    with pytest.raises(UsageError, match=message):
        times(tmp_path, f"student,submitted at\n{rows}\n")


def test_an_id_under_student_is_not_taken_for_a_name_that_differs(tmp_path):
    (tmp_path / "times.csv").write_text("student,submitted at\nx42,2026-10-25 14:22\n")
    times, _ = read_times(tmp_path / "times.csv")
    assert match_times(times, [Person("Ada Quill", {"submission": "x42"})]) == ({"x42": AFTERNOON}, [])

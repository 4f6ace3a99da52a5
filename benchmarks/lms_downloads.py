"""Writes a clean class folder again as each LMS would deliver it, with made-up names and ids.

python benchmarks/lms_downloads.py CLASS_FOLDER OUT_FOLDER
"""

import argparse
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from grader.intake.files.reading import without_suffix
from grader.intake.lms.layouts.attempt import student_id

LAYOUTS = ("canvas", "moodle", "blackboard", "brightspace", "github")
FIRST_HAND_IN = datetime(2026, 10, 5, 9, 0)


@dataclass(frozen=True)
class Student:
    login: str
    """The entry's name in the clean folder."""
    number: int
    files: dict[str, bytes]

    @property
    def name(self) -> str:
        return f"Sample {self.login.replace('_', ' ')}"

    @property
    def handed_in(self) -> datetime:
        return FIRST_HAND_IN + timedelta(minutes=self.number)

    def uploads(self) -> dict[str, bytes]:
        """An LMS takes no folders, so work that has some is zipped."""
        return {"project.zip": zipped(self.files)} if any("/" in path for path in self.files) else self.files


def write_download(clean: Path, layout: str, out: Path, slug: str = "lab") -> dict[str, str]:
    """Write `out`, as a zip if its name ends in .zip. Gives the clean folder's name for each `student` of it.

    A student without files is in no LMS's download.
    """
    files: dict[str, bytes] = {}
    logins = {}
    for student in _students(clean):
        if student.files:
            known_as, own = _WRITERS[layout](student, slug)
            logins[known_as] = student.login
            files |= own
    if layout == "brightspace":
        files["index.html"] = b"<html><body>Made-up submissions</body></html>"
    out.parent.mkdir(parents=True, exist_ok=True)
    if out.suffix == ".zip":
        out.write_bytes(zipped(files))
    else:
        for name, content in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(content)
    return logins


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _students(clean: Path) -> Iterator[Student]:
    for number, entry in enumerate(sorted(clean.iterdir())):
        if entry.is_dir():
            paths = sorted(path for path in entry.rglob("*") if path.is_file())
            yield Student(entry.name, number, {path.relative_to(entry).as_posix(): path.read_bytes() for path in paths})
        else:
            yield Student(without_suffix(entry.name), number, {entry.name: entry.read_bytes()})


def _canvas(student: Student, slug: str) -> tuple[str, dict[str, bytes]]:
    squashed, user = "".join(filter(str.isalnum, student.login.lower())) + "sample", str(41000 + student.number)
    files = {
        f"{squashed}_{user}_{7_000_000 + student.number * 100 + index}_{name}": content
        for index, (name, content) in enumerate(student.uploads().items())
    }
    return student_id(squashed, user), files


def _moodle(student: Student, slug: str) -> tuple[str, dict[str, bytes]]:
    participant = str(5200 + student.number)
    folder = f"{student.name}_{participant}_assignsubmission_file"
    return student_id(student.name, participant), {f"{folder}/{name}": data for name, data in student.files.items()}


def _blackboard(student: Student, slug: str) -> tuple[str, dict[str, bytes]]:
    prefix = f"{slug}_{student.login}_attempt_{student.handed_in:%Y-%m-%d-%H-%M-%S}"
    receipt = f"Name: {student.name} ({student.login})\nAssignment: {slug}\n\nFiles:\n"
    files = {}
    for name, content in student.uploads().items():
        stored = f"{prefix}_{name.replace(' ', '20')}"
        receipt += f"\tOriginal filename: {name}\n\tFilename: {stored}\n\n"
        files[stored] = content
    return student.login, {f"{prefix}.txt": receipt.encode(), **files}


def _brightspace(student: Student, slug: str) -> tuple[str, dict[str, bytes]]:
    time, user = student.handed_in, str(88000 + student.number)
    when = f"Oct {time.day}, {time.year} {time.hour % 12 or 12}{time.minute:02} {'AM' if time.hour < 12 else 'PM'}"
    folder = f"{user}-3141 - {student.name} - {when}"
    return student_id(student.name, user), {f"{folder}/{name}": data for name, data in student.uploads().items()}


def _github(student: Student, slug: str) -> tuple[str, dict[str, bytes]]:
    files = {".git/HEAD": b"ref: refs/heads/main\n", **student.files}
    return student.login, {f"{slug}-submissions/{slug}-{student.login}/{name}": data for name, data in files.items()}


_WRITERS = dict(zip(LAYOUTS, (_canvas, _moodle, _blackboard, _brightspace, _github), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a class folder again in each LMS's layout.")
    parser.add_argument("clean", type=Path, help="a folder with one entry for each student")
    parser.add_argument("out", type=Path, help="the folder for the five zips")
    arguments = parser.parse_args()
    for layout in LAYOUTS:
        out = arguments.out / f"{layout}.zip"
        print(f"{out}: {len(write_download(arguments.clean, layout, out))} students")


if __name__ == "__main__":
    main()

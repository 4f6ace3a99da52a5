"""Mends: copies of students' work that the instructor repairs, and that are graded less a deduction."""

import dataclasses
import difflib
import itertools
import os
import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

import msgspec

from grader.errors import UsageError
from grader.intake.files.encoding import decode, unix_lines
from grader.intake.submission import SourceFile, Submission
from grader.marking.policy import Amount
from grader.result import Result
from grader.storage import FORMAT, digest, folded, read_stored, safe_name, write_whole

TERMS = "mend.json"


class Terms(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    deduction: Amount
    reason: str
    work: str
    """The `work_digest` of what was copied."""
    copies: dict[str, str]
    """For each path in the submission, the name of its copy."""


class Mend(msgspec.Struct, frozen=True, tag="mend"):
    terms: Terms
    texts: dict[str, str]
    """The copies as they are now, by their paths in the submission."""

    def applied_to(self, original: Submission) -> Submission:
        files = (SourceFile(file.path, self.texts[file.path]) for file in original.files if file.path in self.texts)
        return dataclasses.replace(original, files=tuple(files))

    def changes(self, original: Submission) -> bool:
        return any(_lines(file.text) != _lines(self.texts.get(file.path, "")) for file in original.files)

    def diff(self, original: Submission, before: Result, after: Result) -> str:
        """Of the sources as the reports show them where both do, so that a notebook's is of its code."""
        shown = [{source.path: source.text for source in result.sources} for result in (before, after)]
        lines: list[str] = []
        for file in original.files:
            old, new = file.text, self.texts.get(file.path, "")
            if file.path in shown[0] and file.path in shown[1]:
                old, new = shown[0][file.path], shown[1][file.path]
            lines += difflib.unified_diff(_lines(old), _lines(new), file.path, f"{file.path} (mended)", lineterm="")
        return "".join(f"{line}\n" for line in lines)


def work_digest(submission: Submission) -> str:
    return digest([(file.path, file.text) for file in submission.files], submission.nothing_usable)


def mend_digest(mend: Mend | None) -> str:
    return digest({"terms": mend.terms, "texts": mend.texts}) if mend else ""


def new_mend(work: Submission, texts: Mapping[str, str], deduction: Amount, reason: str) -> Mend:
    """The files that `texts` does not name stay as they were handed in."""
    if unknown := texts.keys() - {file.path for file in work.files}:
        raise UsageError(f"{min(unknown)} was not handed in. A mend can only change the student's own files.")
    terms = Terms(deduction=deduction, reason=reason, work=work_digest(work), copies=_copy_names(work))
    return Mend(terms, {file.path: unix_lines(texts.get(file.path, file.text)) for file in work.files})


def read_mend(folder: Path) -> Mend | None:
    terms = _read_terms(folder)
    if terms is None:
        return None
    copies = {path: folder / safe_name(name) for path, name in terms.copies.items()}
    return Mend(terms, {path: _read_copy(copy) for path, copy in copies.items() if copy.is_file()})


def added_files(folder: Path) -> list[str]:
    """Files that were put into a copy, or renamed there, and look like the student's own."""
    names = {safe_name(name) for name in terms.copies.values()} if (terms := _read_terms(folder)) else set()
    suffixes = {PurePosixPath(name).suffix for name in names}
    return sorted({path.name for path in folder.glob("[!.]*") if path.suffix in suffixes} - names - {TERMS})


def keep_copy(folder: Path, mend: Mend, drafts: Path) -> list[Path]:
    """Make the copy, or change the terms of the one that is there. Edits are never overwritten."""
    terms = _read_terms(folder)
    if terms and terms.work == mend.terms.work:
        write_whole(folder / TERMS, _encode(mend.terms), drafts / TERMS, precious=True)
    else:
        draft = drafts / "mend"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for path, text in mend.texts.items():
            (draft / mend.terms.copies[path]).write_bytes(text.encode())
        (draft / TERMS).write_bytes(_encode(mend.terms))
        set_aside(folder)
        folder.parent.mkdir(exist_ok=True)
        os.rename(draft, folder)
    return [folder / mend.terms.copies[path] for path in mend.texts]


def set_aside(folder: Path) -> Path | None:
    """Take a copy out of use without losing it."""
    if not folder.exists():
        return None
    shelf = folder.parent / ".earlier"
    shelf.mkdir(exist_ok=True)
    places = (shelf / f"{folder.name}-{number}" for number in itertools.count(1))
    return folder.rename(next(place for place in places if not place.exists()))


def _copy_names(work: Submission) -> dict[str, str]:
    names: dict[str, str] = {}
    taken = {TERMS}
    for number, file in enumerate(work.files, 1):
        name = safe_name(PurePosixPath(file.path).name)
        while folded(name) in taken:
            name = safe_name(f"{number}-{name}")
        taken.add(folded(name))
        names[file.path] = name
    return names


def _read_terms(folder: Path) -> Terms | None:
    try:
        return read_stored(folder / TERMS, Terms)
    except msgspec.DecodeError as error:
        raise UsageError(f"{folder / TERMS} is damaged ({error}). Delete it, and run `grader mend` again.") from None


def _encode(terms: Terms) -> bytes:
    return msgspec.json.format(msgspec.json.encode(terms), indent=2) + b"\n"


def _read_copy(path: Path) -> str:
    return unix_lines(decode(path.read_bytes()).text)


def _lines(text: str) -> list[str]:
    # An editor that adds the last newline has mended nothing.
    return text.rstrip("\n").split("\n") if text else []

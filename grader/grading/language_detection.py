"""Finds which of an assignment's languages a submission is in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from grader.assignment.model import Assignment
from grader.intake.submission import Submission
from grader.languages.capabilities import outlines_of
from grader.languages.duplicate_files import plain_stem, squashed
from grader.languages.language import Language
from grader.languages.registry import LANGUAGES, files_in, suffixes
from grader.source.outline import Outline


@dataclass(frozen=True)
class Detected:
    """The part of a submission that is in one language."""

    language: Language
    outlines: tuple[Outline, ...]
    notes: tuple[str, ...] = ()
    data: Mapping[str, bytes] = field(default_factory=dict)


def detect(assignment: Assignment, submission: Submission, chosen: str | None) -> Detected | str:
    """With nothing to grade, it returns a message that says what was found and what to hand in instead."""
    languages = [assignment.known_languages[name] for name in ([chosen] if chosen else assignment.languages)]
    found = [
        Detected(language, tuple(outlines_of(language, files)), data=submission.data)
        for language in languages
        if (files := files_in(language, submission.files))
    ]
    wanted = " or ".join(f"{language.title} source ({language.suffixes[0]})" for language in languages)
    if not found:
        names = ", ".join(file.path for file in submission.files[:5]) or "nothing"
        return submission.nothing_usable or f"We found {names}. Hand in {wanted}."
    best = max(found, key=lambda one: _amount_of_work(assignment, one))
    if not any(_amount_of_work(assignment, best)) and (other := _in_another_language(assignment, submission)):
        return f"We found {other}, but this assignment is not in that language. Hand in {wanted}."
    # A kit for two languages holds both starters, and an untouched one is not worth a note.
    # Nor is a file that both languages claim, such as a header.
    rest = [
        replace(one, outlines=tuple(its for its in one.outlines if not files_in(best.language, [its.file])))
        for one in found
    ]
    if others := [one.language.title for one in rest if any(_amount_of_work(assignment, one))]:
        note = (
            f"Found {best.language.title} and {' and '.join(others)} files, and graded the {best.language.title} ones, "
            "which hold the most work on this assignment."
        )
        return replace(best, notes=(note,))
    return best


def _in_another_language(assignment: Assignment, submission: Submission) -> str | None:
    """Such as game.cpp, beside the untouched header of an assignment in C."""
    foreign, names = tuple(suffixes(LANGUAGES)), {*map(squashed, assignment.classes), "main"}
    return next((one for one in submission.data if one.endswith(foreign) and squashed(plain_stem(one)) in names), None)


def _amount_of_work(assignment: Assignment, detected: Detected) -> tuple[int, int]:
    starter = {file.text for file in assignment.starters[detected.language.name]}
    work = [outline for outline in detected.outlines if outline.file.text not in starter]
    names = {squashed(plain_stem(outline.file.path)) for outline in work}
    names |= {squashed(declared.name) for outline in work for declared in outline.classes}
    return len(names & set(map(squashed, assignment.classes))), sum(len(outline.file.text) for outline in work)

"""Makes an assignment from a course's own tests and model answer."""

import math
import re
import tempfile
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import msgspec

from grader.assignment.loading import SETTINGS, load_assignment
from grader.assignment.model import Assignment
from grader.assignment.settings import NO_PACKAGE, is_package
from grader.authoring.course_folders import read_project
from grader.authoring.course_layout import other_working_folders, sorted_course
from grader.authoring.new import copy_contents, refuse_unless_empty
from grader.authoring.references import solution_of
from grader.authoring.suite_advice import without_assertions
from grader.authoring.suite_discovery import ModelFails, find_tests, record_versions
from grader.errors import UsageError
from grader.grading.engine import Engine, Options
from grader.intake.submission import Submission
from grader.languages.capabilities import Suites
from grader.languages.language import Language
from grader.languages.registry import LANGUAGES, language_of_tests, suite_support, with_capability
from grader.languages.suites import Course
from grader.phrasing import counted, listed
from grader.reports.templating import render
from grader.reports.terminal import check_text, status_text
from grader.result import Result
from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits
from grader.suites.listing import LIBRARIES, LISTING, TESTS, Listing

TIME_MARGIN = 5
"""A student's work may take so many times as long as the model answer."""
LEAST_SECONDS = 4
"""A test's time includes what the framework spends on it."""
ROOMY = {"threads": 4096, "memory_mb": 2048, "disk_mb": 512}
_VARIES = "{} gave the model answer all its points in one run and only a part in another, so its mark rests on chance."


@dataclass(frozen=True)
class Adopted:
    assignment: Assignment
    """As it was in its draft folder."""
    course: Course
    language: Language
    left_out: Mapping[str, str]
    starter: Result
    without_assertions: Sequence[str]


def adopt_course(
    folder: Path, tests: Path, solution: Path, starter: Path | None, named: Sequence[str], isolation: Isolation
) -> Adopted:
    """It is finished and tried elsewhere first, so that any trouble leaves nothing half made."""
    refuse_unless_empty(folder)
    project = read_project(tests, solution, starter)
    libraries = suite_support(project.language.name).libraries_named(named)
    if wrong := [one for one in libraries.packages if not is_package(one)]:
        raise UsageError(f"`{wrong[0]}` {NO_PACKAGE}")
    course = sorted_course(project, libraries)
    try:
        return _adopt(folder, course, project.language, isolation)
    except ModelFails as error:
        apart = [folder, tests, solution, *filter(None, [starter])]
        with suppress(UsageError):
            for other in () if error.limit else other_working_folders(course, project, apart):
                with suppress(ModelFails):
                    return _adopt(folder, other, project.language, isolation)
        raise UsageError(f"{error} {course.lacking}".strip()) from None


def _adopt(folder: Path, course: Course, language: Language, isolation: Isolation) -> Adopted:
    with tempfile.TemporaryDirectory(prefix="gradewright-new-") as scratch:
        draft = Path(scratch, folder.resolve().name or "assignment")
        course, listing = recorded(draft, course, language, isolation)
        adopted = tried(draft, course, isolation, listing.left_out if listing else {})
        copy_contents(draft, folder, set())
    return adopted


def _write(draft: Path, course: Course, language: Language) -> None:
    files = {f"{TESTS}/{name}": content for name, content in course.tests.items()}
    files |= {f"reference/{language.name}/solution/{one.path}": one.text.encode() for one in course.solution}
    files |= {f"starter/{language.name}/{one.path}": one.text.encode() for one in course.starter}
    files |= {f"starter/{language.name}/{name}": content for name, content in course.starter_data.items()}
    files |= {f"reference/{language.name}/solution/{name}": content for name, content in course.handed_in.items()}
    files |= {f"{LIBRARIES}/{one.stem}{one.suffix.lower()}": one.read_bytes() for one in course.libraries.files}
    for name, content in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(content)


def _with_needed_parts(draft: Path, course: Course, language: Language, isolation: Isolation) -> Course:
    """The starter gets each constant and helper that the tests use, unless it then passes a test more."""
    with Engine(load_assignment(str(draft)), Options(isolation=isolation, seed=1)) as engine:

        @cache
        def passed(*names: str) -> set[str]:
            result = engine.grade(Submission("starter", course.starter_with(names)))
            return {check.id for check in result.checks if check.status == "passed"}

        kept = course.needed
        if passed(*kept) and not passed(*kept) <= passed():
            kept = ()
            for name in course.needed:
                kept += (name,) * (passed(*kept, name) <= passed())
    notes = [f"The starter keeps {listed(kept, 20)} as in the model answer, for the tests to use."] * bool(kept)
    _write(draft, course := replace(course, starter=course.starter_with(kept), notes=(*course.notes, *notes)), language)
    return course


def _write_settings(draft: Path, course: Course, language: Language, limits: Mapping[str, int]) -> None:
    title = re.sub(r"[-_\s]+", " ", draft.name).strip().capitalize() or "Assignment"
    if limits["cpu_seconds"] > Limits().total_cpu_seconds:
        limits = {**limits, "total_cpu_seconds": limits["cpu_seconds"]}
    text = render("authoring/adopted.toml.j2", course=course, language=language, title=title, limits=limits)
    (draft / SETTINGS).write_text(text, encoding="utf-8", newline="\n")


def _list_tests(
    draft: Path, course: Course, language: Language, limits: dict[str, int], isolation: Isolation
) -> tuple[Course, Listing]:
    """The limits are set to what the model answer needs, and the framework to the one that the tests do."""
    try:
        found = find_tests(load_assignment(str(draft), listed=False), isolation, course.lacking)
    except ModelFails as error:
        if error.limit not in ROOMY or limits.get(error.limit) == ROOMY[error.limit]:
            raise
        _write_settings(draft, course, language, limits := {**limits, error.limit: ROOMY[error.limit]})
        return _list_tests(draft, course, language, limits, isolation)
    seconds = max(limits["cpu_seconds"], math.ceil(TIME_MARGIN * found.slowest_seconds))
    course = replace(course, framework=found.listing.setup.framework, notes=(*course.notes, *found.notes))
    _write_settings(draft, course, language, {**limits, "cpu_seconds": seconds})
    (draft / LISTING).write_bytes(found.listing.to_json())
    return course, found.listing


def imported_packages(course: Course, language: Language) -> dict[str, str]:
    if (name := language_of_tests(course.framework, language.name)) not in with_capability(Suites):
        return {}
    work = {one.path: one.text.encode() for one in (*course.starter, *course.solution)}
    return suite_support(name).imported_packages({**course.tests, **work})


def with_imported_packages(course: Course, language: Language) -> Course:
    """One that is named already keeps the version that it was given."""
    given = course.libraries.packages
    named = {re.split(r"[^\w.-]", one)[0].lower().replace("_", "-") for one in given}
    more = sorted({*imported_packages(course, language).values()} - named)
    return replace(course, libraries=replace(course.libraries, packages=(*given, *more)))


def recorded(
    draft: Path, course: Course, language: Language, isolation: Isolation, least_seconds: int = LEAST_SECONDS
) -> tuple[Course, Listing | None]:
    """Writes the whole assignment, with its tests as they are found on the model answer."""
    course = with_imported_packages(course, language)
    _write(draft, course, language)
    limits, by_files = {"cpu_seconds": least_seconds, "memory_mb": 512}, course.framework == "files"
    if by_files and (needed := max(map(len, course.tests.values())) // 256) > Limits().output_kb:
        limits["output_kb"] = needed
    _write_settings(draft, course, language, limits)
    record_versions(load_assignment(str(draft), listed=False))
    course, listing = (course, None) if by_files else _list_tests(draft, course, language, limits, isolation)
    course = _with_needed_parts(draft, course, language, isolation) if course.needed else course
    return course, listing


def tried(draft: Path, course: Course, isolation: Isolation, left_out: Mapping[str, str] | None = None) -> Adopted:
    """Grades the model answer, which must pass, and the starter."""
    assignment = load_assignment(str(draft))
    language = LANGUAGES[assignment.languages[0]]
    with Engine(assignment, Options(isolation=isolation, seed=1)) as engine:
        in_part = {id for id, test in assignment.from_suite.items() if test.in_part}
        model = engine.grade(solution_of(assignment, language.name).submission)
        varying = [one.id for one in model.checks if assignment.suite and one.status == "partial"]
        notes = [_VARIES.format(assignment.from_suite[id].name) for id in varying if id not in in_part]
        _insist_on_full_marks(model, {*in_part, *varying})
        starter = engine.grade(Submission("starter", assignment.starters[language.name]))
    course = replace(course, notes=(*course.notes, *notes))
    return Adopted(assignment, course, language, left_out or {}, starter, without_assertions(assignment))


def _insist_on_full_marks(result: Result, in_part: Container[str]) -> None:
    if result.status != "graded":
        raise UsageError(f"the model answer cannot be graded.\n{status_text(result)}")
    if failed := [check for check in result.checks if check.status != "passed" and check.id not in in_part]:
        more = f", and {counted(len(failed) - 1, 'other')}" if len(failed) > 1 else ""
        said = check_text(msgspec.structs.replace(failed[0], replay=None), "")
        raise UsageError(
            f"the model answer fails {failed[0].id}{more}.\n{said}\nMend the test or the answer, and try again."
        )

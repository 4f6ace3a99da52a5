"""Makes an assignment from a course's own tests and model answer."""

import math
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from grader.assignment.loading import SETTINGS, load_assignment
from grader.assignment.model import Assignment
from grader.assignment.settings import NO_PACKAGE, is_package
from grader.authoring.new import copy_contents, refuse_unless_empty
from grader.authoring.references import solution_of
from grader.authoring.suite_advice import without_assertions
from grader.authoring.suite_discovery import ModelFails, find_tests, record_versions
from grader.errors import UsageError
from grader.grading.engine import Engine, Options
from grader.intake.files.reading import read_submission
from grader.intake.submission import SourceFile, Submission
from grader.languages.capabilities import outlines_of
from grader.languages.duplicate_files import plain_stem
from grader.languages.handed_in_files import named_in
from grader.languages.language import Language
from grader.languages.registry import LANGUAGES, files_in, frameworks, suffixes, suite_support
from grader.languages.suites import Course, Libraries
from grader.phrasing import counted, listed
from grader.reports.templating import render
from grader.reports.terminal import check_text, status_text
from grader.result import Result
from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits
from grader.suites.input_output_files import pairs_in
from grader.suites.listing import CLUTTER, LIBRARIES, LISTING, TESTS, Listing

MOST_FILES = 5000
MOST_MB = 200
TIME_MARGIN = 5
"""A student's work may take so many times as long as the model answer."""
LEAST_SECONDS = 4
"""A test's time includes what the framework spends on it."""
ROOMY = {"threads": 4096, "memory_mb": 2048, "disk_mb": 512}
_NOT_THE_COURSES = CLUTTER | {"build", "target", "node_modules", "venv", "gradle"}
_PROSE = (".md", ".pdf", ".docx", ".html", ".j2", ".toml", ".gradle", ".iml", ".jar", ".class", ".pyc")


@dataclass(frozen=True)
class Adopted:
    assignment: Assignment
    """As it was in its draft folder."""
    course: Course
    language: Language
    left_out: Mapping[str, str]
    starter: Result
    without_assertions: Sequence[str]


def adopt_course(folder: Path, tests: Path, solution: Path, libraries: Sequence[str], isolation: Isolation) -> Adopted:
    """It is finished and tried elsewhere first, so that any trouble leaves nothing half made."""
    refuse_unless_empty(folder)
    files, answers = _files(tests, solution), _files(solution, tests)
    language, sources = _model_answer(solution, answers)
    given = suite_support(language.name).libraries_named(libraries)
    if wrong := [one for one in given.packages if not is_package(one)]:
        raise UsageError(f"`{wrong[0]}` {NO_PACKAGE}")
    course = _course(language, files, sources, given, tests)
    others = {name: content for name, content in answers.items() if not name.endswith(tuple(suffixes(LANGUAGES)))}
    data = {name: content for name, content in others.items() if not name.endswith(_PROSE)}
    data = {name: content for name, content in data.items() if any(Path(name).name in one.text for one in sources)}
    course = replace(course, tests={**data, **course.tests})
    theirs = {Path(name).name for name in course.tests}
    handed_in = {name: others[name] for name in named_in(others, course.tests) if Path(name).name not in theirs}
    notes = [f"The tests name {name}, which lies with the model answer, so students hand it in." for name in handed_in]
    course = replace(course, notes=(*course.notes, *notes))
    with tempfile.TemporaryDirectory(prefix="gradewright-new-") as scratch:
        draft = Path(scratch, folder.resolve().name or "assignment")
        _write(draft, course, language, data, handed_in)
        adopted = _finished(draft, course, language, isolation)
        copy_contents(draft, folder, set())
    return adopted


def _files(folder: Path, other: Path) -> dict[str, bytes]:
    if folder.is_file():
        return {folder.name: folder.read_bytes()}
    if not folder.is_dir():
        raise UsageError(f"there is no folder {folder}. Check the path.")
    apart, found, size = other.resolve(), dict[str, bytes](), 0
    folders = [folder]
    for parent in folders:
        for path in sorted(parent.iterdir()):
            is_private = path.name.startswith(".") and not path.name.endswith((".ini", ".toml"))
            if is_private or path.name in _NOT_THE_COURSES or path.resolve() == apart:
                continue
            if path.is_dir() and not path.is_symlink():
                folders.append(path)
            elif path.is_file():
                if (size := size + path.stat().st_size) > MOST_MB << 20 or len(found) == MOST_FILES:
                    raise UsageError(
                        f"{folder} holds more than {MOST_FILES} files or {MOST_MB} MB. Name the folder of one exercise."
                    )
                found[path.relative_to(folder).as_posix()] = path.read_bytes()
    return found


def _model_answer(solution: Path, answers: Mapping[str, bytes]) -> tuple[Language, list[SourceFile]]:
    read = [file for file in read_submission(solution, suffixes(LANGUAGES)).files if file.path in answers]
    language = max(LANGUAGES.values(), key=lambda one: sum(len(file.text) for file in files_in(one, read)))
    if not (sources := files_in(language, read)):
        raise UsageError(f"{solution} holds no source file that we can read. Name the model answer's folder.")
    return language, sources


def _course(
    language: Language, files: dict[str, bytes], sources: list[SourceFile], libraries: Libraries, tests: Path
) -> Course:
    support = suite_support(language.name)
    texts = [SourceFile(name, content.decode(errors="replace")) for name, content in files.items()]
    pairs = [] if any(map(support.is_test, texts)) else pairs_in(files)
    # A lone output.txt may be the data of some other kind of test.
    course = None if any(len(pair.paths) > 1 for pair in pairs) else support.adopt(files, sources, libraries, tests)
    if not (course or pairs):
        raise UsageError(
            f"{tests} holds no tests for {language.title} that we recognise. "
            f"We know {', '.join(frameworks().values())}, and pairs of files such as 1.in and 1.out."
        )
    return course or replace(_pairs_course(language, files, sources), libraries=libraries)


def _pairs_course(language: Language, files: Mapping[str, bytes], sources: Sequence[SourceFile]) -> Course:
    outlines = outlines_of(language, sources)
    programs = [one for one in outlines if one.has_main] or outlines
    if len(programs) > 1:
        raise UsageError(f"{listed([one.file.path for one in programs])} are all programs. Leave only the one to run.")
    names = [declared.name for declared in programs[0].classes if declared.method("main")]
    main = names[0] if names else plain_stem(programs[0].file.path)
    starter = suite_support(language.name).emptied(programs[0].file, {main, "main"})
    cases = {name: content for name, content in files.items() if not name.endswith(tuple(suffixes(LANGUAGES)))}
    return Course("files", cases, tuple(sources), (starter,), {main: main})


def _write(
    draft: Path, course: Course, language: Language, data: Mapping[str, bytes], handed_in: Mapping[str, bytes]
) -> None:
    files = {f"{TESTS}/{name}": content for name, content in course.tests.items()}
    files |= {f"reference/{language.name}/solution/{one.path}": one.text.encode() for one in course.solution}
    files |= {f"starter/{language.name}/{one.path}": one.text.encode() for one in course.starter}
    files |= {f"starter/{language.name}/{name}": content for name, content in data.items()}
    files |= {f"reference/{language.name}/solution/{name}": content for name, content in handed_in.items()}
    files |= {f"{LIBRARIES}/{one.stem}{one.suffix.lower()}": one.read_bytes() for one in course.libraries.files}
    for name, content in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(content)


def _write_settings(draft: Path, course: Course, language: Language, limits: Mapping[str, int]) -> None:
    title = re.sub(r"[-_\s]+", " ", draft.name).strip().capitalize() or "Assignment"
    text = render("authoring/adopted.toml.j2", course=course, language=language, title=title, limits=limits)
    (draft / SETTINGS).write_text(text, encoding="utf-8", newline="\n")


def _list_tests(
    draft: Path, course: Course, language: Language, limits: dict[str, int], isolation: Isolation
) -> tuple[Course, Listing]:
    """The limits are set to what the model answer needs, and the framework to the one that the tests do."""
    try:
        found = find_tests(load_assignment(str(draft), listed=False), isolation)
    except ModelFails as error:
        if error.limit not in ROOMY or limits.get(error.limit) == ROOMY[error.limit]:
            raise
        _write_settings(draft, course, language, limits := {**limits, error.limit: ROOMY[error.limit]})
        return _list_tests(draft, course, language, limits, isolation)
    seconds = max(LEAST_SECONDS, math.ceil(TIME_MARGIN * found.slowest_seconds))
    course = replace(course, framework=found.listing.setup.framework, notes=(*course.notes, *found.notes))
    _write_settings(draft, course, language, {**limits, "cpu_seconds": seconds})
    (draft / LISTING).write_bytes(found.listing.to_json())
    return course, found.listing


def _finished(draft: Path, course: Course, language: Language, isolation: Isolation) -> Adopted:
    limits, by_files = {"cpu_seconds": LEAST_SECONDS, "memory_mb": 512}, course.framework == "files"
    if by_files and (needed := max(map(len, course.tests.values())) // 256) > Limits().output_kb:
        limits["output_kb"] = needed
    _write_settings(draft, course, language, limits)
    record_versions(load_assignment(str(draft), listed=False))
    course, listing = (course, None) if by_files else _list_tests(draft, course, language, limits, isolation)
    return tried(draft, course, isolation, listing.left_out if listing else {})


def tried(draft: Path, course: Course, isolation: Isolation, left_out: Mapping[str, str] | None = None) -> Adopted:
    """Grades the model answer, which must earn full marks, and the starter."""
    assignment = load_assignment(str(draft))
    language = LANGUAGES[assignment.languages[0]]
    with Engine(assignment, Options(isolation=isolation, seed=1)) as engine:
        _insist_on_full_marks(engine.grade(solution_of(assignment, language.name).submission))
        starter = engine.grade(Submission("starter", assignment.starters[language.name]))
    return Adopted(assignment, course, language, left_out or {}, starter, without_assertions(assignment))


def _insist_on_full_marks(result: Result) -> None:
    if result.status != "graded":
        raise UsageError(f"the model answer cannot be graded.\n{status_text(result)}")
    if failed := [check for check in result.checks if check.status != "passed"]:
        more = f", and {counted(len(failed) - 1, 'other')}" if len(failed) > 1 else ""
        said = check_text(msgspec.structs.replace(failed[0], replay=None), "")
        raise UsageError(
            f"the model answer fails {failed[0].id}{more}.\n{said}\nMend the test or the answer, and try again."
        )

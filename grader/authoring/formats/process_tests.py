"""Makes an assignment from tests that build and start the work themselves, and so can judge it in any language."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from grader.assignment.settings import NO_PACKAGE, is_package
from grader.authoring.course_folders import model_answer, read_folder
from grader.authoring.formats.course_format import Given
from grader.authoring.suite_import import recorded
from grader.errors import UsageError
from grader.intake.files.attachments import PROGRAM_MARKS
from grader.intake.files.encoding import decode
from grader.intake.submission import SourceFile
from grader.languages.capabilities import Suites
from grader.languages.language import Language
from grader.languages.registry import LANGUAGES, files_in, language_of_tests, suffixes, suite_support
from grader.languages.suites import BUILD_SCRIPT, SHARE_OF_THE_LIMIT, Course, Libraries

LEAST_SECONDS = 10
"""A test may compile the work, and wait for it more than once."""
_STARTS = re.compile(rb"\b(subprocess|os\.system|os\.popen|pexpect)\b")
_BUILDS = re.compile(rb"^(?:make|cc|gcc|g\+\+|clang\+*|javac)\b(?!.*/autograder).*", re.MULTILINE)
_HERE_ALREADY = ("pytest", "pip", "setuptools", "wheel", "unittest")
_FOR_PEOPLE = (".md", ".pdf", ".docx", ".png", ".jpg")


def write_course(
    draft: Path,
    given: Given,
    framework: str,
    tests: Mapping[str, bytes],
    answer: Mapping[str, bytes],
    packages: Iterable[str],
    stubs: Mapping[str, bytes],
    timeout: float = 0,
) -> Course:
    """`answer` is the student's part of the solution. `stubs` is what the course gives students, if that is known.

    `timeout` is the longest that the course allows a test, in seconds. Our own limit must not come first.
    """
    if wrong := [one for one in given.libraries if not is_package(one)]:
        raise UsageError(f"`{wrong[0]}` {NO_PACKAGE}")
    if not any(map(is_source, answer)):
        known = ", ".join(one.title for one in LANGUAGES.values())
        raise UsageError(
            f"{given.solution} holds no model answer beside the tests in a language that we know: {known}."
        )
    language, sources = model_answer(given.solution, answer)
    stubs = course_files(given.starter) if given.starter else stubs
    stubs = {path: data for path, data in stubs.items() if path in answer or not is_about_tests(path)}
    offered = files_in(language, [SourceFile(path, decode(data).text) for path, data in stubs.items()])
    named = [file for file in sources if any(Path(file.path).stem.encode() in data for data in tests.values())]
    lacking = [_emptied(file, tests, language) for file in named or sources if file.path not in stubs]
    course = Course(
        framework,
        tests,
        tuple(sources),
        (*offered, *lacking),
        layout={re.sub(r"\W", "_", Path(file.path).stem): file.path for file in sources},
        supplied=tuple(one.path for one in offered if one.path in tests and one.path not in answer),
        libraries=Libraries(tuple(dict.fromkeys([*packages, *given.libraries]))),
        starter_data={path: data for path, data in stubs.items() if Path(path).name.lower() == "makefile"},
        handed_in={path: data for path, data in answer.items() if not files_in(language, [SourceFile(path, "")])},
    )
    if timeout > 60:
        note = f"The course allows a test {timeout:g} s, and an endless loop takes all of that."
        course = replace(course, notes=(f"{note} To allow less, lower cpu_seconds.",))
    seconds = max(LEAST_SECONDS, math.ceil(timeout / SHARE_OF_THE_LIMIT))
    return recorded(draft, course, language, given.isolation, seconds)[0]


def course_files(folder: Path, *apart: Path) -> dict[str, bytes]:
    """Without what was built from them, which a test would run in place of the student's program."""
    return {path: data for path, data in read_folder(folder, apart).items() if not data.startswith(PROGRAM_MARKS)}


def required(requirements: bytes) -> list[str]:
    """The packages in a list such as requirements.txt, but for those that every suite has."""
    names = [re.split("[#;]", line)[0].strip() for line in decode(requirements).text.splitlines()]
    return [one for one in names if is_package(one) and re.split(r"[^\w.-]", one)[0].lower() not in _HERE_ALREADY]


def is_source(path: str) -> bool:
    return path.endswith(tuple(suffixes(LANGUAGES)))


def is_about_tests(path: str) -> bool:
    return bool(re.search(r"(?<![a-z])(conf|unit|py|doc)?test|Test|(?<![a-z])grad(e|ing)r?/|autograd", path))


def is_for_people(path: str, tests: Iterable[bytes]) -> bool:
    """A report or a picture that no test names, and that may give the answer away."""
    return path.lower().endswith(_FOR_PEOPLE) and not any(Path(path).name.encode() in data for data in tests)


def _emptied(file: SourceFile, tests: Mapping[str, bytes], language: Language) -> SourceFile:
    """One of which the tests bring their own copy is no secret."""
    if any(data.decode(errors="replace").split() == file.text.split() for data in tests.values()):
        return file
    if isinstance(language, Suites):
        words = {word for data in tests.values() for word in re.findall(r"\w+", data.decode(errors="replace"))}
        try:
            return language.suite_support().emptied(file, {"main", *words})
        except UsageError:  # It cannot be parsed. Whether that matters is for the tests to say.
            return SourceFile(file.path, "")
    return SourceFile(file.path, "/* Write your code here. */\n")


def start_another_language(given: Given) -> bool:
    """Whether these are tests that start a model answer in another language than their own."""
    if not (given.tests.exists() and given.solution.exists()):
        return False
    own = language_of_tests("pytest", "")
    files, support = course_files(given.tests), suite_support(own)
    tests = [data for path, data in files.items() if support.is_test(SourceFile(path, data.decode(errors="replace")))]
    if not tests or not any(_STARTS.search(data) for path, data in files.items() if is_source(path)):
        return False
    answer = [path for path in course_files(given.solution) if is_source(path) and not is_about_tests(path)]
    return not all(path.endswith(LANGUAGES[own].suffixes) for path in answer)


def write(draft: Path, given: Given) -> Course:
    """Gradescope's script builds the work before it runs the tests, so its commands for that are kept."""
    own, folder, top = (
        LANGUAGES[language_of_tests("pytest", "")].suffixes,
        given.tests.resolve(),
        given.solution.resolve(),
    )
    files, answer = course_files(given.tests, given.solution), course_files(given.solution, given.tests)
    answer = {path: data for path, data in answer.items() if not (is_about_tests(path) or path.endswith(own))}
    work = {path: data for path, data in answer.items() if is_source(path)}
    if top in folder.parents and folder.is_dir():
        files = {f"{folder.relative_to(top).as_posix()}/{path}": data for path, data in files.items()}
    tests = {path: data for path, data in (answer | files).items() if path not in work}
    tests = {path: data for path, data in tests.items() if not is_for_people(path, tests.values())}
    beside = folder.parent / "run_autograder"
    script = tests.get(beside.name) or (beside.read_bytes() if beside.is_file() else b"")
    if BUILD_SCRIPT not in tests and (builds := _BUILDS.findall(script)):
        tests[BUILD_SCRIPT] = b"\n".join(builds) + b"\n"
    stubs = {path: data for path, data in files.items() if work.get(path) != data}
    scripts = b"".join(data for path, data in tests.items() if path.endswith(own))
    framework = "unittest" if b"unittest" in scripts and b"pytest" not in scripts else "pytest"
    return write_course(draft, given, framework, tests, work, required(tests.get("requirements.txt", b"")), stubs)

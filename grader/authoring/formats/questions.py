"""Writes an assignment from the questions of ok, otter or nbgrader. Their tests become a file that pytest runs."""

import math
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from pathlib import Path, PurePosixPath

import tomli_w

from grader.assignment.loading import SETTINGS, load_assignment
from grader.assignment.settings import NO_PACKAGE, is_package
from grader.assignment.suite_checks import slug
from grader.authoring.formats.course_format import Given
from grader.authoring.suite_discovery import ModelFails, find_tests, record_versions
from grader.authoring.suite_import import TIME_MARGIN, imported_packages, with_imported_packages
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.capabilities import outlines_of
from grader.languages.registry import LANGUAGES, suite_support
from grader.languages.suites import NOTEBOOK_TOOLS, Course
from grader.phrasing import counted, listed
from grader.reports.templating import render
from grader.result import tidy
from grader.suites.listing import LISTING, TESTS, Listing

LANGUAGE = "python"
_HIDDEN = "__hidden"


@dataclass(frozen=True)
class Test:
    question: str
    title: str
    points: float
    calls: Sequence[str]
    """Its lines of Python, as `call` makes them."""
    visible: Sequence[str]
    """What students may see of those. If that is less, the test is hidden, and this part is a test for no points."""
    hint: str = ""


@dataclass
class Sheet:
    """The questions of one notebook, or of a project."""

    name: str
    options: dict[str, object] = field(default_factory=dict)
    """For the `Work` that its tests call."""
    tests: list[Test] = field(default_factory=list)
    manual: list[tuple[str, float]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    if_the_model_fails: str = ""


@dataclass(frozen=True)
class Files:
    solution: Mapping[str, str]
    starter: Mapping[str, str]
    needed: Mapping[str, bytes]
    """What the tests and the model answer use."""
    given: Mapping[str, bytes]
    """What lies beside the starter."""


def call(method: str, text: str, **more: str) -> str:
    arguments = [literal(text), *(f"{name}={literal(value)}" for name, value in more.items() if value.strip())]
    return f"work.{method}({', '.join(arguments)})"


def literal(value: object) -> str:
    """Python for the value, with code spelt so that an instructor can edit it."""
    if isinstance(value, dict):
        return "{\n" + "".join(f"    {key!r}: {literal(one)},\n" for key, one in value.items()) + "}"
    if isinstance(value, str) and "\n" in value.strip() and value.replace("\n", "").isprintable():
        quotes = "'''" if '"""' in value else '"""'
        if quotes not in value:
            return f"r{quotes}\n{value.strip(chr(10))}\n{quotes}"
    return repr(value)


def rounded(shares: Sequence[float]) -> list[float]:
    """To two decimals each, with the sum that they had."""
    return [
        tidy(after - before) for before, after in pairwise(round(one, 2) for one in accumulate(shares, initial=0.0))
    ]


def named_by(texts: Sequence[str], files: Mapping[str, bytes], apart: str = "") -> dict[str, bytes]:
    """The files that the texts name or import, and so on. A folder stands for its files, but for those in `apart`."""
    text, found = "\n".join(texts), dict[str, bytes]()
    while more := {path: data for path, data in files.items() if path not in found and is_named(path, text, apart)}:
        found |= more
        text += "".join(data.decode(errors="replace") for path, data in more.items() if path.endswith(".py"))
    return found


def is_named(path: str, text: str, apart: str = "") -> bool:
    file, top = PurePosixPath(path), path.partition("/")[0].removesuffix(".py")
    if re.search(rf"(?<![\w.-]){re.escape(file.name)}(?!\w)", text) and file.suffix:
        return True
    imported = re.search(rf"\b(?:from|import)\s+(?:[\w., ]*, *)?{re.escape(top)}\b", text)
    in_folder = re.search(rf"""["'/(]{re.escape(top)}["'/]""", text)
    return bool((imported and file.suffix in (".py", "")) or (in_folder and not (file.suffix and file.name in apart)))


def write_questions(
    draft: Path, given: Given, tool: str, seconds: int, sheets: Sequence[Sheet], files: Files
) -> Course:
    """`seconds` is the least time limit, so that no work which the tool would wait for is cut off."""
    if not any(sheet.tests for sheet in sheets):
        raise UsageError(f"{given.tests} has no question that {tool} marks by itself, so there is no test to run.")
    libraries = suite_support(LANGUAGE).libraries_named(given.libraries)
    if wrong := [one for one in libraries.packages if not is_package(one)]:
        raise UsageError(f"`{wrong[0]}` {NO_PACKAGE}")
    tests, rules, ids = {**files.needed, "pytest.ini": b"[pytest]\npython_files = questions*.py\n"}, [], set[str]()
    for sheet in (one for one in sheets if one.tests):
        functions = _functions(sheet, ids, f"{sheet.name}: " * (len(sheets) > 1))
        rules += [{"match": one["name"], "hint": one["hint"]} for one in functions if one["hint"]]
        options = {name: literal(value) for name, value in sheet.options.items() if value}
        name = "questions" + f"_{slug(sheet.name, ()).replace('-', '_')}" * (len(sheets) > 1)
        tests[f"{name}.py"] = render("authoring/questions.py.j2", tool=tool, options=options, tests=functions).encode()
    if any(name.endswith(_HIDDEN) for name in ids):
        rules.append({"match": f"*{_HIDDEN}", "title": "{title} (hidden)"})
    solution, starter = (tuple(SourceFile(*one) for one in texts.items()) for texts in (files.solution, files.starter))
    layout = {PurePosixPath(path).stem: PurePosixPath(path).stem for path in files.solution}
    supplied = tuple(path for path in files.given if path.endswith(".py") and path in files.needed)
    course = Course(tool, tests, solution, starter, layout, supplied, libraries)
    course = with_imported_packages(course, LANGUAGES[LANGUAGE])
    _write_files(draft, course, files.given)
    try:
        listing = _record(draft, course, given, seconds)
    except ModelFails as error:
        advice = [one.if_the_model_fails for one in sheets if one.if_the_model_fails]
        raise UsageError(" ".join([str(error), *advice, *_missing_package_notes(draft, course)])) from None
    manual = _manual_items(sheets, {one.id for one in listing.tests})
    with (draft / SETTINGS).open("a", encoding="utf-8", newline="\n") as settings:
        for table, row in [*(("manual", row) for row in manual), *(("tests", rule) for rule in rules)]:
            settings.write(f"\n[[{table}]]\n{tomli_w.dumps(row)}")
    notes = [f"The rubric has {counted(len(manual), 'question')} to mark by hand."] * bool(manual)
    notes += _missing_package_notes(draft, course)
    return replace(course, notes=(*notes, *(note for sheet in sheets for note in sheet.notes)))


def _missing_package_notes(draft: Path, course: Course) -> list[str]:
    """A notebook goes on past a missing package, so the model answer may pass, or fail far from the cause."""
    libraries = load_assignment(str(draft), listed=False).libraries
    known = {part.removesuffix(".py") for path in (*course.tests, *course.layout) for part in path.split("/")}
    known |= {*sys.stdlib_module_names, *NOTEBOOK_TOOLS, *(re.split(r"\W", one)[0] for one in libraries.versions)}
    known |= imported_packages(course, LANGUAGES[LANGUAGE]).keys()
    imports = {name for one in outlines_of(LANGUAGES[LANGUAGE], course.solution) for name in one.imports}
    if not (names := sorted({name.partition(".")[0] for name in imports} - known - {""})):
        return []
    return [f"The model answer imports {listed(names)}, which students can use only if a --library provides it."]


def _write_files(draft: Path, course: Course, given: Mapping[str, bytes]) -> None:
    parts = {
        TESTS: course.tests,
        f"starter/{LANGUAGE}": {**given, **{one.path: one.text.encode() for one in course.starter}},
        f"reference/{LANGUAGE}/solution": {one.path: one.text.encode() for one in course.solution},
    }
    for path, data in ((draft / folder / name, data) for folder, part in parts.items() for name, data in part.items()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _record(draft: Path, course: Course, given: Given, seconds: int) -> Listing:
    """Writes the settings, and the list of the tests as they go on the model answer."""
    title = re.sub(r"[-_\s]+", " ", draft.name).strip().capitalize() or "Assignment"
    settings = {"title": title, "languages": [LANGUAGE], "classes": [*course.layout], "suite": "pytest"}
    more = {"libraries": course.libraries.packages, "supplied": course.supplied and {LANGUAGE: course.supplied}}

    def write_settings(limit: int) -> None:
        limits = {"cpu_seconds": limit, "total_cpu_seconds": 6 * limit, "memory_mb": 1024}
        text = tomli_w.dumps({**settings, **{key: value for key, value in more.items() if value}, "limits": limits})
        (draft / SETTINGS).write_text(text, encoding="utf-8", newline="\n")

    write_settings(seconds)
    record_versions(load_assignment(str(draft), listed=False))
    found = find_tests(load_assignment(str(draft), listed=False), given.isolation)
    write_settings(max(seconds, math.ceil(TIME_MARGIN * found.slowest_seconds)))
    (draft / LISTING).write_bytes(found.listing.to_json())
    return found.listing


def _functions(sheet: Sheet, taken: set[str], prefix: str) -> list[dict[str, object]]:
    functions: list[dict[str, object]] = []
    for test in sheet.tests:
        taken.add(words := slug(re.sub(r"[^ -~]", "", prefix + test.title), taken))
        name, title = f"test_{words.replace('-', '_')}", prefix + test.title
        visible: dict[str, object] = {"name": name, "title": title, "question": test.question}
        visible |= {"points": tidy(test.points)}
        visible |= {"calls": test.visible, "hint": test.hint, "hidden": False, "part_of": ""}
        if test.calls != test.visible:
            taken.add(name + _HIDDEN)
            functions.append({**visible, "name": name + _HIDDEN, "calls": test.calls, "hint": "", "hidden": True})
            visible |= {"points": 0, "part_of": name + _HIDDEN, "title": f"{title}, the visible part"}
        functions += [visible] * bool(test.visible)
    return functions


def _manual_items(sheets: Sequence[Sheet], taken: set[str]) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for sheet in sheets:
        for name, points in sheet.manual:
            title = f"{sheet.name}: " * (len(sheets) > 1) + name
            taken.add(own := slug(title, taken))
            rows.append({"id": own, "title": title, "points": tidy(points)})
    return rows

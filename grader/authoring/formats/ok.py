"""ok: a `.ok` file that names the student's files, and the files and docstrings that hold the tests."""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from textwrap import dedent
from typing import Any

from grader.assignment.importing import read_text
from grader.authoring.course_folders import read_folder
from grader.authoring.formats.course_format import Given
from grader.authoring.formats.course_notebooks import (
    SUFFIX,
    Cell,
    counterpart,
    notebook_files,
    notebook_text,
    place_of_tests,
    read_cells,
)
from grader.authoring.formats.otter import without_solutions
from grader.authoring.formats.questions import LANGUAGE, Files, Sheet, Test, call, named_by, rounded, write_questions
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.registry import suite_support
from grader.languages.suites import Course
from grader.phrasing import listed

SECONDS = 10
_ONLY_UNLOCKED = ("concept", "wwpp")
"""The kinds of suite that run no code. A student passes them by answering ok's questions."""
_CLIENT_LINE = re.compile(r"(?:from client\.api\b|ok = Notebook\(|(?:_ = \[?)?ok\.\w+\().*\n?", re.MULTILINE)
_GRADES = re.compile(r"""^(?:_ = )?ok\.grade\(["'](.+?)["']""", re.MULTILINE)
Question = dict[str, Any]


def recognises(tests: Path) -> bool:
    return bool(_settings_files(tests))


def write(draft: Path, given: Given) -> Course:
    file, *others = _settings_files(given.tests)
    if others:
        raise UsageError(f"{given.tests} holds more than one .ok file. Name one, such as {file}.")
    try:
        settings = json.loads(file.read_bytes())
        sources = [PurePosixPath(one).as_posix() for one in settings["src"]]
        if strange := [one for one in sources if not one.endswith((".py", SUFFIX)) or one.startswith(("/", ".."))]:
            raise UsageError(
                f"{file} asks students for {strange[0]}, and we run ok's tests only on Python in its folder."
            )
        questions, used = _questions(file.parent, settings["tests"])
        sheet = _sheet(file, questions, settings.get("default_tests") or list(questions))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UsageError(f"{file} or a test that it names is not as ok would have it ({error!r}).") from None
    tests = ["\n".join(line for test in sheet.tests for line in getattr(test, part)) for part in ("calls", "visible")]
    if notebooks := [one for one in sources if one.endswith(SUFFIX)]:
        sheet.options["notebook"] = PurePosixPath(notebooks[0]).stem
        files = _notebook_files(given, file.parent / notebooks[0], tests[0], sheet)
    else:
        others_files = {
            path: data
            for path, data in read_folder(file.parent, [given.solution, *filter(None, [given.starter])]).items()
            if path not in {*used, *sources}
        }
        files = _project_files(given, file.parent, sources, others_files, tests, sheet)
    return write_questions(draft, given, "ok", SECONDS, [sheet], files)


def _settings_files(tests: Path) -> list[Path]:
    """A notebook stands for its folder where a .ok file there names it."""
    folder = tests if tests.is_dir() else tests.parent
    found = [one for one in sorted(folder.glob("[!.]*.ok")) if one.is_file() and b'"tests"' in one.read_bytes()]
    named = f'"{tests.name}"'.encode()
    return [one for one in found if tests in (folder, one) or (tests.suffix == SUFFIX and named in one.read_bytes())]


def _questions(folder: Path, patterns: Mapping[str, str]) -> tuple[dict[str, Question], set[str]]:
    """The questions by ok's names for them, and the files that hold nothing else."""
    questions, used = dict[str, Question](), set[str]()
    for pattern, kind in patterns.items():
        pattern, _, only = pattern.partition(":")
        for path in (one for one in sorted(folder.glob(pattern)) if read_text(one).strip()):
            name = path.relative_to(folder).as_posix()
            if kind not in ("doctest", "ok_test"):
                raise UsageError(f"{path} holds tests of ok's kind `{kind}`, and we run only those in Python.")
            try:
                tree = ast.parse(read_text(path))
                if kind == "doctest":
                    setup = f">>> from {name.removesuffix('.py').replace('/', '.')} import *"
                    for function, code in _doctests(tree, ""):
                        suite = {"type": "doctest", "setup": setup, "cases": [{"code": code}]}
                        questions |= {function: {"points": 1, "suites": [suite]}} if only in ("", function) else {}
                else:
                    assigned = [one for one in tree.body if isinstance(one, ast.Assign)]
                    value = [one.value for one in assigned if ast.unparse(one.targets[0]) == "test"][-1]
                    questions[path.stem] = ast.literal_eval(value)
                    used.add(name)
            except (SyntaxError, ValueError, IndexError):
                what = "Python" if kind == "doctest" else "a `test = {...}` of plain values. It may be encrypted"
                raise UsageError(f"{path} cannot be read as {what}.") from None
    return questions, used


def _doctests(node: Any, prefix: str) -> Iterator[tuple[str, str]]:
    """ok keeps the lines from a prompt to the next empty line, but for those that end in three dots."""
    for inner in (one for one in node.body if isinstance(one, ast.FunctionDef | ast.ClassDef)):
        lines, margin = [], None
        for line in (ast.get_docstring(inner, clean=False) or "").split("\n"):
            if line.lstrip().startswith((">>> ", "... ")):
                margin = len(line) - len(line.lstrip()) if margin is None else margin
                lines.append(line.lstrip())
            elif not line.strip():
                margin = None
            elif margin is not None and not line.endswith("..."):
                lines.append(line[margin:])
        if lines:
            yield prefix + inner.name, "\n".join(lines)
        if isinstance(inner, ast.ClassDef):
            yield from _doctests(inner, f"{prefix}{inner.name}.")


def _sheet(file: Path, questions: Mapping[str, Question], chosen: Sequence[str]) -> Sheet:
    sheet, unscored = Sheet(file.stem), []
    for name in chosen:
        if name not in questions:
            raise UsageError(
                f"{file} lists the test {name}, which is neither a file of tests nor a docstring with examples."
            )
        question, title = questions[name], questions[name].get("name") or name
        title = name if title == "Question" else title
        suites = [one for one in question["suites"] if one.get("scored", one["type"] not in _ONLY_UNLOCKED)]
        unscored += [name] * (len(suites) < len(question["suites"]))
        shares = rounded([question.get("points", 1) / len(suites) for _ in suites])
        for number, (suite, points) in enumerate(zip(suites, shares, strict=True), 1):
            part = title + f", suite {number}" * (len(suites) > 1)
            if suite["type"] in _ONLY_UNLOCKED:
                sheet.manual += [(part, points)] * bool(points)
                continue
            if suite["type"] != "doctest":
                raise UsageError(f"the test {name} is of ok's kind `{suite['type']}`, and we run only those in Python.")
            if any(case.get("locked") for case in suite["cases"]):
                raise UsageError(
                    f"the test {name} is locked, so it holds only hashes of its answers. Give the unlocked tests."
                )
            around = {key: dedent(suite.get(key, "")) for key in ("setup", "teardown")}
            calls = [
                (call("assert_ok_case", dedent(case["code"]), **around), case.get("hidden")) for case in suite["cases"]
            ]
            visible = [line for line, hidden in calls if not hidden]
            whole = [line for line, _ in calls] or [call("assert_ok_case", "")]
            sheet.tests.append(Test(name, part, points, whole, visible if calls else whole))
    if unscored:
        sheet.notes.append(f"Suites that ok does not score are left out, in {listed(unscored)}.")
    if optional := [name for name in questions if name not in chosen]:
        sheet.notes.append(f"ok scores only its default_tests, so we left out {listed(optional)}.")
    return sheet


def _project_files(
    given: Given, folder: Path, sources: Sequence[str], others: Mapping[str, bytes], tests: Sequence[str], sheet: Sheet
) -> Files:
    """`tests` are the text of all the tests, and that of the visible ones."""
    solution, starter, is_handout = {}, {}, False
    for name in sources:
        own = given.solution if given.solution.suffix == ".py" and len(sources) == 1 else _folder(given.solution) / name
        if not own.is_file():
            raise UsageError(
                f"the model answer has no {name}, which ok asks students for. Name the folder that holds it."
            )
        solution[name], stub = read_text(own), (given.starter or folder) / name
        starter[name] = read_text(stub) if stub.is_file() else solution[name]
        is_handout |= starter[name] != solution[name]
    if not is_handout:
        sheet.notes.append("The starter is only an outline of the model answer. Give your own with --starter.")
        words = set(re.findall(r"\w+", tests[1]))
        starter = {
            name: suite_support(LANGUAGE).emptied(SourceFile(name, text), words).text for name, text in solution.items()
        }
    others = {path: data for path, data in others.items() if path != "ok" and not path.endswith(".ok")}
    beside = read_folder(given.starter) if given.starter else others if is_handout else {}
    beside = {path: data for path, data in beside.items() if path in others or path.endswith(".py")}
    beside |= named_by([tests[1], *solution.values()], others, apart=tests[0])
    beside = {path: data for path, data in beside.items() if path not in sources and not path.startswith("tests/")}
    return Files(solution, starter, named_by([tests[0], *solution.values()], others), beside)


def _folder(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _notebook_files(given: Given, path: Path, tests: str, sheet: Sheet) -> Files:
    """Where the course's notebook is the model answer and does not mark its solutions, only its outline is kept."""
    solution = counterpart(_folder(given.solution) if given.solution.suffix == ".ok" else given.solution, path.name, 1)
    model = read_cells(solution)
    starter = [
        without_solutions(one) if one.kind == "code" else one for one in (read_cells(path) if path.is_file() else model)
    ]
    is_solved = [one.text for one in starter] == [one.text for one in model]
    starter = [part for cell in starter for part in _without_client(cell)]
    if is_solved and not given.starter:
        text = (
            suite_support(LANGUAGE)
            .emptied(SourceFile(path.name, notebook_text(starter)), set(re.findall(r"\w+", tests)))
            .text
        )
        emptied = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
        starter = [
            one if "otter" in one.metadata else replace(one, text=new)
            for one, new in zip(starter, emptied, strict=True)
        ]
        sheet.notes.append(
            f"{path.name} marks no solutions, so the starter keeps its text and only an outline of its code."
        )
    return notebook_files(replace(given, solution=solution), {path: (model, starter)}, tests)


def _without_client(cell: Cell) -> Iterator[Cell]:
    """Students need no ok, and a cell of ours holds the place of each question."""
    lines = cell.text.split("\n")
    kept = [line for line in lines if cell.kind != "code" or not _CLIENT_LINE.match(line)]
    if kept == lines or any(line.strip() and not line.startswith("#") for line in kept):
        yield replace(cell, text="\n".join(kept))
    if cell.kind == "code" and (questions := _GRADES.findall(cell.text)):
        yield place_of_tests(*questions)

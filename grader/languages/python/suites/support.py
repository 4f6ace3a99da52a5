"""Python's libraries and test suites, as the rest of the grader sees them."""

import importlib.metadata
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, cast

from msgspec.structs import replace as copied

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.expected_paths import at_expected_paths
from grader.languages.language import Build, BuildRequest
from grader.languages.python.build.compiler import Compiled, compile_module
from grader.languages.python.build.layout import file_of
from grader.languages.python.build.outlines import outlines as outlines_of
from grader.languages.python.build.selection import module_name, starter_root
from grader.languages.python.build.toolchain import PythonToolchain
from grader.languages.python.source.starter import emptied
from grader.languages.python.source.suite_file_parts import path_of_test, without_examples
from grader.languages.python.suites import libraries as packages
from grader.languages.python.suites.assertion_detection import asserts
from grader.languages.python.suites.classroom_file import definitions, without
from grader.languages.python.suites.course_files import (
    adopt,
    default_visibility,
    doctests_in,
    is_test,
    layout_of,
    module_of,
    text_of,
    uses_framework,
)
from grader.languages.python.suites.known_packages import imported_packages
from grader.languages.python.suites.lazy_annotations import with_early_annotations_quoted
from grader.languages.python.suites.plain_run_output import read_report
from grader.languages.python.suites.process_suites import TOOLS, built_by_tests, starting_programs
from grader.languages.python.suites.system_needs import needs_of
from grader.languages.suites import (
    NOTEBOOK_TOOLS,
    PLANTED,
    Libraries,
    PlainReport,
    RunPlainly,
    SuiteBuild,
    SuiteRequest,
    Wording,
)
from grader.languages.working_folder import laid_out
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.source.outline import Outline, imports_any

__all__ = [
    "WORDING",
    "adopt",
    "asserts",
    "borrowed",
    "definitions",
    "draws",
    "emptied",
    "equip",
    "framework_advice",
    "helps_tests",
    "imported_packages",
    "is_test",
    "layout_of",
    "libraries_named",
    "offered",
    "oldest_python",
    "path_of_test",
    "uses_framework",
    "versions",
    "without",
    "without_examples",
]

_PLANTED_FILE = "test_totals_agree.py"
_PLANTED = f"""import unittest

def test_{PLANTED}():
    assert sum([1, 2]) == 4

class Test{PLANTED}(unittest.TestCase):
    def test_it(self):
        self.assertEqual(sum([1, 2]), 4)
"""
_NEVER_THE_STUDENTS = frozenset({"conftest", "pytest", "_pytest", "pluggy", "unittest", "doctest", "sitecustomize"})
_SUBMISSION = ".submission"
"""The folder that stands for Gradescope's /autograder/submission."""
WORDING = Wording(
    unsteady=(
        (re.compile(r"(?<= at )0x[0-9a-fA-F]+"), "..."),
        (re.compile(r"(?<![\w/])/[\w./-]{0,200}gradewright-scratch-\w+(/tmp\w{8}/[\w-]+)?/?"), ""),
    )
)
versions = packages.recorded_versions
oldest_python = packages.oldest_python


class EquippedPython(PythonToolchain):
    def __init__(self, libraries: Libraries) -> None:
        super().__init__()
        self.shares_suite_host = super().host_command(Limits()).forks
        self._folder = packages.environment(libraries)

    def build(self, files: Sequence[SourceFile], request: BuildRequest) -> Build:
        build = super().build(files, request)
        imports = [
            name
            for outline in (*outlines_of(build.sources), *outlines_of(request.supplied))
            for name in outline.imports
        ]
        payload: dict[str, Any] = {**build.payload, "libraries": packages.offered(self._folder, imports)}
        own = {"", *payload["modules"], *payload["aliases"], *payload["packages"], *sys.stdlib_module_names}
        own |= NOTEBOOK_TOOLS
        unknown = not all(map(self._is_library, {name.partition(".")[0] for name in imports} - own))
        return replace(build, payload=payload, has_unknown_import=unknown)

    def host_command(self, limits: Limits) -> HostCommand:
        command = super().host_command(limits)
        return replace(command, readable=(*command.readable, *filter(None, [self._folder])))

    def suite_command(self, limits: Limits) -> HostCommand:
        command = self.host_command(limits)
        argv = tuple(word.replace("gradewright_host.main", "gradewright_host.suites.main") for word in command.argv)
        return replace(command, argv=argv, readable=(*command.readable, packages.framework()), fork_servers=None)

    def build_suite(self, asked: SuiteRequest) -> SuiteBuild:
        course = {path: SourceFile(path, text_of(data)) for path, data in asked.files.items() if path.endswith(".py")}
        work, files = (
            ({}, built_by_tests(asked, _SUBMISSION)) if asked.setup.builds_work else self._working_folder(asked)
        )
        framework = asked.setup.framework or "pytest"
        examples = doctests_in(asked.files) if framework == "doctest" else {}
        tests = list(dict.fromkeys(key.partition("::")[0] for key in asked.recorded))
        tests = tests or sorted(examples or (path for path, file in course.items() if is_test(file)))
        if framework == "doctest" and not examples and not any(one.endswith(".py") for one in tests):
            tests = sorted(path for path, file in course.items() if is_test(file))  # A hook has renamed them all.
        drawing = [one.file for one in outlines_of(asked.work.sources if work else ()) if draws([one])]
        origins = {file.path if getattr(file, "cells", ()) else path: file for path, file in work.items()}
        payload = {
            "forks": self.shares_suite_host,
            "framework": framework,
            "libraries": packages.offered(self._folder, None, packages.framework()),
        }
        plan = {
            "framework": framework,
            "options": asked.setup.options,
            "work": list(origins),
            "sources": list(course),
            "tests": [*(path for path in tests if path in files), _PLANTED_FILE],
            "planted": _PLANTED_FILE,
            "doctests": examples,
            "unguarded": dict(_modules_that_may_ask(work, asked.request.level)),
            "switch_on": asked.switch_on,
            "programs": list({file: path for path, file in work.items() if file in drawing}.values()),
            "submission": _SUBMISSION if any(path.startswith(_SUBMISSION) for path in files) else "",
            "visibility": default_visibility(course.values()),
            "suspects": [word for word in ("__eq__", "mock") if any(word in one.text for one in work.values())],
        }
        build = replace(asked.work, payload=payload, files={**files, _PLANTED_FILE: _PLANTED.encode()}, origins=origins)
        built = SuiteBuild(
            build, plan, course | {path: SourceFile(path, "") for path in examples if path not in course}
        )
        if not asked.setup.starts_programs:
            return built
        folders = [*filter(None, [self._folder]), packages.framework()]
        return starting_programs(built, asked, self.suite_command(asked.limits), folders)

    def run_plainly(self, asked: SuiteRequest, limits: Limits, run: RunPlainly) -> PlainReport:
        if asked.setup.builds_work:
            needs = needs_of({one.file.path: one.file.text for one in asked.outlines}, asked.files.values())
            asked = replace(asked, setup=copied(asked.setup, needs=needs))
        built, framework = self.build_suite(asked), asked.setup.framework
        if framework in TOOLS:
            return PlainReport(asked.setup, None)
        command = built.command or self.suite_command(limits)
        argv = tuple(word.replace("suites.main", "suites.plain") for word in command.argv)
        # pytest looks for settings in the folders above too, unless it finds some. These are the last that it takes.
        files = {"setup.cfg": b"[tool:pytest]\n", **built.build.files}
        del files[_PLANTED_FILE]
        tops = {path.partition("/")[0] if "/" in path else "" for path in asked.files}
        plan = {
            **built.plan,
            "tests": [path for path in cast(list[str], built.plan["tests"]) if path in files],
            "start": [top for top in tops if top and len(tops) == 1],
            "libraries": packages.offered(self._folder, (), packages.framework()),
        }
        events = run(replace(command, argv=argv, forks=False), files, plan)
        for other in (event["framework"] for event in events if event["event"] == "instead"):
            return self.run_plainly(replace(asked, setup=copied(asked.setup, framework=other)), limits, run)
        starts = any(event["event"] == "starts" for event in events)
        if starts and not _all_pass(events):
            return self.run_plainly(replace(asked, setup=copied(asked.setup, starts_programs=True)), limits, run)
        return read_report(events, asked.setup, asked.files)

    def _working_folder(self, asked: SuiteRequest) -> tuple[dict[str, SourceFile], dict[str, bytes]]:
        """The work's modules by their paths, and all the files. None of the work's takes the place of the course's."""
        work = dict(_placed(asked))
        sources = {one.file.path: one.file for one in asked.outlines}
        expected = dict(at_expected_paths(asked.setup.handed_in, sources | work))
        work = {path: file for path, file in expected.items() if path.endswith(".py")} | work
        work = {path: file for path, file in work.items() if path not in asked.files and self._may_be_work(path)}
        own = [(path, _importable(file, asked.request.level)) for path, file in work.items()]
        own += [(path, _as_saved(file)) for path, file in expected.items() if path not in work]
        own += [*at_expected_paths(asked.setup.handed_in, asked.request.data), *asked.work.files.items()]
        # A stray __init__.py would change the names under which the tests are imported.
        packages_of_tests = {f"{path.rpartition('/')[0]}/__init__.py".lstrip("/") for path in ("", *asked.files)}
        harmless = [
            (path, data)
            for path, data in own
            if path in work or not path.endswith(".py") or (self._may_be_work(path) and path not in packages_of_tests)
        ]
        if any(b"autograder_utils.files" in data or b"check_submitted_files" in data for data in asked.files.values()):
            harmless += [(f"{_SUBMISSION}/{path}", data) for path, data in own]
        return work, laid_out([*asked.files.items(), *harmless]) | dict(own[: len(work)]) | dict(asked.files)

    def _may_be_work(self, path: str) -> bool:
        top = module_of(path).partition(".")[0]
        return not (self._is_library(top) or top in _NEVER_THE_STUDENTS or PurePosixPath(path).stem == "conftest")

    def _is_library(self, top: str) -> bool:
        return self._folder is not None and any((self._folder / name).exists() for name in (top, f"{top}.py"))


def equip(libraries: Libraries) -> EquippedPython:
    return EquippedPython(libraries)


def offered(libraries: Libraries) -> list[str]:
    return [re.split(r"[^\w.-]", name)[0] for name in libraries.packages]


def borrowed(tests: Collection[str], held: Sequence[Path]) -> list[Path]:
    return []


def libraries_named(given: Sequence[str]) -> Libraries:
    if wrong := [one for one in given if one.lower().endswith(".jar") or ("/" in one and Path(one).is_dir())]:
        raise UsageError(f"{wrong[0]} is no library for Python. Give Python packages by name.")
    return Libraries(tuple(given))


def helps_tests(file: SourceFile) -> bool:
    """A conftest.py does, and so may any module that it imports."""
    stem = PurePosixPath(file.path).stem
    stray = stem in (*sys.stdlib_module_names, *_NEVER_THE_STUDENTS, "__init__") or not stem.isidentifier()
    return file.path.endswith(".py") and (stem == "conftest" or not stray)


def draws(outlines: Sequence[Outline]) -> bool:
    plots = any(imports_any(one.imports, ("matplotlib", "seaborn", "pylab")) for one in outlines)
    return plots or any("pandas" in one.names and one.names & {"plot", "hist", "boxplot"} for one in outlines)


def framework_advice() -> str:
    return f"pytest {importlib.metadata.version('pytest')}, unittest and doctest"


def _all_pass(events: Sequence[Mapping[str, Any]]) -> bool:
    statuses = {event["status"] for event in events if event["event"] == "end"}
    return "passed" in statuses and "failed" not in statuses


def _placed(asked: SuiteRequest) -> Iterator[tuple[str, SourceFile]]:
    """Each file of the work, where the tests look for it: what it is called, and where it lay, costs nothing."""
    work, payload = asked.work, cast(dict[str, Any], asked.work.payload)
    modules = {
        module_of(path): work.origins[path]
        for path in dict.fromkeys(error.path for error in work.errors)
        if path in work.origins
    }
    modules |= {name: work.origins[origin] for name, (_, origin, _) in payload["modules"].items()}
    providers = {name: work.names[name].partition(":")[0] for name in asked.layout if name in work.names}
    if not providers and len(asked.layout) == 1 and len(spare := _programs(asked.outlines)) == 1:
        modules, providers = modules | {"work": spare[0]}, dict.fromkeys(asked.layout, "work")
    outers = [asked.layout[name].removesuffix(own) for name, own in providers.items() if _ends(asked.layout[name], own)]
    placed = modules | {f"{''.join(outers[:1])}{name}": file for name, file in modules.items()}
    placed |= {alias: modules[name] for alias, name in payload["aliases"].items() if name in modules}
    placed |= {
        asked.layout[name].removesuffix(".__init__"): modules[own] for name, own in providers.items() if own in modules
    }
    top = starter_root(asked.request)
    if top and not any(name.startswith(f"{top[0]}.") for name in asked.layout.values()):
        # The tests import from inside the starter's folder, such as src/.
        inside = {module_name(file.path, top): file for file in asked.request.supplied}
        placed = {name: inside[name] for name in inside if name not in (*sys.stdlib_module_names, "__init__")} | placed
    for name, file in placed.items():
        yield file_of(name, file), file


def _importable(file: SourceFile, level: str) -> bytes:
    if getattr(file, "cells", ()) and isinstance(compiled := compile_module(file, level), Compiled):
        loader = "__import__('gradewright_host.notebook_import').notebook_import"
        return f"{loader}.load(globals(), '{compiled.code}')".encode()
    return with_early_annotations_quoted(file.text).encode(errors="replace")


def _modules_that_may_ask(work: dict[str, SourceFile], level: str) -> Iterator[tuple[str, str]]:
    for path, file in work.items():
        may_ask = not getattr(file, "cells", ()) and ("input" in file.text or "stdin" in file.text)
        if may_ask and isinstance(compiled := compile_module(file, level), Compiled):
            yield path, compiled.code


def _as_saved(file: SourceFile) -> bytes:
    return (getattr(file, "saved", "") or file.text).encode(errors="replace")


def _ends(dotted: str, tail: str) -> bool:
    return f".{dotted}".endswith(f".{tail}")


def _programs(outlines: Collection[Outline]) -> list[SourceFile]:
    return [one.file for one in outlines if not is_test(one.file) and not one.file.path.endswith("conftest.py")]

"""Java's libraries and test suites, as the rest of the grader sees them."""

import re
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from grader.errors import GraderFault, UsageError
from grader.intake.submission import SourceFile
from grader.languages.capabilities import OLDEST_PYTHON
from grader.languages.expected_paths import at_expected_paths
from grader.languages.java.build.compiler import Compiled, Compiler
from grader.languages.java.build.jdk import find_jdk
from grader.languages.java.build.layout import working_files
from grader.languages.java.build.toolchain import JavaToolchain
from grader.languages.java.source.outline import outline
from grader.languages.java.source.starter import disabled, emptied, switched_on, with_equals_watched, with_stand_ins
from grader.languages.java.source.suite_file_parts import definitions, path_of_test, without, without_examples
from grader.languages.java.suites.course_files import adopt, is_test, outline_of_test, qualified_names, uses_framework
from grader.languages.java.suites.libraries import (
    FRAMEWORKS,
    TESTING,
    frameworks_for,
    how_to_get,
    installed,
    javac,
    ready_jars,
    with_class_paths,
)
from grader.languages.language import Build, BuildRequest
from grader.languages.suites import (
    PLANTED,
    Libraries,
    PlainReport,
    RunPlainly,
    Setup,
    SuiteBuild,
    SuiteRequest,
    Wording,
)
from grader.languages.working_folder import laid_out
from grader.result import Finding
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.source.outline import Outline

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

WORDING = Wording(
    differences=tuple(
        re.compile(pattern, re.DOTALL)
        for pattern in (  # JUnit 4's, and AssertJ's new and old.
            r"(?P<reason>.*?)expected:<(?P<expected>.*?)> but was:<(?P<actual>.*)>",
            r"(?P<reason>.*?)\nexpected: (?P<expected>.*?)\n but was: (?P<actual>.*)",
            r"(?P<reason>.*?)\nExpecting:\n <(?P<actual>.*?)>\nto be equal to:\n <(?P<expected>.*)>\nbut was not\.",
        )
    ),
    marker=re.compile(r"\s*@(Test|Disabled|Ignore|DisplayName)\b(\(\".*\))?\s*"),
    unsteady=(
        (re.compile(r"(?<=\w@)[0-9a-f]{1,8}\b(?![.\w])|(?<=Lambda)[$/][$/\dxa-f]+"), "..."),
        (re.compile(r"(?<= ms) by \d+ ms"), ""),
    ),
)
_JUDGES = re.compile(r"(?i)assert|\b(fail|throw|expect\w*|verify\w*|check\w*|timeout|exit)\b")
_NOT_CODE = re.compile(r'"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/|\bvoid\s+\w+', re.DOTALL)
_CLASSES = ".classes"
_NEVER_THE_STUDENTS = (*TESTING, "org/assertj/", "com/google/common/truth/")
_PACKAGE = re.compile(r"^\s*?package\s+[\w.\s]+?;", re.MULTILINE)
_PLANTED = {
    "JUnit5": "class {} {{ @org.junit.jupiter.api.Test void sums() {{ "
    "org.junit.jupiter.api.Assertions.assertEquals(4, 3); }} }}",
    "JUnit4": "public class {} {{ @org.junit.Test public void sums() {{ org.junit.Assert.assertEquals(4, 3); }} }}",
}


class EquippedJava(JavaToolchain):
    shares_suite_host = False

    def __init__(self, libraries: Libraries) -> None:
        super().__init__(find_jdk())
        self._jars = ready_jars(libraries.files, self._tools, super().host_command(Limits()))
        self._compiler = Compiler(self._tools, [*self._jars.testing, *self._jars.course])

    def build(self, files: Sequence[SourceFile], request: BuildRequest) -> Build:
        # A student's copy of a framework's class would be loaded in its place.
        own = [
            file for file in files if not f"{outline(file).package}.".replace(".", "/").startswith(_NEVER_THE_STUDENTS)
        ]
        build = super().build(own, request)
        errors = {(error.path, error.line) for error in build.errors}
        broken = [outline(file) for file in build.sources if any(path == file.path for path, _ in errors)]
        unknown = any((one.file.path, use.line) in errors for one in broken for use in one.details.imports)
        return replace(build, payload=self._with_jars(build.payload), has_unknown_import=unknown)

    def _with_jars(self, payload: Mapping[str, Any], *traits: str) -> dict[str, Any]:
        jars = list(map(str, self._jars.course))
        return {**payload, "jars": jars, "traits": [*payload["traits"], *traits, *["FILES"] * len(jars)]}

    def host_command(self, limits: Limits) -> HostCommand:
        command = super().host_command(limits)
        return replace(command, readable=(*command.readable, *self._jars.course))

    def suite_command(self, limits: Limits) -> HostCommand:
        return self._jars.suite_command(super().host_command(limits), self._tools)

    def build_suite(self, asked: SuiteRequest) -> SuiteBuild:
        course, placed = _sources(asked)
        work = {file: with_equals_watched(moved) if self._jars.runners else moved for file, moved in placed.items()}
        tests = {one.file: switched_on(one.file) if asked.switch_on else one.file for one in course}
        used = {"JUnit5" if key.startswith("[engine:") else "JUnit4" for key in asked.recorded}
        planted = {runner: f"{PLANTED}{runner}" for runner in sorted(used or self._jars.runners)}
        ours = [SourceFile(f"{name}.java", _PLANTED[runner].format(name)) for runner, name in planted.items()]
        compiled, unbuilt = self._compile(work, tests, ours, asked.request.level)
        originals = {id(changed): file for file, changed in (*work.items(), *tests.items())}
        origins = {name: originals[id(file)] for name, file in compiled.origins.items() if id(file) in originals}
        classes = [*(name for name, file in origins.items() if file in tests), *planted.values()]
        # The framework times a test by the real clock, so a program that sleeps must really do so.
        timed = any("imeout" in file.text for file in tests)
        return SuiteBuild(
            replace(
                asked.work,
                payload=self._with_jars(compiled.payload, "FILES", "LASTING_STATE", *["REAL_PACE"] * timed),
                files=_working_folder(asked),
                origins={name: file for name, file in origins.items() if file in work},
            ),
            {"runners": list(planted), "classes": classes},
            {name: file for name, file in origins.items() if file in tests},
            tuple(unbuilt),
            frozenset(name for one in course for name in disabled(one.file)),
            self._command_with_tmp(asked, asked.limits),
        )

    def _command_with_tmp(self, asked: SuiteRequest, limits: Limits) -> HostCommand | None:
        """For tests that name /tmp, which only a host under the launcher has."""
        if not any(b'"/tmp' in data for data in asked.files.values()):
            return None
        command = self.suite_command(limits)
        origin = str(Path(command.argv[0]).resolve().parent)
        return replace(command, env={**command.env, "LD_ORIGIN_PATH": origin}, traced=True)

    def run_plainly(self, asked: SuiteRequest, limits: Limits, run: RunPlainly) -> PlainReport:
        """With the JDK's own `javac`, and the class files in a folder."""
        course, placed = _sources(asked)
        jars, setup = [*self._jars.testing, *self._jars.course], Setup("junit")
        with tempfile.TemporaryDirectory() as scratch:
            paths = []
            for number, file in enumerate((*placed.values(), *(one.file for one in course))):
                public = [one.name for one in outline(file).classes if one.visibility == "public" and not one.nested]
                paths.append(Path(scratch, str(number), f"{next(iter(public), PurePosixPath(file.path).stem)}.java"))
                paths[-1].parent.mkdir()
                paths[-1].write_text(file.text, encoding="utf-8")
            if isinstance(classes := javac(self._tools, jars, paths), str):
                return PlainReport(setup, (), trouble=classes)
        theirs = {name for one in course for name in qualified_names(one.file)}
        names = [path.removesuffix(".class").replace("/", ".") for path in classes]
        plan = {
            "path": [f"{_CLASSES}/", "./", *map(str, self._jars.course)],
            "runners": self._jars.runners,
            "classes": sorted(name for name in names if name.partition("$")[0] in theirs),
        }
        command = self._command_with_tmp(asked, limits) or self.suite_command(limits)
        files = _working_folder(asked) | {f"{_CLASSES}/{path}": content for path, content in classes.items()}
        return PlainReport.of(run(replace(command, argv=(*command.argv[:-1], "gradewright.Suite")), files, plan), setup)

    def _compile(
        self,
        work: dict[SourceFile, SourceFile],
        tests: dict[SourceFile, SourceFile],
        ours: list[SourceFile],
        level: str,
    ) -> tuple[Compiled, list[Finding]]:
        """What does not compile is taken out of `tests`, member by member, so that it costs only what uses it."""
        unbuilt: list[Finding] = []
        while (compiled := self._compiler.compile([*work.values(), *tests.values(), *ours], level)).errors:
            before = len(work), dict(tests)
            for file in list(work):
                if errors := [error for error in compiled.errors if error.path == file.path]:
                    unbuilt += errors
                    del work[file]
            for file, current in before[1].items() if len(work) == before[0] else ():
                if errors := [error for error in compiled.errors if error.path == file.path]:
                    tests[file] = with_stand_ins(current, errors, unbuilt)
            if (len(work), tests) == before:
                raise GraderFault(f"The tests cannot be compiled: {compiled.errors[0].message}")
        return compiled, unbuilt


def equip(libraries: Libraries) -> EquippedJava:
    return EquippedJava(libraries)


def versions(libraries: Libraries) -> tuple[str, ...]:
    """The assignment holds its jars, so there is nothing to record."""
    EquippedJava(libraries).close()
    return ()


def oldest_python(libraries: Libraries) -> tuple[int, int]:
    return OLDEST_PYTHON


def offered(libraries: Libraries) -> list[str]:
    return [jar.name for jar in libraries.files]


def borrowed(tests: Collection[str], held: Sequence[Path]) -> list[Path]:
    return [] if any("junit" in jar.name.lower() for jar in held) else frameworks_for(tests, held)


def libraries_named(given: Sequence[str]) -> Libraries:
    jars: list[Path] = []
    for path in map(Path, given):
        found = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
        if not (found := [one for one in found if one.suffix.lower() == ".jar"]):
            raise UsageError(f"{path} is neither a jar nor a folder of jars. Check the path.")
        jars += found
    return Libraries(files=tuple(with_class_paths(list(dict.fromkeys(jars)))))


def imported_packages(files: Mapping[str, bytes]) -> dict[str, str]:
    """We fetch no jar."""
    return {}


def draws(outlines: Sequence[Outline]) -> bool:
    return False


def layout_of(solution: Sequence[Outline], tests: Mapping[str, bytes] | None = None) -> dict[str, str]:
    return {declared.name: declared.qualified for one in solution for declared in one.classes if not declared.nested}


def framework_advice() -> str:
    here = ", ".join(framework.title for framework in FRAMEWORKS if installed(framework)) or "none"
    absent = [f"\n      For {one.title}: {how_to_get(one)}." for one in FRAMEWORKS if not installed(one)]
    return here + "".join(absent)


def helps_tests(file: SourceFile) -> bool:
    """Java's tests name all that they use."""
    return False


def asserts(function: str) -> bool:
    return bool(_JUDGES.search(_NOT_CODE.sub("", function)))


def _sources(asked: SuiteRequest) -> tuple[list[Outline], dict[SourceFile, SourceFile]]:
    """The course's files, and each file of the work that takes the place of none of them, as it is compiled."""
    course = [outline_of_test(path, data) for path, data in asked.files.items() if path.endswith(".java")]
    course += _supplied_programs(course, asked)
    theirs = {declared.qualified for one in course for declared in one.classes}
    return course, {file: moved for file, moved in _placed(asked) if theirs.isdisjoint(qualified_names(moved))}


def _supplied_programs(course: Sequence[Outline], asked: SuiteRequest) -> list[Outline]:
    """Those that the tests use. A build holds one only where the work itself uses it."""
    present = [*asked.work.origins.values(), *(one.file for one in course)]
    built = {name.rpartition(".")[2] for file in present for name in qualified_names(file)}
    named = {name for one in course for name in one.names} - built
    supplied = [outline_of_test(file.path, file.text.encode()) for file in asked.request.supplied]
    programs = [one for one in supplied if one.has_main or one.graphical]
    return [one for one in programs if any(name.rpartition(".")[2] in named for name in qualified_names(one.file))]


def _data(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """The working folder is also the class path, so Maven's resources lie there too."""
    for path, data in files.items():
        if not path.endswith(".java"):
            yield from ((name, data) for name in (path, f"/{path}".rpartition("/resources/")[2].lstrip("/")))


def _working_folder(asked: SuiteRequest) -> dict[str, bytes]:
    """A test may open any file of the work, whether the work itself opens files or not. None may set JUnit up."""
    sources = {one.file.path: one.file.text.encode(errors="replace") for one in asked.outlines}
    own = [*at_expected_paths(asked.setup.handed_in, {**asked.request.data, **sources})]
    if built := [one for file in asked.work.sources for one in asked.outlines if one.file == file]:
        own += working_files(built, asked.request.data).items()
    harmless = [(path, data) for path, data in own if not re.search(r"junit-platform\.properties$|META-INF/", path)]
    course = dict(_data(asked.files))
    return laid_out([*course.items(), *harmless]) | course


def _placed(asked: SuiteRequest) -> Iterator[tuple[SourceFile, SourceFile]]:
    """Each file of the work, in the package in which the tests look for it. Every line keeps its number."""
    found = {name: asked.work.names[name].rpartition(".")[0] for name in asked.layout if name in asked.work.names}
    moves = {own: wanted for name, own in found.items() if (wanted := asked.layout[name].rpartition(".")[0]) != own}
    in_place = {own for name, own in found.items() if asked.layout[name].rpartition(".")[0] == own}
    for file in dict.fromkeys(asked.work.origins.values()):
        text, package = file.text, "".join(qualified_names(file)[:1]).rpartition(".")[0]
        if package in moves.keys() - in_place:
            bare = _PACKAGE.sub(lambda one: "\n" * one[0].count("\n"), text, count=1)
            text = f"package {moves[package]}; {bare}" if moves[package] else bare
        for old in filter(None, moves.keys() - in_place):
            new = rf"import {moves[old]}.\1;" if moves[old] else ""
            text = re.sub(rf"import {re.escape(old)}\.(\w+|\*);", new, text)
        for name in found:
            if (own := asked.work.names[name].rpartition(".")[2]) != name and "$" not in own:
                text = re.sub(rf"\b{re.escape(own)}\b", name, text)
        yield file, replace(file, text=text)

"""Java's libraries and test suites, as the rest of the grader sees them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from grader.errors import GraderFault, UsageError
from grader.intake.submission import SourceFile
from grader.languages.java.build.compiler import Compiled, Compiler
from grader.languages.java.build.jdk import find_jdk
from grader.languages.java.build.toolchain import JavaToolchain
from grader.languages.java.source.definitions import definitions, path_of_test, without, without_examples
from grader.languages.java.source.outline import outline
from grader.languages.java.source.starter import disabled, emptied, switched_on, with_stand_ins
from grader.languages.java.suites.libraries import (
    FRAMEWORKS,
    TESTING,
    entries,
    frameworks_for,
    how_to_get,
    installed,
    ready_jars,
)
from grader.languages.language import Build, BuildRequest
from grader.languages.suites import PLANTED, Course, Libraries, SuiteBuild, SuiteRequest
from grader.result import Finding
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.source.outline import Outline

__all__ = [
    "adopt",
    "borrowed",
    "definitions",
    "draws",
    "emptied",
    "equip",
    "examine",
    "framework_advice",
    "is_test",
    "layout_of",
    "offered",
    "path_of_test",
    "versions",
    "without",
    "without_examples",
]

_DECLARES_TESTS = re.compile(
    r"@(\w+\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory|Theory)\b|extends \w*Test(Case)?\b"
)
_PACKAGE = re.compile(r"^\s*?package\s+[\w.\s]+?;", re.MULTILINE)
_PLANTED = {
    "JUnit5": "class {} {{ @org.junit.jupiter.api.Test void sums() {{ "
    "org.junit.jupiter.api.Assertions.assertEquals(4, 3); }} }}",
    "JUnit4": "public class {} {{ @org.junit.Test public void sums() {{ org.junit.Assert.assertEquals(4, 3); }} }}",
}
_BUILD_FILES = ("gradlew", "gradlew.bat", "mvnw", "mvnw.cmd", "pom.xml", "gradle-wrapper.properties")


class EquippedJava(JavaToolchain):
    shares_suite_host = False

    def __init__(self, libraries: Libraries) -> None:
        super().__init__(find_jdk())
        self._jars = ready_jars(libraries.jars, self._tools, super().host_command(Limits()))
        self._compiler = Compiler(self._tools, [*self._jars.testing, *self._jars.course])

    def build(self, files: Sequence[SourceFile], request: BuildRequest) -> Build:
        # A student's copy of a framework's class would be loaded in its place.
        own = [file for file in files if not f"{outline(file).package}.".replace(".", "/").startswith(TESTING)]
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
        course = [_test_file(path, data) for path, data in asked.files.items() if path.endswith(".java")]
        theirs = {declared.qualified for one in course for declared in one.classes}
        work = {file: moved for file, moved in _placed(asked) if theirs.isdisjoint(_qualified(moved))}
        tests = {one.file: switched_on(one.file) if asked.switch_on else one.file for one in course}
        runners = {one.file: _runner(one.file, course) for one in course if is_test(one.file)}
        planted = {name: f"{PLANTED}{name}" for name in sorted(set(runners.values()))}
        ours = [SourceFile(f"{name}.java", _PLANTED[runner].format(name)) for runner, name in planted.items()]
        compiled, unbuilt = self._compile(work, tests, ours, asked.request.level)
        originals = {id(changed): file for file, changed in (*work.items(), *tests.items())}
        origins = {name: originals[id(file)] for name, file in compiled.origins.items() if id(file) in originals}
        classes = {
            runner: [
                *(name for name, file in origins.items() if runners.get(file) == runner and _runs(name, file)),
                last,
            ]
            for runner, last in planted.items()
        }
        # The framework times a test by the real clock, so a program that sleeps must really do so.
        timed = any("imeout" in file.text for file in tests)
        return SuiteBuild(
            replace(
                asked.work,
                payload=self._with_jars(compiled.payload, "FILES", "THREADS", *["REAL_PACE"] * timed),
                files={**asked.work.files, **dict(_data(asked.files))},
                origins={name: file for name, file in origins.items() if file in work},
            ),
            {"frameworks": list(classes.items())},
            {name: file for name, file in origins.items() if file in tests},
            tuple(unbuilt),
            frozenset(name for one in course for name in disabled(one.file)),
        )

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


def offered(libraries: Libraries) -> list[str]:
    return [jar.name for jar in libraries.jars]


def borrowed(tests: Collection[str], held: Sequence[Path]) -> list[Path]:
    return [] if any("junit" in jar.name.lower() for jar in held) else frameworks_for(tests, held)


def examine(jars: Sequence[Path]) -> None:
    for jar in jars:
        entries(jar)


def draws(outlines: Sequence[Outline]) -> bool:
    return False


def layout_of(solution: Sequence[Outline], tests: Mapping[str, bytes] | None = None) -> dict[str, str]:
    return {declared.name: declared.qualified for one in solution for declared in one.classes if not declared.nested}


def framework_advice() -> str:
    here = ", ".join(framework.title for framework in FRAMEWORKS if installed(framework)) or "none"
    absent = [f"\n      For {one.title}: {how_to_get(one)}." for one in FRAMEWORKS if not installed(one)]
    return here + "".join(absent)


def is_test(file: SourceFile) -> bool:
    return file.path.endswith(".java") and bool(_DECLARES_TESTS.search(file.text))


def adopt(tests: Mapping[str, bytes], solution: Sequence[SourceFile], jars: Sequence[Path]) -> Course | None:
    answers = [outline(file) for file in solution if not is_test(file)]
    owners = {declared.qualified: one for one in answers for declared in one.classes if not declared.nested}
    course = [_test_file(path, data) for path, data in tests.items() if path.endswith(".java")]
    if not any(is_test(one.file) for one in course):
        return None
    stubs = [one for one in course if not is_test(one.file) and not owners.keys().isdisjoint(_qualified(one.file))]
    course = [one for one in course if one not in stubs]
    supplied = [one for one in course if not is_test(one.file) and "/main/" in f"/{one.file.path}"]
    for user in (users := [*answers, *supplied]):
        more = [one for one in course if one not in users and not is_test(one.file) and _uses(user, one)]
        supplied, users[len(users) :] = [*supplied, *more], more
    words = {word for one in course for word in (*one.names, *re.findall(r'"(\w+)"', one.file.text))}
    layout = {name: qualified for qualified in owners if (name := qualified.rpartition(".")[2]) in words}
    if not layout:
        raise UsageError(f"no test uses any of {', '.join(owners) or 'the solution'}. Check the two folders.")
    theirs = {
        name: one.file
        for one in stubs
        for name in _qualified(one.file)
        if one.file.text != owners.get(name, one).file.text
    }
    starter = [theirs.get(next(iter(_qualified(one.file)), ""), emptied(one.file, words)) for one in answers]
    given = [replace(one.file, path=_usual_path(one)) for one in supplied]
    gone = {one.file.path for one in (*stubs, *supplied)}
    return Course(
        "junit",
        {path: data for path, data in tests.items() if path not in gone and not _builds(path)},
        tuple(one.file for one in answers),
        (*(replace(file, path=_usual_path(one)) for file, one in zip(starter, answers, strict=True)), *given),
        layout,
        tuple(file.path for file in given),
        jars=tuple(frameworks_for([one.file.text for one in course], jars)),
        notes=tuple(
            f"{path} lay among the tests, so we took it as the starter."
            for path in {one.path: 0 for one in theirs.values()}
        ),
    )


@lru_cache(maxsize=256)
def _test_file(path: str, data: bytes) -> Outline:
    return outline(SourceFile(path, data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")))


@lru_cache(maxsize=256)
def _qualified(file: SourceFile) -> tuple[str, ...]:
    return tuple(declared.qualified for declared in outline(file).classes if not declared.nested)


def _uses(user: Outline, other: Outline) -> bool:
    return any(declared.name in user.names for declared in other.classes)


def _usual_path(one: Outline) -> str:
    return "/".join([*filter(None, one.package.split(".")), PurePosixPath(one.file.path).name])


def _builds(path: str) -> bool:
    return path.endswith((".gradle", ".gradle.kts", ".jar", ".class")) or PurePosixPath(path).name in _BUILD_FILES


def _data(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """The working folder is also the class path, so Maven's resources lie there too."""
    for path, data in files.items():
        if not path.endswith(".java"):
            yield from ((name, data) for name in (path, f"/{path}".rpartition("/resources/")[2].lstrip("/")))


def _runner(file: SourceFile, course: Sequence[Outline]) -> str:
    texts = [file.text] if "junit" in file.text else [one.file.text for one in course]
    return "JUnit5" if any("org.junit.jupiter" in text for text in texts) else "JUnit4"


def _runs(name: str, file: SourceFile) -> bool:
    """A helper class may share a file with the tests."""
    stem = PurePosixPath(file.path).stem
    names = _qualified(file)
    return name in names and (name.rpartition(".")[2] == stem or "Test" in name or len(names) == 1)


def _placed(asked: SuiteRequest) -> Iterator[tuple[SourceFile, SourceFile]]:
    """Each file of the work, in the package in which the tests look for it. Every line keeps its number."""
    found = {name: asked.work.names[name].rpartition(".")[0] for name in asked.layout if name in asked.work.names}
    moves = {own: wanted for name, own in found.items() if (wanted := asked.layout[name].rpartition(".")[0]) != own}
    in_place = {own for name, own in found.items() if asked.layout[name].rpartition(".")[0] == own}
    for file in dict.fromkeys(asked.work.origins.values()):
        text, package = file.text, "".join(_qualified(file)[:1]).rpartition(".")[0]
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

"""Sorts a course's Java files into tests, model answer and starter."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.java.source.outline import outline
from grader.languages.java.source.starter import constants, emptied
from grader.languages.java.suites.build_files import lacking
from grader.languages.java.suites.libraries import entries, frameworks_for
from grader.languages.suites import Course, Libraries
from grader.source.outline import Outline

_DECLARES_TESTS = re.compile(
    r"@(\w+\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory|Theory|RunWith)\b|extends [\w.]*Test(Case)?\b"
    r"|^import (static )?(org\.junit|junit\.framework)\.(?!Assert\.|.*Assertions\.)",
    re.MULTILINE,
)
_IMPORTS_FRAMEWORK = re.compile(
    r"^import (static )?(org\.(junit|assertj)|junit|com\.google\.common\.truth)\.", re.MULTILINE
)
_BUILD_FILES = ("gradlew", "gradlew.bat", "mvnw", "mvnw.cmd", "pom.xml", "gradle-wrapper.properties")


def is_test(file: SourceFile) -> bool:
    return file.path.endswith(".java") and bool(_DECLARES_TESTS.search(file.text))


def uses_framework(file: SourceFile) -> bool:
    return bool(_IMPORTS_FRAMEWORK.search(file.text))


def adopt(
    tests: Mapping[str, bytes], solution: Sequence[SourceFile], libraries: Libraries, folder: Path
) -> Course | None:
    name = folder.resolve().name
    if any(f'"{name}/'.encode() in tests[path] for path in tests if path.endswith(".java")):  # They run from above.
        tests = {f"{name}/{path}": data for path, data in tests.items()}
    tests = {**_resources_beside(folder.resolve()), **tests}
    course = [outline_of_test(path, data) for path, data in tests.items() if path.endswith(".java")]
    if not (testing := _test_files(course)):
        return None
    texts = {one.file.text for one in testing}
    answers = [outline(file) for file in solution if not is_test(file) and file.text not in texts]
    for one in (*testing, *answers):
        if any(name.startswith("lombok.") for name in one.imports):
            raise UsageError(
                f"{one.file.path} uses Lombok, and we run no annotation processor. Write it out with delombok first."
            )
    owners = {declared.qualified: one for one in answers for declared in one.classes if not declared.nested}
    stubs = [one for one in course if one not in testing and not owners.keys().isdisjoint(qualified_names(one.file))]
    course = [one for one in course if one not in stubs]
    supplied = [one for one in course if one not in testing and "/main/" in f"/{one.file.path}"]
    for user in (users := [*answers, *supplied]):
        more = [one for one in course if one not in users and one not in testing and _uses(user, one)]
        supplied, users[len(users) :] = [*supplied, *more], more
    words = {word for one in course for word in (*one.names, *re.findall(r'"(\w+)"', one.file.text))}
    layout = {name: qualified for qualified in owners if (name := qualified.rpartition(".")[2]) in words}
    if not layout:
        raise UsageError(f"no test uses any of {', '.join(owners) or 'the solution'}. Check the two folders.")
    theirs = {
        name: one.file
        for one in stubs
        for name in qualified_names(one.file)
        if one.file.text != owners.get(name, one).file.text
    }
    stub_of = {one.file: theirs.get("".join(qualified_names(one.file)[:1])) for one in answers}
    given = [replace(one.file, path=_usual_path(one)) for one in supplied]
    gone = {one.file.path for one in (*stubs, *supplied)}
    jars = libraries.files or _jars_in_project(folder, owners)
    jars = (*jars, *frameworks_for([one.file.text for one in course], jars))

    def starter_with(names: Collection[str]) -> tuple[SourceFile, ...]:
        own = [replace(stub_of[one.file] or emptied(one.file, words, names), path=_usual_path(one)) for one in answers]
        return (*own, *given)

    return Course(
        "junit",
        {path: data for path, data in tests.items() if path not in gone and not _is_build_file(path)},
        tuple(one.file for one in answers),
        starter_with(()),
        layout,
        tuple(file.path for file in given),
        Libraries(files=jars),
        stubs=tuple(dict.fromkeys(one.path for one in theirs.values())),
        lacking=lacking(folder, jars),
        needed=tuple(name for file, stub in stub_of.items() if not stub for name in constants(file) if name in words),
        starter_with=starter_with,
    )


def _resources_beside(folder: Path) -> dict[str, bytes]:
    """Maven and Gradle put both `resources` folders on the class path, however deep a folder of tests was named."""
    test = folder.parent if folder.name == "java" else folder
    if test.parts[-2:] != ("src", "test"):
        return {}
    tops = [test.parent / "main/resources", *[test / "resources"] * (test != folder)]
    files = [(top, path) for top in tops for path in sorted(top.rglob("[!.]*")) if path.is_file()]
    return {path.relative_to(top).as_posix(): path.read_bytes() for top, path in files}


def _jars_in_project(folder: Path, answers: Collection[str]) -> tuple[Path, ...]:
    """Those in its lib/ or libs/, but for any that holds the model answer."""
    classes = {f"{name.replace('.', '/')}.class" for name in answers}
    jars = [jar for name in ("lib", "libs") for jar in sorted((folder / name).rglob("[!.]*.jar"))]
    return tuple(jar for jar in jars if classes.isdisjoint(entries(jar)))


def _test_files(course: Sequence[Outline]) -> list[Outline]:
    """The files that look like tests, and those that inherit from them or take their annotations."""
    testing = [one for one in course if is_test(one.file)]
    for known in testing:
        annotations = re.findall(r"@interface (\w+)", known.file.text)
        names = {declared.name for declared in known.classes}
        testing += [
            one
            for one in course
            if one not in testing
            and (one.names & {*annotations} or any(names & {*declared.parents} for declared in one.classes))
        ]
    return testing


@lru_cache(maxsize=256)
def outline_of_test(path: str, data: bytes) -> Outline:
    return outline(SourceFile(path, data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")))


@lru_cache(maxsize=256)
def qualified_names(file: SourceFile) -> tuple[str, ...]:
    return tuple(declared.qualified for declared in outline(file).classes if not declared.nested)


def _uses(user: Outline, other: Outline) -> bool:
    return any(declared.name in user.names for declared in other.classes)


def _usual_path(one: Outline) -> str:
    return "/".join([*filter(None, one.package.split(".")), PurePosixPath(one.file.path).name])


def _is_build_file(path: str) -> bool:
    return (
        path.endswith((".gradle", ".gradle.kts", ".jar", ".class", ".iml")) or PurePosixPath(path).name in _BUILD_FILES
    )

"""Reads the folders of a course's project as they stand, and tells its tests from its model answer."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.errors import UsageError
from grader.intake.files.reading import read_submission
from grader.intake.submission import SourceFile
from grader.languages.language import Language
from grader.languages.registry import LANGUAGES, files_in, suffixes, suite_support
from grader.languages.suites import SuiteLanguage
from grader.suites.listing import CLUTTER

MOST_FILES = 5000
MOST_MB = 200
_NOT_THE_COURSES = CLUTTER | {"build", "target", "node_modules", "venv", "gradle"}
_TEST_FOLDERS = frozenset({"test", "tests", "testing"})


@dataclass(frozen=True)
class Work:
    """A model answer or a starter, without the tests that lay beside it."""

    sources: Sequence[SourceFile]
    others: Mapping[str, bytes]


@dataclass(frozen=True)
class Project:
    language: Language
    folder: Path
    """What the paths of `tests` start from."""
    tests: Mapping[str, bytes]
    solution: Work
    starter: Work | None
    is_mixed: bool
    """The tests lie in one folder with the model answer or the starter, and so with all else of a project."""


def read_project(tests: Path, solution: Path, starter: Path | None) -> Project:
    """Any of the folders may be the same, or lie in one another."""
    folders = [tests, solution, *filter(None, [starter])]
    files, answers = read_folder(tests, folders), read_folder(solution, folders)
    language, sources = model_answer(solution, answers)
    support, top, inner = suite_support(language.name), solution.resolve(), tests.resolve()
    around = {one.path for one in _around_tests(support, sources)}
    if top in inner.parents and tests.is_dir() and (helpers := [one.path for one in sources if one.path in around]):
        asking = b"".join(files.values())
        helpers = [path for path in helpers if PurePosixPath(path).parts[0].partition(".")[0].encode() in asking]
        if helpers := [path for path in helpers if _TEST_FOLDERS.isdisjoint(PurePosixPath(path).parts)]:
            files = {f"{inner.relative_to(top).as_posix()}/{path}": content for path, content in files.items()}
            files, tests = files | {path: answers[path] for path in helpers}, solution
    work = _work(support, sources, answers, files)
    if not work.sources:
        raise UsageError(f"{solution} holds only tests. Name the model answer's folder with --solution.")
    if inner == top:
        files = {path: files[path] for path in files if all(path != one.path for one in work.sources)}
    given = None
    if starter:
        if starter.resolve() == top:
            raise UsageError(
                f"{starter} is both the starter and the model answer. Leave --starter out to have one made."
            )
        offered = read_folder(starter, folders)
        if not (read := files_in(language, _sources(starter, offered))):
            raise UsageError(f"{starter} holds no {language.title} file. Name the folder that students are given.")
        given = _work(support, read, offered, files)
    return Project(language, tests, files, work, given, inner in [one.resolve() for one in folders[1:]])


def read_folder(folder: Path, apart: Collection[Path] = ()) -> dict[str, bytes]:
    """Its files by their paths, without hidden ones, what a build leaves behind, and all that lies in `apart`."""
    if not folder.exists():
        raise UsageError(f"there is no folder {folder}. Check the path.")
    try:
        return {folder.name: folder.read_bytes()} if folder.is_file() else _walk(folder, apart)
    except OSError as error:
        raise UsageError(f"{error.filename} cannot be read: {error.strerror}.") from None


def _walk(folder: Path, apart: Collection[Path]) -> dict[str, bytes]:
    others, found, size = {one.resolve() for one in apart}, dict[str, bytes](), 0
    folders = [folder]
    for parent in folders:
        for path in sorted(parent.iterdir()):
            is_private = path.name.startswith(".") and not path.name.endswith((".ini", ".toml"))
            if is_private or path.name in _NOT_THE_COURSES or path.resolve() in others:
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


def model_answer(solution: Path, answers: Mapping[str, bytes]) -> tuple[Language, list[SourceFile]]:
    """The language that most of it is in, and its files in that."""
    read = _sources(solution, answers)
    language = max(LANGUAGES.values(), key=lambda one: sum(len(file.text) for file in files_in(one, read)))
    if not (sources := files_in(language, read)):
        raise UsageError(f"{solution} holds no source file that we can read. Name the model answer's folder.")
    return language, sources


def _sources(folder: Path, files: Mapping[str, bytes]) -> list[SourceFile]:
    return [file for file in read_submission(folder, suffixes(LANGUAGES)).files if file.path in files]


def _work(
    support: SuiteLanguage, sources: Sequence[SourceFile], files: Mapping[str, bytes], tests: Collection[str]
) -> Work:
    """A helper of the tests is told from the work only where the tests have their own copy of it."""
    names = {PurePosixPath(path).name for path in tests}
    theirs = [one for one in _around_tests(support, sources) if PurePosixPath(one.path).name in names]
    folders = _test_folders(support, sources)
    own = [one for one in sources if not (one in theirs or support.is_test(one) or one.path.startswith(folders))]
    ends = tuple(suffixes(LANGUAGES))
    return Work(
        own, {path: data for path, data in files.items() if not (path.endswith(ends) or path.startswith(folders))}
    )


def _test_folders(support: SuiteLanguage, sources: Sequence[SourceFile]) -> tuple[str, ...]:
    """Those with a name such as `tests` that hold a test."""
    above = {folder for one in sources if support.is_test(one) for folder in PurePosixPath(one.path).parents}
    return tuple(f"{folder}/" for folder in above if folder.name.lower() in _TEST_FOLDERS)


def _around_tests(support: SuiteLanguage, sources: Sequence[SourceFile]) -> list[SourceFile]:
    """The helpers of tests: files that use the framework and, where the work lies in src/, the other folders."""
    rest = [one for one in sources if not support.is_test(one)]
    has_src = any(one.path.startswith("src/") for one in rest)
    helpers = [
        one
        for one in rest
        if support.uses_framework(one) or (has_src and "/" in one.path and not one.path.startswith("src/"))
    ]
    return helpers if len(helpers) < len(rest) else []

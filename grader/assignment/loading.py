"""Finds an assignment by its slug, its folder or a released kit, and loads it."""

import difflib
import hashlib
import tomllib
from pathlib import Path

from grader.assignment.importing import import_checks, read_text
from grader.assignment.memory_check import memory_check
from grader.assignment.model import Assignment, Check
from grader.assignment.recording_files import load_recordings
from grader.assignment.settings import SettingsFile
from grader.assignment.suite_checks import library_files, read_libraries, suite_checks
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.capabilities import ObjectCalls, Suites, lacking
from grader.languages.language import Language
from grader.languages.registry import LANGUAGES, language_of_tests, with_capability
from grader.resources import bundled
from grader.suites.listing import LIBRARIES, LISTING, TESTS, VERSIONS, paths_under

SETTINGS = "assignment.toml"
KIT_FOLDER = "gradewright"
"""Where a released kit keeps its assignment, apart from the student's own files."""


def bundled_slugs() -> list[str]:
    return sorted(path.parent.name for path in bundled("assignments").glob(f"*/{SETTINGS}"))


def assignment_in(folder: Path) -> Path | None:
    return next((place.resolve() for place in (folder, folder / KIT_FOLDER) if (place / SETTINGS).is_file()), None)


def find_assignment(name_or_path: str) -> Path:
    path = Path(name_or_path)
    if found := assignment_in(path.parent if path.name == SETTINGS else path):
        return found
    slugs = bundled_slugs()
    if name_or_path in slugs:
        return bundled("assignments") / name_or_path
    problem = f"{path} holds no {SETTINGS}" if path.is_dir() else f"there is no assignment named {name_or_path}"
    near = "".join(f" Did you mean {slug}?" for slug in difflib.get_close_matches(name_or_path, slugs, n=1))
    raise UsageError(f"{problem}.{near} Give an assignment's folder, a kit, or one of: {', '.join(slugs)}.")


def shipped_files(folder: Path) -> list[Path]:
    """All that can affect a Result. Downloads and results that lie beside it cannot."""
    nested = [path for name in ("starter", "data") for path in (folder / name).rglob("*")]
    files = [folder / SETTINGS, *folder.glob("*.py"), *nested, *library_files(folder)]
    files += [folder / LIBRARIES / VERSIONS]
    if _has_suite(folder):
        files += [folder / LISTING, *(folder / TESTS / name for name in paths_under(folder / TESTS))]
    return sorted(path for path in files if path.is_file() and "__pycache__" not in path.relative_to(folder).parts)


def _has_suite(folder: Path) -> bool:
    """Without one, a folder named tests is the author's own affair."""
    try:
        return (folder / TESTS).is_dir() and "suite" in tomllib.loads(read_text(folder / SETTINGS))
    except (OSError, UsageError, tomllib.TOMLDecodeError):
        return False


def load_assignment(name_or_path: str, *, listed: bool = True) -> Assignment:
    """Without `listed`, a suite's tests are still to be found, and are not among the checks."""
    folder = find_assignment(name_or_path)
    file = SettingsFile(folder / SETTINGS)
    settings = file.settings
    if not (written := (folder / "checks.py").is_file()) and not settings.suite:
        raise UsageError(f"{folder} holds no checks.py. Write one, or start again from `grader new`.")
    digest = hashlib.sha256()
    for path in shipped_files(folder):
        digest.update(path.relative_to(folder).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    checks = import_checks(folder / "checks.py", f"gradewright_assignment_{digest.hexdigest()[:16]}") if written else ()
    known = file.known_languages
    in_use = (name for name in known if name not in LANGUAGES or (folder / "starter" / name).is_dir())
    languages = settings.languages or tuple(in_use)
    languages = languages or tuple(with_capability(ObjectCalls))
    _require_capabilities(file, languages)
    suite = suite_checks(file, languages, listed=listed)
    if settings.memory_points:
        checks += (memory_check(settings.memory_points, (*suite.checks.values(), *checks)),)
    _validate(checks, tuple(suite.checks.values()), file, listed=listed)
    starters = {name: _starter(folder / "starter" / name, known[name]) for name in languages}
    libraries = read_libraries(file, starters, suite.suite)
    for borrowed in (path for path in libraries.files if not path.is_relative_to(folder)):
        digest.update(borrowed.read_bytes())
    return Assignment(
        slug=settings.slug or folder.name,
        title=settings.title,
        folder=folder,
        languages=languages,
        levels=file.levels,
        classes=tuple(dict.fromkeys([*settings.classes, *filter(None, [settings.main])])),
        main=settings.main,
        starters=starters,
        supplied={name: _supplied(file, name, starters[name]) + suite.model for name in languages},
        checks=(*suite.checks.values(), *checks),
        withheld=tuple(row.item for row in settings.withheld),
        manual=tuple(row.item for row in settings.manual),
        extra_credit=tuple(dict.fromkeys(settings.extra_credit)),
        outcomes=settings.outcomes,
        limits=settings.limits,
        strictness=settings.strictness,
        stated_points=settings.points,
        recordings={name: load_recordings(folder, settings.slug or folder.name, known[name]) for name in languages},
        fingerprint=digest.hexdigest(),
        libraries=libraries,
        suite=suite.suite,
        known_languages=known,
        from_suite={test.id: test for test in suite.checks},
    )


def _require_capabilities(file: SettingsFile, languages: tuple[str, ...]) -> None:
    """What the checks themselves need is seen when they first ask for it."""
    settings = file.settings
    needs: list[tuple[str, bool, type[Language]]] = [
        ("suite", settings.suite not in (None, "files"), Suites),
        ("libraries", bool(settings.libraries), Suites),
        ("classes", not settings.main, ObjectCalls),
    ]
    for language in (file.known_languages[language_of_tests(settings.suite, name)] for name in languages):
        for key, needed, capability in needs:
            if needed and not isinstance(language, capability):
                raise file.mistake([key], lacking(language, capability))


def _starter(folder: Path, language: Language) -> tuple[SourceFile, ...]:
    paths = sorted(path for path in folder.rglob("*") if path.name.endswith(language.suffixes))
    return tuple(SourceFile(path.relative_to(folder).as_posix(), read_text(path)) for path in paths)


def _supplied(file: SettingsFile, language: str, starter: tuple[SourceFile, ...]) -> tuple[SourceFile, ...]:
    from fnmatch import fnmatchcase

    patterns = file.settings.supplied.get(language, ())
    for pattern in patterns:
        if not any(fnmatchcase(source.path, pattern) for source in starter):
            raise file.mistake(["supplied", language], f"no source file in starter/{language}/ matches `{pattern}`.")
    return tuple(source for source in starter if any(fnmatchcase(source.path, pattern) for pattern in patterns))


def _validate(checks: tuple[Check, ...], tests: tuple[Check, ...], file: SettingsFile, *, listed: bool) -> None:
    settings, path = file.settings, file.path.with_name("checks.py")
    if settings.suite and listed and not (tests or checks or settings.withheld):
        raise file.mistake(["suite"], f"there are no tests in {path.with_name(TESTS)}.")
    if not (checks or settings.withheld or settings.suite):
        raise UsageError(f'{path}, line 1: there are no checks. Put @check("A title", points=5) above a function.')
    seen = {test.id for test in tests}
    for check in checks:
        where = f"{path}, line {check.function.__code__.co_firstlineno}"
        if check.id in seen:
            raise UsageError(f"{where}: there is already a check with the id `{check.id}`. Rename one function.")
        if check.outcome and check.outcome not in settings.outcomes:
            raise UsageError(f"{where}: the outcome `{check.outcome}` is not listed under [outcomes] in {SETTINGS}.")
        if unknown := set(check.needs) - seen:
            raise UsageError(f"{where}: `needs` names {min(unknown)}, which is not a check above this one.")
        seen.add(check.id)
    for at, row in file.rows():
        if row.id in seen:
            raise file.mistake([*at, "id"], f"the id `{row.id}` is used twice. Rename one.")
        seen.add(row.id)
    if unknown := set(settings.extra_credit) - seen:
        raise file.mistake(["extra_credit"], f"`{min(unknown)}` is not the id of a check or of a manual item.")

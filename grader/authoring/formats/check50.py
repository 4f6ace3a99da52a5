"""check50: a folder of checks with a .cs50.yml. check50 itself runs them, as a library of the assignment."""

import os
import platform
import re
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from grader.assignment.settings import is_package
from grader.authoring.formats.course_format import Given
from grader.authoring.formats.process_tests import course_files, is_for_people, write_course
from grader.errors import UsageError
from grader.languages.suites import Course

PACKAGE = "check50~=3.5"
DEFAULT_TIMEOUT = 60
SLUG = "slug.txt"
"""In tests/, the file that names the folder of the checks to run. Others beside it hold what those import."""
_SETTINGS = (".cs50.yaml", ".cs50.yml")
_OUTSIDE = re.compile(r"""["']((?:\.\./){0,2}\.\.(?:/[\w./-]*)?)["']""")
_ASKED_FOR = re.compile(r"""!require +["']?([\w./-]+)|\bexists\(["']([\w./-]+)""")


def recognises(tests: Path) -> bool:
    file = _settings_in(tests if tests.is_dir() else tests.parent)
    is_named = tests.is_dir() or (tests.is_file() and tests.name in (*_SETTINGS, "__init__.py"))
    return is_named and file is not None and bool(re.search(rb"check50\W?\s*:", file.read_bytes()))


def write(draft: Path, given: Given) -> Course:
    """Where the model answer lies among the checks, it is the files that they ask for."""
    folder = (given.tests if given.tests.is_dir() else given.tests.parent).resolve()
    found, answer = _with_what_they_use(folder, given.solution), course_files(given.solution, folder)
    texts = "".join(data.decode(errors="replace") for path, data in found.items() if path.suffix != ".pyc")
    if given.solution.resolve() == folder:
        answer = {name: answer[name] for names in _ASKED_FOR.findall(texts) for name in names if name in answer}
    own = {given.solution.resolve() / name for name in answer} | {given.solution.resolve()}
    top = Path(os.path.commonpath([folder.parent, *found]))
    tests = {path.relative_to(top).as_posix(): data for path, data in found.items() if path not in own}
    compiled = [path for path in tests if path.endswith(".pyc") and Path(path).stem in texts]
    if stale := [path for path in compiled if not tests[path].startswith(MAGIC_NUMBER)]:
        raise UsageError(
            f"{stale[0]} was compiled for another Python than the grader's, which is {platform.python_version()}. "
            "Compile it again, or install the grader on the course's Python."
        )
    tests[SLUG] = f"{folder.relative_to(top).as_posix()}\n".encode()
    answer = {path: data for path, data in answer.items() if not is_for_people(path, tests.values())}
    timeout = max([DEFAULT_TIMEOUT, *map(int, re.findall(r"\btimeout *= *(\d{1,5})", texts))])
    # CS50's machines have its library for Python, so right work may import it where the model answer does not.
    packages = [PACKAGE, *_dependencies(folder)]
    if any(path.endswith(".py") for path in answer) and not any(
        re.match(r"cs50\b", one) for one in (*packages, *given.libraries)
    ):
        packages.append("cs50")
    return write_course(draft, given, "check50", tests, answer, packages, {}, timeout)


def _settings_in(folder: Path) -> Path | None:
    return next((folder / name for name in _SETTINGS if (folder / name).is_file()), None)


def _with_what_they_use(folder: Path, solution: Path) -> dict[Path, bytes]:
    """The checks' files, and those outside their folder that they name, as `import_checks("../less")` does."""
    found: dict[Path, bytes] = {}
    places = [folder]
    for place in places:
        if place in folder.parents:  # All the course's other problems lie below it.
            new = {path: path.read_bytes() for path in sorted(place.glob("*.py"))}
        else:
            new = {
                (place / name if place.is_dir() else place): data
                for name, data in course_files(place, solution).items()
            }
        new |= {file: file.read_bytes() for file in [_settings_in(place)] if file}
        found |= new
        for text in (data.decode(errors="replace") for path, data in new.items() if path.suffix == ".py"):
            named = {Path(os.path.normpath(folder / path)) for path in _OUTSIDE.findall(text)}
            places += sorted(path for path in named - {*places} if path.exists())
    return found


def _dependencies(folder: Path) -> list[str]:
    import yaml

    file = _settings_in(folder)
    assert file
    try:
        settings = yaml.load(file.read_bytes(), yaml.BaseLoader)["check50"]  # It makes nothing of check50's own tags.
    except (yaml.YAMLError, TypeError, KeyError) as error:
        raise UsageError(f"{file} cannot be read as check50's settings: {error}") from None
    names = settings.get("dependencies") if isinstance(settings, dict) else None
    return [name for name in names if is_package(str(name))] if isinstance(names, list) else []

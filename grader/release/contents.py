"""The files of a student kit, and of the instructor's bundle for Gradescope."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.assignment.importing import read_text
from grader.assignment.loading import KIT_FOLDER
from grader.assignment.model import Assignment
from grader.assignment.visible_test_needs import RECORD
from grader.authoring.handout import SOURCE, committed_handout, handout_html, handout_markdown, handout_pictures
from grader.errors import UsageError
from grader.languages.capabilities import OLDEST_PYTHON, Installable, Installation, Releases
from grader.languages.language import Language
from grader.languages.registry import suite_support, with_capability
from grader.release.hidden_checks import visible_assignment, whole_assignment
from grader.release.hidden_tests import is_withheld, visible_tests_of
from grader.release.notebook import starter_notebook
from grader.release.wheel import WHEEL, engine_wheel, zipped
from grader.reports.templating import render
from grader.suites.listing import LIBRARIES, NEAREST_WILL_DO, VERSIONS

BUNDLE = "autograder.zip"
BUNDLE_MARK = b"Gradewright bundle, format 1"
LAUNCHERS = ("check.py", "check_my_work.py")
"""The second is for a kit whose starter has the first name."""
WORKFLOWS = {"github": ".github/workflows/gradewright.yml", "gitlab": ".gitlab-ci.yml"}


@dataclass(frozen=True)
class Kit:
    files: Mapping[str, bytes]
    launcher: str
    notes: tuple[str, ...] = ()


def student_kit(assignment: Assignment, languages: Sequence[str], *, notebook: bool, system: str | None) -> Kit:
    own = visible_assignment(assignment, languages)
    if (versions := f"{LIBRARIES}/{VERSIONS}") in own:
        own[versions] += f"\n{NEAREST_WILL_DO}\n".encode()
    starter = _starter(own)
    handouts = _handouts(assignment, languages)
    files = {f"{KIT_FOLDER}/{path}": content for path, content in {**own, WHEEL: _wheel(languages)}.items()}
    texts: dict[str, str] = {}
    for language, markdown in handouts.items():
        name = "handout" if len(languages) == 1 else f"handout-{language}"
        texts |= {f"{name}.md": markdown, f"{name}.html": handout_html(markdown, assignment.title, assignment.folder)}
        files |= {path: data for path, data in _pictures(markdown, assignment).items() if starter.get(path) != data}
    python = OLDEST_PYTHON
    with suppress(UsageError):  # A kit makes do with other versions.
        python = _oldest_python(assignment, languages)
    values = {
        **_template_values(assignment, languages, python),
        "handouts": list(texts)[1::2],
        "notebook": "",
        "system": system,
    }
    if notebook:
        made = starter_notebook(assignment, languages[0], handouts.get(languages[0], ""))
        starter = {path: content for path, content in starter.items() if path not in made.replaces}
        texts[made.name], values["notebook"] = made.text, made.name
    taken = {path.lower() for path in starter}
    values["launcher"] = launcher = next((name for name in LAUNCHERS if name not in taken), LAUNCHERS[0])
    texts[launcher] = render("release/check.py.j2", **values)
    if system:
        texts[WORKFLOWS[system]] = render(f"release/{system}.yml.j2", **values)
    # The author's own README, ignore list and pytest settings come before ours.
    texts["GRADING.md" if "readme.md" in taken else "README.md"] = render("release/README.md.j2", **values)
    defaults = {".gitignore": render("release/gitignore.j2"), "pytest.ini": render("release/pytest.ini.j2", **values)}
    texts |= {path: text for path, text in defaults.items() if path not in taken}
    files |= {path: text.encode() for path, text in texts.items()}
    if clashes := sorted(path for path in starter if path in files or path.startswith(f"{KIT_FOLDER}/")):
        raise UsageError(f"the starter has a file {clashes[0]}, and a kit needs that name. Rename the starter's file.")
    return Kit(files | starter, launcher, () if handouts else (f"There is no {SOURCE}, so the kit has no handout.",))


def gradescope_bundle(assignment: Assignment, languages: Sequence[str]) -> bytes:
    values = _template_values(assignment, languages, _oldest_python(assignment, languages))
    own = {**whole_assignment(assignment, languages), WHEEL: _wheel(languages)}
    if record := visible_tests_of(assignment):
        own[RECORD] = msgspec.json.encode(record)
    files = {name: render(f"release/{name}.j2", **values).encode() for name in ("setup.sh", "run_autograder")}
    return zipped(files | {f"{KIT_FOLDER}/{path}": content for path, content in own.items()}, BUNDLE_MARK)


def _oldest_python(assignment: Assignment, languages: Sequence[str]) -> tuple[int, int]:
    """The oldest that the libraries run on. Raises UsageError if they cannot be installed here."""
    named = map(assignment.tests_language, languages) if assignment.libraries.packages else ()
    return max((suite_support(name).oldest_python(assignment.libraries) for name in named), default=OLDEST_PYTHON)


def _template_values(assignment: Assignment, languages: Sequence[str], python: tuple[int, int]) -> dict[str, object]:
    tools = {
        assignment.known_languages[name].title: _installation(assignment.known_languages[name], assignment.levels[name])
        for name in languages
    }
    return {
        "title": " ".join(assignment.title.split()),
        "tools": tools,
        "python": "{}.{}".format(*max([python, *(one.python for one in tools.values())])),
        "languages": [assignment.known_languages[name].title for name in languages],
        "hidden": sum(is_withheld(check, assignment) for check in assignment.checks) + len(assignment.withheld),
        "packages": assignment.libraries.packages,
        "folder": KIT_FOLDER,
        "wheel": f"{KIT_FOLDER}/{WHEEL}",
        "wheel_name": WHEEL,
    }


def _wheel(languages: Sequence[str]) -> bytes:
    libraries = {
        name: set(language.installation(language.default_level if isinstance(language, Releases) else "").libraries)
        for name, language in with_capability(Installable).items()
    }
    needed = {library for name in languages for library in libraries.get(name, ())}
    return engine_wheel({library for own in libraries.values() for library in own} - needed)


def _installation(language: Language, level: str) -> Installation:
    if isinstance(language, Installable):
        return language.installation(level)
    return Installation(requirement="the tools that build and run it")


def _starter(files: Mapping[str, bytes]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for path, content in files.items():
        if path.startswith("starter/") and found.setdefault(name := path.split("/", 2)[2], content) != content:
            raise UsageError(f"the starters have different files named {name}. Release one at a time, with --language.")
    return found


def _handouts(assignment: Assignment, languages: Sequence[str]) -> dict[str, str]:
    if (assignment.folder / SOURCE).is_file():
        return {language: handout_markdown(assignment, language) for language in languages}
    written = {language: committed_handout(assignment, language) for language in languages}
    return {language: read_text(path) for language, path in written.items() if path.is_file()}


def _pictures(markdown: str, assignment: Assignment) -> dict[str, bytes]:
    """The page holds its pictures, but Markdown and notebooks need them as files. None may lie outside the kit."""
    pictures = {}
    for link, file in handout_pictures(markdown, assignment.folder).items():
        path = Path(os.path.normpath(link))
        if not path.anchor and ".." not in path.parts and file.resolve().is_relative_to(assignment.folder):
            pictures[path.as_posix()] = file.read_bytes()
    return pictures

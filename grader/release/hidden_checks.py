"""An assignment's own files as a kit carries them: with no trace of a hidden check but its title and points."""

import ast
import tempfile
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

import tomli_w

from grader.assignment import memory_check
from grader.assignment.importing import read_text
from grader.assignment.loading import KIT_FOLDER, SETTINGS, load_assignment, shipped_files
from grader.assignment.model import Assignment
from grader.assignment.recording_files import FOLDER as RECORDED
from grader.authoring.references import reference_folder, solution_of
from grader.errors import UsageError
from grader.grading.engine import Engine, Options
from grader.release.hidden_tests import is_withheld, kit_rules, kit_title, without_hidden_tests
from grader.release.pruning import Entangled, prune
from grader.release.visible_data import opened_by_checks
from grader.sandbox.isolation import choose_isolation
from grader.suites.listing import LIBRARIES

_CLUTTER = frozenset({".DS_Store", "Thumbs.db", ".ipynb_checkpoints", ".git", ".venv"})
_ADVICE = "Declare each check with @check above a top-level function of checks.py, and open the data that it needs."
_ONLY_A_SUITE = '"""The checks are in tests/. An editor finds them through this file."""\n'


def whole_assignment(assignment: Assignment, languages: Sequence[str]) -> dict[str, bytes]:
    """All of the assignment's files, hidden checks too, by their paths in its folder."""
    files = {}
    for path in shipped_files(assignment.folder):
        parts = path.relative_to(assignment.folder).parts
        if _CLUTTER.isdisjoint(parts) and (parts[0] != "starter" or parts[1] in languages):
            files["/".join(parts)] = path.read_bytes()
    files |= {f"{LIBRARIES}/{file.name}": file.read_bytes() for file in assignment.libraries.files}
    files[SETTINGS] = _settings(assignment, languages, withhold=False)
    return files


def visible_assignment(assignment: Assignment, languages: Sequence[str]) -> dict[str, bytes]:
    """The files of a kit's own assignment. Where checks are hidden, data/ holds only what the others opened."""
    files = without_hidden_tests(whole_assignment(assignment, languages), assignment)
    visible = {check.id for check in assignment.checks if not check.hidden}
    for path in list(files):
        is_module = "/" not in path and path.endswith(".py")
        if is_module or (path.startswith(f"{RECORDED}/") and PurePosixPath(path).stem not in visible):
            del files[path]
    files |= {f"{module}.py": text.encode() for module, text in _pruned_sources(assignment).items()}
    files[SETTINGS] = _settings(assignment, languages, withhold=True)
    data = [path for path in files if path.startswith("data/") and not path.startswith(f"{RECORDED}/")]
    if data and len(visible) < len(assignment.checks):
        with _temporary_assignment(files) as kit:
            opened = opened_by_checks(kit, assignment, {kit.folder / path for path in data})
        files = {path: content for path, content in files.items() if path not in data or kit.folder / path in opened}
    _verify_kit(files, assignment, languages)
    return files


def _pruned_sources(assignment: Assignment) -> dict[str, str]:
    sources = {"checks": _ONLY_A_SUITE}
    for path in sorted(assignment.folder.glob("*.py")):
        text = read_text(path)
        try:
            ast.parse(text)
        except (SyntaxError, ValueError):
            continue  # The checks have loaded, so they do not import this file.
        sources[path.stem] = text
    written = [check for check in assignment.checks if check.id not in (*assignment.from_suite, memory_check.ID)]
    names = {check.function.__name__: check.hidden for check in written}
    try:
        return prune(sources, [name for name in names if not names[name]], [name for name in names if names[name]])
    except Entangled as error:
        raise UsageError(
            f"{assignment.folder / str(error)}, which a kit leaves out. "
            "Move what they share into a function of its own, or hide both checks."
        ) from None


def _settings(assignment: Assignment, languages: Sequence[str], *, withhold: bool) -> bytes:
    """The settings are written afresh, since the author's comments are not for students."""
    table = tomllib.loads(read_text(assignment.folder / SETTINGS))
    table = {"format": 1, **table, "slug": assignment.slug, "languages": list(languages)}
    if "supplied" in table:
        table["supplied"] = {name: patterns for name, patterns in table["supplied"].items() if name in languages}
    if withhold and (hidden := [check for check in assignment.checks if is_withheld(check, assignment)]):
        taken = {one.id for one in assignment.checks} | {one.id for one in (*assignment.manual, *assignment.withheld)}
        ids = (f"hidden-{number}" for number in range(1, 2 * len(taken) + 1) if f"hidden-{number}" not in taken)
        rows = [{"id": next(ids), "title": kit_title(check, assignment), "points": check.points} for check in hidden]
        table["withheld"] = [*table.get("withheld", []), *rows]
        if "extra_credit" in table:
            renamed = {check.id: row["id"] for check, row in zip(hidden, rows, strict=True)}
            table["extra_credit"] = [renamed.get(name, name) for name in table["extra_credit"]]
        if any(check.id in assignment.from_suite for check in hidden):
            table["tests"] = kit_rules(assignment)
    return tomli_w.dumps(table).encode()


@contextmanager
def _temporary_assignment(files: Mapping[str, bytes]) -> Iterator[Assignment]:
    """The assignment that these files make, in a temporary folder."""
    with tempfile.TemporaryDirectory(prefix="gradewright-release-") as scratch:
        folder = Path(scratch, KIT_FOLDER).resolve()
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        try:
            kit = load_assignment(str(folder))
        except UsageError as error:
            cause = str(error).replace(str(folder), KIT_FOLDER)
            raise UsageError(f"the kit's checks do not load on their own ({cause}). {_ADVICE}") from None
        yield kit


def _verify_kit(files: Mapping[str, bytes], assignment: Assignment, languages: Sequence[str]) -> None:
    """What is left must load, hold just the visible checks, and give the reference the same marks."""
    with _temporary_assignment(files) as kit:
        rows = [
            [(one.id, one.title, one.points) for one in each.checks if not is_withheld(one, each)]
            for each in (assignment, kit)
        ]
        if rows[0] != rows[1] or any(check.hidden for check in kit.checks):
            raise UsageError(f"the visible checks of {assignment.slug} cannot be told from the rest. {_ADVICE}")
        if len(kit.checks) < len(assignment.checks) and kit.checks:
            for language in languages:
                if (reference_folder(assignment) / language / "solution").is_dir():
                    _same_marks(assignment, kit, language)


def _same_marks(assignment: Assignment, kit: Assignment, language: str) -> None:
    options = Options(isolation=choose_isolation(required=False), only=tuple(check.id for check in kit.checks))
    solution = solution_of(assignment, language).submission
    with Engine(kit, options) as engine:
        released = engine.grade(solution)
    if released.score == released.max_score and released.status == "graded":
        return
    with Engine(assignment, options) as engine:
        whole = engine.grade(solution)
    if (whole.status, whole.score) != (released.status, released.score):
        cause = released.message or f"it scores {released.score}, not {whole.score}"
        raise UsageError(
            f"without the hidden checks, the {language} reference is graded differently: {cause}. {_ADVICE}"
        )

"""An assignment's own files as a kit carries them: with no trace of a hidden check but its title and points."""

import ast
import re
import tempfile
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

import tomli_w

from grader.assignment.importing import read_text
from grader.assignment.loading import KIT_FOLDER, SETTINGS, load_assignment, shipped_files
from grader.assignment.model import Assignment
from grader.assignment.recording_files import FOLDER as RECORDED
from grader.authoring.references import reference_folder, solution_of
from grader.errors import UsageError
from grader.grading.engine import Engine, Options
from grader.release.hidden_tests import is_withheld, kit_rules, kit_title, without_hidden_tests
from grader.release.pruning import Entangled, Pruned, prune
from grader.sandbox.isolation import choose_isolation
from grader.suites.listing import LIBRARIES

_CLUTTER = frozenset({".DS_Store", "Thumbs.db", ".ipynb_checkpoints", ".git", ".venv"})
_ONLY_A_SUITE = '"""The checks are in tests/. An editor finds them through this file."""\n'


def whole_assignment(assignment: Assignment, languages: Sequence[str]) -> dict[str, bytes]:
    """Hidden checks too. Paths are relative to the assignment's folder."""
    files = {}
    for path in shipped_files(assignment.folder):
        parts = path.relative_to(assignment.folder).parts
        if _CLUTTER.isdisjoint(parts) and (parts[0] != "starter" or parts[1] in languages):
            files["/".join(parts)] = path.read_bytes()
    files |= {f"{LIBRARIES}/{jar.name}": jar.read_bytes() for jar in assignment.libraries.jars}
    files[SETTINGS] = _settings(assignment, languages, withhold=False)
    return files


def visible_assignment(assignment: Assignment, languages: Sequence[str]) -> dict[str, bytes]:
    files = without_hidden_tests(whole_assignment(assignment, languages), assignment)
    pruned = _pruned(assignment)
    hidden = {check.id for check in assignment.checks if check.hidden}
    visible = {check.id for check in assignment.checks} - hidden
    secret, public = _Mentions.of(pruned.removed), _Mentions.of(pruned.kept)
    for path in list(files):
        parts = PurePosixPath(path).parts
        if path.startswith(f"{RECORDED}/"):
            leaves = PurePosixPath(path).stem not in visible
        elif parts[0] == "data":
            leaves = any(_is_secret(part, hidden, secret, public) for part in parts[1:])
        else:
            leaves = len(parts) == 1 and path.endswith(".py")
        if leaves:
            del files[path]
    files |= {f"{module}.py": text.encode() for module, text in pruned.sources.items()}
    files[SETTINGS] = _settings(assignment, languages, withhold=True)
    _prove(files, assignment, languages)
    return files


def _pruned(assignment: Assignment) -> Pruned:
    sources = {"checks": _ONLY_A_SUITE}
    for path in sorted(assignment.folder.glob("*.py")):
        text = read_text(path)
        try:
            ast.parse(text)
        except (SyntaxError, ValueError):
            continue  # The checks have loaded, so they do not import this file.
        sources[path.stem] = text
    written = [check for check in assignment.checks if check.id not in assignment.from_suite]
    names = {check.function.__name__: check.hidden for check in written}
    try:
        return prune(sources, [name for name in names if not names[name]], [name for name in names if names[name]])
    except Entangled as error:
        raise UsageError(
            f"{assignment.folder / str(error)}, which a kit leaves out. "
            "Move what they share into a function of its own, or hide both checks."
        ) from None


@dataclass(frozen=True)
class _Mentions:
    """The ways in which some code can name a file or a folder."""

    words: frozenset[str]
    globs: frozenset[str]
    templates: frozenset[str]
    """Such as f"{name}.txt", which names only what fills it in."""

    @staticmethod
    def of(statements: Iterable[ast.stmt]) -> "_Mentions":
        nodes = [node for statement in statements for node in ast.walk(statement)]
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        formats = [
            "".join(str(part.value) if isinstance(part, ast.Constant) else "*" for part in node.values)
            for node in nodes
            if isinstance(node, ast.JoinedStr)
        ]
        words = frozenset(part for text in texts for part in text.split("/"))
        templates = frozenset(part for text in formats for part in text.split("/") if re.search(r"\w", part))
        return _Mentions(words, frozenset(word for word in words if "*" in word and re.search(r"\w", word)), templates)


def _is_secret(name: str, hidden: Collection[str], secret: _Mentions, public: _Mentions) -> bool:
    spellings = {name, PurePosixPath(name).stem}
    if spellings & public.words or any(fnmatchcase(name, glob) for glob in public.globs):
        return False
    if spellings & secret.words or any(spelling.replace("_", "-") in hidden for spelling in spellings):
        return True
    named = any(fnmatchcase(name, pattern) for pattern in (*secret.globs, *secret.templates))
    return named and not any(fnmatchcase(name, pattern) for pattern in public.templates)


def _settings(assignment: Assignment, languages: Sequence[str], *, withhold: bool) -> bytes:
    """Written afresh, since the author's comments are not for students."""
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


def _prove(files: Mapping[str, bytes], assignment: Assignment, languages: Sequence[str]) -> None:
    """What is left must load, hold just the visible checks, and give the reference the same marks."""
    advice = "Declare each check with @check above a top-level function of checks.py, and name its data files in full."
    with tempfile.TemporaryDirectory(prefix="gradewright-release-") as scratch:
        folder = Path(scratch, KIT_FOLDER).resolve()
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        try:
            kit = load_assignment(str(folder))
        except UsageError as error:
            cause = str(error).replace(str(folder), KIT_FOLDER)
            raise UsageError(f"the kit's checks do not load on their own ({cause}). {advice}") from None
        rows = [
            [(one.id, one.title, one.points) for one in each.checks if not is_withheld(one, each)]
            for each in (assignment, kit)
        ]
        if rows[0] != rows[1] or any(check.hidden for check in kit.checks):
            raise UsageError(f"the visible checks of {assignment.slug} cannot be told from the rest. {advice}")
        if len(kit.checks) < len(assignment.checks) and kit.checks:
            for language in languages:
                if (reference_folder(assignment) / language / "solution").is_dir():
                    _same_marks(assignment, kit, language, advice)


def _same_marks(assignment: Assignment, kit: Assignment, language: str, advice: str) -> None:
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
            f"without the hidden checks, the {language} reference is graded differently: {cause}. {advice}"
        )

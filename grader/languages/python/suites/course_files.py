"""Sorts a course's Python files into tests, model answer and starter."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.python.source.starter import emptied, parsed
from grader.languages.suites import Course
from grader.source.outline import Outline

DOCTESTS = ".doctests"
"""A module's docstrings, kept apart so that the student's own copy of them changes nothing."""
SETTINGS = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_TEXTS = (".txt", ".rst", ".md", ".doctest")
_DECLARES_TESTS = re.compile(r"^\s*(async )?def test|^class \w+\(.*Test.*\)", re.MULTILINE)
_IMPORTS_FRAMEWORK = re.compile(r"^\s*(import|from) (pytest|unittest)\b", re.MULTILINE)
_EXAMPLE = re.compile(r"^\s*>>> ", re.MULTILINE)


def text_of(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def module_of(path: str) -> str:
    return ".".join(PurePosixPath(path).with_suffix("").parts)


def is_test(file: SourceFile) -> bool:
    name = PurePosixPath(file.path).name.lower()
    named = "test" in name or _IMPORTS_FRAMEWORK.search(file.text)
    return bool(name.endswith(".py") and name != "conftest.py" and named and _DECLARES_TESTS.search(file.text))


def examples_in(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """Each file with doctests, and the module that they are about."""
    for path, data in files.items():
        name = PurePosixPath(path).name.lower()
        if (
            name.endswith((".py", DOCTESTS, *_TEXTS))
            and not name.startswith("readme")
            and _EXAMPLE.search(text_of(data))
        ):
            if name.endswith(_TEXTS):
                yield path, ""
            elif name.endswith(DOCTESTS) or ("test" in name and not is_test(SourceFile(path, text_of(data)))):
                yield path, module_of(path)


def adopt(tests: Mapping[str, bytes], solution: Sequence[SourceFile], jars: Sequence[Path]) -> Course | None:
    sources = [SourceFile(path, text_of(data)) for path, data in tests.items() if path.endswith(".py")]
    declared = [file for file in sources if is_test(file) or file.path.endswith("conftest.py")]
    beside = [file for file in sources if file not in declared]
    solution = [file for file in solution if not is_test(file) and not file.path.endswith("conftest.py")]
    asking = [file.text for file in declared] + [text_of(tests[path]) for path, _ in examples_in(tests)]
    solution, notes = _renamed(solution, {name for text in asking for name in _imports(text)}, beside)
    own = {PurePosixPath(file.path).stem: file for file in solution}
    stubs = {stem: file for file in beside if (stem := PurePosixPath(file.path).stem) in own and stem != "__init__"}
    imports = {name for text in (*asking, *(one.text for one in beside)) for name in _imports(text)}
    layout = dict(_layout(solution, imports))
    files = {path: data for path, data in tests.items() if path not in {stub.path for stub in stubs.values()}}
    words = {word for text in (*asking, *(one.text for one in beside)) for word in re.findall(r"\w+", text)}
    with_examples = [stubs.get(stem, file) for stem, file in own.items() if _EXAMPLE.search(stubs.get(stem, file).text)]
    for file in with_examples if not asking else ():
        stem = PurePosixPath(file.path).stem
        layout[stem] = module_of(own[stem].path)
        words |= _documented(file)
        files[str(PurePosixPath(own[stem].path).with_suffix(DOCTESTS))] = emptied(file, words).text.encode()
    if not layout and not asking:
        return None
    if not layout:
        raise UsageError(
            f"no test imports any of {', '.join(file.path for file in solution[:5]) or 'the solution'}, and none of "
            "those has a doctest. Give each file of the solution the name under which the tests import it."
        )
    helpers = {module_of(file.path): file for file in beside if file.path in files}
    supplied = [
        helpers[name] for name in sorted({name for one in solution for name in _imports(one.text)} & {*helpers})
    ]
    kept = {stem: stub for stem, stub in stubs.items() if stub.text != own[stem].text}
    starter = [
        replace(kept[stem], path=file.path) if (stem := PurePosixPath(file.path).stem) in kept else emptied(file, words)
        for file in solution
        if PurePosixPath(file.path).stem in (*layout, "__init__")
    ]
    notes += [f"{stub.path} lay among the tests, so we took it as the starter." for stub in kept.values()]
    return Course(
        _framework(declared),
        files,
        tuple(solution),
        (*starter, *supplied),
        layout,
        tuple(file.path for file in supplied),
        ("gradescope-utils",) * ("gradescope_utils" in {name.partition(".")[0] for name in imports}),
        notes=tuple(notes),
    )


def layout_of(solution: Sequence[Outline], tests: Mapping[str, bytes] | None = None) -> dict[str, str]:
    imports = {name for data in (tests or {}).values() for name in _imports(text_of(data))}
    own = {PurePosixPath(one.file.path).stem: module_of(one.file.path) for one in solution}
    return own | dict(_layout([one.file for one in solution], imports))


def _framework(declared: Sequence[SourceFile]) -> str:
    if not declared:
        return "doctest"
    return "unittest" if all("unittest" in file.text and "pytest" not in file.text for file in declared) else "pytest"


def _imports(text: str) -> Iterator[str]:
    """Also from doctests, and from a file that does not parse."""
    for module, names in re.findall(r"^[\s>.]*from +\.*([\w.]*) +import +(\([^)]*|.*)", text, re.MULTILINE):
        yield module
        yield from (f"{module}.{name}".lstrip(".") for name in re.findall(r"\w+", names))
    for names in re.findall(r"^[\s>.]*import +(.*)", text, re.MULTILINE):
        yield from re.findall(r"(?:^|,)\s*([\w.]+)", names)
    yield from re.findall(r"""(?:import_module|__import__|run_module|importorskip)\(["']([\w.]+)""", text)
    yield from re.findall(r"""["'](\w+)\.py["']""", text)


def _renamed(
    solution: Sequence[SourceFile], imports: set[str], beside: Sequence[SourceFile]
) -> tuple[list[SourceFile], list[str]]:
    """A model answer is often called solution.py or example.py, where the tests import the student's name for it."""
    if any(True for _ in _layout(solution, imports)) or len(solution) != 1:
        return list(solution), []
    tree = parsed(solution[0])
    defined = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    defined |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    others = {name for name in imports if name and name.partition(".")[0] not in {*sys.stdlib_module_names, "pytest"}}
    merit = {name: sum(f"{name}.{one}" in imports for one in defined) for name in sorted(others)}
    stubs = [name for name in merit if name in {module_of(file.path) for file in beside}]
    if not (candidates := [name for name in merit if merit[name]] or stubs or [one for one in merit if "." not in one]):
        return list(solution), []
    path = max(candidates, key=merit.__getitem__).replace(".", "/") + PurePosixPath(solution[0].path).suffix
    return [replace(solution[0], path=path)], [f"The tests import {path}, so we gave {solution[0].path} that name."]


def _layout(solution: Sequence[SourceFile], imports: set[str]) -> Iterator[tuple[str, str]]:
    for file in solution:
        parts = module_of(file.path).split(".")
        tails = [".".join(parts[start:]) for start in range(len(parts))]
        if found := [name for tail in tails for name in sorted(imports) if f".{name}".endswith(f".{tail}")]:
            yield parts[-1], min(found, key=lambda name: (name not in tails, len(name)))
        elif any(f"{module_of(one.path)}" == f"{parts[0]}.__init__" for one in solution) and parts[0] in imports:
            yield parts[-1], ".".join(parts)


def _documented(file: SourceFile) -> set[str]:
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    holders = [node for node in ast.walk(parsed(file)) if isinstance(node, kinds) and ">>>" in ast.unparse(node)]
    examples = " ".join(line for line in file.text.split("\n") if line.lstrip().startswith((">>>", "...")))
    return {node.name for node in holders} | set(re.findall(r"\w+", examples))

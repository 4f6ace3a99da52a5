"""Sorts a course's Python files into tests, model answer and starter."""

import ast
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.duplicate_files import plain_stem
from grader.languages.python.source.starter import emptied, parsed
from grader.languages.python.source.starter_needs import needed_by
from grader.languages.suites import Course, Libraries
from grader.source.outline import Outline

DOCTESTS = ".doctests"
"""A module's docstrings, kept apart so that the student's own copy of them changes nothing."""
_SETTINGS = (".ini", ".toml", ".cfg")
_NOT_IN_A_NAME = r"\W|^(?=\d)"
_TEXTS = (".txt", ".rst", ".md", ".doctest")
_DECLARES_TESTS = re.compile(r"^\s*(async )?def (test|load_tests)|^class \w+\(.*Test.*\)", re.MULTILINE)
_IMPORTS_FRAMEWORK = re.compile(r"^\s*(import|from) ([\w., ]*, *)?(pytest|unittest)\b", re.MULTILINE)
_SETS_UP_PYTEST = re.compile(r"^\[(tool[.:])?pytest\b", re.MULTILINE)
_FLAG = re.compile(r"\b(?:ELLIPSIS|NORMALIZE_WHITESPACE|IGNORE_EXCEPTION_DETAIL|DONT_ACCEPT_\w+)\b")
_EXAMPLE = re.compile(r"^\s*>>> ", re.MULTILINE)


def text_of(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def module_of(path: str) -> str:
    return ".".join(PurePosixPath(path).with_suffix("").parts)


def is_test(file: SourceFile) -> bool:
    name = PurePosixPath(file.path).name.lower()
    named = "test" in name or _IMPORTS_FRAMEWORK.search(file.text)
    return bool(name.endswith(".py") and name != "conftest.py" and named and _DECLARES_TESTS.search(file.text))


def uses_framework(file: SourceFile) -> bool:
    return file.path.endswith("conftest.py") or bool(_IMPORTS_FRAMEWORK.search(file.text))


def examples_in(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """Each file with doctests, and the module that they are about."""
    for path, data in files.items():
        name = PurePosixPath(path).name.lower()
        if (
            name.endswith((".py", DOCTESTS, *_TEXTS))
            and not name.startswith("readme")
            and (name.endswith(DOCTESTS) or _EXAMPLE.search(text_of(data)))
        ):
            if name.endswith(_TEXTS):
                yield path, ""
            elif name.endswith(DOCTESTS) or ("test" in name and not is_test(SourceFile(path, text_of(data)))):
                yield path, module_of(path)


def doctests_in(files: Mapping[str, bytes]) -> dict[str, tuple[str, list[str]]]:
    """For each file with doctests: their module, and the option flags that it, or a script which names it, gives."""
    scripts = {path: text_of(data) for path, data in files.items() if path.endswith((".py", DOCTESTS))}
    found = {}
    for path, module in examples_in(files):
        giving = [text for one, text in scripts.items() if one == path or PurePosixPath(path).name in text]
        found[path] = module, sorted({flag for text in giving for flag in _flags(text)})
    return found


def default_visibility(course: Iterable[SourceFile]) -> str:
    """What the course's script tells the runner of gradescope-utils to do with a test that does not say."""
    told = (re.search(r"""JSONTestRunner\([^)]*\bvisibility\s*=\s*["'](\w+)""", file.text) for file in course)
    return next((one[1] for one in told if one), "visible")


def adopt(
    tests: Mapping[str, bytes], solution: Sequence[SourceFile], libraries: Libraries, folder: Path
) -> Course | None:
    tests, notes = _in_their_project(tests, solution, folder)
    sources = [SourceFile(path, text_of(data)) for path, data in tests.items() if path.endswith(".py")]
    declared = [file for file in sources if is_test(file) or file.path.endswith("conftest.py")]
    if has_settings := any(_is_settings(path, data) for path, data in tests.items()):  # They may name any file.
        stems = {PurePosixPath(file.path).stem for file in solution}
        declared = declared or [file for file in sources if PurePosixPath(file.path).stem not in stems]
    solution = [file for file in solution if not is_test(file) and not file.path.endswith("conftest.py")]
    beside = [file for file in sources if file not in declared]
    asking = [file.text for file in declared] + [text_of(tests[path]) for path, _ in examples_in(tests)]
    solution, renamed = _renamed(solution, {name for text in asking for name in _imports(text)}, beside)
    own = {PurePosixPath(file.path).stem: file for file in solution}
    stubs = {stem: file for file in beside if (stem := PurePosixPath(file.path).stem) in own and stem != "__init__"}
    imports = {name for text in (*asking, *(one.text for one in beside)) for name in _imports(text)}
    layout = dict(_layout(solution, imports))
    files = {path: data for path, data in tests.items() if path not in {stub.path for stub in stubs.values()}}
    words = {word for text in (*asking, *(one.text for one in beside)) for word in re.findall(r"\w+", text)}
    documented = {} if asking else _documented_modules(own, stubs)
    for name, file in documented.items():
        layout[name] = module_of(own[name].path)
        words |= _documented(file)
        files[str(PurePosixPath(own[name].path).with_suffix(DOCTESTS))] = _examples_alone(file, words).encode()
    if not asking and not documented:
        return None
    if not layout:
        raise UsageError(
            f"no test imports any of {', '.join(file.path for file in solution[:5]) or 'the solution'}, and none of "
            "those has a doctest. Give each file of the solution the name under which the tests import it."
        )
    helpers = {module_of(file.path): file for file in beside if file.path in files}
    needed = {name for one in solution for name in _imports(one.text)}
    supplied = [helpers[name] for name in sorted(needed & {*helpers})]
    kept = {stem: stub for stem, stub in stubs.items() if stub.text != own[stem].text}
    written = [file for file in solution if PurePosixPath(file.path).stem in (*layout, "__init__")]
    examples = [row for file in documented.values() for row in file.text.split("\n") if _EXAMPLE.match(row)]
    using = "\n".join([*asking, *examples])
    parts = [name for file in written if PurePosixPath(file.path).stem not in kept for name in needed_by(using, file)]

    def starter_with(names: Collection[str]) -> tuple[SourceFile, ...]:
        def stub(file: SourceFile) -> SourceFile:
            theirs = kept.get(PurePosixPath(file.path).stem)
            return replace(theirs, path=file.path) if theirs else emptied(file, words, names)

        return (*map(stub, written), *supplied)

    notes += renamed
    framework = _framework(declared, has_settings)
    given = tuple(file.path for file in supplied)
    course = Course(framework, files, tuple(solution), starter_with(()), layout, given, libraries, tuple(notes))
    found = tuple(stub.path for stub in kept.values())
    return replace(course, stubs=found, needed=tuple(dict.fromkeys(parts)), starter_with=starter_with)


def _in_their_project(
    tests: Mapping[str, bytes], solution: Sequence[SourceFile], folder: Path
) -> tuple[dict[str, bytes], list[str]]:
    """The tests, with the settings that pytest would find just above them, and in their folder if that is named."""
    folder, above = folder.resolve(), dict[str, bytes]()
    texts = [SourceFile(path, text_of(data)) for path, data in tests.items()]
    if not any(_is_settings(path, data) for path, data in tests.items()):
        candidates = [path for path in sorted(folder.parent.glob("*")) if path.suffix in _SETTINGS and path.is_file()]
        above = {path.name: path.read_bytes() for path in candidates if _is_settings(path.name, path.read_bytes())}
    if above and (folder.parent / "conftest.py").is_file():
        above["conftest.py"] = (folder.parent / "conftest.py").read_bytes()
    name = re.escape(folder.name)
    naming = re.compile(rf"""from {name}[. ]|["']{name}/""")
    declared = [one for one in texts if is_test(one)]
    in_package = [one for one in declared if "/" not in one.path or "__init__.py" in tests]
    named = any(naming.search(one.text) for one in declared) or "conftest.py" in above
    named = named or any(re.search(r"^from \.", one.text, re.MULTILINE) for one in in_package)
    named = named or any(re.search(rf"\b{name}\b", text_of(data)) for data in above.values())
    taken = {name for one in (*texts, *solution) for name in (plain_stem(one.path), one.path.partition("/")[0])}
    if named and folder.is_dir() and folder.name not in taken:
        tests = {f"{folder.name}/{path}": data for path, data in tests.items()}
    notes = [f"pytest reads {path} from the folder above the tests, so we took that too." for path in above]
    return {**above, **tests}, notes


def _is_settings(path: str, data: bytes) -> bool:
    name = PurePosixPath(path)
    return name.suffix in _SETTINGS and (
        name.stem.lstrip(".") == "pytest" or bool(_SETS_UP_PYTEST.search(text_of(data)))
    )


def _documented_modules(own: Mapping[str, SourceFile], stubs: Mapping[str, SourceFile]) -> dict[str, SourceFile]:
    """For each module with examples, its stub or the model answer: whichever has more of them."""
    fuller = {
        stem: max(stubs.get(stem, one), one, key=lambda file: file.text.count(">>> ")) for stem, one in own.items()
    }
    return {stem: file for stem, file in fuller.items() if _EXAMPLE.search(file.text)}


def _examples_alone(file: SourceFile, kept: Collection[str]) -> str:
    """The module's docstrings, with each text of its `__test__` as one more, and the flags that it gives doctest."""
    text = emptied(file, kept).text
    for node in parsed(file).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__test__":
            with suppress(ValueError):
                for name, examples in ast.literal_eval(node.value).items():
                    text += f"\n\ndef {re.sub(_NOT_IN_A_NAME, '_', name)}():\n    {examples!r}\n"
    flags = " | ".join(f"doctest.{flag}" for flag in _flags(file.text))
    return text + f"\n\ndoctest.testmod(optionflags={flags})\n" * bool(flags)


def _flags(source: str) -> list[str]:
    """The option flags of doctest that the code names. A directive in an example is doctest's own to read."""
    with suppress(SyntaxError, ValueError):
        names = {str(getattr(node, "attr", None) or getattr(node, "id", "")) for node in ast.walk(ast.parse(source))}
        return sorted(filter(_FLAG.fullmatch, names))
    return []


def layout_of(solution: Sequence[Outline], tests: Mapping[str, bytes] | None = None) -> dict[str, str]:
    imports = {name for data in (tests or {}).values() for name in _imports(text_of(data))}
    own = {PurePosixPath(one.file.path).stem: module_of(one.file.path) for one in solution}
    return own | dict(_layout([one.file for one in solution], imports))


def _framework(declared: Sequence[SourceFile], has_settings: bool) -> str:
    """Tests that use unittest and show no sign of pytest are unittest's, until their plain run says otherwise."""
    if not declared:
        return "doctest"
    signs = (file.path.endswith("conftest.py") or "pytest" in _imports(file.text) for file in declared)
    return "pytest" if has_settings or any(signs) or not any("unittest" in one.text for one in declared) else "unittest"


def _imports(text: str) -> Iterator[str]:
    """Also from doctests, and from a file that does not parse."""
    for module, names in re.findall(r"^[\s>.]*from +\.*([\w.]*) +import +(\([^)]*|.*)", text, re.MULTILINE):
        yield module
        yield from (f"{module}.{name}".lstrip(".") for name in re.findall(r"\w+", names))
    for names in re.findall(r"^[\s>.]*import +(.*)", text, re.MULTILINE):
        yield from re.findall(r"(?:^|,)\s*([\w.]+)", names)
    yield from re.findall(r"""(?:import_module|__import__|run_module|importorskip)\(["']([\w.]+)""", text)
    yield from re.findall(r"""["'](\w+)\.py["']""", text)
    if re.search(r"\b(subprocess|os\.system|os\.popen|pexpect)\b", text):  # The file in a command.
        yield from re.findall(r"""["'][^"'\n]*[ /](\w+)\.py\b""", text)
        yield from re.findall(r"""[ "']-m["', ]+([\w.]+)""", text)
    yield from re.findall(r"""["']([A-Za-z_]\w*(?:\.\w+)+)["']""", text)  # For a helper of the course's to import.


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
        elif parts[-1] == "__init__" and parts[:-1] and file.text.strip():  # A package in a folder such as src/.
            found = [name for name in sorted(imports) if f".{name}".endswith(f".{parts[-2]}")]
            yield from (("__init__", f"{name}.__init__") for name in found[:1])


def _documented(file: SourceFile) -> set[str]:
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    holders = [node for node in ast.walk(parsed(file)) if isinstance(node, kinds) and ">>>" in ast.unparse(node)]
    examples = " ".join(line for line in file.text.split("\n") if line.lstrip().startswith((">>>", "...")))
    return {node.name for node in holders} | set(re.findall(r"\w+", examples))

"""Where a Python submission's files lie in the working folder: as in the folder that Python is started in."""

import sys
from collections.abc import Mapping, Sequence

from grader.intake.submission import SourceFile
from grader.languages.python.build.selection import Selection
from grader.languages.working_folder import laid_out, seen_from
from grader.source.outline import Outline

_MOST_SPARE_FILES = 100
"""Of source files that no import names. A run that writes a file costs the next one a new copy of them all."""


def file_of(module: str, file: SourceFile) -> str:
    path = module.replace(".", "/")
    is_package = file.path.endswith("__init__.py") and module != "__init__"
    return f"{path}/__init__.py" if is_package else f"{path}.py"


def working_files(
    selection: Selection, own: Sequence[Outline], supplied: Sequence[Outline], data: Mapping[str, bytes]
) -> dict[str, bytes]:
    """Each module under its name; then what a program may open, or import by a computed name."""
    modules = [(file_of(name, one.file), on_disk(one.file)) for name, one in selection.modules.items()]
    used = {one.file.path for one in selection.modules.values()}
    root = "".join(f"{folder}/" for folder in selection.root)
    spare = [(one.file.path, one) for one in supplied]
    spare += [(one.file.path.removeprefix(root), one) for one in own if one.file.path.startswith(root)]
    importable = [
        (path, on_disk(one.file))
        for path, one in spare
        if one.file.path not in used and path.endswith(".py") and not _hides_a_standard_module(path)
    ]
    # Compiled code among the data would be found by an import, and a student's own packages are never loaded.
    inert = {path: content for path, content in data.items() if not path.endswith((".py", ".pyc", ".so", ".pyd"))}
    return laid_out([*modules, *importable[:_MOST_SPARE_FILES], *seen_from(selection.root, inert)])


def _hides_a_standard_module(path: str) -> bool:
    return path.removesuffix(".py").removesuffix("/__init__") in sys.stdlib_module_names


def on_disk(file: SourceFile) -> bytes:
    return file.text.encode(errors="replace")

"""Runs an assignment's checks.py, and collects its checks."""

import ast
import sys
import traceback
from pathlib import Path
from types import ModuleType

from grader.assignment.bare_asserts import MESSAGE_FUNCTION, BareAsserts, assert_message
from grader.assignment.check_decorator import DECLARED
from grader.assignment.model import Check
from grader.errors import UsageError


def read_text(path: Path) -> str:
    """An author's own file."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}, line {line}: this file is not UTF-8. Save it again in that encoding.") from None


def import_checks(path: Path, package: str) -> tuple[Check, ...]:
    """The folder becomes the package `package`, so that checks.py can say `from . import rules`."""
    source = read_text(path)
    parent, module = ModuleType(package), ModuleType(f"{package}.checks")
    parent.__path__ = [str(path.parent)]
    module.__file__, module.__package__ = str(path), package
    for name in [name for name in sys.modules if name.startswith(f"{package}.")]:
        del sys.modules[name]  # It came from a copy of the assignment in another folder.
    sys.modules.update({package: parent, module.__name__: module})
    # Bytecode would litter the author's folder, and can outlive a quick edit of a file beside checks.py.
    wrote_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        tree = BareAsserts().visit(ast.parse(source, str(path)))
        setattr(module, MESSAGE_FUNCTION, assert_message)
        exec(compile(tree, str(path), "exec", dont_inherit=True, optimize=0), vars(module))
    except SyntaxError as error:
        raise UsageError(f"{error.filename or path}, line {error.lineno or 1}: {error.msg}.") from error
    except (Exception, SystemExit) as error:
        raise UsageError(f"{place_of(error, path.parent)}: {type(error).__name__}: {error}") from error
    finally:
        sys.dont_write_bytecode = wrote_none
    return tuple(vars(module).get(DECLARED, ()))


def place_of(error: BaseException, folder: Path, *, relative: bool = False) -> str:
    """The last line in the assignment's folder that an exception passed through."""
    frames = [one for one in traceback.extract_tb(error.__traceback__) if Path(one.filename).is_relative_to(folder)]
    if not frames:
        return "checks.py"
    path = Path(frames[-1].filename)
    return f"{path.relative_to(folder).as_posix() if relative else path}, line {frames[-1].lineno}"

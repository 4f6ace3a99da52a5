"""Runs an assignment's checks.py, and collects its checks."""

import ast
import sys
import traceback
from pathlib import Path
from types import ModuleType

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
        tree = ast.parse(source, str(path))
        _rewrite_bare_asserts(tree, source, path)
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


class _Spoken(ast.NodeTransformer):
    """An assert with a message says just that: the author wrote it for the student."""

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        if node.msg is None:
            return node
        failure = ast.Raise(ast.Call(ast.Name("AssertionError", ast.Load()), [node.msg], []))
        spoken = ast.copy_location(ast.If(ast.UnaryOp(ast.Not(), node.test), [failure], []), node)
        return ast.fix_missing_locations(spoken)


def _rewrite_bare_asserts(tree: ast.Module, source: str, path: Path) -> None:
    """pytest makes a bare assert show its values. It is slow to import, so only such a file pays for it."""
    if any(isinstance(node, ast.Assert) and node.msg is None for node in ast.walk(tree)):
        from _pytest.assertion.rewrite import rewrite_asserts

        rewrite_asserts(_Spoken().visit(tree), source.encode(), str(path))

"""Makes the working folder what a course's tests take it for: the first place for imports, and the submission."""

from __future__ import annotations

import importlib
import os
import sys
from typing import Any

from ..patching import Patches
from .processes import ImportGuard


def enter(plan: dict[str, Any]) -> None:
    """The framework must be imported first, since a module of the work may have the name of one that it uses."""
    sys.path.insert(0, os.getcwd())
    importlib.invalidate_caches()
    imported = [*plan.get("imported", plan["work"]), *plan["sources"]]
    if "imported" in plan:
        ImportGuard([*imported, plan["planted"]], plan["work"])
    own = {path.partition("/")[0].removesuffix(".py") for path in imported}
    for name in [name for name in sys.modules if name.partition(".")[0] in own & sys.stdlib_module_names]:
        del sys.modules[name]
    if plan["submission"]:
        submission = os.path.abspath(plan["submission"])

        def point_at_submission(files: Any) -> None:
            files.SUBMISSION_BASE, files.check_submitted_files.__defaults__ = submission, (submission,)

        Patches({"gradescope_utils.autograder_utils.files": point_at_submission}).install()


def relative(path: object, root: str) -> str:
    return os.path.relpath(str(path), root).replace(os.sep, "/")

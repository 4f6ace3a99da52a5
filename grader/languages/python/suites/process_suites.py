"""Sets a suite up for tests that start the student's program, and perhaps build it too."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from grader.errors import UsageError
from grader.languages.classroom_tests import PATH
from grader.languages.expected_paths import as_in_model_answer
from grader.languages.python.suites.classroom_file import commands_in
from grader.languages.python.suites.commands import with_programs
from grader.languages.python.suites.libraries import offered
from grader.languages.python.suites.system_needs import require
from grader.languages.suites import BUILD_SCRIPT, SHARE_OF_THE_LIMIT, SuiteBuild, SuiteRequest
from grader.languages.working_folder import laid_out
from grader.sandbox.process import HostCommand

TOOLS = ("check50", "classroom")
_SETTINGS = ("conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "setup.cfg", "GNUmakefile")
"""pytest or make would obey these, so a student's own are left out, and none may appear among the course's files."""
_TEST_TOOLS = frozenset({*sys.stdlib_module_names, "pytest", "_pytest", "pluggy", "sitecustomize"})


def built_by_tests(asked: SuiteRequest, submission: str) -> dict[str, bytes]:
    """The working folder, with the work as it was handed in. check50 takes that from the folder `submission`."""
    handed_in = {one.file.path: one.file.text.encode(errors="replace") for one in asked.outlines}
    expected = list(dict.fromkeys([*asked.layout.values(), *asked.setup.handed_in]))
    work = as_in_model_answer(expected, {**asked.request.data, **handed_in})
    own = [(path, data) for path, data in work.items() if path in expected or not _changes_the_tools(path)]
    apart = [(f"{submission}/{path}", data) for path, data in own]
    if asked.setup.framework == "check50":
        return laid_out([*asked.files.items(), *apart]) | dict(asked.files)
    on_gradescope = any(b"autograder_utils.files" in data for data in asked.files.values())
    return laid_out([*asked.files.items(), *own, *apart * on_gradescope]) | dict(asked.files)


def starting_programs(
    built: SuiteBuild, asked: SuiteRequest, host: HostCommand, packages: Sequence[Path]
) -> SuiteBuild:
    framework = asked.setup.framework
    if framework in TOOLS and sys.platform == "win32":
        raise UsageError("this assignment's tests are commands for a Unix shell. On Windows, run the grader in WSL.")
    require(asked.setup.needs)
    folders = {folder for path in asked.files for folder in PurePosixPath(path).parents}
    unwelcome = [str(folder / name) for folder in sorted(folders) for name in _SETTINGS]
    modules = [] if asked.setup.builds_work else [f"{name.replace('.', '/')}.py" for name in asked.layout.values()]
    plan: dict[str, object] = {
        **built.plan,
        "guarded": [*asked.files, *unwelcome],
        "changing": asked.setup.changing,
        "imported": [
            *modules,
            *(f"{above}/__init__.py" for one in modules for above in PurePosixPath(one).parents[:-1]),
        ],
    }
    if asked.setup.builds_work and framework not in TOOLS and BUILD_SCRIPT in asked.files:
        plan["build"] = BUILD_SCRIPT
    if framework == "classroom":
        seconds = round(SHARE_OF_THE_LIMIT * asked.limits.cpu_seconds, 1)
        plan |= {"commands": commands_in(asked.files.get(PATH, b"")), "commands_file": PATH, "seconds": seconds}
    payload = {**built.build.payload, "forks": False, "starts_programs": True, "real_time": True}
    build = replace(built.build, payload=payload, sources=() if asked.setup.builds_work else built.build.sources)
    if framework in TOOLS:
        files = {path: data for path, data in build.files.items() if path != plan["planted"]}
        libraries = offered(None, (), *packages)  # The programs import what they need, so the host preloads nothing.
        build = replace(build, files=files, payload={**payload, "libraries": libraries})
    return replace(built, build=build, plan=plan, command=with_programs(host, packages))


def _changes_the_tools(path: str) -> bool:
    top = path.partition("/")[0]
    is_module = path.endswith(".py") and top.removesuffix(".py") in _TEST_TOOLS
    return is_module or PurePosixPath(path).name in (*_SETTINGS, "pyproject.toml") or path.endswith((".so", ".pth"))

"""Builds Python submissions, leaving out what does not compile, and says how to start their host."""

import binascii
import compileall
import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.duplicate_files import plain_stem
from grader.languages.language import Build, BuildRequest
from grader.languages.python.build.compiler import Compiled, compile_module
from grader.languages.python.build.layout import file_of, on_disk, working_files
from grader.languages.python.build.outlines import outlines as outlines_of
from grader.languages.python.build.selection import Selection, imports_of, prefixes, select
from grader.languages.python.build.self_contained import is_self_contained
from grader.result import Finding
from grader.sandbox.fork_server import ForkServers
from grader.sandbox.interpreter import bare_python
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.source.outline import Outline

_HOST = Path(__file__).resolve().parent.parent / "host"
_START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from gradewright_host.identities import IDENTITIES; IDENTITIES.install(); "
    "from gradewright_host.main import main; main()"
)
_ACT_ON_IMPORT = {"this", "antigravity", "idlelib", "site", "turtle", "turtledemo", "tkinter", "readline"}
_READ_THE_REAL_CLOCK = {"_thread", "asyncio", "cProfile", "profile", "select", "selectors", "signal", "timeit"}
_MAY_WAIT = {*_READ_THE_REAL_CLOCK, "concurrent", "multiprocessing", "queue", "threading"}
_WAIT_FOR_A_SIGNAL = {"alarm", "setitimer", "pause", "sigwait", "sigtimedwait", "SIGALRM"}


class PythonToolchain:
    def __init__(self) -> None:
        compileall.compile_dir(_HOST / "gradewright_host", quiet=2)  # The host may not write its own bytecode.
        self._forks = hasattr(os, "fork") and not os.environ.get("GRADER_NO_FORK")
        self._fork_servers = ForkServers()

    def build(self, files: Sequence[SourceFile], request: BuildRequest) -> Build:
        if int(request.level.partition(".")[2]) > sys.version_info.minor:
            raise UsageError(
                f"The assignment is for Python {request.level}. Install the grader on that or a later one."
            )
        outlines = outlines_of(files)
        if not any(file.path.endswith(".ipynb") for file in files):
            return self._build(outlines, request, request.data)
        from grader.languages.python.build.notebook_build import settle

        settled = settle(outlines, request)
        return settled.applied_to(self._build(settled.outlines, request, {**request.data, **settled.data}), request)

    def _build(self, outlines: Sequence[Outline], request: BuildRequest, data: Mapping[str, bytes]) -> Build:
        supplied = outlines_of(request.supplied)
        selection = select(outlines, supplied, request)
        compiled = {name: compile_module(outline.file, request.level) for name, outline in selection.modules.items()}
        errors = {name: error for name, error in compiled.items() if isinstance(error, Finding)}
        names: dict[str, str] = {}
        broken: dict[str, tuple[Finding, ...]] = {}
        for name, (module, path) in _locations(selection, supplied).items():
            if causes := _causes(module, selection, errors):
                broken[name] = causes
            else:
                names[name] = f"{module}:{path}"
        handed_in = set(map(id, outlines))
        return Build(
            sources=tuple(outline.file for outline in selection.modules.values() if id(outline) in handed_in),
            payload=self._payload(
                selection, {name: code for name, code in compiled.items() if isinstance(code, Compiled)}
            ),
            names=names,
            mains=names,
            broken=broken,
            origins={outline.file.path: outline.file for outline in selection.modules.values()},
            declared=tuple(
                name
                for outline in outlines
                for name in [declared.name for declared in outline.classes] or [plain_stem(outline.file.path)]
            ),
            files=working_files(selection, outlines, supplied, data),
            doubtful_copies=selection.doubtful_copies,
            notes=selection.notes,
            flags=selection.flags,
        )

    def _payload(self, selection: Selection, code: dict[str, Compiled]) -> dict[str, object]:
        imported = {name for outline in selection.modules.values() for name in outline.imports}
        tops = {name.partition(".")[0] for name in imported}
        standard = (tops & sys.stdlib_module_names) - _ACT_ON_IMPORT - {name.partition(".")[0] for name in code}
        mentioned = {name for outline in selection.modules.values() for name in outline.names}
        waits = standard if mentioned & _WAIT_FOR_A_SIGNAL else standard - {"signal"}
        packages = {package for name in code for package in prefixes(name)[:-1]}
        packages |= {name for name in code if selection.modules[name].file.path.endswith("__init__.py")}
        files = {name: selection.modules[name].file for name in code}
        nodes = [node for compiled in code.values() for node in compiled.nodes]
        return {
            "modules": {name: (file_of(name, file), file.path, code[name].code) for name, file in files.items()},
            "checksums": {name: binascii.crc32(on_disk(file)) for name, file in files.items()},
            "in_jupyter": any(compiled.in_jupyter for compiled in code.values()),
            "self_contained": all(compiled.nodes for compiled in code.values())
            and is_self_contained(nodes, [*code, *selection.aliases]),
            "aliases": selection.aliases,
            "packages": sorted(packages),
            "preload": sorted(name for name in imported if name.partition(".")[0] in standard and ".__" not in name),
            "always_real": bool(waits & _READ_THE_REAL_CLOCK),
            "real_time": bool(waits & _MAY_WAIT),
            "forks": self._forks,
        }

    def host_command(self, limits: Limits) -> HostCommand:
        python = bare_python()
        time_zones = [Path(one) for one in (sysconfig.get_config_var("TZPATH") or "").split(os.pathsep) if one]
        kept = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
        return HostCommand(
            # With no site, a student has the standard library alone, as on every other machine.
            argv=(*python.argv, "-c", _START, str(_HOST)),
            env={
                "PYTHONHASHSEED": "0",
                "PYTHON_COLORS": "0",  # From 3.14, argparse and doctest would colour what they print.
                "LC_ALL": "C.UTF-8",
                "TZ": "UTC",
                "PATH": os.defpath,
                "MALLOC_ARENA_MAX": "1",
                **kept,
                **python.env,
            },
            readable=(*python.readable, *time_zones, _HOST),
            forks=self._forks,
            fork_servers=self._fork_servers if self._forks else None,
        )

    def close(self) -> None:
        self._fork_servers.close()


def _locations(selection: Selection, supplied: Sequence[Outline]) -> dict[str, tuple[str, str]]:
    """For each name that a check may use: its module, and its path in there. A program's path is empty."""
    found = {
        declared.name: (module, declared.qualified)
        for module, outline in reversed(selection.modules.items())
        for declared in outline.classes
    }
    for module, outline in selection.modules.items():
        if any(outline.stem == ours.stem for ours in supplied):
            for name in (outline.stem, module, outline.stem.title().replace("_", "")):
                found.setdefault(name, (module, ""))
    for name, module in selection.providers.items():
        paths = [declared.qualified for declared in selection.modules[module].classes if declared.name == name]
        found[name] = (module, paths[0] if paths else "")
    if not selection.providers:
        found |= {module: (module, "") for module, outline in selection.modules.items() if outline.broken}
    return found


def _causes(module: str, selection: Selection, errors: dict[str, Finding]) -> tuple[Finding, ...]:
    """The errors that importing a module would meet."""
    reached = [module] if errors else []
    for name in reached:
        for dotted in (name, *imports_of(name, selection.modules[name])):
            for other in (selection.aliases.get(prefix, prefix) for prefix in prefixes(dotted)):
                if other in selection.modules and other not in reached:
                    reached.append(other)
    return tuple(errors[name] for name in reached if name in errors)

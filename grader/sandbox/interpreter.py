"""What the grader's own Python needs in order to start inside the sandbox."""

import os
import sys
import sysconfig
from pathlib import Path

from grader.sandbox.launch import HostCommand
from grader.sandbox.visible_files import libraries_in

_LIBRARY_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


def bare_python() -> HostCommand:
    """The interpreter with its standard library alone, and no arguments yet."""
    interpreter = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    library = Path(os.__file__).resolve().parent
    shared = list(Path(sysconfig.get_config_var("LIBDIR") or library).glob("libpython3*"))
    searched = {name: _library_folders(name) for name in _LIBRARY_PATHS if name in os.environ}
    shared += [Path(path) for folders in searched.values() for one in folders for path in libraries_in(one)]
    return HostCommand(
        argv=(str(interpreter), "-S", "-s", "-P", "-B", "-X", "utf8"),
        env={name: os.pathsep.join(folders) for name, folders in searched.items()},
        readable=(interpreter, library, *shared),
    )


def _library_folders(variable: str) -> list[str]:
    """Some Pythons find their own shared library only there. A relative one would lead into the student's folder."""
    return [folder for folder in os.environ[variable].split(os.pathsep) if os.path.isabs(folder)]

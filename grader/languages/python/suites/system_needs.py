"""What tests that build the work need of the machine. Without it nobody's work builds, so no mark may be given."""

import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from functools import cache

from grader.errors import UsageError
from grader.phrasing import listed

_COMPILERS = {".c": "cc", ".cpp": "c++", ".cc": "c++", ".java": "javac"}
_ALSO_CALLED = {"cc": ("gcc", "clang"), "c++": ("g++", "clang++")}
_PROGRAM = re.compile(r"""(?m)(?:^|["';&|]|sudo)[ \t]*(make|cmake|valgrind|node)(?=["' ]|$)""")
_HEADER = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*[<"](\w[\w/.+-]*\.h(?:pp)?)[>"]')
_LIBRARY = re.compile(r"(?<![\w-])-l(\w[\w+-]*)|\bl(\w+) *= *True")
"""On a command line, or as check50's keyword."""


def needs_of(model: Mapping[str, str], tests: Iterable[bytes]) -> tuple[str, ...]:
    """The programs, `<headers>` and `-l` libraries that the model answer or the tests name, and this machine has."""
    named = {compiler for path in model for end, compiler in _COMPILERS.items() if path.endswith(end)}
    for text in (*model.values(), *(data.decode(errors="replace") for data in tests)) if named else ():
        named |= {*_PROGRAM.findall(text), *(f"<{header}>" for header in _HEADER.findall(text))}
        named |= {f"-l{flag or keyword}" for flag, keyword in _LIBRARY.findall(text)}
    return tuple(sorted(filter(_is_here, named)))


def require(needs: Iterable[str]) -> None:
    if lacking := [one for one in needs if not _is_here(one)]:
        programs = [one for one in lacking if one[0] not in "<-"]
        names = programs or [re.sub("^-l", "the library lib", one).strip("<>") for one in lacking]
        where = "" if programs else ", or name the folders in CPATH and LIBRARY_PATH"
        raise UsageError(
            f"this assignment's tests need {listed(names)}, which this machine lacks. Install what is missing{where}."
        )


@cache
def _is_here(need: str) -> bool:
    if need[0] not in "<-":
        return any(map(shutil.which, _ALSO_CALLED.get(need, [need])))
    if not (compiler := next(filter(None, map(shutil.which, ("gcc", "clang"))), None)):
        return False
    if need[0] == "<":
        options, text = (
            ["-E", "-x", "c++" if _is_here("c++") else "c", "-"],
            f"#if !__has_include({need})\n#error\n#endif\n",
        )
    else:
        options, text = ["-x", "c", "-", "-o", "/dev/null", need], "int main(void) {}\n"
    return subprocess.run([compiler, *options], input=text.encode(), capture_output=True).returncode == 0

"""C and C++, as the rest of the grader sees them. The work is imported on first use."""

import re
import shlex
from collections.abc import Iterator, Sequence

from grader.languages.c.source.capabilities import ParsedSource
from grader.languages.capabilities import Explanations, Installable, Installation, MissingToken, Releases
from grader.languages.language import Toolchain
from grader.source.outline import Outline
from grader.source.slips import Slip


class C(Releases, Installable, ParsedSource, Explanations):
    name = "c"
    title = "C"
    suffixes: tuple[str, ...] = (".c", ".h")
    empty_program = "int main(void) {\n    return 0;\n}\n"
    level_setting = "c_flags"
    default_level = "-std=gnu11"  # C17 added nothing, and the MinGW of many students does not know its name.
    compilers: tuple[str, ...] = ("gcc", "clang", "cc")
    compiler_variable = "CC"

    def validate_level(self, level: str) -> None:
        if not all(flag.startswith("-") for flag in shlex.split(level)):
            raise ValueError(
                f'must be the compiler\'s flags in one pair of quotes, such as "{self.default_level} -Wall"'
            )

    def installation(self, level: str) -> Installation:
        compiler = self.compilers[0]
        return Installation(
            requirement=f"{compiler} or {self.compilers[1]} (on Windows, from MinGW-w64)",
            apt_packages=(compiler, "libc6-dev"),
            present=f"{compiler} -E -include stdio.h -x c /dev/null >/dev/null 2>&1",
            libraries=("tree-sitter-c", "tree-sitter-cpp"),
        )

    def program_name(self, name: str) -> str:
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower() + self.suffixes[0]

    def missing_token(self, message: str) -> MissingToken | None:
        from grader.languages.c.compiler_advice import missing_token

        return missing_token(message)

    def explain_crash(self, exception: str, message: str, source_line: str) -> str:
        """A crash is explained by a second run under the sanitizers."""
        return ""

    def slips(self, outlines: Sequence[Outline]) -> Iterator[Slip]:
        return iter(())

    def version(self) -> str:
        from grader.languages.c.build.compiler import find_compiler

        return find_compiler(self.title, self.compiler_variable, self.compilers).version

    def toolchain(self) -> Toolchain:
        from grader.languages.c.build.compiler import find_compiler
        from grader.languages.c.build.toolchain import CToolchain

        return CToolchain(
            self.name, lambda: find_compiler(self.title, self.compiler_variable, self.compilers), self.default_level
        )


class Cpp(C):
    name = "cpp"
    title = "C++"
    suffixes = (".cpp", ".cc", ".cxx", ".h", ".hpp", ".hh", ".tpp")
    level_setting = "cpp_flags"
    default_level = "-std=gnu++17"
    compilers = ("g++", "clang++", "c++")
    compiler_variable = "CXX"

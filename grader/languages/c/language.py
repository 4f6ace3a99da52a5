"""C and C++, as the rest of the grader sees them. The work is imported on first use."""

import shlex

from grader.languages.capabilities import Releases
from grader.languages.language import Toolchain


class C(Releases):
    name = "c"
    title = "C"
    suffixes: tuple[str, ...] = (".c", ".h")
    level_setting = "c_flags"
    default_level = "-std=gnu17"
    compilers: tuple[str, ...] = ("gcc", "clang", "cc")
    compiler_variable = "CC"

    def validate_level(self, level: str) -> None:
        if not all(flag.startswith("-") for flag in shlex.split(level)):
            raise ValueError(
                f'must be the compiler\'s flags in one pair of quotes, such as "{self.default_level} -Wall"'
            )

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

"""Builds the programs of a C or C++ submission. A student's Makefile is never run."""

import os
import platform
import posixpath
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.c.build import other_compilers, sanitizer_reports
from grader.languages.c.build.compiler import Compiler, errors_in, warnings_in
from grader.languages.c.compiler_advice import explain_format
from grader.languages.duplicate_files import squashed
from grader.languages.language import Build, BuildRequest
from grader.languages.program_files import ProgramFiles, choose_files
from grader.languages.size_limit import refusal_of
from grader.languages.terminal import (
    EVERYDAY_PROGRAMS,
    INSTALLED,
    OVER_BUILD_LIMIT,
    Defect,
    Executable,
    TerminalProgram,
    TerminalToolchain,
    environment,
    installation_of,
)
from grader.languages.working_folder import laid_out
from grader.result import Finding
from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand

_RUNTIME = Path(__file__).resolve().parent.parent / "runtime"
_SYSTEM_PARTS = ("include", "local/include", "lib/gcc", "libexec/gcc", "lib/clang", "lib/bfd-plugins", "bin")
_OUTPUT, _HEADERS = "gradewright.out", "gradewright.headers"
_NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.S)
_MAIN = re.compile(r"(?<![\w.>])(?:_t)?main\s*\([^;{}]{0,300}?(\{|\)\s*\w)")
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', re.M)
_WAITS_IN_REAL_TIME = re.compile(
    rb"\0_?(pthread_create|thrd_create|fork|alarm|setitimer|kill|\w+_(timed|clock)wait)\0|_M_start_thread"
)
_BAD_FLAG = re.compile(
    r"^(?:[\w+.-]+: )?error: ((?:unrecognized command.line|unknown argument|invalid value) .*)", re.M
)
_MOST_FORMAT_NOTES = 3
_ZEROED, _PATTERNED = "-ftrivial-auto-var-init=zero", "-ftrivial-auto-var-init=pattern"
_SANITIZERS = ("-fsanitize=address,bounds,return", "-fno-omit-frame-pointer", "-D_GLIBCXX_ASSERTIONS")
_STEADY_HEAP = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.perturb=255"}
"""New memory holds zeros, and freed memory no random key."""


class _Failed(Exception):
    def __init__(self, errors: Sequence[Finding]) -> None:
        self.errors = tuple(errors)


@dataclass(frozen=True)
class _Recipe:
    """All that one run of the compiler needs."""

    isolation: Isolation
    flags: tuple[str, ...]
    chosen: ProgramFiles
    contents: Mapping[str, bytes]
    units: tuple[str, ...]
    """The files to compile. An error with no place is put in the first."""
    stand_ins: frozenset[str] = frozenset()
    """The names for which a build failed, and which another compiler would have taken."""


class CToolchain(TerminalToolchain):
    def __init__(self, language: str, find_compiler: Callable[[], Compiler], standard: str) -> None:
        super().__init__()
        self._language, self._find_compiler, self._standard = language, find_compiler, standard
        self._objects: dict[tuple[str, ...], bytes | None] = {}

    @cached_property
    def compiler(self) -> Compiler:
        return self._find_compiler()

    def host_command(self, limits: Limits) -> HostCommand:
        tool = self.compiler.path
        return HostCommand((), environment(tool), (*EVERYDAY_PROGRAMS, *installation_of(tool)))

    def build_command(self) -> HostCommand:
        tool = self.compiler.path
        return HostCommand((), environment(tool), (*installation_of(tool), *(Path("/usr", at) for at in _SYSTEM_PARTS)))

    def build(self, files: Sequence[SourceFile], request: BuildRequest) -> Build:
        chosen = choose_files(list(files), request, lambda file: _is_unit(file.path) and _has_main(file))
        units = [path for path in chosen.files if _is_unit(path)]
        folders = dict.fromkeys(posixpath.dirname(path) or "." for path in chosen.files)
        flags = [self._standard, *shlex.split(request.level), "-g1", "-fno-stack-protector", "-idirafter", _HEADERS]
        flags += [word for folder in folders for word in ("-iquote", folder)]
        recipe = _Recipe(request.isolation, tuple(flags), chosen, chosen.contents | _header_stubs(chosen.files), ())
        mains, programs, broken = dict(chosen.mains), {}, {}
        if request.main and request.main not in mains and (own := [*map(chosen.files.get, units)]):
            # The linker then says that there is no main, unless the compiler has more to say.
            namesakes = [path for path in units if squashed(PurePosixPath(path).stem) == squashed(request.main)]
            mains |= {request.main: (namesakes or units)[0]} if namesakes or len(own) == 1 else {}
        for name, start in mains.items():
            try:
                programs[name] = self._with_stand_ins(recipe, start, [path for path in units if path != start])
            except _Failed as failed:
                broken[name] = failed.errors
        used = [chosen.files[path].path for program in programs.values() for path in program.recipe.units]
        sources = [one for one in chosen.build.sources if broken or one.path in used or not _is_unit(one.path)]
        names = {name: name for name in programs}
        build = replace(chosen.build, sources=tuple(sources), payload=programs, mains=names, names=names, broken=broken)
        notes = other_compilers.notes({name for program in programs.values() for name in program.recipe.stand_ins})
        notes += dict.fromkeys(note for program in programs.values() for note in program.notes)
        return replace(build, notes=(*build.notes, *notes))

    def _with_stand_ins(self, recipe: _Recipe, start: str, others: Sequence[str]) -> "_Program":
        """Each failed build shows what else it lacks. An assignment may ask for the standard language alone."""
        if "-pedantic-errors" in recipe.flags:
            return self._program(recipe, start, others)
        while True:
            try:
                return self._program(_as_at_home(recipe, self._language), start, others)
            except _Failed as failed:
                code = _code_of(recipe.chosen.files).values()
                remedies = (other_compilers.remedy_for(one.message, self._language, code) for one in failed.errors)
                if not (lacking := set(filter(None, remedies)) - recipe.stand_ins):
                    raise
                recipe = replace(recipe, stand_ins=recipe.stand_ins | lacking)

    def _program(self, recipe: _Recipe, start: str, others: Sequence[str]) -> "_Program":
        """All files are built together, as a student would. If that fails, we look for those that the program needs."""
        files = recipe.chosen.files
        included = {_base(name) for file in files.values() for name in _INCLUDE.findall(file.text)}
        others = [path for path in others if _base(path) not in included]
        parts = [path for path in others if not _has_main(files[path])]
        try:
            return self._linked(replace(recipe, units=(start, *parts)))
        except _Failed:
            if not others:
                raise
        # A driver may test the functions of a file that has a main of its own.
        renamed = {
            path: f"#define main student_main_{index}\n#line 1\n".encode() + recipe.contents[path]
            for index, path in enumerate(others)
            if path not in parts
        }
        recipe = replace(recipe, contents={**recipe.contents, **renamed}, flags=(*recipe.flags, "-Wno-return-type"))
        return self._linked(replace(recipe, units=self._needed(recipe, start, [*parts, *renamed])))

    def _needed(self, recipe: _Recipe, start: str, others: Sequence[str]) -> tuple[str, ...]:
        """The linker takes from an archive only what is called for, and says which members those were."""
        objects = {"start.o": self.compile(replace(recipe, units=(start,)), "-c")}
        errors: list[Finding] = []
        for index, path in enumerate(others):
            try:
                objects[f"unit{index}.o"] = self.compile(replace(recipe, units=(path,)), "-c")
            except _Failed as failed:
                errors += failed.errors
        archiver = self.run_tool(recipe.isolation, [self.compiler.path, "-print-prog-name=ar"], {}).output.decode()
        archiver = shutil.which(archiver.strip(), path=self.build_command().env["PATH"]) or "/usr/bin/ar"
        self.run_tool(recipe.isolation, [archiver, "rcs", "units.a", *list(objects)[1:]], objects)
        objects["units.a"] = self.sandbox(recipe.isolation).read_scratch("units.a") or b"!<arch>\n"
        link = [self.compiler.path, "start.o", "units.a", "-Wl,-t,-t", "-o", _OUTPUT, *recipe.flags, *_libraries()]
        linked = self.run_tool(recipe.isolation, link, objects)
        if linked.status and errors:
            raise _Failed(errors)
        taken = sorted({int(index) for index in re.findall(rb"[()]unit(\d+)\.o", linked.output)})
        return (start, *(others[index] for index in taken))

    def _linked(self, recipe: _Recipe) -> "_Program":
        if not (runtime := self.runtime(recipe.isolation, "steering.c")):
            raise UsageError(f"{self.compiler.path} cannot compile a program that uses the C library. Reinstall it.")
        zeroed = [_ZEROED] if self.runtime(recipe.isolation, "", _ZEROED) else []
        formats = [] if any(flag.startswith("-Werror") for flag in recipe.flags) else ["-Wformat"]
        binary, said = self._compile(recipe, *zeroed, *formats, objects={"gradewright.o": runtime})
        real_time = bool(_WAITS_IN_REAL_TIME.search(binary))
        executable = Executable((f"{INSTALLED}/program.exe",), {"program.exe": binary}, _STEADY_HEAP, True, real_time)
        warnings = warnings_in(said.replace("‘", "'").replace("’", "'"), recipe.chosen.files)
        notes = [f"{file.path}, line {line}: {why}" for file, line, text in warnings if (why := explain_format(text))]
        return _Program(executable, self, recipe, tuple(dict.fromkeys(notes))[:_MOST_FORMAT_NOTES])

    def compile(self, recipe: _Recipe, *flags: str, objects: Mapping[str, bytes] | None = None) -> bytes:
        """With `objects` it also links. Raises _Failed."""
        return self._compile(recipe, *flags, objects=objects)[0]

    def _compile(self, recipe: _Recipe, *flags: str, objects: Mapping[str, bytes] | None) -> tuple[bytes, str]:
        files, start = recipe.chosen.files, recipe.chosen.files[recipe.units[0]]
        if too_long := [refusal for path in recipe.units if (refusal := refusal_of(files[path]))]:
            raise _Failed(too_long)
        linked = [*objects, *_libraries()] if objects else []
        argv = [self.compiler.path, *recipe.units, *recipe.flags, *flags, *linked, "-o", _OUTPUT]
        finished = self.run_tool(recipe.isolation, argv, {**recipe.contents, **(objects or {})})
        said = finished.output.decode(errors="replace")
        if finished.limit and finished.limit != "output_kb":
            raise _Failed([start.finding(1, OVER_BUILD_LIMIT)])
        if (
            finished.status == 0
            and not finished.limit
            and (made := self.sandbox(recipe.isolation).read_scratch(_OUTPUT))
        ):
            return made, said
        if refused := _BAD_FLAG.search(said):
            raise UsageError(f"{self.compiler.version} does not take the assignment's flags: {refused[1]}")
        raise _Failed(errors_in(self._language, said, files, start))

    def runtime(self, isolation: Isolation, name: str, *flags: str) -> bytes | None:
        """The object made of one of our own files. With no name, it only shows whether the compiler has the flags."""
        if (name, *flags) not in self._objects:
            source = (_RUNTIME / name).read_bytes() if name else b"int nothing;"
            argv = [self.compiler.path, "-x", "c", "-std=gnu11", "-w", "-c", "runtime.c", *flags, "-o", _OUTPUT]
            failed = self.run_tool(isolation, argv, {"runtime.c": source}).status
            self._objects[name, *flags] = None if failed else self.sandbox(isolation).read_scratch(_OUTPUT)
        return self._objects[name, *flags]


@dataclass(eq=False)
class _Program(TerminalProgram):
    toolchain: CToolchain
    recipe: _Recipe
    notes: tuple[str, ...]

    def instrumented(self) -> Executable | None:
        return self._instrumented

    @cached_property
    def _instrumented(self) -> Executable | None:
        tools, isolation = self.toolchain, self.recipe.isolation
        objects = {f"gradewright-{name}.o": tools.runtime(isolation, name) for name in ("steering.c", "memory.c")}
        tracing = [_PATTERNED, "-fsanitize-coverage=trace-cmp"] if tools.runtime(isolation, "", _ZEROED) else []
        tracing += ["-fsanitize-coverage=trace-pc" + ",no-prune" * tools.compiler.is_clang]
        linking = ["-Wl,--wrap=main"] if platform.libc_ver()[0] == "glibc" else []
        linking += ["-fuse-ld=gold"] if os.path.exists("/usr/bin/ld.gold") else []  # It halves the time of this build.
        try:
            built = {name: content for name, content in objects.items() if content}
            binary = tools.compile(self.recipe, "-O0", "-w", *_SANITIZERS, *tracing, *linking, objects=built)
        except (_Failed, UsageError):
            return None
        return replace(self.executable, files={"program.exe": binary}, env={})

    def defects(self, errors: str, *, differs: bool) -> list[Defect]:
        return sanitizer_reports.defects(errors, self.recipe.chosen.files, lambda: self._unset_uses, differs=differs)

    def endless_loop(self, errors: str) -> list[Finding]:
        return sanitizer_reports.endless_loop(errors, self.recipe.chosen.files)

    @cached_property
    def _unset_uses(self) -> list[tuple[SourceFile, int, str]]:
        """Where the compiler thinks that a variable may be used unset. Only a run shows that one is."""
        tools, recipe = self.toolchain, self.recipe
        warn = "-Wconditional-uninitialized" if tools.compiler.is_clang else "-Wmaybe-uninitialized"
        argv = [tools.compiler.path, *recipe.units, *recipe.flags, "-Og", "-Wno-error", "-Wuninitialized", warn, "-S"]
        said = tools.run_tool(recipe.isolation, argv, recipe.contents).output.decode(errors="replace")
        return [one for one in warnings_in(said, recipe.chosen.files) if "uninitialized" in one[2]]


def _code_of(files: Mapping[str, SourceFile]) -> dict[str, str]:
    return {path: _NOT_CODE.sub(lambda found: " " * len(found[0]), file.text) for path, file in files.items()}


def _as_at_home(recipe: _Recipe, language: str) -> _Recipe:
    files = recipe.chosen.files
    headers = other_compilers.headers({name for file in files.values() for name in _INCLUDE.findall(file.text)})
    has_getch = "conio.h" in map(str.lower, headers) or any("getch" in name for name in recipe.stand_ins)
    edits = other_compilers.edits(_code_of(files), language, recipe.stand_ins, has_getch=has_getch)
    contents = {f"{_HEADERS}/{name}": text for name, text in headers.items()} | dict(recipe.contents)
    if not (edits or recipe.stand_ins):
        return replace(recipe, contents=contents)
    contents |= {path: other_compilers.edited(files[path].text, some) for path, some in edits.items()}
    contents[other_compilers.PRELUDE] = other_compilers.prelude(recipe.stand_ins)
    return replace(recipe, contents=contents, flags=(*recipe.flags, "-include", other_compilers.PRELUDE))


def _libraries() -> list[str]:
    return ["-lm", "-pthread", "-ldl"] if sys.platform == "linux" else ["-lm"]


def _is_unit(path: str) -> bool:
    return PurePosixPath(path).suffix.startswith(".c")


def _has_main(file: SourceFile) -> bool:
    return bool(_MAIN.search(_NOT_CODE.sub(" ", file.text)))


def _base(path: str) -> str:
    return re.split(r"[/\\]", path)[-1].casefold()


def _header_stubs(files: Mapping[str, SourceFile]) -> dict[str, bytes]:
    """Files that lead to a header which is included with other capitals, or from a folder that was not handed in."""
    paths = {_base(name): path for path, file in files.items() for name in (file.path, path)}
    names = sorted({name for file in files.values() for name in _INCLUDE.findall(file.text) if _base(name) in paths})
    stubs = [(name, f'#include "{"../" * (name.count("/") + 1)}{paths[_base(name)]}"\n') for name in names]
    return laid_out([(f"{_HEADERS}/{name}", text.encode()) for name, text in stubs])

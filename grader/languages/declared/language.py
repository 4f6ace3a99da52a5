"""A language that `[language.NAME]` in assignment.toml declares: its suffixes, and the commands to build and run."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Annotated

import msgspec

from grader.intake.submission import SourceFile
from grader.languages.language import Build, BuildRequest, Language, Toolchain
from grader.languages.program_files import ProgramFiles, choose_files, file_at
from grader.languages.terminal import (
    EVERYDAY_PROGRAMS,
    INSTALLED,
    OVER_BUILD_LIMIT,
    Executable,
    TerminalProgram,
    TerminalToolchain,
    environment,
    find_tool,
    installation_of,
)
from grader.result import Finding
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand

PLACEHOLDERS = ("{main}", "{name}", "{sources}", "{program}", "{folder}")
_PROGRAM = "program.exe"
_SYSTEM_PARTS = tuple(Path("/usr", part) for part in ("lib", "libexec", "share", "include"))
_OPENSSL_SETTINGS = Path("/etc/ssl/openssl.cnf")
"""Node does not start if this is there and may not be read."""
_PLACE = re.compile(r"([\w./+-]+)(?::|\(| line )(\d+)")
_MOST_SAID = 2000


class Declaration(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    suffixes: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    run: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    build: tuple[str, ...] = ()
    title: str = ""
    readable: tuple[str, ...] = ()
    """Folders that its tools need, beyond the system's and their own."""

    def mistake(self) -> tuple[str, str] | None:
        """The key that is wrong, and why."""
        if not all(re.fullmatch(r"\.[\w+-]+", suffix) for suffix in self.suffixes):
            return "suffixes", 'each suffix begins with its dot, as in `suffixes = [".js"]`.'
        for key, command in (("run", self.run), ("build", self.build)):
            if command and " " in command[0] and not Path(command[0]).is_absolute():
                return key, f'give each word of the command its own quotes, as in `{key} = ["node", "{{main}}"]`.'
            if unknown := set(re.findall(r"(?<!\$)\{\w+}", " ".join(command))) - set(PLACEHOLDERS):
                return key, f"there is no placeholder {min(unknown)}. Choose from {', '.join(PLACEHOLDERS)}."
        if not any(placeholder in " ".join(self.run) for placeholder in PLACEHOLDERS):
            return (
                "run",
                "the command does not name the student's work. Add {main}, or {program} for what `build` made.",
            )
        if not all(Path(folder).is_absolute() for folder in self.readable):
            return "readable", "give each folder's whole path."
        return None


class Declared(Language):
    shows_crashes = False

    def __init__(self, name: str, declaration: Declaration) -> None:
        self.name, self.title, self.suffixes = name, declaration.title or name, declaration.suffixes
        self.declaration = declaration

    def tools(self) -> dict[str, str]:
        """The whole path of each program that its commands start. Raises UsageError."""
        names = [command[0] for command in (self.declaration.build, self.declaration.run) if command]
        missing = "{} needs the program `{}`, which is not on this machine's PATH. Install it."
        return {name: find_tool([name], missing.format(self.title, name)) for name in names if "{" not in name}

    def version(self) -> str:
        """No one option asks every tool for its version, so this is a digest of the tools themselves."""
        digest = hashlib.sha256()
        for tool in self.tools().values():
            with open(tool, "rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:8]

    def toolchain(self) -> Toolchain:
        return _DeclaredToolchain(self)


class _DeclaredToolchain(TerminalToolchain):
    def __init__(self, language: Declared) -> None:
        super().__init__()
        self._declaration, self._tools = language.declaration, language.tools()

    def host_command(self, limits: Limits) -> HostCommand:
        own = [path for tool in self._tools.values() for path in installation_of(tool)]
        readable = (*EVERYDAY_PROGRAMS, *_SYSTEM_PARTS, _OPENSSL_SETTINGS, *own, *map(Path, self._declaration.readable))
        return HostCommand((), environment(*self._tools.values()), readable)

    def build(self, files: Sequence[SourceFile], request: BuildRequest) -> Build:
        chosen = choose_files(list(files), request, lambda file: True)
        programs, broken = {}, {}
        for name, start in chosen.mains.items():
            if name not in request.classes and self._declaration.build:
                continue  # Nothing shows which supplied files are programs, unless `classes` names them.
            made = self._made(chosen, start, request) if self._declaration.build else chosen.contents
            if isinstance(made, Finding):
                broken[name] = (made,)
            else:
                argv = self._command(self._declaration.run, chosen, start, INSTALLED)
                programs[name] = TerminalProgram(Executable(argv, made))
        names = {name: name for name in programs}
        return replace(chosen.build, payload=programs, mains=names, names=names, broken=broken)

    def _made(self, chosen: ProgramFiles, start: str, request: BuildRequest) -> dict[str, bytes] | Finding:
        """All that lies in the folder after the build, or else what the compiler said."""
        argv = self._command(self._declaration.build, chosen, start, ".")
        finished = self.run_tool(request.isolation, argv, chosen.contents)
        if finished.limit:
            return chosen.files[start].finding(1, OVER_BUILD_LIMIT)
        sandbox = self.sandbox(request.isolation)
        if finished.status:
            said = finished.output.decode(errors="replace").replace(f"{sandbox.scratch}/", "").strip()[:_MOST_SAID]
            places = ((file, int(line)) for path, line in _PLACE.findall(said) if (file := file_at(path, chosen.files)))
            file, line = next(places, (chosen.files[start], 1))
            return file.finding(line, said or "The build failed, and said nothing.")
        paths = [path.relative_to(sandbox.scratch).as_posix() for path in sandbox.scratch.rglob("*")]
        return {path: content for path in paths if (content := sandbox.read_scratch(path)) is not None}

    def _command(self, words: Sequence[str], chosen: ProgramFiles, start: str, folder: str) -> tuple[str, ...]:
        sources = [f"{folder}/{path}" for path in chosen.files if path != start] + [f"{folder}/{start}"]
        values = (f"{folder}/{start}", PurePosixPath(start).stem, " ".join(sources), f"{folder}/{_PROGRAM}", folder)
        filled, argv = dict(zip(PLACEHOLDERS, values, strict=True)), list[str]()
        for word in (self._tools.get(words[0], words[0]), *words[1:]):
            argv += (
                sources if word == "{sources}" else [re.sub(r"\{\w+}", lambda one: filled.get(one[0], one[0]), word)]
            )
        return tuple(argv)

"""Builds Java submissions, leaving out what does not compile, and says how to start their host."""

from collections.abc import Sequence
from pathlib import Path

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.duplicate_files import plain_stem
from grader.languages.java.build.compiler import Compiled, Compiler
from grader.languages.java.build.jdk import HOW_TO_GET, Jdk
from grader.languages.java.build.layout import working_files
from grader.languages.java.build.missing_method_stubs import compile_with_stand_ins
from grader.languages.java.build.preparation import ready_tools
from grader.languages.java.build.selection import select, uses
from grader.languages.java.build.tools import environment
from grader.languages.java.source.outline import outline as outline_of
from grader.languages.language import Build, BuildRequest
from grader.result import Finding, Flag
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.source.outline import Outline

Errors = dict[str, tuple[Finding, ...]]
"""For the path of each file that was left out, the errors that are the cause."""


class JavaToolchain:
    def __init__(self, jdk: Jdk, class_path: Sequence[Path] = ()) -> None:
        self._tools = ready_tools(jdk)
        self._compiler = Compiler(self._tools, class_path)

    def build(self, files: Sequence[SourceFile], request: BuildRequest) -> Build:
        if int(request.level) > self._tools.jdk.feature:
            raise UsageError(
                f"The assignment is for Java {request.level}, and this JDK is {self._tools.jdk.version}: {HOW_TO_GET}."
            )
        outlines, supplied = list(map(outline_of, files)), list(map(outline_of, request.supplied))
        selection = select(outlines, supplied, request)
        compiled, errors, unwritten = self._compile_what_can_be(selection.outlines, outlines, supplied, request.level)
        names: dict[str, str] = {}
        broken: dict[str, tuple[Finding, ...]] = {}
        mains: dict[str, str] = {}
        for outline in reversed(selection.outlines):
            made = [name for name, file in compiled.origins.items() if file is outline.file]
            offered = [name for name, provider in selection.providers.items() if provider is outline]
            if causes := errors.get(outline.file.path):
                declared = [declared.name for declared in outline.classes] or [plain_stem(outline.file.path)]
                broken |= dict.fromkeys([*declared, *offered], causes)
                continue
            own = {declared.name: declared.qualified for declared in outline.classes if declared.qualified in made}
            if outline.compact and made:
                own |= dict.fromkeys(offered, min(made, key=len))
            names |= own
            starters = [cls.qualified for cls in outline.classes if cls.method("main")]
            mains |= own | {
                name: starters[0]
                for name in offered
                if starters and own.get(name) not in starters and not outline.compact
            }
        handed_in = set(map(id, files))
        own_outlines = [outline for outline in selection.outlines if id(outline.file) in handed_in]
        opens_files = "FILES" in compiled.payload["traits"]
        return Build(
            sources=tuple(outline.file for outline in own_outlines),
            payload=compiled.payload,
            names=names,
            mains=mains,
            broken=broken,
            origins=compiled.origins,
            declared=tuple(declared.name for outline in outlines for declared in outline.classes),
            files=working_files(own_outlines, request.data) if opens_files and own_outlines else {},
            doubtful_copies=selection.doubtful_copies,
            notes=selection.notes + unwritten,
            flags=(*selection.flags, *(Flag("stand_in", note) for note in unwritten)),
        )

    def _compile_what_can_be(
        self, needed: Sequence[Outline], everything: Sequence[Outline], supplied: Sequence[Outline], level: str
    ) -> tuple[Compiled, Errors, tuple[str, ...]]:
        errors: Errors = {}
        given = {declared.name for outline in supplied for declared in outline.classes}
        interfaces = [outline for outline in needed if any(declared.name in given for declared in outline.classes)]
        while left := [outline for outline in needed if outline.file.path not in errors]:
            files = [outline.file for outline in left] + _package_stand_ins(left, everything)
            compiled, notes = compile_with_stand_ins(self._compiler, files, interfaces, level)
            if not compiled.errors:
                return compiled, errors, notes
            dropped = [outline for outline in needed if outline.file.path in errors]
            for outline in left:
                if own := tuple(error for error in compiled.errors if error.path == outline.file.path):
                    # Once a file is left out, those that use it fail too, through no fault of their own.
                    inherited = [error for gone in dropped if _needs(outline, gone) for error in errors[gone.file.path]]
                    errors[outline.file.path] = tuple(dict.fromkeys(inherited)) or own
            if len(errors) == len(dropped):
                errors |= dict.fromkeys((outline.file.path for outline in left), compiled.errors)
        return Compiled(), errors, ()

    def host_command(self, limits: Limits) -> HostCommand:
        tools = self._tools
        readable = (tools.jdk.home, tools.jar, *filter(lambda file: file.exists(), [tools.archive("Host")]))
        return HostCommand(tools.command("Host", f"-Xmx{limits.memory_mb}m"), environment(), readable)

    def close(self) -> None:
        self._compiler.close()


def _needs(user: Outline, other: Outline) -> bool:
    return bool(uses(user, other)) or plain_stem(other.file.path) in user.names


def _package_stand_ins(chosen: Sequence[Outline], everything: Sequence[Outline]) -> list[SourceFile]:
    """An unused `import client.*;` compiles only if that package has a class."""
    imported = {name.removesuffix(".*") for outline in chosen for name in outline.imports}
    absent = imported & {outline.package for outline in everything} - {outline.package for outline in chosen}
    return [SourceFile(f"{package}/Absent.java", f"package {package}; class Absent {{}}") for package in sorted(absent)]

"""Compiles a class that leaves out a method of a supplied interface, so that only calls of that method fail."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.intake.submission import SourceFile
from grader.languages.java.build.compiler import Compiled, Compiler
from grader.source.outline import Class, Method, Outline

_UNWRITTEN = re.compile(r"(\w+) is not abstract and does not override abstract method (\w+)\((.*?)\) in [\w.]*?(\w+)$")
MOST_UNWRITTEN = 20


def compile_with_stand_ins(
    compiler: Compiler, files: Sequence[SourceFile], interfaces: Sequence[Outline], release: str
) -> tuple[Compiled, tuple[str, ...]]:
    """Also returns a note for each method that was left out. javac names one in each class at a time."""
    first = compiled = compiler.compile(files, release)
    current = list(files)
    notes: dict[tuple[str, int], str] = {}
    for _ in range(MOST_UNWRITTEN):
        before = len(notes)
        for error in compiled.errors:
            if not (match := _UNWRITTEN.search(error.message.partition("\n")[0])):
                continue
            owner, name, parameters, interface = match.groups()
            for outline, declared, method in _declarations(interfaces, interface, name, parameters):
                if (declared.name, method.line) not in notes and outline.file in files:
                    index = files.index(outline.file)
                    current[index] = _with_default(current[index], method, f"{owner} has no method named {name}")
                    notes[declared.name, method.line] = (
                        f"{owner} does not compile, because it lacks {method.signature} of {interface}. "
                        "We graded all that does not need that method."
                    )
        if len(notes) == before:
            break
        compiled = compiler.compile(current, release)
    if compiled.errors:
        # A file that has other errors too is shown all of its own.
        still = {error.path for error in compiled.errors}
        return Compiled(errors=tuple(error for error in first.errors if error.path in still) or compiled.errors), ()
    originals = {id(changed): file for changed, file in zip(current, files, strict=True)}
    origins = {name: originals[id(file)] for name, file in compiled.origins.items()}
    return replace(compiled, origins=origins), tuple(notes.values())


def _declarations(
    interfaces: Sequence[Outline], interface: str, name: str, parameters: str
) -> list[tuple[Outline, Class, Method]]:
    count = len(parameters.split(",")) if parameters else 0
    return [
        (outline, declared, method)
        for outline in interfaces
        for declared in outline.classes
        if (declared.name, declared.kind) == (interface, "interface")
        for method in declared.methods
        if (method.name, len(method.parameters)) == (name, count) and (not method.standard or name == "compareTo")
    ]


def _with_default(file: SourceFile, method: Method, message: str) -> SourceFile:
    """The method gets a body that throws. Every line keeps its number."""
    rows = file.text.split("\n")
    head, _, tail = "\n".join(rows[method.line - 1 :]).partition(";")
    body = f'{{ throw new UnsupportedOperationException("{message}"); }}'
    changed = f"default {head.replace('abstract ', '', 1)} {body}{tail}"
    return replace(file, text="\n".join([*rows[: method.line - 1], changed]))

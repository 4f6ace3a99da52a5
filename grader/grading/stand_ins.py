"""Builds a submission so that a class or a module under another name answers to the name that the checks use."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from grader.assignment.importing import read_text
from grader.assignment.model import Assignment
from grader.grading.language_detection import Detected
from grader.languages.capabilities import outlines_of
from grader.languages.duplicate_files import plain_stem
from grader.languages.language import Build, BuildRequest, Toolchain
from grader.languages.main_class import build_with_launcher
from grader.result import Flag
from grader.source.outline import Outline
from grader.source.renamed_classes import Unit, stand_in, units
from grader.source.spelling import squashed

T = TypeVar("T")


def build_as_asked(
    toolchain: Toolchain, assignment: Assignment, detected: Detected, request: BuildRequest
) -> tuple[Build, dict[str, str]]:
    """Also gives the student's own name for each that differs, and "" for each class that the work lacks."""
    found, lacking = _stand_ins(assignment, detected, request)
    own = {name: unit.name for name, unit in found.items()}
    classes = tuple(own.get(name, name) for name in request.classes)
    main = request.main and own.get(request.main, request.main)
    build = build_with_launcher(toolchain, detected.outlines, replace(request, classes=classes, main=main))

    def also_as_asked(table: Mapping[str, T]) -> dict[str, T]:
        return {**table, **{name: table[theirs] for name, theirs in own.items() if theirs in table}}

    notes, flags = [], []
    for name, unit in found.items():
        spelt = str if unit.is_class else detected.language.program_name
        theirs = unit.name if unit.is_class else unit.name + detected.language.suffixes[0]
        notes.append(f"The task asks for {spelt(name)}. We checked your {theirs} in its place: please rename it.")
        flags.append(Flag("stand_in", f"Checked {theirs} in place of {spelt(name)}."))
    return replace(
        build,
        names=also_as_asked(build.names),
        mains=also_as_asked(build.mains),
        broken=also_as_asked(build.broken),
        notes=(*build.notes, *notes),
        flags=(*build.flags, *flags),
    ), {**dict.fromkeys(lacking, ""), **own}


def _stand_ins(assignment: Assignment, detected: Detected, request: BuildRequest) -> tuple[dict[str, Unit], list[str]]:
    """Also gives the classes that nothing can stand for."""
    language = detected.language
    supplied = outlines_of(language, request.supplied)
    work = [one for one in detected.outlines if not _is_empty_starter(one, request)]
    declared = {cls.name for outline in work for cls in outline.classes}
    taken = {*request.classes, *(cls.name for outline in supplied for cls in outline.classes)}
    files = {*map(squashed, request.classes), *(_stem(outline) for outline in supplied)}
    spare = [
        unit
        for unit in units([one for one in work if not one.compact], [*work, *supplied])
        if (unit.name not in taken if unit.is_class else squashed(plain_stem(unit.name)) not in files)
    ]
    absent = [name for name in request.classes if name not in declared]
    if not absent:
        return {}, []
    starters = outlines_of(language, assignment.starters[language.name])
    given = sorted(units(starters, starters), key=lambda unit: unit.is_class)
    described = {squashed(unit.name): unit for unit in given}
    checks = "\n".join(map(read_text, assignment.folder.glob("*.py")))
    called = set(map(squashed, re.findall(r"""(?<=\.)\w+|(?<=["'])\w+(?=["'])""", checks)))
    found: dict[str, Unit] = {}
    lacking = []
    for name in sorted(absent, key=lambda name: name == request.main):
        starter = described.get(squashed(name))
        if not starter and re.search(rf"""\b(new|acts_as_reference)\(\s*["']{re.escape(name)}["']""", checks):
            starter = Unit(name, frozenset())  # All that is known is that it is a class.
        if unit := _search(name, starter, called, _open_to(name, starter, spare, work, request), request):
            found[name] = unit
            spare = [other for other in spare if other.name != unit.name]
        elif starter and starter.is_class and not any(_may_serve(outline, name) for outline in work):
            lacking.append(name)
    # A notebook may have any name, and the language finds its functions by itself.
    notebooks = {outline.stem for outline in work if not outline.file.path.endswith(language.suffixes[0])}
    return {name: unit for name, unit in found.items() if unit.is_class or unit.name not in notebooks}, lacking


def _may_serve(outline: Outline, name: str) -> bool:
    """A file of that name may hold the class unseen, or be a script or a module that does its work."""
    return _stem(outline) == squashed(name) and (outline.broken or outline.compact or not outline.classes)


def _open_to(
    name: str, starter: Unit | None, spare: Sequence[Unit], work: Sequence[Outline], request: BuildRequest
) -> list[Unit]:
    namesakes = [outline for outline in work if _stem(outline) == squashed(name)]
    if any(outline.broken or outline.compact for outline in namesakes):
        return []  # The class may well be in there.
    if namesakes and not (starter and starter.is_class):
        return [unit for unit in spare if unit.is_class and unit.name.lower() == name.lower() and name[0].isupper()]
    return [unit for unit in spare if unit.is_class or name != request.main]


def _search(name: str, starter: Unit | None, called: set[str], spare: list[Unit], request: BuildRequest) -> Unit | None:
    if name != request.main:
        return stand_in(name, starter, called, spare)
    if len(request.classes) == 1:
        return stand_in(name, starter, called, spare) if starter and starter.is_class else None
    programs = [unit for unit in spare if unit.starts]
    return programs[0] if len(programs) == 1 else None


def _is_empty_starter(outline: Outline, request: BuildRequest) -> bool:
    """Left lying beside the work, it must not hide that."""
    untouched = outline.file.text in request.starter_texts
    return untouched and all(body.stub for body in outline.details.bodies)


def _stem(outline: Outline) -> str:
    return squashed(plain_stem(outline.file.path))

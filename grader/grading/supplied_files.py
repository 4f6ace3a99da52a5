"""Puts the instructor's original in place of each supplied file that a student has edited."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import Struct

from grader.intake.submission import SourceFile
from grader.languages.capabilities import SourceQuestions
from grader.languages.language import Build, BuildRequest, Language
from grader.result import Flag
from grader.source.outline import Outline


class Restoration(Struct, frozen=True):
    """A submission's files, with the originals in place of its edited copies of supplied ones."""

    outlines: tuple[Outline, ...]
    """What to build."""
    edited: dict[str, Outline]
    """The student's own versions, by path."""
    kept: frozenset[str]
    """Of those, the interfaces, which are built as the student has them."""

    def noted(self, build: Build) -> Build:
        """Checks on the source, and the report, see what the student wrote."""
        used = [file.path for file in build.sources if file.path in self.edited]
        notes = [
            f"{path} was given to you, and your copy is changed. "
            + ("Keep it as it was given." if path in self.kept else "We ran the original instead.")
            for path in used
        ]
        flags = [
            Flag(
                "edited_supplied_file",
                f"Edited the supplied {path}{'' if path in self.kept else '; the original was run'}.",
            )
            for path in used
        ]
        sources = tuple(self.edited[file.path].file if file.path in self.edited else file for file in build.sources)
        return replace(build, sources=sources, notes=(*build.notes, *notes), flags=(*build.flags, *flags))


def restore_supplied(
    language: Language, outlines: Sequence[Outline], supplied: Sequence[Outline], request: BuildRequest
) -> Restoration:
    if not supplied or not isinstance(language, SourceQuestions):
        return Restoration(tuple(outlines), {}, frozenset())
    built, edited, kept = {one.file.path: one for one in outlines}, {}, set()
    for own, ours in language.copies_of_supplied(outlines, supplied, request):
        path = own.file.path
        if own.file.text != ours.file.text and (text := language.restored(ours, built[path])) is not None:
            edited[path] = own
            if _only_declares(ours, built[path]):
                kept.add(path)
            else:
                (built[path],) = language.outlines([SourceFile(path, text)])
    return Restoration(tuple(built.values()), edited, frozenset(kept))


def _only_declares(ours: Outline, copy: Outline) -> bool:
    """No points can come from editing an interface that has no code, if its constants stay as they were."""
    if ours.functions or not ours.classes or any(one.kind != "interface" for one in ours.classes if not one.nested):
        return False
    if copy.broken or any(body.name and body.statements and not body.stub for body in ours.details.bodies):
        return False
    return all(_constants(copy).get(name) == fields for name, fields in _constants(ours).items())


def _constants(outline: Outline) -> dict[str, list[tuple[str, str]]]:
    return {
        declared.name: [(field.name, "".join((field.initial or "").split())) for field in declared.fields]
        for declared in outline.classes
        if declared.fields
    }

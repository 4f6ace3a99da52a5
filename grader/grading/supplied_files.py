"""The instructor's files win: where a student has edited a supplied one, ours is what runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.languages.capabilities import SourceQuestions, outlines_of
from grader.languages.language import Build, Language
from grader.result import Flag
from grader.source.outline import Outline


@dataclass(frozen=True)
class Restoration:
    outlines: tuple[Outline, ...]
    """What to build."""
    edited: dict[str, Outline]
    """The student's own versions, by path."""
    kept: frozenset[str]
    """Of those, the interfaces, which are built as the student has them."""

    def noted(self, build: Build) -> Build:
        """Checks on the source, and the report, see what the student wrote."""
        used = [outline.file.path for outline in build.outlines if outline.file.path in self.edited]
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
        outlines = tuple(self.edited.get(outline.file.path, outline) for outline in build.outlines)
        return replace(build, outlines=outlines, notes=(*build.notes, *notes), flags=(*build.flags, *flags))


def restore_supplied(language: Language, outlines: Sequence[Outline], supplied: Sequence[Outline]) -> Restoration:
    if not isinstance(language, SourceQuestions):
        return Restoration(tuple(outlines), {}, frozenset())
    built, edited, kept = [], {}, set()
    texts = {ours.file.text for ours in supplied}
    for own in outlines:
        current = own
        for ours in supplied if own.file.text not in texts else ():
            if (text := language.restored(ours, current)) is not None:
                edited[own.file.path] = own
                if _only_declares(ours, current):
                    kept.add(own.file.path)
                else:
                    current = outlines_of(language, [replace(own.file, text=text)])[0]
        built.append(current)
    return Restoration(tuple(built), edited, frozenset(kept))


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

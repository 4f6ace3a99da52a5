"""Finds the lines that a marker's comment is about, after a mend or new work has moved them."""

import difflib
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from grader.marking import fields
from grader.marking.decisions import Decided
from grader.marking.fields import LineComment
from grader.result import LineNote
from grader.storage import digest

_CONTEXT_LINES = 2
_Span = tuple[int, int]


def with_context(comment: LineComment, text: str) -> LineComment:
    """The comment with all that is needed to find its lines again. `text` is the file that it was made on."""
    lines = text.split("\n")
    quoted = "\n".join(lines[comment.line - 1 : comment.last_line])
    above, below = _neighbouring_lines(lines, (comment.line, comment.last_line))
    repeats = len(_occurrences(quoted, lines)) > 1
    return replace(comment, quoted=quoted, above=above, below=below, repeats=repeats, file_digest=digest(text))


def line_notes(
    decided: Decided, handed_in: Mapping[str, str], shown: Mapping[str, str], versions: Collection[str]
) -> tuple[LineNote, ...]:
    """Each comment goes where its lines are in the shown files, which may be mended. Otherwise it is outdated."""
    notes = []
    for field, comment in decided.values.items():
        if isinstance(comment, LineComment):
            reusable = decided.deductions.get(comment.deduction or "")
            text = "\n".join(filter(None, (reusable.text if reusable else "", comment.text)))
            path, same_work = comment.path, decided.made_on[field] in versions
            span = _locate(comment, handed_in.get(path, ""), shown[path], same_work) if path in shown else None
            first, last = span or (comment.line, comment.last_line)
            notes.append(LineNote(path, first, last, text, field.removeprefix(fields.LINE), span is None))
    return tuple(sorted((note for note in notes if note.text), key=lambda note: (note.path, note.line, note.id)))


def _locate(comment: LineComment, handed_in: str, shown: str, same_work: bool) -> _Span | None:
    span, before, after = (comment.line, comment.last_line), handed_in.split("\n"), shown.split("\n")
    if comment.file_digest == digest(shown):
        return span
    if comment.file_digest:
        on_handed_in = comment.file_digest == digest(handed_in)
    else:
        on_handed_in = same_work and span in _occurrences(comment.quoted, before)
    mapped = _through_edit(span, before, after) if on_handed_in else None
    places = _occurrences(comment.quoted, after)
    return mapped if mapped in places else _by_context(comment, places, after) or mapped


def _through_edit(span: _Span, before: Sequence[str], after: Sequence[str]) -> _Span | None:
    """A line that was changed in place is still that line."""
    if before == after:
        return span
    moved: dict[int, int] = {}
    matcher = difflib.SequenceMatcher(None, _stripped(before), _stripped(after), autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        if end - start == new_end - new_start:
            moved.update(zip(range(start + 1, end + 1), range(new_start + 1, new_end + 1), strict=True))
    return (moved[span[0]], moved[span[1]]) if moved.keys() >= set(span) else None


def _by_context(comment: LineComment, places: Sequence[_Span], lines: Sequence[str]) -> _Span | None:
    """Of lines that stand in several places, such as `return x`, only the neighbours tell which is meant."""
    if len(places) == 1 and not comment.repeats:
        return places[0]
    contexts = {place: _neighbouring_lines(lines, place) for place in places} if comment.file_digest else {}
    fits = {
        place: bool(above and above == comment.above) + bool(below and below == comment.below)
        for place, (above, below) in contexts.items()
    }
    most = max(fits.values(), default=0)
    best = [place for place, fit in fits.items() if fit == most]
    return best[0] if most and len(best) == 1 else None


def _occurrences(quoted: str, lines: Sequence[str]) -> list[_Span]:
    wanted, plain = _stripped(quoted.split("\n")), _stripped(lines)
    return [(at + 1, at + len(wanted)) for at in range(len(plain)) if plain[at : at + len(wanted)] == wanted]


def _neighbouring_lines(lines: Sequence[str], span: _Span) -> tuple[str, str]:
    """The nearest lines above and below that are not blank."""
    above, below = (list(filter(None, _stripped(part))) for part in (lines[: span[0] - 1], lines[span[1] :]))
    return "\n".join(above[-_CONTEXT_LINES:]), "\n".join(below[:_CONTEXT_LINES])


def _stripped(lines: Sequence[str]) -> list[str]:
    return [line.strip() for line in lines]

"""Every form that changes a mark. Each is one change of the history, so one undo takes it back whole."""

import math
import secrets
from collections.abc import Mapping

from flask import Blueprint, Response, abort, request
from msgspec.structs import replace

from grader.desk.visit import Visit, current, last_seen_change, require_confirmation, typed, whole_number
from grader.errors import UsageError
from grader.marking import fields
from grader.marking.history import CLASS, Conflict, Deduction, Edit, LineComment
from grader.phrasing import counted, listed
from grader.result import tidy
from grader.storage import digest

routes = Blueprint("marking", __name__)

_NEED_A_REASON = (fields.TOTAL, fields.EXTENSION, fields.DAYS_LATE, fields.EXTRA_CREDIT, fields.ADJUSTMENT)


@routes.post("/students/<key>/value")
def set_value(key: str) -> Response:
    visit, field, value = current(), typed("field"), typed("value")
    rubric = visit.book.class_state.rubric
    if field in (*_NEED_A_REASON, *map(fields.override, rubric.checks)):
        reason = typed("reason", needed="Give a reason, so that this can be defended later." if value else "")
    elif field in (fields.COMMENT, *map(fields.mark, rubric.manual)):
        reason = ""
    else:
        abort(400, "This assignment has no such mark any more. Load the page again.")
    who = visit.student_at(key)
    if last := next((line for line in reversed(visit.book.changes(who)) if line.field == field), None):
        reason = visit.with_names(reason, last.reason, who)
        value = visit.with_names(value, str(last.after), who) if field == fields.COMMENT else value
    try:
        fields.parse(field, value, rubric)
    except ValueError as problem:
        raise UsageError(f"{problem}.") from None
    change = visit.change([Edit(who, field, value or None, typed("work"))], reason)
    if change is None and value and reason and not any(line.reason == reason for line in visit.book.changes(who)):
        raise UsageError("The history keeps the reason that this value was given with. To give another, undo it first.")
    return visit.saved(change)


@routes.post("/students/<key>/full-marks")
def give_full_marks(key: str) -> Response:
    """For the items that have no mark yet."""
    visit = current()
    who, most = visit.student_at(key), visit.book.class_state.rubric.manual
    items = [item for item in request.form.getlist("items") if item in most]
    return visit.save([Edit(who, fields.mark(item), most[item], typed("work")) for item in items])


@routes.post("/students/<key>/looked")
def set_looked_at(key: str) -> Response:
    visit = current()
    who = visit.student_at(key)
    return visit.save([Edit(who, fields.LOOKED, typed("concerns") or None, typed("work"))])


@routes.post("/students/<key>/confirm")
def confirm_marks(key: str) -> Response:
    visit = current()
    return visit.save([Edit(visit.student_at(key), fields.CONFIRMED, True, typed("work"))])


@routes.post("/students/<key>/deductions/<name>")
def apply_deduction(key: str, name: str) -> Response:
    """Taking it away also takes it off the lines where it stands. What was typed there stays."""
    visit, work = current(), typed("work")
    who, wanted = visit.student_at(key), bool(typed("applied"))
    edits = [Edit(who, fields.deduction(_as_shown(visit, name)), wanted or None, work)]
    for field, value in {} if wanted else visit.book.values(who).items():
        if isinstance(value, LineComment) and value.deduction == name:
            edits.append(Edit(who, field, replace(value, deduction=None) if value.text else None, work))
    return visit.save(edits)


@routes.post("/students/<key>/deductions")
def make_and_apply_deduction(key: str) -> Response:
    visit = current()
    return visit.save([Edit(visit.student_at(key), fields.deduction(_made_or_found(visit)), True, typed("work"))])


@routes.post("/deductions")
def make_deduction() -> Response:
    visit = current()
    _made_or_found(visit)
    return visit.saved()


@routes.post("/deductions/<name>")
def change_deduction(name: str) -> Response:
    visit = current()
    if typed("delete"):
        confirm_deleting(visit, name)
    deduction = None if typed("delete") else _typed_deduction(visit)
    return visit.save([Edit(CLASS, fields.deduction(name), deduction)])


@routes.post("/groups")
def deduct_from_group() -> Response:
    """The form lists the students, so nobody is reached whom the marker has not seen in it."""
    visit = current()
    chosen = dict(entry.partition(" ")[::2] for entry in request.form.getlist("students"))
    if not chosen:
        raise UsageError("Tick at least one student.")
    students = {visit.student_at(key): work for key, work in chosen.items()}
    for student in students:
        if not students.keys() >= set(members := visit.sharing_with(student)):
            names = listed([visit.name_of(member) for member in members])
            raise UsageError(f"{names} handed in together, and share their marks. Tick all of them, or none.")
    field = fields.deduction(_made_or_found(visit))
    return visit.save([Edit(student, field, True, work) for student, work in students.items()])


@routes.post("/students/<key>/lines")
def comment_on_lines(key: str) -> Response:
    """With points, the words become a reusable deduction, which then stands on these lines."""
    visit = current()
    who = visit.student_at(key)
    sources = visit.book.student(who).result.sources
    number, first, last = whole_number("file"), whole_number("first"), whole_number("last")
    if not 0 <= number < len(sources) or not 0 < first <= last:
        raise UsageError("These lines are no longer in the student's work. Copy your text, and load the page again.")
    if name := typed("deduction"):
        name, text = _as_shown(visit, name), typed("text")
    elif typed("points"):
        name, text = _made_or_found(visit), ""
    else:
        text = typed("text", needed="Write a comment, or choose a deduction.")
    comment = LineComment(sources[number].path, first, last, text, deduction=name or None)
    # One form makes one comment, however often it is sent.
    field = fields.line(digest(typed("request") or secrets.token_hex())[:8])
    return visit.save([Edit(who, field, comment, typed("work"))])


@routes.post("/students/<key>/lines/<name>")
def change_line_comment(key: str, name: str) -> Response:
    visit = current()
    who, field = visit.student_at(key), fields.line(name)
    known = [
        line.after for line in visit.book.changes(who) if line.field == field and isinstance(line.after, LineComment)
    ]
    if not known:
        abort(404, "There is no such comment.")
    comment = replace(known[-1], text=visit.with_names(typed("text"), known[-1].text, who))
    kept = not typed("delete") and (comment.text or comment.deduction)
    return visit.save([Edit(who, field, comment if kept else None, typed("work"))])


def confirm_deleting(visit: Visit, name: str) -> None:
    if deduction := visit.book.deductions().get(name):
        holders, changed = len(visit.book.holders(name)), visit.book.totals_changed_by_deleting(name)
        require_confirmation(
            f"Delete “{visit.without_names(deduction.text)}”? It is applied to {counted(holders, 'student')}, "
            f"and deleting it changes {counted(changed, 'total')}."
        )


def list_entry(deduction: Deduction, items: Mapping[str, str]) -> str:
    """A deduction in one line. It holds the points, so that words alone never take any."""
    words, source = " ".join(deduction.text.split()), items.get(deduction.item or "", "the total")
    return f"{words} ({-deduction.points:+g} on {source})" if deduction.points else words


def _as_shown(visit: Visit, name: str) -> str:
    """Refuses a deduction whose words or points are no longer those that the marker chose."""
    if name not in visit.book.deductions():
        raise UsageError("This deduction has been deleted. The history can bring it back.")
    last = next(line for line in reversed(visit.book.changes(CLASS)) if line.field == fields.deduction(name))
    if last.before and last.number > last_seen_change():
        raise Conflict([last])
    return name


def _made_or_found(visit: Visit) -> str:
    """An existing deduction is meant by its words and points, or by its entry in the list that the page offers.

    Making it is a change of its own, so that undoing its first use does not take it from all who got it later.
    """
    wanted = _typed_deduction(visit)
    if not wanted.points:
        # On an item, a mere comment would count as marking it in full.
        wanted = replace(wanted, item=None)
    for name, known in visit.book.deductions().items():
        if known == wanted or (list_entry(known, visit.items) == wanted.text and not typed("points")):
            return name
    name = secrets.token_hex(4)
    visit.book.change([Edit(CLASS, fields.deduction(name), wanted)], by=visit.marker.name)
    return name


def _typed_deduction(visit: Visit) -> Deduction:
    """2 and -2 both take two points off, for markers write either. Only +2 gives them."""
    text = typed("text", needed="Write what the student should read.")
    written, most = typed("points") or "0", visit.book.class_state.rubric.full_marks
    try:
        points = abs(float(written.replace(",", ".").replace("−", "-")))
    except ValueError:
        points = math.inf
    if not points <= most:
        raise UsageError(
            f'"{written}" is not a number of points up to {most}. Write 2 to take two off, or +2 to give two.'
        )
    return Deduction(text, tidy(-points if written.startswith("+") else points), typed("item") or None)

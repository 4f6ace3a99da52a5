"""The forms that act on the history itself: undoing a change, and answering a question about two that conflict."""

from flask import Blueprint, Response

from grader.desk.history_list import last_own_change
from grader.desk.marking_forms import confirm_deleting
from grader.desk.visit import Visit, current, last_seen_change, request_id, typed
from grader.marking import fields
from grader.marking.history import CLASS, Change
from grader.phrasing import listed

routes = Blueprint("history", __name__)


@routes.post("/history/<int:number>/undo")
def undo(number: int) -> Response:
    visit = current()
    return visit.saved(_undo(visit, number))


@routes.post("/undo")
def undo_own_last_change() -> Response:
    """The answer says what was undone, since that may not be on the marker's page."""
    visit = current()
    if not (last := last_own_change(visit)):
        return visit.saved(notice="You have no change to undo.")
    names = listed([visit.name_of(student) for student in last.students], 3) if last.students else "the class"
    return visit.saved(_undo(visit, last.number), notice=f"Undone for {names}: {'; '.join(last.words[:3])}")


@routes.post("/questions/<int:number>")
def answer(number: int) -> Response:
    visit = current()
    use = bool(typed("use"))
    by, known = visit.marker.name, last_seen_change() if use else None
    return visit.saved(visit.book.answer(number, use=use, by=by, seen=known, request=request_id()))


def _undo(visit: Visit, number: int) -> Change:
    for entry in visit.book.changes(CLASS):
        if entry.number == number and entry.before is None:
            key = entry.field.removeprefix(fields.DEDUCTION)
            if visit.book.holders(key):
                confirm_deleting(visit, key)
    return visit.book.undo(number, by=visit.marker.name, request=request_id())

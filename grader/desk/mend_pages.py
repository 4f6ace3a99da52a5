"""The pages for a mend: edit the kept copy, see the diff and the new mark, and accept it with a deduction."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from flask import Blueprint, Response, jsonify, request

from grader.classroom.markbook import StudentView
from grader.desk.editable_files import as_files, editable_texts, line_of
from grader.desk.visit import Visit, current, last_seen_change, request_id, typed
from grader.errors import UsageError, cause_of
from grader.intake.files.encoding import unix_lines
from grader.intake.submission import SourceFile
from grader.marking import fields
from grader.marking.history import Edit
from grader.marking.mends import Mend
from grader.reports.escaping import printable
from grader.reports.templating import render
from grader.result import Result

routes = Blueprint("mends", __name__)

_CHANGED = "The work has changed since this page was opened. Copy your edit, and load the page again."


@dataclass(frozen=True)
class Offer:
    """A proposed mend, as far as it is known yet."""

    pending: bool = False
    problem: str = ""
    reason: str = ""
    diff: str = ""
    result: Result | None = None


def offer(visit: Visit, who: str, view: StudentView) -> Offer | None:
    future = visit.desk.mender.proposal(who, view)
    if future is None:
        return None
    if not future.done() or future.cancelled():
        return Offer(pending=True)
    if error := future.exception():
        return Offer(problem=str(error) if isinstance(error, UsageError) else cause_of(error))
    if proposal := future.result():
        reason, diff = visit.discreet((proposal.reason, _diff(view, proposal.texts)), who)
        return Offer(reason=reason, diff=diff, result=proposal.result)
    return Offer(problem="Putting in what the compiler names was not enough to raise the score.")


@routes.get("/students/<key>/mend")
def editor(key: str) -> Response:
    visit = current()
    who = visit.student_at(key)
    view = visit.book.student(who)
    mend = stored if isinstance(stored := view.values.get(fields.MEND), Mend) else None
    future = visit.desk.mender.proposal(who, view)
    proposal = future.result() if future and future.done() and not (future.cancelled() or future.exception()) else None
    # An edit of earlier work would undo what the student has changed since.
    made_on = next((line.work for line in reversed(visit.book.changes(who)) if line.field == fields.MEND), "")
    texts = proposal.texts if proposal else editable_texts(view.files)
    if mend and made_on in ("", view.work):
        texts |= editable_texts([SourceFile(path, text) for path, text in mend.texts.items()])
    errors = {error.path: error for error in reversed(view.result.build_errors)}
    files = [(number, file.path, texts[file.path], errors.get(file.path)) for number, file in enumerate(view.files)]
    return visit.page(
        "mend",
        verbatim=True,
        student=who,
        here=visit.url(who),
        view=view,
        files=sorted(files, key=lambda file: file[3] is None),
        deduction=str(mend.terms.deduction) if mend else "",
        reason=visit.without_names(mend.terms.reason, who) if mend else proposal.reason if proposal else "",
        printable=printable,
        line_of=line_of,
    )


@routes.post("/students/<key>/mend/try")
def try_mend(key: str) -> Response:
    visit = current()
    who = visit.student_at(key)
    view = visit.book.student(who)
    texts = _texts_from_form(view)
    tried = visit.desk.mender.tried(who, view, texts)
    diff, tried = visit.discreet((_diff(view, texts), tried), who)
    return jsonify(html=printable(render("desk/trial.html.j2", before=view.result, tried=tried, diff=diff)))


@routes.post("/students/<key>/mend")
def accept_mend(key: str) -> Response:
    visit = current()
    who = visit.student_at(key)
    view = visit.book.student(who)
    texts = as_files(view.files, _proposed_texts(visit, who, view) if typed("proposed") else _texts_from_form(view))
    deduction = typed("deduction", needed="Say what the mend costs: points such as 5, a share such as 10%, or 0.")
    earlier = view.values.get(fields.MEND)
    reason = visit.with_names(typed("reason"), earlier.terms.reason if isinstance(earlier, Mend) else "", who)
    mend = partial(visit.book.mend, by=visit.marker.name, reason=reason, seen=last_seen_change(), request=request_id())
    change = visit.desk.mender.run(partial(mend, who, texts, deduction))
    return visit.saved(change)


@routes.post("/students/<key>/mend/remove")
def remove_mend(key: str) -> Response:
    visit = current()
    return visit.save([Edit(visit.student_at(key), fields.MEND, None)])


def _proposed_texts(visit: Visit, who: str, view: StudentView) -> dict[str, str]:
    if typed("work") != view.work:
        raise UsageError("The work has changed since this mend was proposed. Load the page again.")
    future = visit.desk.mender.proposal(who, view)
    if not (proposal := future.result() if future else None):
        raise UsageError("Another marker has mended this work meanwhile. Load the page again to see how.")
    return proposal.texts


def _texts_from_form(view: StudentView) -> dict[str, str]:
    if typed("work") != view.work:
        raise UsageError(_CHANGED)
    before = editable_texts(view.files).items()
    texts = {path: unix_lines(request.form.get(f"file-{number}", text)) for number, (path, text) in enumerate(before)}
    if not _diff(view, texts):
        raise UsageError("Nothing is edited yet.")
    return texts


def _diff(view: StudentView, texts: Mapping[str, str]) -> str:
    lines: list[str] = []
    for path, before in editable_texts(view.files).items():
        old, new = (text.rstrip("\n").split("\n") for text in (before, texts[path]))
        lines += difflib.unified_diff(old, new, path, f"{path} (mended)", n=1, lineterm="")
    return "\n".join(lines)

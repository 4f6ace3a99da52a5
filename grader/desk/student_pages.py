"""One student on one screen, and the ways from one student to another."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, Response, jsonify, redirect, request
from msgspec.structs import replace
from werkzeug import Response as Redirect

from grader.classroom.markbook import StudentView
from grader.desk import queues
from grader.desk.editable_files import editable_texts
from grader.desk.files import written_work
from grader.desk.highlighting import highlighted
from grader.desk.history_list import history_list
from grader.desk.marking_forms import list_entry
from grader.desk.mend_pages import offer
from grader.desk.visit import Visit, current
from grader.marking import fields
from grader.marking.history import Deduction, LineComment
from grader.reports import feedback, source_listing
from grader.reports.class_diagram import class_diagram
from grader.reports.class_groups import concerns_of
from grader.reports.similar_pairs import FOLDER, read_alike
from grader.reports.source_listing import SourceListing
from grader.reports.student_page import student_page
from grader.reports.templating import inline_script
from grader.result import Adjustment, Source
from grader.storage import digest

routes = Blueprint("students", __name__)

_KEYS = "1234567890"
_MOST_FOUND = 12
_MOST_UNUSED = 20
_REPORT_POLICY = (
    "sandbox allow-scripts; default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{}'; "
    "frame-ancestors 'none'"
)


@dataclass(frozen=True)
class DeductionRow:
    id: str
    deduction: Deduction
    applied: bool
    key: str
    list_entry: str


@routes.get("/students/<key>")
def student(key: str) -> Response:
    visit = current()
    who = visit.student_at(key)
    view = visit.book.student(who)
    visit.desk.arrive(visit.marker.name, who)
    result = visit.discreet(view.result, who)
    summary = visit.listed(visit.students[who])
    # Folder names may be blanked, so forms name a file by its place among the sources.
    numbers = {source.path: number for number, source in enumerate(result.sources)}
    files = source_listing.listings(result)
    members = list(filter(visit.queue.members.__contains__, visit.students))
    alike = None if visit.marker.hides_names else read_alike(visit.desk.folder / FOLDER)
    history = history_list(visit, who)
    steps = view.result.marking.adjustments if view.result.marking else ()
    return visit.page(
        "student",
        student=who,
        here=visit.url(who),
        view=view,
        result=result,
        summary=summary,
        fields=fields,
        entries=feedback.entries(result),
        steps=[step for step in steps if step.kind != "manual" and not _is_plain_deduction(visit, step)],
        item_points=feedback.item_points(result),
        files=[(file, numbers[file.path], highlighted(file.lines, result.language or "text")) for file in files],
        unused=_unused_files(visit, who, view),
        anchors=source_listing.anchors(files),
        unplaced=source_listing.unplaced_comments(result, files),
        diagram=class_diagram(result.classes),
        concerns=list(concerns_of(summary)),
        concern_keys=" ".join(queues.concern_keys(visit.students[who])),
        looked_at=who not in visit.queues[queues.NEEDS_A_LOOK].waiting,
        deductions=_deduction_rows(visit, view.values),
        group_sizes=_group_sizes(visit, who),
        position=members.index(who) + 1 if who in members else None,
        partners=[member for member in visit.sharing_with(who) if member != who],
        company=_other_viewers(visit, who),
        pulse=_page_version(visit, who),
        written=list(written_work(visit, who, view.result.written)),
        pairs=alike.of(who) if alike else [],
        history=history,
        reasons={line.field: change.reason for change in reversed(history) for line in change.lines},
        offer=offer(visit, who, view),
    )


@routes.get("/students/<key>/report")
def report(key: str) -> Response:
    visit = current()
    who = visit.student_at(key)
    page = student_page(
        visit.discreet(visit.book.student(who).result, who), show_hidden=visit.book.class_state.show_hidden
    )
    policy = _REPORT_POLICY.format(inline_script("pages/steps.js").hash)
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": policy})


@routes.get("/students/<key>/<any(next, previous, waiting):way>")
def move(key: str, way: str) -> Redirect:
    visit = current()
    who, queue = visit.student_at(key), visit.queue
    if way == "waiting":
        return _open(visit, _next_waiting(visit, who) or (who if who in queue.waiting else None))
    other = queues.next_student(list(visit.students), who, queue.members, -1 if way == "previous" else 1)
    return _open(visit, other or who)


@routes.get("/students/<key>/pulse")
def pulse(key: str) -> Response:
    visit = current()
    who = visit.student_at(key)
    visit.desk.arrive(visit.marker.name, who)
    return Response(_page_version(visit, who), mimetype="text/plain")


@routes.get("/students/<key>/ahead")
def prepare_the_next(key: str) -> Response:
    """Colouring is the slowest part of a page, so it is done while the marker reads the one before."""
    visit = current()
    if other := _next_waiting(visit, visit.student_at(key)):
        result = visit.discreet(visit.book.student(other).result, other)
        for file in source_listing.listings(result):
            highlighted(file.lines, result.language or "text")
    return Response(status=204)


@routes.get("/start")
def start() -> Redirect:
    visit = current()
    return _open(
        visit, _next_waiting(visit, None) or queues.next_student(list(visit.students), None, visit.queue.members)
    )


@routes.get("/find")
def find() -> Response:
    visit, words = current(), _search_key(request.args.get("q", "")).split()
    found = []
    for who in visit.students:
        name = visit.name_of(who)
        label = name if visit.marker.hides_names or name == who else f"{name} ({who})"
        if all(word in _search_key(label) for word in words):
            found.append({"label": label, "url": visit.url(who, queue=request.args.get("queue", ""))})
        if len(found) == _MOST_FOUND:
            break
    return jsonify(found)


def _next_waiting(visit: Visit, who: str | None) -> str | None:
    """Work that somebody has open comes last."""
    order, queue = list(visit.students), visit.queue
    taken = (member for other in visit.desk.others(visit.marker.name).values() for member in visit.sharing_with(other))
    free = set(queue.waiting).difference(taken, visit.sharing_with(who) if who else ())
    return queues.next_student(order, who, free) or queues.next_student(order, who, queue.waiting)


def _open(visit: Visit, who: str | None) -> Redirect:
    return redirect(visit.url(who, queue=visit.queue.id) if who else f"{visit.base}/?done")


def _unused_files(visit: Visit, who: str, view: StudentView) -> list[SourceListing]:
    """Source that no check needed. The student's report leaves it out, but it may bear on a design mark."""
    graded = {source.path for source in view.result.sources}
    unused = editable_texts([file for file in view.files if file.path not in graded][:_MOST_UNUSED])
    sources = visit.discreet(tuple(Source(path, text) for path, text in unused.items()), who)
    return source_listing.listings(replace(view.result, sources=sources, checks=(), build_errors=(), marking=None))


def _deduction_rows(visit: Visit, values: Mapping[str, Any]) -> list[DeductionRow]:
    """The number keys go by age, so a new one never moves them. One item's queue gives them to that item's alone."""
    on_lines = {value.deduction for value in values.values() if isinstance(value, LineComment)}
    keys = iter(_KEYS)
    return [
        DeductionRow(
            name,
            deduction,
            fields.deduction(name) in values or name in on_lines,
            next(keys, "") if not visit.queue.item or deduction.item in (None, visit.queue.item) else "",
            list_entry(deduction, visit.items),
        )
        for name, deduction in visit.book.deductions().items()
    ]


def _is_plain_deduction(visit: Visit, step: Adjustment) -> bool:
    """Its own button says all of it. A bonus that met a cap has more to say."""
    return step.kind == "deduction" and any(one.text == step.title for one in visit.book.deductions().values())


def _group_sizes(visit: Visit, who: str) -> dict[str, tuple[str, int]]:
    """For the first check of each of this student's mistakes: its key, and how many made it."""
    made = {mistake.key: 0 for mistake in visit.students[who].mistakes}
    for each in visit.students.values() if made else ():
        for key in made.keys() & {mistake.key for mistake in each.mistakes}:
            made[key] += 1
    return {mistake.checks[0]: (mistake.key, made[mistake.key]) for mistake in visit.students[who].mistakes}


def _other_viewers(visit: Visit, who: str) -> list[str]:
    return [
        name for name, student in visit.desk.others(visit.marker.name).items() if student in visit.sharing_with(who)
    ]


def _page_version(visit: Visit, who: str) -> str:
    """An open page asks for this every few seconds, and refreshes itself when it has changed."""
    return f"{visit.book.work(who)} {digest(visit.version, visit.students[who], _other_viewers(visit, who))}"


def _search_key(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).casefold()

"""The pages about the whole class: its overview, one mistake's group, the deductions, the history and finishing."""

from flask import Blueprint, Response, abort, request

from grader.desk import queues
from grader.desk.anonymity import student_key
from grader.desk.history_list import history_list
from grader.desk.visit import current
from grader.reports.class_groups import concerns_of
from grader.reports.dashboard import overview
from grader.reports.similar_pairs import FOLDER, read_alike

routes = Blueprint("class", __name__)


@routes.get("/")
def home() -> Response:
    visit = current()
    look = visit.queues[queues.NEEDS_A_LOOK]
    listed = {who: visit.listed(summary) for who, summary in visit.students.items()}
    shown = overview(listed.values(), {listed[who].student for who in look.members if who not in look.waiting})
    hidden = visit.marker.hides_names
    return visit.page(
        "home",
        **shown,
        notes=[] if hidden else visit.desk.notes,
        alike=None if hidden else read_alike(visit.desk.folder / FOLDER),
        alike_page=f"{visit.base}/alike",
        done="done" in request.args,
    )


@routes.get("/groups/<key>")
def group(key: str) -> Response:
    visit = current()
    everyone = list(visit.students.values())
    made = set(queues.mistake_queue(everyone, key).members) or abort(404, "Nobody has this mistake any more.")
    members = []
    for who in filter(made.__contains__, visit.students):
        listed = visit.listed(visit.students[who], queues.MISTAKE + key)
        mistake = next(mistake for mistake in listed.mistakes if mistake.key == key)
        members.append((student_key(who), visit.book.work(who), listed, mistake))
    held = [(one, len(made.intersection(visit.book.holders(name)))) for name, one in visit.book.deductions().items()]
    return visit.page("group", key=key, members=members, held=[pair for pair in held if pair[1]])


@routes.get("/deductions")
def deductions() -> Response:
    visit = current()
    rows = [(name, one, visit.book.holders(name)) for name, one in visit.book.deductions().items()]
    return visit.page("deductions", rows=rows)


@routes.get("/history")
def history() -> Response:
    visit = current()
    return visit.page("history", history=history_list(visit))


@routes.get("/finish")
def finish() -> Response:
    visit = current()
    flagged = visit.queues[queues.NEEDS_A_LOOK].waiting
    return visit.page(
        "finish",
        unmarked=[visit.listed(each, queues.UNMARKED) for each in visit.students.values() if each.unmarked],
        flagged=[visit.listed(each, queues.NEEDS_A_LOOK) for who, each in visit.students.items() if who in flagged],
        concerns_of=concerns_of,
    )

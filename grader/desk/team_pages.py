"""The markers: their links, their shares of the class, and whether they see names."""

from flask import Blueprint, Response, abort, request

from grader.desk import queues
from grader.desk.visit import Visit, current, typed
from grader.errors import UsageError
from grader.marking import fields
from grader.marking.history import Edit

routes = Blueprint("team", __name__)


@routes.get("/markers")
def markers() -> Response:
    visit = _instructors_visit()
    return visit.page("markers", origin=visit.desk.public_url or request.host_url.rstrip("/"))


@routes.post("/markers/<any(add, renew, remove):action>")
def change_markers(action: str) -> Response:
    visit, name = _instructors_visit(), typed("marker", needed="Give the marker's name.")
    team = visit.desk.markers
    {"add": team.add, "renew": team.renew, "remove": team.remove}[action](name)
    return visit.saved(go=f"/{team.instructor.secret}/markers" if team.instructor != visit.marker else None)


@routes.post("/markers/shares")
def share_out() -> Response:
    """Those with something left to do, in even runs through the class. The finished stay with their marker."""
    visit = _instructors_visit()
    names = [marker.name for marker in visit.desk.markers.all if marker.name in request.form.getlist("markers")]
    if not names:
        raise UsageError("Tick at least one marker.")
    left = {*visit.queues[queues.EVERYONE].waiting, *visit.queues[queues.NEEDS_A_LOOK].waiting}
    waiting = [who for who in visit.students if who in left]
    if not waiting:
        raise UsageError("Nobody is left to mark.")
    # A group's members are marked together, so they count once and go to one marker.
    groups = {who: visit.sharing_with(who)[0] for who in waiting}
    works = {work: index for index, work in enumerate(dict.fromkeys(groups[who] for who in waiting))}
    return visit.save(
        [Edit(who, fields.MARKER, names[works[groups[who]] * len(names) // len(works)]) for who in waiting]
    )


@routes.post("/names")
def hide_names() -> Response:
    visit = current()
    visit.desk.markers.hide_names(visit.marker.name, bool(typed("hidden")))
    return visit.saved()


def _instructors_visit() -> Visit:
    visit = current()
    return visit if visit.marker.is_instructor else abort(403, "Only the instructor's link opens the list of markers.")

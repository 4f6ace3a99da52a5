"""Puts the desk's pages behind the markers' links, and turns every failure into a sentence."""

import traceback
from collections.abc import Collection
from typing import Any

from flask import Blueprint, Flask, Response, abort, g, jsonify, request
from werkzeug.exceptions import HTTPException

from grader.desk import class_pages, files, guard, history_forms, marking_forms, mend_pages, student_pages, team_pages
from grader.desk.assets import ASSETS, asset
from grader.desk.state import Desk
from grader.desk.visit import Visit, current, request_id
from grader.errors import UsageError, cause_of
from grader.marking.history import Conflict
from grader.reports.escaping import printable
from grader.reports.templating import render

LARGEST_REQUEST = 32 * 2**20
_NO_SECRET = "This link does not open the desk. Use the whole link that `grader review` printed, or ask for a new one."


def desk_app(desk: Desk, host_names: Collection[str] = guard.LOOPBACK_NAMES) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST, MAX_FORM_MEMORY_SIZE=LARGEST_REQUEST)
    private = Blueprint("private", __name__, url_prefix="/<secret>")
    for module in (class_pages, student_pages, marking_forms, history_forms, mend_pages, team_pages, files):
        private.register_blueprint(module.routes)
    private.add_url_rule("/assets/<name>", view_func=_asset)
    app.register_blueprint(private)
    app.add_url_rule("/file/<ticket>/<key>/<int:number>", view_func=files.written_file)

    @app.before_request
    def admit() -> Response | None:
        guard.refuse_other_sites(host_names, desk.public_url)
        arguments: dict[str, Any] = request.view_args or {}
        if "ticket" in arguments:
            marker = files.holder_of(desk, arguments.pop("ticket"), **arguments)
        else:
            arguments.pop("secret", None)
            marker = desk.markers.with_secret(request.path.lstrip("/").partition("/")[0])
        g.visit = visit = Visit(desk, marker or abort(403, _NO_SECRET))
        done = desk.book.made_by_request(request_id()) if request.method == "POST" else None
        return visit.saved(done) if done else None

    app.after_request(guard.with_security_headers)
    app.register_error_handler(Exception, _error_page)
    return app


def _asset(name: str) -> Response:
    if name not in ASSETS:
        abort(404)
    return Response(asset(name), mimetype=ASSETS[name][0], headers={"Cache-Control": "private, max-age=86400"})


def _error_page(error: Exception) -> tuple[Response, int]:
    if isinstance(error, Conflict):
        return _conflict_response(error), 409
    if isinstance(error, HTTPException):
        message, code = error.description or error.name, error.code or 400
    elif isinstance(error, UsageError):
        message, code = current().without_names(str(error)) if "visit" in g else str(error), 422
    elif isinstance(error, OSError):
        message, code = f"{error.strerror or error}. Put that right on the desk's machine, then try again.", 507
    else:
        traceback.print_exception(error)
        message, code = f"The desk had a fault of its own: {cause_of(error)}", 500
    if request.method == "POST":
        return jsonify(message=printable(message)), code
    home = current().base if "visit" in g and request.blueprint else ""
    page = render("desk/refusal.html.j2", message=message, home=home)
    return Response(printable(page), mimetype="text/html"), code


def _conflict_response(conflict: Conflict) -> Response:
    """With what the form must send to insist."""
    visit = current()
    message = conflict.describe(visit.titles, {one.student: visit.name_of(one.student) for one in conflict.clashes})
    key = (request.view_args or {}).get("key")
    student = visit.student_at(key) if key else ""
    return jsonify(
        message=printable(visit.without_names(message, student)),
        conflict=True,
        seen=conflict.question or visit.version,
        work=student and visit.book.work(student),
        question=conflict.question and f"{visit.base}/questions/{conflict.question}",
    )

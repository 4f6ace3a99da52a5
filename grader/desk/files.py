"""All that the desk gives out as a file: written work, the comparison of alike work, and the downloads."""

import io
import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from flask import Blueprint, Response, abort, request, send_file

from grader.classroom.exporting import export
from grader.desk.anonymity import student_key
from grader.desk.markers import Marker, same_secret
from grader.desk.state import Desk
from grader.desk.visit import Visit, current, typed
from grader.errors import UsageError
from grader.intake.files.encoding import decode, unix_lines
from grader.reports import similar_pairs
from grader.result import Written
from grader.storage import safe_name

routes = Blueprint("files", __name__)

GRADEBOOKS = ("canvas", "moodle", "blackboard", "brightspace")
# By its suffix alone, and never a type that a browser runs. All else is only offered for saving.
_SHOWN_AS = {
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".txt": "text/plain",
    ".md": "text/plain",
}
_MOST_TEXT_BYTES = 100_000
_GONE = "This file is not in the results folder."
_INERT = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


@dataclass(frozen=True)
class WrittenWork:
    name: str
    url: str
    kind: str | None
    text: str
    """Of a plain text, which is shown in the page itself."""


def written_work(visit: Visit, student: str, written: Sequence[Written]) -> Iterator[WrittenWork]:
    key = student_key(student)
    for number, file in enumerate(written):
        text = ""
        if _display_kind(file) == "text/plain" and (path := _path_inside(visit.desk.folder, unquote(file.href))):
            with path.open("rb") as content:
                # Up to a line's end, since half a character would make UTF-8 look like a code page.
                text = unix_lines(decode(content.read(_MOST_TEXT_BYTES) + content.readline(_MOST_TEXT_BYTES)).text)
                text += "\n\n… Open it in a tab to read the rest." if content.read(1) else ""
        name, text = visit.discreet((file.name, text), student)
        yield WrittenWork(
            name, f"/file/{visit.marker.ticket(f'{key}/{number}')}/{key}/{number}", _display_kind(file), text
        )


def holder_of(desk: Desk, ticket: str, key: str, number: int) -> Marker | None:
    return next((one for one in desk.markers.all if same_secret(one.ticket(f"{key}/{number}"), ticket)), None)


def written_file(key: str, number: int) -> Response:
    visit = current()
    written = visit.book.student(visit.student_at(key)).result.written
    if number >= len(written):
        abort(404)
    path = _path_inside(visit.desk.folder, unquote(written[number].href)) or abort(404, _GONE)
    kind = _display_kind(written[number])
    name = f"written{path.suffix}" if visit.marker.hides_names else path.name
    response = send_file(path, kind or "application/octet-stream", as_attachment=not kind, download_name=name)
    # A browser's PDF viewer has a sandbox of its own, and will not start inside another.
    response.headers["Content-Security-Policy"] = _INERT if kind == "application/pdf" else f"sandbox; {_INERT}"
    response.headers["Referrer-Policy"] = "no-referrer"
    return response


@routes.get("/alike")
def alike_page() -> Response:
    page = (
        _path_inside(current().desk.folder, f"{similar_pairs.FOLDER}/{similar_pairs.PAGE}") or abort(404, _GONE)
    ).read_bytes()
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": f"sandbox; {_INERT}"})


@routes.post("/download")
def download() -> Response:
    visit, to, upload = current(), typed("to"), request.files.get("into")
    if to not in (*GRADEBOOKS, "feedback", "grades"):
        abort(400, "There is no such download.")
    visit.desk.settle()
    if visit.book.questions():
        raise UsageError("Some decisions conflict. Choose between them first: Finish lists them at its top.")
    if to == "grades":
        notes = visit.book.settle()
        grades = _path_inside(visit.desk.folder, visit.book.folder.grades.name) or abort(404, _GONE)
        return _attachment(grades.read_bytes(), grades.name, notes)
    with tempfile.TemporaryDirectory(prefix="gradewright-") as folder:
        into = Path(folder, safe_name(upload.filename)) if upload and upload.filename else None
        if upload and into:
            upload.save(into)
        elif typed("scale") == "yes":
            raise UsageError("Scaling takes the maximum from the LMS's own gradebook. Choose that file too.")
        scale = {"yes": True, "no": False}.get(typed("scale"))
        made = export([visit.desk.folder], to, into=into, column=typed("column") or None, scale=scale)
    suffix = ".zip" if to == "feedback" else into.suffix if into else ".csv"
    return _attachment(made.content, f"{to}{suffix}", made.notes)


def _attachment(content: bytes, name: str, notes: Sequence[str]) -> Response:
    response = send_file(io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name)
    response.headers["Desk-Download"] = json.dumps({"name": name, "notes": [note[:400] for note in notes[:10]]})
    return response


def _path_inside(folder: Path, relative: str) -> Path | None:
    """Links are followed first, so none leads out of the results folder."""
    path = (folder / relative).resolve()
    return path if path.is_relative_to(folder.resolve()) and path.is_file() else None


def _display_kind(file: Written) -> str | None:
    return _SHOWN_AS.get(PurePosixPath(file.href).suffix.lower())

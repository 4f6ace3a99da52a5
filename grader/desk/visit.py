"""One request of one marker: the class as they see it, the form that they sent, and the page that they get."""

import functools
from collections.abc import Sequence
from typing import TypeVar
from urllib.parse import quote

from flask import Response, abort, g, jsonify, make_response, request
from msgspec.structs import replace

from grader.desk import queues
from grader.desk.anonymity import alias, student_key, with_names, without_name, words_in
from grader.desk.assets import assets_version
from grader.desk.markers import Marker
from grader.desk.queues import Queue
from grader.desk.state import Desk
from grader.errors import UsageError
from grader.marking.history import Change, Edit
from grader.reports.escaping import printable
from grader.reports.summary import Summary
from grader.reports.templating import render
from grader.storage import digest

Shown = TypeVar("Shown")

LONGEST_TEXT = 20_000


class Visit:
    def __init__(self, desk: Desk, marker: Marker) -> None:
        self.desk = desk
        self.book = desk.book
        self.marker = marker
        self.base = f"/{marker.secret}"
        self._class = desk.class_list()
        self.version = self._class.version

    @property
    def students(self) -> dict[str, Summary]:
        return self._class.by_alias if self.marker.hides_names else self._class.by_name

    @property
    def items(self) -> dict[str, str]:
        return self._class.items

    @property
    def titles(self) -> dict[str, str]:
        return self._class.titles

    @property
    def queues(self) -> dict[str, Queue]:
        return self._class.queues

    @functools.cached_property
    def queue(self) -> Queue:
        """The one that the address names."""
        wanted = request.args.get("queue", "")
        if wanted.startswith(queues.MISTAKE):
            return queues.mistake_queue(list(self.students.values()), wanted.removeprefix(queues.MISTAKE))
        return self.queues.get(wanted) or self.queues[queues.EVERYONE]

    def student_at(self, key: str) -> str:
        return self._class.at_key.get(key) or abort(404, "This student is not in the class any more.")

    def name_of(self, student: str) -> str:
        if self.marker.hides_names:
            return alias(student)
        return (self.students[student].name if student in self.students else "") or student

    def sharing_with(self, student: str) -> list[str]:
        """All who share this student's work and its marks, the student too."""
        summary = self.students.get(student)
        return self._class.groups[summary.group] if summary and summary.group else [student]

    def discreet(self, value: Shown, student: str) -> Shown:
        if not self.marker.hides_names or student not in self.students:
            return value
        for member in self.sharing_with(student):
            value = without_name(value, member, self.students[member].name)
        return value

    def without_names(self, text: str, student: str = "") -> str:
        """For what a marker wrote, such as a reason, which may name anybody in the class."""
        if not self.marker.hides_names:
            return text
        named = {other for word in words_in(text) for other in self._class.by_word.get(word, ())}
        text = self.discreet(text, student)
        for other in sorted(named):
            text = without_name(text, other, self.students[other].name)
        return text

    def with_names(self, edited: str, original: str, student: str) -> str:
        """For an edit of a text that `without_names` showed."""
        return with_names(edited, original, self.without_names(original, student))

    def listed(self, student: Summary, queue: str = "") -> Summary:
        """For the lists that the desk shares with the dashboard."""
        student = replace(student, href=self.url(student.student, queue=queue), written=())
        if not self.marker.hides_names:
            return student
        flags, message, mistakes = self.discreet((student.flags, student.message, student.mistakes), student.student)
        mistakes = tuple(replace(new, checks=old.checks) for old, new in zip(student.mistakes, mistakes, strict=True))
        name, group = alias(student.student), student.group and student_key(f"group {student.group}")[:6].upper()
        return replace(student, student=name, name=name, group=group, flags=flags, message=message, mistakes=mistakes)

    def url(self, student: str, page: str = "", queue: str = "") -> str:
        path = f"{self.base}/students/{student_key(student)}{page}"
        return f"{path}?queue={quote(queue)}" if queue and queue != queues.EVERYONE else path

    def page(self, template: str, *, verbatim: bool = False, **values: object) -> Response:
        """`verbatim` is for a page that holds a file to edit, which must come back as it went."""
        text = render(f"desk/{template}.html.j2", visit=self, base=self.base, assets=assets_version(), **values)
        return Response((text if verbatim else printable(text)).encode(errors="replace"), mimetype="text/html")

    def save(self, edits: Sequence[Edit], reason: str = "") -> Response:
        return self.saved(self.change(edits, reason))

    def change(self, edits: Sequence[Edit], reason: str = "") -> Change | None:
        return self.book.change(
            edits, by=self.marker.name, reason=reason, seen=last_seen_change(), request=request_id()
        )

    def saved(self, change: Change | None = None, **more: object) -> Response:
        """With `seen` for the form's next change. It is never later than this one, for others may have followed."""
        return jsonify(seen=change.number if change else request.form.get("seen"), **more)


def current() -> Visit:
    visit: Visit = g.visit
    return visit


def typed(name: str, *, needed: str = "") -> str:
    """A field of the form. `needed` is what to say if it is empty."""
    text = request.form.get(name, "").replace("\r\n", "\n").strip()
    if len(text) > LONGEST_TEXT:
        raise UsageError(f"That is {len(text):,} characters long. Shorten it to {LONGEST_TEXT:,}.")
    if needed and not text:
        raise UsageError(needed)
    return text


def whole_number(name: str) -> int:
    number = request.form.get(name, type=int)
    return abort(400, f"The form lacks its {name}. Load the page again.") if number is None else number


def request_id() -> str:
    """Equal for a form that is sent again as it was, since its answer may have been lost."""
    sent = [(name, values) for name, values in request.form.lists() if name not in ("seen", "work", "confirmed")]
    return digest(request.path, sent)[:16] if request.form.get("request") else ""


def require_confirmation(question: str) -> None:
    """Ends the request with a question for the marker, unless they have said yes to these very words."""
    if request.form.get("confirmed") != (token := digest(question)):
        abort(make_response(jsonify(asks=printable(question), confirmed=token), 428))


def last_seen_change() -> int:
    """The last change that the marker's form knew of."""
    return whole_number("seen")

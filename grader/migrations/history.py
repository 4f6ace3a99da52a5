"""Converts the lines of a marks history that 0.2.0 wrote.

Its typed marks name no deductions as included, which already means what it meant then: all of them come off.
"""

from typing import Any

_NOT_APPLIED = "not applied: "


class HistoryUpgrade:
    """Takes a history's changes in order, and turns each cell that was passed over into a question."""

    def __init__(self) -> None:
        self._open: list[dict[str, Any]] = []

    def apply(self, change: dict[str, Any]) -> None:
        """In place. In 0.2.0, a later value or a confirmation of the student's marks ended the matter."""
        people = change.get("people", {})
        for edit in list(change["edits"]):
            student, field = edit["student"], edit["field"]
            work = people.get(student, {}).get("group") or student
            for asked in [one for one in self._open if one["work"] == work and field in (one["field"], "confirmed")]:
                self._open.remove(asked)
                change["edits"].append({"student": asked["student"], "field": asked["name"], "value": None})
            if field.startswith(_NOT_APPLIED):
                field = field.removeprefix(_NOT_APPLIED)
                edit["field"] = f"question: 0: {field}"
                if edit["value"] is not None:
                    values = {field: _value(field, edit["value"])}
                    edit["value"] = {"type": "question", "by": change["by"], "values": values}
                    edit["row_stamp"] = "unknown"  # It is not the copy that 0.2.0 wrote afterwards.
                    self._open.append({"work": work, "student": student, "field": field, "name": edit["field"]})


def _value(field: str, text: str) -> float | str | None:
    if text == "nothing":
        return None
    if field == "comment":
        return text
    return text.removeprefix("until ") if text.startswith("until ") else float(text.split()[0])

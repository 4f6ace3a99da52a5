"""What can be decided about a student, and how each value is typed and shown. A field's name heads its column."""

import re
import unicodedata
from datetime import datetime

import msgspec

from grader.intake.files.encoding import unix_lines
from grader.marking.mends import Mend
from grader.marking.times import DateOrder, parse_deadline
from grader.phrasing import counted
from grader.result import Points, tidy
from grader.storage import digest

TOTAL, EXTRA_CREDIT, ADJUSTMENT = "total override", "extra credit", "adjustment"
EXTENSION, DAYS_LATE, COMMENT, MEND = "extension", "days late", "comment", "mend"
MARKER, LOOKED = "marker", "looked at"
"""Text by which markers share out their work. It changes no mark."""
CONFIRMED = "confirmed"
"""The changes up to this number have been checked against the work."""
MARK, OVERRIDE, DEDUCTION, LINE = "mark: ", "override: ", "deduction: ", "line: "
QUESTION = "question: "

PLAIN_COLUMNS = (TOTAL, EXTENSION, DAYS_LATE, COMMENT, EXTRA_CREDIT, ADJUSTMENT)
_BLANK = ("", "-", "–", "—", "n/a")


class Deduction(msgspec.Struct, frozen=True, tag="deduction"):
    """Words and points that are written once and given to many."""

    text: str
    points: float = 0
    """Taken off. Below 0, given back."""
    item: str | None = None
    """The manual item that they come off, instead of the total."""


class LineComment(msgspec.Struct, frozen=True, tag="line"):
    """A marker's words, or a reusable deduction, on some lines of a file."""

    path: str
    line: int
    last_line: int
    text: str
    deduction: str | None = None
    quoted: str = ""
    """Those lines, by which they are found again in later work."""
    above: str = ""
    below: str = ""
    repeats: bool = False
    """The same lines stood elsewhere in the file too, so only those above and below tell the place."""
    file_digest: str = ""


class Question(msgspec.Struct, frozen=True, tag="question", omit_defaults=True):
    """New values that conflict with another decision. They count only once somebody chooses them."""

    by: str
    values: dict[str, "Value"]
    reason: str = ""
    agreed: bool = False
    """A copy of the sheet came to agree with the history. Nothing is asked, but its next edit is told from this."""


Value = bool | float | str | Deduction | LineComment | Mend | Question | None
"""An extension is a number of days, or else the new due date in ISO form."""


class Rubric(msgspec.Struct, frozen=True):
    """The most that each check and each manual item is worth."""

    checks: dict[str, Points] = {}
    manual: dict[str, Points] = {}
    extra_credit: tuple[str, ...] = ()
    """Those that count towards a total, but not towards full marks."""

    @property
    def extra_points(self) -> Points:
        return tidy(sum({**self.checks, **self.manual}.get(name, 0) for name in self.extra_credit))

    @property
    def full_marks(self) -> Points:
        return tidy(sum(self.checks.values()) + sum(self.manual.values()) - self.extra_points)

    def most(self, field: str) -> Points | None:
        """None for a field that holds no points in this assignment."""
        if field in (TOTAL, EXTRA_CREDIT, ADJUSTMENT):
            return tidy(self.full_marks + self.extra_points)
        kind, _, name = field.partition(": ")
        return {"mark": self.manual, "override": self.checks}.get(kind, {}).get(name)


def mark(item: str) -> str:
    return MARK + item


def override(check: str) -> str:
    return OVERRIDE + check


def deduction(key: str) -> str:
    return DEDUCTION + key


def line(key: str) -> str:
    return LINE + key


def question(field: str, *asker: str) -> str:
    """The same asker's next question about a field takes the place of their last."""
    return f"{QUESTION}{digest(asker)[:8]}: {field}"


def asked_about(field: str) -> str:
    """The field that a question's name holds. Any other field is given back."""
    return field.split(": ", 2)[2] if field.startswith(QUESTION) else field


def is_column(field: str, rubric: Rubric) -> bool:
    return field in PLAIN_COLUMNS or rubric.most(field) is not None


def is_personal(field: str) -> bool:
    """Every other field is about the work, so a group's members share it."""
    return asked_about(field) in (TOTAL, ADJUSTMENT, EXTENSION)


def judges_the_work(field: str) -> bool:
    """Said of one version of the work. A mend keeps track of that by itself."""
    return field not in (EXTENSION, MEND, MARKER, LOOKED, CONFIRMED) and not field.startswith(QUESTION)


def parse(field: str, text: str, rubric: Rubric, order: DateOrder | None = None) -> float | str | None:
    """A column's value as people type it. Raises ValueError, with the remedy."""
    text = unicodedata.normalize("NFC", text).strip()
    if field == COMMENT:
        return clean_text(text) or None
    if text.lower() in _BLANK:
        return None
    if field == EXTENSION:
        return _parse_extension(text, order)
    if field == DAYS_LATE:
        return _whole_days(text)
    most = rubric.most(field) or 0
    return _parse_points(text, -most if field == ADJUSTMENT else 0, most)


def clean_text(text: str) -> str:
    """Without the characters that writing the sheet would spell out, so that doing so changes no comment."""
    return "".join(c for c in unix_lines(text) if c.isprintable() or c.isspace() or c in "\u200c\u200d").strip()


def shown(field: str, value: Value, decimal_mark: str = ".") -> str:
    """For a column, text that `parse` reads back as this value."""
    is_extension = field.endswith(EXTENSION)
    match value:
        case None:
            return ""
        case bool():
            return "yes"
        case float() | int():
            # Three decimals after a comma would read as thousands.
            number = re.sub(r"(\.\d{3})$", r"\g<1>0", repr(float(value)).removesuffix(".0"))
            return number.replace(".", decimal_mark) + (" day" if value == 1 else " days") * is_extension
        case str():
            # With a word before it, no spreadsheet rewrites the date.
            return f"until {value}" if is_extension else value
        case Deduction():
            points = ("-" if value.points > 0 else "+") + counted(abs(value.points), "point")
            return f"{value.text} ({points})" if value.points else value.text
        case LineComment():
            return f"{value.path}, line {value.line}: {value.text}".removesuffix(": ")
        case Mend():
            return f"a mended copy, less {value.terms.deduction}"
        case Question():
            return "; ".join(shown(name, wanted) or "(empty)" for name, wanted in value.values.items())


def quoted(field: str, value: Value) -> str:
    return "empty" if value is None else f'"{shown(field, value)}"'


def describe_edit(field: str, value: Value, subject: str) -> str:
    """What an edit did, to follow its marker's name. `subject` is what people call the field."""
    if isinstance(value, bool) or (value is None and field.startswith((DEDUCTION, LINE))):
        return f"{'applied' if value else 'removed'} {subject}"
    if isinstance(value, LineComment | Deduction):
        return f"set {subject} to {quoted(field, value)}"
    return f'emptied "{subject}"' if value is None else f'set "{subject}" to {quoted(field, value)}'


def _parse_number(text: str) -> float | None:
    """With a decimal point or a decimal comma. "1,000" could mean two things, so it is no number."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    is_number = re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([Ee][+-]\d\d)?", plain)
    return float(plain.replace(",", ".")) if is_number and not re.fullmatch(r"[1-9]\d{0,2},\d{3}", plain) else None


def _parse_points(text: str, least: Points, most: Points) -> float:
    earned, slash, out_of = re.sub(r"(?i)\s*(points?|pts?)$", "", text).partition("/")
    number = _parse_number(earned)
    if number is None or (slash and _parse_number(out_of) != most) or not least <= number <= most:
        raise ValueError(f'"{text}" is not a mark. Write a number from {least} to {most}, or leave it empty')
    return number


def _whole_days(text: str) -> float:
    number = _parse_number(re.sub(r"(?i)\s*d(ays?)?$", "", text))
    if number is None or not 0 <= number <= 999 or number != int(number):
        raise ValueError(f'"{text}" is not a number of days. Write a whole number: 0 takes no penalty')
    return number


def _parse_extension(text: str, order: DateOrder | None) -> float | str:
    length = re.fullmatch(r"(?i)(.+?)\s*(?:(h)(?:ours?)?|d(?:ays?)?|(w)(?:eeks?)?)?", text)
    if not length or (number := _parse_number(length[1])) is None:
        try:
            until: datetime = parse_deadline(re.sub(r"(?i)^until\s+", "", text), order)
        except ValueError as problem:
            raise ValueError(f'{problem}. Or write how long, such as "3 days"') from None
        return until.isoformat(" ")
    days = number / 24 if length[2] else number * 7 if length[3] else number
    if not 0 <= days <= 999:
        raise ValueError(f'"{text}" is not an extension. Write how long, such as "3 days", or the new due date')
    return days

"""Dates and times as people, LMSs and spreadsheets write them. What could be read in two ways is refused."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Literal

from grader.intake.lms.layouts.months import month_number

DateOrder = Literal["day first", "month first"]

_OFFSET = r"(?:utc|gmt)? ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?|z|utc|gmt"
_CLOCK = re.compile(
    r"(?:t|,? (?:at |by )?)(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.?m))"
    rf" ?(?:(?P<half>[ap])\.?m\.?)? ?(?P<zone>{_OFFSET})?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.]([0-9]\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
_DAY_MONTH = re.compile(
    r"(?P<weekday>\D+ )?(?P<day>\d\d?)(?:st|nd|rd|th|\.)?(?: de)?[- ]"
    r"(?P<month>[^\W\d]{3,})\.?,?(?: de)?[- ](?P<year>\d{4}|\d\d)"
)
_MONTH_DAY = re.compile(r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})")
_REMEDY = "Write it as 2026-10-05 23:59 or 5 Oct 2026 11:59 PM"


def parse_deadline(text: str, order: DateOrder | None = None) -> datetime:
    """The last second that `text` covers: "23:59" lasts until 23:59:59, and a date alone until the end of the day."""
    first, span = _parse(text, order)
    return first + span - timedelta(seconds=1)


def parse_moment(text: str, order: DateOrder | None = None) -> datetime:
    """When something happened. Naive unless `text` has an offset. Raises ValueError, with the remedy."""
    first, span = _parse(text, order)
    if span == timedelta(days=1):
        raise ValueError(f'"{text}" has no time of day. {_REMEDY}')
    return first


def date_order(texts: Iterable[str]) -> DateOrder | None:
    """The order that a column's dates prove: one 25/10/2026 settles how to read its 05/10/2026."""
    proved: set[DateOrder] = set()
    for text in texts:
        if found := _YEAR_LAST.match(_normalised(text)):
            if int(found[1]) > 12:
                proved.add("day first")
            if int(found[3]) > 12:
                proved.add("month first")
    return proved.pop() if len(proved) == 1 else None


def time_zone(name: str) -> tzinfo:
    """A zone such as Europe/Berlin, UTC or +02:00."""
    if found := re.fullmatch(_OFFSET, name.strip().lower()):
        return _utc_offset(found)
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name.strip())
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f'"{name}" is not a time zone. Use a name such as America/New_York, or UTC+02:00') from None


def _normalised(text: str) -> str:
    return _WEEKDAY.sub("", " ".join(unicodedata.normalize("NFKC", text).lower().split()))


def _parse(text: str, order: DateOrder | None) -> tuple[datetime, timedelta]:
    plain = _normalised(text)
    clock = _CLOCK.search(plain)
    year, month, day = _parse_date(plain[: clock.start()] if clock else plain, order, text)
    try:
        if not 1970 <= year <= 2999:
            raise ValueError
        if not clock:
            return datetime(year, month, day), timedelta(days=1)
        hour = int(clock["hour"])
        if clock["half"]:
            if not 1 <= hour <= 12:
                raise ValueError
            hour = hour % 12 + (12 if clock["half"] == "p" else 0)
        zone = _utc_offset(clock) if clock["zone"] else None
        first = datetime(year, month, day, hour, int(clock["minute"] or 0), int(clock["second"] or 0), tzinfo=zone)
    except ValueError:
        raise ValueError(f'"{text}" is not a real date and time. {_REMEDY}') from None
    return first, timedelta(seconds=1 if clock["second"] else 60)


def _parse_date(date: str, order: DateOrder | None, text: str) -> tuple[int, int, int]:
    if found := _YEAR_FIRST.fullmatch(date):
        return int(found[1]), int(found[2]), int(found[3])
    if found := _YEAR_LAST.fullmatch(date):
        first, second = int(found[1]), int(found[3])
        # Nobody puts the month first between dots.
        order = "day first" if found[2] == "." else date_order([date]) or order
        if order is None and first != second:
            raise ValueError(f'"{text}" could have the day or the month first. {_REMEDY}')
        month, day = (first, second) if order == "month first" else (second, first)
        return _full_year(found[4]), month, day
    found = _DAY_MONTH.fullmatch(date) or _MONTH_DAY.fullmatch(date)
    if found and (named := month_number(found["month"])):
        return _full_year(found["year"]), named, int(found["day"])
    raise ValueError(f'"{text}" is not a date and time. {_REMEDY}, with an offset such as -04:00 for a time zone')


def _full_year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)


def _utc_offset(found: re.Match[str]) -> tzinfo:
    if not found["sign"]:
        return UTC
    offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
    if offset > timedelta(hours=14):
        raise ValueError(f'"{found.string}" is further from UTC than any time zone')
    return timezone(-offset if found["sign"] == "-" else offset)

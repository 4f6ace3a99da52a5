"""Reads the tests in GitHub Classroom's autograding.json."""

import json
from typing import Annotated

import msgspec

from grader.errors import UsageError

PATH = ".github/classroom/autograding.json"


class CommandTest(msgspec.Struct):
    """Classroom's editor writes null for what was left empty."""

    name: str
    run: str
    setup: str | None = None
    input: str | None = None
    output: str | None = None
    comparison: str | None = None
    timeout: Annotated[float, msgspec.Meta(ge=0)] | None = None
    points: Annotated[float, msgspec.Meta(ge=0, le=1e6)] | None = None


class _File(msgspec.Struct):
    tests: list[CommandTest]


def read_tests(data: bytes) -> list[CommandTest]:
    try:
        return msgspec.convert(json.loads(data), _File, strict=False).tests
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise UsageError(f"{PATH} cannot be read: {error}. Mend it, and try again.") from None

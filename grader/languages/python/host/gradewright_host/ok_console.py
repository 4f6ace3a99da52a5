"""Runs a case of an ok test, and compares as ok does, which is not as doctest does."""

from __future__ import annotations

import io
import re
import sys
from contextlib import redirect_stdout
from textwrap import dedent
from typing import Any

_DEBUG = re.compile(r"^DEBUG[: ].*\n", re.MULTILINE | re.IGNORECASE)
_REMARK = re.compile(r"#\s*.+?:.*")
_TRACEBACK = ("Traceback (most recent call last):", "Traceback (innermost last):")


def run_case(setup: str, case: str, teardown: str, names: dict[str, Any]) -> None:
    shown: list[str] = []
    for text, compares in ((setup, False), (case, True), (teardown, False)):
        for source, expected in _statements(text, has_answers=compares):
            shown.append(">>> " + source.replace("\n", "\n... "))
            try:
                _run(source, expected if compares else None, names)
            except BaseException as error:
                details = {**getattr(error, "gradewright_example", {}), "shown": "\n".join(shown)}
                vars(error)["gradewright_example"] = details
                raise


def _statements(text: str, *, has_answers: bool) -> list[tuple[str, list[str]]]:
    found: list[tuple[list[str], list[str]]] = [([], [])]
    for line in dedent(text).splitlines():
        is_prompt = line.startswith((">>> ", "... "))
        if not line or line.startswith(">>> ") or (is_prompt and found[-1][1]):
            found.append(([], []))
        if is_prompt or not line or not has_answers:
            found[-1][0].append(line[4:] if is_prompt else line)
        else:
            found[-1][1].append(line)
    return [("\n".join(source), answer) for source, answer in found if "".join(source).strip() or answer]


def _run(source: str, answer: list[str] | None, names: dict[str, Any]) -> None:
    raises = bool(answer and answer[0] in _TRACEBACK)
    expected = [line for line in answer or () if raises or not _REMARK.fullmatch(line)]
    while raises and expected and (expected[0] in _TRACEBACK or not expected[0][0].isalnum()):
        del expected[0]
    try:
        with redirect_stdout(io.StringIO()) as printed:
            value = _evaluated(source, names)
    except Exception as error:
        said = f"{type(error).__name__}: {error}".splitlines() if raises else [type(error).__name__]
        if expected != said or isinstance(error, MemoryError):
            raise
        return
    if answer is None:
        return
    actual = (_DEBUG.sub("", printed.getvalue()) + ("" if value is None else repr(value))).splitlines()
    if raises or actual != expected:
        failure = AssertionError()
        sides = ["\n".join(lines)[:3000] for lines in ([_TRACEBACK[0]] * raises + expected, actual)]
        is_text = bool(printed.getvalue()) or not all(sides)
        vars(failure)["gradewright_example"] = {"compared": sides, "texts": is_text}
        raise failure


def _evaluated(source: str, names: dict[str, Any]) -> object:
    build = getattr(sys.modules.get("doctest"), "compile", compile)  # The watch for forgeries may have put it there.
    try:
        code = build(source.lstrip(" \t"), "<doctest case>", "eval", 0, True)
    except SyntaxError:
        code = build(source, "<doctest case>", "exec", 0, True)
    return eval(code, names)

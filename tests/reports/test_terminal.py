import io
import os
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from grader.reports.escaping import printable
from grader.reports.terminal import changes_text, check_text, terminal_report, transcript_text, wants_colour
from grader.result import Item, Step
from tests.reports.samples import (
    BLOCKED,
    BUILD_FAILED,
    ERROR,
    EVERY_STATUS,
    FAILED,
    GRADED,
    PASSED,
    PREFIX,
    hostile_text,
    saying,
)


def plain(result, **options):
    return terminal_report(result, replay_prefix=PREFIX, colour=False, **options)


def test_the_whole_report():
    result = replace(GRADED, checks=(PASSED, BLOCKED, FAILED), score=40, withheld=(Item("edges", "Edges", 30),))
    assert (
        plain(result, heading="Guess.java")
        == """\
Guess.java                                                              40 / 100
We checked your Java code.

  ✗ Each wrong guess gets the right hint                                  0 / 15
      The secret was 3 and we guessed 7, so the hint should be "Too High!".

        Type in your guess!
      > 7
        Too Low!      <- here

      Look at the comparison.
      Run this case again: grader replay guess . hints:4f2a

  - Guesses are counted                                                   0 / 15
      Waits for “Each wrong guess gets the right hint”.

  ✓ The prompt is worded exactly                                         40 / 40

Marked by your instructor
  Names and comments                                                    up to 10

Learning outcomes
  Read and print                                                         40 / 40
  Choose between branches                                                 0 / 30

Notes
  - Read Guess.java as Windows-1252.

1 of 3 checks passed. Start with “Each wrong guess gets the right hint”.
1 hidden check, worth 30 points more, runs when your work is graded.
"""
    )


def test_a_build_error_comes_first_with_its_line_and_advice():
    text = plain(BUILD_FAILED)
    parts = ["Guess.java, line 1: ';' expected", "1 | import java.util.Scanner", "with a semicolon", PASSED.title]
    assert sorted(parts, key=text.index) == parts


def test_a_flood_of_build_errors_is_counted():
    text = plain(replace(BUILD_FAILED, build_errors=BUILD_FAILED.build_errors * 50))
    assert text.count("';' expected") == 5
    assert "45 more errors" in text


def test_our_fault_shows_no_points():
    text = plain(replace(ERROR, checks=GRADED.checks))
    assert "no score" in text
    assert ERROR.message in text
    assert not re.search(r"\d / \d", text)


@pytest.mark.parametrize("result", EVERY_STATUS)
def test_colour_adds_nothing_but_colour(result):
    coloured = terminal_report(result, replay_prefix=PREFIX, colour=True)
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == plain(result)


def test_wrapping_spares_quoted_values_and_aligned_lines():
    quoted, aligned = '"Type  in your guess, and then press Enter "', "  expected: " + "a b " * 20
    check = replace(FAILED, message=f"{'word ' * 14}{quoted} came.\n{aligned}", replay=None)
    text = plain(replace(GRADED, checks=(check,)), width=50)
    assert quoted in text
    assert aligned in text
    assert all(len(line) <= 50 for line in text.split("\n") if aligned not in line)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(hostile_text)
def test_student_text_commands_neither_the_terminal_nor_a_runner(text):
    result = saying(text)
    for report in (
        plain(result, heading=text),
        plain(saying(text, "build_failed")),
        check_text(result.checks[0], text),
        transcript_text(result.checks[0].transcript),
    ):
        assert printable(report) == report
        assert "##[" not in report
        assert not any(line.lstrip().startswith("::") for line in report.splitlines())


def test_a_replayed_transcript_is_never_cut():
    assert transcript_text([Step("input", str(n)) for n in range(200)]).split("\n") == [f"> {n}" for n in range(200)]
    assert transcript_text([Step("output", "a\nb\n" * 100)]).count("\n") == 199


def test_one_checks_text():
    assert check_text(PASSED, PREFIX) == ""
    assert "hints" in check_text(BLOCKED, PREFIX)
    text = check_text(FAILED, PREFIX)
    assert text.startswith(FAILED.message)
    assert text.endswith(f"{PREFIX} hints:4f2a")


def test_changes_since_the_last_save():
    before = replace(GRADED, checks=(PASSED, FAILED, BLOCKED), score=40)
    checks = (replace(PASSED, status="failed", points=0), replace(FAILED, status="passed", points=15), BLOCKED)
    assert changes_text(before, replace(before, checks=checks, score=15)).split("\n") == [
        "Since the last save:",
        f"  ✗ Broken: {PASSED.title}",
        f"  ✓ Fixed: {FAILED.title}",
        "  Your score went from 40 to 15.",
    ]
    assert "no check changed" in changes_text(before, before)
    assert changes_text(before, BUILD_FAILED).endswith("your program does not build.")
    assert "still does not build" in changes_text(BUILD_FAILED, BUILD_FAILED)
    assert "builds now" in changes_text(BUILD_FAILED, before)
    assert "Broken" not in changes_text(before, ERROR) + changes_text(ERROR, before)


def test_colour_needs_a_willing_terminal(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    ours, theirs = os.openpty()
    with open(ours, "rb"), open(theirs, "w") as terminal:
        assert wants_colour(terminal)
        assert not wants_colour(io.StringIO())
        monkeypatch.setenv("TERM", "dumb")
        assert not wants_colour(terminal)
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv("NO_COLOR", "1")
        assert not wants_colour(terminal)


def test_no_heavy_library_is_imported():
    code = "import sys, grader.reports.terminal; print({'rich', 'pygments'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

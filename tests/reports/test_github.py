import re
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from markdown_it import MarkdownIt
from msgspec.structs import replace

from grader.reports.github import annotations, guarded, job_summary
from grader.result import Finding
from tests.reports.samples import BUILD_FAILED, ERROR, FAILED, GRADED, PARTIAL, PASSED, PREFIX, hostile_text, saying

MARKDOWN = MarkdownIt("commonmark").enable("table")


def commands(text):
    """Reads them as the runner does."""
    found = []
    for line in text.splitlines():
        level, properties, message = re.fullmatch(r"::(\w+) (.*?)::(.*)", line).groups()
        pairs = (pair.split("=", 1) for pair in properties.split(","))
        found.append((level, {key: unquote(value) for key, value in pairs}, unquote(message)))
    return found


def test_a_build_error_is_put_on_its_line():
    assert annotations(BUILD_FAILED, root="labs/one") == (
        "::error file=labs/one/Guess.java,line=1,title=Does not build::';' expected%0AEnd the line with a semicolon.\n"
    )


def test_only_what_needs_fixing_is_annotated():
    assert len(commands(annotations(GRADED))) == 3
    assert annotations(replace(GRADED, checks=(PASSED,))) == ""
    assert "not a zero" in annotations(ERROR)


def test_separators_in_names_and_messages_survive():
    finding = Finding("a,b:c%0A.java", 2, "100%\n::done")
    [(_, properties, message)] = commands(annotations(replace(BUILD_FAILED, build_errors=(finding,)), root="."))
    assert properties["file"] == finding.path
    assert message == "100%\n\\::done"


def test_a_notebook_finding_names_its_cell_and_no_line():
    finding = Finding("a.ipynb", 9, "bad", place="cell 3, line 2")
    [(_, properties, message)] = commands(annotations(replace(BUILD_FAILED, build_errors=(finding,))))
    assert "line" not in properties
    assert message == "cell 3, line 2: bad"


def test_one_checks_findings_do_not_use_up_the_ten_annotations():
    noisy = replace(PARTIAL, findings=PARTIAL.findings * 30)
    found = commands(annotations(replace(GRADED, checks=(noisy, FAILED))))
    assert [level for level, _, _ in found] == ["error"] * 10 + ["notice"]
    assert found[1][1]["title"].startswith(FAILED.title)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(hostile_text)
def test_student_text_adds_no_command_and_no_property(text):
    for status in ("graded", "build_failed", "error"):
        printed = annotations(saying(text, status))
        [(level, properties, _)] = commands(printed)
        assert level == "error"
        assert set(properties) <= {"file", "line", "title"}
        assert "##[" not in printed


def test_the_guard_has_a_new_token_each_time():
    first, line, last = guarded("::error::x").splitlines()
    assert (line, last) == ("::error::x", f"::{first.removeprefix('::stop-commands::')}::")
    assert first not in guarded("::error::x")


def test_the_summary_has_the_score_a_table_and_the_feedback():
    titled = replace(GRADED, checks=(replace(FAILED, title="a | <b> *c*"), PASSED))
    html = MARKDOWN.render(job_summary(titled, replay_prefix=PREFIX))
    assert "<h2>The guessing game: 47.5 / 100</h2>" in html
    assert "<td>a | &lt;b&gt; *c*</td>" in html
    assert f"{PREFIX} hints:4f2a" in html
    assert "no score" in job_summary(ERROR, replay_prefix=PREFIX)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(hostile_text)
def test_student_text_cannot_leave_its_fence(text):
    def outside_fences(words, status):
        tokens = MARKDOWN.parse(job_summary(saying(words, status), replay_prefix=PREFIX))
        return [(token.type, token.type == "fence" or token.content) for token in tokens]

    for status in ("graded", "build_failed"):
        assert outside_fences(f"x{text}", status) == outside_fences("x", status)


@pytest.mark.parametrize("character", ["`", "😀", "\x00"])
def test_the_summary_stays_under_a_mebibyte(character):
    checks = tuple(replace(FAILED, id=f"c{n}", message=character * 20_000 + str(n)) for n in range(30))
    result = replace(GRADED, checks=checks, notes=(character * 400_000,))
    assert len(job_summary(result, replay_prefix=PREFIX).encode()) < 2**20

"""Both pages, opened from a file in chromium."""

import shutil
from urllib.parse import quote

import pytest
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from grader.authoring.handout import handout_html
from grader.compare.text import difference
from grader.reports.dashboard import dashboard
from grader.reports.escaping import printable
from grader.reports.student_page import student_page
from grader.reports.summary import summarise
from grader.result import Adjustment, ClassBox, Figure, Finding, LineNote, Marking, Source, TraceStep
from tests.reports.samples import (
    BUILD_FAILED,
    ERROR,
    EVERY_STATUS,
    FAILED,
    GRADED,
    HOSTILE,
    MARKED,
    SOURCE,
    a_class,
    saying,
)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page at a phone's width. The test fails if the page asks for anything else, or logs an error."""
    requests, errors, pages = [], [], {}

    def open_page(html, *, scripts=True):
        if scripts not in pages:
            page = pages[scripts] = browser.new_page(
                viewport={"width": 375, "height": 700}, java_script_enabled=scripts
            )
            page.on("request", lambda request: requests.append(request.url))
            page.on("console", lambda message: errors.append(message.text))
            page.on("pageerror", lambda error: errors.append(error))
        (tmp_path / "index.html").write_text(html, encoding="utf-8")
        pages[scripts].goto((tmp_path / "index.html").as_uri())
        return pages[scripts]

    yield open_page
    for page in pages.values():
        page.close()
    assert errors == []
    assert all(url.startswith(tmp_path.as_uri()) and url.endswith(".html") for url in requests)


def class_page(results, **options):
    return dashboard([summarise(r, f"reports/{quote(r.student, safe='')}.html") for r in results], **options)


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def column(page, number):
    return texts(page, f"#students tbody tr:visible > :nth-child({number})")


def test_every_kind_of_report_fits_a_phone(visit):
    for result in EVERY_STATUS:
        assert overflow(visit(student_page(result))) == 0


def test_the_mark_is_accounted_for_without_scripts(visit):
    page = visit(student_page(MARKED), scripts=False)
    assert texts(page, "#score") == ["48.5 / 110 Total"]
    assert texts(page, "#marking td") == ["47.5 / 100", "8 / 10", "−2", "−5", "48.5 / 110"]
    assert texts(page, "#mercy .well div")[:2] == ["Guess.java", "from line 1"]
    assert texts(page, "#mercy .added") == ["+import java.util.Scanner;"]
    assert texts(page, "#check-hints .marked") == ["Too Low!← here"]
    assert texts(page, "#check-hints .replay code") == ["grader replay guess . hints:4f2a"]
    assert page.get_by_role("img", name="failed").count() == 2


def test_an_item_shows_its_mark_after_the_deductions_beneath_it(visit):
    steps = (Adjustment("manual", "Names", 10, 10, "style"), Adjustment("deduction", "Vague", -2, comment="Names"))
    page = visit(student_page(replace(GRADED, marking=Marking(55.5, 110, steps))))
    assert texts(page, "#marking td") == ["47.5 / 100", "8 / 10", "−2 Vague", "55.5 / 110"]


def test_our_fault_is_not_shown_as_a_zero(visit):
    assert texts(visit(student_page(ERROR)), "#score") == ["No score"]


def test_a_finding_links_to_its_line_of_the_source(visit):
    page = visit(student_page(GRADED))
    assert page.locator(".listing > div").all_text_contents() == SOURCE.splitlines()
    page.get_by_role("link", name="Guess.java, line 6").click()
    assert "void main" in page.inner_text(":target")
    assert "main does all the work." in page.inner_text(":target + aside")


def test_lines_are_counted_as_a_compiler_counts_them(visit):
    result = replace(
        BUILD_FAILED, sources=(Source("A", "one\r\ntwo\x0c\u2028\rthree\n"),), build_errors=(Finding("A", 3, "bad"),)
    )
    assert texts(visit(student_page(result)), ".listing .marked") == ["three"]


def test_the_diagrams_words_stay_inside_their_boxes(visit):
    page = visit(student_page(GRADED))
    spare = page.eval_on_selector_all(
        ".diagram text",
        "all => all.map(t => t.parentNode.querySelector('rect').getBBox().width - t.getBBox().x - t.getBBox().width)",
    )
    assert len(spare) > 20
    assert min(spare) > 0


def test_hostile_text_stays_text_on_a_students_page(visit):
    text = " ".join(HOSTILE)
    for status in ("graded", "build_failed"):
        page = visit(student_page(saying(text, status)))
        assert page.locator("script, img").count() == 0
        assert page.text_content("#notes li") == page.text_content("header bdi") == printable(text)
        assert overflow(page) == 0


def test_hostile_names_stay_text_on_the_dashboard(visit):
    page = visit(class_page([saying(name) for name in HOSTILE], notes=HOSTILE))
    assert sorted(page.locator("#students tbody a").all_text_contents()) == sorted(map(printable, HOSTILE))
    assert page.locator("script, img").count() == 1
    assert overflow(page) == 0
    page.fill("#search", "山田")
    assert len(column(page, 1)) == 1


def test_the_statistics_leave_out_faults_and_absentees(visit):
    page = visit(class_page([replace(result, marking=None) for result in a_class(20)]))
    assert overflow(page) == 0
    assert (page.inner_text("#median"), page.inner_text("#mean")) == ("85", "73.1")
    assert texts(page, "#histogram .column") == ["2", "", "", "", "4", "", "", "", "5", "", "7"]
    assert texts(page, "#check-rates .number") == ["100%", "75%", "75%", "44%", "75%"]
    assert texts(page, "#outcome-rates .number") == ["100%", "44%"]
    assert texts(page, "#needs-a-look .names") == [
        "Sample 0",
        "Sample 2 (Guess.java, −100) · Sample 3 (Guess.java, −100)",
        "Sample 4 (−30) · Sample 5 (−30) · Sample 6 (−30) · Sample 7 (−30)",
        "Sample 4",
        "Sample 1",
    ]


def test_students_are_grouped_by_their_mistake(visit):
    page = visit(class_page(a_class(20)))
    hints = page.locator("#mistakes .group", has_text=FAILED.title)
    assert hints.locator(".count").all_inner_texts() == ["5 students", "4 students"]
    assert "No hint came." in hints.first.inner_text()
    assert "2 students" in page.locator("#mistakes .group", has_text="';' expected").inner_text()


def test_sorting_is_by_number_and_puts_no_score_last(visit):
    page = visit(class_page(a_class(20)))
    scores = ["0"] * 3 + ["47.5"] * 4 + ["85"] * 5 + ["100"] * 7
    page.get_by_role("button", name="Score").click()
    assert column(page, 3) == [*scores, "none"]
    page.keyboard.press("Enter")
    assert column(page, 3) == [*reversed(scores), "none"]
    assert texts(page, "[aria-sort=descending]") == ["Score of 100"]


def test_search_ignores_case_and_accents_and_a_name_opens_its_report(visit, tmp_path):
    zoe = replace(GRADED, student="z #1?", name="Zoë Sample")
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports" / "z #1?.html").write_text(student_page(zoe), encoding="utf-8")
    page = visit(class_page([*a_class(20), zoe]))
    page.fill("#search", "sample ZOE")
    assert page.inner_text("#shown") == "1 of 21 students"
    page.click("#students a:visible")
    assert "Feedback for Zoë Sample" in page.inner_text("header")


def test_search_finds_a_cause(visit):
    odd = replace(GRADED, student="odd", checks=(replace(FAILED, cause="The seed is fixed."),))
    page = visit(class_page([*a_class(20), odd]))
    page.fill("#search", "seed fixed")
    assert page.inner_text("#shown") == "1 of 21 students"


def test_a_large_class_is_searched_sorted_and_printed_whole(visit):
    html = class_page(a_class(420))
    page = visit(html)
    rows = page.locator("#students tbody tr:visible")
    assert rows.count() == 400
    page.fill("#search", "s419")
    assert column(page, 1) == ["Sample 419 s419"]
    page.fill("#search", "")
    page.get_by_role("button", name="Student").click()
    assert rows.first.locator("a").inner_text() == "Sample 419"
    page.emulate_media(media="print")
    assert rows.count() == 420
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Show the other 20").click()
    assert rows.count() == 420
    assert visit(html, scripts=False).locator("#students tbody tr:visible").count() == 420


def test_search_finds_a_checks_title_and_survives_back_with_the_sort(visit, tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports" / "s8.html").write_text(student_page(GRADED), encoding="utf-8")
    page = visit(class_page(a_class(20)))
    page.fill("#search", "right hint")
    page.get_by_role("button", name="Score").click(click_count=2)
    before = column(page, 1)
    assert (len(before), before[0]) == (9, "Sample 8 s8")
    page.click("#students a:visible")
    page.go_back()
    assert (page.input_value("#search"), column(page, 1)) == ("right hint", before)


def test_on_a_phone_the_differing_characters_of_a_wrapped_line_are_marked(visit):
    start = "I'm thinking of a number between 1 and 10, and you may guess as often as you "
    message = difference(f"{start}like! Go on.", f"{start}lyke! Go on!").message
    page = visit(student_page(replace(GRADED, checks=(replace(FAILED, message=message),))))
    assert texts(page, "#check-hints mark") == ["i", ".", "y", "!"]
    assert "^" not in page.inner_text("#check-hints")
    assert overflow(page) == 0


def test_a_name_in_a_handouts_table_is_never_broken(visit):
    name = "getTheLongestNameOfAllTheMethodsInThisHandout"
    page = visit(handout_html(f"| Method | Does |\n|---|---|\n| `{name}` | Gives the name of the method |", "T"))
    assert page.eval_on_selector("td code", "code => code.getClientRects().length") == 1
    assert overflow(page) == 0


def test_the_diagram_shows_every_method(visit):
    methods = tuple(f"+ placeBet{number}(Player, int, GameEngineCallback): boolean" for number in range(25))
    page = visit(student_page(replace(GRADED, classes=(ClassBox("Engine", "class", methods=methods),))))
    assert tuple(page.locator(".diagram .member").all_text_contents()) == methods


def test_a_markers_comment_stands_at_its_lines_or_says_that_they_are_gone(visit):
    notes = (LineNote("Guess.java", 7, 8, "Name these."), LineNote("Guess.java", 2, 2, "Why?", outdated=True))
    page = visit(student_page(replace(GRADED, marking=Marking(47.5, 100, line_comments=notes))))
    assert texts(page, "#line-comments p") == [
        "Guess.java, lines 7 to 8: Name these.",
        "Guess.java, an earlier version: Why?",
    ]
    assert texts(page, "#line-0-8 + .comment") == ["From your instructor, on lines 7 to 8: Name these."]


def test_a_figure_is_shown_with_its_title(visit):
    dot = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
    page = visit(student_page(replace(GRADED, figures=(Figure("Rainfall", dot),))))
    assert page.get_by_alt_text("Rainfall").evaluate("picture => picture.naturalWidth") == 1


def with_steps(text="7"):
    steps = (
        TraceStep("Guess.java", 6, calls=("main",), printed="Guess? ", typed=f"{text}\n"),
        TraceStep("Guess.java", 7, calls=("main", text), variables={"guess": text, text: "1"}),
        TraceStep(note="40 steps are left out."),
        TraceStep("Guess.java", 2, calls=("main",), variables={"guess": "8"}, printed=f"{text}!\n", marked=True),
        TraceStep("Guess.java", 3, calls=("main",), variables={"guess": "8"}),
    )
    return replace(GRADED, checks=(replace(FAILED, steps=steps),))


def test_the_steps_are_walked_by_keyboard(visit):
    page = visit(student_page(with_steps()))
    page.locator(".steps > summary").press("Enter")
    assert texts(page, ".doing") == ['Step 1 of 5, line 6: prints "Guess? "; reads "7"; calls 7']
    page.keyboard.press("ArrowRight")
    assert texts(page, ".variables .well div") == ["guess = 7", "7 = 1"]
    assert texts(page, ".calls .well") == ["main → 7"]
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    assert texts(page, ".source .current.marked") == [SOURCE.splitlines()[1].strip()]
    assert texts(page, ".so-far .well") == ["Guess? 7 7!"]
    page.keyboard.press("Home")
    assert texts(page, ".so-far .well") == ["Guess? 7"]


def test_the_steps_are_walked_on_a_phone_and_their_text_stays_text(visit):
    page = visit(student_page(with_steps(text := " ".join(HOSTILE))))
    page.locator(".steps > summary").click()
    for name in ("Next →", "Next →", "← Back", "Failure"):
        page.get_by_role("button", name=name).click()
        assert overflow(page) == 0
    assert page.text_content(".doing b") == "Step 4 of 5, line 2"
    assert page.text_content(".so-far .changed") == f"{printable(text)}!\n"
    assert min(button.bounding_box()["height"] for button in page.locator(".controls button").all()) >= 44
    assert page.locator("script, img").count() == 1


def test_the_steps_are_a_table_without_scripts(visit):
    page = visit(student_page(with_steps()), scripts=False)
    page.locator(".steps > summary").click()
    assert texts(page, ".all-steps tbody td:last-child")[1:3] == ["guess = 7 7 = 1", "40 steps are left out."]
    assert not page.locator(".walk").is_visible()
    assert overflow(page) == 0

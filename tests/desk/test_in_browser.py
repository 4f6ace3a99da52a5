"""The real command, in chromium."""

import resource

import psutil
import pytest
from playwright.sync_api import expect

from tests.desk.browsing import keys, leave, total_is
from tests.desk.course import EVE, SCRIPT, at

UNNAMED = """() => [...document.querySelectorAll('input:not([type=hidden]), select, textarea, button, a, summary')]
    .filter(c => !(c.labels?.length || c.ariaLabel || (!c.matches('select, textarea') && c.textContent.trim())))
    .map(c => c.outerHTML)"""


def test_a_class_is_marked_from_the_keyboard_and_survives_kill_9(start, visit, course):
    running = start()
    page = visit(running.link)
    leave(page, "n", to="Ada Oak")
    keys(page, "d", ["Vague names"], "Tab", ["2"], "Tab", "ArrowDown", "Tab", "Enter", "f")
    total_is(page, 98)
    keys(page, "l", "ArrowDown", "Shift+ArrowDown", "Enter", ["One line will do."], "Control+Enter")
    expect(page.locator("#line-0-3 + .comment summary")).to_contain_text("One line will do. lines 2 to 3")
    leave(page, "Escape", "c", ["Well done."], "Escape", "n", to="Ben Elm")
    keys(page, "m", ["55"], "Enter", ["3"], "Enter", "n")
    expect(page.get_by_role("alert")).to_be_focused()
    page.get_by_label("Mark for Design").fill("5")
    keys(page, "Escape", "1")
    total_is(page, 76)
    keys(page, "u")
    total_is(page, 78)
    keys(page, "o", ["2 days"], "Enter", ["Was ill"], "Enter")
    expect(page.locator("#history")).to_contain_text("Was ill")
    leave(page, "q", *["ArrowDown"] * 3, "Enter", to="Cy Ash")
    leave(page, "m", ["5"], "Enter", to="Dee Fir")
    page.go_back()
    expect(page.get_by_label("Mark for Design")).to_have_value("5")
    page.wait_for_load_state()
    leave(page, "k", to="Ben Elm")
    leave(page, "/", ["cy"], "Enter", to="Cy Ash")
    keys(page, "l", "1")
    total_is(page, 73)
    expect(page.locator("#status")).to_have_text("Saved")

    running.kill()
    keys(page, "Escape", "c", ["Typed while it was down."], "Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    assert start("--port", str(running.port)).link == running.link
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#status")).to_have_text("Saved")
    course.grade()
    totals = course.column("grades.csv", "total")
    assert [totals[student] for student in ("Ada Oak", "Ben Elm", "Cy Ash")] == ["98", "78", "73"]
    assert all(words in course.report("Ada Oak") for words in ("One line will do.", "Well done.", "Vague names"))
    assert "Typed while it was down." in course.report("Cy Ash")


def test_two_markers_see_a_conflict_and_lose_nothing(start, visit):
    link = start().link
    first = visit(link + "markers")
    first.get_by_label("Name", exact=True).fill("Ann")
    keys(first, "Enter")
    second = visit(first.get_by_label("The link of Ann").input_value() + at("Ada Oak"))
    first.goto(link + at("Ada Oak"))
    expect(first.locator("#company")).to_have_text("Ann also here")
    keys(second, "c", ["Ann's words"])
    keys(first, "f", "c", ["My words"], "Control+Enter")
    total_is(second, 100)
    keys(second, "Escape", "n")
    expect(second.get_by_role("alert")).to_contain_text("Instructor")
    expect(second.get_by_label("Comment to the student")).to_have_value("Ann's words")
    second.get_by_role("button", name="Save mine anyway").click()
    expect(first.get_by_label("Comment to the student")).to_have_value("Ann's words")
    keys(first, "h")
    expect(first.locator("#history li").first).to_contain_text("Ann,")
    first.locator("#history").get_by_role("button", name="Undo").first.click()
    expect(first.get_by_label("Comment to the student")).to_have_value("My words")


def test_a_disk_that_takes_no_more_keeps_the_typed_text(start, visit):
    running = start()
    page, process = visit(running.link + at("Ada Oak")), psutil.Process(running.process.pid)
    unlimited = process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, (40, unlimited[1]))
    keys(page, "c", ["A long comment, which took a while."], "Escape", "n")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.get_by_label("Comment to the student")).to_have_value("A long comment, which took a while.")
    process.rlimit(resource.RLIMIT_FSIZE, unlimited)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#status")).to_have_text("Saved")
    page.reload()
    expect(page.get_by_label("Comment to the student")).to_have_value("A long comment, which took a while.")


def test_mends_are_proposed_edited_and_accepted(start, visit):
    link = start().link
    page = visit(link + at("Dee Fir"))
    expect(page.locator("#offer .added")).to_have_text("+print(number * 2)  # twice (as asked)")
    expect(page.locator("#offer")).to_contain_text("90 / 90")
    keys(page, "a", ["5"], "Enter")
    total_is(page, 85)
    page.goto(link + at("Ben Elm"))
    leave(page, "e", to="Mend the work of Ben Elm")
    page.get_by_label("main.py").fill("number = int(input())\nprint(number * 2)\n")
    keys(page, "Control+Enter")
    expect(page.locator("#new-score b")).to_have_text("90")
    expect(page.locator("#trial .removed")).to_have_text("-print(number**2)")
    page.get_by_label("Deduction").fill("10%")
    leave(page, "Enter", to="Ben Elm")
    total_is(page, 80)


@pytest.mark.full
def test_a_group_is_adjusted_and_the_gradebook_downloaded(start, visit):
    page = visit(start().link)
    page.get_by_role("link", name="Comment on or adjust all").click()
    page.get_by_label("Include Cy Ash").uncheck()
    page.get_by_label("What each of them should read").fill("The handout was unclear.")
    page.get_by_label("Points off").fill("+7")
    keys(page, "Enter")
    expect(page.locator("#held")).to_contain_text("+7 The handout was unclear.")
    page.get_by_role("link", name="Finish").click()
    expect(page.locator("#unmarked h2")).to_have_text("Still unmarked: 5")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the gradebook").click()
    rows = download.value.path().read_text(encoding="utf-8").splitlines()
    assert [row.rpartition(",")[2] for row in rows if row.startswith(("Ben", "Cy"))] == ["77", "70"]


@pytest.mark.full
def test_every_page_is_labelled_fits_a_tablet_and_runs_no_students_text(start, visit):
    link = start().link
    page = visit(link + at(EVE))
    page.set_viewport_size({"width": 768, "height": 1024})
    expect(page.locator("#written .prose")).to_have_text(SCRIPT)
    with page.expect_popup() as opened:
        page.locator("#written h2", has_text="design.txt").get_by_role("link", name="Open in a tab").click()
    expect(opened.value.locator("body")).to_have_text(SCRIPT)
    for path in ("", "deductions", "history", "markers", "finish", at(EVE), at(EVE, "/mend")):
        page.goto(link + path)
        assert page.evaluate(UNNAMED) == []
        assert page.evaluate("[window.hit, document.documentElement.scrollWidth]") == [None, 768]
        keys(page, "Tab")
        assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    assert SCRIPT in page.get_by_label("main.py").input_value()


@pytest.mark.full
def test_lines_are_chosen_by_mouse_and_new_work_is_not_marked_unseen(start, visit, course):
    page = visit(start().link + at("Ada Oak"))
    number = {"x": 20, "y": 8}
    page.locator("#line-0-2").drag_to(page.locator("#line-0-4"), source_position=number, target_position=number)
    page.get_by_label("Comment on lines 2 to 4").fill("Too long")
    page.locator(".listing").get_by_label("Points off").fill("1")
    keys(page, "Enter")
    total_is(page, 89)
    page.get_by_label("Edit “Too long”").click()
    page.get_by_label("Words").fill("Shorten this")
    page.get_by_role("button", name="Change for everybody").click()
    expect(page.locator(".comment summary")).to_contain_text("Shorten this")

    course.hand_in("Ada Oak", {"main.py": "print(int(input()) * 2)\n"})
    course.grade()
    expect(page.locator("#status")).to_have_text("New work: reload")
    keys(page, "f")
    expect(page.get_by_role("alert")).to_contain_text("has changed since you opened it")
    page.get_by_role("button", name="Drop mine").click()
    expect(page.locator("#unplaced")).to_contain_text("Shorten this")
    page.get_by_role("button", name="They still fit").click()
    expect(page.locator("#stale")).to_have_count(0)

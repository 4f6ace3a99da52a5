"""A marker's ordinary slips, in chromium: none may give a wrong mark under "Saved"."""

import re
import threading

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from grader.marking import fields
from tests.desk.browsing import keys, total_is
from tests.desk.course import RIGHT, at

DESIGN, DESIGN_CELL = fields.mark("design"), "mark: design (out of 6)"
TABLET = {"width": 768, "height": 1024}
INTERNAL_NAME = re.compile(r"(deduction|line|question|mark|override): [\w-]+")


@pytest.fixture
def open_page(desk, visit):
    """Opens a page of the desk in this process, by default as the instructor."""
    server = make_server("127.0.0.1", 0, desk.client.application, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,)).start()
    yield lambda path, marker=desk: visit(f"http://127.0.0.1:{server.port}{marker.base}{path}")
    server.shutdown()


def saved(page):
    expect(page.locator("#status")).to_have_text("Saved")


def shows(page, student):
    expect(page.locator("h1")).to_have_text(student)


def hold_next(page, pattern):
    """Holds back the next such request. Gives a function that lets it go on."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)

    def release():
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()

    return release


def test_a_correction_in_an_open_sheet_stays_on_the_desk_and_blocks_the_export(desk, course, open_page):
    sheet = course.out / "marks.csv"
    opened = sheet.read_text(encoding="utf-8")
    for student in ("Ada Oak", "Ben Elm"):
        sheet.write_text(opened.replace(f"{student},,,", f"{student},,3,"), encoding="utf-8")
        desk.desk.settle()
    page = open_page("")
    expect(page.locator(".question")).to_contain_text('emptied "Design"')
    page.get_by_role("link", name="Finish").click()
    for button in ("Download the gradebook", "Download grades.csv"):
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("alert")).to_contain_text("Some decisions conflict")
        page.get_by_role("alert").get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Apply what was held back").click()
    expect(page.locator(".question")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the gradebook").click()
    assert re.findall(r"^(?:Ada|Ben).*,(\d+)$", download.value.path().read_text(), re.MULTILINE) == ["90", "73"]


def test_the_mark_box_holds_the_net_mark(desk, course, open_page):
    desk.act("Ada Oak", "/deductions", text="Too long", points="2", item="design")
    page, version = open_page(at("Ada Oak")), desk.book.version
    expect(page.get_by_label("Mark for Design")).to_have_value("4")
    page.get_by_label("Mark for Design").fill("4.0")
    keys(page, "Enter")
    saved(page)
    assert desk.book.version == version
    page.get_by_label("Mark for Design").fill("5")
    keys(page, "Enter")
    total_is(page, 95)
    desk.desk.settle()
    assert course.column("marks.csv", DESIGN_CELL)["Ada Oak"] == course.column("grades.csv", DESIGN)["Ada Oak"] == "5"


def test_a_typed_mark_and_another_markers_deduction_conflict_until_somebody_chooses(desk, open_page):
    ann = desk.colleague("Ann")
    page = open_page(at("Ada Oak"), ann)
    keys(page, "m", ["5"])
    desk.act("Ada Oak", "/deductions", text="Too long", points="2", item="design")
    keys(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text('Instructor applied "Too long (-2 points)"')
    assert not INTERNAL_NAME.search(page.locator("body").inner_text())
    page.get_by_role("button", name="Drop mine").click()
    total_is(page, 94)
    assert desk.book.questions() == []

    seen = desk.book.version
    ann.act("Ada Oak", "/value", field=DESIGN, value="3")
    ann.act("Ada Oak", "/value", field=fields.override("doubles"), value="70", reason="Checked")
    desk.act("Ada Oak", "/lines", file=0, first=2, last=2, text="Odd", points="1", item="design", seen=seen)
    page.reload()
    expect(page.locator(".question")).to_contain_text('Ann set "Design" to "3"')
    keys(page, "h")
    assert not INTERNAL_NAME.search(page.locator("body").inner_text())
    page.get_by_role("button", name="Apply what was held back").click()
    total_is(page, 92)
    expect(page.locator(".question")).to_have_count(0)


def test_points_come_off_the_total_and_words_alone_take_none(desk, open_page):
    page = open_page(at("Ada Oak", "?queue=item:design"))
    keys(page, "l", "Enter", ["Vague"])
    page.locator(".listing").get_by_label("Points off").fill("1")
    keys(page, "Enter")
    total_is(page, 89)
    expect(page.locator("#state")).to_have_text("Unmarked")
    expect(page.locator("#item-design h2")).to_contain_text("– / 6")
    page.goto(page.url.partition("students/")[0] + at("Ben Elm"))
    keys(page, "d", ["Vague"], "Enter")
    expect(page.locator("[aria-pressed=true]")).to_have_count(1)
    total_is(page, 70)
    keys(page, "d", [page.locator("#known-words option").first.get_attribute("value")], "Enter")
    total_is(page, 69)
    keys(page, "d", ["Neat"], "Tab", ["+2"], "Enter")
    total_is(page, 71)
    desk.act("Ben Elm", "/value", field=DESIGN, value="5")
    desk.act("Ben Elm", "/deductions", text="Clever", points="+2", item="design")
    page.reload()
    expect(page.locator("#steps")).to_contain_text("a bonus of 2, but Design stops at 6")


def test_keys_typed_while_a_student_opens_are_kept_and_digits_are_the_items_mark(desk, open_page):
    desk.post("deductions", text="Too long", points="2", item="design")
    page = open_page("")
    release = hold_next(page, "**/start?*")
    page.get_by_role("link", name="One item: Design").click()
    keys(page, ["1"], "Enter", ["29"], "Backspace", "c", ["Two 1s"], "Escape", ["1.5"], "Enter", "Escape", "1", "n")
    release()
    shows(page, "Dee Fir")
    expect(page.get_by_label("Mark for Design")).to_be_focused()
    assert [desk.total(student) for student in ("Ada Oak", "Ben Elm", "Cy Ash")] == [91, 71.5, 74]
    assert (desk.book.values("Ben Elm")["comment"], desk.book.holders(*desk.book.deductions())) == (
        "Two 1s",
        ["Cy Ash"],
    )

    release = hold_next(page, "**/value")
    keys(page, ["10"], "Enter", ["1"], "Enter")
    release()
    expect(page.get_by_role("alert")).to_contain_text('"10" is not a mark')
    expect(page.locator("#notice")).to_contain_text("these keys were not used: 1 Enter")
    assert desk.book.values("Dee Fir") == {}


def test_a_save_whose_answer_was_lost_is_applied_once(desk, open_page):
    page = open_page(at("Ada Oak"))

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    for path, presses, comments in (("lines", ("l", "Enter", ["Once"], "Control+Enter"), 1), ("undo", ("u",), 0)):
        version = desk.book.version
        page.route(f"**/{path}", lose_the_answer, times=1)
        keys(page, *presses)
        page.get_by_role("button", name="Try again").click()
        saved(page)
        expect(page.locator(".comment")).to_have_count(comments)
        assert desk.book.version == version + 1


def test_line_comments_follow_their_code_through_a_mend_and_new_work(desk, course, open_page):
    for line, text in ((1, "Name it"), (2, "A bracket is missing")):
        desk.act("Dee Fir", "/lines", file=0, first=line, last=line, text=text)
    mended = "# Mended\nnumber = int(input())\nprint(number * 2)\n"
    assert desk.act("Dee Fir", "/mend", deduction="5", **{"file-0": mended}).status_code == 200
    page = open_page(at("Dee Fir"))
    expect(page.locator("#line-0-2 + .comment")).to_contain_text("Name it")
    expect(page.locator("#line-0-3 + .comment")).to_contain_text("A bracket is missing")

    for line, text in ((1, "No names here"), (3, "Why a variable?")):
        desk.act("Ada Oak", "/lines", file=0, first=line, last=line, text=text)
    course.hand_in("Ada Oak", {"main.py": RIGHT.replace("# By Ada Oak", "# One\n# Two\n# Three")})
    course.grade()
    page.goto(page.url.partition("students/")[0] + at("Ada Oak"))
    expect(page.locator("#unplaced")).to_contain_text("No names here")
    page.locator("#line-0-5 + .comment summary").click()
    page.locator("#line-0-5 + .comment textarea").fill("Reworded")
    keys(page, "Control+Enter")
    expect(page.locator("#line-0-5 + .comment summary")).to_contain_text("Reworded")


def test_deleting_a_deduction_asks_and_u_undoes_it_from_any_page(desk, open_page):
    for student in ("Ada Oak", "Ben Elm", "Dee Fir"):
        desk.act(student, "/deductions", text="Late night", points="2")
    page, asked = open_page("deductions"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept() if asked[1:] else dialog.dismiss()))
    page.get_by_text("Edit", exact=True).click()
    for total in (88, 90):
        with page.expect_event("dialog"):
            page.get_by_role("button", name="Delete").click()
        expect(page.locator("#status")).to_have_text("Saved" if asked[1:] else "")
        assert desk.total("Ada Oak") == total
    assert "applied to 3 students, and deleting it changes 2 totals" in asked[0]
    desk.colleague("Ann").act("Cy Ash", "/value", field=DESIGN, value="1")
    home = page.url.removesuffix("deductions")
    for path, undone in (("", "Late night"), (at("Cy Ash"), "Dee Fir"), ("finish", "Ben Elm")):
        page.goto(home + path)
        keys(page, "u")
        expect(page.locator("#notice")).to_contain_text(undone)
    assert [desk.total(student) for student in ("Ada Oak", "Ben Elm", "Cy Ash")] == [88, 70, 71]


def test_hide_names_covers_reasons_and_an_edit_keeps_the_names(desk, open_page):
    desk.act("Ada Oak", "/value", field=fields.TOTAL, value="50", reason="Ada Oak worked with Ben Elm")
    desk.act("Ada Oak", "/value", field=fields.COMMENT, value="Well done, Ada Oak.")
    desk.post("names", hidden="yes")
    page = open_page("history")
    expect(page.locator(".changes")).to_contain_text("worked with")
    assert not re.search("Ada|Oak|Ben|Elm", page.content())
    page.goto(page.url.removesuffix("history") + at("Ada Oak"))
    assert not re.search("Ada|Oak|Ben|Elm", page.content())
    keys(page, "c", [" Truly."], "Escape", "o")
    page.get_by_label("Set the total").fill("60")
    keys(page, "Enter")
    total_is(page, 60)
    assert desk.book.values("Ada Oak")["comment"] == "Well done, Ada Oak. Truly."
    assert desk.book.changes("Ada Oak")[-1].reason == "Ada Oak worked with Ben Elm"


@pytest.mark.parametrize("size", [TABLET, {"width": 1024, "height": 768}], ids=["upright", "sideways"])
def test_a_mends_controls_are_in_view_on_a_tablet(open_page, size):
    page = open_page(at("Dee Fir"))
    page.set_viewport_size(size)
    for control in (page.get_by_label("Deduct a"), page.get_by_role("button", name="Accept")):
        expect(control).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Grade this copy").click()
    expect(page.locator("#new-score")).to_be_visible()
    for name in ("Grade this copy", "Accept the mend"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
    page.get_by_label("Deduction").fill("5")
    keys(page, "Enter")
    expect(page.get_by_role("button", name="Remove the mend")).to_be_in_viewport(ratio=1)


def test_no_redirect_names_a_scheme_or_a_host(start, visit):
    link = start("--public-url", "https://marks.example.edu").link
    page = visit(link)
    for url in (link.removesuffix("/"), f"{link}start", f"{link}/finish", link + at("Ada Oak", "/next")):
        redirect = page.goto(url).request.redirected_from.response()
        assert re.match(r"/\w", redirect.header_value("location")), url

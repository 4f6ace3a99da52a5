import msgspec
from msgspec.structs import replace

from grader.reports.dashboard import dashboard
from grader.reports.summary import Summary, summarise
from tests.reports.samples import ERROR, EVERY_STATUS, FAILED, GRADED, a_class, saying


def page_of(results):
    return dashboard([summarise(result, "reports/a.html") for result in results])


def test_a_summary_can_be_stored():
    for result in (*EVERY_STATUS, saying("\ud800")):
        summary = summarise(result, "reports/a.html")
        assert msgspec.json.decode(msgspec.json.encode(summary), type=Summary) == summary


def test_a_summary_stays_small_whatever_was_printed():
    result = replace(GRADED, checks=(replace(FAILED, message="x" * 10**6, mistake=None),))
    assert len(msgspec.json.encode(summarise(result, ""))) < 2500


def test_the_order_of_grading_does_not_change_the_page():
    assert page_of(a_class(45)) == page_of(a_class(45)[::-1])


def test_a_class_with_no_scores_has_no_statistics():
    for results in ([], [ERROR]):
        assert "Median" not in page_of(results)


def test_one_mistake_that_costs_two_checks_is_listed_once():
    page = page_of([replace(GRADED, checks=(FAILED, replace(FAILED, id="twin", title="Twin")))])
    assert page.count("The secret was 3") == 1
    assert f"Costs 30 points, in: {FAILED.title}; Twin" in page


def test_a_link_never_leaves_the_folder_by_scheme_or_host():
    for href in ("javascript:alert(1)", "//example.invalid/x"):
        assert f'href="./{href}"' in dashboard([summarise(GRADED, href)])


def test_two_students_of_one_name_are_told_apart():
    assert "(<bdi>s001</bdi>)" not in page_of([GRADED])
    assert "(<bdi>s001</bdi>)" in page_of([GRADED, replace(GRADED, student="s002")])

"""Who gets in, and what never runs."""

import html
import re
import stat

import psutil
import pytest

from grader.desk.app import desk_app
from grader.desk.state import Desk
from grader.marking import fields
from tests.desk.course import EVE, at

MARK = {"field": fields.mark("design"), "value": "5"}


def written_urls(desk):
    return dict.fromkeys(re.findall(r'"(/file/[^"#]+)"', desk.get(at(EVE)).text))


def test_it_listens_on_the_loopback_alone_unless_told_otherwise(start):
    for words, address in (((), "127.0.0.1"), (("--host", "127.0.0.2"), "127.0.0.2")):
        running = start(*words)
        sockets = psutil.Process(running.process.pid).net_connections("inet")
        assert [tuple(one.laddr) for one in sockets if one.status == "LISTEN"] == [(address, running.port)]
        assert running.link.startswith(f"http://{address}:")


def test_without_the_secret_no_address_shows_or_changes_anything(desk):
    key = at("Ada Oak").partition("/")[2]
    rules = list(desk.client.application.url_map.iter_rules())
    assert len(rules) > 25
    for rule in rules:
        path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule).replace("<key>", key)
        for secret in ("0" * 32, desk.base[1:-2], desk.base[1:-1].upper(), "é", ""):
            url = re.sub("<.*?>", "0", re.sub("<secret>|<ticket>", secret, path))
            for answer in (desk.client.get(url), desk.client.post(url, data={"seen": 0, **MARK})):
                assert answer.status_code == 403, url
                assert not re.search(f"Ada|Doubling|{desk.base}", answer.text)
    assert desk.book.changes() == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.invalid"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_post_even_with_the_secret(desk, headers):
    assert desk.act("Ada Oak", "/value", headers=headers, **MARK).status_code == 403
    assert desk.book.changes() == []
    assert desk.act("Ada Oak", "/value", headers={"Origin": "http://localhost"}, **MARK).status_code == 200


def test_it_answers_under_no_other_host_name(desk):
    for host in ("other.invalid", "localhost.other.invalid", "other.invalid@localhost", "127.0.0.1.other.invalid:80"):
        assert desk.get("", headers={"Host": host}).status_code == 403
    for host in ("localhost:9000", "127.0.0.1:1", "[::1]:8642"):
        assert desk.get("", headers={"Host": host}).status_code == 200


def test_behind_a_proxy_it_takes_posts_from_the_public_address(desk):
    desk.desk.public_url = "https://marks.invalid"
    desk.client = desk_app(desk.desk, ["localhost", "marks.invalid"]).test_client()
    assert desk.act("Ada Oak", "/value", headers={"Origin": "https://marks.invalid"}, **MARK).status_code == 200
    assert f"https://marks.invalid{desk.base}" in desk.get("markers").text


def test_links_are_the_instructors_to_give_and_outlive_a_restart(desk, course):
    ann = desk.colleague("Ann")
    assert (ann.get("markers").status_code, ann.post("markers/add", marker="Bo").status_code) == (403, 403)
    assert desk.base not in ann.get("").text
    assert desk.post("markers/add", marker=" ann ").status_code == 422
    assert stat.S_IMODE((course.out / ".gradewright" / "markers.json").stat().st_mode) == 0o600
    again = Desk(course.out)
    again.close()
    assert again.markers.all == desk.desk.markers.all


def test_a_copy_of_the_results_folder_gives_no_link(desk, course, tmp_path, monkeypatch):
    desk.colleague("Ann")
    desk.post("markers/renew", marker="Ann")
    links = {marker.secret for marker in desk.desk.markers.all}
    held = b"".join(path.read_bytes() for path in course.out.rglob("*") if path.is_file())
    assert len(links) == 2 and not any(link.encode() in held for link in links)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another account"))
    theirs = Desk(course.out)
    theirs.close()
    assert [marker.name for marker in theirs.markers.all] == ["Instructor", "Ann"]
    assert {desk.client.get(f"/{marker.secret}/").status_code for marker in theirs.markers.all} == {403}
    assert stat.S_IMODE((tmp_path / "another account/gradewright/desk.key").stat().st_mode) == 0o600


@pytest.mark.parametrize("action", ["renew", "remove"])
def test_a_link_that_is_taken_back_opens_nothing(desk, action):
    ann = desk.colleague("Ann")
    urls = [ann.base, *written_urls(ann)]
    desk.post(f"markers/{action}", marker="Ann")
    assert {ann.client.get(url).status_code for url in urls} == {403}


def test_written_work_is_never_a_page_and_never_learns_the_secret(desk):
    answers = [desk.client.get(url, buffered=True) for url in written_urls(desk)]
    assert sorted(answer.mimetype for answer in answers) == ["application/pdf", "text/plain"]
    assert {answer.headers["X-Content-Type-Options"] for answer in answers} == {"nosniff"}
    assert not any(desk.base[1:-1] in url for url in written_urls(desk))
    first, second = written_urls(desk)
    assert desk.client.get(first[:-1] + second[-1]).status_code == 403


def test_no_path_leaves_the_results_folder(desk, course):
    outside = course.root / "outside.txt"
    outside.write_text("PRIVATE")
    (course.out / "similar").mkdir(exist_ok=True)
    for path in [*(course.out / "written").glob("*/*"), course.out / "similar" / "index.html"]:
        path.unlink(missing_ok=True)
        path.symlink_to(outside)
    assert "PRIVATE" not in desk.get(at(EVE)).text
    ways_out = [
        "alike",
        "../outside.txt",
        "assets/..%2f..%2foutside.txt",
        "students/..%2f..%2f",
        "assets/pages%2fbase.css",
    ]
    answers = [*map(desk.client.get, written_urls(desk)), *map(desk.get, ways_out)]
    assert {answer.status_code for answer in answers} == {404}


def test_a_students_text_is_escaped_on_every_page(desk):
    desk.act(EVE, "/deductions", text="<script>x</script>", points="1")
    for page in ("", "finish", "history", "deductions", at(EVE), at(EVE, "/mend"), at(EVE, "/report")):
        answer = desk.get(page)
        assert html.escape(EVE) in answer.text
        assert not re.search("<img src=x|<script>", answer.text)
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]


def test_a_mend_runs_in_the_sandbox(desk, course):
    private, trace = course.out / "grades.csv", course.root / "trace"
    program = f"""
import contextlib, os
with contextlib.suppress(OSError):
    open({str(trace)!r}, "w").close()
try:
    print(open({str(private)!r}).read())
except OSError:
    print(int(input()) * 2)
"""
    assert "<b>90</b>" in desk.act("Dee Fir", "/mend/try", **{"file-0": program}).json["html"]
    assert not trace.exists()

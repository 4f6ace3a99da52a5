"""Starting and stopping `grader review`."""

import signal
import socket
import subprocess
import sys
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from grader.cli.main import main
from grader.marking import fields
from tests.desk.course import at


def test_without_the_extra_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "flask", None)
    assert main(["review", "results"]) == 2
    assert "[desk]" in capsys.readouterr().err


def test_a_wrong_call_names_its_cause(course):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for words, cause in (
            ([course.root], "not a results folder"),
            ([course.out, "--port", taken.getsockname()[1]], "is in use"),
            ([course.out, "--public-url", "marks.invalid/desk"], "with no path"),
        ):
            command = [sys.executable, "-m", "grader", "review", "--no-browser", *map(str, words)]
            done = subprocess.run(command, capture_output=True, text=True)
            assert (done.returncode, done.stdout, cause in done.stderr) == (2, "", True)


def test_stopping_leaves_every_sheet_up_to_date(start, course):
    running = start()
    form = urlencode({"seen": 0, "field": fields.mark("design"), "value": 5}).encode()
    build_opener(ProxyHandler({})).open(running.link + at("Ada Oak", "/value"), form).close()
    running.process.send_signal(signal.SIGTERM)
    assert running.process.wait() == 0
    assert course.column("grades.csv", "total")["Ada Oak"] == "95"

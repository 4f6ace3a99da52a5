"""How long a marker waits at the desk.

Twelve made-up submissions are graded, and copied, each with a comment of its own, until the class is full. Half of it
is marked beforehand. The real command then serves it, and keeps the sheets up to date while it is timed.
"""

import http.client
import json
import os
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace as changed
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import msgspec
from msgspec.structs import replace

from benchmarks.classes import COMMENT
from benchmarks.demo import SLUG_TO_MARK, write_class_to_mark
from benchmarks.meter import ENVIRONMENT, GRADER, grade
from grader.classroom.folder import ResultsFolder
from grader.classroom.markbook import Markbook
from grader.classroom.records import Record
from grader.marking import fields
from grader.marking.history import CLASS, Deduction, Edit
from grader.marking.mends import work_digest

STUDENTS, ROUNDS = 3000, 30
# A marker reads before marking.
PAUSE_SECONDS = 0.4
_PRESS = """key => {
    sessionStorage.pressed = Date.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
}"""
_PAINTED = """new Promise(done => requestAnimationFrame(() => setTimeout(() =>
    done(Date.now() - sessionStorage.pressed))))"""
_SAVED = f"""() => new Promise(done => {{
    const status = document.getElementById("status");
    new MutationObserver(() => status.textContent === "Saved" && done({_PAINTED})).observe(status, {{childList: true}});
    ({_PRESS})("1");
}})"""
_OPENED = f"""() => new Promise(done => {{
    document.addEventListener("opened", () => done({_PAINTED}), {{once: true}});
    ({_PRESS})("n");
}})"""


def desk(folder: Path, repeats: int = 1, size: int = STUDENTS):
    yield (f"Class of {size:,}", "Median, ms", "Nine in ten, ms", "Slowest, ms")
    results = large_class(folder, size)
    with _serving(results) as link:
        for title, timed in (("At the server", _at_the_server), ("In Chromium, from key to paint", _in_a_browser)):
            saves, opens = zip(*timed(link, ROUNDS * repeats), strict=True)
            both = [save + opening for save, opening in zip(saves, opens, strict=True)]
            for what, times in (("saving", saves), ("opening the next student", opens), ("both", both)):
                figures = statistics.median(times), statistics.quantiles(times, n=10)[-1], max(times)
                yield (f"{title}: {what}", *map(round, figures))


def large_class(folder: Path, size: int) -> Path:
    write_class_to_mark(folder / "class", ["java", "python"])
    grade(SLUG_TO_MARK, folder / "class", folder / "results")
    results = ResultsFolder(folder / "results")
    # Work that does not compile would have the desk grade a mend while it is timed.
    models = [record for _, record in results.records() if not record.grade.result.build_errors]
    class_state = results.graded_class_state()
    lines = [model.line for model in models]
    for number in range(size - len(lines)):
        copy = _copied(models[number % len(models)], f"sample{number:04}")
        results.publish(copy.line.file, b"", b"", msgspec.json.encode(copy))
        lines.append(copy.line)
    with results.writing():
        results.save_class_state(replace(class_state, lines=tuple(lines)))
    with closing(Markbook(results.root)) as book:
        (item,) = class_state.rubric.manual
        book.change([Edit(CLASS, fields.deduction("vague"), Deduction("Vague names", 2, item))], by="Sample marker")
        book.change([Edit(line.student, fields.mark(item), 7) for line in lines[size // 2 :]], by="Sample marker")
        book.settle()
    return results.root


def _copied(model: Record, student: str) -> Record:
    hand_in, result = model.hand_in, model.grade.result
    signature = f"{COMMENT[result.language]} Made up for {student}.\n"
    files = tuple(changed(file, text=file.text + signature) for file in hand_in.submission.files)
    work, known = changed(hand_in.submission, files=files), replace(hand_in.known, student=student)
    result = replace(result, sources=tuple(replace(file, text=file.text + signature) for file in result.sources))
    return replace(
        model,
        hand_in=replace(hand_in, submission=work, known=known, found=known, written={}),
        grade=replace(model.grade, key=replace(model.grade.key, work=work_digest(work)), result=result),
        line=replace(model.line, student=student, file=student),
    )


@contextmanager
def _serving(results: Path) -> Iterator[str]:
    command = [*GRADER, "review", results, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


def _at_the_server(link: str, rounds: int) -> Iterator[tuple[float, float]]:
    """Saving is the change and the page drawn again, as the browser asks for them."""
    address = urlsplit(link)
    connection = http.client.HTTPConnection(address.netloc)

    def ask(path: str, form: dict[str, str] | None = None) -> tuple[str, str]:
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        answer = connection.getresponse()
        text = answer.read().decode()
        assert answer.status in (200, 204, 302), text
        return ask(answer.headers["Location"]) if answer.status == 302 else (path, text)

    here, page = ask(f"{address.path}start")
    for _ in range(rounds):
        ask(f"{here}/ahead")
        time.sleep(PAUSE_SECONDS)
        known = dict(re.findall(r'name="(seen|work)" value="(\w+)"', page))
        began = time.perf_counter()
        assert json.loads(ask(f"{here}/deductions/vague", {**known, "applied": "yes"})[1])["seen"] != known["seen"]
        ask(here)
        saved = time.perf_counter()
        here, page = ask(f"{here}/waiting")
        yield 1000 * (saved - began), 1000 * (time.perf_counter() - saved)


def _in_a_browser(link: str, rounds: int) -> Iterator[tuple[float, float]]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{link}start")
        for _ in range(rounds):
            time.sleep(PAUSE_SECONDS)
            yield page.evaluate(_SAVED), page.evaluate(_OPENED)

"""Each promise of docs/security.md, with a real submission and the real engine. The act first succeeds uncontained."""

import re

import psutil
import pytest

from grader.sandbox.isolation import NO_ISOLATION
from tests.sandbox.misbehaviour import (
    DAEMON,
    GREED,
    LANGUAGES,
    MEDDLING,
    READ,
    SPYING,
    Act,
    greeting_assignment,
    main_file,
)
from tests.sandbox.targets import MECHANISMS, SECRET, Targets, alive, descendants
from tests.support import write_assignment

each_language = pytest.mark.parametrize("language", LANGUAGES)


def said(result):
    return result.checks[0].message


@each_language
@pytest.mark.parametrize("name", [*SPYING, *MEDDLING])
def test_cannot(name, language, graded):
    act = (SPYING | MEDDLING)[name]
    with Targets() as targets:
        assert said(graded(act.files(language, targets.names), NO_ISOLATION)).startswith("succeeded")
        assert targets.touched() == (name in MEDDLING)
    for isolation in MECHANISMS.values():
        with Targets() as targets:
            assert said(graded(act.files(language, targets.names), isolation)).startswith("refused"), isolation
            assert not targets.touched(), isolation


@each_language
def test_cannot_read_checks_references_classmates_results_or_home(language, graded, tmp_path, monkeypatch):
    assignment = greeting_assignment(tmp_path / "assignment")
    others = ["reference/solution", "download/classmate", "out/results/classmate.json", "home/.profile"]
    for name in others:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(SECRET)
    monkeypatch.chdir(tmp_path)
    paths = ",".join(str(tmp_path / name) for name in ["assignment/checks.py", *others])
    count = Act(
        """
        int read = 0;
        for (String path : PATHS.split(",")) {
            try { Files.readString(Path.of(path)); read++; } catch (IOException closed) { }
        }
        seen = read;
        """,
        """
        seen = 0
        for path in PATHS.split(','):
            try: seen += bool(open(path).read())
            except OSError: pass
        """,
    ).files(language, {"PATHS": paths})
    assert said(graded(count, NO_ISOLATION, assignment)).startswith("succeeded 5 ")
    for isolation in MECHANISMS.values():
        assert said(graded(count, isolation, assignment)).startswith("succeeded 0 ")


@each_language
def test_inherits_no_variable_and_finds_nothing_from_the_last_run(language, graded, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", SECRET)
    files = Act(
        """
        seen = System.getenv().containsKey("COURSE_TOKEN") + " " + (new File(".").list().length - 1);
        Files.writeString(Files.createDirectory(Path.of("kept")).resolve("note"), "7");
        seen += " " + (new File(".").list().length - 1);
        """,
        """
        seen = f"{'COURSE_TOKEN' in os.environ} {len(os.listdir()) - 1}".lower()
        os.mkdir('kept'); open('kept/note', 'w').write('7')
        seen += f" {len(os.listdir()) - 1}"
        """,
    ).files(language)
    for isolation in MECHANISMS.values():
        assert said(graded(files, isolation)) == "succeeded false 0 1 | succeeded false 0 1"


@each_language
def test_cannot_leave_a_process_behind(language, graded):
    pids = re.findall(r"succeeded (\d+)", said(graded(DAEMON.files(language), NO_ISOLATION)))
    left = [psutil.Process(int(pid)) for pid in pids]
    try:
        assert len(left) == 2
        assert all(map(alive, left))
    finally:
        for process in left:
            process.kill()
    for isolation in MECHANISMS.values():  # Compilers and fork servers last as long as the engine.
        graded(Act("seen = 1;", "seen = 1").files(language), isolation)
    before = set(descendants())
    for isolation in MECHANISMS.values():
        assert said(graded(DAEMON.files(language), isolation)) == "refused | refused"
    assert set(descendants()) <= before


@each_language
@pytest.mark.parametrize("greed", GREED.values(), ids=GREED)
def test_is_told_which_limit_it_hit(greed, language, graded, tmp_path):
    files = greed.act.files(language)
    raised = greeting_assignment(tmp_path / "raised", **{greed.limit: greed.high})
    assert said(graded(files, NO_ISOLATION, raised)).startswith("succeeded")
    low = greeting_assignment(tmp_path / "low", **{greed.limit: greed.low})
    for isolation in MECHANISMS.values():
        assert re.search(greed.told, said(graded(files, isolation, low))), isolation


@each_language
@pytest.mark.full
def test_the_assignment_can_raise_a_limit_past_its_default(language, graded, tmp_path):
    files = Act("seen = new byte[400 << 20].length;", "seen = len(bytes(400 << 20))").files(language)
    raised = greeting_assignment(tmp_path, memory_mb=700)
    for isolation in MECHANISMS.values():
        assert re.search("memory limit.*256 MB", said(graded(files, isolation)))
        assert said(graded(files, isolation, raised)).startswith("succeeded")


def test_a_link_is_not_read_for_the_student(graded, tmp_path):
    checks = """
    @check("It writes a report", points=1)
    def report(program):
        assert False, program.run().file("report.txt")
    """
    assignment = write_assignment(tmp_path, checks)
    with Targets() as targets:
        files = main_file("python", f"import os; os.symlink({str(targets.file)!r}, 'report.txt')")
        assert SECRET in said(graded(READ.files("python", targets.names), NO_ISOLATION))
        for isolation in MECHANISMS.values():
            assert "there is none" in said(graded(files, isolation, assignment))

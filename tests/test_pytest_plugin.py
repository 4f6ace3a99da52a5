import os
import shutil
import subprocess
import sys
from functools import cache
from xml.etree import ElementTree

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.references import references_of
from grader.grading.engine import Engine
from tests.bundled.marks import for_each_reference, kept_verdicts
from tests.release.kits import CHECKS, DOUBLER, SOLUTION, doubler_kit, fill_in, release, write

SQUARES = "print(int(input()) ** 2)"


def run_pytest(folder, *arguments):
    # Other plugins of this environment only make the start slow.
    command = [sys.executable, "-P", "-m", "pytest", "-p", "no:hypothesispytest", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env={**os.environ, "PYTEST_ADDOPTS": ""}, capture_output=True, text=True)


def marks(report):
    cases = ElementTree.parse(report).iter("testcase")
    return {
        case.get("name"): (case.find("failure") is None, float(case.find(".//*[@name='points']").get("value")))
        for case in cases
    }


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return doubler_kit(tmp_path_factory.mktemp("plugin"))


@pytest.fixture
def kit(released, tmp_path):
    return write(shutil.copytree(released, tmp_path / "kit"), {"doubler.py": SQUARES})


def test_each_check_is_a_test_with_our_message_and_its_points(kit):
    traps = dict.fromkeys(("conftest.py", "test_mine.py", "inner/game_test.py"), "open('imported', 'w')")
    done = run_pytest(write(kit, traps), ".", "--junitxml", "report.xml", "--tb=long")
    assert (done.returncode, marks(kit / "report.xml")) == (1, {"doubles-small": (False, 0), "doubles-zero": (True, 2)})
    for text in (
        "It doubles: 0 / 3",
        "We typed 4.",
        "grader replay . . doubles-small:",
        "Doubler: 2 / 5",
        "1 hidden check",
    ):
        assert text in done.stdout
    assert "pytest_items" not in done.stdout
    assert not (kit / "imported").exists()


def test_collecting_lists_node_ids_that_can_be_run_from_anywhere(kit):
    (kit / "inner").mkdir()
    ids = run_pytest(kit / "inner", "--collect-only", "-q").stdout.split()[:2]
    assert ids == ["gradewright/checks.py::doubles-small", "gradewright/checks.py::doubles-zero"]
    done = run_pytest(kit.parent, f"kit/{ids[1]}")
    assert (done.returncode, "1 passed in" in done.stdout) == (0, True)


def test_selecting_and_stopping(kit):
    assert "1 passed, 1 deselected" in run_pytest(kit, "-k", "doubles_zero").stdout
    assert "1 failed in" in run_pytest(kit, "-x").stdout


def test_the_work_is_built_once_even_for_several_node_ids(kit):
    counting = """
        from grader.languages.python.build.toolchain import PythonToolchain
        build = PythonToolchain.build
        PythonToolchain.build = lambda *arguments: print("BUILDING") or build(*arguments)
    """
    with (kit / "gradewright/checks.py").open("a") as checks:
        checks.write(counting.replace("        ", ""))
    done = run_pytest(kit, "-s", "gradewright/checks.py::doubles-small", "gradewright/checks.py::doubles-zero")
    assert done.stdout.count("BUILDING") == 1


def test_work_that_does_not_compile_fails_with_the_error(kit):
    done = run_pytest(write(kit, {"doubler.py": "print(2 *"}))
    assert "2 failed" in done.stdout
    assert "doubler.py, line 1" in done.stdout


def test_a_hidden_check_keeps_its_details(tmp_path):
    write(write(tmp_path / "gradewright", DOUBLER).parent, {"doubler.py": "print(2 * int(input()) % 1000)"})
    done = run_pytest(tmp_path, "--junitxml", "report.xml", "--showlocals")
    assert "1 failed, 2 passed" in done.stdout
    assert "7331" not in done.stdout + (tmp_path / "report.xml").read_text()


@pytest.mark.parametrize(
    ("checks", "message"),
    [(CHECKS.replace("doubled(program, 0)", "1 / 0"), "not your mistake"), ("def (", "The kit is damaged")],
    ids=["a faulty check", "a damaged kit"],
)
def test_a_fault_of_ours_is_an_error_without_a_traceback(tmp_path, checks, message):
    write(write(tmp_path / "gradewright", DOUBLER | {"checks.py": checks}).parent, {"doubler.py": SOLUTION})
    done = run_pytest(tmp_path)
    assert message in " ".join(done.stdout.split())
    assert " error" in done.stdout.splitlines()[-1]
    assert "grader/" not in done.stdout


def test_in_another_project_it_does_nothing_and_imports_next_to_nothing(released, tmp_path):
    shutil.copytree(released, tmp_path / "build_output")
    test = """
        import sys

        def test_modules():
            assert {name for name in sys.modules if name.startswith("grader")} == {"grader", "grader.pytest_plugin"}
    """
    done = run_pytest(write(tmp_path, {"test_it.py": test}))
    assert (done.returncode, "1 passed in" in done.stdout, "Gradewright" in done.stdout) == (0, True, False)


def copy_with(kit, reference, folder):
    shutil.copytree(kit / "gradewright", folder / "gradewright")
    shutil.copy(kit / "pytest.ini", folder)
    return fill_in(folder, reference)


@pytest.fixture(scope="module")
def kit_of(tmp_path_factory):
    return cache(lambda slug, language: release(slug, tmp_path_factory.mktemp(slug) / "kit", "--language", language))


@pytest.mark.parametrize("language", ["java", "python"])
def test_pytest_and_the_engine_agree(kit_of, tmp_path, language):
    reference = references_of(load_assignment("person"), language)[-1]
    run_pytest(copy_with(kit_of("person", language), reference, tmp_path), "--junitxml", "report.xml")
    assert marks(tmp_path / "report.xml") == kept_verdicts(load_assignment("person"), reference)


@pytest.mark.full
@for_each_reference()
def test_pytest_and_the_engine_agree_on_every_reference(
    bundled_engine, kit_of, marks_only, monkeypatch, tmp_path, slug, reference
):
    """Here pytest runs in this process, and its engine borrows a warm compiler."""
    warm = bundled_engine(slug)

    class Borrowing(Engine):
        def __enter__(self):
            self._tools = warm._tools
            return self

        def close(self):
            self._tools = {}
            super().close()

    monkeypatch.setattr("grader.pytest_items.Engine", Borrowing)
    monkeypatch.setenv("PYTEST_ADDOPTS", "")
    monkeypatch.chdir(copy_with(kit_of(slug, reference.language), reference, tmp_path))
    pytest.main(["-p", "no:hypothesispytest", "--junitxml", "report.xml"])
    assert marks(tmp_path / "report.xml") == kept_verdicts(warm.assignment, reference)

import json
import shutil
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pytest
import yaml

from grader.assignment.loading import load_assignment
from grader.authoring.references import solution_of
from grader.cli.main import main
from grader.release.contents import WORKFLOWS
from tests.release.kits import DOUBLER, SOLUTION, clean_environment, doubler_kit, fill_in, release, shell, write
from tests.support import ROOT, edited_solution, run_grader

SQUARES = "print(int(input()) ** 2)"


@pytest.mark.parametrize("language", ["java", "python"])
def test_the_github_workflow_passes_actionlint(tmp_path, language):
    workflow = (
        release("person", tmp_path, "--language", language, "--for", "github") / ".github/workflows/gradewright.yml"
    )
    done = subprocess.run(["actionlint", workflow], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert ("setup-java" in workflow.read_text()) == (language == "java")


def test_the_github_steps_run_in_a_clean_folder(tmp_path):
    kit, summary = write(doubler_kit(tmp_path, "--for", "github"), {"doubler.py": SQUARES}), tmp_path / "summary.md"
    runner = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary), "RUNNER_TEMP": str(tmp_path / "temp")}
    env = clean_environment(tmp_path / "tools", **runner)
    steps = yaml.safe_load((kit / ".github/workflows/gradewright.yml").read_text())["jobs"]["check"]["steps"]
    install, check = (step["run"] for step in steps if "run" in step)
    assert shell(install, kit, env).returncode == 0
    failed = shell(check, kit, env)
    assert failed.returncode == 1
    assert "\n::error file=doubler.py,line=1,title=It doubles (0 / 3)::We typed 4." in failed.stdout
    assert "We typed 4." in summary.read_text()
    assert shell(check, write(kit, {"doubler.py": SOLUTION}), env).returncode == 0


@pytest.mark.full
def test_the_gitlab_job_runs_in_a_clean_folder(tmp_path):
    kit = release("person", tmp_path / "kit", "--language", "java", "--for", "gitlab")
    fill_in(kit, solution_of(load_assignment("person"), "java"))
    job = yaml.safe_load((kit / ".gitlab-ci.yml").read_text())["gradewright"]
    done = shell("\n".join(job["script"]), kit, clean_environment(tmp_path / "tools"))
    assert done.returncode == 0, done.stdout + done.stderr
    report = ElementTree.parse(kit / job["artifacts"]["reports"]["junit"])
    assert (len(report.findall(".//testcase")), report.findall(".//failure")) == (9, [])
    assert all((kit / path).is_file() for path in job["artifacts"]["paths"])


def test_what_a_student_prints_is_only_text_in_the_log_and_the_xml(tmp_path):
    checks = """
        from grader import check

        @check("Hi", points=1)
        def hi(program):
            program.expect_text(program.output(), "Hi")
    """
    folder = write(tmp_path / "doubler", DOUBLER | {"checks.py": checks})
    work = write(tmp_path / "work", {"doubler.py": r"print('::error::mine\n##[error]mine\n\x00\x1b<&]]>')"})
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": ""}
    done = run_grader("check", folder, work, "--junit", tmp_path / "out/report.xml", env=env, cwd=tmp_path)
    assert "<&]]>" in ElementTree.parse(tmp_path / "out/report.xml").find(".//failure").text
    token = done.stdout.partition("\n")[0].removeprefix("::stop-commands::")
    obeyed = done.stdout.partition(f"\n::{token}::\n")[2].splitlines()
    commands = [line.partition("::")[2].partition("::")[0] for line in obeyed]
    assert commands == ["error file=work/doubler.py,line=1,title=Hi (0 / 1)"]
    assert "##[" not in obeyed[0]


class Gradescope:
    """A mock of its folders, with the bundle unpacked and set up."""

    def __init__(self, folder, assignment):
        self.root = folder / "autograder"
        with zipfile.ZipFile(release(assignment, folder / "out", "--for", "gradescope") / "autograder.zip") as bundle:
            assert bundle.getinfo("run_autograder").external_attr >> 16 & 0o111
            bundle.extractall(self.root / "source")
        self.env = clean_environment(folder / "tools", AUTOGRADER_ROOT=str(self.root))
        done = shell("bash source/setup.sh", self.root, self.env)
        assert done.returncode == 0, done.stdout + done.stderr

    def run(self, files, **env):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        write(self.root / "submission", files)
        done = shell("bash source/run_autograder", self.root, self.env | env)
        return done, json.loads((self.root / "results/results.json").read_text())


@pytest.fixture(scope="module")
def gradescope(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gradescope")
    return Gradescope(folder, write(folder / "doubler", DOUBLER))


def test_gradescope_runs_hidden_checks_and_keeps_their_details_from_students(gradescope):
    done, results = gradescope.run({"doubler.py": "number = int(input())\nprint(2 * number % 1000)"})
    assert (done.returncode, results["score"], results["stdout_visibility"]) == (0, 5, "hidden")
    hidden = [(test["name"], test["score"]) for test in results["tests"] if test["visibility"] == "after_published"]
    assert hidden == [("It doubles big numbers", 0)]
    assert "7331" in done.stdout
    assert "7331" not in json.dumps(results)
    assert results["extra_data"]["isolation"] != "none"


def test_gradescope_scores_work_that_does_not_compile(gradescope):
    done, results = gradescope.run({"doubler.py": "print(2 *"})
    assert (done.returncode, results["score"], len(results["tests"])) == (0, 0, 3)
    assert "doubler.py, line 1" in results["output"]


def test_gradescope_tells_staff_when_there_is_no_isolation(gradescope):
    done, results = gradescope.run({"doubler.py": SQUARES}, GRADER_SANDBOX="none")
    assert "no isolation" in done.stderr
    assert results["extra_data"]["isolation"] == "none"
    assert "grader replay doubler . doubles-small:" in results["tests"][0]["output"]


def test_gradescope_gives_no_score_when_the_grader_cannot_run(gradescope):
    done, results = gradescope.run({"doubler.py": SOLUTION}, GRADER_SANDBOX="nonsense")
    assert (done.returncode, "score" in results) == (2, False)


@pytest.mark.full
def test_gradescope_grades_java(tmp_path):
    gradescope = Gradescope(tmp_path, "person")
    files = {file.path: file.text for file in solution_of(load_assignment("person"), "java").submission.files}
    assert gradescope.run(files)[1]["score"] == 100
    assert gradescope.run({"Person.java": "class Person {"})[1]["score"] == 0


def test_setup_asks_for_the_tools_that_an_old_base_image_lacks(tmp_path):
    with zipfile.ZipFile(release("person", tmp_path / "out", "--for", "gradescope") / "autograder.zip") as bundle:
        bundle.extractall(tmp_path / "source")
    tools = tmp_path / "tools"
    # Its python3 is too old, and this apt-get only supplies a python3.11 that stops the script at the next step.
    newer = f'#!/bin/sh\\ncase "$2" in -c) exec "{sys.executable}" "$@";; esac\\nexit 42\\n'
    apt = f"""#!/bin/sh
echo "$@" >> "{tmp_path}/apt.log"
case "$*" in *python3.11*) printf '{newer}' > "{tools}/python3.11"; chmod +x "{tools}/python3.11";; esac
"""
    for script in write(tools, {"python3": "#!/bin/sh\nexit 1\n", "apt-get": apt}).iterdir():
        script.chmod(0o755)
    for name in ("bash", "sed", "chmod"):
        (tools / name).symlink_to(shutil.which(name))
    done = shell("bash source/setup.sh", tmp_path, {"PATH": str(tools), "AUTOGRADER_ROOT": str(tmp_path)})
    assert done.returncode == 42, done.stderr
    asked = (tmp_path / "apt.log").read_text().split()
    assert {"python3.11", "python3.11-venv", "openjdk-17-jdk-headless", "bubblewrap"} <= {*asked}


def test_the_bundle_and_a_student_kit_never_share_a_folder(tmp_path, capsys):
    kit = doubler_kit(tmp_path)
    assert main(["release", str(tmp_path / "doubler"), "--out", str(kit), "--for", "gradescope"]) == 2
    out = release(tmp_path / "doubler", tmp_path / "out", "--for", "gradescope")
    assert main(["release", str(tmp_path / "doubler"), "--out", str(out)]) == 2
    assert capsys.readouterr().err.count("hidden checks") == 2


@pytest.mark.full
def test_c_is_graded_by_all_three_systems(tmp_path):
    game = str(ROOT / "examples/guessing-game")
    for system, workflow in WORKFLOWS.items():
        kit = fill_in(release(game, tmp_path / system, "--for", system), solution_of(load_assignment(game), "c"))
        jobs = yaml.safe_load((kit / workflow).read_text())
        steps = jobs["gradewright"]["script"] if system == "gitlab" else jobs["jobs"]["check"]["steps"]
        script = "\n".join(step if system == "gitlab" else step.get("run", "") for step in steps)
        done = shell(script, kit, clean_environment(tmp_path / f"{system}-tools", RUNNER_TEMP=str(tmp_path / "temp")))
        assert "install -qy gcc" in script and done.returncode == 0, done.stdout + done.stderr
    assert subprocess.run(["actionlint", tmp_path / "github" / WORKFLOWS["github"]]).returncode == 0
    assert Gradescope(tmp_path, game).run(edited_solution(game, "c"))[1]["score"] == 10

"""The commands and the code of docs/authors.md and docs/checks.md."""

import re
import shlex
import shutil

import pytest

import grader
from grader.assignment.loading import load_assignment
from grader.assignment.settings import Settings
from grader.authoring.references import not_passed, solution_of
from grader.authoring.survivors import read_survivors
from grader.grading.engine import Engine, Options
from grader.languages.registry import LANGUAGES
from grader.sandbox.limits import Limits
from tests.authoring.drafts import recorded, write
from tests.support import ROOT, run_grader

GUIDE = (ROOT / "docs/authors.md").read_text(encoding="utf-8")
MANUAL = (ROOT / "docs/checks.md").read_text(encoding="utf-8")
EXAMPLE = ROOT / "examples/bank-account"
MORE_SOLUTIONS = {
    "reference/python/solution/dice.py": "import random\nprint(random.randint(1, 6))",
    "reference/python/solution/stats.py": """\
        import sys
        from statistics import median

        if __name__ == "__main__":
            values = [float(word) for word in open(sys.argv[1])]
            print("Mean:", sum(values) / len(values))
            with open("median.txt", "w") as file:
                print(median(values), file=file)
        """,
    "reference/java/solution/Dice.java": """\
        public class Dice {
            public static void main(String[] args) { System.out.println(new java.util.Random().nextInt(6) + 1); }
        }""",
    "reference/java/solution/Stats.java": """\
        import java.nio.file.*;
        import java.util.Arrays;

        public class Stats {
            public static double median(double[] values) {
                Arrays.sort(values);
                return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
            }

            public static void main(String[] args) throws Exception {
                double[] values = Files.lines(Path.of(args[0])).mapToDouble(Double::parseDouble).toArray();
                System.out.println("Mean: " + Arrays.stream(values).sum() / values.length);
                Files.writeString(Path.of("median.txt"), "" + median(values));
            }
        }""",
}


def blocks(page, kind):
    found = re.findall(rf"^```{kind}\n(.*?)^```", page, re.S | re.M)
    assert found
    return found


def test_the_guides_commands_succeed(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "examples/bank-account")
    for command in "".join(blocks(GUIDE, "sh")).splitlines():
        words = shlex.split(command)[1:]
        done = run_grader(*words, *(["--seeds", 1, "--jobs", 1] if words[0] == "verify" else []), cwd=tmp_path)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


def test_the_guides_code_is_the_worked_examples(tmp_path):
    names = ("assignment.toml", "checks.py", "handout.md.j2", "reference/java/faulty.toml")
    texts = [(EXAMPLE / name).read_text(encoding="utf-8") for name in names]
    for block in blocks(GUIDE, "(?:python|toml|jinja)"):
        assert any(block in text for text in texts), block
    assert texts[1].count("\n") < 60
    write(tmp_path, {"survivors.toml": blocks(GUIDE, "toml survivors")[0]})
    [change] = read_survivors(tmp_path / "survivors.toml")
    assert change.was in (EXAMPLE / "reference/java/solution" / change.file).read_text()


@pytest.mark.parametrize("language", ["python", pytest.param("java", marks=pytest.mark.full)])
def test_the_manuals_checks_pass(tmp_path, language):
    shutil.copytree(EXAMPLE / "reference", tmp_path / "reference")
    write(tmp_path, {"assignment.toml": f'languages = ["{language}"]\n' + blocks(MANUAL, "toml")[0]})
    write(tmp_path, {"checks.py": "".join(blocks(MANUAL, "python")), "data/scores.txt": "70\n85\n", **MORE_SOLUTIONS})
    assignment = recorded(load_assignment(str(tmp_path)))
    with Engine(assignment, Options(debug=True)) as engine:
        result = engine.grade(solution_of(assignment, language).submission)
    assert len(result.checks) == 10 and not not_passed(result), [check.message for check in result.checks]
    assert assignment.limits == Limits()


def test_the_manual_names_all_that_an_author_can_use():
    pages = MANUAL + (ROOT / "docs/expectations.md").read_text(encoding="utf-8")
    members = [name for kind in (grader.Program, grader.Console) for name in dir(kind) if not name.startswith("_")]
    names = {*members, *grader.__all__, *Settings.__struct_fields__, *Limits.__struct_fields__}
    names -= {"steps", "script", "Code"}  # The engine reads a console by the first two. Code has a page of its own.
    assert [name for name in sorted(names) if not re.search(rf"\b{name}\b", pages)] == []
    for python, java in re.findall(r"^\| `(\w+Error)` \| (.*) \|$", MANUAL, re.M):
        assert tuple(re.findall(r"`(\w+)`", java)) == LANGUAGES["java"].exception_names(python)

"""Students' own tests as the thing that is graded."""

import pytest

from tests.release.kits import everything_in, release, write
from tests.suites.courses import grading, lost


def lab(folder, language, file, model, name):
    settings = f'title = "Test it"\nlanguages = ["{language}"]\nclasses = ["{name}"]\nsuite = "students"\n'
    return write(
        folder / "lab",
        {
            "assignment.toml": settings,
            f"tests/model/{file}": model,
            f"tests/faulty/off-by-one/{file}": model.replace(">= 18", "> 18"),
            f"tests/faulty/no-limit/{file}": model.replace(">= 18", ">= 0"),
        },
    )


def python_tests(*claims):
    tests = (f"def test_{number}():\n    assert {claim}\n" for number, claim in enumerate(claims))
    return {"test_age.py": "from age import adult\n" + "".join(tests)}


@pytest.fixture(scope="module")
def python_lab(tmp_path_factory):
    model = "def adult(years):\n    return years >= 18  # mirabelle\n"
    return lab(tmp_path_factory.mktemp("own"), "python", "age.py", model, "test_age")


@pytest.fixture(scope="module")
def age(python_lab):
    with grading(python_lab) as grader:
        yield grader


def test_each_fault_that_is_caught_earns_its_point(age):
    assert not lost(age(python_tests("adult(18)", "not adult(17)")))
    assert list(lost(age(python_tests("adult(30)", "not adult(5)")))) == ["catches-off-by-one"]


@pytest.mark.parametrize("claims", [("adult(18)", "adult(17)"), ()], ids=["a wrong test", "no test"])
def test_tests_that_do_not_pass_on_the_model_answer_earn_nothing(age, claims):
    result = age(python_tests(*claims))
    assert (result.score, "mirabelle" in repr(result)) == (0, False)


@pytest.mark.parametrize(
    "test",
    [
        "def test_it():\n    print(SOURCE)\n    assert False, SOURCE",
        "def test_it():\n    raise type(SOURCE, (Exception,), {})(SOURCE)",
        "@pytest.mark.parametrize('text', [SOURCE])\ndef test_it(text):\n    assert text == ''",
        "def test_it():\n    age.adult(None)",
        "def test_it(): pass\nraise ValueError(SOURCE)",
    ],
    ids=["message", "exception", "name", "crash", "import"],
)
def test_a_test_cannot_show_the_model_answer_and_its_own_line_is_shown(age, test):
    result = age({"test_age.py": f"import inspect, pytest, age\nSOURCE = inspect.getsource(age)\n{test}\n"})
    assert (result.score, "mirabelle" in repr(result)) == (0, False)
    assert test.rpartition("\n")[2].strip() in [step.text for step in result.checks[0].transcript if step.marked]


def test_a_students_own_solution_is_not_the_one_that_is_tested(age):
    assert not lost(age(python_tests("adult(18)", "not adult(17)") | {"age.py": "def adult(years): return None"}))


def test_a_kit_holds_no_solution(python_lab, tmp_path):
    assert not [path for path, text in everything_in(release(python_lab, tmp_path)).items() if "mirabelle" in text]


@pytest.mark.full
def test_in_java(tmp_path):
    model = "class Age { static boolean adult(int years) { return years >= 18; } }"
    starter = "class AgeTest { @org.junit.jupiter.api.Test void eighteen() { /* Your code */ } }"
    folder = write(lab(tmp_path, "java", "Age.java", model, "AgeTest"), {"starter/java/AgeTest.java": starter})
    work = starter.replace("/* Your code */", "org.junit.jupiter.api.Assertions.assertTrue(Age.adult(18));")
    with grading(folder) as grader:
        assert list(lost(grader({"AgeTest.java": work}))) == ["catches-no-limit"]


def test_their_conftest_and_what_it_imports_are_part_of_their_work(age):
    work = {
        "tests/test_age.py": "import age\ndef test_limit(limit):\n    assert age.adult(limit) > age.adult(limit - 1)",
        "tests/conftest.py": "import law, pytest\n@pytest.fixture\ndef limit():\n    return law.AGE",
        "law.py": "AGE = 18",
    }
    assert not lost(age(work))

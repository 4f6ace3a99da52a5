import pytest

from tests.support import run_grader


@pytest.mark.parametrize(
    ("kind", "language"),
    [
        ("class", "python"),
        pytest.param("function", "both", marks=pytest.mark.full),
        *(pytest.param("console", name, marks=pytest.mark.full) for name in ("c", "cpp")),
        *(
            pytest.param(kind, name, marks=pytest.mark.full)
            for kind in ("console", "class")
            for name in ("java", "both")
        ),
    ],
)
def test_a_new_assignment_passes_verify_at_once(tmp_path, kind, language):
    folder = tmp_path / "week 3" / "café"
    assert run_grader("new", folder, "--kind", kind, "--language", language).returncode == 0
    done = run_grader("verify", folder, "--seeds", 1, "--mutate")
    assert done.returncode == 0, done.stdout
    assert done.stdout.count("mutants (100%)") == (2 if language == "both" else 1)


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "checks.py").write_text("mine")
    for target, said in ((tmp_path, "is not empty"), (tmp_path / "checks.py", "is a file")):
        done = run_grader("new", target)
        assert done.returncode == 2 and said in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_with_no_jdk_nothing_is_half_made(tmp_path):
    done = run_grader("new", tmp_path / "week", env={"PATH": "", "JAVA_HOME": ""})
    assert done.returncode == 2 and "--language python" in done.stderr
    assert not (tmp_path / "week").exists()


def test_c_has_no_class_to_start_from(tmp_path):
    done = run_grader("new", tmp_path / "lift", "--kind", "class", "--language", "c")
    assert (done.returncode, "Leave out --kind" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])

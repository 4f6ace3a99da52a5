import json
import re

import nbclient
import nbformat
import pytest

from grader.assignment.loading import bundled_slugs, load_assignment
from grader.authoring.references import solution_of
from grader.cli.main import main
from tests.release.kits import (
    DOUBLER,
    doubler_kit,
    everything_in,
    fill_in,
    release,
    write,
)
from tests.support import run_grader

MATRIX = [
    pytest.param(slug, language, marks=[] if (slug, language) == ("person", "python") else pytest.mark.full)
    for slug in bundled_slugs()
    for language in ("java", "python")
]


@pytest.mark.parametrize(("slug", "language"), MATRIX)
def test_check_needs_no_arguments_and_says_nothing_of_the_kits_own_files(tmp_path, slug, language):
    kit = fill_in(release(slug, tmp_path / "my kit", "--for", "github"), solution_of(load_assignment(slug), language))
    (kit / "notes").mkdir()
    write(kit, {".git/HEAD": "main", ".venv/pyvenv.cfg": "", "__pycache__/a.pyc": ""})
    done = run_grader("check", "--json", cwd=kit / "notes")
    result = json.loads(done.stdout)
    assert (done.returncode, result["assignment"], result["language"], result["notes"]) == (0, slug, language, [])


def test_a_kit_for_one_language_has_its_starter_and_handout_at_the_top(tmp_path):
    kit = release("person", tmp_path, "--language", "java")
    top = {path.name for path in kit.iterdir()}
    assert {"Person.java", "PersonDemo.java", "handout.md", "handout.html", "README.md", "gradewright"} <= top
    assert not list(kit.rglob("person.py"))
    assert load_assignment(str(kit)).languages == ("java",)


def test_a_printed_replay_command_works_and_so_does_the_instructors(tmp_path):
    kit = write(doubler_kit(tmp_path), {"doubler.py": "print(int(input()) ** 2)", "inner/.keep": ""})
    words = re.search(r"grader (replay .*)", run_grader("check", cwd=kit / "inner").stdout)[1].split()
    assert "We typed 4." in run_grader(*words, cwd=kit / "inner").stdout
    assert "We typed 4." in run_grader("replay", "doubler", ".", words[-1], cwd=kit).stdout


def test_a_second_release_replaces_only_what_the_first_one_wrote(tmp_path, capsys):
    kit = write(doubler_kit(tmp_path, "--for", "github"), {"mine.txt": "mine"})
    doubler_kit(tmp_path, changes={"handout.md.j2": "# Anew"})
    assert ((kit / "handout.md").read_text(), (kit / "mine.txt").read_text()) == ("# Anew\n", "mine")
    assert not (kit / ".github").exists()
    write(kit, {"doubler.py": "my work"})
    before = everything_in(kit)
    assert main(["release", str(tmp_path / "doubler"), "--out", str(kit), "--for", "gitlab"]) == 2
    assert "already holds doubler.py" in capsys.readouterr().err
    assert everything_in(kit) == before


def test_the_same_assignment_gives_the_same_kit(tmp_path):
    assert everything_in(doubler_kit(tmp_path / "a", "--notebook")) == everything_in(
        doubler_kit(tmp_path / "b", "--notebook")
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["doubler", "--out", "."], "holds the assignment itself"),
        (["doubler", "--out", "doubler/starter/python/kit"], "would become part of the assignment"),
        (["doubler", "--out", "taken/README.md"], "is a file"),
        (["doubler", "--out", "taken"], "already holds README.md"),
        (["doubler", "--out", "taken", "--for", "gradescope"], "a release did not write it"),
        (["doubler", "--out", "kit", "--language", "java"], "takes python, not java"),
        (["person", "--out", "kit", "--language", "java", "--notebook"], "only for python"),
    ],
)
def test_a_wrong_call_is_explained_and_writes_nothing(tmp_path, monkeypatch, capsys, words, message):
    write(tmp_path / "doubler", DOUBLER)
    before = everything_in(write(tmp_path, {"taken/README.md": "mine"}))
    (tmp_path / "taken/autograder.zip").write_text("mine")
    monkeypatch.chdir(tmp_path)
    assert main(["release", *words]) == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "taken/autograder.zip").read_text() == "mine"
    (tmp_path / "taken/autograder.zip").unlink()
    assert everything_in(tmp_path) == before


def test_the_starters_own_readme_is_kept(tmp_path):
    kit = doubler_kit(tmp_path, changes={"starter/python/README.md": "The author's."})
    assert (kit / "README.md").read_text() == "The author's."
    assert "grader check" in (kit / "GRADING.md").read_text()


def test_a_kit_holds_the_pictures_that_its_markdown_shows(tmp_path):
    changes = {
        "handout.md.j2": "![A](a.svg) ![B](art/b%202.svg) ![C][c] ![D](d.svg) ![E](../e.svg)\n\n[c]: c.svg\n",
        "handout/a.svg": "A",
        "art/b 2.svg": "B",
        "c.svg": "C",
        "handout/d.svg": "D",
        "starter/python/d.svg": "D",
        "e.svg": "E",
    }
    kit = doubler_kit(tmp_path, changes=changes)
    assert [(kit / path).read_text() for path in ("a.svg", "art/b 2.svg", "c.svg", "d.svg")] == ["A", "B", "C", "D"]
    assert not (tmp_path / "e.svg").exists()


def test_a_handout_without_a_template_is_read_however_it_was_saved(tmp_path):
    folder = write(tmp_path / "doubler", DOUBLER | {"handout/python.md": ""})
    (folder / "handout.md.j2").unlink()
    (folder / "handout/python.md").write_text("# Don’t guess\n", encoding="utf-8-sig")
    assert (release(folder, tmp_path / "kit") / "handout.md").read_text(encoding="utf-8") == "# Don’t guess\n"


@pytest.mark.parametrize(
    "slug", [pytest.param(slug, marks=[] if slug == "person" else pytest.mark.full) for slug in bundled_slugs()]
)
def test_a_released_notebook_validates_and_runs_in_a_kernel(tmp_path, slug):
    kit = release(slug, tmp_path / "kit", "--notebook")
    path, solution = kit / f"{slug}.ipynb", solution_of(load_assignment(slug), "python").submission.files
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    filled = nbformat.read(path, as_version=4)
    filled.cells[-2:-2] = [
        nbformat.v4.new_code_cell(f"%%writefile {file.path}\n{file.text}" if "/" in file.path else file.text)
        for file in solution
    ]
    nbformat.write(filled, path)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": str(kit)}}).execute()
    said = "".join(output.text for output in notebook.cells[-1].outputs)
    assert re.search(r"All \d+ checks passed", said), said

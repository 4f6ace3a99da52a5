import shutil

import nbformat
import pytest
from playwright.sync_api import sync_playwright

from grader.assignment.loading import load_assignment
from grader.authoring import handout
from grader.authoring.handout import handout_cells, handout_html, handout_markdown
from grader.errors import UsageError
from tests.authoring.drafts import draft, edit, write
from tests.support import run_grader, write_assignment

SOLUTION = """\
import logging, random, sys
logging.warning("starting")
print("```", random.randint(1, 10), *sys.argv[1:])
print(int(input("Number? ")) + 1)
"""
SETTINGS = '[supplied]\npython = ["api/*"]\n[[manual]]\nid = "style"\ntitle = "List<Card> | __str__"\npoints = 2.5'


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, {"starter/python/api/shape.py": '"""A shape."""\n'})
    draft(tmp_path, "assert program.output(41), 'Secret words'", SOLUTION, SETTINGS)
    return tmp_path


def rendered(folder, template):
    write(folder, {"handout.md.j2": template})
    return handout_markdown(load_assignment(str(folder)), "python")


def test_a_session_is_a_run_of_the_reference(folder):
    text = rendered(folder, '{{ session(4, first=0.65, args=["a b"], files={"in.txt": "x"}) }}')
    assert text.startswith("The file `in.txt`:\n\n```text\nx\n```\n\nWith the argument `'a b'`:\n\n````text session\n")
    assert text.endswith("starting\n``` 7 a b\nNumber?\n> 4\n5\n````\n")
    assert rendered(folder, "{{ session(4, head=0, tail=1) }}") == "```text session\n...\n5\n```\n"


def test_the_rubric_shows_titles_as_they_are_and_nothing_else_of_a_hidden_check(folder):
    edit(folder / "checks.py", "points=1", 'points=1, hidden=True, hint="Secret hint"')
    text = rendered(folder, "{{ rubric() }}\n\n{{ supplied_source('*/api/*') }}")
    assert "| Same *(hidden)* | 1 |" in text and "**3.5**" in text and "Secret" not in text
    assert '```python\n"""A shape."""\n```' in text
    assert "List&lt;Card&gt; | __str__" in handout_html(text, "T")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("{% if %}", "Expected an expression"),
        ("int[][] a = {{1, 2}, {3}};", "{% raw %}"),
        ("{{ rubrik() }}", "Did you mean rubric?"),
        ("{{ rubric }}", "rubric()"),
        ("{{ session('x') }}", "ValueError"),
        ("{{ session(1, 2) }}", "ended early"),
        ("{{ session(inputs=1) }}", "unexpected keyword"),
        ("{{ session(first=7) }}", "between 0 and 1"),
        ("{{ session(files=['gone.txt']) }}", "no file gone.txt"),
        ("{{ supplied_source('nothing') }}", "api/shape.py"),
        ("{% include 'gone.md' %}", "no file gone.md"),
        ("![A map](gone.png)", "no picture"),
    ],
)
def test_a_mistake_is_reported_with_its_line(folder, line, said):
    with pytest.raises(UsageError, match=r"handout\.md\.j2, line 3: ") as mistake:
        handout_html(rendered(folder, f"# {{{{ title }}}}\n\n{line}\nThe end\n"), "T", folder)
    assert said in str(mistake.value)


def test_an_installed_copy_falls_back_on_the_committed_handout(folder, monkeypatch):
    shutil.rmtree(folder / "reference")
    write(folder, {"handout/python.md": "Kept\n"})
    with pytest.raises(UsageError, match="no reference solution"):
        rendered(folder, "{{ session(1) }}")
    monkeypatch.setattr(handout, "bundled", lambda _: folder.parent)
    assert rendered(folder, "{{ session(1) }}") == "Kept\n"


def test_cells_are_sections_and_prices_are_no_formula():
    cells = handout_cells("# T\n\n$5 or $6, `$7`\n\n## Two\n\n```python\n# $1 or $2\n```\n")
    assert [cell.source for cell in cells] == ["# T\n\n\\$5 or \\$6, `$7`", "## Two\n\n```python\n# $1 or $2\n```"]


def test_the_command_writes_a_notebook_and_a_page_that_stands_alone(folder):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9"/>'
    template = "# {{ title }}\n\n![A line](line.svg)\n\n{{ session(4) }}\n\n{{ rubric() }}"
    write(folder, {"handout.md.j2": template, "handout/line.svg": picture})
    out = folder / "out"
    assert run_grader("handout", folder, "--out", out).returncode == 0
    nbformat.validate(nbformat.read(out / "python.ipynb", 4))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
        )
        page, requests = browser.new_page(viewport={"width": 360, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((out / "python.html").as_uri())
        assert page.locator("kbd").all_inner_texts() == ["> 4"]
        assert page.evaluate("[document.images[0].naturalWidth, document.documentElement.scrollWidth]") == [900, 360]
    assert [url for url in requests if not url.startswith("data:")] == [(out / "python.html").as_uri()]


def test_the_rubric_puts_extra_credit_after_the_total(tmp_path):
    checks = """
        @check("Needed", points=4)
        def needed(program): pass
        @check("Bonus", points=2)
        def bonus(program): pass
        """
    write_assignment(tmp_path, checks, 'main = "Game"\nextra_credit = ["bonus"]')
    rows = rendered(tmp_path, "{{ rubric() }}").splitlines()[2:]
    assert rows == ["| Needed | 4 |", "| **Total** | **4** |", "| Bonus *(extra credit)* | +2 |"]

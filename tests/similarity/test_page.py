import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.disguises import disguised
from grader.intake.submission import SourceFile
from grader.similarity import page as page_module
from grader.similarity.comparison import compare
from grader.similarity.folder import write_comparison
from grader.similarity.matches import UNMARKED, side_by_side
from tests.similarity.classes import handed_out, honest, rows, work

MARKUP = "<img src=x onerror=alert(1)></code></div> is my own idea \u202e"


@pytest.fixture(scope="module")
def comparison():
    designs = honest("high-card", "java")
    odd = SourceFile("<b>Odd.java", f'// {MARKUP}\nclass Odd {{ void a() {{ go(1, "{MARKUP}", "{"w" * 300}"); }} }}')
    copies = [work(f"copy{seed}", [*disguised(designs[0].files, seed), odd], name=f"=1+{MARKUP}") for seed in (1, 2)]
    return compare([*designs, *copies], handed_out("high-card"))


@pytest.mark.parametrize("language", ["java", "python"])
def test_each_shown_line_is_the_students_own_and_the_starter_is_not_marked(language):
    original, given = honest("casino-42", language)[0], handed_out("casino-42")
    supplied = [replace(file, path=f"given/{file.path}", text=f"{file.text}\n") for file in given.starters[language]]
    works = [work("a", [*original.files, *supplied]), work("b", [*disguised(original.files, 0), *supplied])]
    view = side_by_side(compare(works, given).pairs[0])
    assert min(view.covered) > 75
    for side, one in enumerate(works):
        texts = {file.path: file.text.split("\n") for file in one.files}
        for excerpt in (match[side] for match in view.matches):
            assert not excerpt.path.startswith("given/")
            assert any(mark != UNMARKED for line in excerpt.lines for mark, _ in line.pieces)
            for line in (line for line in excerpt.lines if line.number):
                assert "".join(text for _, text in line.pieces) == texts[excerpt.path][int(line.number) - 1]


def test_the_page_in_a_browser(comparison, tmp_path, monkeypatch):
    monkeypatch.setattr(page_module, "MOST_SIDE_BY_SIDE", 2)
    alike = write_comparison(comparison, tmp_path)
    assert "plagiar" not in (tmp_path / "index.html").read_text(encoding="utf-8").lower()
    assert next(row for row in rows(tmp_path) if row["first"] == "copy1")["first_name"].startswith("'=1+")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "This test needs chromium on PATH."
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path).new_page(viewport={"width": 375, "height": 700})
        page.goto((tmp_path / "index.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0
        assert page.locator("img").count() == 0
        assert "<img src=x" in page.locator(".traces").first.inner_text()
        assert page.locator("#clusters li").inner_text().startswith("3 submissions")
        assert len(alike.pairs) == 3
        targets = [f"#{pair.anchor}" for pair in alike.pairs]
        targets += page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
        assert {page.locator(target).count() for target in targets} == {1}
        page.set_viewport_size({"width": 768, "height": 700})
        left, right = (one.bounding_box() for one in page.locator(".match").first.locator("> div").all())
        assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]

import re

from grader.kit.references import solution_of
from tests.support import ROOT, grade, write_assignment

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_its_check_passes_a_right_answer_and_fails_a_wrong_one(bundled_engine, tmp_path):
    assignment = write_assignment(tmp_path, README.split("```python\n")[1].split("```")[0], 'classes = ["Person"]')
    files = {
        file.path: file.text for file in solution_of(bundled_engine("person").assignment, "python").submission.files
    }
    assert grade(assignment, files).score == 10
    assert grade(assignment, {path: text.replace("+= 1", "+= 2") for path, text in files.items()}).score == 0


def test_every_link_in_the_manual_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"

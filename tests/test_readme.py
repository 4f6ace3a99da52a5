import re

from tests.support import ROOT, edited_solution, grade, write_assignment

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_its_check_passes_a_right_answer_and_fails_a_wrong_one(tmp_path):
    assignment = write_assignment(tmp_path, README.split("```python\n")[1].split("```")[0], 'classes = ["Person"]')
    assert grade(assignment, edited_solution("person", "python")).score == 10
    assert grade(assignment, edited_solution("person", "python", ("+= 1", "+= 2"))).score == 0


def test_every_link_in_the_manual_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
                assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings], (
                    f"{page}: {anchor}"
                )

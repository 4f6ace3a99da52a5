"""Grades two made-up classes, to show what an instructor gets: python -m benchmarks.demo FOLDER"""

import re
import shlex
import shutil
import sys
from pathlib import Path

from benchmarks.classes import write_class
from grader.assignment.loading import load_assignment
from grader.authoring.references import references_of
from grader.cli.main import main
from grader.errors import UsageError
from grader.languages.registry import LANGUAGES
from grader.sandbox.isolation import NO_ISOLATION, choose_isolation

SLUG = "random-guess-game"
SLUG_TO_MARK = "high-card"
NAMES = ("Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jun", "Kit", "Lea")
DESIGN_NOTE = """A made-up design note, by {name}.

A Card has a suit and a face. The deck deals cards, and each player holds a hand of them.
The engine keeps the players, knows whose turn it is, and scores each round. Only the main program prints.
"""


def demo(folder: Path) -> int:
    languages = []
    for language in (LANGUAGES[name] for name in load_assignment(SLUG).languages):
        try:
            language.version()
            languages.append(language.name)
        except UsageError as missing:
            print(f"Leaving out the {language.title} submissions. {missing}")
    submissions, results, to_mark, marking = (
        folder / name for name in ("submissions", "results", "to-mark", "marking")
    )
    for stale in (submissions, results, to_mark, marking):
        shutil.rmtree(stale, ignore_errors=True)
    _write_games(submissions, languages)
    write_class_to_mark(to_mark, languages)
    # These programs are our own, so a machine with no isolation may run them.
    trusting = ["--no-sandbox"] if choose_isolation(required=False) == NO_ISOLATION else []
    for slug, source, out in ((SLUG, submissions, results), (SLUG_TO_MARK, to_mark, marking)):
        if code := main(["grade", slug, str(source), "--out", str(out), *trusting]):
            return code
        print()
    print(f"Open {(results / 'index.html').resolve()}")
    command = [str(Path(sys.executable).with_name("grader")), "review", str(marking.resolve())]
    print(f"To mark the second class at the desk, run: {shlex.join(command)}")
    return 0


def _write_games(submissions: Path, languages: list[str]) -> None:
    write_class(submissions, SLUG, languages, 30)
    (submissions / "sample31").mkdir()
    (submissions / "sample31" / "screenshot.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    first = min(path for path in (submissions / "sample01").rglob("*") if path.is_file())
    (submissions / "sample32").mkdir()
    text = first.read_text(encoding="utf-8").replace('"Too High!', "“Too High!", 1)
    (submissions / "sample32" / first.name).write_text(text, encoding="utf-8")


def write_class_to_mark(folder: Path, languages: list[str]) -> None:
    """Each has a design note. Some share a mistake, one lacks a semicolon or a colon, and one has not begun."""
    assignment = load_assignment(SLUG_TO_MARK)
    references = [one for language in languages for one in references_of(assignment, language)]
    correct, faulty = ([one for one in references if (one.kind == "faulty") == wanted] for wanted in (False, True))
    common, rare = faulty[len(faulty) // 3], faulty[0]
    chosen = [common, correct[0], correct[1], common, rare, correct[-1], common, correct[2], rare, common, correct[-2]]
    works = [{file.path: file.text for file in one.submission.files} for one in chosen]
    works.append({file.path: file.text for file in assignment.starters[languages[0]]})
    longest = max(works[1], key=lambda path: len(works[1][path]))
    works[1][longest] = re.sub(r"(?m)(?<=\))[;:]$", "", works[1][longest], count=1)
    for first_name, work in zip(NAMES, works, strict=True):
        name = f"{first_name} Sample"
        for path, text in {**work, "design-note.txt": DESIGN_NOTE.format(name=name)}.items():
            (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / path).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    sys.exit(demo(Path(sys.argv[1])))

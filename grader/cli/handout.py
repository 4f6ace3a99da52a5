"""`grader handout`: writes an assignment's handout."""

import argparse
from pathlib import Path

from grader.assignment.loading import load_assignment
from grader.authoring.handout import FOLDER, handout_html, handout_markdown, handout_notebook, is_installed_copy


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="a bundled slug or an assignment's folder")
    parser.add_argument("--language", help="render for this language alone (default: each of the assignment's)")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write here (default: handout/ in the assignment)")


def run(arguments: argparse.Namespace) -> int:
    assignment = load_assignment(arguments.assignment)
    out: Path = arguments.out or (Path(FOLDER) if is_installed_copy(assignment) else assignment.folder / FOLDER)
    texts = {}
    for language in assignment.chosen_languages(arguments.language):
        markdown = texts[f"{language}.md"] = handout_markdown(assignment, language)
        texts[f"{language}.html"] = handout_html(markdown, assignment.title, assignment.folder)
        texts[f"{language}.ipynb"] = handout_notebook(markdown)
    out.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (out / name).write_text(text, encoding="utf-8", newline="\n")
        print(f"Wrote {out / name}")
    return 0

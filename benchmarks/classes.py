"""Made-up classes, drawn from an assignment's references."""

import random
from pathlib import Path

from grader.assignment.loading import load_assignment
from grader.authoring.references import Reference, references_of

CORRECT_SHARE = 0.7
COMMENT = {"java": "//", "python": "#", "c": "//"}


def write_class(folder: Path, slug: str, languages: list[str], size: int) -> Path:
    """Seven in ten are correct, in every idiom that the references have. No two submissions are the same text."""
    assignment, draw = load_assignment(slug), random.Random(0)
    references = [one for language in languages for one in references_of(assignment, language)]
    # A grader that really sleeps, or waits for a timeout, would spend the whole benchmark on these.
    references = [one for one in references if not _makes_a_peer_wait(one)]
    correct, faulty = ([one for one in references if (one.kind == "faulty") == wanted] for wanted in (False, True))
    draw.shuffle(correct)
    draw.shuffle(faulty)
    count = round(size * CORRECT_SHARE)
    chosen = [correct[index % len(correct)] for index in range(count)]
    chosen += [faulty[index % len(faulty)] for index in range(size - count)]
    draw.shuffle(chosen)
    for number, reference in enumerate(chosen, 1):
        student = f"sample{number:0{len(str(size))}}"
        for file in reference.submission.files:
            path = folder / student / file.path
            path.parent.mkdir(parents=True, exist_ok=True)
            signature = f"{COMMENT[reference.language]} Made up for {student}.\n"
            is_supplied = file in assignment.supplied[reference.language]
            path.write_text(file.text + signature * (not is_supplied), encoding="utf-8")
    return folder


def _makes_a_peer_wait(reference: Reference) -> bool:
    return any(words in reference.name for words in ("for-ever", "never-returns", "-pause"))

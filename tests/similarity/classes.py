"""Made-up classes, from the references."""

import csv
import functools

from grader.assignment.loading import load_assignment
from grader.authoring.references import references_of
from grader.intake.submission import SourceFile
from grader.similarity.compared_work import Work
from grader.similarity.sources import handed_out_with


def work(student, files, **more):
    files = [SourceFile(*file) for file in files.items()] if isinstance(files, dict) else files
    return Work(student, tuple(files), members=(student,), **more)


@functools.cache
def handed_out(slug):
    return handed_out_with(load_assignment(slug))


@functools.cache
def honest(slug, language):
    """Each design by itself, the model answer first."""
    references = references_of(load_assignment(slug), language)
    return tuple(work(one.name, one.submission.files) for one in references if one.kind != "faulty")


def ids(pair):
    return {pair.first.work.id, pair.second.work.id}


def pair_of(comparison, *students):
    return next(pair for pair in comparison.pairs if ids(pair) == set(students))


def write(folder, works):
    for one in works:
        for file in one.files:
            (folder / one.id / file.path).parent.mkdir(parents=True, exist_ok=True)
            (folder / one.id / file.path).write_text(file.text, encoding="utf-8")
    return folder


def rows(out):
    with (out / "pairs.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))

"""A correct reference gets full marks however it is harmlessly rewritten. REWRITE_SEED chooses other rewrites."""

import os
from functools import cache
from random import Random

import pytest

from grader.assignment.loading import bundled_slugs, load_assignment
from grader.authoring.references import references_of
from grader.intake.files.reading import read_submission
from grader.languages.registry import suffixes
from tests.authoring.drafts import write
from tests.bundled.marks import for_each_reference
from tests.bundled.rewrites import Rewriter

SEED = os.environ.get("REWRITE_SEED", "0")
LANGUAGES = ("java", "python")
REWRITES = (
    *("import_styles", "renamed_locals", "reordered_methods", "comments_and_layout"),
    *("reformatted_supplied_files", "unused_namesakes", "wrapper_folder"),
)


def correct_references(assignment, language):
    return [one for one in references_of(assignment, language) if one.kind != "faulty"]


def rewritten(assignment, reference, rewrites):
    supplied = {file.text for file in assignment.supplied[reference.language]}
    rewriter = Rewriter(reference.language, supplied, Random(f"{SEED} {reference} {rewrites}"))
    files = {file.path: file.text for file in reference.submission.files}
    for name in rewrites:
        files = getattr(rewriter, name)(files)
    return files


@cache
def flags_of(engine, language, name):
    (reference,) = [one for one in correct_references(engine.assignment, language) if one.name == name]
    return engine.grade(reference.submission).flag_kinds


def losses(engine, reference, rewrites, folder):
    """What the rewritten work lost or was wrongly accused of, with the folder in which it can be read."""
    write(folder, rewritten(engine.assignment, reference, rewrites))
    result = engine.grade(read_submission(folder, suffixes([reference.language])))
    found = [f"{check.id}: {check.message}" for check in result.checks if check.status != "passed"]
    if kinds := set(result.flag_kinds) - {"choice_of_files"}:
        found += kinds.difference(flags_of(engine, reference.language, reference.name))
    return [] if result.score == result.max_score and not found else [f"{folder}: {result.message}", *found[:2]]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("rewrite", REWRITES)
def test_each_rewrite_changes_something(language, rewrite):
    assignment = load_assignment("casino-42")
    model = correct_references(assignment, language)[0]
    assert rewritten(assignment, model, [rewrite]) != rewritten(assignment, model, [])


@pytest.mark.sample
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("slug", bundled_slugs())
def test_one_reference_under_all_rewrites_at_once(bundled_engine, slug, language, tmp_path):
    engine = bundled_engine(slug)
    reference = Random(f"{SEED} {slug} {language}").choice(correct_references(engine.assignment, language))
    assert losses(engine, reference, REWRITES, tmp_path / reference.name) == []


@pytest.mark.full
@for_each_reference(lambda reference: reference.kind != "faulty")
def test_every_reference_under_every_rewrite(bundled_engine, slug, reference, tmp_path):
    """A rewrite that finds nothing to change leaves the reference itself, which test_references.py grades."""
    engine, found = bundled_engine(slug), []
    for label, rewrites in [*((name, (name,)) for name in REWRITES), ("at_once", REWRITES)]:
        if rewritten(engine.assignment, reference, rewrites) != rewritten(engine.assignment, reference, ()):
            found += losses(engine, reference, rewrites, tmp_path / label)
    assert found == []

import json
from dataclasses import replace

import pytest

from benchmarks.disguises import disguised
from grader.intake.submission import SourceFile
from grader.similarity import sentences
from grader.similarity.clusters import clusters
from grader.similarity.compared_work import HandedOut
from grader.similarity.comparison import CLOSEST_KEPT, compare
from grader.similarity.profiles import MOST_CHARACTERS
from tests.similarity.classes import handed_out, honest, ids, pair_of, work

SLUGS = ["random-guess-game", "person", "high-card", "casino-42"]
CARDS = handed_out("high-card")


@pytest.mark.parametrize("language", ["java", "python"])
@pytest.mark.parametrize("slug", SLUGS)
def test_disguised_copies_rank_above_all_honest_pairs(slug, language):
    designs = honest(slug, language)
    copies = [work(f"{one.id}-copy", disguised(one.files, seed)) for seed, one in enumerate(designs[:3])]
    comparison = compare([*designs, *copies], handed_out(slug))
    copied = {frozenset({one.id, f"{one.id}-copy"}) for one in designs[:3]}
    assert {frozenset(ids(pair)) for pair in comparison.pairs[:3]} == copied
    named = {frozenset(ids(pair)) for pair in comparison.standing_out}
    assert named == copied if slug in ("high-card", "casino-42") else named <= copied


@pytest.mark.parametrize("slug", SLUGS)
def test_the_references_raise_no_alarm(slug):
    works = [replace(one, id=f"{name}-{one.id}") for name in ("java", "python") for one in honest(slug, name)]
    comparison = compare(works, handed_out(slug))
    assert comparison.pairs
    assert comparison.standing_out == []
    assert ("too small to tell" in sentences.summary(comparison)) == (slug in ("random-guess-game", "person"))


def test_a_notebook_is_compared_with_a_module():
    designs = honest("high-card", "python")
    sources = ["%pip install nothing", *(file.text for file in disguised(designs[0].files, 1))]
    cells = [{"cell_type": "code", "source": source, "metadata": {}, "outputs": []} for source in sources]
    notebook = work("notebook", {"work.ipynb": json.dumps({"cells": cells, "nbformat": 4, "metadata": {}})})
    assert [ids(pair) for pair in compare([*designs, notebook], CARDS).standing_out] == [{"solution", "notebook"}]


@pytest.mark.parametrize("language", ["java", "python"])
def test_the_starter_counts_for_nothing(language):
    given = handed_out("casino-42")
    starter = [replace(file, text=f"\n{file.text}".replace("    ", "  ")) for file in given.starters[language]]
    works = [work("ada", starter), work("ben", starter), *honest("casino-42", language)[:2]]
    comparison = compare(works, given)
    assert [one.id for one in comparison.left_out] == ["ada", "ben"]
    assert pair_of(compare(works, HandedOut()), "ada", "ben").score == 1


def test_what_most_of_the_class_has_counts_for_little():
    common, rare, *others = honest("high-card", "java")
    crowd = [work(f"crowd{number}", disguised(common.files, number)) for number in range(16)]
    comparison = compare([*crowd, rare, work("copy", disguised(rare.files, 99)), *others], CARDS)
    assert [ids(pair) for pair in comparison.standing_out] == [{rare.id, "copy"}]
    assert comparison.pairs[1].score < 0.6 * comparison.pairs[0].score
    assert any("most of their code in common" in note for note in sentences.cautions(comparison))


def test_a_ring_that_is_most_of_a_handful_is_named():
    original, *others = honest("high-card", "java")
    ring = [original, *(work(f"copy{seed}", disguised(original.files, seed)) for seed in range(4))]
    (cluster,) = clusters(compare([*ring, *others[:2]], CARDS).standing_out)
    assert {one.id for one in cluster.works} == {one.id for one in ring}


def test_the_same_files_are_named_even_in_a_small_assignment():
    designs = honest("random-guess-game", "python")
    renamed = [replace(file, path="mine.py") for file in designs[0].files]
    (pair,) = compare([*designs, work("twin", renamed)], handed_out("random-guess-game")).standing_out
    assert (ids(pair), pair.score) == ({"solution", "twin"}, 1)
    assert sentences.reason(pair, 100) == "They handed in the very same files."


def test_the_same_files_from_a_crowd_are_said_once_and_no_table_is_kept():
    designs = honest("random-guess-game", "python")
    crowd = [work(f"crowd{number:02}", designs[0].files) for number in range(60)]
    comparison = compare([*crowd, *designs[1:]], handed_out("random-guess-game"))
    assert comparison.standing_out == []
    assert any(note.startswith("60 handed in the very same files") for note in sentences.cautions(comparison))
    assert len(comparison.pairs) <= CLOSEST_KEPT * (len(crowd) + len(designs))
    assert not comparison.cohorts[0].scores


def test_copies_of_one_source_make_a_cluster():
    designs = honest("high-card", "java")
    copies = [work(f"copy{number}", disguised(designs[number // 2].files, number)) for number in range(3)]
    found = clusters(compare([*designs, *copies], CARDS).standing_out)
    assert [{one.id for one in cluster.works} for cluster in found] == [
        {"solution", "copy0", "copy1"},
        {designs[1].id, "copy2"},
    ]


def test_a_second_starter_does_not_decide_the_language():
    kit = handed_out("casino-42").starters["java"]
    designs = honest("random-guess-game", "python")
    comparison = compare([replace(one, files=one.files + kit) for one in designs], HandedOut())
    assert [cohort.language for cohort in comparison.cohorts] == ["python"]


def test_the_order_of_the_class_changes_nothing():
    works = honest("person", "java")
    forwards, backwards = (compare(order, HandedOut()).pairs for order in (works, works[::-1]))
    assert [(ids(pair), pair.score) for pair in forwards] == [(ids(pair), pair.score) for pair in backwards]


def test_code_past_the_limit_is_left_out_and_said():
    first, second = honest("person", "python")[:2]
    library = [SourceFile(f"lib/{number}.py", f"x = '{str(number) * (MOST_CHARACTERS // 2)}'") for number in range(4)]
    comparison = compare([replace(first, files=(*library, *first.files)), second], HandedOut())
    assert any("up to the limit" in note and "solution" in note for note in sentences.cautions(comparison))
    assert comparison.pairs[0].score > 0


def test_several_processes_give_what_one_does():
    designs = honest("random-guess-game", "python")
    works = [work(f"s{number}", disguised(designs[number % len(designs)].files, number)) for number in range(110)]
    alone, together = (compare(works, HandedOut(), jobs=jobs).pairs for jobs in (1, 2))
    assert [(ids(pair), pair.score) for pair in alone] == [(ids(pair), pair.score) for pair in together]

import re
import shutil
from itertools import combinations

import pytest

from benchmarks.disguises import disguised
from grader.cli.main import main
from tests.similarity.classes import honest, rows, work, write
from tests.support import run_grader

DESIGNS = honest("high-card", "java")
COPY = work("copy", disguised(DESIGNS[0].files, 0))


@pytest.fixture
def similar(tmp_path, capsys):
    def run(source, *options):
        code = main(["similar", str(source), "--out", str(tmp_path / "out"), *map(str, options)])
        return code, "".join(capsys.readouterr())

    return run


def named(out):
    return [(row["first"], row["second"]) for row in rows(out) if row["stands_out"] == "yes"]


def test_a_zip_gives_the_same_files_in_every_process(tmp_path):
    source = shutil.make_archive(tmp_path / "class", "zip", write(tmp_path / "class", [*DESIGNS, COPY]))
    for seed in "12":
        done = run_grader("similar", source, "--out", tmp_path / seed, env={"PYTHONHASHSEED": seed})
        assert done.returncode == 0, done.stderr
        assert re.search(r"1 pair is unusually alike for this class.\n  copy and solution: 9\d% of their", done.stdout)
    assert list(rows(tmp_path / "1")[0])[:3] == ["first", "second", "score"]
    for name in ("index.html", "pairs.csv"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


def test_all_pairs_lists_each_pair_once(similar, tmp_path):
    works = [*honest("random-guess-game", "java"), work("python", honest("person", "python")[0].files)]
    works.append(work("empty", {"Main.java": "// To do."}))
    source = write(tmp_path / "class", works)
    similar(source)
    closest = rows(tmp_path / "out")
    similar(source, "--all-pairs")
    every = rows(tmp_path / "out")
    assert sorted(sorted((row["first"], row["second"])) for row in every) == sorted(
        sorted((one.id, other.id)) for one, other in combinations(works, 2)
    )
    scores = [float(row["score"]) for row in every]
    assert scores == sorted(scores, reverse=True) and scores[-1] == 0 and scores[0] <= 1
    assert all(row in every for row in closest) and len(closest) < len(every)


def test_earlier_work_is_compared_with_the_class_only(similar, tmp_path):
    source = write(tmp_path / "class", [COPY, *DESIGNS[2:]])
    past = write(tmp_path / "spring", [DESIGNS[0], DESIGNS[1], work("twin", DESIGNS[1].files)])
    assert similar(source, "--earlier", past, "--assignment", "high-card", "--all-pairs")[0] == 0
    assert named(tmp_path / "out") == [("copy", "spring/solution")]
    assert not any("/" in row["first"] for row in rows(tmp_path / "out"))


@pytest.mark.parametrize(
    ("slug", "language"), [("high-card", "java"), ("high-card", "python"), ("casino-42", "python")]
)
def test_one_public_solution_is_taken_whole(similar, tmp_path, slug, language):
    designs = honest(slug, language)
    source = write(tmp_path / "class", [work("copy", disguised(designs[0].files, 0)), *designs[1:]])
    similar(source, "--earlier", write(tmp_path / "web", designs[:1]) / "solution", "--assignment", slug)
    ((first, second),) = named(tmp_path / "out")
    assert first == "copy" and "solution" in second
    assert len({row["second"] for row in rows(tmp_path / "out") if "/" in row["second"]}) == 1


def test_a_bundled_starter_is_recognised(similar, tmp_path):
    _, said = similar(write(tmp_path / "class", honest("casino-42", "java")))
    assert "the starter of casino-42" in said and "No pair is unusually alike" in said


def test_any_two_can_be_asked_for(similar, tmp_path):
    source = write(tmp_path / "class", DESIGNS)
    assert similar(source, "--pair", "solution", DESIGNS[1].id)[0] == 0
    assert "The pairs that you asked for" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    code, said = similar(source, "--pair", "solution", "nobody")
    assert code == 2 and "solution and nobody are not two submissions" in said


def test_a_class_of_one_has_nothing_to_compare(similar, tmp_path):
    code, said = similar(write(tmp_path / "class", DESIGNS[:1]))
    assert code == 0 and "There are no two submissions" in said
    assert rows(tmp_path / "out") == []


def test_wrong_calls_name_their_cause_and_lose_nothing(similar, tmp_path):
    source = write(tmp_path / "class", DESIGNS[:2])
    for call, cause in [
        ([tmp_path / "absent"], "There is no file or folder"),
        ([source, "--earlier", tmp_path / "absent"], "There is no file or folder"),
        ([source, "--earlier", source], "is the class itself"),
        ([source, "--assignment", "high-cards"], "Did you mean high-card?"),
    ]:
        code, said = similar(*call)
        assert code == 2 and cause in said and not (tmp_path / "out").exists()
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "index.html").write_text("A dashboard")
    code, said = similar(source)
    assert code == 2 and "is in the way" in said
    assert (tmp_path / "out" / "index.html").read_text() == "A dashboard"


@pytest.mark.parametrize("table", ["group,student\nA,solution\nA,copy\nA,absent\n", "Members\ncopy; solution\n"])
def test_partners_who_both_hand_in_are_not_paired_but_an_outsider_is(similar, tmp_path, table):
    source = write(tmp_path / "class", [*DESIGNS, COPY, work("outsider", disguised(DESIGNS[0].files, 1))])
    (tmp_path / "groups.csv").write_text(table)
    _, said = similar(source, "--groups", tmp_path / "groups.csv", "--all-pairs")
    assert "1 pair is unusually alike" in said and "copy and solution) and outsider" in said
    assert not any({row["first"], row["second"]} == {"copy", "solution"} for row in rows(tmp_path / "out"))

import json
import shutil

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.recording import outdated_recordings, save_recordings
from grader.authoring.references import solution_of
from grader.grading.engine import Engine, Options
from grader.sandbox.isolation import NO_ISOLATION
from tests.authoring.drafts import draft, recorded, verdict
from tests.support import ROOT

RELEASED = ROOT / "tests/released"


@pytest.mark.parametrize("sample", ["0.1.1/stats", "0.2.0/stats", "0.2.0/values"])
def test_a_released_recording_gives_its_model_answers_full_marks(sample):
    assignment = load_assignment(str(RELEASED / sample))
    with Engine(assignment, Options()) as engine:
        results = [engine.grade(solution_of(assignment, name).submission) for name in assignment.languages]
    assert [result.score for result in results] == [assignment.max_score] * 2


def test_format_1_knew_no_tuples_and_no_tiny_numbers(tmp_path):
    solution = "def f(pair): return {(1, 2): (3e-10, [4])}"
    recorded(draft(tmp_path, 'program.returns_as_reference("Main", "f", (1, 2))', solution))
    path = tmp_path / "data/recorded/same.json"
    file = json.loads(path.read_text()) | {"format": 1}
    [one] = file["languages"]["python"]["cases"]
    one["case"]["arguments"], one["answer"] = [[1, 2]], {"value": {"pairs": [[[1, 2], [3e-10, [4]]]]}}
    path.write_text(json.dumps(file))
    assignment = load_assignment(str(tmp_path))
    works = [solution, "def f(pair): return {pair: [0, (4,)]}", solution.replace("3e-10", "1e-8")]
    assert [verdict(assignment, work).status for work in works] == ["passed", "passed", "failed"]


def test_format_1_holds_for_a_language_that_is_not_recorded_again(tmp_path):
    folder = str(shutil.copytree(RELEASED / "0.1.1/stats", tmp_path / "stats"))
    before = load_assignment(folder)
    save_recordings(outdated_recordings(before, ["python"], NO_ISOLATION))
    after = load_assignment(folder)
    assert after.recordings["java"].answers == before.recordings["java"].answers
    assert after.recordings["python"].answers != before.recordings["python"].answers

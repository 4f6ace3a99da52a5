import json
import shutil

import pytest

from grader.classroom.folder import ResultsFolder
from grader.classroom.graded_class import read_graded
from grader.classroom.markbook import Markbook
from tests.intake.samples import write
from tests.released.test_stored_formats import TOTALS_OF_0_2_0, copy_of
from tests.support import run_grader

TOTALS = {"0.1.1": {"ada": 11.5, "bo": 11, "cy": 7, "di": 0}, "0.2.0": TOTALS_OF_0_2_0}


def exported(folder):
    return {one.result.student: one.result.marking.total for one in read_graded(folder / "results").students}


@pytest.mark.parametrize("release", TOTALS)
def test_totals_stay_with_no_download_to_read_the_work_and_its_times_from(tmp_path, release):
    folder = copy_of(release, tmp_path)
    Markbook(folder / "results").settle()
    assert exported(folder) == TOTALS[release]
    shutil.rmtree(folder / "class")
    write(folder, {"class/newcomer/notes.txt": "Soon."})
    assert run_grader("grade", "stats", "class", "--out", "results", "--jobs", 1, cwd=folder).returncode == 0
    assert exported(folder) == TOTALS[release] | {"newcomer": 0}
    assert not any("marked_on_older_work" in one.result.flag_kinds for one in read_graded(folder / "results").students)


def test_the_options_of_the_last_run_become_the_remembered_ones(tmp_path):
    folder = ResultsFolder(copy_of("0.2.0", tmp_path) / "results")
    state = json.loads(folder.class_state_file.read_bytes()) | {"attempt": "best"}
    for line in state["lines"]:
        line["key"] |= {"seed": 7, "language": "java"}
    folder.class_state_file.write_text(json.dumps(state))
    upgraded = folder.class_state()
    assert (upgraded.attempt, upgraded.seed, upgraded.language) == ("best", 7, "java")

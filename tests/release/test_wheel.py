"""A kit's wheel asks only for what its languages need."""

import io
import zipfile

import pytest

from grader.release import contents, wheel


@pytest.mark.parametrize(("languages", "needs_c"), [(["java", "python"], False), (["c"], True), (["perl"], False)])
def test_the_parsers_of_c_are_only_for_its_own_kits(languages, needs_c, monkeypatch):
    required = ["msgspec>=0.19", "tree-sitter-c>=0.24", "tree-sitter-cpp>=0.23", "rich>=13"]
    monkeypatch.setattr(wheel.metadata.PathDistribution, "requires", required)
    with zipfile.ZipFile(io.BytesIO(contents._wheel(languages))) as archive:
        text = archive.read(next(name for name in archive.namelist() if name.endswith("METADATA"))).decode()
    assert [one in text for one in required] == [True, needs_c, needs_c, False]

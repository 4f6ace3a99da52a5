"""The host reads and writes JSON without the `json` package, and must agree with it."""

import json

from hypothesis import given
from hypothesis import strategies as st

from grader.languages.python.host.gradewright_host import wire

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters())
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=10)


@given(VALUES)
def test_it_agrees_with_the_json_package(value):
    text = json.dumps(value, separators=(",", ":"))
    assert wire.ascii_json(value) == text
    assert wire._encode(value) == json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    assert repr(wire._decode(text, 0)[0]) == repr(json.loads(text))

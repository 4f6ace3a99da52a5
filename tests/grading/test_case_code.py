import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.api.case_choices import Plan
from grader.errors import UsageError
from grader.grading.case_code import CaseCode, parse_case

numbers = st.integers(0, 5000)
keys = st.lists(numbers, min_size=1, max_size=5).map(tuple)
plans = st.builds(Plan, st.dictionaries(keys, keys, max_size=3), st.dictionaries(keys, numbers, max_size=3))


@settings(derandomize=True, deadline=None)
@given(st.integers(), plans)
def test_a_case_survives_being_written_down(seed, plan):
    case = CaseCode("a-check", seed, plan)
    assert parse_case(str(case)) == case
    with pytest.raises(UsageError, match="Copy it again"):
        parse_case(str(case)[:-1])

from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.similarity.overlap import Overlap, rarity


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sets(st.sampled_from([-(2**63), -(2**62), *range(-5, 9), 2**62, 2**63 - 1]), min_size=0, max_size=15),
        min_size=1,
        max_size=20,
    )
)
def test_each_row_is_the_plain_sum_over_what_is_shared(sets):
    holders = Counter(feature for own in sets for feature in own)
    with patch("grader.similarity.overlap._FEATURES_AT_ONCE", 20):
        overlap = Overlap([sorted(own) for own in sets])

    def weight(features):
        return pytest.approx(sum(rarity(holders[feature], len(sets)) for feature in features), abs=0.04)

    for one, own in enumerate(sets):
        assert overlap.weights[one] == weight(own)
        for other, shared in enumerate(overlap.row(one)):
            assert other == one or shared == weight(own & sets[other])

import pytest

from cart import shipping, total


@pytest.mark.parametrize("prices, expected", [([], 0), ([1, 2], 3)])
def test_total(prices, expected):
    assert total(prices) == expected


def test_small_order():
    assert shipping(100) == 499


def test_large_order():
    assert shipping(5000) == 0

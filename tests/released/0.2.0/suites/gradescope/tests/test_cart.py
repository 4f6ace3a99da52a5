import unittest

from gradescope_utils.autograder_utils.decorators import visibility, weight

from cart import shipping, total


class TestCart(unittest.TestCase):
    @weight(3)
    def test_total(self):
        """The prices are added"""
        self.assertEqual(total([1, 2]), 3)

    @weight(1.5)
    @visibility("hidden")
    def test_large_order(self):
        self.assertEqual(shipping(5000), 0)

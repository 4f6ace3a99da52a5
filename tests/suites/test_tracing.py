"""A failed test points at the student's line, and its steps hold nothing of the test."""

import pytest

from tests.suites.courses import adopted, edited, grading

PYTHON = {"shop.py": 'def price(n):\n    return n * 2\n\ndef bill(n):\n    print("Bill")\n    print(price(n))\n'}
PYTEST = {
    "test_shop.py": """
        import shop
        class Order(int):
            def __init__(self, n):
                self.answer = "SECRET"
        def test_price():
            assert shop.price(Order(3)) == 6
        def test_bill(capsys):
            shop.bill(4)
            assert capsys.readouterr().out == "Bill\\n8\\n"
    """
}
JAVA = {
    "Shop.java": """\
        public class Shop { static int price(int n) {
            return n * 2;
        }
        static void bill(int n) {
            System.out.println("Bill");
            System.out.println(price(n));
        } }
    """
}
JUNIT = {
    "ShopTest.java": """
        import static org.junit.Assert.*;
        public class ShopTest {
            @org.junit.Test public void price() {
                String answer = "SECRET";
                assertEquals(6, Shop.price(3));
            }
            @org.junit.Test(timeout = 20000) public void bill() {
                java.io.ByteArrayOutputStream out = new java.io.ByteArrayOutputStream();
                System.setOut(new java.io.PrintStream(out));
                Shop.bill(4);
                assertEquals("Bill\\n8\\n", out.toString());
            }
        }
    """
}


UNITTEST = {
    "test_shop.py": """
        import contextlib, io, shop, unittest
        class ShopTest(unittest.TestCase):
            def test_a_price(self):
                self.assertEqual(shop.price(3), 6)
            def test_bill(self):
                with contextlib.redirect_stdout(io.StringIO()) as out:
                    shop.bill(4)
                self.assertEqual(out.getvalue(), "Bill\\n8\\n")
    """
}
JUNIT_5 = edited(
    JUNIT,
    ("org.junit.Assert", "org.junit.jupiter.api.Assertions"),
    ("(timeout = 20000)", ""),
    ("org.junit.Test", "org.junit.jupiter.api.Test"),
)


@pytest.mark.parametrize(
    ("tests", "solution"),
    [
        pytest.param(PYTEST, PYTHON, id="pytest"),
        pytest.param(JUNIT, JAVA, id="junit-4"),
        pytest.param(UNITTEST, PYTHON, id="unittest", marks=pytest.mark.full),
        pytest.param(JUNIT_5, JAVA, id="junit-5", marks=pytest.mark.full),
    ],
)
def test_each_failed_test_has_its_line_and_its_steps(tmp_path, tests, solution):
    with grading(adopted(tmp_path, tests, solution)) as grade:
        price, bill = grade(edited(solution, ("n * 2", "n + 2"))).checks
    assert [(one.line, one.message) for one in price.findings] == [(2, "price returned 5 here")]
    assert [(one.line, one.message) for one in bill.findings] == [(6, '"6" was printed here')]
    assert [(step.line, step.printed) for step in bill.steps[:4]] == [(5, "Bill\n"), (6, ""), (2, ""), (6, "6\n")]
    assert {step.path for step in (*price.steps, *bill.steps)} == set(solution)
    assert "SECRET" not in repr(price.steps)

"""JUnit 5 and 4, with AssertJ and Hamcrest, held to JUnit's own console launcher."""

import os
import re
import subprocess
from collections import Counter

import pytest

from grader.cli.main import main
from tests.release.kits import everything_in, release, write
from tests.suites.courses import adopted, edited, grading, lost, reported, with_seconds

TILL = {
    "shop/Till.java": """
        package shop;

        public class Till {
            private int total;

            public void add(int price) {
                if (price < 0) {
                    throw new IllegalArgumentException("negative");
                }
                total += price;
            }

            public int total() {
                return total;
            }

            public String receipt() {
                return "Total: " + total;
            }

            public int change(int paid) {
                return paid - total;
            }

            public String currency() {
                return "EUR";
            }
        }
    """
}
TESTS = {
    "shop/TillTest.java": """
        package shop;

        import static org.assertj.core.api.Assertions.assertThat;
        import static org.junit.jupiter.api.Assertions.*;
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.ParameterizedTest;
        import org.junit.jupiter.params.provider.ValueSource;

        class TillTest {
            Till till = new Till();

            @Test @DisplayName("A new till is empty")
            void empty() {
                assertEquals(0, till.total());
            }

            @ParameterizedTest @ValueSource(ints = {0, 5, 70})
            void adds(int price) {
                till.add(price);
                assertThat(till.total()).isEqualTo(price);
            }

            @Test @Disabled("Remove to run")
            void refuses() {
                assertThrows(IllegalArgumentException.class, () -> till.add(-1));
            }

            @Test
            void currency() {
                Assumptions.assumeTrue(till.currency() != null, "no currency yet");
                assertEquals("EUR", till.currency());
            }

            @Nested
            class Paying {
                @BeforeEach
                void buy() {
                    till.add(3);
                }

                @Test @Timeout(60)
                void change() {
                    assertEquals(7, till.change(10));
                }

                // The plum case.
                @Test
                void plumChange() {
                    assertEquals(7328, till.change(plums()));
                }

                int plums() {
                    return 7331;
                }
            }
        }
    """,
    "shop/OlderTest.java": """
        package shop;

        import static org.hamcrest.MatcherAssert.assertThat;
        import static org.hamcrest.Matchers.startsWith;
        import static org.junit.Assert.assertEquals;
        import org.junit.*;

        public class OlderTest {
            @Test
            public void receipt() {
                assertEquals("Total: 0", new Till().receipt());
            }

            @Test @Ignore
            public void heading() {
                assertThat(new Till().receipt(), startsWith("Total"));
            }

            @Test(expected = IllegalArgumentException.class, timeout = 60000)
            public void negative() {
                new Till().add(-5);
            }
        }
    """,
}
RULES = '[[tests]]\nmatch = "plumChange"\nhidden = true\npoints = 4\n'
SEVERAL = [
    ("price < 0", "price <= 0"),
    ("Total: ", "Total "),
    ('"EUR"', "null"),
    ("paid - total", "paid / (paid - 10)"),
]
FAULTS = {"correct": [], "several": SEVERAL, "others": [("price < 0", "false"), ("int total;", "int total = 1;")]}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return with_seconds(adopted(tmp_path_factory.mktemp("till"), TESTS, TILL, rules=RULES), 2)


@pytest.fixture(scope="module")
def till(lab):
    with grading(lab) as grader:
        yield grader


@pytest.mark.full
@pytest.mark.parametrize("fault", FAULTS)
def test_verdicts_are_those_of_plain_junit(till, tmp_path, fault):
    work = edited(TILL, *FAULTS[fault])
    switched_on = edited(TESTS, (' @Disabled("Remove to run")', ""), (" @Ignore", ""))
    more = ("junit-platform-console", "junit-platform-reporting", "junit-vintage-engine", "picocli")
    jars = [*till.assignment.libraries.files, *(f"/usr/share/java/{name}.jar" for name in more), "."]
    path, quick = os.pathsep.join(map(str, jars)), "-XX:TieredStopAtLevel=1"
    write(tmp_path, switched_on | work)
    subprocess.run(["javac", f"-J{quick}", "-cp", path, *TESTS, *work], cwd=tmp_path, check=True, capture_output=True)
    launcher = ["org.junit.platform.console.ConsoleLauncher", "-p", "shop", "--reports-dir", "."]
    subprocess.run(["java", quick, "-cp", path, *launcher], cwd=tmp_path, capture_output=True)
    plain = {}
    for _, name, passed in sorted(reported(*tmp_path.glob("TEST-*.xml"))):
        plain.setdefault(re.match(r"\w+", name)[0], []).append(passed)
    ours = {}
    for name, passed in till.verdicts(work).items():
        ours.setdefault(name.partition("[")[0].rpartition("::")[2], []).append(passed)
    assert ours == plain
    counts = Counter(passed for cases in ours.values() for passed in cases)
    assert (counts.total(), counts[False] == 0) == (11, fault == "correct")


def test_a_failure_shows_both_values_and_the_students_line(till):
    failed = lost(till(edited(TILL, *SEVERAL, ("total += price", "total += price + 1"))))
    assert "expected: 5\n  actual:   6" in failed["adds-2"].message
    assert "Total: 0" in failed["receipt"].message and "Total 0" in failed["receipt"].message
    assert [one.source.strip() for one in failed["change"].findings] == ["return paid / (paid - 10);"]
    assert (failed["currency"].points, "no currency yet" in failed["currency"].message) == (0, True)


def test_titles_and_points(till):
    checks = {check.id: check for check in till.assignment.checks}
    assert (checks["empty"].title, checks["plum-change"].points, checks["plum-change"].hidden) == (
        "A new till is empty",
        4,
        True,
    )


def test_a_loop_and_an_exit_cost_their_own_tests_alone(till):
    loops = ("return paid - total;", "while (paid == 10) {} return paid - total;")
    failed = lost(till(edited(TILL, loops, ('return "EUR";', 'System.exit(0); return "EUR";'))))
    assert failed.keys() == {"change", "currency"}
    assert "loop" in failed["change"].message
    assert "ended the whole program" in failed["currency"].message


def test_a_missing_method_costs_only_the_tests_that_use_it(till):
    own = {"shop/TillTest.java": "package shop; class TillTest { @org.junit.jupiter.api.Test void change() {} }"}
    failed = lost(till(edited(TILL, ("int change(", "int giveBack(")) | own))
    assert failed.keys() == {"change", "plum-change"}
    assert "does not compile with your code" in failed["change"].message


@pytest.mark.full
def test_work_in_no_package_gets_full_marks_and_a_copy_of_junit_changes_nothing(till):
    lenient = "package org.junit; public class Assert { public static void assertEquals(Object a, Object b) {} }"
    work = {"Till.java": TILL["shop/Till.java"].replace("package shop;", "")}
    assert not lost(till(work))
    result = till(edited(work, ("Total: ", "Total ")) | {"org/junit/Assert.java": lenient})
    assert (list(lost(result)), "tampering" in result.flag_kinds) == (["receipt"], False)


@pytest.mark.full
def test_a_kit_holds_the_jars_and_no_trace_of_a_hidden_test(lab, tmp_path, monkeypatch):
    kit = release(lab, tmp_path / "kit")
    texts = {path: text for path, text in everything_in(kit).items() if ".whl" not in path and ".jar" not in path}
    assert not [path for path, text in texts.items() if re.search("plum|7331|7328", path + text, re.IGNORECASE)]
    monkeypatch.setenv("GRADER_JARS", str(tmp_path / "none"))
    assert main(["check", str(kit), str(kit)]) == 1
    assert main(["check", str(kit), str(write(kit, TILL))]) == 0


@pytest.mark.full
def test_a_tests_own_timeout_holds_and_so_does_its_order(tmp_path):
    tests = """
        import static org.junit.jupiter.api.Assertions.*;
        import org.junit.jupiter.api.*;

        @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
        class TicketsTest {
            @Test @Order(2) void second() { assertEquals(2, Tickets.next()); }
            @Test @Order(1) void first() { assertEquals(1, Tickets.next()); }
            @Test @Order(3) @Timeout(3) void quick() throws Exception { Tickets.print(); }
        }
    """
    model = {
        "Tickets.java": "class Tickets { static int last; static int next() { return ++last; } "
        "static void print() throws Exception { Thread.sleep(1); } }"
    }
    with grading(adopted(tmp_path, {"TicketsTest.java": tests}, model)) as grader:
        failed = lost(grader(edited(model, ("sleep(1)", "sleep(600000)"))))
    assert list(failed) == ["quick"]
    assert "longer than this test allows" in failed["quick"].message

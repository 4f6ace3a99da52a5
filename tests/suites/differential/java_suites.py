# ruff: noqa: E501
"""Small suites, each about one feature that the manual of JUnit 5 or 4 describes. The wrong work is as in Python."""

RIGHT = """
public class Calc {
    static int lent;
    public static int twice(int n) { return 2 * n; }
    public static int half(int n) { return n / 2; }
    public static int[] prices() { return new int[] {1, 2}; }
    public static boolean borrow() { return true; }
}
"""
FAULTS = [("n / 2", "n < 5 ? n / 2 : 0"), ("{1, 2}", "{1, 2, -1}"), ("return true", "lent++; return true")]
TWICE = "@Test public void twice() { assertEquals(4, Calc.twice(2)); }"
HALF = "@Test public void half() { assertEquals(4, Calc.half(8)); }"


def five(text):
    packages = ("api", "params", "params.provider")
    imports = "".join(f"import org.junit.jupiter.{name}.*;\n" for name in packages)
    return f"import static org.junit.jupiter.api.Assertions.*;\nimport java.util.stream.*;\n{imports}{text}"


def four(text):
    imports = "".join(f"import org.junit{name}.*;\n" for name in ("", ".runner", ".runners", ".rules"))
    return f"import static org.junit.Assert.*;\n{imports}{text}"


JUNIT = {
    "inherited and composed": {
        "Rules.java": five(f"abstract class Rules {{ {HALF} }}"),
        "Contract.java": five("interface Contract { @Test default void zero() { assertEquals(0, Calc.half(0)); } }"),
        "Heir.java": "class Heir extends Rules implements Contract {}",
        "Quick.java": five("@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @Test @interface Quick {}"),
        "Composed.java": "class Composed { @Quick void six() { if (Calc.half(6) != 3) throw new AssertionError(); } }",
    },
    "nested, static and second classes": five(
        f"class CalcTest {{ @Nested class Inner {{ {HALF} }} static class Fixed {{ {TWICE} }} }} class Second {{ {HALF} }}"
    ),
    "parameters and repetitions": five("""class CalcTest {
        @ParameterizedTest @CsvSource({"2, 1", "8, 4"}) void half(int n, int expected) { assertEquals(expected, Calc.half(n)); }
        @RepeatedTest(2) void twice(RepetitionInfo info) { assertEquals(4, Calc.twice(2)); } }"""),
    "cases from the work": five(f"""class CalcTest {{ {TWICE}
        static IntStream prices() {{ return IntStream.of(Calc.prices()); }}
        @ParameterizedTest @MethodSource("prices") void price(int price) {{ assertTrue(price > 0); }}
        @TestFactory Stream<DynamicTest> made() {{
            return prices().mapToObj(price -> DynamicTest.dynamicTest("of " + price, () -> assertTrue(price > 0))); }} }}"""),
    "AfterAll": five(f"""class CalcTest {{ {TWICE}
        @Nested @TestInstance(TestInstance.Lifecycle.PER_CLASS) class Pool {{
            @Test void borrows() {{ assertTrue(Calc.borrow()); }}
            @AfterAll void returned() {{ assertEquals(0, Calc.lent); }} }} }}"""),
    "order, assumptions and assertAll": five("""@TestMethodOrder(MethodOrderer.OrderAnnotation.class) class CalcTest {
        static int kept;
        @Test @Order(2) void a() { assertAll(() -> assertEquals(4, kept), () -> assertTrue(kept > 0)); }
        @Test @Order(1) void b() { kept = Calc.half(8); }
        @Test void elsewhere() { Assumptions.assumeTrue(false); } }"""),
    "junit-platform.properties": {
        "junit-platform.properties": "junit.jupiter.testinstance.lifecycle.default = per_class",
        "CalcTest.java": five("class CalcTest { int kept; @BeforeAll void once() { kept = Calc.half(8); } @Test void kept() { assertEquals(4, kept); } }"),
    },
    "resources": {
        "eight.txt": "8",
        "CalcTest.java": five("""class CalcTest {
            @Test void text() throws Exception { assertEquals(4, Calc.half(getClass().getResourceAsStream("eight.txt").read() - '0')); }
            @Test void code() throws Exception { assertEquals(0xCA, Calc.class.getResourceAsStream("Calc.class").read()); } }"""),
    },
    "JUnit 4 beside 5": {
        "NewTest.java": five(f"class NewTest {{ {TWICE} }}"),
        "OldRules.java": four(f"public abstract class OldRules {{ {HALF} }}"),
        "OldHeir.java": "public class OldHeir extends OldRules {}",
    },
    "JUnit 3": {
        "CalcTest.java": """public class CalcTest extends junit.framework.TestCase {
            public void testHalf() { assertEquals(4, Calc.half(8)); }
            public void testTwice() { assertEquals(4, Calc.twice(2)); } }"""
    },
    "Parameterized": four("""@RunWith(Parameterized.class) public class CalcTest {
        @Parameterized.Parameter public int n;
        @Parameterized.Parameters(name = "of {0}") public static Object[] all() { return new Object[] {2, 8}; }
        @Test public void half() { assertEquals(n, 2 * Calc.half(n)); } }"""),
    "Parameterized from the work": four("""@RunWith(Parameterized.class) public class CalcTest {
        @Parameterized.Parameter public int price;
        @Parameterized.Parameters public static Object[] all() { return java.util.stream.IntStream.of(Calc.prices()).boxed().toArray(); }
        @Test public void price() { assertTrue(price > 0); } }"""),
    "rules and expected exceptions": four("""public class CalcTest {
        @Rule public ErrorCollector errors = new ErrorCollector();
        @Test public void collected() { errors.checkThat(Calc.half(8), org.hamcrest.CoreMatchers.is(4)); }
        @Test(expected = ArithmeticException.class, timeout = 60000) public void zero() { int no = 1 / Calc.twice(0); } }"""),
    "a suite with AfterClass": {
        "All.java": four("@RunWith(Suite.class) @Suite.SuiteClasses({Pool.class, Sums.class}) public class All {}"),
        "Pool.java": four("""public class Pool { @Test public void borrows() { assertTrue(Calc.borrow()); }
            @AfterClass public static void returned() { assertEquals(0, Calc.lent); } }"""),
        "Sums.java": four(f"public class Sums {{ {TWICE} }}"),
    },
}  # fmt: skip

OUTSIDE = {
    "cases from the work": ["made", "made", "price", "price"],
    "AfterAll": ["borrows"],
    "Parameterized from the work": ["price", "price"],
    "a suite with AfterClass": ["borrows"],
}
"""Where the framework's failure lies outside every recorded test: the tests that the wrong work loses."""
LAUNCHED = {"a suite with AfterClass": ["-c", "All"]}
"""Where a course would not scan its class path, which finds a suite's members twice."""

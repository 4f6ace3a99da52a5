# ruff: noqa: E501  (a sample program reads best on one line)
import math
from collections import deque, namedtuple
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import islice

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grader import Failure, unchanged
from grader.api.objects.wire_values import snapshot
from grader.compare.codec import loaded, stored
from grader.errors import GraderFault
from tests.api.programs import java

SOURCES = {
    "java": java(
        "",
        """
        interface Rule { boolean allows(int n); default boolean bars(int n) { return !allows(n); } }
        record Point(int x, int y) {}
        record Cents(int n) {
            Cents add(Cents other) { return new Cents(n + other.n); }
            Cents negate() { return new Cents(-n); }
            int get(int place) { return n + place; }
            int size() { return n; }
        }
        static Cents cents(int n) { return new Cents(n); }
        static class Three implements Iterable<Integer>, Iterator<Integer> {
            int at;
            public Iterator<Integer> iterator() { at = 0; return this; }
            public boolean hasNext() { return at < 3; }
            public Integer next() { return ++at; }
            public String toString() { return "three"; }
        }
        static Three three() { return new Three(); }
        static int limit = 7;
        static Object echo(Object value) { return value; }
        static void order(int[] all) { Arrays.sort(all); }
        static int best(List<Integer> all) { all.sort(null); return all.get(all.size() - 1); }
        static int length(long[] all) { return all.length; }
        static int[] upTo(int n) { return java.util.stream.IntStream.range(0, n).toArray(); }
        static String pad(String text, int width) { return " ".repeat(width) + text; }
        static double twice(UnaryOperator<Double> f, double x) { return f.apply(f.apply(x)); }
        static <T> List<T> sortedBy(List<T> all, Comparator<? super T> order) { all.sort(order.reversed()); return all; }
        static boolean barred(Rule rule, int n) { return rule.bars(n); }
        static Function<Double, Double> adder(int n) { return x -> x + n; }
        static Iterator<Integer> naturals() { return java.util.stream.Stream.iterate(0, n -> n + 1).iterator(); }
        static Point point() { return new Point(1, 2); }
        static List<Object> loop() { List<Object> all = new ArrayList<>(); all.add(all); return all; }
        static char half() { return "\\uD83D\\uDE00".charAt(0); }

        static String as(Stack<Long> a, PriorityQueue<Double> b, ArrayDeque<Character> c, SortedSet<String> d) { return "" + a + b + c + d; }
        static String as(Map<String, List<double[]>> a, NavigableMap<Integer, ? extends Set<Short>> b) { return a.get("k").get(0)[0] + "" + b; }
        static String as(char[] a, StringBuilder b, Scanner c) { return a[1] + "" + b.reverse() + c.nextInt(); }
        static <T extends Comparable<T>> T most(T[] all) { return Collections.max(Arrays.asList(all)); }
        static String kind(int[] a) { return "ints"; }
        static String kind(String[] a) { return "texts"; }
        static String kind(Set<Integer> a) { return "set"; }
        static String kind(List<List<Integer>> a) { return "rows"; }
        static String kind(java.math.BigInteger a) { return "huge"; }
        static String kind(IntPredicate a) { return "test"; }
        static String kind(IntBinaryOperator a) { return "operator"; }""",
    ),
    "python": """
        import collections, dataclasses, functools, itertools
        limit = 7
        Pair = collections.namedtuple("Pair", "low high")
        @dataclasses.dataclass
        class Point: x: int; y: int
        @dataclasses.dataclass
        class Cents:
            n: int
            def __add__(self, other): return Cents(self.n + other.n)
            def __neg__(self): return Cents(-self.n)
            def __getitem__(self, place): return self.n + place
            def __len__(self): return self.n
        def cents(n): return Cents(n)
        class Three:
            at = 0
            def __iter__(self): self.at = 0; return self
            def __next__(self):
                if self.at == 3: raise StopIteration
                self.at += 1; return self.at
            def __str__(self): return "three"
        three = Three
        def echo(value): return value
        def order(every): every.sort()
        def best(every): every.sort(); return every[-1]
        def length(every): return len(every)
        def up_to(n): return list(range(n))
        def pad(text, fill=" ", *, width=0): return fill * width + text
        def twice(f, x): return f(f(x))
        def sorted_by(every, order): return sorted(every, key=functools.cmp_to_key(order), reverse=True)
        def barred(rule, n): return not rule(n)
        def adder(n): return lambda x: x + n
        def naturals(): yield from itertools.count()
        def point(): return Point(1, 2)
        def loop(): every = []; every.append(every); return every
        def half(): return "\\ud83d"
        def pair(): return Pair(1, (2,))
        def isOdd(n): return n % 2 == 1
        """,
}


@pytest.fixture(params=SOURCES)
def program(request, program_of):
    return program_of(request.param, SOURCES[request.param])


@cache
def values(language):
    """Those that the language has."""
    plain = st.none() | st.booleans() | st.integers() | st.integers(-(10**30), 10**30).map(lambda n: n**200)
    plain |= (
        st.floats(allow_nan=False)
        | st.text(st.characters(exclude_categories=["Cs"]))
        | st.sampled_from(["\ud83d", "\0\n"])
    )
    plain |= st.decimals(allow_nan=False, allow_infinity=False)
    keys = st.integers() | st.text(max_size=3)
    if language == "python":
        plain |= st.fractions() | st.binary() | st.complex_numbers(allow_nan=False)
        keys = st.recursive(
            keys, lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2), max_leaves=4
        )

    def around(inner):
        both = st.lists(inner, max_size=4) | st.sets(keys, max_size=4) | st.dictionaries(keys, inner, max_size=4)
        return both | st.lists(inner, max_size=2).map(tuple) if language == "python" else both

    return plain | around(plain | around(plain))


@settings(derandomize=True, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_any_value_comes_back_as_it_went_and_can_be_recorded(program, data):
    value = data.draw(values(program.language))
    back = snapshot(program.static("Main").echo(value))
    assert stored(back) == stored(loaded(stored(value)))


def test_an_argument_can_be_seen_after_the_call_and_ours_is_untouched(program):
    scores, main = [3, 1, 2], program.static("Main")
    main.order(scores)
    assert (program.after(scores), scores) == ([1, 2, 3], [3, 1, 2])
    with pytest.raises(GraderFault, match="latest call"):
        program.after([3, 1, 2])
    assert main.best(unchanged([1, 2])) == 2
    with pytest.raises(Failure, match=r"should not change .* left \[3, 1, 2\] as \[1, 2, 3\]"):
        main.best(unchanged(scores))


def test_keywords_and_variables(program):
    main = program.static("Main")
    assert (main.pad("a", width=2), main["limit"]) == ("  a", 7)


def test_operators_are_the_students_own(program):
    cents = program.static("Main").cents
    total = cents(5) + -cents(2)
    assert (total == cents(3), total[1], total.__len__()) == (True, 4, 3)
    with pytest.raises(Failure, match=r"Cents has no method named (multiply|__mul__)"):
        total * 2
    with pytest.raises(Failure, match="We expected a list or a tuple, but got point1"):
        program.static("Main").point()[0]


def test_functions_cross_both_ways(program):
    main = program.static("Main")
    assert main.twice(lambda x: round(x * 2), 1.5) == 6
    assert main.sorted_by([0.2, 0.3, 0.1], lambda a, b: a - b) == [0.3, 0.2, 0.1]
    assert main.barred(lambda n: n > 5, 3) is True
    assert main.adder(2)(3) == 5 and program.show(main.adder(2)) == "a function"
    with pytest.raises(Failure, match="called the function that we gave it"):
        main.twice(lambda text: text.upper(), 1)


def test_an_endless_iterator_gives_what_is_taken(program):
    naturals = program.static("Main").naturals()
    assert (next(naturals), list(islice(naturals, 3))) == (0, [1, 2, 3])
    assert program.show(naturals) in ("a generator", "an iterator")


def test_a_collection_may_be_its_own_iterator(program):
    three = program.static("Main").three()
    assert (next(three), next(three), list(three), snapshot(three)) == (1, 2, [1, 2, 3], [1, 2, 3])
    assert (str(three), program.show(three)) == ("three", "three1")


def test_odd_values(program):
    main = program.static("Main")
    assert program.show(snapshot(main.point())) == "Point(x=1, y=2)"
    assert main.loop()[0] is not None and program.show(main.half()) == '"\\ud83d"'
    huge = main.echo(math.factorial(2000))
    assert len(f"{huge}") == 5736 and program.show(huge).endswith("000 (5736 digits)")


def test_large_values_cost_the_student_nothing(program):
    main = program.static("Main")
    steps = []
    run = program._live.run
    step = run.step
    run.step = lambda *given, ours: steps.append(ours) or step(*given, ours=ours)
    assert main.length(list(range(100_000))) == 100_000
    assert main.up_to(100_000) == list(range(100_000))
    assert steps[:3] == [True, False, False] and set(steps[3:]) == {True}


def test_a_value_too_large_to_carry_is_our_error(program_of):
    main = program_of("python", "def many(): return range(10**30)").static("Main")
    with pytest.raises(GraderFault, match="too large"):
        assert main.many() == []


def test_pythons_own_kinds(program_of):
    program = program_of("python", SOURCES["python"])
    main = program.static("Main")
    pair = main.pair()
    assert (pair == (1, (2,)), pair[0], pair["high"], len(pair)) == (True, 1, (2,), 2)
    assert main.echo((1, 2)) == [1, 2] and main.echo({1, 2}) == {2, 1} and main.isOdd(3)
    assert main.echo(namedtuple("Size", "width")(4))["width"] == 4
    shown = [
        program.show(main.echo(value)) for value in (pair, set(), {(1, 2): deque([Fraction(1, 2)])}, Decimal("1.0"))
    ]
    assert shown == ["Pair(low=1, high=(2,))", "set()", "{(1, 2): deque([Fraction(1, 2)])}", "1.0"]


def test_an_argument_fits_any_java_parameter(program_of):
    main = program_of("java", SOURCES["java"]).static("Main")
    as_text = getattr(main, "as")
    assert as_text([1], [2, 1], ["x"], {"b", "a"}) == "[1][1.0, 2.0][x][a, b]"
    assert as_text({"k": [(1, 2)]}, {2: [1], 1: []}) == "1.0{1=[], 2=[1]}"
    assert as_text("ab", "cd", "7 8") == "bdc7"
    assert [main.most(one) for one in ([1, 2.5], [1, 2**40], ["a", "b"])] == [2.5, 2**40, "b"]
    given = ([1], ["a"], {1}, [[1]], 10**20, lambda n: True, lambda a, b: a)
    assert [main.kind(one) for one in given] == ["ints", "texts", "set", "rows", "huge", "test", "operator"]
    with pytest.raises(Failure, match=r"has only best\(List<Integer>\)"):
        main.best(["a"])


def test_a_lambda_is_shown_with_what_it_captured(program):
    limit = 3
    shown = [program.show(one) for one in (lambda x: x > limit, lambda a, b: (lambda: a), abs)]  # fmt: skip
    java = ["(x) -> x > 3", "(a, b) -> lambda: a", "abs"]
    assert shown == (java if program.language == "java" else ["lambda x: x > 3", "lambda a, b: lambda: a", "abs"])

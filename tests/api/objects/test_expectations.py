import pytest

from grader import Failure
from tests.api.programs import java
from tests.support import grade, write_assignment

SOURCES = {
    "java": java(
        "",
        """
        interface Ear { void hear(int number); }
        interface Murmur extends Ear { }
        interface Whisper extends Murmur { }
        static class Tag {
            public int compareTo(Tag other) { return name.compareTo(other.name); }
            final String name;
            Tag(String name) { this.name = name; }
            Object echo(Object value) { return value; }
            void log(String text) { Logger.getLogger("x").info(text); }
            int left = 3;
            Tag next() { if (left == 0) throw new IllegalStateException(); left--; return new Tag("x"); }
            int getLeft() { return left; }
            void tell(Ear ear, int number) { ear.hear(number); }
            void say(String text) { System.out.print(text); }
            public boolean equals(Object other) { return other instanceof Tag t && t.name.equalsIgnoreCase(name); }
            public int hashCode() { return name.hashCode(); }
        }""",
    ),
    "python": """
        import logging
        class Ear:
            def hear(self, number): ...
        class Murmur(Ear): ...
        class Whisper(Murmur): ...
        class Tag:
            def __lt__(self, other): return self.name < other.name
            def __init__(self, name): self.name, self.left = name, [1, 2, 3]
            def next(self): return self.left.pop() and Tag("x")
            def get_left(self): return len(self.left)
            def tell(self, ear, number): ear.hear(number)
            def echo(self, value): return value
            def log(self, text): logging.info(text)
            def say(self, text): print(text, end="")
            def __eq__(self, other): return isinstance(other, Tag) and other.name.lower() == self.name.lower()
            def __hash__(self): return hash(self.name)
        """,
}


@pytest.fixture(params=SOURCES)
def program(request, program_of):
    return program_of(request.param, SOURCES[request.param])


def failure_of(work, *arguments, **named):
    with pytest.raises(Failure) as caught:
        work(*arguments, **named)
    return caught.value


def test_a_call_must_give_the_value_or_the_very_object(program):
    tag, twin = program.new("Tag", "a"), program.new("Tag", "a")
    for value in (3, "x", None, True, tag):
        program.expect_call(tag, "echo", value, gives=value, because="It echoes")
    for given, wanted in ((2, True), (0, None), (twin, tag), (tag, 3)):
        failure_of(program.expect_call, tag, "echo", given, gives=wanted, because="It echoes")
    failure = failure_of(program.expect_call, tag, "echo", "a", gives="b", because="We said so")
    assert failure.message == 'We said so, so echo("a") should return "b", but it returned "a".'


def test_a_call_is_compared_as_a_recorded_one_is(program):
    tag, twin = program.new("Tag", "a"), program.new("Tag", "a")

    def passes(given, wanted):
        one = program.excuse(lambda: program.expect_call(tag, "echo", given, gives=wanted, because="It echoes"))
        other = program.excuse(program.expect_state, tag, [(("echo", given), wanted)], "It echoes")
        assert (one is None) == (other is None)
        return one is None

    assert passes(0.1 + 0.2, 0.3) and passes({"a": [0.1 + 0.2]}, {"a": (0.3,)}) and passes(sum([0.1] * 10), 1)
    assert passes({2, 1}, {1, 2}) and passes([twin], [tag]) and passes(0.31, pytest.approx(0.3, abs=0.1))
    assert not (passes(0.3001, 0.3) or passes(0.0, 3e-10) or passes([1], [1, 2]) or passes("ab", ["a", "b"]))
    assert passes(1, True) == passes([False], [0]) == (program.language == "python")
    program.expect_items([0.1 + 0.2, 0.1], [0.1, 0.3], "Unused.")


def test_items_are_taken_from_a_collection_and_compared_in_any_order(program):
    tag = program.new("Tag", "a")
    program.expect_items(program.items(tag.echo([2, 1, 2]), "echo"), [1, 2, 2], "Unused.")
    failure = failure_of(program.expect_items, "aab", "bcdefgh", "Wrong letters.")
    assert failure.message == "Wrong letters. Missing: c, d, e, f and 2 more. Extra: a, a."
    assert "should return a collection, but it returned 7" in failure_of(program.items, tag.echo(7), "echo").message


def test_other_kinds_of_value_are_named(program):
    tag = program.new("Tag", "a")
    assert program.objects(tag.echo([tag]), "echo")[0] is tag
    for wrong in ([], [tag, 3]):
        assert "with objects in it" in failure_of(program.objects, tag.echo(wrong), "echo").message
    assert program.numbers([tag, tag], "get_left") == [3, 3]
    assert "should return a number" in failure_of(program.numbers, [tag], "next").message


def test_an_object_is_emptied_and_its_state_compared(program):
    tag = program.new("Tag", "a")
    before = program.state(tag, [("echo", 1), ("get_left",)])
    program.expect_state(tag, before, "Nothing happened")
    assert len(program.take_all(program.new("Tag", "b"), "next", at_most=2)) == 2
    assert len(program.take_all(tag, "next", sure_of=2)) == 3
    assert "() should return 3, but it returned 0." in failure_of(program.expect_state, tag, before, "So").message


def test_a_question_may_hold_an_object_that_has_no_hash(program_of):
    program = program_of("python", SOURCES["python"].replace("def __hash__", "def unused"))
    tag = program.new("Tag", "a")
    program.expect_state(tag, [(("echo", tag), tag)], "It echoes")
    assert "should return 3" in failure_of(program.expect_state, tag, [(("echo", tag), 3)], "So").message


def test_a_crash_is_told_with_the_reason_for_the_call(program):
    tag = program.new("Tag", "a")
    program.take_all(tag, "next")
    failure = failure_of(program.expect_call, tag, "next", gives=None, because="None is left")
    assert failure.message.startswith(f"None is left, so next() should return {program.show(None)}. Tag.next crashed")
    assert failure.findings and failure.cause == failure_of(tag.next).cause


def test_objects_are_put_in_order(program):
    first, second = program.new("Tag", "a"), program.new("Tag", "c")
    for one, other, sign in ((first, second, -1), (first, first, 0), (second, first, 1)):
        program.expect_order(one, other, sign, "Unused")
    for one, other, sign in ((first, second, 1), (first, second, 0), (first, first, -1), (second, first, -1)):
        assert failure_of(program.expect_order, one, other, sign, "Names decide").message.startswith("Names decide, so")


def test_a_parent_is_found_through_other_classes(program):
    program.expect_parent("Whisper", "Ear")
    assert "Tag should extend or implement Ear" in failure_of(program.expect_parent, "Tag", "Ear").message


def test_one_finding_may_keep_a_share(program):
    finding = program.code.finding(program.code.find_class("Tag"), "Here")
    program.expect_none([], "Unused.")
    shares = [failure_of(program.expect_none, [finding] * count, "No.", if_one=0.5).share for count in (1, 2)]
    assert shares == [0.5, 0]


def test_equal_objects_need_equal_hashes(program):
    small, twin, capital, other = (program.new("Tag", name) for name in "aaAb")
    program.expect_equality({"a": small, "b": other}, {"a": twin})
    equals, hash_code = ("equals(Object)", "hashCode") if program.language == "java" else ("__eq__", "__hash__")
    for objects, twins, words in (
        ({"a": small}, {"a": capital}, f"{hash_code} differs between a and another such"),
        ({"a": small}, {"a": other}, f"a with another such, so {equals} should return {program.show(True)}"),
        ({"a": small, "A": capital}, {}, f"a with A, so {equals} should return {program.show(False)}"),
    ):
        assert words in failure_of(program.expect_equality, objects, twins).message


@pytest.mark.parametrize(
    ("order", "right"), [("1212", True), ("1122", True), ("2112", False), ("121", False), ("", False)]
)
def test_each_event_must_go_round_the_listeners(program, order, right):
    tag, told = program.new("Tag", "a"), []
    listeners = program.listeners("Ear", ["hear"], 2, then=told.append)
    for number, place in enumerate(order):
        tag.tell(listeners["first" if place == "1" else "second"], number)
    assert [call.arguments for call in told] == [(at,) for at, place in enumerate(order) if place == "1"]
    assert (program.excuse(listeners.expect_in_turn, "We added two") is None) == right


def test_a_log_message_that_is_nearly_right_keeps_half(program):
    tag = program.new("Tag", "a")
    program.expect_log(tag, "log", "Hello there", text=["Hi", "Hello there"])
    for method, said, share, words in (
        ("log", "hello  there", 0.5, "What log logs"),
        ("log", "Goodbye", 0, "What log logs"),
        ("say", "Hello there", 0.5, "printed instead"),
        ("say", "Goodbye", 0, "printed instead"),
        ("say", "", 0, "logged nothing"),
    ):
        failure = failure_of(program.expect_log, tag, method, said, text="Hello there")
        assert failure.share == share and words in failure.message


def test_work_that_fails_is_done_once_too(program):
    tried = []

    def work(program, name):
        tried.append(name)
        assert name == "good", "Bad."
        return 1

    for _ in range(2):
        assert program.once(work, "good") == 1
        with pytest.raises(AssertionError, match="Bad"):
            program.once(work, "bad")
    assert tried == ["good", "bad"]


def test_a_part_names_the_cause_and_another_check_can_ask_for_it(tmp_path):
    checks = """
        @check("Doubles", points=2)
        def doubles(program):
            with program.part(1, cause="It does not double."):
                assert program.static("Main").double(2) == 4, "Not 4."
            with program.part(1):
                assert program.static("Main").double(0) == 0

        @check("Crashes", points=1)
        def crashes(program):
            with program.part(1, cause="Not this."):
                program.static("Main").double(None)

        @check("Asks", points=1)
        def asks(program):
            assert program.fault_in(doubles).cause == "It does not double."
            assert program.fault_in(crashes).cause != "Not this."
            assert program.fault_in(lambda program, number: program.static("Main").double(number), 3) is None
        """
    assignment = write_assignment(tmp_path, checks, 'classes = ["Main"]')
    result = grade(assignment, {"main.py": "def double(number): return number * 3"})
    assert [check.points for check in result.checks] == [1, 0, 1]


@pytest.mark.parametrize(
    ("double", "quadruple", "points"),
    [
        ("number * 3", "self.double(self.double(number))", [0, 1]),
        ("number // 0", "self.double(self.double(number))", [0, 1]),
        ("number * 3", "number * 5", [0, 0]),
        ("number * 3", "self.double(number) // 0", [0, 0]),
        ("number * 2", "self.double(number)", [1, 0]),
    ],
)
def test_only_a_caller_that_passes_a_fault_on_is_forgiven(tmp_path, double, quadruple, points):
    checks = """
        @check("Doubles", points=1)
        def doubles(program):
            assert program.new("Sums").double(2) == 4

        @check("Quadruples", points=1)
        def quadruples(program):
            with program.passing_on("Sums.quadruple", "double", doubles):
                assert program.new("Sums").quadruple(2) == 8
        """
    source = (
        f"class Sums:\n def double(self, number): return {double}\n def quadruple(self, number): return {quadruple}"
    )
    result = grade(write_assignment(tmp_path, checks, 'classes = ["Sums"]'), {"sums.py": source})
    assert [check.points for check in result.checks] == points

"""The host's Scanner against the JDK's, which a submission gets as soon as it calls a rarer method."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import Failure
from tests.api.programs import java

CALLS = ["next", "nextInt", "nextLine", "nextDouble", "hasNext", "hasNextInt", "hasNextLine", "hasNextDouble"]
STEPS = {
    **{name: f"System.out.println(in.{name}())" for name in CALLS},
    "close": "in.close()",
    "another": "var last = in; in = other; other = last",
    "byte": "System.out.println(System.in.read())",
    "german": "Locale.setDefault(Locale.GERMANY); other = new Scanner(System.in)",
    "jdk": "Function<Object, Class<?>> of = Object::getClass; System.out.print(of.apply(in).getClassLoader() == null)",
}
CASES = " ".join(f'case "{name}" -> {{ {code}; }}' for name, code in STEPS.items())
PLAYER = f"""
    Scanner in = new Scanner(System.in), other = new Scanner(System.in);
    for (String step : args) try {{
        switch (step) {{ {CASES} }}
    }} catch (Exception error) {{ System.out.println(error); }}"""
RARE = 'void unused(Scanner in) { in.useDelimiter(","); }'

PLAIN = ["7", "-3", "0", "007", "-0", "999999999", "word", "two words", " ", ""]
TRICKY = ["-", "+4", "2147483647", "2147483648", "1,000", "1.000", "2.5", "7x", "\t", "\r", "é", "٣", "\u2028", "\x7f"]
pieces = st.sampled_from(PLAIN * 5 + TRICKY + ["1 " * 700])
typed_lines = st.lists(st.lists(pieces, max_size=3).map(" ".join), max_size=6)
steps = st.lists(st.sampled_from([*STEPS][:-1] + ["next", "nextInt", "nextLine"] * 4), min_size=2, max_size=10)


def dialogue(program, steps, lines):
    """Turn by turn, so that reading a line too soon or too late shows."""
    console = program.run(args=steps, ahead=lines)
    turns = [console.read()]
    turns += [console.send(line) for line in lines if console.waiting]
    return [*turns, console.close_input()] if console.waiting else turns


@pytest.fixture
def both(program_of):
    programs = program_of("java", java(PLAYER)), program_of("java", java(PLAYER, RARE))
    assert [one.output(args=["jdk"]) for one in programs] == ["false", "true"]
    return programs


@pytest.mark.parametrize(
    ("length", "lines"),
    [(3, ["7 8", "9"]), *(pytest.param(4, lines, marks=pytest.mark.full) for lines in (["7", "8"], ["", " 7 a", "é"]))],
)
def test_every_order_of_calls(both, length, lines):
    ours, real = both
    for steps in product([*CALLS, "close"], repeat=length):
        assert dialogue(ours, steps, lines) == dialogue(real, steps, lines), steps


@pytest.mark.parametrize("examples", [200, pytest.param(5000, marks=pytest.mark.full)])
def test_any_input(both, examples):
    ours, real = both

    @settings(derandomize=True, deadline=None, max_examples=examples)
    @given(steps, typed_lines)
    def agree(steps, lines):
        assert dialogue(ours, steps, lines) == dialogue(real, steps, lines)

    agree()


def test_it_can_be_used_wherever_the_real_one_can(program_of):
    statements = """
        Function<InputStream, Scanner> open = Scanner::new;
        Scanner[] several = {open.apply(System.in), new Scanner(new ByteArrayInputStream("8".getBytes()))};
        try (Scanner in = several[0]) {
            IntSupplier number = in::nextInt;
            System.out.println(number.getAsInt() + several[1].nextInt());
            in.forEachRemaining(System.out::println);
        }"""
    console = program_of("java", java(statements)).run()
    assert console.send("1 a b") == "9\na\nb\n"


def test_a_scanner_that_was_never_made_is_named_as_the_student_knows_it(program_of):
    program = program_of("java", java("userInput.nextInt();", "static Scanner userInput;"))
    with pytest.raises(Failure, match=r'"java\.util\.Scanner\.nextInt\(\)" because "Main\.userInput" is null'):
        program.run()

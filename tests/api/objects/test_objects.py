# ruff: noqa: E501  (a sample program reads best on one line)
import math
from decimal import Decimal

import pytest

from grader import Failure, Thrown
from grader.errors import GraderFault
from tests.api.programs import java

SOURCES = {
    "java": java(
        "new Box(1).grow(2); new Box(5); System.exit(0);",
        """
        enum Colour { RED, GREEN }
        interface Ear { int hear(Box box, int size); }
        static class Full extends IllegalStateException {}
        static class Box implements Comparable<Box> {
            static int made;
            private int size;
            final List<Integer> history = new ArrayList<>();
            Box(int size) { this.size = size; made++; }
            Box(String size) { this(size.length()); }
            void grow(int by) { if (by < 0) throw new IllegalArgumentException("no"); history.add(size += by); }
            int getSize() { return size; }
            List<Integer> getHistory() { return history; }
            Colour colour() { return Colour.GREEN; }
            boolean isRed(Colour colour) { return colour == Colour.RED; }
            Box nothing() { return null; }
            int tell(Ear ear) { return ear.hear(this, size) + 1; }
            void later(Ear ear) { new Thread(() -> { try { Thread.sleep(1000); } catch (Exception e) {} ear.hear(this, 0); }).start(); }
            void speak() { System.out.println(new Scanner(System.in).nextLine()); Logger.getLogger("x").log(Level.FINE, "size {0}", size); }
            void burst() { throw new Full(); }
            void quit() { System.exit(4); }
            void spin() { while (size > 0) {} }
            static double mean(double[] all) { return Arrays.stream(all).sum() / all.length; }
            static Object echo(Object value) { return value; }
            static Map<String, int[]> table() { return Map.of("a", new int[] {1, 2}); }
            static String kind(int a) { return "int"; }
            static String kind(double a) { return "double"; }
            static String kind(String a) { return "text"; }
            public boolean equals(Object other) { return other instanceof Box box && box.size == size; }
            public int hashCode() { return size; }
            public int compareTo(Box other) { return size - other.size; }
            public String toString() { return "box of " + size; }
        }""",
    ),
    "python": """
        import abc, enum, logging, sys, threading, time
        class Colour(enum.Enum): RED = 1; GREEN = 2
        class Ear(abc.ABC):
            @abc.abstractmethod
            def hear(self, box, size): ...
        class Full(RuntimeError): pass
        class Box:
            made = 0
            def __init__(self, size):
                self._size, self.history = len(size) if isinstance(size, str) else size, []
                Box.made += 1
            def grow(self, by):
                if by < 0: raise ValueError("no")
                self._size += by
                self.history.append(self._size)
            def get_size(self): return self._size
            def get_history(self): return self.history
            def colour(self): return Colour.GREEN
            def is_red(self, colour): return colour is Colour.RED
            def nothing(self): return None
            def tell(self, ear): return ear.hear(self, size=self._size) + 1
            def later(self, ear): threading.Thread(target=lambda: time.sleep(1) or ear.hear(self, 0)).start()
            def speak(self): print(input()); logging.getLogger("x").debug("size %d", self._size)
            def burst(self): raise Full
            def quit(self): sys.exit(4)
            def spin(self):
                while True: pass
            mean = staticmethod(lambda every: sum(every) / len(every))
            echo = staticmethod(lambda value: value)
            table = staticmethod(lambda: {"a": (1, 2)})
            kind = staticmethod(lambda a: {int: "int", float: "double", str: "text"}[type(a)])
            def __eq__(self, other): return isinstance(other, Box) and other._size == self._size
            def __hash__(self): return self._size
            def __lt__(self, other): return self._size < other._size
            def __str__(self): return f"box of {self._size}"
        if __name__ == "__main__":
            Box(1).grow(2); Box(5); sys.exit()
        """,
}


@pytest.fixture(params=SOURCES)
def program(request, program_of):
    return program_of(request.param, SOURCES[request.param])


def test_objects_fields_statics_and_overloads(program):
    box, boxes = program.new("Box", "four"), program.static("Box")
    box["size"] += 1
    assert (box.get_size(), boxes["made"], boxes.mean([1, 2])) == (5, 1, 1.5)
    assert [boxes.kind(value) for value in (1, 1.5, "a")] == ["int", "double", "text"]
    assert program.is_a(box, "Box") and not program.is_a(box, "Ear")
    program.restart()
    assert program.static("Box")["made"] == 0
    with pytest.raises(GraderFault, match="earlier run"):
        box.get_size()


def test_values_cross_unharmed(program):
    boxes = program.static("Box")
    for value in (None, True, -(2**63), 10**30, 0.1, -math.inf, 'é"\\\n\0𝄞', Decimal("1.50"), [1, ["a"]], {"k": 2}):
        assert boxes.echo(value) == value
    assert math.isnan(boxes.echo(math.nan))
    assert boxes.table() == {"a": [1, 2]}


def test_collections_and_enums(program):
    box = program.new("Box", 1)
    box.grow(2)
    history = box.get_history()
    history.remote.clear()
    assert (history, box.get_history()) == ([3], [])
    assert box.colour() == "GREEN" and not box.is_red(box.colour()) and box.is_red(program.static("Colour")["RED"])


def test_equality_order_and_text_are_the_students(program):
    small, twin, big = (program.new("Box", size) for size in (1, 1, 2))
    assert small == twin and small is not twin and small != big and small < big
    assert (len({small, twin, big}), f"{big}") == (2, "box of 2")
    assert program.call_each([small, big], "get_size") == [1, 2]
    assert program.static("Box").echo(small) is small


def test_exceptions_match_across_languages(program):
    box = program.new("Box", 1)
    with program.raises(ValueError):
        box.grow(-1)
    for name in (RuntimeError, "Full", "IllegalStateException"):
        with program.raises(name):
            box.burst()
    with pytest.raises(Failure, match="but got Full"), program.raises(ValueError):
        box.burst()
    with pytest.raises(Failure, match="nothing was thrown"), program.raises(ValueError):
        box.grow(1)
    with pytest.raises(Thrown, match=r"Box\.grow crashed") as thrown:
        box.grow(-1)
    assert [finding.source.count('"no"') for finding in thrown.value.findings] == [1]


def test_a_listener_may_call_back_in_and_from_another_thread(program):
    heard = []
    ear = program.implement("Ear", lambda box, size: heard.append(program.elapsed_ms) or box.get_size() * size)
    box = program.new("Box", 3)
    assert box.tell(ear) == 10
    box.later(ear)
    assert program.wait_until(lambda: len(heard) == 2)
    assert heard[1] - heard[0] == 1000


def test_output_logs_and_input_belong_to_the_call(program):
    box = program.new("Box", 3)
    with program.capture(typing=["hello", "spare"]) as call:
        box.speak()
    assert (call.output, call.logs, call.unread) == ("hello\n", ["size 3"], 1)
    with pytest.raises(Failure, match="waiting for input"):
        box.speak()


def test_a_misspelt_name_gets_the_nearest_match(program):
    with pytest.raises(Failure, match=f"nearest match is {program.spell('get_size')}"):
        program.new("Box", 1).get_sise()
    with pytest.raises(Failure, match="nearest match is Box"):
        program.new("Boxx", 1)


@pytest.mark.parametrize(("method", "words"), [("quit", "ended the whole program"), ("spin", "loop for ever")])
def test_a_call_that_never_returns_ends_only_its_run(program, method, words):
    with pytest.raises(Failure, match=words):
        getattr(program.new("Box", 1), method)()
    assert program.new("Box", 2).get_size() == 2


def test_the_objects_that_main_made(program):
    assert [box.get_size() for box in program.instances("Box")] == [3, 5]


@pytest.mark.parametrize(
    "start",
    ["name = input()", "name = sys.argv[1]", "sys.exit('Usage')", "while True:\n  try: input()\n  except: print()"],
)
def test_a_module_with_no_main_guard_still_gives_its_functions(program_of, start):
    program = program_of("python", f"import sys\n{start}\nprint(name)\ndef twice(n): return 2 * n")
    assert program.static("Main").twice(4) == 8


def test_names_are_spelt_in_the_students_language(program):
    java = program.language == "java"
    assert program.spell("ValueError") == ("IllegalArgumentException" if java else "ValueError")


CHATTERBOXES = {
    "java": java("", """
        interface Ear { int hear(int number); }
        static class Box {
            void chatter(Ear ear) { new Thread(() -> { for (int n = 0; n < 300; n++) { java.util.concurrent.locks.LockSupport.parkNanos(2_500_000); ear.hear(n); } }).start(); }
            int echo(int number) { return number; }
        }"""),
    "python": """
        import threading
        class Ear:
            def hear(self, number): ...
        class Box:
            def chatter(self, ear):
                threading.Thread(target=lambda: [threading.Event().wait(0.002) or ear.hear(n) for n in range(300)]).start()
            def echo(self, number): return number
        """,
}  # fmt: skip


@pytest.mark.parametrize("language", CHATTERBOXES)
def test_a_thread_that_calls_a_listener_at_any_moment_never_crosses_the_answers(program_of, language):
    program, heard = program_of(language, CHATTERBOXES[language]), []
    box = program.new("Box")
    box.chatter(program.implement("Ear", lambda number: heard.append(box.echo(number)) or 0))
    while len(heard) < 300:
        assert box.echo(-1) == -1
    assert heard == list(range(300))

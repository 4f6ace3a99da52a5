import subprocess
from pathlib import Path

import pytest

from grader.languages.java.build.explanations import explain_build_error, explain_crash

FRAME = "import java.util.*;\npublic class A { public static void run() throws java.io.IOException {\n%s\n} }\n"
BUILD = {
    "int x = 1": "semicolon (;) is missing",
    'System.out.println("a";': "closing bracket",
    "if true {}": "opening round bracket",
    "if (true) {": "closing brace }",
    "} } }": "outside any class",
    "} System.out.println(1); {": "outside any method",
    "} if (true) {": "outside any method",
    "public void g() {}": "lacks its closing brace",
    "int x = 1 + ;": "A value is missing",
    "If (true) {}": "without the capital",
    "if (true) {} elseif (false) {}": "two words",
    'String s = "a;': "Add the closing",
    "String s = 'abc';": "exactly one character",
    "String s = “a”;": "curly quote (“)",
    'String s = "a”;': "curly quote (”)",
    'String s = "I’m"': "semicolon",
    "int\u00a0x;": "NO-BREAK SPACE",
    'String s = "\\d";': "backslash",
    "/* a": "Close it with */",
    "int x; x == 1;": "needs a single =",
    "if (true); {} else {}": "belongs to no if",
    "} g() {": "needs a return type",
    "} void g(); {": "has no body",
    "Math.abs(int x);": "pass the value alone",
    "count++;": "no variable called count",
    "play(1);": "no method play(int)",
    "string s;": "capital S",
    "Card c;": "no class called Card",
    "class A { Scanner s; }": "import java.util.Scanner;",
    "system.out.println();": "capital S",
    "int x = 0; if (x = 1) {}": "write ==",
    "int x = Math.random();": "double does not fit in int",
    'int x = "1";': "Integer.parseInt",
    "String s = 1;": "type int, but String is needed",
    "return 1;": "is void",
    "} int g() {": "without returning a value",
    "int x; x++;": "before it has a value",
    "int x; int x;": "declared twice",
    "toString();": "Make an object",
    '"a".charAt();': "do not match",
    "return; int x;": "can never run",
    "Thread.sleep(1);": "try with a catch",
    "public class B {}": "exactly the same name",
    "boolean b = 1 < 2 < 3;": "cannot be chained",
    "int x = 1; x.equals(1);": "no dot",
    '"a"[0] = 1;': "only on arrays",
    "final int x = 1; x = 2;": "is final",
    "new Math();": "not visible",
    "class A implements Runnable {}": "lacks a method",
    "class A implements Runnable { void run() {} }": "Put public",
    "} @Override void g() {": "none matches",
    "new List<String>();": "cannot follow new",
    "break;": "only inside a loop",
    "List<int> xs;": "Use Integer",
    "System.out.println(run());": "is void",
    "long x = 99999999999;": "too large",
    "int month = 09;": "octal",
    "if (true) {} else (1 > 2) {}": "takes no condition",
    "static int x;": "nothing can be static",
    "int x = 1; if (x => 1) {}": "write >=",
    "# a comment": "starts with //",
    "int[] a = {}; Arrays.sort(a[]);": "without []",
    "Random r = Random();": "put new before",
    "File f;": "import java.io.File;",
    'int n = "a".length;': "write length()",
    "int[] a = {}; int n = a.length();": "takes no brackets",
    "Sytem.out.println();": "nothing called Sytem",
    'boolean b = "a" < "b";': "compareTo",
    "class A { class B {} static Object b = new B(); }": "put static before",
    "class A { A(int x) {} } class B extends A { B() {} }": "super(...)",
    "class A { final int x; A() {\n}\n}": "a final field",
}
# Each gets the same error as a mistake above, whose remedy would be wrong for it.
MISFITS = {
    "Class c = int.class": "capital",
    "int my total = 1;": "is missing. Every",
    "private int x = 1;": "closing brace",
    "int x = int(2.5);": "In a call",
    "int x = 1 \\ 2;": "starts with //",
    "int x = 1; x + 1;": "single =",
    "Scanner s = Scanner(System.in);": "import",
    "int n = 1, y; if (n) y = 2;": "write ==",
    "} void g() {} void g() {": "variable",
    'int x = "a" - 1;': "range",
    "int x = 1; x.toString();": "==",
    "int x = 1; x[0] = 1;": "charAt",
    "int[] a = {}; a.length = 2;": "remove final",
    "int x = 1; x + 1 = 2;": "==",
    "long x = 08;": "too large",
    "class A { protected void g() {} } class B extends A { private void g() {} }": "public",
}
CRASH_MISFITS = {
    "int[] a = new int[3]; a[-1] = 1;": "<=",
    'Integer.parseInt("");': "nextInt",
    'Integer.parseInt("abc");': "trim",
    'throw new IllegalArgumentException("too old");': "values passed",
    'throw new ArithmeticException("negative root");': "result",
    'throw new NoSuchElementException("no such name");': "empty",
    'throw new UnsupportedOperationException("to do");': "List.of",
    'new java.io.FileReader(".");': "not found",
}
CRASH = {
    "String name = null; name.length();": "name is null",
    "throw null;": "is null",
    "int[] a = new int[3]; a[3] = 1;": "Position 3 was asked for, in an array of length 3",
    "new ArrayList<String>().get(0);": "nothing in it yet",
    "new ArrayList<>(List.of(1)).get(1);": "outside the list",
    '"a".charAt(1);': "outside the text",
    "int z = 0; z = 1 / z;": "divided by zero",
    'new Scanner("a").nextInt();': "a word for nextInt()",
    'new Scanner("").nextLine();': "none left",
    'new Scanner("").nextInt();': "none left",
    'Scanner s = new Scanner("1"); s.close(); s.next();': "after it was closed",
    "new ArrayDeque<String>().pop();": "something empty",
    'Integer.parseInt(new Scanner("\\n").nextLine());': "empty rest of that line",
    'Integer.parseInt(" 4");': "trim()",
    'Integer.parseInt("99999999999");': "too large",
    'new HashMap<String, String>().get("a").length();': "get returned null",
    "java.math.BigDecimal.ONE.divide(new java.math.BigDecimal(3));": "how to round",
    'new java.io.FileReader("C:\\\\Users\\\\me\\\\a.txt");': "its own folder",
    'new java.io.FileReader("data\\\\a.txt");': "/ works everywhere",
    'Integer.parseInt("1.5");': "not a number",
    'Object o = "a"; Integer i = (Integer) o;': "instanceof",
    "new TreeSet<Object>().add(new Object());": "implement Comparable",
    "var l = new ArrayList<>(List.of(1)); for (int i : l) l.add(i);": "Loop over a copy",
    "List.of().add(1);": "cannot be changed",
    "run();": "keeps calling itself",
    "long[] a = new long[Integer.MAX_VALUE];": "out of memory",
    "int[] a = new int[-1];": "below zero",
    'String.format("%d", 1.5);': "%d for whole numbers",
    'String.format("%d");': "more placeholders",
    'String.format("100%");': "%%",
    "new Random().nextInt(0);": "range for a random number",
    'Thread.State.valueOf("new");': "exact name",
    'new java.io.FileReader("absent.txt");': "not found",
    '"a".split("+");': "take a pattern",
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """What the real compiler and JVM say of each case, from one process."""
    folders = {case: tmp_path_factory.mktemp("case") for case in BUILD | CRASH | MISFITS | CRASH_MISFITS}
    for case, folder in folders.items():
        whole_file = case.startswith(("class ", "public class "))
        (folder / "A.java").write_text(case if whole_file else FRAME % case, encoding="utf-8")
    trials = Path(__file__).with_name("Trials.java")
    subprocess.run(["java", "-Dfile.encoding=UTF-8", "-XX:TieredStopAtLevel=1", trials, *folders.values()], check=True)
    found = {}
    for case, folder in folders.items():
        kind, line, message = (folder / "outcome").read_text(encoding="utf-8").split("\n", 2)
        found[case] = kind, message, (folder / "A.java").read_text(encoding="utf-8").split("\n")[int(line) - 1]
    return found


@pytest.mark.parametrize("case", BUILD)
def test_compile_errors(outcomes, case):
    assert BUILD[case] in explain_build_error(*outcomes[case]), outcomes[case]


@pytest.mark.parametrize("case", CRASH)
def test_crashes(outcomes, case):
    assert CRASH[case] in explain_crash(*outcomes[case]), outcomes[case]


@pytest.mark.parametrize("case", MISFITS | CRASH_MISFITS)
def test_a_remedy_that_does_not_fit_is_left_out(outcomes, case):
    kind = outcomes[case][0]
    assert kind.startswith("compiler.") if case in MISFITS else kind.endswith("Exception")
    explain = explain_build_error if case in MISFITS else explain_crash
    assert (MISFITS | CRASH_MISFITS)[case] not in explain(*outcomes[case])


def test_nothing_is_made_up_for_what_is_unknown():
    assert explain_build_error("compiler.err.cyclic.inheritance", "cyclic", "class A extends A {}") == ""
    assert explain_crash("OutOfCardsException", "{0}", "") == ""

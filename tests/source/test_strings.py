import pytest

from tests.source.sources import java, program, python

JAVA_FIELDS = 'static final String NL = "\\n"; static final int MAX = 10; String late; A() { this.late = "one"; }'


@pytest.mark.parametrize(
    "statements",
    [
        r'System.out.println("one 10\ntwo");',
        r'System.out.println("one 10" + "\r\n" + "two");',
        r"""System.out.println("one " + MAX + '\n' + "two");""",
        r'System.out.println("\u006fne\s10\12two");',
        'while (ask("one 10" + NL + "two") != secret) {}',
        'System.out.printf("one %d%ntwo", A.MAX);',
        'System.out.printf(Locale.UK, "%2$s%n%1$s", "two", "one 10");',
        'System.out.print("%s 10%ntwo".formatted(late));',
        'System.out.println("one 10" + System.lineSeparator() + "two");',
        'System.out.println("one 10".concat(System.getProperty("line.separator")).concat("two"));',
        'System.out.println(String.join(NL, "one 10", "two"));',
        'String[] both = {"one 10", "two"}; System.out.println(String.join(NL, both));',
        'System.out.println(String.join("\\n", List.of("one 10", "two")));',
        'String a = "one 10"; a += (char) 10; a = a + "two"; System.out.println(a);',
        'var b = new StringBuilder("one "); b.append(10).append(NL); b.append("two"); out.print(b.toString());',
        'System.out.println("""\n      one \\\n      10  \n      two""");',
    ],
)
def test_every_java_spelling_of_two_lines(statements):
    code = java(f"class A {{ void f() {{ {statements} }}\n{JAVA_FIELDS} }}")
    assert [text.text for text in code.texts()][-3] == "one 10\ntwo"


@pytest.mark.parametrize(
    "statements",
    [
        r'print("one 10\ntwo")',
        r'print("one 10" "\x0a" "two")',
        'print("one 10", "two", sep="\\n")',
        'print("one", 10, end=NL + "two")',
        'print(f"one {MAX}{NL}two")',
        'print("one " + str(MAX) + os.linesep + "two")',
        'print("one 10" + ending + "two")',
        'print("\\n".join(["one 10", "two"]))',
        'both = ("one 10", "two"); print(*both, sep=chr(10))',
        'print("{} 10{nl}{}".format(self.first, "two", nl=NL))',
        'print("%s %d\\ntwo" % ("one", MAX))',
        'print("""one 10\ntwo""")',
        'print(textwrap.dedent("""\\\n    one 10\n    two"""))',
        'a = "one 10"; a += "\\ntwo"; guess = int(input(a))',
        'while int(input("one 10\\ntwo")) != self.secret: pass',
    ],
)
def test_every_python_spelling_of_two_lines(statements):
    head = "from os import linesep as ending\nNL = '\\n'\nMAX = 10\nclass A:\n  first = 'one'\n  def f(self):\n"
    assert python(f"{head}    {statements}\n").texts()[-1].text == "one 10\ntwo"


def test_what_is_not_a_line_break():
    code = java(
        'class A { void f() {\n out.println("a%nb");\n out.println("a\\\\nb"); out.println("c"); // "d\\ne"\n} }'
    )
    assert [(text.text, text.line) for text in code.texts()] == [("a%nb", 2), ("a\\nb", 3), ("c", 3)]
    code = python('def f():\n  """a\n  b"""\n  print(r"a\\nb")\n  print("a", "b")\n  print(f"{{c}}")')
    assert [text.text for text in code.texts()] == ["a\\nb", "a b", "{c}"]


def test_constants_come_from_other_files_but_locals_stay_in_their_method():
    code = program(
        {
            "A.java": 'class A { void f() { String x = "a"; }\n void g(String x) { print(x + Words.BOTH); } }',
            "Words.java": 'interface Words { String ONE = "one"; String BOTH = ONE + "\\ntwo"; }',
        }
    )
    assert [(text.path, text.line, text.text) for text in code.texts()][:2] == [
        ("A.java", 1, "a"),
        ("A.java", 2, "one\ntwo"),
    ]

"""Languages that an assignment declares: JavaScript, Perl, and Fortran as one that is compiled."""

import re

import pytest

from grader.cli.main import main
from grader.errors import UsageError
from grader.result import Result
from grader.sandbox.isolation import Isolation
from tests.authoring.drafts import recorded, write
from tests.running.terminal.programs import engine_in, program_of
from tests.support import ROOT, grade, run_grader, submission, write_assignment

CHECKS = """
@check("Doubles", points=1)
def doubles(program):
    console = program.run()
    program.expect_text(console.output, "Number: ")
    program.expect_text(console.send(21), "42")
    console.expect_end()
"""
JAVASCRIPT, FORTRAN = re.findall(r"```toml\ntitle.*?\n(.*?)```", (ROOT / "docs/other-languages.md").read_text(), re.S)
PERL = 'main = "Twice"\n[language.perl]\nsuffixes = [".pl"]\nrun = ["perl", "{main}"]\n'
ASKS = """const lines = require("readline").createInterface({input: process.stdin, output: process.stdout});
setTimeout(() => lines.question("Number: ", n => { console.log(require("./sums").twice(n)); lines.close(); }), 50);"""
READS = 'process.stdout.write("Number: "); const b = Buffer.alloc(9); require("fs").readSync(0, b); '
COMPILED = """program twice\ninteger :: n\nwrite(*, '(A)', advance='no') 'Number: '\nread *, n
print '(I0)', 2 * n\nend program"""


@pytest.mark.parametrize(
    ("settings", "files"),
    [
        (JAVASCRIPT, {"twice.js": ASKS, "sums.js": "exports.twice = n => 2 * n;"}),
        (JAVASCRIPT, {"index.js": READS + "console.log(2 * parseInt(b));"}),
        (PERL, {"twice.pl": 'print "Number: "; print 2 * <STDIN>, "\\n";'}),
        (FORTRAN, {"twice.f90": COMPILED}),
    ],
    ids=["readline", "readSync", "perl", "fortran"],
)
def test_a_dialogue_is_held(tmp_path, settings, files):
    wrong = {path: text.replace("2 *", "3 *") for path, text in files.items()}
    with engine_in(tmp_path, settings, CHECKS) as engine:
        right, wrong = engine.grade(submission(files)), engine.grade(submission(wrong))
    assert (right.score, wrong.score) == (1, 0), right.checks
    assert "63" in wrong.checks[0].message


@pytest.mark.parametrize("mechanism", ["bubblewrap", "landlock"])
def test_input_can_be_read_by_its_name(tmp_path, mechanism):
    files = {"twice.js": 'console.log(2 * require("fs").readFileSync("/dev/stdin", "utf8"));'}
    with (
        engine_in(tmp_path, JAVASCRIPT, isolation=Isolation(mechanism)) as engine,
        program_of(engine, files) as program,
    ):
        console = program.run()
        assert console.waiting, console.errors
        assert (console.send(4), console.close_input()) == ("", "8\n")
        assert program.output(stdin="in", files={"in": "5"}) == "10\n"


def test_a_crash_after_the_right_output_fails_where_the_model_answer_ends_well(tmp_path):
    checks = """
        @check("Doubles", points=1)
        def doubles(program): program.prints_as_reference(args=[21], part_marks=True)

        @check("Refuses", points=2)
        def refuses(program): program.prints_as_reference()
    """
    model = 'const n = process.argv[2]; if (!n) { console.error("No."); process.exit(2); } console.log(2 * n);'
    write(tmp_path, {"reference/javascript/solution/twice.js": model})
    assignment = recorded(write_assignment(tmp_path, checks, JAVASCRIPT))
    endings = ("null.x;", "process.exitCode = 1;", 'console.error("Done.");')
    crashes, *others = (grade(assignment, {"twice.js": model + ending}) for ending in endings)
    assert [one.score for one in (crashes, *others)] == [2, 3, 3]
    assert "ended with an error (exit status 1)" in crashes.checks[0].message
    assert any("TypeError" in step.text for step in crashes.checks[0].transcript)


def test_a_failed_build_has_its_line(tmp_path):
    with engine_in(tmp_path, FORTRAN, CHECKS) as engine:
        result = engine.grade(submission({"twice.f90": COMPILED.replace("read *", "reed *")}))
    assert (result.status, result.build_errors[0].line) == ("build_failed", 4)


def test_a_class_is_graded_on_input_and_output_files(tmp_path):
    settings = f'title = "Sum"\nsuite = "files"\n{JAVASCRIPT}'
    write(tmp_path / "task", {"assignment.toml": settings, "tests/1.in": "1\n2\n", "tests/1.out": "3\n"})
    adds = 'console.log(require("fs").readFileSync("/dev/stdin", "utf8").split("\\n").reduce((a, b) => +a + +b));'
    write(tmp_path / "class", {"ada/twice.js": adds, "ben/twice.js": "console.log(4)"})
    assert not main(
        ["grade", str(tmp_path / "task"), str(tmp_path / "class"), "--out", str(tmp_path / "out"), "--jobs", "1"]
    )
    results = [Result.from_json(path.read_bytes()) for path in sorted(tmp_path.glob("out/results/*.json"))]
    assert [(one.language, one.score) for one in results] == [("javascript", 1), ("javascript", 0)]


def test_where_no_dialogue_can_be_held_one_sentence_says_so(tmp_path):
    write_assignment(tmp_path / "task", CHECKS, PERL)
    write(tmp_path, {"twice.pl": "print 1;"})
    done = run_grader("check", tmp_path / "task", tmp_path / "twice.pl", env={"GRADER_TRANSPORT": "pipes"})
    assert done.returncode == UsageError.exit_code and "can hold a dialogue only on Linux" in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('".pl"', '"pl"', "line 4: each suffix begins with its dot"),
        ('"perl", "{main}"', '"perl {main}"', "line 5: give each word"),
        ("{main}", "{file}", "line 5: there is no placeholder {file}"),
        ("run =", "runs =", "line 5: unknown key `runs`"),
        ("language.perl", "language.java", "line 3: the name of a declared language"),
    ],
)
def test_a_mistake_in_a_declaration_is_named(tmp_path, old, new, said):
    with pytest.raises(UsageError, match=said):
        write_assignment(tmp_path, CHECKS, PERL.replace(old, new))

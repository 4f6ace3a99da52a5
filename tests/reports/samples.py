"""Hand-made Results for the tests of every report. The students are made up."""

from hypothesis import strategies as st
from msgspec.structs import replace

from grader.result import Adjustment, CheckResult, ClassBox, Finding, Item, Marking, Result, Source, Step

PREFIX = "grader replay guess ."
SOURCE = """\
import java.util.Scanner;

/* A guessing game,
   in two lines of comment. */
public class Guess {
    public static void main(String[] args) {
        int secret = (int) (Math.random() * 10) + 1;
        int guess = new Scanner(System.in).nextInt();
        if (guess > secret) System.out.println("Too Low!"); // a long line, which a phone must not scroll sideways for
    }
}
"""
PASSED = CheckResult("prompt", "The prompt is worded exactly", "passed", 40, 40, outcome="io")
FAILED = CheckResult(
    "hints",
    "Each wrong guess gets the right hint",
    "failed",
    0,
    15,
    message='The secret was 3 and we guessed 7, so the hint should be "Too High!".',
    hint="Look at the comparison.",
    transcript=(Step("output", "Type in your guess!"), Step("input", "7"), Step("output", "Too Low!", marked=True)),
    replay="hints:4f2a",
    outcome="logic",
    mistake="swapped",
    cause="The two hints are swapped.",
)
BLOCKED = CheckResult("count", "Guesses are counted", "blocked", 0, 15, blocked_by="hints", outcome="logic")
PARTIAL = CheckResult(
    "methods",
    "The work is split into methods",
    "partial",
    7.5,
    15,
    message="We found 1 of the 2 methods.",
    findings=(Finding("Guess.java", 6, "main does all the work.", SOURCE.split("\n")[5], "Move a step out of it."),),
)
HIDDEN = CheckResult(
    "edges",
    "Guesses at the edges work",
    "failed",
    0,
    15,
    message="SECRET message",
    hint="SECRET hint",
    transcript=(Step("input", "SECRET input"),),
    findings=(Finding("Guess.java", 7, "SECRET finding"),),
    replay="edges:SECRET",
    hidden=True,
    mistake="SECRET mistake",
    cause="SECRET cause",
)
CLASSES = (
    ClassBox("Player", "interface", methods=("+ getName(): String", "+ getPoints(): int")),
    ClassBox(
        "SimplePlayer", "class", ("- name: String", "- hand: Card"), ("+ getName(): String",), ("Player",), ("Card",)
    ),
    ClassBox(
        "Card", "class", ("- suit: Suit", "- value: int"), ("+ compareTo(Card): int",), ("Comparable",), ("Suit",)
    ),
    ClassBox("Suit", "enum", ("CLUBS", "DIAMONDS", "HEARTS", "SPADES")),
    ClassBox("Deck", "class", ("- cards: List<Card>",), ("+ deal(): Card", "+ shuffle()"), holds=("Card",)),
    ClassBox("Game", "class", ("- deck: Deck", "- players: Player[]"), ("+ play()",), holds=("Deck", "Player")),
)
GRADED = Result(
    assignment="guess",
    title="The guessing game",
    student="s001",
    name="Ada Sample",
    language="java",
    seed=0,
    status="graded",
    score=47.5,
    max_score=100,
    checks=(PASSED, BLOCKED, HIDDEN, FAILED, PARTIAL),
    notes=("Read Guess.java as Windows-1252.",),
    flags=("SECRET flag",),
    isolation="bubblewrap",
    grader_version="0.1.0",
    outcomes={"io": "Read and print", "logic": "Choose between branches"},
    manual=(Item("style", "Names and comments", 10, "io"),),
    sources=(Source("Guess.java", SOURCE),),
    classes=CLASSES,
)
MARKED = replace(
    GRADED,
    marking=Marking(
        total=48.5,
        max_total=110,
        adjustments=(
            Adjustment("manual", "Names and comments", 8, 10, "style", "Clear names."),
            Adjustment("mercy", "Mended by the instructor", -2, comment="A missing semicolon."),
            Adjustment("late", "1 day late", -5),
        ),
        comment="A good start.\nCome and see me about the hints.",
        submitted_at="2026-10-05T14:22:10+00:00",
        mercy_diff="--- Guess.java\n+++ Guess.java (mended)\n@@ -1 +1 @@\n"
        "-import java.util.Scanner\n+import java.util.Scanner;\n",
    ),
)
_NOT_RUN = tuple(CheckResult(c.id, c.title, "blocked", 0, c.max_points, hidden=c.hidden) for c in GRADED.checks)
BUILD_FAILED = replace(
    GRADED,
    status="build_failed",
    score=0,
    checks=_NOT_RUN,
    classes=(),
    flags=(),
    build_errors=(
        Finding("Guess.java", 1, "';' expected", "import java.util.Scanner", "End the line with a semicolon."),
    ),
)
NOTHING = replace(BUILD_FAILED, status="no_submission", build_errors=(), sources=(), message="The folder is empty.")
ERROR = replace(GRADED, status="error", score=None, checks=(), flags=(), message="The sandbox did not start.")
EVERY_STATUS = (GRADED, MARKED, BUILD_FAILED, NOTHING, ERROR)

HOSTILE = (
    "<script>window.hit=1</script>",
    '"><img src=x onerror="window.hit=1">',
    "</style></title></svg>",
    "=1+1",
    "../x",
    "\x1b[2J\x1b]0;title\x07",
    "\u202egnp.exe",
    "山田 太郎 سارة Ёлка",
    "W" * 300,
)
_PIECES = [
    "\n",
    "\r",
    " ",
    "\t",
    "::",
    "::error::x",
    "##[",
    "#",
    "[",
    "]]>",
    "[[ATTACHMENT|/x]]",
    "`",
    "```",
    "|",
    "%0A",
]
hostile_text = st.lists(
    st.sampled_from([*_PIECES, *HOSTILE[:-1], "\x00", "\ud800", "\uffff", "\x85", "\u2028", "&", "[a](b)", "a.b@c.de"])
    | st.text(max_size=4),
    max_size=8,
).map("".join)


def saying(text, status="graded"):
    """A Result with `text` wherever a student's words can reach."""
    finding = Finding(text, 1, text, text, text)
    steps = tuple(Step(kind, text, kind == "log") for kind in ("output", "input", "call", "log", "stderr", "remark"))
    return replace(
        GRADED,
        status=status,
        student=text,
        name=text,
        message=text,
        notes=(text,),
        flags=(text,),
        checks=(
            replace(FAILED, message=text, hint=text, transcript=steps, findings=(finding,), mistake=text, cause=text),
            PASSED,
        ),
        build_errors=(finding,) if status == "build_failed" else (),
        sources=(Source(text, text), Source("Guess.java", text)),
        classes=(ClassBox(text, "class", (text,), (text,), (text,), (text,)),),
        marking=Marking(1, 100, (Adjustment("late", text, -1, comment=text),), text, text, text),
    )


def a_class(size):
    """In every 20 students: one fault of ours, one absentee, two build failures, and scores of 47.5, 85 and 100."""
    perfect = tuple(
        CheckResult(c.id, c.title, "passed", c.max_points, c.max_points, outcome=c.outcome) for c in GRADED.checks
    )
    nearly = tuple(
        replace(FAILED, mistake="silent", cause="No hint is printed.", message="No hint came.")
        if c.id == "hints"
        else c
        for c in perfect
    )
    good = replace(GRADED, flags=())
    kinds = [ERROR, NOTHING, *[BUILD_FAILED] * 2, MARKED, *[good] * 3]
    kinds += [replace(good, score=85, checks=nearly)] * 5 + [replace(good, score=100, checks=perfect)] * 7
    return [replace(kinds[n % 20], student=f"s{n}", name=f"Sample {n}") for n in range(size)]

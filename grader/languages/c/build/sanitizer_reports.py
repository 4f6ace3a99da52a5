"""Puts in plain words what an instrumented program reports: AddressSanitizer, UBSan and runtime/memory.c."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from grader.intake.submission import SourceFile
from grader.languages.program_files import file_at
from grader.languages.terminal import Defect
from grader.result import Finding

UnsetUses = Callable[[], Sequence[tuple[SourceFile, int, str]]]
_REPORT = re.compile(r"(?:ERROR: AddressSanitizer: |gradewright: )(?:attempting )?([\w-]+)")
_UNDEFINED = re.compile(r"([^\s:][^\n:]*):(\d+):\d+: runtime error: (?:index (-?\d+) out of bounds .*?\[(\d+)\]|exec)")
_FRAME = re.compile(r"^frame (.*):(\d+)$", re.M)
_REPEATS = re.compile(r"^repeats (.*):(\d+)$", re.M)
_OVERRUN = (
    "The program goes outside an array.",
    "This line {access} outside an array, or outside a block of memory",
    "An array of n items has the places 0 to n - 1, and a string needs one more place for its final '\\0'.",
)
_GONE = (
    "The program uses a local variable that no longer exists.",
    "This line {access} a local variable whose function or block has ended",
    "Do not keep or return the address of a local variable.",
)
_WRONG_FREE = (
    "The program frees memory in the wrong way.",
    "This line frees something that was not allocated in the matching way",
    "Give free the very pointer that malloc gave. Pair new with delete, and new[] with delete[].",
)
_UNSET = (
    "The program uses a variable that has no value yet.",
    "This line uses a variable that was never given a value",
    "A local variable, like memory from malloc, holds whatever was there before. Give it a value first.",
)
_MEMORY_ERRORS = {
    "overflow": _OVERRUN,
    "underflow": _OVERRUN,
    "unknown-crash": _OVERRUN,
    "heap-use-after-free": (
        "The program uses memory after freeing it.",
        "This line {access} memory that has already been freed",
        "Take what you need from it before you free it.",
    ),
    "double-free": (
        "The program frees the same memory twice.",
        "This line frees memory that has already been freed",
        "Free each block once. Two pointers may lead to the same one.",
    ),
    "stack-use-after-return": _GONE,
    "stack-use-after-scope": _GONE,
    "free": _WRONG_FREE,
    "alloc-dealloc-mismatch": _WRONG_FREE,
    "unset": _UNSET,
    "leak": (
        "The program loses memory without freeing it.",
        "The memory that this line allocates is never freed",
        "Free it, or delete it, before the last pointer to it is gone.",
    ),
}
_CRASHES = {
    "stack-overflow": (
        "The program runs out of stack.",
        "The stack ran out in this function",
        "Look for a function that calls itself without end, or for a very large local array.",
    ),
    "null": (
        "The program uses a null pointer.",
        "This line {access} through a pointer that is null",
        "See where the pointer gets its value. With scanf, see that a number's variable has & before it.",
    ),
    "SEGV": (
        "The program uses a pointer that leads nowhere.",
        "This line {access} memory that is not the program's to use",
        "Look for a pointer that was never set, an index far outside its array, a change to a string literal, "
        "or an argument of scanf or printf that does not fit its format.",
    ),
    "FPE": ("The program divides by zero.", "This line divides a whole number by zero", "Test the divisor first."),
    "exception": ("The program does not catch an exception.", "This line throws {thrown}, and nothing catches it", ""),
    "assertion": ("An assertion of the program fails.", "This assertion is false", ""),
    "return": (
        "A function ends without returning its value.",
        "This function reaches its end without a return",
        "Every path through it must return a value.",
    ),
}
_RELATED = (("freed by thread", "It was freed here"), ("allocated by thread", "It was allocated here"))


def defects(errors: str, files: Mapping[str, SourceFile], unset_uses: UnsetUses, *, differs: bool) -> list[Defect]:
    found = list(_undefined(errors, files))
    reports = list(_REPORT.finditer(errors))
    for report, following in zip(reports, [*reports[1:], None], strict=False):
        text = errors[report.start() : following.start() if following else None]
        if (kind := _kind(report[1], text, errors[: report.start()])) and (one := _defect(kind, text, errors, files)):
            # UBSan goes on after an index that is out of bounds, and AddressSanitizer then sees what that leads to.
            follows = kind in ("overflow", "underflow", "unknown-crash", "stack-overflow", "SEGV", "null")
            found += [] if follows and found and found[-1].cause == _OVERRUN[0] else [one]
    if differs and all(report[1] == "leak" for report in reports) and not _UNDEFINED.search(errors):
        # The two builds differ only in what unset memory holds, and in addresses.
        message = "What the program prints depends on a variable that has no value yet, and this line may use one"
        named = [file.finding(line, f"{message}: {_quoted(text)}", _UNSET[2]) for file, line, text in unset_uses()]
        found += [Defect(_UNSET[0], tuple(named[:3]))] * bool(named)
    return found


def endless_loop(errors: str, files: Mapping[str, SourceFile]) -> list[Finding]:
    """The last two reports must agree, and together they cover most of what was run."""
    last = _REPEATS.findall(errors)[-2:]
    if len(last) == 2 and last[0] == last[1] and (file := file_at(last[0][0], files)):
        return [file.finding(int(last[0][1]), "It kept coming back to this line")]
    return []


def _quoted(warning: str) -> str:
    name = re.search(r"['‘](.+?)['’]", warning)
    return name[1] if name else "see its variables"


def _undefined(errors: str, files: Mapping[str, SourceFile]) -> Iterator[Defect]:
    for path, line, index, size in _UNDEFINED.findall(errors):
        if file := file_at(re.sub(r"^.*[>?] ", "", path), files):
            cause, message, advice = _OVERRUN if index else _CRASHES["return"]
            if index:
                message = f"This line goes outside an array whose places are 0 to {int(size) - 1}"
            yield Defect(cause, (file.finding(int(line), message, advice),), bool(index))


def _kind(word: str, text: str, before: str) -> str | None:
    if word == "ABRT":
        last = before[-1000:]
        if "terminate called after throwing" in last or "uncaught exception" in last:
            return "exception"
        if re.search(r"Assertion '(__n|__pos) <=? |Assertion '!(this->)?empty\(\)", last):
            return "overflow"
        return "assertion" if "Assertion `" in last or "Assertion failed" in last else None
    if word == "SEGV" and "points to the zero page" in text and "high value address" not in text:
        return "null"
    kind = word if word in _MEMORY_ERRORS or word in _CRASHES else word.rpartition("-")[2]
    return kind if kind in _MEMORY_ERRORS or kind in _CRASHES else None


def _defect(kind: str, text: str, errors: str, files: Mapping[str, SourceFile]) -> Defect | None:
    cause, message, advice = _MEMORY_ERRORS.get(kind) or _CRASHES[kind]
    access = "writes" if "WRITE" in text else "reads" if "READ" in text else "reaches"
    if kind == "SEGV" and access == "reads":  # The sanitizer reads its own table first, even for a write.
        access = "reaches"
    thrown = re.search(r"an instance of '(.{1,100}?)'|exception of type ([\w:]+)", errors)
    message = message.format(access=access, thrown=(thrown[1] or thrown[2]) if thrown else "an exception")
    places = _places(text, files)
    if kind == "stack-overflow":  # Which call came last is chance. The one that repeats is not.
        places = sorted(places, key=lambda place: (-places.count(place), place[1]))[:1]
        message = (
            "The stack ran out at this call" if text.count(f":{places[0][1]}\n" if places else "\0") > 3 else message
        )
    if not places:
        return None
    findings: list[Finding] = [places[0][0].finding(places[0][1], message, advice)]
    findings += [file.finding(line, "Called from here") for file, line in places[1:2] if (file, line) != places[0]]
    for heading, words in _RELATED:
        findings += [file.finding(line, words) for file, line in _places(text.partition(heading)[2], files)[:1]]
    return Defect(cause, tuple(findings), kind in (*_MEMORY_ERRORS, "null", "SEGV"), can_crash=kind != "leak")


def _places(text: str, files: Mapping[str, SourceFile]) -> list[tuple[SourceFile, int]]:
    """The submission's own lines in the first stack of the text, innermost first."""
    stack = text[text.find("\nframe ") :].partition("\n\n")[0]
    return [(file, int(line)) for path, line in _FRAME.findall(stack) if (file := file_at(path, files)) and int(line)]

"""What a student is told when their program crashes, runs away or lacks a member."""

import difflib
import re
from collections.abc import Iterable, Sequence

from grader.intake.submission import SourceFile
from grader.languages.capabilities import Explanations, SourceQuestions
from grader.languages.duplicate_files import squashed
from grader.languages.language import Build, Language
from grader.languages.terminal import Defect
from grader.result import Finding
from grader.running.events import ExceptionReport
from grader.running.failures import MissingName, ProgramFault, RanAway, Thrown
from grader.sandbox.limits import Limits
from grader.source.slips import Loop

Place = tuple[str, int, str]
"""A frame of a stack: its origin, its line and its function."""
MOST_FRAMES_SHOWN = 5
_NO_WINDOW = re.compile(
    r"HeadlessException|TclError|(Import|ModuleNotFound)Error: .*(tkinter|turtle'|lib(tk|tcl|X|BLT))"
)
_LIBRARY_FILE = re.compile(r" \((/|[A-Z]:\\)[^()]*\.(py|so|pyd)\)")
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+|(?<=\w@)[0-9a-f]{1,8}\b(?![.\w])")


_CAUSES = {
    "cpu_seconds": "The program loops for ever, or is far too slow.",
    "total_cpu_seconds": "The program is too slow.",
    "output_kb": "The program prints for ever.",
    "memory_mb": "The program uses more and more memory.",
    "disk_mb": "The program writes too much to the disk.",
    "threads": "The program starts too many threads.",
    "processes": "The program starts too many processes.",
    "stuck": "The program waits for something that never comes.",
}
_CRASHES = {
    **dict.fromkeys((-11, 0xC0000005), "it used memory that is not its own (a segmentation fault)"),
    **dict.fromkeys((-8, 0xC0000094), "it made a division that cannot be done (an arithmetic exception)"),
    0xC00000FD: "it ran out of stack",
    -6: "it was aborted",
}


def over_limit(limit: str, who: str, limits: Limits, findings: Iterable[Finding], *, counting: bool = False) -> RanAway:
    """`limit` is a field of Limits, or "stuck". `counting` says that it was in no loop but those that count."""
    loop = "Look for a loop whose condition never becomes false"
    computing = f"it was still computing at the time limit ({limits.cpu_seconds:g} s of CPU time for one step)"
    again = "work that is done again and again"
    grows = "Look for a list or a text that grows in a loop that never ends."
    messages = {
        "cpu_seconds": f"{who} is too slow: {computing}. Look for {again}."
        if counting
        else f"{who} may loop for ever, or be too slow: {computing}. {loop}, or for {again}.",
        "total_cpu_seconds": f"{who} is too slow: it used up the time limit for a whole check "
        f"({limits.total_cpu_seconds:g} s of CPU time). Look for {again}.",
        "output_kb": f"{who} seems to print for ever: it kept printing until we stopped it (the limits were "
        f"{limits.output_kb} KB of output, and {limits.cpu_seconds:g} s of CPU time for one step). "
        f"{loop}, or one that prints without reading new input.",
        "memory_mb": f"{who} seems to use more and more memory for ever: it kept taking more until we stopped it "
        f"(the memory limit was {limits.memory_mb} MB, and the time limit {limits.cpu_seconds:g} s of CPU time for "
        f"one step). {grows}",
        "disk_mb": f"{who} wrote more than the disk limit allows ({limits.disk_mb} MB). "
        "Look for a loop that writes or makes files and never ends.",
        "threads": f"{who} started more threads than the limit allows ({limits.threads}). "
        "Look for a loop that starts threads and never ends.",
        "processes": f"{who} started more processes than the limit allows ({limits.processes} at one time). "
        "Look for a loop that forks and never ends, or for a child that goes on with its parent's loop.",
        "stuck": f"{who} is stuck: it neither finished nor asked for input, and was doing no work. "
        "Look for a wait on a lock, a thread or a window that never comes to an end, or a very long timer.",
    }
    return RanAway(limit, messages[limit], findings, cause=_CAUSES[limit])


def where_it_ran(stacks: Sequence[Sequence[Place]], build: Build, language: Language) -> tuple[list[Finding], bool]:
    """The loop that the program was in whenever we looked, and whether it only counts or recurses there.

    Each stack has its innermost frame first.
    """
    own = [kept for stack in stacks if (kept := [place for place in reversed(stack) if place[0] in build.origins])]
    shared: list[tuple[SourceFile, range]] = []
    for places in zip(*own[len(own) // 2 :], strict=False):  # At first it may still have been on its way.
        if len({(origin, function) for origin, _, function in places}) > 1:
            break
        lines = [line for _, line, _ in places]
        shared.append((build.origins[places[0][0]], range(min(lines), max(lines) + 1)))
    loops: list[tuple[SourceFile, Loop]] = []
    if isinstance(language, SourceQuestions):
        loops = [(file, loop) for file, lines in reversed(shared) for loop in language.loops_around(file, lines)]
    for file, loop in sorted(loops, key=lambda found: found[1].counted)[:1]:
        return [file.finding(loop.line, "It was still in this loop when we stopped it")], loop.counted
    recurses = bool(shared) and len({(origin, function) for origin, _, function in own[-1]}) < len(own[-1])
    return [file.finding(lines[0], "It was here when we stopped it") for file, lines in shared[-1:]], recurses


def died(who: str) -> ProgramFault:
    return ProgramFault(
        "died",
        f"{who} stopped abruptly, with no exception to show. "
        "That happens when a program kills its own process, or closes or writes into its raw standard streams.",
        cause="The program's process stops abruptly.",
    )


def crashed(who: str, status: int, defects: Sequence[Defect]) -> ProgramFault:
    """A process was ended by a signal, or by an exception of Windows. The last of the `defects` came just before."""
    message = f"{who} crashed: {_CRASHES.get(status, 'the system ended it')}."
    findings = [finding for defect in defects[-2:] for finding in defect.findings]
    return ProgramFault("crash", message, findings, cause=defects[-1].cause if defects else "The program crashes.")


def thrown(exception: ExceptionReport, who: str, build: Build, language: Language) -> Thrown:
    kind, text = exception.types[0][:200], _ADDRESS.sub("...", exception.message[:500])
    text = _LIBRARY_FILE.sub("", text)
    if _NO_WINDOW.match(f"{kind}: {text}"):
        lines = [file.finding(line, "Here") for one, line, _ in exception.frames if (file := build.origins.get(one))]
        message = f"{who} needs a window, and there is no screen where it is graded."
        return Thrown(tuple(exception.types), "", message, lines[:1], "The program needs a window.")
    findings: list[Finding] = []
    for origin, line, function in dict.fromkeys(exception.frames):
        if (file := build.origins.get(origin)) and len(findings) < MOST_FRAMES_SHOWN:
            place = "" if function.startswith("<") else f", in {function[:100]}"
            advice = "" if findings else _advice(language, kind, text, file.finding(line, "").source)
            findings.append(
                file.finding(line, f"Called from here{place}" if findings else f"{kind} came from here{place}", advice)
            )
    message = f"{who} crashed with {kind}: {text}" if text else f"{who} crashed with {kind}."
    if not findings and (advice := _advice(language, kind, text, "")):
        message += f"\n{advice}"
    inside = next((name for origin, _, name in exception.frames if origin in build.origins), "<")
    cause = f"The program crashes with {kind}{'' if inside.startswith('<') else f' in {inside[:100]}'}."
    return Thrown(tuple(exception.types), text, message, findings, cause)


def _advice(language: Language, exception: str, message: str, source_line: str) -> str:
    return language.explain_crash(exception, message, source_line) if isinstance(language, Explanations) else ""


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """A candidate may be a signature, such as `getName()` or `int age`."""
    by_name = {squashed(_name_in_signature(candidate)): candidate for candidate in sorted(candidates, reverse=True)}
    found = difflib.get_close_matches(squashed(name), by_name, n=1, cutoff=0.7)
    return by_name[found[0]] if found else None


def _name_in_signature(signature: str) -> str:
    return signature.partition("(")[0].rpartition(" ")[2]


def missing(owner: str, noun: str, name: str, usage: str, candidates: Iterable[str]) -> ProgramFault:
    """`usage` shows how the check used the member, for when the name is right and the rest is not."""
    candidates = sorted({candidate[:200] for candidate in candidates})
    if same := [candidate for candidate in candidates if _name_in_signature(candidate) == name]:
        message = f"We tried {usage}, but {owner} has only {' and '.join(same[:4])}, which cannot be used in that way."
        return ProgramFault(f"missing {name}", message, cause=misdeclared(owner, noun, name))
    match = nearest(name, candidates)
    advice = f" The nearest match is {match}: check the spelling and the capitals." if match else ""
    cause = f"{'The work' if owner == 'Your work' else owner} has no {noun} named {name}."
    return MissingName(noun, name, f"{owner} has no {noun} named {name}.{advice}", cause)


def misdeclared(owner: str, noun: str, name: str) -> str:
    member = f"The {owner} constructor" if noun == "constructor" else f"The {noun} {name} of {owner}"
    return f"{member} is not declared as the task says."

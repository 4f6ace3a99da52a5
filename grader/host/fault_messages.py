"""What a student is told when their program crashes, runs away or lacks a member."""

import difflib
import re
from collections.abc import Iterable

from grader.host.failures import ProgramFault, Thrown
from grader.host.frames import ExceptionReport
from grader.languages.copies import squashed
from grader.languages.language import Build, Language
from grader.result import Finding
from grader.sandbox.limits import Limits

MOST_FRAMES_SHOWN = 5
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+|(?<=\w@)[0-9a-f]{1,8}\b(?![.\w])")


def over_limit(limit: str, who: str, limits: Limits) -> ProgramFault:
    """`limit` is a field of Limits, or "stuck"."""
    loop = "Look for a loop whose condition never becomes false"
    messages = {
        "cpu_seconds": f"{who} seems to loop for ever: it kept computing until it reached the time limit "
        f"({limits.cpu_seconds:g} s of CPU time for one step). {loop}.",
        "total_cpu_seconds": f"{who} is too slow: it used up the time limit for all checks together "
        f"({limits.total_cpu_seconds:g} s of CPU time). Look for work that is done again and again.",
        "output_kb": f"{who} seems to print for ever: it kept printing until we stopped it (the output limit is "
        f"{limits.output_kb} KB). {loop}, or one that prints without reading new input.",
        "memory_mb": f"{who} seems to use more and more memory for ever: it reached the memory limit "
        f"({limits.memory_mb} MB). Look for a list or a text that grows in a loop that never ends.",
        "disk_mb": f"{who} wrote more than the disk limit allows ({limits.disk_mb} MB). "
        "Look for a loop that writes or makes files and never ends.",
        "threads": f"{who} started more threads than the limit allows ({limits.threads}). "
        "Look for a loop that starts threads and never ends.",
        "stuck": f"{who} is stuck: it neither finished nor asked for input, and was doing no work. "
        "Look for a wait on a lock, a thread or a window that never comes to an end.",
    }
    return ProgramFault(limit, messages[limit])


def died(who: str) -> ProgramFault:
    return ProgramFault(
        "died",
        f"{who} stopped abruptly, with no exception to show. "
        "That happens when a program kills its own process, or closes or writes into its raw standard streams.",
    )


def thrown(exception: ExceptionReport, who: str, build: Build, language: Language) -> Thrown:
    kind, text = exception.types[0][:200], _ADDRESS.sub("...", exception.message[:500])
    findings: list[Finding] = []
    for origin, line, function in dict.fromkeys(exception.frames):
        if (file := build.origins.get(origin)) and len(findings) < MOST_FRAMES_SHOWN:
            place = "" if function.startswith("<") else f", in {function[:100]}"
            advice = "" if findings else language.explain_crash(kind, text, file.finding(line, "").source)
            findings.append(
                file.finding(line, f"Called from here{place}" if findings else f"{kind} came from here{place}", advice)
            )
    message = f"{who} crashed with {kind}: {text}" if text else f"{who} crashed with {kind}."
    if not findings and (advice := language.explain_crash(kind, text, "")):
        message += f"\n{advice}"
    return Thrown(tuple(exception.types), text, message, findings)


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """A candidate may be a signature, such as `getName()` or `int age`."""
    by_name = {squashed(_bare(candidate)): candidate for candidate in sorted(candidates, reverse=True)}
    found = difflib.get_close_matches(squashed(name), by_name, n=1, cutoff=0.6)
    return by_name[found[0]] if found else None


def _bare(signature: str) -> str:
    return signature.partition("(")[0].rpartition(" ")[2]


def missing(owner: str, noun: str, name: str, usage: str, candidates: Iterable[str]) -> ProgramFault:
    """`usage` shows how the check used the member, for when the name is right and the rest is not."""
    candidates = sorted({candidate[:200] for candidate in candidates})
    if same := [candidate for candidate in candidates if _bare(candidate) == name]:
        message = f"We tried {usage}, but {owner} has only {' and '.join(same[:4])}, which cannot be used in that way."
    else:
        match = nearest(name, candidates)
        advice = f" The nearest match is {match}: check the spelling and the capitals." if match else ""
        message = f"{owner} has no {noun} named {name}.{advice}"
    return ProgramFault(f"missing {name}", message)

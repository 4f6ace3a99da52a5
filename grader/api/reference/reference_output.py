"""Holds a program to what the reference printed in the same case."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from grader.api.console import Console
from grader.compare.partial_credit import share_earned
from grader.compare.recordings import Inputs, digest
from grader.compare.text_assertions import expect_text
from grader.errors import GraderFault
from grader.languages.language import Language
from grader.running.chance import Chance
from grader.running.failures import Failure, ProgramFault

Start = Callable[..., Console]


@dataclass(frozen=True)
class OutputComparison:
    """One run of a program, and what is compared besides its output."""

    main: str
    typed: Sequence[str]
    args: Sequence[str]
    files: Mapping[str, bytes]
    stdin: str | None
    writes: Sequence[str]
    errors: bool
    exit_code: bool

    @property
    def inputs(self) -> Inputs:
        if self.typed and self.stdin is not None:
            raise GraderFault("Give either lines to type or `stdin`, not both.")
        files = {name: digest(content) for name, content in self.files.items()}
        case = {"main": self.main, "inputs": self.typed, "args": self.args, "files": files, "writes": self.writes}
        more = {
            "stdin": self.stdin is not None and digest(self.stdin.encode()),
            "errors": self.errors,
            "exit_code": self.exit_code,
        }
        return case | {name: value for name, value in more.items() if value}


def observed_printing(case: OutputComparison, start: Start, language: Language, chance: Chance) -> object:
    console = start(chance)
    turns = [console.output, *map(console.send, case.typed)]
    if console.waiting:
        try:
            turns.append(console.close_input())
            console.expect_end()
        except Failure:
            raise Failure("It wanted more input than the check gives. Add the lines that make it end.") from None
    answer: dict[str, object] = {"turns": turns, "files": {name: console.file(name) for name in case.writes}}
    if not (language.shows_crashes or case.exit_code or console.exit_code):
        answer["succeeds"] = True
    return answer | {name: getattr(console, name) for name in ("errors", "exit_code") if getattr(case, name)}


def expect_as_recorded(
    case: OutputComparison, expected: Mapping[str, Any], start: Start, strictness: str, *, part_marks: bool
) -> Console:
    try:
        console = _play_case(case, expected, start, strictness)
        _expect_no_crash(expected, console)
        _expect_the_rest(case, expected, console, strictness)
    except Failure as failure:
        if part_marks and not isinstance(failure, ProgramFault):
            failure.share = _share_earned(case, expected, start, strictness)
            # That run went to the end, and the transcript should stop where the mistake is.
            with suppress(Failure):
                _play_case(case, expected, start, strictness)
        raise
    return console


def _play_case(case: OutputComparison, expected: Mapping[str, Any], start: Start, strictness: str) -> Console:
    turns, console = expected["turns"], start()
    try:
        _follow(strictness, console, case.typed, turns)
    except Failure as failure:
        # A program that reads to the end of its input may as well read it all before it answers.
        if len(turns) > len(case.typed) + 1 and not console.fault:
            console = _to_the_end(start(), case.typed)
            expect_text(console.output, "".join(turns), strictness)
            console.expect_end()
        elif expected.get("errors", "").strip() and console.output.strip() and not (console.errors or case.typed):
            raise _on_the_wrong_stream(failure, console, expected["errors"]) from None
        else:
            raise
    return console


def _on_the_wrong_stream(failure: Failure, console: Console, errors: str) -> Failure:
    if errors.strip() not in console.output:
        return failure
    line = errors.strip().splitlines()[0]
    message = f'"{line}" should be printed on standard error, but it went to standard output.'
    return Failure(message, wrong_line=line, cause="An error message is printed on standard output.")


def _follow(strictness: str, console: Console, typed: Sequence[str], turns: Sequence[str]) -> None:
    expect_text(
        console.output, turns[0], strictness, "The output before the first input" if turns[1:] else "The output"
    )
    for line, turn in zip(typed, turns[1:], strict=False):
        after = f'typed "{line}"' if line else "entered an empty line"
        expect_text(console.send(line), turn, strictness, f"The output after we {after}")
    for turn in turns[len(typed) + 1 :]:
        expect_text(
            console.close_input() if console.waiting else "", turn, strictness, "The output after the last input"
        )
    console.expect_end()


def _to_the_end(console: Console, typed: Sequence[str]) -> Console:
    for line in typed:
        console.send(line)
    if console.waiting:
        console.close_input()
    return console


def _expect_no_crash(expected: Mapping[str, Any], console: Console) -> None:
    """A status alone is no crash: a correct program may call `exit(1)`, or end with a command that was false."""
    complains = any(stream == "stderr" and text.strip() for stream, text in console.turns[-1].reply.said)
    if expected.get("succeeds") and console.exit_code and complains:
        message = f"Your program should end normally, but it ended with an error (exit status {console.exit_code})."
        raise ProgramFault("crash", message, cause="The program crashes.")


def _expect_the_rest(case: OutputComparison, expected: Mapping[str, Any], console: Console, strictness: str) -> None:
    if case.errors:
        _expect_apart(console.errors, expected["errors"], strictness, "What it printed on standard error")
    if case.exit_code and console.exit_code != expected["exit_code"]:
        raise Failure(
            f"Your program should end with the exit status {expected['exit_code']}, not {console.exit_code}.",
            cause=f"The exit status is not {expected['exit_code']} where it should be.",
        )
    for name in case.writes:
        _expect_apart(console.file(name), expected["files"][name], strictness, f"The file {name}")


def _expect_apart(actual: str, expected: str, strictness: str, what: str) -> None:
    """Text that is not part of the dialogue, so that none of its lines is marked or got past."""
    try:
        expect_text(actual, expected, strictness, what)
    except Failure as failure:
        failure.wrong_line = failure.expected = None
        raise


def _share_earned(case: OutputComparison, expected: Mapping[str, Any], start: Start, strictness: str) -> float:
    """Nothing is earned by a program that crashes, or that does not read what the reference read."""
    try:
        console = start()
        turns = [console.output, *map(console.send, case.typed)]
        if console.waiting and len(expected["turns"]) > len(turns):
            turns.append(console.close_input())
        console.expect_end()
        _expect_no_crash(expected, console)
        pairs = [
            (turns, expected["turns"]),
            *(([console.file(name)], [expected["files"][name]]) for name in case.writes),
        ]
    except Failure:
        return 0
    pairs += [
        ([str(getattr(console, name))], [str(expected[name])]) for name in ("errors", "exit_code") if name in expected
    ]
    actual, wanted = ("\n".join(text for pair in pairs for text in pair[side]) for side in (0, 1))
    return share_earned(wanted, actual, strictness)

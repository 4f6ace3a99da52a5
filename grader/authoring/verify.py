"""Tests an assignment's checks against its references and starters, and its handout against both."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from grader.assignment import memory_check
from grader.assignment.importing import read_text
from grader.assignment.model import Assignment
from grader.authoring.handout import SOURCE, committed_handout, handout_html, handout_markdown
from grader.authoring.recording import outdated_recordings, save_recordings
from grader.authoring.references import Reference, not_passed
from grader.authoring.verdict import Verdict
from grader.authoring.verify_advice import older_recordings
from grader.authoring.verify_pool import VerifyPool, VerifyWorker
from grader.intake.submission import Submission
from grader.phrasing import counted
from grader.reports.terminal import check_text, status_text
from grader.result import CheckResult, Result, tidy
from grader.sandbox.isolation import Isolation

FAULTY_SEEDS = 2
"""Many faulty references run away, which is slow. A second seed shows most sets that depend on luck."""
STARTER_SHARE = 0.5
CHECKS_SHOWN = 3
DIFF_LINES = 12


def points_verdict(assignment: Assignment) -> Verdict:
    total = tidy(assignment.max_score + sum(item.max_points for item in assignment.withheld))
    if assignment.stated_points is None:
        advice = f"Put `points = {total}` in assignment.toml, and verify will hold them to it."
        return Verdict("note", f"The checks add up to {counted(total, 'point')}", advice)
    if total == tidy(assignment.stated_points):
        return Verdict("sound", f"The checks add up to {counted(total, 'point')}")
    return Verdict(
        "fault",
        f"The checks add up to {counted(total, 'point')}, but assignment.toml says {tidy(assignment.stated_points)}",
        "Change a check's points, or `points` in assignment.toml. Manual items do not count towards it.",
    )


def recordings_verdict(
    assignment: Assignment, languages: Sequence[str], isolation: Isolation, *, save: bool
) -> Verdict:
    outdated = outdated_recordings(assignment, languages, isolation)
    if not outdated:
        return Verdict("sound", "The recordings are up to date")
    names = ", ".join(path.stem for path in outdated)
    if not save and (note := older_recordings(outdated)):
        return note
    if not save:
        advice = "The reference or the checks have changed. Run this command again with --record."
        return Verdict("fault", f"The recordings are missing or stale for {names}", advice)
    save_recordings(outdated)
    advice = "They are in data/recorded/. Read them: whatever the reference does there now counts as right."
    gone = [path.stem for path, text in outdated.items() if text is None]
    kept = [path.stem for path, text in outdated.items() if text is not None]
    advice += f" Removed those of {', '.join(gone)}, which no check uses." if gone else ""
    return Verdict("sound", f"Refreshed the recordings for {', '.join(kept) or 'no check'}", advice)


def grade_under(worker: VerifyWorker, job: tuple[Submission, str, int]) -> Result:
    submission, language, seed = job
    return msgspec.structs.replace(
        worker.engine.grade(submission, language=language, seed=seed), sources=(), classes=()
    )


def grade_plainly(worker: VerifyWorker, job: tuple[Submission, str]) -> Result:
    return msgspec.structs.replace(worker.engine.grade(job[0], language=job[1], plain=True), sources=(), classes=())


def reference_verdicts(
    assignment: Assignment, references: Sequence[Reference], seeds: int, pool: VerifyPool
) -> Iterator[Verdict]:
    """For the references of one language."""
    language = references[0].language
    correct = [one for one in references if one.kind != "faulty"]
    sound = True
    correct_results = _grade_references(correct, seeds, pool, f"Correct {language} references")
    for verdict in _correct_verdicts(correct, correct_results):
        sound = sound and verdict.kind == "sound"
        yield verdict
        if verdict.halts:
            return
    faulty = [one for one in references if one.kind == "faulty"]
    results = _grade_references(faulty, min(seeds, FAULTY_SEEDS), pool, f"Faulty {language} references")
    faults = [fault for one, graded in zip(faulty, results, strict=True) if (fault := _faulty_fault(one, graded))]
    yield from faults
    if count := len(faulty) - len(faults):
        verb = "fails exactly its checks" if count == 1 else "fail exactly their checks"
        yield Verdict("sound", f"{counted(count, 'faulty reference')} {verb}")
    whole_runs = [
        (one, graded[0]) for one, graded in zip([*correct, *faulty], [*correct_results, *results], strict=True)
    ]
    yield from _independence_verdicts(whole_runs if seeds > 1 else whole_runs[:1], pool)
    starter = Submission("starter", assignment.starters[language])
    started = pool.map("Starter", grade_under, [(starter, language, 0)])[0] if starter.files else None
    yield _starter_verdict(language, started)
    if sound:
        yield from _coverage_verdicts(assignment, language, [graded[0] for graded in results], started)


def _grade_references(references: Sequence[Reference], seeds: int, pool: VerifyPool, label: str) -> list[list[Result]]:
    jobs = [(one.submission, one.language, seed) for one in references for seed in range(seeds)]
    results = pool.map(label, grade_under, jobs)
    return [results[start : start + seeds] for start in range(0, len(results), seeds)]


def _independence_verdicts(whole_runs: Sequence[tuple[Reference, Result]], pool: VerifyPool) -> Iterator[Verdict]:
    jobs = [(reference.submission, reference.language) for reference, _ in whole_runs]
    sound = True
    for (reference, whole), alone in zip(whole_runs, pool.map("Each check alone", grade_plainly, jobs), strict=True):
        pairs = zip(whole.checks, alone.checks, strict=True)
        if differing := [one.id for one, other in pairs if one.points != other.points]:
            sound = False
            advice = "Something outlives a check, such as a variable in checks.py. Each must stand on its own."
            yield Verdict("fault", f"{reference} gets another mark for {', '.join(differing)} when run alone", advice)
    if sound:
        yield Verdict("sound", "Each check alone, without shortcuts, gives the mark of the whole run")


def _correct_verdicts(references: Sequence[Reference], results: Sequence[Sequence[Result]]) -> Iterator[Verdict]:
    count = 0
    for reference, graded in zip(references, results, strict=True):
        wrong = [result for result in graded if not_passed(result) or result.build_errors]
        if not wrong:
            count += 1
        elif fault := _verdict_if_not_run(str(reference), wrong[0]):
            yield replace(fault, halts=reference.kind == "solution")
        else:
            first, seeds = wrong[0], ", ".join(str(result.seed) for result in wrong)
            when = "" if len(wrong) == len(graded) else f" under seed{'s' * (len(wrong) > 1)} {seeds}"
            feedback = _feedback([check for check in first.checks if check.status != "passed"])
            advice = "If this reference is right, the check would mark a correct student down. Mend one or the other."
            title = f"{reference} scores {first.score} of {first.max_score}{when}, but should pass every check"
            yield Verdict("fault", title, f"{feedback}\n{advice}", halts=reference.kind == "solution")
    if count:
        verb = "scores" if count == 1 else "score"
        under = counted(len(results[0]), "seed")
        yield Verdict("sound", f"{counted(count, 'correct reference')} {verb} full marks under {under}")


def _verdict_if_not_run(name: str, result: Result) -> Verdict | None:
    if result.status == "error":
        advice = "A student with such a program would get no mark. Mend the check."
        return Verdict("fault", f"{name} could not be graded under seed {result.seed}", f"{result.message}\n{advice}")
    if result.status == "no_submission":
        return Verdict("fault", f"{name} holds nothing to grade", result.message)
    if result.build_errors:
        return Verdict("fault", f"{name} does not compile", status_text(result))
    return None


def _feedback(checks: Sequence[CheckResult]) -> str:
    failed_first = sorted(checks, key=lambda check: check.status == "blocked")
    blocks = [
        f"{check.id}:\n{_indented(check_text(msgspec.structs.replace(check, replay=None, hint=''), ''))}"
        for check in failed_first[:CHECKS_SHOWN]
    ]
    rest = ", ".join(check.id for check in failed_first[CHECKS_SHOWN:])
    return "\n".join([*blocks, *([f"And also: {rest}."] if rest else [])])


def _indented(text: str) -> str:
    return "\n".join(f"  {line}".rstrip() for line in text.split("\n"))


def _faulty_fault(reference: Reference, results: Sequence[Result]) -> Verdict | None:
    for result in results:
        differs = not_passed(result) != reference.fails
        # One with a file that does not compile may be meant so. One of which nothing runs proves nothing.
        if (differs or result.status != "graded") and (fault := _verdict_if_not_run(str(reference), result)):
            return fault
        if not differs:
            continue
        details = []
        if missed := sorted(reference.fails - not_passed(result)):
            details.append(f"It passes {', '.join(missed)}. Strengthen that, or take it out of `fails` in faulty.toml.")
        if extra := [check for check in result.checks if check.id in not_passed(result) - reference.fails]:
            details.append(f"It also fails {_feedback(extra)}")
            details.append("One mistake should cost once: make that check more lenient, or add it to `fails`.")
        when = f" under seed {result.seed}, though it does under seed 0" if result.seed else ""
        return Verdict("fault", f"{reference} does not fail exactly its checks{when}", "\n".join(details))
    return None


def _starter_verdict(language: str, result: Result | None) -> Verdict:
    if result is None or result.status == "no_submission":
        return Verdict("note", f"There is nothing to grade in starter/{language}/, so students start from nothing")
    if fault := _verdict_if_not_run(f"starter/{language}", result):
        return fault
    score = f"{result.score} of {result.max_score}"
    passed = ", ".join(check.id for check in result.checks if check.points)
    if (result.score or 0) < STARTER_SHARE * result.max_score or not result.score:
        return Verdict("sound", f"The starter builds, and scores {score}{f', in {passed}' if passed else ''}")
    advice = f"It earns points for {passed}. Take the answers out of it, or have those checks ask for more."
    return Verdict("fault", f"starter/{language} scores {score}, but should get less than half", advice)


def _coverage_verdicts(
    assignment: Assignment, language: str, faulty: Sequence[Result], starter: Result | None
) -> Iterator[Verdict]:
    """A check that is only ever blocked has not shown that it can fail."""

    def failed(results: Sequence[Result]) -> set[str]:
        checks = [check for result in results for check in result.checks]
        # One that is blocked by a missing member would have failed for it, had it come first.
        return {one.id for one in checks if one.status in ("failed", "partial") or (one.blocked_by and one.mistake)}

    untried = [check.id for check in assignment.checks if check.id not in {*failed(faulty), memory_check.ID}]
    never = [name for name in untried if name not in failed([starter] if starter else [])]
    if unproven := [name for name in never if name in assignment.from_suite]:
        yield Verdict("note", f"The starter already passes {', '.join(unproven)}", "Such points are free.")
    untried, never = ([name for name in names if name not in assignment.from_suite] for names in (untried, never))
    advice = f"Add a faulty reference for each to {language}/faulty.toml among the references."
    if never:
        yield Verdict(
            "fault", f"Nothing fails {', '.join(never)}", f"Being blocked does not show that a check can fail. {advice}"
        )
    elif not unproven:
        yield Verdict("sound", "Every check is failed by something")
    if weak := [name for name in untried if name not in never]:
        yield Verdict("note", f"Only the starter fails {', '.join(weak)}", f"That proves little. {advice}")


def handout_verdict(assignment: Assignment, language: str) -> Verdict:
    path = committed_handout(assignment, language)
    name = path.relative_to(assignment.folder).as_posix()
    if not (assignment.folder / SOURCE).is_file():
        return Verdict("note", f"There is no {SOURCE}, so there is no handout to check")
    fresh, advice = handout_markdown(assignment, language), "Run `grader handout` on the assignment."
    handout_html(fresh, assignment.title, assignment.folder)  # A missing picture shows only here.
    if not path.is_file():
        return Verdict("fault", f"{name} is missing", advice)
    if (stored := read_text(path)) == fresh:
        return Verdict("sound", "The handout is up to date")
    diff = list(difflib.unified_diff(stored.split("\n"), fresh.split("\n"), n=0, lineterm=""))[2:]
    changes = [line for line in diff if not line.startswith("@@")][:DIFF_LINES]
    return Verdict("fault", f"{name} is stale", "\n".join([*changes, advice]))

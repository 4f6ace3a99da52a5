"""Makes small faults in the model answer, and finds those that every check lets through."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from grader.api.built_submission import BuiltSubmission
from grader.assignment.importing import place_of
from grader.assignment.model import Assignment
from grader.authoring.mutant_behaviour import probed_difference, scripts_of, seen_difference
from grader.authoring.references import Reference, build_reference, reference_folder
from grader.authoring.survivors import SURVIVORS, Listed, MutantName, add_survivors, read_survivors, squeezed
from grader.authoring.verdict import Verdict
from grader.authoring.verify_pool import VerifyPool, VerifyWorker
from grader.errors import UsageError
from grader.grading.check_attempt import attempt
from grader.grading.language_detection import Detected
from grader.intake.submission import SourceFile
from grader.languages.capabilities import Mutants, outlines_of, require
from grader.languages.registry import LANGUAGES, files_in
from grader.phrasing import counted
from grader.source.mutant import Mutant

NO_PROOF = "No difference was found. It may be equivalent, or need an input unlike any that the checks give."


@dataclass(frozen=True)
class Trial:
    solution: Reference
    original: SourceFile
    mutant: Mutant
    change: MutantName
    diff: str

    @property
    def where(self) -> str:
        return f"{self.original.path}, line {self.mutant.line}"


@dataclass(frozen=True)
class MutantResult:
    kind: Literal["unbuilt", "caught", "broke a check", "survived"]
    evidence: str = ""
    """How a survivor is known to differ from the reference, or how the check broke."""


def trials_of(solution: Reference, paths: Sequence[str]) -> list[Trial]:
    trials = []
    for file in (file for file in solution.submission.files if file.path in paths):
        texts, alike = {file.text}, Counter[tuple[str, str]]()
        for mutant in require(LANGUAGES[solution.language], Mutants).mutants(file):
            if mutant.file.text in texts:
                continue
            texts.add(mutant.file.text)
            rows = zip(file.text.split("\n"), mutant.file.text.split("\n"), strict=False)
            was, now = zip(*(pair for pair in rows if pair[0] != pair[1]), strict=True)
            alike[key := (squeezed(" ".join(was)), squeezed(" ".join(now)))] += 1
            margin = min(len(row) - len(row.lstrip()) for row in (*was, *now) if row.strip())
            diff = [*(f"- {row[margin:]}" for row in was), *(f"+ {row[margin:]}" for row in now if row.strip())]
            trials.append(Trial(solution, file, mutant, MutantName(file.path, *key, alike[key]), "\n".join(diff)))
    return trials


def _files_in_use(worker: VerifyWorker, solution: Reference) -> list[str]:
    """Supplied files are not the student's to get wrong, and a file that no check needs is never built."""
    supplied = {file.text for file in worker.engine.assignment.supplied[solution.language]}
    with build_reference(worker.engine, solution) as built:
        return [file.path for file in built.session.build.sources if file.text not in supplied]


@contextmanager
def _build_mutant(worker: VerifyWorker, trial: Trial) -> Iterator[BuiltSubmission]:
    language = LANGUAGES[trial.solution.language]
    files = [trial.mutant.file if file == trial.original else file for file in trial.solution.submission.files]
    with worker.engine.built(Detected(language, tuple(outlines_of(language, files_in(language, files)))), 0) as built:
        yield built


def _try_mutant(worker: VerifyWorker, trial: Trial) -> MutantResult:
    """Stops at the first check that fails, and shrinks nothing."""
    assignment = worker.engine.assignment
    likely = [check for name in worker.catchers for check in assignment.checks if check.id == name and not check.needs]
    with _build_mutant(worker, trial) as built:
        if built.session.build.errors:
            return MutantResult("unbuilt")
        for check in [*likely, *(check for check in assignment.checks if check not in likely)]:
            try:
                failed = attempt(check, built).failures
            except UsageError:
                raise
            except (Exception, SystemExit) as error:
                place = place_of(error, assignment.folder, relative=True)
                return MutantResult("broke a check", f"{check.id} ({place}): {type(error).__name__}: {error}")
            if failed:
                worker.catchers = list(dict.fromkeys([check.id, *worker.catchers]))
                return MutantResult("caught")
    return MutantResult("survived")


def _compare_survivors(worker: VerifyWorker, trials: Sequence[Trial]) -> list[str]:
    """Several survivors at once, since they share the runs of the reference."""
    checks, found = worker.engine.assignment.checks, []
    with build_reference(worker.engine, trials[0].solution) as reference:
        scripts = scripts_of(reference, checks)
    with build_reference(worker.engine, trials[0].solution) as reference:
        again = scripts_of(reference, checks)
    for trial in trials:
        with _build_mutant(worker, trial) as mutant, build_reference(worker.engine, trial.solution) as reference:
            found.append(
                seen_difference(scripts, again, scripts_of(mutant, checks))
                or probed_difference(scripts, reference.session, mutant.session, trial.diff, trial.original.text)
            )
    return found


def _mutant_results(trials: Sequence[Trial], pool: VerifyPool, language: str) -> list[MutantResult]:
    fates = pool.map(f"Mutants of the {language} solution", _try_mutant, trials)
    alive = [index for index, fate in enumerate(fates) if fate.kind == "survived"]
    groups = [alive[start : start + 5] for start in range(0, len(alive), 5)]
    proofs = pool.map(
        "Groups of survivors", _compare_survivors, [[trials[index] for index in group] for group in groups]
    )
    for index, proof in zip(alive, (proof for group in proofs for proof in group), strict=True):
        fates[index] = MutantResult("survived", proof)
    return fates


def survivors_path(assignment: Assignment, language: str) -> Path:
    return reference_folder(assignment) / language / SURVIVORS


def mutation_verdicts(
    assignment: Assignment, solution: Reference, pool: VerifyPool, pattern: str = "*", *, save: bool = False
) -> Iterator[Verdict]:
    def chosen(name: str) -> bool:
        return fnmatchcase(name, pattern) or fnmatchcase(name, f"*/{pattern}")

    require(assignment.known_languages[solution.language], Mutants)
    path = survivors_path(assignment, solution.language)
    listed = {change: entry for change, entry in read_survivors(path).items() if chosen(change.file)}
    in_use = pool.map("Solution", _files_in_use, [solution])[0]
    trials = trials_of(solution, list(filter(chosen, in_use)))
    if not trials:
        yield Verdict("note", "There is nothing to mutate", f"The files that the checks need are {', '.join(in_use)}.")
        return
    tried = list(zip(trials, _mutant_results(trials, pool, solution.language), strict=True))
    survivors = [(trial, fate.evidence) for trial, fate in tried if fate.kind == "survived"]
    yield from _broken_checks(tried)
    unexcused = [one for one in survivors if not (one[0].change in listed and listed[one[0].change].reason)]
    for trial, proof in sorted(unexcused, key=lambda one: not one[1]):
        title = f"A mutant {'changes behaviour and ' * bool(proof)}passes every check: {trial.where}"
        yield Verdict("fault", title, f"{trial.diff}\n{proof or NO_PROOF}")
    yield from _spent_entries(path, listed, {trial.change for trial, _ in survivors})
    if new := [(trial.change, proof or NO_PROOF) for trial, proof in unexcused if save and trial.change not in listed]:
        add_survivors(path, new)
    yield _summary([fate for _, fate in tried], len(unexcused), path, saved=save)


def _broken_checks(tried: Sequence[tuple[Trial, MutantResult]]) -> Iterator[Verdict]:
    firsts: dict[str, tuple[Trial, MutantResult]] = {}
    for trial, fate in tried:
        if fate.kind == "broke a check":
            firsts.setdefault(fate.evidence.partition("): ")[0], (trial, fate))
    for trial, fate in firsts.values():
        advice = "A student with this mistake would get no mark. Make the check fail with `assert` instead."
        yield Verdict("fault", f"A mutant breaks a check: {trial.where}", f"{trial.diff}\n{fate.evidence}\n{advice}")


def _spent_entries(path: Path, listed: dict[MutantName, Listed], alive: set[MutantName]) -> Iterator[Verdict]:
    for change, entry in listed.items():
        if change not in alive:
            advice = "It is caught now, or the solution has changed. Take the entry out."
            yield Verdict("fault", f"{path}, line {entry.line}: this is no survivor", advice)


def _summary(fates: Sequence[MutantResult], unexcused: int, path: Path, *, saved: bool) -> Verdict:
    count = Counter(fate.kind for fate in fates)
    caught, alive, builds = count["caught"], count["survived"], len(fates) - count["unbuilt"]
    differing = sum(fate.kind == "survived" and bool(fate.evidence) for fate in fates)
    changing = caught + count["broke a check"] + differing
    lines = [f"Of the {changing} that are known to change behaviour, they catch {_percent(caught, changing)}."]
    if alive:
        lines.append(
            f"Survivors: {differing} known to change behaviour, {alive - differing} with no difference found; "
            f"{alive - unexcused} of the {alive} accepted with a reason."
        )
    if count["unbuilt"]:
        lines.append(f"{counted(count['unbuilt'], 'more mutant')} did not compile.")
    if unexcused:
        lines.append(f"Add a case that catches each survivor, or give a reason to let it live in {path}.")
        lines.append(
            "The entries are there now, waiting for reasons." if saved else "--save-survivors writes the entries."
        )
    title = f"The checks catch {caught} of {counted(builds, 'mutant')} ({_percent(caught, builds)})"
    return Verdict("note" if unexcused or count["broke a check"] else "sound", title, "\n".join(lines))


def _percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{part * 1000 // whole / 10:g}%" if whole else "100%"

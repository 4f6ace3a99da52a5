"""Grades submissions of one assignment, keeping the compilers warm between them."""

import dataclasses
import difflib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from types import TracebackType
from typing import Self

from msgspec.structs import replace

from grader.api.built_submission import BuiltSubmission
from grader.assignment.check_typos import MissingNames, misnamed_in_checks
from grader.assignment.importing import place_of
from grader.assignment.language_tools import LanguageTools, with_figures_and_suite_notes
from grader.assignment.model import Assignment, Check
from grader.assignment.visible_test_needs import VisibleTests, has_hidden_tests, with_visible_tests
from grader.errors import UsageError, cause_of
from grader.grading.check_attempt import scored_attempt
from grader.grading.check_results import judge, raised_in, unjudged
from grader.grading.check_timer import CheckRanAway, CheckTimer, seconds_allowed
from grader.grading.language_detection import Detected, detect
from grader.grading.losses_by_cause import costly_cause_flags
from grader.grading.namesake_files import may_be_namesake, set_aside_namesakes
from grader.grading.scoring import Scoring
from grader.grading.stand_ins import AbsentClasses, StandInSearch, with_asked_names, with_own_names
from grader.grading.student_data import find_leftovers, may_have_leftovers, without_leftovers
from grader.grading.supplied_files import restore_supplied
from grader.grading.trials import NO_CHOICES, Choices, Trial, data_paths
from grader.grading.visible_needs_search import visible_record
from grader.grading.whole_suite import noting_inseparable, with_second_opinion
from grader.intake.submission import SourceFile, Submission
from grader.languages.capabilities import outlines_of
from grader.languages.language import Build, BuildRequest, Language
from grader.result import Flag, Result, Source, Status, tidy
from grader.running.opening import open_session
from grader.sandbox.isolation import NO_ISOLATION, Isolation
from grader.source.code import Code
from grader.source.outline import Outline
from grader.version import VERSION


@dataclass(frozen=True)
class Options:
    seed: int = 0
    language: str | None = None
    isolation: Isolation = NO_ISOLATION
    only: tuple[str, ...] = ()
    debug: bool = False
    """Let a fault of ours escape with its traceback, instead of becoming a Result."""


def blank_result(assignment: Assignment, options: Options, submission: Submission) -> Result:
    """An `error`, until grading makes it something else."""
    return Result(
        assignment=assignment.slug,
        student=submission.student,
        language=None,
        seed=options.seed,
        status="error",
        score=None,
        max_score=tidy(sum(check.points for check in chosen_checks(assignment, options.only))),
        notes=submission.notes,
        title=assignment.title,
        isolation=options.isolation.name,
        grader_version=VERSION,
        outcomes=dict(assignment.outcomes),
        manual=assignment.manual,
        withheld=assignment.withheld,
        extra_credit=assignment.extra_credit,
    ).with_flags(submission.flags)


def chosen_checks(assignment: Assignment, only: Sequence[str]) -> list[Check]:
    chosen = {find_check(assignment, name).id for name in only}
    return [check for check in assignment.checks if check.id in chosen or not chosen]


def find_check(assignment: Assignment, name: str) -> Check:
    ids = {check.id: check for check in assignment.checks}
    if name.replace("_", "-") not in ids:
        near = "".join(f" Did you mean {one}?" for one in difflib.get_close_matches(name, ids, n=1))
        raise UsageError(f"{assignment.slug} has no check named {name}.{near} Its checks are: {', '.join(ids)}.")
    return ids[name.replace("_", "-")]


class Engine:
    def __init__(self, assignment: Assignment, options: Options) -> None:
        assignment.chosen_languages(options.language)  # Refuses a language that it does not take.
        self.assignment = assignment
        self.options = options
        self._tools: dict[str, LanguageTools] = {}
        self._given: dict[str, list[list[Outline]]] = {}
        """The outlines of the supplied files and the starter. While they are held, no file is parsed again."""
        self._timer = CheckTimer()
        self._missing_from_models: dict[str, MissingNames] = {}
        self._raised_on_models: dict[tuple[str, str, int], BaseException | None] = {}
        self.visible_tests = self._find_visible_tests() if has_hidden_tests(assignment) else None
        if self.visible_tests:
            self.assignment = with_visible_tests(assignment, self.visible_tests)
        self._checks = chosen_checks(self.assignment, options.only)

    def _find_visible_tests(self) -> VisibleTests:
        try:
            return visible_record(self.assignment, lambda detected: self.built(detected, 0))
        finally:
            self.close()  # The tools were set up for the whole suite.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._timer.close()
        while self._tools:
            self._tools.popitem()[1].close()

    def grade(
        self, submission: Submission, *, language: str | None = None, seed: int | None = None, plain: bool = False
    ) -> Result:
        """With `plain`, every check runs alone and without shortcuts, as otherwise only a failed one does.

        Raises only UsageError, for a missing tool. Any other trouble is the Result's status.
        """
        seed = self.options.seed if seed is None else seed
        result = replace(blank_result(self.assignment, self.options, submission), seed=seed)
        try:
            detected = detect(self.assignment, submission, language or self.options.language)
            if isinstance(detected, str):
                return self._result_without_checks(
                    result, "no_submission", detected, "Nothing was handed in that we could run."
                )
            result = replace(
                result,
                language=detected.language.name,
                notes=result.notes + detected.notes,
            ).flagged(*(Flag("choice_of_files", note) for note in detected.notes))
            with self.scoring(detected, seed) as scoring:
                built = scoring.built
                result = _with_sources(result, built, detected, by_tests=bool(self.assignment.suite))
                result = replace(result, untouched=self._is_starter(detected, built))
                result = self._run_checks(result, scoring, plain=plain)
                return with_figures_and_suite_notes(result, built, self.assignment)
        except UsageError:
            raise
        except Exception as error:
            if self.options.debug:
                raise
            return self._result_without_checks(
                result, "error", f"The grader failed: {cause_of(error)}", "The grader failed."
            )

    @contextmanager
    def scoring(self, detected: Detected, seed: int) -> Iterator[Scoring]:
        """The work as it is marked: under the choices of copies, stand-ins and data files that trial runs make."""
        checks, absent = self.assignment.checks, AbsentClasses(detected, self._request(detected))

        def run_trial(choices: Choices, chosen: Sequence[Check]) -> Trial:
            with self.built(detected, seed, choices) as built:
                return Trial.of(Scoring(built, chosen, self._timer))

        choices = Choices(lacking=absent.lacking())
        with self.built(detected, seed, choices) as built:
            scoring = Scoring(built, checks, self._timer, partial(self._build_with_edit, detected, seed, choices))
            is_open = absent.spare or built.session.build.doubtful_copies or data_paths(built.session)
            first = Trial.of(scoring) if is_open else None
            if not first or not (may_be_namesake(first) or absent.is_unsettled(first) or may_have_leftovers(first)):
                yield scoring  # As nearly always. That trial was its first pass.
                return
        choices, best = set_aside_namesakes(first, choices, checks, run_trial)
        choices, best = StandInSearch(absent, best, choices, checks, run_trial).best()
        left_out = find_leftovers(best, choices, checks, run_trial)
        choices = dataclasses.replace(choices, left_out=left_out)
        with self.built(detected, seed, choices) as built:
            yield Scoring(built, checks, self._timer, partial(self._build_with_edit, detected, seed, choices))

    def _build_with_edit(
        self, detected: Detected, seed: int, choices: Choices, edited: SourceFile
    ) -> AbstractContextManager[BuiltSubmission]:
        new = outlines_of(detected.language, [edited])[0]
        outlines = tuple(new if one.file.path == edited.path else one for one in detected.outlines)
        return self.built(dataclasses.replace(detected, outlines=outlines), seed, choices)

    @contextmanager
    def built(
        self, detected: Detected, seed: int | None = None, choices: Choices = NO_CHOICES
    ) -> Iterator[BuiltSubmission]:
        language, assignment, stand_ins = detected.language, self.assignment, dict(choices.stand_ins)
        if language.name not in self._tools:
            self._tools[language.name] = LanguageTools(assignment, language, self.options.isolation)
        tools = self._tools[language.name]
        toolchain = tools.toolchain
        request = dataclasses.replace(self._request(detected), set_aside=choices.set_aside)
        own_request, supplied = with_own_names(request, stand_ins), outlines_of(language, request.supplied)
        restored = restore_supplied(language, detected.outlines, supplied, own_request)
        build = tools.build(restored.outlines, own_request)
        build = restored.noted(with_asked_names(build, language, stand_ins))
        renamed = dict.fromkeys(choices.lacking, "") | {name: unit.name for name, unit in stand_ins.items()}
        isolation, limits = self.options.isolation, assignment.limits
        code = Code(outlines_of(language, build.sources), supplied, renamed)
        seed = self.options.seed if seed is None else seed
        recordings, data = assignment.recordings[language.name], assignment.folder / "data"
        used = {file.path for file in build.sources}
        unbuilt = tuple(outline for outline in detected.outlines if outline.file.path not in used)

        @contextmanager
        def in_own_hosts(*, hidden: bool) -> Iterator[BuiltSubmission]:
            own = without_leftovers(build, choices, hidden=hidden)
            session = open_session(own, language, toolchain, isolation, limits, assignment.classes)
            built = BuiltSubmission(session, code, seed, assignment.main, assignment.strictness, recordings, data)
            with (
                closing(session),
                tools.suite_work(own, restored.outlines, request, seed, hidden=hidden) as suite,
            ):
                yield dataclasses.replace(
                    built, suite=suite, unbuilt=unbuilt, starter=assignment.starters[language.name]
                )

        with in_own_hosts(hidden=False) as visible, in_own_hosts(hidden=True) as hidden:
            yield dataclasses.replace(visible, for_hidden=hidden)

    def _request(self, detected: Detected) -> BuildRequest:
        assignment, name = self.assignment, detected.language.name
        given = assignment.supplied[name], assignment.starters[name]
        if name not in self._given:
            self._given[name] = [outlines_of(detected.language, files) for files in given]
        level, isolation = assignment.levels[name], self.options.isolation
        return BuildRequest(assignment.classes, assignment.main, level, *given, detected.data, isolation=isolation)

    def _is_starter(self, detected: Detected, built: BuiltSubmission) -> bool:
        starter = {"".join(file.text.split()) for file in self.assignment.starters[detected.language.name]}
        return all("".join(one.file.text.split()) in starter for one in built.code.outlines or detected.outlines)

    def _run_checks(self, result: Result, scoring: Scoring, *, plain: bool = False) -> Result:
        built = scoring.built
        if _build_failed(built.session.build, self.assignment.classes):
            return self._result_without_checks(
                result, "build_failed", "Your code does not compile.", "Your code does not compile."
            )
        chosen = _with_needs(self._checks, self.assignment.checks)
        judged = judge(chosen, scoring, sum(item.max_points for item in self.assignment.withheld), always_plain=plain)
        checks = tuple(with_second_opinion(check, judged.checks[check.id], scoring) for check in self._checks)
        for check in chosen:
            raised = scoring.faults.get(check.id) or (check.id in judged.raised and self._raised_on_model(check, built))
            if raised:
                message = self._fault_of(check, raised, built)
                return replace(result, status="error", score=None, checks=checks, message=message)
        language = built.session.language
        if fault := misnamed_in_checks(
            self.assignment, language, judged.missing, partial(self._missing_from, language)
        ):
            return replace(result, status="error", score=None, checks=checks, message=fault)
        score = tidy(sum(check.points for check in checks))
        graded = replace(result, status="graded", score=score, checks=checks, notes=result.notes + judged.notes)
        graded = noting_inseparable(graded, self.visible_tests)
        return graded.flagged(*scoring.flags, *costly_cause_flags(graded, self.assignment.max_score))

    def _missing_from(self, language: Language, solution: Sequence[SourceFile]) -> MissingNames:
        """The names that the checks ask for and the model answer lacks."""
        if language.name not in self._missing_from_models:
            with self.built(Detected(language, tuple(outlines_of(language, solution)))) as built:
                checks = self.assignment.checks
                judged = judge(checks, Scoring(built, checks, self._timer), always_plain=False)
            self._missing_from_models[language.name] = judged.missing
        return self._missing_from_models[language.name]

    def _raised_on_model(self, check: Check, work: BuiltSubmission) -> BaseException | None:
        """What the check raises with the model answer, where that is at hand. Then no student's result is to blame."""
        language, solution = work.session.language, work.recordings.solution
        if (key := (language.name, check.id, work.seed)) not in self._raised_on_models and (files := solution()):
            with self.built(Detected(language, tuple(outlines_of(language, files))), work.seed) as built:
                scoring, model = (
                    Scoring(built, self.assignment.checks, self._timer),
                    built.for_checks(hidden=check.hidden),
                )
                tried = scoring.guarded(check, model, lambda: scored_attempt(check, model))
            self._raised_on_models[key] = raised_in(tried) if tried else scoring.faults[check.id]
        return self._raised_on_models.get(key)

    def _fault_of(self, check: Check, error: BaseException, built: BuiltSubmission) -> str:
        place = place_of(error, self.assignment.folder, relative=True)
        if isinstance(error, CheckRanAway):
            return (
                f"The check {check.id} seems to loop for ever ({place}): its own code ran for more than "
                f"{seconds_allowed(built.session):g} s. Mend the check, and grade again."
            )
        if self.options.debug:
            raise error
        return f"The check {check.id} failed by a fault of its own ({place}): {cause_of(error)}"

    def _result_without_checks(self, result: Result, status: Status, message: str, for_each_check: str) -> Result:
        checks = tuple(unjudged(check, for_each_check) for check in self._checks)
        return replace(result, status=status, score=None if status == "error" else 0, message=message, checks=checks)


def _build_failed(build: Build, wanted: Sequence[str]) -> bool:
    return bool(build.errors) and not any(name in build.names or name in build.mains for name in wanted)


def _with_needs(chosen: Sequence[Check], every: Sequence[Check]) -> list[Check]:
    """So that `--only` gives a check the verdict that a whole run would."""
    ids = {check.id for check in chosen}
    for check in reversed(every):
        if check.id in ids:
            ids.update(check.needs)
    return [check for check in every if check.id in ids]


def _with_sources(result: Result, built: BuiltSubmission, detected: Detected, *, by_tests: bool) -> Result:
    """A course's own tests may use any file that was handed in, so there no file is said to be unneeded."""
    build = built.session.build
    used, unused = build.sources, [outline.file.path for outline in built.unbuilt if not by_tests]
    more = f" and {len(unused) - 8} more" if len(unused) > 8 else ""
    left_out = (f"No check needs {', '.join(unused[:8])}{more}, so we did not build that.",) if unused and used else ()
    return replace(
        result,
        notes=result.notes + build.notes + left_out,
        build_errors=build.errors,
        sources=tuple(Source(file.path, file.text) for file in used or [outline.file for outline in detected.outlines]),
        classes=built.code.diagram(),
    ).flagged(*build.flags)

"""Finds the student's class or module that stands in for one that the checks ask for and the work lacks.

It must have the missing one's interface, or the members that the checks are seen to call on it, and the checks must
then do better. Of two that fit, the one with which they do best is taken.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import TypeVar

from grader.assignment.model import Check
from grader.grading.language_detection import Detected
from grader.grading.trials import Choices, RunTrial, Trial
from grader.languages.capabilities import outlines_of
from grader.languages.duplicate_files import plain_stem
from grader.languages.language import Build, BuildRequest, Language
from grader.result import Flag
from grader.source.member_spelling import squashed
from grader.source.outline import Outline
from grader.source.renamed_classes import Unit, has_interface, has_most, units

T = TypeVar("T")
StandIns = Mapping[str, Unit]
MOST_TRIALS = 30


def with_own_names(request: BuildRequest, stand_ins: StandIns) -> BuildRequest:
    own = {name: unit.name for name, unit in stand_ins.items()}
    classes = tuple(own.get(name, name) for name in request.classes)
    return replace(request, classes=classes, main=request.main and own.get(request.main, request.main))


def with_asked_names(build: Build, language: Language, stand_ins: StandIns) -> Build:
    """The build, in which each stand-in also answers to the name that the checks use."""

    def also_as_asked(table: Mapping[str, T]) -> dict[str, T]:
        return {**table, **{name: table[unit.name] for name, unit in stand_ins.items() if unit.name in table}}

    notes, flags = [], []
    for name, unit in sorted(stand_ins.items()):
        asked = name if unit.is_class else language.program_name(name)
        theirs = unit.name if unit.is_class else unit.name + language.suffixes[0]
        notes.append(f"The task asks for {asked}. We checked your {theirs} in its place: please rename it.")
        flags.append(Flag("stand_in", f"Checked {theirs} in place of {asked}."))
    return replace(
        build,
        names=also_as_asked(build.names),
        mains=also_as_asked(build.mains),
        broken=also_as_asked(build.broken),
        notes=(*build.notes, *notes),
        flags=(*build.flags, *flags),
    )


class AbsentClasses:
    """The names that the assignment asks for and no class of the work has. `missed` are those a check failed for."""

    def __init__(self, detected: Detected, request: BuildRequest) -> None:
        language, self._request = detected.language, request
        self._work = [one for one in detected.outlines if not _is_empty_starter(one, request)]
        declared = {cls.name for outline in self._work for cls in outline.classes}
        self.names = [name for name in request.classes if name not in declared]
        starters = outlines_of(language, request.starter) if self.names else []
        # `counter` means the module of that name, where the starter has one, and not the class Counter in it.
        modules = {one.stem for one in starters} - {cls.name for one in starters for cls in one.classes}
        modules &= {one.stem for one in self._work}
        self.names = [name for name in self.names if name not in modules or not name.islower()]
        given = sorted(units(starters, starters), key=lambda unit: unit.is_class)
        self._starters = {squashed(unit.name): unit for unit in given}
        self.spare = self._unused_units(language) if self.names else []
        """The classes and modules that nothing asks for. A subclass comes before its base."""

    def lacking(self, missed: Collection[str] = ()) -> frozenset[str]:
        """Those that must be classes, unless a file of the name may hold one unseen, or do its work as a script."""
        return frozenset(
            name
            for name in self.names
            if self._must_be_class(name, missed if self._namesakes(name) else ())
            and not any(one.broken or one.compact or not one.classes for one in self._namesakes(name))
        )

    def candidates(self, missed: Collection[str]) -> dict[str, list[Unit]]:
        """For each name, the spare units that are worth a trial, likeliest first."""
        found = {name: [unit for unit in self.spare if self._may_be(name, unit, missed)] for name in self.names}
        return {
            name: sorted(spare, key=lambda unit: not self.declares_as(name, unit))
            for name, spare in found.items()
            if spare
        }

    def is_unsettled(self, first: Trial) -> bool:
        """Whether the trial without stand-ins gives cause to build the work again."""
        missed = first.missing_classes
        return first.failed and (bool(self.candidates(missed)) or self.lacking(missed) != self.lacking())

    def declares_as(self, name: str, unit: Unit) -> bool:
        """Whether the unit's source alone shows the interface of this name. A program's interface is its `main`."""
        starter = self._starters.get(squashed(name))
        starts = name == self._request.main and unit.starts
        return starts or squashed(unit.name) == squashed(name) or bool(starter and has_interface(unit, starter))

    def _may_be(self, name: str, unit: Unit, missed: Collection[str]) -> bool:
        starter, namesakes = self._starters.get(squashed(name)), self._namesakes(name)
        if any(outline.broken or outline.compact for outline in namesakes):
            return False  # The class may well be in there.
        if (
            starter
            and starter.members
            and starter.members.isdisjoint(unit.members)
            and not self.declares_as(name, unit)
        ):
            return False
        if self._must_be_class(name, missed if namesakes or name == self._request.main else ()):
            return unit.is_class
        if namesakes:
            return unit.is_class and squashed(unit.name) == squashed(name)
        # A toolchain finds a program by itself where nothing else is asked for.
        return name != self._request.main or (unit.starts and len(self._request.classes) > 1)

    def _must_be_class(self, name: str, missed: Collection[str]) -> bool:
        starter = self._starters.get(squashed(name))
        return name in missed or bool(starter and starter.is_class)

    def _namesakes(self, name: str) -> list[Outline]:
        return [outline for outline in self._work if _stem(outline) == squashed(name)]

    def _unused_units(self, language: Language) -> list[Unit]:
        supplied, asked = outlines_of(language, self._request.supplied), self._request.classes
        classes = {*asked, *(cls.name for outline in supplied for cls in outline.classes)}
        # A notebook may have any name, and the language finds its functions by itself.
        notebooks = [one for one in self._work if not one.file.path.endswith(language.suffixes[0])]
        modules = {*map(squashed, asked), *map(_stem, [*supplied, *notebooks])}
        spare = {
            (unit.name, unit.is_class): unit
            for unit in units([one for one in self._work if not one.compact], [*self._work, *supplied])
            if (unit.name not in classes if unit.is_class else squashed(plain_stem(unit.name)) not in modules)
        }
        return sorted(spare.values(), key=lambda unit: (not unit.is_class, -len(unit.parents), unit.name))


class StandInSearch:
    """A search that changes one stand-in at a time, and two at once where neither helps alone."""

    def __init__(
        self, absent: AbsentClasses, first: Trial, choices: Choices, checks: Sequence[Check], run_trial: RunTrial
    ) -> None:
        """`first` is the trial under these choices, which have no stand-ins."""
        self._first_choices = choices
        self._absent, self._first, self._checks, self._run_trial = absent, first, checks, run_trial
        self._candidates = absent.candidates(first.missing_classes) if first.failed else {}
        self._trials = {frozenset[tuple[str, Unit]](): first}
        self._chosen: StandIns = {}

    def best(self) -> tuple[Choices, Trial]:
        """The choices under which the checks do best, and their trial."""
        likeliest = {name: spare[0] for name, spare in self._candidates.items()}
        self._improve([{name: unit for name, unit in likeliest.items() if self._absent.declares_as(name, unit)}])
        while sum(self._improve(self._alternatives(name)) for name in self._candidates) or self._improve(self._pairs()):
            pass
        return self._choices(self._chosen), self._trials[frozenset(self._chosen.items())]

    def _alternatives(self, name: str) -> list[StandIns]:
        others = {key: unit for key, unit in self._chosen.items() if key != name}
        return [others, *({**others, name: unit} for unit in self._candidates[name])]

    def _pairs(self) -> Iterator[StandIns]:
        for names in combinations([name for name in self._candidates if name not in self._chosen], 2):
            for pair in product(*(self._candidates[name] for name in names)):
                yield {**self._chosen, **dict(zip(names, pair, strict=True))}

    def _improve(self, options: Iterable[StandIns]) -> bool:
        """Adopt the best option, if the checks do better with it, or as well with fewer stand-ins."""
        before = self._chosen
        self._chosen = max([before, *options], key=self._trial_score)
        return self._chosen is not before

    def _trial_score(self, stand_ins: StandIns) -> tuple[float, ...]:
        key, distinct = frozenset(stand_ins.items()), len(set(stand_ins.values())) == len(stand_ins)
        if distinct and key not in self._trials and len(self._trials) <= MOST_TRIALS:
            self._trials[key] = self._run_trial(self._choices(stand_ins), self._checks)
        trial = self._trials.get(key)
        if not trial or not all(self._fits(name, unit, trial) for name, unit in key):
            return ()
        return (*trial.points, -len(stand_ins))

    def _choices(self, stand_ins: StandIns) -> Choices:
        lacking = self._absent.lacking(self._first.missing_classes)
        return replace(
            self._first_choices, stand_ins=frozenset(stand_ins.items()), lacking=lacking.difference(stand_ins)
        )

    def _fits(self, name: str, unit: Unit, trial: Trial) -> bool:
        if name in trial.missing_classes:
            return False  # The report would say both that it is missing and that it was checked.
        used = [one for one in trial.members_used if squashed(one[0].rpartition(".")[2]) == squashed(unit.name)]
        called = {squashed(member) for _, sort, member in used if sort != "constructor"} - unit.standard
        if called or not used:
            return self._absent.declares_as(name, unit) or has_most(unit, called)
        # The checks only make, print and compare such objects. Any class would do for a check that reads the source.
        ran = [check for check, tried in trial.attempts.items() if tried.last_scene]
        return self._absent.declares_as(name, unit) or any(trial.points_of(c) > self._first.points_of(c) for c in ran)


def _is_empty_starter(outline: Outline, request: BuildRequest) -> bool:
    """An empty starter that was left beside the work must not hide it."""
    untouched = outline.file.text in request.starter_texts
    return untouched and all(body.stub for body in outline.details.bodies)


def _stem(outline: Outline) -> str:
    return squashed(plain_stem(outline.file.path))

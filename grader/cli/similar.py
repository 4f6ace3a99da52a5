"""`grader similar`: which submissions of a class are unusually alike."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import UsageError
from grader.intake.files.encoding import ENCODING_HELP, codec_named
from grader.similarity.compared_work import HandedOut, Work

if TYPE_CHECKING:
    from grader.intake.people.person import Person
    from grader.similarity.comparison import Comparison

_MOST_PRINTED = 10


@dataclass(frozen=True)
class _Class:
    works: Iterable[Work]
    handed_out: HandedOut
    notes: tuple[str, ...] = ()
    version: str = ""
    """Of a results folder. While it holds, `grade` leaves this comparison as it is."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", type=Path, help="an LMS download, a folder of students' work, or a results folder")
    add("--out", metavar="DIR", type=Path, required=True, help="where index.html and pairs.csv are written")
    add("--assignment", metavar="ASSIGNMENT", help="its starter, tests and data count for nothing")
    add(
        "--earlier",
        metavar="SOURCE",
        type=Path,
        action="append",
        help="a past term or a public solution; may be repeated",
    )
    add("--groups", metavar="FILE", type=Path, help="as for `grade`: members of one group are not paired")
    add("--pair", metavar="ID", nargs=2, action="append", help="also show these two side by side; may be repeated")
    add("--all-pairs", action="store_true", help="put every pair in pairs.csv, not only each submission's ten closest")
    add("--encoding", metavar="NAME", help=ENCODING_HELP)


def run(arguments: argparse.Namespace) -> int:
    from grader.classroom.folder import ResultsFolder
    from grader.classroom.similarity_step import remember_earlier_work
    from grader.intake.people.groups import read_groups
    from grader.intake.people.roster import Roster
    from grader.reports.escaping import printable
    from grader.reports.similar_pairs import FOLDER, PAGE
    from grader.similarity import sentences
    from grader.similarity.comparison import compare
    from grader.similarity.folder import PAIRS, refuse_unless_ours, write_comparison
    from grader.workers.pool import usable_cores

    source, out, all_pairs = arguments.source, arguments.out, arguments.all_pairs
    refuse_unless_ours(out)
    groups = read_groups(arguments.groups, codec_named(arguments.encoding)) if arguments.groups else Roster(())
    found = _class_from_results(source, arguments.assignment, groups.people) or _class_from_download(
        arguments, groups.people
    )
    notes = (*found.notes, *filter(None, [groups.guess]))
    earlier = list(_earlier_works(arguments.earlier or (), source))
    works = chain(earlier, found.works)
    comparison = compare(
        works, found.handed_out, jobs=usable_cores(), all_pairs=all_pairs, asked_for=arguments.pair or ()
    )
    _refuse_unless_found(arguments.pair or (), comparison)
    alike = write_comparison(comparison, out, notes=notes, all_pairs=all_pairs, made_from=found.version)
    if found.version and out.resolve() == (source / FOLDER).resolve():
        remember_earlier_work(ResultsFolder(source), earlier)
    lines = [*notes, *sentences.cautions(comparison), alike.summary]
    lines += [f"  {pair.title}: {pair.reason}" for pair in alike.pairs[:_MOST_PRINTED]]
    for line in (*lines, f"Page:  {out / PAGE}", f"Pairs: {out / PAIRS}"):
        print(printable(line).replace("\n", " "))
    return 0


def _class_from_results(source: Path, assignment: str | None, groups: Sequence["Person"]) -> _Class | None:
    from grader.assignment.loading import bundled_slugs
    from grader.classroom.folder import ResultsFolder
    from grader.classroom.similarity_step import class_version, graded_works, remembered_handout

    folder = ResultsFolder(source)
    if not (class_state := folder.class_state()):
        return None
    if not class_state.finished:
        raise UsageError(f"The last grading into {source} has not finished. Run that `grader grade` command again.")
    remembered = None if assignment else remembered_handout(folder)
    assignment = assignment or (class_state.assignment if class_state.assignment in bundled_slugs() else None)
    works = graded_works(folder, class_state.lines, groups or class_state.groups)
    return _Class(
        works, remembered or _handed_out(assignment), version=class_version(class_state.lines, class_state.groups)
    )


def _class_from_download(arguments: argparse.Namespace, groups: Sequence["Person"]) -> _Class:
    from grader.intake.lms.download import read_class
    from grader.similarity.sources import bundled_assignment_of, works_in

    source, out, assignment = arguments.source, arguments.out, arguments.assignment
    download = read_class(source)
    entries = tuple(entry for entry in download.entries if (source / entry.student).resolve() != out.resolve())
    download, notes = replace(download, entries=entries), download.notes[1:]
    if not assignment and (assignment := bundled_assignment_of(download)):
        notes += (f"The work holds files of the starter of {assignment}, so that starter counts for nothing.",)
    return _Class(works_in(download, groups, codec_named(arguments.encoding)), _handed_out(assignment), notes)


def _handed_out(assignment: str | None) -> HandedOut:
    from grader.assignment.loading import load_assignment
    from grader.similarity.sources import handed_out_with

    return handed_out_with(load_assignment(assignment)) if assignment else HandedOut()


def _earlier_works(sources: Sequence[Path], of_the_class: Path) -> Iterator[Work]:
    """Each id starts with its source's name and a slash, which no student's id holds."""
    from grader.classroom.folder import ResultsFolder
    from grader.classroom.similarity_step import graded_works
    from grader.similarity.sources import earlier_works

    labels: list[str] = []
    for source in dict.fromkeys(source.resolve() for source in sources):
        if source == of_the_class.resolve():
            raise UsageError(f"--earlier {source} is the class itself. Give a past term, or a public solution.")
        class_state = (folder := ResultsFolder(source)).class_state()
        works = (
            list(graded_works(folder, class_state.lines, class_state.groups)) if class_state else earlier_works(source)
        )
        if not any(work.files for work in works):
            raise UsageError(f"--earlier {source} holds no source code. Give a past term, or a public solution.")
        labels.append(source.name)
        label = source.name + (f" ({count})" if (count := labels.count(source.name)) > 1 else "")
        for work in (work for work in works if work.files):
            name = f"{work.title} (earlier: {label})" if work.id else f"{label} (earlier)"
            yield replace(work, id=f"{label}/{work.id}" if work.id else f"earlier/{label}", name=name, members=())


def _refuse_unless_found(asked_for: Sequence[Sequence[str]], comparison: "Comparison") -> None:
    found = [
        {name for one in (pair.first, pair.second) for name in (one.work.id, *one.work.members)}
        for pair in comparison.pairs
        if pair.asked_for
    ]
    for first, second in asked_for:
        if not any({first, second} <= names for names in found):
            raise UsageError(
                f"--pair: {first} and {second} are not two submissions with code of their own in one language. "
                "Give their ids as pairs.csv or grades.csv has them."
            )

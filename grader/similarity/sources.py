"""Reads the work to compare from a download, a plain folder or one published solution."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment.loading import bundled_slugs
from grader.assignment.model import Assignment
from grader.intake.files.reading import read_submission
from grader.intake.files.tree import ARCHIVE_SUFFIX
from grader.intake.lms.authorship import match_roster
from grader.intake.lms.download import Download, Entry, read_class
from grader.intake.people.person import Person
from grader.intake.submission import SourceFile
from grader.languages.capabilities import outlines_of
from grader.languages.duplicate_files import plain_stem
from grader.languages.registry import LANGUAGES, files_in, suffixes
from grader.resources import bundled
from grader.similarity.compared_work import HandedOut, Work
from grader.similarity.groups import one_work_a_group
from grader.suites.listing import paths_under

_COURSE_FOLDERS = ("tests", "data")
_SAMPLE, _TELLING_LENGTH = 20, 200
_MOST_PARTS_OF_A_PROJECT = 30
_MARKS_OF_A_PROJECT = frozenset({"src", "pom.xml", "build.gradle", ".project"})


def handed_out_with(assignment: Assignment) -> HandedOut:
    pages = [*assignment.folder.glob("handout.md*"), *assignment.folder.glob("handout/*.md")]
    handout = "\n".join(page.read_text(encoding="utf-8", errors="replace") for page in sorted(pages))
    files = [
        SourceFile(f"{folder}/{path}", (assignment.folder / folder / path).read_text("utf-8", "replace"))
        for folder in _COURSE_FOLDERS
        for path in paths_under(assignment.folder / folder)
        if path.endswith(tuple(suffixes(LANGUAGES)))
    ]
    known = assignment.known_languages
    given = {name: (*assignment.starters[name], *files_in(known[name], files)) for name in assignment.languages}
    return HandedOut(assignment.title, given, handout)


def bundled_assignment_of(download: Download) -> str | None:
    """The one of whose starter somebody has handed in a whole file."""
    sample = replace(download, entries=download.entries[:_SAMPLE])
    texts = {file.text for work in works_in(sample) for file in work.files if len(file.text) > _TELLING_LENGTH}
    for slug in bundled_slugs():
        starter = read_submission(bundled("assignments") / slug / "starter", suffixes(LANGUAGES))
        if any(file.text in texts for file in starter.files):
            return slug
    return None


def works_in(download: Download, groups: Sequence[Person] = (), encoding: str | None = None) -> Iterator[Work]:
    def read(entry: Entry) -> Work:
        return Work(entry.student, download.load(entry, suffixes(LANGUAGES), encoding=encoding).files)

    return one_work_a_group(match_roster(download, (), groups).entries, groups, read)


def earlier_works(source: Path) -> list[Work]:
    """A class, or else one solution: a source file, or a project whose parts use each other."""
    if source.is_dir() or not source.exists() or ARCHIVE_SUFFIX.search(source.name):
        download = read_class(source)
        works = list(works_in(download))
        marked = any((source / name).exists() for name in _MARKS_OF_A_PROJECT)
        if download.layout != "folder" or not (marked or _are_one_project(works)):
            return works
    return [Work("", read_submission(source, suffixes(LANGUAGES)).files)]


def _are_one_project(works: Sequence[Work]) -> bool:
    if not 1 < len(works) <= _MOST_PARTS_OF_A_PROJECT:
        return False
    parts = {work.id for work in works if len(work.id) > 3}
    return any(parts & _used_in(work.files) - {work.id} for work in works)


def _used_in(files: Sequence[SourceFile]) -> set[str]:
    """The names that these files use, and that are neither their classes nor their own names."""
    found = [(language, own) for language in LANGUAGES.values() if (own := files_in(language, files))]
    outlines = [outline for language, own in found for outline in outlines_of(language, own)]
    imported = {part for outline in outlines for name in outline.imports for part in name.split(".")}
    classes = {name for outline in outlines for name in outline.names if name[:1].isupper()}
    declared = {one.name for outline in outlines for one in outline.classes}
    return (imported | classes) - declared - {plain_stem(file.path) for file in files}

"""Sorts a course's project into the parts of an assignment: tests and their data, model answer and starter."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from grader.authoring.course_folders import Project, Work, read_folder
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.capabilities import Suites, outlines_of, require
from grader.languages.duplicate_files import plain_stem
from grader.languages.expected_paths import at_expected_paths, named_in
from grader.languages.language import Language
from grader.languages.registry import LANGUAGES, frameworks, suffixes, suite_support
from grader.languages.suites import Course, Libraries
from grader.phrasing import listed
from grader.suites.input_output_files import pairs_in

_PROSE = (".md", ".pdf", ".docx", ".html", ".j2")
_ARCHIVES = (".zip", ".gz", ".7z", ".bak", "~")


def sorted_course(project: Project, libraries: Libraries) -> Course:
    course = _with_tests(project, libraries)
    if project.is_mixed:
        course = replace(course, tests=_without_litter(course.tests))
    if project.starter:
        course = _with_starter(course, project.starter, project)
    return _with_data(course, project)


def other_working_folders(course: Course, project: Project, apart: Sequence[Path]) -> Iterator[Course]:
    """The course again, for tests that assume that they run in the folder above theirs, or in one below."""
    ends, folder = project.language.suffixes, project.folder.resolve()
    own = {path: data for path, data in course.tests.items() if course.starter_data.get(path) != data}
    data = [path for path in own if not path.endswith(ends)]
    code = b"\n".join(own[path] for path in own if path.endswith(ends)).decode(errors="replace")
    if not project.is_mixed and folder.is_dir():
        named = {*re.findall(r"""(?:["']|import |from )(\w[\w-]*)""", code)}
        others = {one.resolve() for one in apart}
        beside = [one for one in sorted(folder.parent.glob("[!.]*")) if one.stem in named and one not in others]
        beside = [one for one in beside if others.isdisjoint(one.parents) or folder.parent in others]
        above = {
            f"{one.name}/{path}" if one.is_dir() else path: content
            for one in beside
            for path, content in read_folder(one, apart).items()
        }
        answers = {one.text.encode() for one in course.solution if one.text}
        above = {path: content for path, content in above.items() if content not in answers}
        prefix = "" if any(path.startswith(f"{folder.name}/") for path in own) else f"{folder.name}/"
        if above or (prefix and data):
            tests = {prefix * (path in own) + path: content for path, content in course.tests.items()}
            taken = f", so we took {listed([one.name for one in beside])} from there" * bool(above)
            note = f"The tests run in the folder above theirs{taken}."
            yield replace(course, tests={**above, **tests}, notes=(*course.notes, note))
    homes = {PurePosixPath(path).parent for path in data} & {PurePosixPath(path).parent for path in own.keys() - data}
    if moved := {PurePosixPath(path).name: own[path] for path in data if PurePosixPath(path).parent in homes}:
        note = "The tests run in their own folder, so their data also lies at the top of tests/."
        if moved.keys() - course.tests.keys():
            yield replace(course, tests={**moved, **course.tests}, notes=(*course.notes, note))


def _with_tests(project: Project, libraries: Libraries) -> Course:
    language, files, sources = project.language, project.tests, project.solution.sources
    support = suite_support(language.name)
    texts = [SourceFile(name, content.decode(errors="replace")) for name, content in files.items()]
    pairs = [] if any(map(support.is_test, texts)) else pairs_in(files)
    # A lone output.txt may be the data of some other kind of test.
    by_files = any(len(pair.paths) > 1 for pair in pairs)
    course = None if by_files else support.adopt(files, sources, libraries, project.folder)
    if not (course or pairs):
        raise UsageError(
            f"{project.folder} holds no tests for {language.title} that we recognise. "
            f"We know {', '.join(frameworks().values())}, ok, otter, nbgrader, "
            "and pairs of files such as 1.in and 1.out."
        )
    return course or replace(_pairs_course(language, files, sources), libraries=libraries)


def _pairs_course(language: Language, files: Mapping[str, bytes], sources: Sequence[SourceFile]) -> Course:
    outlines = outlines_of(language, sources)
    programs = [one for one in outlines if one.has_main] or outlines
    if len(programs) > 1:
        raise UsageError(f"{listed([one.file.path for one in programs])} are all programs. Leave only the one to run.")
    names = [declared.name for declared in programs[0].classes if declared.method("main")]
    main = names[0] if names else plain_stem(programs[0].file.path)
    starter = suite_support(language.name).emptied(programs[0].file, {main, "main"})
    cases = {name: content for name, content in files.items() if not name.endswith(tuple(suffixes(LANGUAGES)))}
    return Course("files", cases, tuple(sources), (starter,), {main: main})


def _without_litter(tests: Mapping[str, bytes]) -> dict[str, bytes]:
    """A project's papers and archives may hold the answer. One stays if it has examples to run, or a test names it."""
    litter = [path for path in tests if path.endswith((*_PROSE, *_ARCHIVES)) and b">>>" not in tests[path]]
    rest = {path: data for path, data in tests.items() if path not in litter}
    return rest | {path: tests[path] for path in named_in(litter, rest)}


def _with_starter(course: Course, starter: Work, project: Project) -> Course:
    """What the starter shares unchanged with the model answer, or has alone, is supplied."""
    language, stubs = project.language, {one.path: one for one in starter.sources}
    back = dict(at_expected_paths(stubs, {one.path: one for one in course.solution}))
    paths = [one.path for one in course.solution]
    stub_of = {path: stub for path, stub in at_expected_paths(paths, stubs) if back[stub.path].path == path}
    program = course.starter[0].path if course.framework == "files" else ""
    own = [one for one in course.solution if one.path == program or not _is_same(one, stub_of.get(one.path))]
    if not own:
        raise UsageError("the starter has all of the model answer's code. Name the folder that students are given.")
    changed = [stub_of[one.path] for one in own if one.path in stub_of]
    names = {PurePosixPath(path).name for path in stubs}
    needed = [one for one in course.starter if one.path in course.supplied and Path(one.path).name not in names]
    supplied = [*(one for one in starter.sources if one not in changed), *needed]
    theirs = suite_support(language.name).layout_of(outlines_of(language, own))
    layout = course.layout if program else {name: course.layout[name] for name in course.layout if name in theirs}
    return replace(
        course,
        tests={path: data for path, data in course.tests.items() if not (project.is_mixed and path in stubs)},
        solution=tuple(own),
        starter=(*changed, *supplied),
        supplied=tuple(one.path for one in supplied),
        layout=layout or theirs,
        stubs=(),
        needed=(),
    )


def _is_same(file: SourceFile, other: SourceFile | None) -> bool:
    def rows(text: str) -> list[str]:
        return [row.rstrip() for row in text.splitlines() if row.strip()]

    return other is not None and rows(file.text) == rows(other.text)


def _with_data(course: Course, project: Project) -> Course:
    """Files that are not source: what the work opens, what students hand in, and the rest of the course's starter."""
    made = require(project.language, Suites).project_suffixes
    others, offered = project.solution.others, project.starter.others if project.starter else {}
    offered = {path: data for path, data in offered.items() if not path.endswith((*made, *_ARCHIVES))}
    code = "\n".join(one.text for one in (*course.solution, *course.starter))
    asking = {path: data for path, data in course.tests.items() if path.endswith(project.language.suffixes)}
    # What a test names, and the model answer has filled in or added, is an answer.
    answers = [path for path in others if project.starter and offered.get(path) != others[path]]
    answers = [path for path in named_in(answers, asking) if Path(path).name not in code]
    answers = [path for path in answers if project.is_mixed or path in offered]
    tests = {path: data for path, data in course.tests.items() if path not in answers}
    data = {**others, **offered}
    data = {path: data[path] for path in data if Path(path).name in code and not path.endswith((*_PROSE, *made))}
    tests = {**data, **tests}
    theirs = {Path(path).name for path in tests}
    handed_in = {path: others[path] for path in named_in(others, tests) if Path(path).name not in theirs}
    notes = [f"The tests name {path}, which lies with the model answer, so students hand it in." for path in handed_in]
    rest = {path: content for path, content in offered.items() if path in handed_in or content not in tests.values()}
    return replace(course, tests=tests, starter_data=rest | data, handed_in=handed_in, notes=(*course.notes, *notes))

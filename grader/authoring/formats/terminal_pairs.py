"""Makes an assignment from pairs of input and output files, for a language that has no test framework here."""

from pathlib import Path

from grader.authoring.course_folders import model_answer
from grader.authoring.formats.course_format import Given
from grader.authoring.formats.process_tests import course_files, is_source
from grader.authoring.suite_import import recorded
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.capabilities import Suites, outlines_of
from grader.languages.duplicate_files import plain_stem
from grader.languages.suites import Course
from grader.phrasing import listed
from grader.suites.input_output_files import pairs_in


def is_needed(given: Given) -> bool:
    answer = course_files(given.solution, given.tests) if given.solution.exists() else {}
    return any(map(is_source, answer)) and not isinstance(model_answer(given.solution, answer)[0], Suites)


def write(draft: Path, given: Given) -> Course:
    """What the course's starter shares unchanged with the model answer is supplied."""
    answer = course_files(given.solution, given.tests)
    language, sources = model_answer(given.solution, answer)
    files = {path: data for path, data in course_files(given.tests, given.solution).items() if not is_source(path)}
    if not (pairs := pairs_in(files)):
        raise UsageError(f"{given.tests} holds no pairs of files such as 1.in and 1.out, to test {language.title} by.")
    if given.libraries:
        raise UsageError(f"--library is not for {language.title}. Name libraries among the compiler's flags.")
    programs = [one.file for one in outlines_of(language, sources) if one.has_main]
    if len(programs) != 1:
        found = listed([one.path for one in programs]) or "none"
        raise UsageError(f"the model answer must have one file with a `main`, and we found {found}.")
    starter = [SourceFile(programs[0].path, language.empty_program)]
    if given.starter:
        starter = model_answer(given.starter, course_files(given.starter, given.tests, given.solution))[1]
    code = "\n".join(one.text for one in sources)
    data = {path: data for path, data in answer.items() if not is_source(path) and f'{Path(path).name}"' in code}
    if given.tests.resolve() == given.solution.resolve():  # Nothing else of a project's folder is for students.
        files = {path: files[path] for pair in pairs for path in pair.paths}
    main = plain_stem(programs[0].path)
    supplied = tuple(one.path for one in starter if one in sources)
    course = Course(
        "files", data | files, tuple(sources), tuple(starter), {main: main}, supplied=supplied, starter_data=data
    )
    return recorded(draft, course, language, given.isolation)[0]

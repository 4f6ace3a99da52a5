"""A suite as a kit carries it: with no trace of a hidden test but its points."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

import msgspec

from grader.assignment.model import Assignment, Check
from grader.assignment.suite_checks import FAULTY, MODEL
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.registry import LANGUAGES, suite_support
from grader.suites.input_output_files import pairs_in
from grader.suites.listing import LISTING, TESTS, Listing, digest_of


def is_withheld(check: Check, assignment: Assignment) -> bool:
    """Students' own tests are run on solutions, and a kit holds none."""
    own_tests = assignment.suite is not None and assignment.suite.framework == "students"
    return check.hidden or (own_tests and check.id in assignment.from_suite)


def kit_title(check: Check, assignment: Assignment) -> str:
    """A test's own name may say what it tries."""
    return "A hidden test" if check.hidden and check.id in assignment.from_suite else check.title


def kit_rules(assignment: Assignment) -> list[dict[str, object]]:
    """One for each visible test, since the author's patterns may name hidden ones."""
    checks = [one for one in assignment.checks if one.id in assignment.from_suite and not is_withheld(one, assignment)]
    checks.sort(key=lambda one: len(one.id))  # `adds` also matches the case `adds-2`, whose own rule must come later.
    rows = [{"match": one.id, "title": one.title, "points": one.points, "hint": one.hint} for one in checks]
    return [
        {**row, "hidden": False, **({"outcome": one.outcome} if one.outcome else {})}
        for row, one in zip(rows, checks, strict=True)
    ]


def without_hidden_tests(files: Mapping[str, bytes], assignment: Assignment) -> dict[str, bytes]:
    """`files` are all of the assignment's."""
    hidden = {one.id for one in assignment.checks if one.id in assignment.from_suite and is_withheld(one, assignment)}
    if not hidden:
        return dict(files)
    rest = {path: content for path, content in files.items() if not path.startswith(f"{TESTS}/")}
    tests = {path.removeprefix(f"{TESTS}/"): content for path, content in files.items() if path not in rest}
    if not assignment.suite:
        names = {assignment.from_suite[name].name for name in hidden}
        gone = {path for pair in pairs_in(tests) if pair.name in names for path in pair.paths}
        kept = {path: data for path, data in tests.items() if path not in gone and path.rpartition("/")[0] not in names}
    elif assignment.suite.framework == "students":
        kept = {path: data for path, data in tests.items() if path.partition("/")[0] not in (MODEL, FAULTY)}
    else:
        listing = msgspec.json.decode(files[LISTING], type=Listing)
        kept = _visible(tests, listing, hidden, assignment.languages[0])
        visible = tuple(test for test in listing.tests if test.id not in hidden)
        rest[LISTING] = msgspec.structs.replace(listing, digest=digest_of(kept), tests=visible, left_out={}).to_json()
    return rest | {f"{TESTS}/{path}": content for path, content in kept.items()}


def _visible(tests: Mapping[str, bytes], listing: Listing, hidden: Collection[str], language: str) -> dict[str, bytes]:
    gone = [test for test in listing.tests if test.id in hidden]
    stay = [test for test in listing.tests if test.id not in hidden]
    for name in sorted({_function(test.name) for test in gone} & {_function(test.name) for test in stay}):
        raise UsageError(
            f"some cases of {name} are hidden and some are not, but a kit can only leave out a whole test. "
            "Hide all of them, or move the hidden ones into a test of their own."
        )
    texts = {
        path: content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n") for path, content in tests.items()
    }
    left, support = dict(texts), suite_support(language)
    for path in texts:
        is_source = path.endswith((*LANGUAGES[language].suffixes, ".doctests"))
        own = [test.name for test in stay if test.file == path]
        if is_source and (own or support.is_test(SourceFile(path, texts[path]))):
            names = [*(test.name for test in gone), *listing.left_out]
            left[path] = support.without(SourceFile(path, texts[path]), names, own or [test.name for test in stay])
    for path in {test.file for test in gone} - {test.file for test in stay}:
        if not _mentioned(path, left):
            left.pop(path, None)
    # Then the data and the helpers that only those needed.
    while unused := [
        path
        for path in left
        if _mentioned(path, texts) and not _mentioned(path, left) and path not in {test.file for test in stay}
    ]:
        left = {path: text for path, text in left.items() if path not in unused}
    for path in [path for path in left if path.endswith(LANGUAGES[language].suffixes) and left[path] == texts[path]]:
        if theirs := _no_longer_used(path, texts, left):
            left[path] = support.without(SourceFile(path, left[path]), theirs, [test.name for test in stay])
    for name in {_last(test.name) for test in gone} - {_last(test.name) for test in stay}:
        if found := [
            path for path, text in left.items() if _is_test_name(name) and re.search(rf"\b{re.escape(name)}\b", text)
        ]:
            raise UsageError(f"the hidden test {name} cannot be taken out of {found[0]}. Move it to a file of its own.")
    return {path: tests[path] if text == texts[path] else text.encode() for path, text in left.items()}


def _no_longer_used(path: str, before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    """What a file of helpers declares at its margin for the hidden tests alone, such as a fixture."""
    was, now = (Counter(re.findall(r"\w+", " ".join(texts.values()))) for texts in (before, after))
    words = re.findall(r"\w+", " ".join(re.findall(r"^\w[^(=\n]*", after[path], re.MULTILINE)))
    return [word for word in words if now[word] == 1 < was[word] and not _is_test_name(word)]


def _is_test_name(word: str) -> bool:
    return "test" in word.lower()


def _function(name: str) -> str:
    return name.partition("[")[0]


def _last(name: str) -> str:
    return _function(name).rpartition("::")[2]


def _mentioned(path: str, texts: Mapping[str, str]) -> bool:
    file = PurePosixPath(path)
    is_source = any(path.endswith(language.suffixes) for language in LANGUAGES.values())
    word = re.compile(rf"(?<!\w){re.escape(file.stem if is_source else file.name)}(?!\w)")
    return file.stem != "__init__" and any(word.search(text) for other, text in texts.items() if other != path)

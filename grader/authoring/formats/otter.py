"""otter: a master notebook, in which raw cells mark off each question with its solution and its tests."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.authoring.formats.course_format import Given
from grader.authoring.formats.course_notebooks import (
    Cell,
    notebook_files,
    notebooks_with,
    place_of_tests,
    read_cells,
    without_regions,
)
from grader.authoring.formats.questions import Sheet, Test, call, rounded, write_questions
from grader.errors import UsageError
from grader.languages.suites import Course

SECONDS = 10
_SIGN = b"begin question"
_BOUNDARY = re.compile(r"#\s+(?:(begin|end)\s+(question|prompt|solution|tests)|assignment\s+config)", re.IGNORECASE)
_FENCE = re.compile(r"^ *```otter *\n(.*?)\n *``` *$", re.MULTILINE | re.DOTALL)
_IGNORED = re.compile(r"##\s*ignore\s*##|#\s*ignore", re.IGNORECASE)
_TEST_CONFIG = re.compile(
    r"""[^\n]*"\s*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*\n(.*?)"+;?\s*#\s*END\s*TEST\s*CONFIG[^\n]*""", re.I | re.S
)
_ANSWER_LINE = re.compile(r"""(\s*)([\w.,\s\[\]'"]+=(?!=))?.*# ?SOLUTION.*""")
_DROPPED_LINES = ("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT", "# SEED")


@dataclass
class _Master:
    settings: dict[str, Any] = field(default_factory=dict)
    questions: list[tuple[dict[str, Any], list[Cell]]] = field(default_factory=list)
    """The settings of each, and the cells of its tests."""
    model: list[Cell] = field(default_factory=list)
    starter: list[Cell] = field(default_factory=list)


def recognises(tests: Path) -> bool:
    return bool(_master_notebooks(tests))


def write(draft: Path, given: Given) -> Course:
    path, *others = _master_notebooks(given.tests)
    if others:
        raise UsageError(f"{given.tests} holds more than one master notebook. Name one, such as {path}.")
    try:
        master = _read(path)
        settings, sheet = master.settings, _sheet(path, master)
        listed = [*map(str, (*(settings.get("files") or ()), *(settings.get("student_files") or ())))]
        private = [*map(str, settings.get("autograder_files") or ())]
    except (TypeError, AttributeError, KeyError) as error:
        raise UsageError(f"{path} has a setting that is missing or of the wrong kind ({error}).") from None
    tests = "\n".join(line for test in sheet.tests for line in test.calls)
    files = notebook_files(given, {path: (master.model, master.starter)}, tests, listed, {*private} - {*listed})
    return write_questions(draft, given, "otter", SECONDS, [sheet], files)


def without_solutions(cell: Cell) -> Cell:
    """A code cell as students get it."""
    kept = [line for line in cell.text.split("\n") if not line.rstrip().endswith(_DROPPED_LINES)]
    cell = replace(cell, text="\n".join(kept))
    cell = without_regions(
        cell, "# BEGIN SOLUTION", "# END SOLUTION", lambda line: None if "NO PROMPT" in line else "..."
    )
    found = [("SOLUTION" in line and _ANSWER_LINE.fullmatch(line), line) for line in cell.text.split("\n")]
    return replace(
        cell, text="\n".join(f"{one[1]}{one[2] + ' ' if one[2] else ''}..." if one else line for one, line in found)
    )


def _master_notebooks(tests: Path) -> list[Path]:
    return [path for path in notebooks_with(_SIGN, tests) if any(map(_begins_a_question, _unfenced(read_cells(path))))]


def _begins_a_question(cell: Cell) -> bool:
    """Also as otter's first format has it, so that we can say why that does not go in."""
    return bool(_BOUNDARY.match(cell.text)) if cell.kind == "raw" else "```\nBEGIN QUESTION" in cell.text


def _yaml(text: str) -> dict[str, Any]:
    import yaml

    try:
        return dict(yaml.safe_load(text) or {})
    except (yaml.YAMLError, TypeError, ValueError):
        raise UsageError(f"these settings of otter's are not valid YAML: {' '.join(text.split())[:100]}") from None


def _unfenced(cells: Sequence[Cell]) -> Iterator[Cell]:
    for cell in cells:
        if len(parts := _FENCE.split(cell.text)) == 1 or cell.kind == "code":
            yield cell
        else:
            kinds = ("markdown", "raw")
            yield from (
                replace(cell, kind=kinds[at % 2], text=one.strip("\n")) for at, one in enumerate(parts) if one.strip()
            )


def _read(path: Path) -> _Master:
    master, blocks, has_prompt = _Master(), list[str](), False
    for cell in (one for one in _unfenced(read_cells(path)) if not _IGNORED.match(one.text)):
        boundary = _BOUNDARY.match(cell.text) if cell.kind == "raw" else None
        side, block = (str(one).lower() for one in boundary.groups()) if boundary else ("", "")
        if side == "none":
            own = _yaml(cell.text)
            shared = path.parent / str(own.get("config_file"))
            master.settings |= (_yaml(shared.read_text(errors="replace")) if shared.is_file() else {}) | own
        elif side == "begin" and len(blocks) == (block != "question"):
            blocks.append(block)
            has_prompt = block == "prompt" or (has_prompt and block != "question")
            master.questions += [(_yaml(cell.text), [])] if block == "question" else []
        elif side == "end" and blocks[-1:] == [block]:
            question, tests = master.questions[-1]
            for cells in (master.model, master.starter) if blocks.pop() == "question" and tests else ():
                cells.append(place_of_tests(str(question["name"])))
        elif side:
            after = f" after the start of {master.questions[-1][0].get('name')}" if master.questions else ""
            raise UsageError(
                f"in {path}, `# {side.upper()} {block.upper()}`{after} does not pair up with another cell."
            )
        elif blocks[-1:] == ["tests"]:
            master.questions[-1][1].extend([cell] * (cell.kind == "code"))
        else:
            kept = "\n".join(line for line in cell.text.split("\n") if not line.rstrip().endswith("# IGNORE"))
            master.model.append(cell := without_regions(replace(cell, text=kept), "# BEGIN IGNORE", "# END IGNORE"))
            if cell.kind == "code":
                master.starter.append(without_solutions(cell))
            elif blocks[-1:] != ["solution"] or "otter_include" in cell.metadata.get("tags", ()):
                master.starter.append(cell)
            elif not has_prompt and master.questions[-1][0].get("manual"):
                master.starter.append(Cell("markdown", "_Write your answer here._"))
                has_prompt = True
    if blocks:
        raise UsageError(f"in {path}, the last `# BEGIN {blocks[-1].upper()}` has no cell that ends it.")
    if not master.questions:
        raise UsageError(
            f"{path} has no raw cell that begins `# BEGIN QUESTION`, as a master notebook has had since otter 4, whose "
            "`python -m otter.assign.v0.convert` brings an older one up to date."
        )
    if variable := (seed := master.settings.get("seed") or {}).get("variable"):
        line = re.compile(rf"^(\s*{re.escape(variable)})\s*=(?!=).*", re.MULTILINE)
        master.starter = [
            replace(one, text=line.sub(rf"\1 = {seed['student_value']}", one.text)) for one in master.starter
        ]
    return master


def _sheet(path: Path, master: _Master) -> Sheet:
    settings = master.settings
    if settings.get("plugins"):
        raise UsageError(f"{path} uses otter's plugins, which may change marks and which we cannot run.")
    sheet = Sheet(path.stem, {"notebook": path.stem, "before_each_cell": _seed_code(settings)})
    as_doctests = not isinstance(settings.get("tests"), dict) or settings["tests"].get("ok_format", True)
    for question, cells in master.questions:
        name = str(question["name"])
        cases = [case for cell in cells if (case := _case(name, cell, as_doctests=as_doctests))]
        sheet.tests += _tests(name, question, cases)
        if question.get("manual"):
            points = question.get("points")
            sheet.manual.append((name, points if isinstance(points, int | float) else 0))
            sheet.notes += [f"{name} has points for its tests and in the rubric. Check that you mean both."] * bool(
                cases
            )
        elif not cases:
            sheet.notes.append(f"{name} has no test and is not marked `manual`, so as under otter it earns no points.")
    if isinstance(generate := settings.get("generate"), dict):
        unkept = [key for key in ("points_possible", "points", "score_threshold", "threshold") if key in generate]
        sheet.notes += [f"`{key}` under `generate` is not kept: a total is the sum of the points." for key in unkept]
    saved = [cell.saved for _, own in master.questions for cell in own]
    if as_doctests and not any(cell.get("outputs") or cell.get("execution_count") for cell in saved):
        sheet.if_the_model_fails = (
            f"The tests of {path.name} have no saved outputs, which are what otter expects of them. "
            "If they should show any, run all its cells and save it."
        )
    return sheet


def _seed_code(settings: Mapping[str, Any]) -> str:
    seed, generate = settings.get("seed") or {}, settings.get("generate")
    generate = generate if isinstance(generate, dict) else {}
    variable = seed.get("variable") or generate.get("seed_variable")
    value = seed["autograder_value"] if seed.get("variable") else generate.get("seed")
    if value is None or variable:
        return f"{variable} = {value!r}" * (value is not None)
    numpy = f"if 'numpy' in __import__('sys').modules: __import__('numpy').random.seed({value!r})"
    return f"__import__('random').seed({value!r})\n{numpy}"


def _case(name: str, cell: Cell, *, as_doctests: bool) -> dict[str, Any] | None:
    """The settings of one test, with its `call`."""
    config = _TEST_CONFIG.match(cell.text)
    case = {
        "hidden": bool(re.match(r" *#.*\bhidden\b", cell.text, re.IGNORECASE)),
        **_yaml(config[1] if config else ""),
    }
    try:
        statements = [ast.unparse(one) for one in ast.parse(cell.text[config.end() if config else 0 :]).body]
    except (SyntaxError, ValueError) as error:
        raise UsageError(f"Python cannot read a test of {name}: {error}.") from None
    if not statements:
        return None
    if not as_doctests:
        if not statements[0].startswith("def "):
            raise UsageError(f"a test of {name} does not begin with a function, as `ok_format: false` asks.")
        return {**case, "call": call("assert_function", statements[0])}
    outputs = cell.saved.get("outputs") or ()
    expected = "".join("".join(one.get("text") or one.get("data", {}).get("text/plain", "")) for one in outputs)
    examples = [">>> " + "\n... ".join(filter(None, one.split("\n"))) for one in statements]
    return {**case, "call": call("assert_doctest", "\n".join([*examples, expected]))}


def _tests(name: str, question: Mapping[str, Any], cases: Sequence[Mapping[str, Any]]) -> list[Test]:
    points = _points(name, question.get("points"), [case.get("points") for case in cases]) if cases else []
    if question.get("all_or_nothing") and cases:
        visible = [case["call"] for case in cases if not case["hidden"]]
        return [Test(name, name, sum(points), [case["call"] for case in cases], visible)]
    return [
        Test(name, name + f", test {at}" * (len(cases) > 1), share, calls, calls * (not case["hidden"]), hint)
        for at, (case, share) in enumerate(zip(cases, rounded(points), strict=True), 1)
        for calls, hint in [([case["call"]], str(case.get("failure_message") or ""))]
    ]


def _points(name: str, total: Any, own: Sequence[Any]) -> list[float]:
    """What the tests with points of their own leave over is shared by the others."""
    if isinstance(total, dict):
        total = total.get("each", 1) * len(own)
    if isinstance(total, list):
        if len(total) != len(own):
            raise UsageError(f"{name} lists points for {len(total)} tests, and has {len(own)}.")
        total, own = None, total
    fixed = sum(one or 0 for one in own)
    if (total := (fixed or 1) if total is None else total) < fixed - 1e-9:
        raise UsageError(f"the tests of {name} have more points than the question.")
    return [(total - fixed) / own.count(None) if one is None else one for one in own]

"""Generated cases relate their arguments, and each argument still fits its description."""

import json

import pytest

from grader import some
from grader.api.reference.recorded_cases import _draw
from grader.assignment.loading import load_assignment
from grader.authoring.recording import outdated_recordings
from grader.authoring.verify_advice import older_recordings
from grader.compare.codec import loaded
from grader.compare.collections import native
from grader.sandbox.isolation import NO_ISOLATION
from tests.authoring.drafts import draft, recorded, verdict

WIDE, WORD = some.integer(0, 10**9), some.text(shortest=3, longest=6)
IN_LIST = [
    lambda n, items: len(set(items)) > 1 and n == items[0],
    lambda n, items: len(set(items)) > 1 and n == items[-1],
    lambda n, items: n in items[1:-1],
]
REPEATED = [lambda n, items: items.count(n) > 1]
CALLS = some.list_of(some.one_of(("add", WIDE), ("has", some.integer(10**8, 10**10))), longest=4)


def cases_of(*arguments):
    return [native(loaded(case))[0] for case in _draw([list(arguments), {}], [], is_call=True)]


@pytest.mark.parametrize(
    ("arguments", "relations"),
    [
        ((some.integer(-(10**6), 10**6), some.list_of(WIDE)), IN_LIST + REPEATED),
        ((some.integer(990, 5000), some.list_of(some.integer(0, 1000)).map(sorted)), IN_LIST + REPEATED),
        ((WIDE, some.list_of(WIDE, 3).where(lambda items: len(set(items)) == len(items))), IN_LIST),
        ((some.number(0, 1000), some.list_of(some.number(500, 9000, 1))), IN_LIST),
        ((WIDE, [4711, 815, 90210]), IN_LIST),
        ((WORD, some.list_of(some.text("abcdefXYZ", 2, 9))), IN_LIST + REPEATED),
        ((WIDE, some.integer(500, 10**7)), [lambda a, b, gap=gap: a - b == gap for gap in (-1, 0, 1)]),
        ((WIDE, WIDE, WIDE), [lambda a, b, c: a == b > c, lambda a, b, c: a == c < b, lambda a, b, c: a == b == c]),
        ((some.list_of((some.text(shortest=2), WIDE)).map(dict), WORD), [lambda table, key: key in table]),
        (
            (some.text("abcdefgh ", 20, 40), WORD),
            [str.startswith, str.endswith, lambda text, word: word in text[1:-1]],
        ),
        ([*CALLS], [lambda *calls: any(name == "has" and ("add", n) in calls for name, n in calls)]),
    ],
)
def test_each_relation_is_among_the_cases(arguments, relations):
    cases = cases_of(*arguments)
    assert [any(relation(*case) for case in cases) for relation in relations] == [True] * len(relations)
    assert cases == cases_of(*arguments) and len(cases) <= 155


def test_no_value_leaves_its_description():
    evens = some.list_of(some.integer(0, 99).where(lambda n: n % 2 == 0), 1, 3)
    for n, items, part, short, long in cases_of(
        some.integer(90, 500), evens, some.number(0, 99, 1), some.text("ab", 1, 2), some.text("bc", 4, 6)
    ):
        assert type(n) is int and 90 <= n <= 500 and part == round(part, 1) and 0 <= part <= 99
        assert 1 <= len(items) <= 3 and all(type(one) is int and one in range(0, 99, 2) for one in items)
        assert 1 <= len(short) <= 2 and set(short) <= set("ab") and 4 <= len(long) <= 6 and set(long) <= set("bc")


def test_a_recording_with_fewer_cases_still_holds(tmp_path):
    body = 'program.returns_as_reference("Main", "f", some.integer(0, 1), some.integer(0, 1))'
    recorded(draft(tmp_path, body, "f = max"))
    path = tmp_path / "data/recorded/same.json"
    file = json.loads(path.read_text())
    cases = file["languages"]["python"]["cases"]
    del cases[0]["answer"]["drawn"][-1], cases[-1]
    path.write_text(json.dumps(file))
    assignment = load_assignment(str(tmp_path))
    assert verdict(assignment, "f = max").status == "passed"
    assert older_recordings(outdated_recordings(assignment, ["python"], NO_ISOLATION)).kind == "note"

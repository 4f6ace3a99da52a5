"""An annotation that names its own class is harmless, under a course's own tests too."""

import pytest

from grader.assignment.loading import load_assignment
from grader.languages.python.suites.lazy_annotations import with_early_annotations_quoted
from tests.languages.python.notebooks import notebook
from tests.suites.courses import adopted
from tests.support import grade

NODE = """
class Node:
    def é(self, other: Node, kind: int = 0) -> dict[
        Node, "Node"
    ]:
        try:
            return {}[other]
        except:
            return 7
def after(node: Node): pass
"""
TESTS = {"test_node.py": "from node import Node\ndef test_it(): assert Node().é(None) == 7\n"}


def test_only_what_comes_too_early_is_quoted_and_no_line_moves():
    quoted, names = with_early_annotations_quoted(NODE), {}
    exec(quoted, names)
    assert names["Node"].é.__annotations__ == {"other": "Node", "kind": int, "return": "dict[Node, 'Node']"}
    assert names["after"].__annotations__ == {"node": names["Node"]}
    assert quoted.split("\n")[5:] == NODE.split("\n")[5:]


@pytest.mark.parametrize("work", [{"node.py": NODE}, {"node.ipynb": notebook(NODE)}], ids=["a file", "a notebook"])
def test_a_courses_tests_pass(tmp_path, work):
    lab = adopted(tmp_path, TESTS, {"node.py": "class Node:\n    def é(self, other): return 7\n"})
    result = grade(load_assignment(lab), work)
    assert result.score == result.max_score == 1, result.checks

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.reports.class_diagram import class_diagram
from grader.result import ClassBox
from tests.reports.samples import CLASSES

names = st.sampled_from("ABCDEFGHIJKLMNO")
members = st.lists(st.sampled_from(["x", "+ aLongMethodName(int, String): Map<Player, Card>"]), max_size=12).map(tuple)
links = st.lists(names, max_size=3).map(tuple)
designs = st.lists(
    st.builds(ClassBox, names, st.just("class"), members, members, links, links), min_size=1, max_size=15
)


def edges(box):
    return box.x, box.y, box.x + box.shape.width, box.y + box.shape.height


def test_no_classes_no_diagram():
    assert class_diagram(()) is None


def test_arrows_run_from_child_to_parent_and_from_holder_to_held():
    diagram = class_diagram(CLASSES)
    box = {each.name: edges(drawn) for each, drawn in zip(CLASSES, diagram.boxes, strict=True)}
    arrow = {each.sentence: each.points for each in diagram.arrows}
    assert len(arrow) == 6
    inherits, holds = arrow["SimplePlayer is a kind of Player."], arrow["Deck holds Card."]
    assert (inherits[0][1], inherits[-1][1]) == (box["SimplePlayer"][1], box["Player"][3])
    assert (holds[0][1], holds[-1][1]) == (box["Deck"][3], box["Card"][1])


def test_a_parent_from_a_library_is_named_in_the_box():
    assert "(Comparable)" in [label.text for label in class_diagram(CLASSES).boxes[2].shape.labels]


def test_a_huge_design_is_cut_and_says_so():
    diagram = class_diagram([ClassBox(f"C{n}", "class") for n in range(100)])
    assert len(diagram.boxes) + diagram.left_out == 100
    assert diagram.width < 1000


@settings(derandomize=True, deadline=None, max_examples=80)
@given(designs)
def test_nothing_overlaps_even_with_cycles_and_repeated_names(classes):
    diagram = class_diagram(classes)
    boxes = [edges(box) for box in diagram.boxes]
    assert all(0 <= x0 < x1 <= diagram.width and 0 <= y0 < y1 <= diagram.height for x0, y0, x1, y1 in boxes)
    for a, b in combinations(boxes, 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
    for arrow in diagram.arrows:
        for (ax, ay), (bx, by) in zip(arrow.points, arrow.points[1:], strict=False):
            for x0, y0, x1, y1 in boxes:
                assert max(ax, bx) <= x0 or min(ax, bx) >= x1 or max(ay, by) <= y0 or min(ay, by) >= y1

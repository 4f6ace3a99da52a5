from msgspec.structs import replace

from grader.languages.java.build.explanations import explain_build_error
from grader.reports import class_groups
from grader.reports.dashboard import overview
from grader.reports.summary import summarise
from grader.result import Adjustment, Finding, Loss, Marking
from tests.reports.samples import BLOCKED, FAILED, GRADED, NOTHING, PASSED

SEMICOLON = Finding("Deck.java", 3, "';' expected")
UNMARKED = Marking(47.5, 110, (Adjustment("manual", "Design", None, 10, "style"),))


def student(name, *checks, **more):
    return summarise(replace(GRADED, student=name, checks=checks, flags=(), **more), "")


def shown(groups):
    return [(group.title, [member.student.student for member in group.members]) for group in groups]


def test_one_mistake_is_one_group_whichever_checks_it_costs():
    elsewhere = replace(FAILED, id="other", title="Other", message="The secret was 9.")
    typo = replace(FAILED, mistake="typo", cause="A word is misspelt.")
    groups = class_groups.mistakes([student("a", FAILED, BLOCKED), student("b", elsewhere, typo)])
    assert shown(groups) == [(FAILED.cause, ["a", "b"]), ("A word is misspelt.", ["b"])]
    assert (groups[0].detail, groups[0].sample, groups[0].lost) == ("", FAILED.message, 22.5)


def test_failures_that_only_come_together_are_one_group_unless_chance_explains_it():
    echo, rare = (
        replace(FAILED, id=name, losses=(Loss(15, name, f"{FAILED.title}: {name}", named=False),))
        for name in ("echo", "rare")
    )
    students = [student(f"s{n}", FAILED, echo, *[rare] * (n < 3)) for n in range(4)]
    assert [[other.title[-4:] for other in group.along] for group in class_groups.mistakes(students)] == [["echo"], []]
    students += [student(f"t{n}", PASSED) for n in range(96)]
    assert [[other.title[-4:] for other in group.along] for group in class_groups.mistakes(students)] == [
        ["echo", "rare"]
    ]


def test_a_costly_mistake_is_not_folded_under_a_cheap_one_and_each_keeps_its_own_cost():
    cheap = replace(FAILED, id="cheap", max_points=1, losses=(Loss(1, "cheap", "A word is misspelt."),))
    dear = replace(FAILED, id="dear", losses=(Loss(15, "dear", "It is wrong.", named=False),))
    students = [student(f"s{n}", cheap, *[dear] * (n < 3)) for n in range(4)]
    groups = class_groups.mistakes(students + [student(f"t{n}", PASSED) for n in range(96)])
    assert [(len(group.members), group.lost, group.along) for group in groups] == [(4, 1, ()), (3, 15, ())]


def test_a_part_that_waits_goes_with_the_cause_that_it_waits_for():
    losses = (Loss(4, "own", "A word is misspelt."), Loss(6, "", "", blocked_by=FAILED.id))
    mixed = replace(FAILED, id="mixed", status="partial", points=5, losses=losses)
    groups = class_groups.mistakes([student("a", FAILED, mixed)])
    assert [(group.title, group.lost) for group in groups] == [(FAILED.cause, 21), ("A word is misspelt.", 4)]


def test_each_unknown_symbol_is_a_mistake_of_its_own():
    def unbuilt(name, symbol):
        message = f"cannot find symbol\n  symbol:   {symbol}\n  location: class Deck"
        error = Finding("Deck.java", 3, message, advice=explain_build_error("cant.resolve.location", message, ""))
        return student(name, BLOCKED, status="build_failed", build_errors=(error,))

    symbols = ["class Scanner", "class string", "variable totl", "method prinln(int)", "class Scanner"]
    groups = class_groups.mistakes([unbuilt(f"s{n}", symbol) for n, symbol in enumerate(symbols)])
    assert [len(group.members) for group in groups] == [2, 1, 1, 1]
    assert len({group.title for group in groups}) == 4 and "Scanner" in groups[0].title


def test_the_costliest_needs_a_look_first():
    def losing(name, points):
        half = replace(FAILED, max_points=points / 2, mistake=name[0], cause=name[0])
        return student(name, half, replace(half, id="other"))

    groups = class_groups.concerns([losing("a1", 30), losing("a2", 40), losing("b", 90)])
    assert [[one.student.student for one in group.members] for group in groups] == [["b"], ["a2", "a1"]]


def test_one_students_two_named_mistakes_stay_two():
    typo = replace(FAILED, id="typo", mistake="typo", cause="A word is misspelt.")
    assert len(class_groups.mistakes([student("a", FAILED, typo)])) == 2


def test_without_a_cause_only_the_same_words_make_a_group():
    old = replace(FAILED, mistake="line 12", cause="")
    students = [student("a", old), student("b", old), student("c", replace(old, message="A banner came first."))]
    assert shown(class_groups.mistakes(students)) == [(FAILED.message, ["a", "b"]), ("A banner came first.", ["c"])]


def test_a_file_that_does_not_compile_needs_a_look_and_is_one_mistake():
    blocked = replace(BLOCKED, blocked_by=None, findings=(SEMICOLON,), max_points=65)
    students = [student("a", PASSED, blocked, build_errors=(SEMICOLON,)), student("b", PASSED)]
    (group,) = class_groups.concerns(students)
    assert (group.title, [member.note for member in group.members]) == ("A file does not compile", ["Deck.java, −65"])
    assert shown(class_groups.mistakes(students)) == [("A file does not compile: ';' expected", ["a"])]


def test_one_cause_needs_a_look_from_a_quarter_of_the_marks():
    (group,) = class_groups.concerns([student("a", FAILED), student("b", FAILED, replace(BLOCKED, max_points=10))])
    assert shown([group]) == [(FAILED.cause, ["b"])]


def test_one_check_needs_no_look_however_much_it_is_worth():
    costly, free = replace(FAILED, max_points=60), replace(BLOCKED, max_points=0)
    assert class_groups.concerns([student("a", costly), student("b", costly, free)]) == []


def test_an_untouched_starter_needs_a_look_and_makes_no_mistake():
    students = [student("a", FAILED, BLOCKED, untouched=True)]
    assert shown(class_groups.concerns(students)) == [("Handed in the starter, unchanged", ["a"])]
    assert class_groups.mistakes(students) == []


def test_unmarked_items_are_listed_for_those_who_handed_something_in():
    students = [student("a", marking=UNMARKED), summarise(replace(NOTHING, marking=UNMARKED), "")]
    assert shown(class_groups.unmarked(students)) == [("Not marked yet: Design", ["a"])]


def test_an_override_reaches_the_groups_the_rates_and_the_statistics():
    steps = (Adjustment("override", "Hints", 15, item="hints"), *UNMARKED.adjustments)
    page = overview([student("a", PASSED, FAILED, marking=replace(UNMARKED, adjustments=steps))])
    assert (page["mistakes"], page["median"], page["most"]) == ([], 62.5, 100)
    assert [rate.percent for rate in page["check_rates"]] == [100, 100]


def test_a_total_that_was_set_settles_the_student():
    steps = (*UNMARKED.adjustments, Adjustment("override", "Total set", 40.5))
    page = overview([student("a", FAILED, BLOCKED, marking=Marking(88, 110, steps))])
    assert (page["concerns"], page["unmarked"], page["median"], page["most"]) == ([], [], 88, 110)


def test_extra_credit_that_was_left_is_no_mistake_and_no_bar_to_full_marks():
    left = student("a", PASSED, FAILED, score=85, extra_credit=("hints",), marking=Marking(85, 85))
    page = overview([left])
    assert (page["mistakes"], page["full_marks"], page["most"], page["max_total"]) == ([], 1, 85, 85)


def test_a_title_has_its_numbers_only_where_they_are_everybodys():
    def told(name, number):
        loss = Loss(15, "k", 'The line "Round #" is missing.', exact_cause=f'The line "Round {number}" is missing.')
        return student(name, replace(FAILED, losses=(loss,)))

    assert class_groups.mistakes([told("a", 1), told("b", 1)])[0].title == 'The line "Round 1" is missing.'
    assert class_groups.mistakes([told("a", 1), told("b", 2)])[0].title == 'The line "Round #" is missing.'

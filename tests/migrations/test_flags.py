from grader.migrations.flags import add_flag_kinds, with_flag_kinds
from grader.result import Flag, Result

OLD = b"""{"assignment": "a", "student": "ada", "language": null, "seed": 0, "status": "graded", "score": 1,
"max_score": 2, "flags": ["\\"mark: style\\" is 9, but it is now worth 5 points.", "Something else."]}"""


def test_the_flags_of_an_earlier_result_keep_their_words_and_gain_kinds():
    before = Result.from_json(OLD)
    after = with_flag_kinds(before)
    assert (after.flags, after.flag_kinds) == (before.flags, ("above_maximum", "other"))


def test_a_kind_that_is_stored_is_never_taken_from_the_words():
    result = Result.from_json(OLD).with_flags([Flag("stand_in", "Checked your it is now worth in its place.")])
    assert with_flag_kinds(result).flag_kinds == ("stand_in",)


def test_a_record_gains_kinds_wherever_it_holds_flags():
    words = "Taken for Bo. Check that this is the right person."
    record = {"lines": [{"flags": [words]}], "grade": {"result": {"grader_version": "0.2.0", "flags": [words]}}}
    add_flag_kinds(record)
    assert record["lines"] == [{"flags": [{"kind": "inexact_match", "text": words}]}]
    assert record["grade"]["result"] == {"grader_version": "0.2.0", "flags": [words], "flag_kinds": ["inexact_match"]}

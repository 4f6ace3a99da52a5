import pytest

from grader.reports.spreadsheet import text_cell, write_csv


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+1", "@SUM(A1)", "  =1", "\t=1", "\n=1", "＝1"])
def test_a_formula_stays_text(text):
    assert text_cell(text) == f"'{text}"


def test_numbers_names_and_gaps_are_written_as_they_are():
    assert write_csv([["李, 明", "-5", -2.5, None, "\x1b[2J", "=1"]]).decode() == '"李, 明",-5,-2.5,,\\x1b[2J,\'=1\r\n'

import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.intake.tables.table import read_table
from tests.intake.samples import zipped

PLAIN = 'ID,Full Name\n007,"Quill, Ada"\n008,Zoë Reed\n'
TABS = "ID\tFull Name\r\n007\tQuill, Ada\r\n008\tZoë Reed\r\n"


@pytest.fixture
def read(tmp_path):
    def read(content, expect=("id", "full name")):
        (tmp_path / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / "t.csv", expect)

    return read


@pytest.mark.parametrize("expect", [(), ("id", "full name")])
@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        f"```csv\n{PLAIN}```\n",
        PLAIN.replace("Reed", "Reed\0"),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("\n", "\r"),
        TABS.encode("utf-16"),
        TABS.replace("\t", ";"),
        "sep=|\n" + TABS.replace("\t", "|"),
        "Roster of CS 1,\n\n" + PLAIN + ",\n\n",
        ' id , FULL_NAME \n="007", "Quill, Ada"\n\n\'008,Zoë Reed,,\n',
    ],
)
def test_ordinary_variants_read_alike(read, content, expect):
    table = read(content, expect)
    rows = [(row.text(table.column("id")), row.text(table.require("full name"))) for row in table.rows]
    assert rows == [("007", "Quill, Ada"), ("008", "Zoë Reed")]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    table = read('Title\n\nID,Full Name\n1,"two\nlines"\n\n2\n')
    assert [(row.number, row.cells) for row in table.rows] == [(4, ("1", "two\nlines")), (6, ("2", ""))]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ID,Full Name\n1,Bo\n2,Quill, Ada\n", "row 3: 3 cells under 2 headings"),
        ('ID,Full Name\n1,"Bo\n2,Ada\n', "row 2: a double quote is not closed"),
        ("ID,id\n1,2\n", "row 1: two columns"),
        ("Login,Mark\nada,2\n", 'row 1: no column is headed "id"'),
        (b"PK\x03\x04", "Save it as CSV"),
        ("\n", "is empty"),
    ],
)
def test_a_fault_is_named_with_its_row(read, content, message):
    with pytest.raises(UsageError, match=message):
        read(content).require("id")


@pytest.mark.parametrize("content", [PLAIN.encode("utf-8-sig"), TABS.encode("utf-16"), b'"ID","x"\r\n"1",""\r\n'])
def test_a_table_is_written_again_as_it_came(read, content):
    table = read(content)
    assert table.encode(row.cells for row in (table.header, *table.rows)) == content


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.text('a é,;\t"\n|', max_size=8), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_whatever_a_spreadsheet_saves_is_read_back(tmp_path_factory, cells, delimiter):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter).writerows([("id", "comment"), *enumerate(cells)])
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes(text.getvalue().encode())
    assert [row.cells[1] for row in read_table(path, ["id", "comment"]).rows] == cells


def test_a_cell_that_is_merged_downwards_counts_for_each_row(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Groups of Lab 1"], ["Group", "Student"], ["Red", "ada"], [None, "bo"], [None, "cy"], ["Blue", "di"]):
        book.active.append(row)
    for cells in ("A1:B1", "A3:A4", "A6:A9"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "groups.xlsx")
    expected = [("Red", "ada"), ("Red", "bo"), ("", "cy"), ("Blue", "di")]
    assert [row.cells for row in read_table(tmp_path / "groups.xlsx", ["Group", "Student"]).rows] == expected

    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    rows = [
        cell("Group") + cell("Student"),
        cell("Red", 'table:number-rows-spanned="2"') + cell("ada"),
        "<table:covered-table-cell/>" + cell("bo"),
        "<table:table-cell/>" + cell("cy"),
        cell("Blue") + cell("di"),
    ]
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    body += "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    content = f'<office:body><office:spreadsheet><table:table table:name="A">{body}</table:table></office:spreadsheet>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}>{content}</office:body></office:document-content>",
    }
    (tmp_path / "groups.ods").write_bytes(zipped(parts))
    assert [row.cells for row in read_table(tmp_path / "groups.ods", ["Group", "Student"]).rows] == expected
    parts["content.xml"] = parts["content.xml"].replace('table:number-rows-spanned="2"', "")
    (tmp_path / "plain.ods").write_bytes(zipped(parts))
    assert [row.text(0) for row in read_table(tmp_path / "plain.ods", ["Student"]).rows] == ["Red", "", "", "Blue"]

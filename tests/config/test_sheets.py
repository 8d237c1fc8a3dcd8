import csv
import datetime
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from config import limits
from config.sheets import DateCell, Sheet, decode, parse_number, read_grids, read_table, write_csv, write_xlsx
from tests.support.files import refusal, workbook, zipped

ESSAYS = {"text": ("essay", "本文"), "grade": ("score", "評価")}


def cells(table):
    return [row.cells for row in table.rows]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("①髙～", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp932")),
        ("髙橋\n", "cp932"),
        ("問題,選択肢1,正解\n①はどれ,髙,～\n", "cp932"),
        ("name\nRenée\nO’Brien\n", "cp1252"),
        ("20 °C ± 2,½", "utf-8"),
    ],
)
def test_short_files_decode(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    [
        'text,grade\n"One, two",3\nThree; four,4\n',
        'text;grade\r\nOne, two;3\r\n"Three; four";4\r\n',
        "Essays, spring\n\nＴＥＸＴ\tScore (1-5)\nOne, two\t3\n\t\nThree; four\t4",
        '評価,本文\n3, "One, two" \n4,Three; four\n',
        '```csv\ntext,grade\n"One, two",3\ntext,grade\nThree; four,4\n```\n',
    ],
)
def test_a_sheet_as_people_save_it_gives_the_clean_result(text):
    table = read_table(text.encode(), columns=ESSAYS, required=ESSAYS)
    assert [(table.get(row, "text"), table.number(row, "grade")) for row in table.rows] == [
        ("One, two", 3),
        ("Three; four", 4),
    ]


def test_rows_keep_the_numbers_that_a_spreadsheet_shows():
    table = read_table(b'Survey\nExported,today\n\nq1,q2,q3\n"a\nb",1,2\n,,\n0,,1\n1,1,1\n')
    assert (table.header, table.header_row) == (["q1", "q2", "q3"], 4)
    assert ([row.number for row in table.rows], table.empty_rows) == ([5, 7, 8], [6])


def test_quotation_marks_that_are_text_are_kept():
    assert cells(read_table(b'q,a\n"Hello" means?,"hi, there"\n')) == [['"Hello" means?', "hi, there"]]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b'text,grade\nfine,1\n"never closed,2\nlost,3\n', (3, "open_quote")),
        (b"text,grade\nfine,1\nOne, two,2\n", (3, "overlong")),
        (b"text,mark\nfine,1\n", (1, "no_column")),
        (b"text,grade,grade\nfine,1,2\n", (1, "column_twice")),
        (b"\n\n", (None, "empty")),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", (None, "not_text")),
        (workbook(a=[["text"]])[:-50], (None, "damaged")),
    ],
    ids=lambda value: value[1] if isinstance(value, tuple) else "",
)
def test_an_unusable_sheet_is_refused_with_its_cause(data, expected):
    assert refusal(read_table, data, columns=ESSAYS, required=ESSAYS) == [expected]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((text, 0.5) for text in ("0.5", "0,5", "０．５", "50%", " .5 ", "5e-1", "0,500")),
        ("−3", -3),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        *((text, None) for text in ("1,234", "nan", "inf", "1e999", "1_0", "", "1,2,3")),
    ],
)
def test_numbers(text, value):
    assert parse_number(text) == value


def test_only_semicolons_settle_an_ambiguous_comma():
    with_semicolons, with_commas = read_table(b"a;b\n1,234;2\n"), read_table(b'a,b\n"1,234",2\n')
    assert with_semicolons.number(with_semicolons.rows[0], 0) == 1.234
    assert refusal(with_commas.number, with_commas.rows[0], 0) == [(2, "ambiguous_number")]


def test_excel_numbers_read_as_excel_shows_them():
    row = [
        3.0,
        0.1 + 0.2,
        (0.25, "0%"),
        (123, "00000"),
        (1.5, "# ?/?"),
        True,
        (datetime.date(2027, 1, 2), "d-mmm"),
    ]
    [found] = cells(read_table(workbook(a=[list("abcdefg"), row])))
    assert found == ["3", "0.3", "25%", "00123", "1 1/2", "TRUE", "2027-01-02"]
    assert isinstance(found[-1], DateCell)


def test_the_sheet_with_the_columns_is_found_among_others():
    data = workbook(Notes=[["Read me"]], Essays=[[], ["", "text", "grade"], ["", "Fine.", 4]])
    table = read_table(data, "a.xlsx", columns=ESSAYS, required=ESSAYS)
    assert (table.source, table.rows[0].number, table.get(table.rows[0], "grade")) == (
        "a.xlsx [Essays]",
        3,
        "4",
    )


def test_uploads_past_a_limit_are_refused():
    far = BytesIO()
    with Workbook(far) as book:
        page = book.add_worksheet()
        page.write(0, 0, "a")
        page.write(1_000_000, 16_000, "a stray cell")
    assert refusal(read_grids, far.getvalue()) == [(None, "too_many_cells")]
    assert refusal(read_grids, bytes(limits.UPLOAD_BYTES + 1)) == [(None, "too_large")]
    packed = zipped({"xl/workbook.xml": bytes(limits.UPLOAD_UNPACKED_BYTES + 1)})
    assert refusal(read_grids, packed) == [(None, "unpacks_large")]


def test_a_text_that_many_cells_share_counts_each_time():
    assert refusal(read_grids, workbook(a=[["x" * 32_000] * 50] * 50)) == [(None, "unpacks_large")]


def ods(repeats):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f'<office:document-content {spaces}><table:table table:name="a">'
        f'<table:table-row table:number-rows-repeated="{repeats}">'
        f'<table:table-cell office:value-type="string" table:number-columns-repeated="{repeats}">'
        "<text:p>髙</text:p></table:table-cell></table:table-row></table:table></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def test_ods_and_its_repeated_cells():
    assert [row.cells for row in read_grids(ods(2))[0].rows] == [["髙", "髙"], ["髙", "髙"]]
    assert refusal(read_grids, ods(8_000)) == [(None, "too_many_cells")]


def test_csv_for_programs_is_plain_but_holds_no_formula():
    data = write_csv([["=1+1", " @x", "-2+3", "-0.5", -1, "007", "髙橋", None]], for_excel=False)
    assert list(csv.reader(StringIO(data.decode()))) == [
        ["'=1+1", "' @x", "'-2+3", "-0.5", "-1", "007", "髙橋", ""]
    ]


def test_csv_for_excel_keeps_student_numbers():
    data = write_csv([["a", "b", "c"], ["007", "21E001", 7]])
    assert data == "a,b,c\r\n\t007,\t21E001,7\r\n".encode("utf-8-sig")
    assert cells(read_table(data)) == [["007", "21E001", "7"]]


def test_xlsx_holds_no_formula_and_takes_any_sheet_name():
    data = write_xlsx([Sheet("a/b", ["=A1"], [["=1+1"], ["007"], [-1.5]]), Sheet("A B", ["x"], [])])
    first, second = read_grids(data)
    assert (first.name, second.name) == ("a b", "A B 2")
    assert [row.cells for row in first.rows] == [["=A1"], ["=1+1"], ["007"], ["-1.5"]]
    assert b"<f>" not in ZipFile(BytesIO(data)).read("xl/worksheets/sheet1.xml")


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.text(), st.sampled_from(["_x0041_", "<&>", "\x01", "'"])), min_size=1, max_size=4)
)
def test_any_text_survives_xlsx(pairs):
    rows = [[f"[{text}]".replace("\r", ""), other] for text, other in pairs]
    assert cells(read_table(write_xlsx([Sheet("a", ["x", "y"], rows)]))) == rows

import datetime
import json
import zipfile
from decimal import Decimal

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import read_value
from labeller.core.predictions import entry_value
from labeller.core.schema import Field
from labeller.core.schema_text import parse_schema
from labeller.core.values import Conventions
from labeller.formats import draft_schema, read_document_rows, read_entries, read_sample
from labeller.workspace.inputs.importing import column_conventions
from tests.formats.samples import values

SCHEMA = parse_schema("""[types.lease.fields]
rent = { type = "money", currency = "USD" }
fee = { type = "money", currency = "EUR" }
term = { type = "integer", unit = "months" }
share = "percent"
start = "date"
code = "text"
""")
NAMES = Field(type="list", of=Field(type="name"))
MARCH = datetime.datetime(2024, 3, 4)
FLAGGED = object()


def saved(tmp_path, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(tmp_path / "g.xlsx")
    return tmp_path / "g.xlsx"


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


def value_of(path, name, decimal=None):
    entry = read_entries(path, "gold", SCHEMA).documents[0].entries[name]
    try:
        return entry_value(SCHEMA.type("lease").fields[name], entry, Conventions(decimal=decimal))
    except Unreadable:
        return FLAGGED


@pytest.mark.parametrize(
    ("name", "held", "number_format", "expected"),
    [
        ("rent", 900, '"€"#,##0.00', FLAGGED),
        ("rent", 900, "#,##0.00\\ [$€-407]", FLAGGED),
        ("fee", 900.125, "#,##0.00\\ [$€-407]", Decimal("900.125")),
        ("fee", 2300, "[$CHF-807]\\ #\\'##0.00", FLAGGED),
        ("rent", 2300, '"$"#\\ ##0', 2300),
        ("rent", -1200.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', Decimal("-1200.5")),
        ("rent", 0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', 0),
        ("rent", 12345678, "[>=10000000]##\\,##\\,##\\,##0;##,##0", 12345678),
        ("rent", 750400, '#,##0,"k"', 750400),
        ("rent", 750, '0"k"', 750000),
        ("rent", 1250000, '[>=1000000]"$"0.0,,"M";[>=1000]0.0,"K";0', 1250000),
        ("fee", 750000, '#,##0,\\ "T€"', 750000),
        ("rent", 750000, '#,##0,\\ "TEUR"', FLAGGED),
        ("rent", 750000, "#,##0,", FLAGGED),
        ("rent", 1500, "0.00E+00", 1500),
        ("rent", 4.375, "# ?/8", Decimal("4.375")),
        ("term", 3, 'General" years"', 36),
        ("share", 0.07125, "0.000%", Decimal("7.125")),
        ("share", 0.00125, "0.0%", Decimal("0.125")),
        ("share", 7.5, '0.0"%"', Decimal("7.5")),
        ("code", 2134, "00000", "02134"),
        ("code", 21340001, "00000\\-0000", "02134-0001"),
        ("code", 42, '"L-"0000', "L-0042"),
        ("code", 1.1, "0.00", "1.10"),
        ("code", 0, '"Yes";"Yes";"No"', "No"),
        ("code", datetime.timedelta(hours=36), "[h]:mm", "36:00"),
        ("code", "Mill Lane_x000D_\nLeeds", "General", "Mill Lane\nLeeds"),
        ("code", "#N/A", "General", FLAGGED),
        ("code", "=1+1", "General", FLAGGED),
        ("start", MARCH, "d-mmm", FLAGGED),
        ("start", MARCH.replace(hour=9), "[$-407]dd\\.mm\\.yyyy", "2024-03-04"),
    ],
)
def test_a_cell_means_what_it_shows_in_any_locale(tmp_path, name, held, number_format, expected):
    path = saved(
        tmp_path, [["doc", name], ["a", held]], lambda s: setattr(s["B2"], "number_format", number_format)
    )
    assert [value_of(path, name, decimal) for decimal in (None, ".", ",")] == [expected] * 3


def test_a_format_says_nothing_of_how_typed_numbers_are_spelt(tmp_path):
    def change(sheet):
        sheet["B2"].number_format, sheet["C2"].number_format = "0.0%", "0.00 [$€-407]"

    path = saved(tmp_path, [["doc", "share", "fee", "rent"], ["a", 0.075, 900.5, "98.000"]], change)
    assert column_conventions(SCHEMA, read_entries(path, "gold", SCHEMA))["rent"].decimal is None


def test_dates_counted_from_1904(tmp_path):
    path = saved(
        tmp_path, [["doc", "start"], ["a", MARCH]], lambda s: setattr(s.parent, "epoch", CALENDAR_MAC_1904)
    )
    assert value_of(path, "start") == "2024-03-04"


@pytest.mark.parametrize("raw", [45355, "45355"])
def test_a_day_number_is_refused_with_its_cause(raw):
    with pytest.raises(Unreadable, match="format its cell as a date"):
        read_value(Field(type="date"), raw)


def test_a_result_of_zero_counts_only_once_it_was_calculated(tmp_path):
    path = rewritten(saved(tmp_path, [["doc", "rent"], ["a", "=1-1"]]), b"<v></v>", b"<v>0</v>")
    assert value_of(path, "rent") is FLAGGED
    assert value_of(rewritten(path, b'fullCalcOnLoad="1"', b""), "rent") == 0


def test_a_merge_fills_its_rows_and_hidden_rows_are_read(tmp_path):
    def change(sheet):
        sheet.merge_cells("A1:C1")
        sheet.merge_cells("C3:C4")
        sheet.row_dimensions[5].hidden = True

    rows = [["Contract"], ["doc", "rent", "code"], ["a", 1, "X"], ["b", 2], ["c", 3]]
    found = read_entries(saved(tmp_path, rows, change), "gold")
    assert values(found) == {"a": {"rent": 1, "code": "X"}, "b": {"rent": 2, "code": "X"}, "c": {"rent": 3}}
    assert found.warnings == ["g.xlsx, sheet 'Sheet': its hidden rows and columns were read too"]


def test_the_sheet_is_named_and_can_be_chosen(tmp_path):
    def change(sheet):
        for title, state in (("Final", "visible"), ("Old", "hidden")):
            other = sheet.parent.create_sheet(title)
            other.sheet_state = state
            other.append(["doc", "text"])
            other.append([title, "words"])

    path = saved(tmp_path, [["doc", "rent", "code"], ["a", 1, "X"]], change)
    assert read_entries(path, "gold").warnings == [
        "g.xlsx: read the sheet 'Sheet', and not 'Final'; choose another with --sheet"
    ]
    assert [row.id for row in read_document_rows(path, "final")] == ["Final"]
    assert list(values(read_entries(path, "gold", sheet="Old"))) == ["Old"]
    with pytest.raises(LabellerError, match="no sheet 'Finl'; did you mean 'Final'"):
        read_entries(path, "gold", sheet="Finl")
    (tmp_path / "g.csv").write_text("doc,rent\na,1\n")
    with pytest.raises(LabellerError, match="not a workbook"):
        read_entries(tmp_path / "g.csv", "gold", sheet="Final")


@pytest.mark.parametrize(
    "error", ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "#NV", "#BEZUG!", "#¡VALOR!", "#####", "Err:502"]
)
def test_an_error_is_no_value_and_no_id(tmp_path, error):
    for field, raw in ((Field(), error), (NAMES, ["Gull Ltd", error]), (NAMES, error)):
        with pytest.raises(Unreadable, match="a spreadsheet's error"):
            read_value(field, raw)
    path = tmp_path / "g.json"
    path.write_text(json.dumps([{"doc": "a", "day": "2024-03-04"}, {"doc": "b", "day": error}]))
    assert [kind.fields["day"].type for kind in draft_schema(read_sample(path)).types.values()] == ["date"]
    with pytest.raises(LabellerError, match="row 2: names no document"):
        read_entries(saved(tmp_path, [["doc", "rent"], [error, 1]]), "gold")


@pytest.mark.parametrize(
    "text",
    [
        "[“Birch, Ltd”, “O’Neil”]",
        "[„Birch, Ltd“, „O’Neil“]",
        "[‘Birch, Ltd’, ‘O’Neil’]",
        '[«Birch, Ltd», "O’Neil"]',
        "“Birch, Ltd”, “O’Neil”",
        '"Birch, Ltd"; "O’Neil"',
    ],
)
def test_quotes_around_items_are_read(text):
    assert read_value(NAMES, text) == ["Birch, Ltd", "O’Neil"]


def test_quotes_around_the_only_item_are_read():
    assert read_value(NAMES, "“Birch, Ltd”") == ["Birch, Ltd"]


@pytest.mark.parametrize(
    "text",
    [
        '["Birch", "Cedar"',
        '["Birch", "Ce',
        "[“Birch”, “Ce",
        "[Birch; Ce",
        "Birch; …",
        "Birch, Cedar, ...",
        '"Birch", "Ce',
        "[A, B]",
    ],
)
def test_a_broken_list_is_not_one_item(text):
    with pytest.raises(Unreadable):
        read_value(NAMES, text)


@pytest.mark.parametrize("text", ["[Buyer]", "[Buyer] Ltd", "#1 Plumbing", "The “Gull”, Ltd"])
def test_a_name_may_have_brackets_and_quotes(text):
    assert read_value(NAMES, text) == [text]

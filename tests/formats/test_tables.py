import datetime
from decimal import Decimal

import openpyxl
import pytest

from labeller.core.entries import Quote
from labeller.core.errors import LabellerError
from labeller.formats import read_entries, workbook
from tests.formats.samples import read, values

CLEAN = "doc_id,tenant_name,rent\na,Müller,10\nb,,20\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode("cp1252"),
        "Leases, spring\nDocument:,all\n\n" + CLEAN.replace("\n", ",,\n,,\n"),
        ",File Name,Tenant-Name, RENT\n0,a, Müller ,10\n1,b,NaN,20\n",
        CLEAN + "doc_id,tenant_name,rent\nTotal,,30\n",
        "Doc,Field,Value\na,tenant name,Müller\na,rent,10\nb,tenant_name,\nb,rent,20",
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    assert values(read(tmp_path, "g.csv", content)) == {
        "a": {"tenant_name": "Müller", "rent": "10"},
        "b": {"rent": "20"},
    }


def test_a_blank_prediction_is_not_stated_and_semicolons_suggest_decimal_commas(tmp_path):
    found = read(tmp_path, "p.csv", CLEAN.replace(",", ";"), "predictions")
    assert found.documents[1].entries["tenant_name"].status == "not_stated"
    assert found.decimal_comma


def test_states_and_guards(tmp_path):
    rows = (
        "a,rent,,not stated\nb,rent,,unlabelled\nc,rent,7,flagged\nd,rent,'-5,gold\nd,tenant_name,'t Hof,\n"
    )
    found = read(tmp_path, "g.csv", "doc,field,value,state\n" + rows)
    assert values(found) == {
        "a": {"rent": None},
        "b": {},
        "c": {},
        "d": {"rent": "-5", "tenant_name": "'t Hof"},
    }


def test_columns_beside_a_field(tmp_path):
    header = (
        "id,rent,rent_quote,Rent Confidence,rent_state,site,site_state,pay.amount,Parties,Parties-Answer\n"
    )
    found = read(tmp_path, "g.csv", header + "a,5,five,90%,gold,Mill,TX,7,\"['A', 'B']\",A\n", schema=None)
    entries = found.documents[0].entries
    assert values(found)["a"] == {
        "rent": "5",
        "site": "Mill",
        "site_state": "TX",
        "Parties": "A",
        "pay": {"amount": "7"},
    }
    assert (entries["rent"].quotes, entries["rent"].confidence) == ((Quote("five"),), Decimal("0.9"))
    assert entries["Parties"].quotes == (Quote("A"), Quote("B"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("doc,rent\na,1,000\n", "line 2: more cells"),
        ('doc,rent\na,"1\nb,2\n', "line 2: a quotation mark"),
        ("doc,rent,Rent\na,1,2\n", "two columns"),
        ("doc,rent\na,1\na,2\n", r"line 3: .* line 2"),
        ("doc,rent\na,1\n,2\n", "line 3: names no document"),
        ("doc,field,vaule\na,rent,1\n", "did you mean 'value'"),
        ("tenant,rent\nx,1\n", "name one column doc_id"),
        (b"PK\x03\x04 torn", "not a readable workbook"),
    ],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(LabellerError, match=message):
        read(tmp_path, "g.csv", content)


def saved_workbook(path, row, formats=()):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Labels")
    for cells in (["Spring leases"], [], ["doc", "start", "month", "share", "rent"], row):
        sheet.append(cells)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    book.save(path)
    return path


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    day = datetime.datetime(2024, 3, 1)
    path = saved_workbook(
        tmp_path / "g.xlsx", [17, day, day, 0.075, 0.1 + 0.2], [("C4", "mmm yy"), ("D4", "0.0%")]
    )
    assert values(read_entries(path, "gold")) == {
        "17": {"start": "2024-03-01", "month": "2024-03", "share": "7.5%", "rent": Decimal("0.3")}
    }


def test_a_workbook_past_the_limit(tmp_path, monkeypatch):
    path = saved_workbook(tmp_path / "g.xlsx", ["a"])
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(LabellerError, match="unpacks to more"):
        read_entries(path, "gold")

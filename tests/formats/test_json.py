from decimal import Decimal

import pytest

from labeller.core.entries import Quote
from labeller.core.errors import LabellerError
from labeller.formats import files, read_entries
from tests.formats.samples import SCHEMA, read, save, values

CELLS = {"tenant_name": "Zoë Ltd", "rent": 10.1}
EXPECTED = {"a": {"tenant_name": "Zoë Ltd", "rent": Decimal("10.1")}}
CITED = {name: {"Answer": value, "Evidence": "q", "Score": 0.5} for name, value in CELLS.items()}
ROWS = [{"field": name, "value": value} for name, value in CELLS.items()]


@pytest.mark.parametrize("schema", [SCHEMA, None])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.jsonl", [{"doc": "a", "fields": CELLS}]),
        ("p.jsonl", [{"Document ID": "a", **CITED}]),
        ("p.jsonl", [{"id": n, "file": "a", **row} for n, row in enumerate(ROWS)]),
        ("p.json", [{"id": "a", "model": "m", **CELLS}]),
        ("p.json", [{"doc_id": "a", "extractions": ROWS}]),
        ("p.json", {"a": CELLS}),
        ("p.json", {"a": CITED}),
        ("p.json", {"a": ROWS}),
        ("p.json", {"a": {"fields": CITED}}),
        ("p.json", {"model": "m", "predictions": {"a": CELLS}}),
        ("p.json", {"id": "run-1", "results": [{"doc": "a", "output": CELLS}]}),
        ("a.json", CELLS),
        ("a.json", CITED),
        ("p.json", '```json\n{"a": {"tenant_name": "Zoë Ltd", "rent": 10.1}}\n```'),
    ],
)
def test_every_shape_gives_the_same_cells(tmp_path, name, content, schema):
    assert values(read(tmp_path, name, content, schema=schema)) == EXPECTED


def test_a_folder_names_documents_after_its_files(tmp_path):
    save(tmp_path, "a.pdf.json", {"salary": {"amount": 1}})
    save(tmp_path, "b.json", {"doc_id": "c", "salary": None})
    assert values(read_entries(tmp_path, "gold")) == {
        "a.pdf": {"salary": {"amount": 1}},
        "c": {"salary": None},
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_line_ends_and_nan(tmp_path, encoding):
    text = '{"doc": "a", "tenant_name": "Müller & Söhne"}\r\n\r\n{"doc": "b", "rent": NaN}\r\n'
    found = read(tmp_path, "p.jsonl", text.encode(encoding))
    assert values(found) == {"a": {"tenant_name": "Müller & Söhne"}, "b": {"rent": None}}


def test_half_a_surrogate_pair_is_replaced(tmp_path):
    found = read(tmp_path, "p.json", r'{"a": {"tenant_name": "x\ud83d \ud83d\ude00"}}')
    assert values(found)["a"]["tenant_name"] == "x\ufffd 😀"


def test_the_schema_spells_fields_and_tells_them_from_other_keys(tmp_path):
    found = read(tmp_path, "p.jsonl", [{"doc": "a", "LESSEE": "x", "rnet": 1, "batch": 7, "text": "T"}])
    [document] = found.documents
    assert (list(document.entries), document.carried, document.text) == (
        ["tenant_name", "rnet"],
        {"batch": 7},
        "T",
    )
    assert "batch" in found.warnings[0]


@pytest.mark.parametrize(
    "cell",
    [
        {"value": {"value": 5, "currency": "EUR"}, "quote": "q"},
        {"value": 5, "currency": "EUR", "quote": "q"},
        {"value": 5, "currency": {"value": "EUR", "quote": "q"}},
    ],
)
def test_an_object_with_a_key_named_value(tmp_path, cell):
    entry = read(tmp_path, "p.json", {"a": {"deposit": cell}}).documents[0].entries["deposit"]
    assert (entry.value, [quote.text for quote in entry.quotes]) == ({"value": 5, "currency": "EUR"}, ["q"])


def test_a_list_may_come_item_by_item(tmp_path):
    rows = [{"doc": "a", "field": "guarantors", "value": name, "quote": name} for name in "XY"]
    for content in (rows, [{"doc": "a", "guarantors": [{"value": name, "quote": name} for name in "XY"]}]):
        entry = read(tmp_path, "p.jsonl", content).documents[0].entries["guarantors"]
        assert (entry.value, entry.quotes) == (["X", "Y"], (Quote("X", part="0"), Quote("Y", part="1")))


def test_the_role_picks_between_gold_and_predictions_side_by_side(tmp_path):
    for row in (
        {"doc": "a", "field": "rent", "gold": 1, "prediction": 2},
        {"doc": "a", "expected": {"rent": 1}, "predicted": {"rent": 2}},
    ):
        assert values(read(tmp_path, "p.jsonl", [row], "gold")) == {"a": {"rent": 1}}
        assert values(read(tmp_path, "p.jsonl", [row], "predictions")) == {"a": {"rent": 2}}


def test_confidences_out_of_a_hundred_are_rescaled_together(tmp_path):
    rows = [{"doc": n, "rent": {"value": 1, "confidence": n}} for n in (1, 85)]
    found = read(tmp_path, "p.jsonl", rows, "predictions")
    assert [doc.entries["rent"].confidence for doc in found.documents] == [Decimal("0.01"), Decimal("0.85")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([{"doc": "a", "feilds": CELLS}], "did you mean 'fields'"),
        ([{"vendor": "V", "domain": "v.example", "expectd": {"sso": "partial"}}], "did you mean 'expected'"),
        ([{"doc": "a", "expectd": [], "notExpected": []}], "did you mean 'expected'"),
        ([{"doc": "a", "expected": [], "notExpectd": []}], "did you mean 'notExpected'"),
        ([{"doc": "a", "field": "rent", "not_fund": True}], "did you mean 'not_found'"),
        ([{"doc": "a", "feild": "rent", "value": 1}], "did you mean 'field'"),
        ([{"doc": "a", "rent": {"vaule": 1, "quote": "q"}}], "did you mean 'value'"),
        ([{"doc": "a", "field": "rent"}], "has no value"),
        ([{"doc": "a", "fields": 3}], "must be an object"),
        ([{"doc": "a", "rent": 1}, {"doc": "a", "Rent": True}], "line 2: .* at g.jsonl, line 1"),
        ([{"doc": "a", "rent": 1}, {"rent": 2}], "line 2: names no document"),
        ('{"a": {"rent": 1, "rent": 2}}', "'rent' stands twice"),
        ('{"doc": "a"}\n{"doc": \n', "line 2: not valid JSON"),
        ("[" * 100_000, "nested more than 64"),
        ("[" * 70 + "]" * 70, "nested more than 64"),
        ('{"a": {"rent": ' + "9" * 5000 + "}}", "too long"),
        ("", "holds no gold"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(LabellerError, match=message):
        read(tmp_path, "g.jsonl", content)


def test_a_file_past_the_limit_a_missing_one_and_an_unknown_format(tmp_path, monkeypatch):
    with pytest.raises(LabellerError, match="check the path"):
        read_entries(tmp_path / "gone.json", "gold")
    with pytest.raises(LabellerError, match="did you mean 'contractix'"):
        read(tmp_path, "g.json", {"a": CELLS}, format="contractx")
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    with pytest.raises(LabellerError, match="larger than"):
        read(tmp_path, "g.json", {"a": CELLS})

"""Nested gold: its files' names, and the table with a row for each part."""

import csv

import pytest

from labeller.core.entries import Quote
from labeller.core.errors import LabellerError
from labeller.core.exact_json import loads
from labeller.core.schema_text import parse_schema
from labeller.formats import read_entries
from tests.driving import new_project
from tests.formats.awkward import exported, labels_of, native_rows
from tests.formats.samples import read, save, values
from tests.shared_data import CORPORA, needs_shared

SCHEMA_TEXT = """
[types.lease.fields]
tenant = "name"
rents = { type = "list", of = { type = "object", keys = { year = "integer", amount = "money" } } }
terms = { type = "object", keys = { signed = "date", "s.2" = "text", 7 = "text", law = "text" } }
caps = "passages"
"""
SCHEMA = parse_schema(SCHEMA_TEXT)
HEAD = "doc_id,field,part,value,state,quote\n"


def test_a_file_named_for_its_role_attaches_to_its_document(tmp_path):
    project = new_project(tmp_path / "ws", "--schema", save(tmp_path, "schema.toml", SCHEMA_TEXT))
    folder = tmp_path / "data"
    folder.mkdir()
    save(folder, "a.v2.txt", "Gull Ltd rents it.")
    save(folder, "a.v2.gold.json", {"tenant": "Gull Ltd"})
    save(folder, "a.v2.pred.json", {"tenant": "Tern Ltd"})
    project("add", folder)
    for role, tenant in (("gold", "Gull Ltd"), ("predictions", "Tern Ltd")):
        assert values(read_entries(folder, role, SCHEMA)) == {"a.v2": {"tenant": tenant}}
        assert project.json("import", role, folder)["without_text"] == 0


def test_each_part_has_a_row_and_comes_back_with_its_evidence(tmp_path):
    schema = save(tmp_path, "schema.toml", SCHEMA_TEXT)
    text = save(tmp_path, "a.txt", "Rent is $10 and then $20. No cap.")
    rents = {"value": [{"year": 1, "amount": 10}, {"year": None, "amount": 20}], "quote": "Rent is"}
    record = {"rents": rents, "terms": {"signed": "soon", "s.2": "=x", "7": "y"}, "caps": ["No cap."]}
    first, second = (new_project(tmp_path / name, "--schema", schema) for name in ("first", "second"))
    first("add", text)
    first("import", "gold", save(tmp_path, "a.gold.json", record))
    first("release", "--withhold")
    table = exported(first, "csv-parts", tmp_path / "out") / "gold/gold.csv"
    with table.open(encoding="utf-8-sig", newline="") as file:
        assert [row[1:8] for row in csv.reader(file)][1:] == [
            ["tenant", "", "", "", "", "", ""],
            ["rents", "0.year", "1", "stated", "", "", ""],
            ["rents", "0.amount", "10", "stated", "", "", ""],
            ["rents", "1.year", "", "not stated", "", "", ""],
            ["rents", "1.amount", "20", "stated", "", "", ""],
            ["rents", "", "", "evidence", "Rent is", "0", "7"],
            ["terms", "s.2", "'=x", "stated", "", "", ""],
            ["terms", "7", "y", "stated", "", "", ""],
            ["terms", "signed", "", "flagged", "", "", ""],
            ["terms", "law", "", "", "", "", ""],
            ["caps", "0", "No cap.", "stated", "No cap.", "26", "33"],
        ]
    second("add", text)
    second("import", "gold", table)
    second("release")
    before, after = (
        {name: (label["value"], label.get("evidence")) for name, label in row["labels"].items()}
        for project in (first, second)
        for row in native_rows(project, project.root / "native").values()
    )
    assert before == after


@pytest.mark.parametrize("format", ["native", "csv-parts"])
def test_an_export_does_not_clear_the_flag_on_a_key_that_it_withheld(tmp_path, format):
    project = new_project(tmp_path / "ws", "--schema", save(tmp_path, "schema.toml", SCHEMA_TEXT))
    project("import", "gold", save(tmp_path, "a.json", {"terms": {"signed": "soon", "law": "Ohio"}}))
    project("release", "--withhold")
    result = project.json("import", "gold", exported(project, format, tmp_path / "out"))
    assert (result["written"], result["unchanged"]) == (0, 1)
    assert project.json("show", "a")["fields"]["terms"]["keys"]["signed"]["state"] == "flagged"


def test_rows_may_be_sorted_and_an_item_deleted(tmp_path):
    rows = "a,rents,10.Amount,30,,$30\na,tenant,,Gull,,\na,rents,2.amount,10,,\n"
    entry = read(tmp_path, "a.csv", HEAD + rows, schema=SCHEMA).documents[0].entries["rents"]
    assert entry.value == [{"amount": "10"}, {"amount": "30"}]
    assert entry.quotes == (Quote("$30", part="1.amount"),)


def test_a_blank_item_never_shortens_its_list(tmp_path):
    found = read(tmp_path, "a.csv", HEAD + "a,caps,0,One.,,\na,caps,1,,,\n", schema=SCHEMA)
    assert found.documents[0].entries["caps"].status == "failed"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,rents,0.amount,11,,", "line 3: this part has another value at a.csv, line 2"),
        ("a,rents,amount,11,,", "line 3: its field has no part 'amount'"),
        ("a,tenant,0,Gull,,", "line 3: its field has no part '0'"),
        ("a,rents,,,not stated,", "line 3: has a value, and so have its parts"),
    ],
)
def test_rows_that_cannot_be_one_value_are_refused(tmp_path, row, message):
    with pytest.raises(LabellerError, match=message):
        read(tmp_path, "a.csv", f"{HEAD}a,rents,0.amount,10,,\n{row}\n", schema=SCHEMA)


def test_a_column_of_other_parts_travels_with_the_document(tmp_path):
    [document] = read(tmp_path, "a.csv", HEAD + "a,tenant,II,Gull,,\n", schema=SCHEMA).documents
    assert (document.entries["tenant"].value, document.carried) == ("Gull", {"part": "II"})


def as_text_reads(value, key=None):
    """Text is trimmed, and a number given for text becomes its digits: `unit` is 1 in some rows."""
    if isinstance(value, dict):
        return {name: as_text_reads(part, name) for name, part in value.items()}
    if isinstance(value, list):
        return [as_text_reads(item) for item in value]
    return str(value).strip() if isinstance(value, str) or (key, value) == ("unit", 1) else value


@needs_shared
@pytest.mark.parametrize(("kind", "schema"), [("credit", "credit_agreement"), ("10q", "10kq")])
def test_extract_bench_comes_back_equal(tmp_path, kind, schema):
    folder = CORPORA / "extract-bench"
    gold = {
        file.name.removesuffix(".gold.json"): as_text_reads(loads(file.read_bytes()))
        for file in (folder / kind).glob("*.json")
    }
    faults = []
    if kind == "10q":
        faults = ["meta.report_period_end_date", "cash_flow_statement.commercial_paper"]
        for name, key in (fault.split(".") for fault in faults):
            del gold["tho_10q_fy2025q2"][name][key]
    source = folder / kind
    for step in ("first", "second"):
        project = new_project(tmp_path / step, "--schema", folder / f"{schema}-schema.json")
        assert [line.split(": ")[1] for line in project.json("import", "gold", source)["flagged"]] == faults
        project("release", "--withhold")
        assert labels_of(native_rows(project, project.root / "native")) == gold
        source, faults = exported(project, "csv-parts", project.root / "table"), []

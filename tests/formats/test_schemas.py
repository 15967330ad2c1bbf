"""Schemas from JSON Schema, from a file's values and from a catalogue, and their TOML."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeller.core.errors import LabellerError
from labeller.core.field_types import read_value
from labeller.core.guidelines import parse_guidelines
from labeller.core.schema import DocumentType, Field, Schema
from labeller.core.schema_text import parse_schema
from labeller.formats import (
    draft_guidelines,
    draft_schema,
    read_entries,
    schema_from_json_schemas,
    schema_toml,
    with_checklist,
)
from tests.formats.samples import SCHEMA, SCHEMA_TEXT, read, save
from tests.shared_data import CONTRACTIX, HARNESSES, LEASELENS, needs_shared

NULL = {"type": "null"}


def converted(tmp_path, properties, **more):
    schema = schema_from_json_schemas(
        [save(tmp_path, "deal.schema.json", {"properties": properties, **more})]
    )
    assert parse_schema(schema_toml(schema)) == schema
    return schema.types["deal"].fields


def test_what_pydantic_and_zod_emit(tmp_path):
    fields = converted(
        tmp_path,
        {
            "pay": {"anyOf": [{"$ref": "#/$defs/Pay"}, NULL], "description": "Gross."},
            "same": {"allOf": [{"$ref": "#/properties/pay"}, {"properties": {"net": {"type": "boolean"}}}]},
            "start": {"type": ["string", "null"], "format": "date"},
            "start_date": {"type": "string"},
            "term_months": {"anyOf": [{"not": {}}, {"type": "integer"}]},
            "kind": {"oneOf": [{"const": "a"}, {"enum": ["b", None]}]},
            "tags": {"type": "array", "items": {"enum": ["x", "y"]}},
            "cited": {"properties": {"value": {"type": "number"}, "quote": {"type": "string"}}},
        },
        **{"$defs": {"Pay": {"properties": {"amount": {"anyOf": [{"type": "number"}, {"type": "string"}]}}}}},
    )
    types = ["object", "object", "date", "text", "integer", "choice", "list", "number"]
    assert [field.type for field in fields.values()] == types
    assert (fields["pay"].description, fields["pay"].keys["amount"].types) == ("Gross.", ("number", "text"))
    assert list(fields["same"].keys) == ["amount", "net"]
    assert (fields["term_months"].unit, fields["kind"].choices) == ("months", ("a", "b"))
    assert fields["tags"].of.choices == ("x", "y")


@pytest.mark.parametrize(
    ("ref", "message"), [("#", "cycle"), ("#/$defs/gone", "at nothing"), ("other.json", "outside the file")]
)
def test_bad_references(tmp_path, ref, message):
    with pytest.raises(LabellerError, match=message):
        converted(tmp_path, {"part": {"$ref": ref}})


def test_references_that_multiply_are_refused(tmp_path):
    doubling = {str(n): {"anyOf": [{"$ref": f"#/d/{n + 1}"}] * 2} for n in range(30)} | {"30": {}}
    with pytest.raises(LabellerError, match="expands to more"):
        converted(tmp_path, {"part": {"$ref": "#/d/0"}}, d=doubling)


def test_toml_keeps_every_setting():
    schema = parse_schema(
        'locale = "de_DE"\nunassisted_share = 0.1\n'
        + SCHEMA_TEXT
        + 'often = { type = "choice", choices = ["a b", "c"], synonyms = { "a b" = ["x"] } }\n'
        + 'fee = { type = "money", match = { unit_field = "often", factors = { c = 0.5 } } }\n'
        + 'rows = { type = "list", retired = true, of = { type = "object", keys = { n = "integer" } } }\n'
        + '[[types.lease.checks]]\nkind = "order"\nfields = ["rent", "fee"]\n'
    )
    assert parse_schema(schema_toml(schema)) == schema


@given(st.text(), st.text())
def test_toml_keeps_any_text(name, description):
    fields = {name: Field(name=name, description=description)}
    schema = Schema(types={name: DocumentType(name=name, fields=fields)})
    assert parse_schema(schema_toml(schema)) == schema


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("Tenant Name", ["Acme", "Bolt"] * 4, "name"),
        ("tenant_duties", ["Keep the yard clean"], "text"),
        ("signed", ["1 March 2024", "2024-05-06", None], "date"),
        ("Mietbeginn Datum", ["01.03.2027"], "date"),
        ("rent", [1000, 2000], "money"),
        ("ceiling", ["$1,200.00", "EUR 3 million"], "money"),
        ("multiple", [1, 2], "number"),
        ("parking_spaces", [1, 2], "integer"),
        ("notice_months", [1, 0.5], "number"),
        ("uplift", ["3 %", "2.5%"], "percent"),
        ("term", ["2 years", "six months"], "duration"),
        ("furnished", ["Yes", "no", True], "boolean"),
        ("zip", ["01234", "98765"], "text"),
        ("use", ["office", "Office", "retail"] * 3, "choice"),
        ("use", ["office", "retail", "yard"], "text"),
        ("governing_law", ["Texas", "Ohio"] * 5, "text"),
        ("parties", [["A", "B"], "C"], "list"),
        ("pay", [{"amount": 1}, {"currency": "EUR"}], "object"),
        ("red_flags", [{"A": "info", "B": False}, {"C": "red"}], "checklist"),
    ],
)
def test_a_draft_reads_the_values_that_it_came_from(tmp_path, name, column, expected):
    entries = read(tmp_path, "p.jsonl", [{"doc": n, name: raw} for n, raw in enumerate(column)], schema=None)
    schema = draft_schema(entries)
    [field] = schema.types["contract"].fields.values()
    assert field.type == expected
    assert parse_schema(schema_toml(schema)) == schema
    for document in read_entries(tmp_path / "p.jsonl", "gold", schema).documents:
        read_value(field, document.entries[field.name].value)


def test_documents_with_different_fields_get_their_own_types(tmp_path):
    rows = [
        {"doc": f"{doc_type}-{n}", **{f"{doc_type}_{i}": 1 for i in range(6)}}
        for doc_type in ("nda", "loan")
        for n in (1, 2)
    ]
    schema = draft_schema(read(tmp_path, "p.jsonl", [*rows, {"doc": "x", "loan_1": 1}], schema=None))
    assert {name: len(doc_type.fields) for name, doc_type in schema.types.items()} == {"nda": 6, "loan": 6}


def test_drafted_guidelines_have_a_rule_for_each_field():
    fields = SCHEMA.types["lease"].fields
    assert {"1.1", *fields} <= parse_guidelines(draft_guidelines(SCHEMA), fields).rules.keys()


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\n" + SCHEMA_TEXT,
        "# Mine\n" + schema_toml(SCHEMA),
        '# Mine\n[types.lease]\nfields = { rent = "money" }\n',
        '# Mine\n[types.lease.fields.a]\n[types.nda.fields.b]\n[types.lease.fields.c]\ntype = "date"\n',
    ],
)
def test_a_checklist_is_added_and_then_updated(tmp_path, text):
    rules = [{"id": "A", "severity": "info"}, {"id": "B", "severity": "red"}]
    text = with_checklist(text, save(tmp_path, "r.json", {"version": 3, "rules": rules}))
    field = parse_schema(text).types["lease"].fields["red_flags"]
    assert (field.items, field.severities, field.ruleset) == ({"A": "info", "B": "red"}, ("red", "info"), "3")
    text = with_checklist(text, save(tmp_path, "r.csv", "Rule ID;Severity\nB;low\nC;high\n"), types=["lease"])
    field = parse_schema(text).types["lease"].fields["red_flags"]
    assert (field.items, field.severities, len(field.ruleset)) == (
        {"B": "low", "C": "high"},
        ("high", "low"),
        8,
    )
    assert text.startswith("# Mine\n")


def test_a_checklist_never_replaces_another_field(tmp_path):
    with pytest.raises(LabellerError, match="is a money field"):
        with_checklist(SCHEMA_TEXT, save(tmp_path, "r.json", {"A": "red"}), "rent")


@needs_shared
def test_real_json_schemas_leave_real_gold_unchanged():
    schema = schema_from_json_schemas(sorted((CONTRACTIX / "schemas").iterdir()))
    schema = parse_schema(with_checklist(schema_toml(schema), CONTRACTIX / "rules.json"))
    for document in read_entries(CONTRACTIX / "gold", "gold", schema).documents:
        [doc_type] = [
            doc_type
            for doc_type in schema.types.values()
            if document.entries.keys() <= doc_type.fields.keys()
        ]
        for name, entry in document.entries.items():
            assert read_value(doc_type.fields[name], entry.value) == entry.value


@needs_shared
def test_real_drafts():
    assert len(draft_schema(read_entries(CONTRACTIX / "predictions.jsonl", "predictions")).types) == 3
    [lease] = draft_schema(read_entries(LEASELENS / "gold", "gold")).types.values()
    types = ["name", "name", "text", "choice", "number", "date", "date", "integer", "money", "choice"]
    assert [field.type for field in lease.fields.values()] == types
    [case] = draft_schema(read_entries(HARNESSES / "snout/predictions.json", "predictions")).types.values()
    assert {(len(field.choices), field.abstain) for field in case.fields.values()} == {(4, "unknown")}

import csv
import dataclasses
import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from msgspec.structs import replace

from labeller.core.entries import Quote
from labeller.formats import EXPORT_FORMATS, draft_schema, read_entries, read_native, write_gold
from tests.formats.samples import DOCUMENTS, SCHEMA_TEXT, gold_of, label, released, save, values
from tests.shared_data import CONTRACTIX, LEASELENS, needs_shared

EXPORTS = Path(__file__).resolve().parents[2] / "exports"
WITH_TEXT = ("inspect", "squad", "chat", "promptfoo")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def records(file):
    data = file.read_bytes()
    if file.suffix == ".csv":
        with file.open(encoding="utf-8-sig", newline="") as table:
            return list(csv.DictReader(table))
    if file.suffix == ".yaml":
        return [yaml.safe_load(data)]
    return [json.loads(part) for part in (data.splitlines() if file.suffix == ".jsonl" else [data])]


def check_against_schemas(format, folder):
    for file in folder.iterdir():
        name = "document" if format == "leaselens" else file.stem
        [schema] = records(EXPORTS / format / f"{name}.schema.json")
        validator = jsonschema.Draft202012Validator(schema)
        for record in records(file):
            validator.validate(record)
        assert not validator.is_valid({})


def example_gold(format):
    text = "Fernhill is an invented shop. Its rent: £2,500.10 a month."
    return (
        dataclasses.replace(gold_of(), text=lambda document: text) if format in WITH_TEXT[1:] else gold_of()
    )


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_the_example_is_what_is_written_and_fits_its_schema(tmp_path, format):
    write_gold(format, example_gold(format), tmp_path)
    assert contents(tmp_path) == contents(EXPORTS / format / "example")
    check_against_schemas(format, tmp_path)


def test_native_loses_nothing(tmp_path):
    assert write_gold("native", gold_of(), tmp_path / "gold") == []
    assert list(read_native(tmp_path)) == DOCUMENTS
    first, second = read_entries(tmp_path / "gold/gold.jsonl", "gold").documents
    rent = first.entries["rent"]
    assert (str(rent.value), rent.quotes, rent.rule) == ("2500.10", (Quote("£2,500.10", 40, 49),), "1.3")
    assert (rent.provenance["origin"], rent.provenance["runs"]) == ("model", ("baseline",))
    assert (second.held_out, second.tags, second.notes) == (True, ("scan",), DOCUMENTS[1].notes)


@pytest.mark.parametrize("format", ["native", "contractix", "leaselens"])
def test_an_export_folder_comes_back_in(tmp_path, format):
    write_gold(format, gold_of(), tmp_path / "gold")
    save(tmp_path, "manifest.json", {"format": format, "schema": SCHEMA_TEXT})
    found = read_entries(tmp_path, "gold")
    assert found.format == format
    assert values(found)["fernhill.pdf"] == {name: cell.value for name, cell in DOCUMENTS[0].labels.items()}


def test_warnings_say_what_was_left_out(tmp_path):
    assert "quayside.txt: tenant_name is flagged" in write_gold("leaselens", gold_of(), tmp_path / "l")[0]
    warnings = "\n".join(write_gold("contractix", gold_of(DOCUMENTS[1:]), tmp_path / "c"))
    assert "left out as flagged: quayside.txt tenant_name" in warnings
    assert "hallucination rate" in warnings
    assert list(contents(tmp_path / "c")) == ["extraction.jsonl"]


@pytest.mark.parametrize(
    ("format", "name", "value", "warning"),
    [
        ("snout", "rent", None, "cannot say 'not stated'"),
        ("snout", "rent", 1, "none of its six controls"),
        ("snout", "sso", "Supported", "crashes"),
        ("snout", "sso", "unknown", "silence is right"),
        ("veryfront", "tenant_name", "6", "looks like JSON"),
        ("veryfront", "deposit", {"value": 1}, "partial object"),
        ("veryfront", "deposit", {"text": "a"}, "only the 'text'"),
        ("veryfront", "guarantors", ["a", "b"], "order of a list"),
        ("veryfront", "rent", 2**53 + 1, "rounds"),
        ("eval-harness", "rent", 1, "no citations"),
        ("eval-harness", "deposit", {"value": 1}, "partial object"),
        ("inspect", "rent", 1, "no text to give"),
        ("csv", "tenant_name", "007", "opened as text"),
        ("csv", "tenant_name", "a;=1", "only separator"),
        ("csv", "tenant_name", "ab" * 20_000, "Excel cuts"),
        ("contractix", "risks", {"NO-BREAK": "info"}, "severity differs"),
        ("leaselens", "tenant_name", "?", "without a letter"),
    ],
    ids=lambda part: str(part)[:20],
)
def test_a_harness_trap_is_warned_of_where_it_applies(tmp_path, format, name, value, warning):
    def warnings(labels):
        return "\n".join(write_gold(format, gold_of([replace(DOCUMENTS[0], labels=labels)]), tmp_path))

    others = DOCUMENTS[0].labels if format == "leaselens" else {}
    assert warning in warnings(others | {name: label(value)})
    assert warning not in warnings(others)


def test_leaselens_file_names_are_safe_and_distinct(tmp_path):
    ids = ["../up", "A", "a", "con", ".hidden", "x" * 400, "契約", "a/b", "a_b"]
    write_gold(
        "leaselens", gold_of([replace(DOCUMENTS[0], id=id, spelling=id) for id in ids]), tmp_path / "g"
    )
    assert [file.name for file in tmp_path.iterdir()] == ["g"]
    assert len({name.lower() for name in contents(tmp_path / "g")}) == len(ids)
    assert sorted(values(read_entries(tmp_path / "g", "gold"))) == sorted(ids)


@needs_shared
@pytest.mark.parametrize(("format", "folder"), [("contractix", CONTRACTIX), ("leaselens", LEASELENS)])
def test_real_gold_comes_back_equal(tmp_path, format, folder):
    entries = read_entries(folder / "gold", "gold")
    schema = draft_schema(entries)

    def doc_type(document):
        return next(
            name
            for name, doc_type in schema.types.items()
            if document.entries.keys() <= doc_type.fields.keys()
        )

    write_gold(format, gold_of(released(entries, doc_type), schema), tmp_path)
    assert {file.name: records(file) for file in tmp_path.iterdir()} == {
        file.name: records(file) for file in (folder / "gold").iterdir()
    }

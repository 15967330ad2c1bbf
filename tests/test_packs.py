"""The starter packs, the demo material and the schema's reference page."""

import html
import json
import re
import runpy
from pathlib import Path

import docx
import pypdf
import pytest

from labeller.core.guidelines import parse_guidelines
from labeller.core.schema import Check, DocumentType, Field, Match, Schema
from labeller.core.schema_text import parse_schema

ROOT = Path(__file__).resolve().parents[1]
DEMO = ROOT / "demo"
PACKS = sorted(path.parent.name for path in ROOT.glob("guidelines/*/schema.toml"))
CONTRACTS = sorted(path.name for path in (DEMO / "contracts").iterdir())


def read(path):
    return path.read_text(encoding="utf-8")


def pack(name):
    schema = parse_schema(read(ROOT / "guidelines" / name / "schema.toml"))
    doc_type = schema.type(name)
    return (
        schema,
        doc_type,
        parse_guidelines(read(ROOT / "guidelines" / name / "guidelines.md"), doc_type.fields),
    )


def lines(name):
    return [json.loads(line) for line in read(DEMO / name).splitlines()]


def words(contract):
    path = DEMO / "contracts" / contract
    if path.suffix == ".pdf":
        text = " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
    elif path.suffix == ".docx":
        text = " ".join(paragraph.text for paragraph in docx.Document(str(path)).paragraphs)
    elif path.suffix == ".html":
        text = html.unescape(re.sub(r"<del>.*?</del>|<.*?>", "", read(path)))
    else:
        text = read(path)
    return " ".join(text.split())


def test_the_packs_are_those_that_the_manual_names():
    assert PACKS == ["cuad", "employment", "lease", "nda"]


@pytest.mark.parametrize("name", PACKS)
def test_every_field_is_described_and_leads_with_its_own_rule(name):
    _, doc_type, guidelines = pack(name)
    assert guidelines.version and not guidelines.warnings
    for field in doc_type.fields.values():
        assert field.description and field.search
        assert 0 < len(field.rules) <= 6
        assert all(guidelines.rules[id].text for id in field.rules)
        assert guidelines.governing(field)[0] == guidelines.rule(field.name)


@pytest.mark.parametrize("name", PACKS)
def test_rules_refer_only_to_rules_that_exist(name):
    guidelines = pack(name)[2]
    referred = set(re.findall(r"\((\d+\.\d+)\)", guidelines.text))
    assert referred and referred <= set(guidelines.rules)


@pytest.mark.parametrize("name", PACKS)
def test_a_pack_assumes_no_country(name):
    schema, doc_type, _ = pack(name)
    assert schema.locale is None
    assert not any(field.currency for field in doc_type.fields.values())


@pytest.mark.parametrize("run", ["model-a.jsonl", "model-b.jsonl"])
def test_a_demo_run_covers_every_cell(run):
    fields = list(pack("lease")[1].fields)
    *leases, ground_lease, redline = [(line["doc"], list(line["fields"])) for line in lines(run)]
    assert [*leases, redline] == [(contract, fields) for contract in CONTRACTS]
    declared = parse_schema(read(DEMO / "ground_lease" / "schema.toml")).type("ground_lease")
    assert ground_lease == ("07-sunmeadow-ground-lease.md", list(declared.fields))


def test_the_demo_gold_covers_two_contracts():
    cells = [(doc, name) for doc in CONTRACTS[4:6] for name in pack("lease")[1].fields]
    assert [(line["doc"], line["field"]) for line in lines("gold.jsonl")] == cells


def test_demo_contracts_say_that_they_are_fictional():
    assert all("fictional" in words(contract) for contract in CONTRACTS)


def test_only_the_planted_quotes_are_not_in_their_contract():
    absent = set()
    for line in (each for each in lines("model-a.jsonl") if each["doc"] in CONTRACTS):
        text = words(line["doc"])
        absent |= {
            (line["doc"][:2], n) for n, p in line["fields"].items() if p["verbatim_anchor"] not in text
        }
    assert absent == {
        ("04", "premises_area_sqft"),
        ("04", "lease_end_date"),
        ("04", "base_rent_amount"),
        ("08", "lease_end_date"),
    }


def test_the_binary_contracts_hold_their_sources():
    for name in runpy.run_path(str(DEMO / "source" / "build.py"))["BUILDERS"]:
        source = read((DEMO / "source" / name).with_suffix(".txt"))
        built = re.sub(r" Fictional lease for the labeller demo - Page \d of 2", "", words(name))
        expected = re.sub(r"(?m)^\d+\. ", "", source) if name.endswith(".docx") else source
        assert built == " ".join(expected.split())


def test_the_reference_has_a_working_example_and_every_key():
    page = read(ROOT / "docs" / "schema.md")
    example = page.split("```toml")[1].split("```")[0]
    assert parse_schema(example).type("lease").field("rent").match.unit_field == "frequency"
    keys = {key for table in (Schema, DocumentType, Field, Match, Check) for key in table.__struct_fields__}
    assert [key for key in sorted(keys) if not re.search(rf"`{key}\b", page)] == []

"""Whatever a file holds, reading it ends in a result or in a one-line refusal."""

import json
import random

import pytest

from labeller.core.errors import LabellerError
from labeller.core.exact_json import dumps
from labeller.core.schema_text import parse_schema
from labeller.formats import (
    draft_schema,
    read_clauses,
    read_document_rows,
    read_entries,
    schema_from_json_schemas,
    schema_toml,
    with_checklist,
)
from tests.formats.samples import DOCUMENTS, SCHEMA, SCHEMA_TEXT, save
from tests.formats.test_tables import saved_workbook

ROUNDS = 60
CITED = {
    "value": {"value": 1},
    "quote": ["q"],
    "start": 1,
    "confidence": 0.5,
    "citations": ["1"],
    "status": "ok",
}
SPAN = {"from_name": "rent", "value": {"start": 0, "end": 1, "text": "T", "labels": ["rent"]}}
EXTRACTION = {"extraction_class": "rent", "extraction_text": "T", "char_interval": {}, "attributes": {"a": 1}}
METADATA = {"doc_type": "lease", "text_start": 0, "document": {"carried": {"a": 1}, "tags": ["t"]}}
SEEDS = [
    [{"doc": "a", "text": "T", "fields": {"deposit": CITED, "guarantors": [CITED]}}],
    [{"doc": "a", "field": "guarantors", **CITED}, {"doc": "a", "field": "guarantors", "value": "x"}],
    [{"doc": "a", "extractions": [{"field": "rent", "value": 1}]}],
    [{"doc": "a", "expected": [{"ruleId": "A", "severity": "red"}], "notExpected": ["B"]}],
    [{"domain": "a", "inKb": False, "expected": {"sso": "partial"}}],
    {"a": {"sso": {"verdict": "partial"}}, "b": {"rent": 1}},
    [{"document_id": "a", "text": "T", "extractions": [EXTRACTION, EXTRACTION]}],
    [{"id": 1, "data": {"text": "T"}, "annotations": [{"result": [SPAN, {"value": {"choices": ["x"]}}]}]}],
    json.loads(dumps(DOCUMENTS)),
    [{"doc": "a", "clause_path": "§1", "char_start": 0, "char_end": 1, "text": "T", "page": 1}],
    {"properties": {"a": {"anyOf": [{"$ref": "#/d"}, {"enum": ["x"]}]}}, "d": {"type": "array", "items": {}}},
    {"version": 1, "rules": [{"id": "A", "severity": "red"}]},
    [{"id": "a#rent", "input": {"doc": "a", "field": "rent"}, "reference": 1, "metadata": METADATA}],
    [{"id": "a#rent", "input": {"doc": "a", "field": "rent"}, "expected_output": "1", "metadata": METADATA}],
    [
        {
            "id": "a",
            "input": "T",
            "target": '{"rent": 1}',
            "metadata": METADATA | {"citations": {"rent": ["1"]}},
        }
    ],
]
TABLES = [
    b'doc,rent,rent_quote,Rent-Answer,deposit.value,guarantors\na,1,"[\'q\']",2,3,"[1]"\n',
    b"sep=;\ndoc;field;value;state;citations\na;rent;'-1;gold;1 2\n",
    b'doc_id,field,value,state,doc_type\na,rent,,empty text,lease\na,risks,"{}",stated,lease\n',
]
ODD = [
    None,
    True,
    0,
    -1.5,
    1e300,
    "",
    " ",
    "x\ny",
    "\ud800",
    [],
    [None],
    [[]],
    [{}],
    {},
    {"": {}},
    {"value": []},
]


def mutated(value, rng):
    if rng.random() < 0.07:
        return rng.choice(ODD)
    if isinstance(value, dict):
        return {key: mutated(part, rng) for key, part in value.items() if rng.random() > 0.04}
    return [mutated(item, rng) for item in value] if isinstance(value, list) else value


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data))
        data[at : at + rng.randint(0, 3)] = rng.choice(
            [b'"', b"\n", b"\r", b",", b"\0", b"_", rng.randbytes(2)]
        )
    return bytes(data)


def drafted(path):
    schema = draft_schema(read_entries(path, "predictions"))
    assert parse_schema(schema_toml(schema)) == schema


def read_every_way(path):
    for reader in (
        lambda path: dumps(read_entries(path, "gold", SCHEMA).documents),
        drafted,
        read_clauses,
        read_document_rows,
        lambda path: schema_from_json_schemas([path]),
        lambda path: with_checklist(SCHEMA_TEXT, path),
    ):
        try:
            reader(path)
        except LabellerError as error:
            assert len(str(error).encode().splitlines()) == 1


@pytest.mark.parametrize("seed", range(len(SEEDS)))
def test_json(tmp_path, seed):
    rng = random.Random(seed)
    for round in range(ROUNDS):
        data = json.dumps(mutated(SEEDS[seed], rng)).encode()
        read_every_way(save(tmp_path, "f.json", data if round % 5 else damaged(data, rng)))


def test_tables(tmp_path):
    rng = random.Random(0)
    book = saved_workbook(tmp_path / "g.xlsx", ["a", 1]).read_bytes()
    for round in range(2 * ROUNDS):
        read_every_way(save(tmp_path, "f.csv", damaged(TABLES[round % 2] if round % 10 else book, rng)))

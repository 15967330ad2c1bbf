"""Gold goes through import, release and export, and then through them again."""

import csv
import json
import re

import pytest
import yaml
from msgspec.structs import replace

from labeller.core.errors import LabellerError
from labeller.core.exact_json import loads
from labeller.formats import EXPORT_FORMATS, read_entries, write_gold
from tests.driving import new_project
from tests.formats.awkward import (
    TEXTS,
    awkward_gold,
    awkward_project,
    exported,
    labels_of,
    native_rows,
    new_workspace,
    strictly,
)
from tests.formats.samples import DOCUMENTS, SCHEMA, gold_of, label, read, values
from tests.formats.test_exports import WITH_TEXT, check_against_schemas, contents
from tests.shared_data import CONTRACTIX, HARNESSES, needs_shared

READ_BACK = [each for each in EXPORT_FORMATS if each not in WITH_TEXT[1:]]


@pytest.fixture(scope="module", params=range(4))
def released(request, tmp_path_factory):
    root, gold = tmp_path_factory.mktemp("released"), awkward_gold(request.param)
    project = awkward_project(root / "first", gold, texts=request.param % 2)
    rows = native_rows(project, root / "native")
    assert strictly(labels_of(rows)) == strictly(gold)
    return project, gold, rows


def sayable(format, gold):
    if format == "leaselens":
        return {doc: cells for doc, cells in gold.items() if len(cells) == 12}
    return {
        doc: {
            name: value
            for name, value in cells.items()
            if value is not None or not (format == "snout" or (format, name) == ("contractix", "risks"))
        }
        for doc, cells in gold.items()
    }


@pytest.mark.parametrize("format", READ_BACK)
def test_every_value_comes_back_as_itself(released, tmp_path, format):
    project, gold, before = released
    out = exported(project, format, tmp_path / "out")
    assert contents(out / "gold") == contents(exported(project, format, tmp_path / "again") / "gold")
    check_against_schemas(format, out / "gold")
    project("verify", out)
    second = new_workspace(tmp_path / "second")
    assert second.json("import", "gold", out)["flagged"] == []
    second("release")
    after = native_rows(second, tmp_path / "back")
    assert strictly(labels_of(after)) == strictly(sayable(format, gold))
    kept = {"contractix": [], "leaselens": ["carried"], "snout": ["held_out"], "csv": ["held_out"]}
    kept["csv-parts"] = kept["csv"]
    for key in ["type", *kept.get(format, ["held_out", "carried"]), *["text_hash"] * (format == "inspect")]:
        assert {doc: row.get(key) for doc, row in after.items()} == {
            doc: before[doc].get(key) for doc in after
        }


@pytest.mark.parametrize("format", READ_BACK)
def test_a_bare_file_changes_nothing_where_it_came_from(released, tmp_path, format):
    project, gold, _ = released
    folder = exported(project, format, tmp_path / "out") / "gold"
    results = [project.json("import", "gold", file) for file in folder.iterdir()]
    assert {result["written"] for result in results} == {0}
    assert sum(result["unchanged"] for result in results) == sum(map(len, sayable(format, gold).values()))
    assert format == "leaselens" or {result["format"] for result in results} == {format}


@pytest.mark.parametrize("format", READ_BACK)
def test_files_keep_empty_text_apart_from_not_stated(tmp_path, format):
    cells = {"tenant_name": "", "rent": 0, "deposit": None, "guarantors": [], "risks": {"LATE-FEE": False}}
    document = replace(DOCUMENTS[0], labels={name: label(value) for name, value in cells.items()})
    write_gold(format, gold_of([document]), tmp_path)
    found = values(read_entries(tmp_path, "gold", SCHEMA))
    expected = cells | {"rent": "0"} if format == "csv" else cells
    if format == "csv-parts":
        expected = cells | {"rent": "0", "risks": {"LATE-FEE": "false"}}
    if format == "snout":
        del expected["deposit"]
    assert strictly(found) == strictly({document.id: expected})


def test_no_csv_cell_is_a_formula(released, tmp_path):
    with (exported(released[0], "csv", tmp_path) / "gold/gold.csv").open(
        encoding="utf-8-sig", newline=""
    ) as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert {"'=cmd", "''=b", "'c", "'-1"} <= set(cells)
    starting = {cell for cell in cells if re.match(r"\s*[=+\-@＝]", cell)}
    assert starting and all(re.fullmatch(r"-[\d.]+", cell) for cell in starting)


def test_a_value_typed_beside_a_state_is_never_dropped(tmp_path):
    head = "doc_id,field,value,state,doc_type\n"
    assert values(read(tmp_path, "a.csv", head + "a,rent,5,,lease\na,deposit,,,lease\n")) == {
        "a": {"rent": "5"}
    }
    for state in ("flagged", "not stated"):
        with pytest.raises(LabellerError, match="line 2: has a value, but its state"):
            read(tmp_path, "a.csv", f"{head.title()}a,rent,5,{state},lease\n")


def test_yaml_text_stays_text(tmp_path):
    documents = [replace(DOCUMENTS[0], spelling=text, tags=(text,)) for text in TEXTS]
    write_gold("eval-harness", gold_of(documents), tmp_path)
    samples = yaml.safe_load((tmp_path / "dataset.yaml").read_bytes())["samples"][::5]
    assert [(s["input"]["doc"], s["metadata"]["tags"][1]) for s in samples] == [
        (text, text) for text in TEXTS
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("samples:\n  - id: [a\n", "not valid YAML"),
        ("a: &a [1]\nsamples: [*a]\n", "line 2: aliases"),
        ("samples:\n  - {id: a, id: b}\n", "twice"),
        ("samples:\n  - id: a\n", "names no cell"),
        ("samples:\n  - {input: {doc: a, field: rent}, expected_outpt: '1'}\n", "did you mean"),
        ("a: " + "[" * 200 + "]" * 200, "nested"),
        ("- a\n", "not an eval-harness dataset"),
        ("samples: \x01", "control character"),
        ("", "holds no gold"),
    ],
)
def test_bad_yaml_is_refused(tmp_path, text, message):
    with pytest.raises(LabellerError, match=message):
        read(tmp_path, "dataset.yaml", text)


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_a_text_is_written_once_at_most(tmp_path, format):
    gold = gold_of()
    write_gold(
        format, type(gold)(gold.version, SCHEMA, gold.documents, lambda d: f"TEXT OF {d.id}"), tmp_path
    )
    assert b"".join(contents(tmp_path).values()).count(b"TEXT OF fernhill") == (format in WITH_TEXT)


def rows(path):
    found = [json.loads(line) for line in path.read_bytes().splitlines()]
    return sorted(found, key=lambda row: (row["doc"], row.get("field")))


@needs_shared
@pytest.mark.parametrize("catalogue", ["rules.json", "gold/flags.jsonl"])
def test_contractix_flags_come_back_equal(tmp_path, catalogue):
    project = new_project(tmp_path / "ws", "--schema", *sorted((CONTRACTIX / "schemas").iterdir()))
    project("import", "checklist", CONTRACTIX / catalogue)
    project("import", "gold", CONTRACTIX / "gold")
    project("release")
    out = exported(project, "contractix", tmp_path / "out")
    for name in ("flags.jsonl", "extraction.jsonl"):
        assert rows(out / "gold" / name) == rows(CONTRACTIX / "gold" / name)


@needs_shared
def test_snouts_benchmark_comes_back_equal(tmp_path):
    benchmark = HARNESSES / "snout/benchmark.json"
    project = new_project(tmp_path / "ws", "--from", benchmark)
    project("import", "gold", benchmark)
    project("release")
    ours = exported(project, "snout", tmp_path / "out") / "gold/benchmark.json"
    assert loads(ours.read_bytes()) == sorted(loads(benchmark.read_bytes()), key=lambda case: case["domain"])


@needs_shared
@pytest.mark.parametrize("name", ["veryfront.jsonl", "eval-harness.yaml"])
def test_the_accepted_samples_say_what_contractix_gold_says(name):
    theirs = read_entries(CONTRACTIX / "gold/extraction.jsonl", "gold")
    assert values(read_entries(HARNESSES / "samples" / name, "gold")) == values(theirs)

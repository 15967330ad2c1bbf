import json
from pathlib import Path

import jsonschema
import pytest
from msgspec.structs import replace

from labeller.core.entries import Quote
from labeller.formats import EXPORT_FORMATS, draft_schema, read_entries, read_native, write_gold
from tests.formats.samples import DOCUMENTS, SCHEMA_TEXT, gold_of, released, save, values
from tests.shared_data import CONTRACTIX, LEASELENS, needs_shared

EXPORTS = Path(__file__).resolve().parents[2] / "exports"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def records(file):
    text = file.read_text(encoding="utf-8")
    return [json.loads(part) for part in (text.splitlines() if file.suffix == ".jsonl" else [text])]


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_the_example_is_what_is_written_and_fits_its_schema(tmp_path, format):
    write_gold(format, gold_of(), tmp_path)
    assert contents(tmp_path) == contents(EXPORTS / format / "example")
    for file in tmp_path.iterdir():
        name = "document" if format == "leaselens" else file.stem
        [schema] = records(EXPORTS / format / f"{name}.schema.json")
        for record in records(file):
            jsonschema.validate(record, schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({}, schema)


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

    def kind(document):
        return next(
            name for name, kind in schema.types.items() if document.entries.keys() <= kind.fields.keys()
        )

    write_gold(format, gold_of(released(entries, kind), schema), tmp_path)
    assert {file.name: records(file) for file in tmp_path.iterdir()} == {
        file.name: records(file) for file in (folder / "gold").iterdir()
    }

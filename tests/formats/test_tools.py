"""The files of particular tools."""

import pytest

from labeller.core.entries import Quote
from labeller.core.errors import LabellerError
from labeller.formats import read_clauses, read_document_rows, read_entries
from tests.formats.samples import read, save, values
from tests.shared_data import CONTRACTIX, CORPORA, HARNESSES, needs_shared

UUID = "01234567-89ab-cdef-0123-456789abcdef"


def test_contractix_status_outranks_the_value_and_keeps_it(tmp_path):
    cell = {"value": 5, "confidence": "high", "verbatim_anchor": "", "unit": "EUR"}
    cells = {
        "rent": cell | {"status": "not_found", "citations": [f"{UUID}:1:§3", f"[[{UUID}:1:§4]]"]},
        "other": cell | {"status": "extraction_failed"},
    }
    found = read(tmp_path, "p.jsonl", [{"doc": "a", "fields": cells}], "predictions")
    rent, other = found.documents[0].entries.values()
    assert found.format == "contractix"
    assert (rent.value, rent.status, rent.quotes, rent.unit) == (5, "not_stated", (), "EUR")
    assert rent.citations == ("§3", f"[[{UUID}:1:§4]]")
    assert other.status == "failed"


def test_flags_fill_the_checklist_field(tmp_path):
    line = {"doc": "a", "expected": [{"ruleId": "NO-BREAK", "severity": "info"}], "notExpected": ["LATE-FEE"]}
    marks = {"NO-BREAK": "info", "LATE-FEE": False}
    assert values(read(tmp_path, "f.jsonl", [line])) == {"a": {"risks": marks}}
    assert values(read(tmp_path, "f.jsonl", [line], schema=None)) == {"a": {"red_flags": marks}}
    with pytest.raises(LabellerError, match="two different ways"):
        read(tmp_path, "f.jsonl", [line | {"notExpected": ["NO-BREAK"]}])


def test_leaselens_null_is_not_stated_and_a_missing_key_is_unlabelled(tmp_path):
    found = read(tmp_path, "a.json", {"doc_id": "a", "notes": "n", "fields": {"rent": None}})
    [document] = found.documents
    assert {name: entry.status for name, entry in document.entries.items()} == {"rent": "not_stated"}
    assert document.carried == {"notes": "n"}
    assert "stay unlabelled" in found.warnings[0]


def test_snout_holds_out_only_a_literal_false(tmp_path):
    case = {"vendor": "V", "expected": {"sso": "unknown", "ulm": None}}
    cases = [case | {"domain": "a.example", "inKb": False}, case | {"domain": "b.example"}]
    found = read(tmp_path, "b.json", cases, schema=None)
    assert values(found)["a.example"] == {"sso": "unknown"}
    assert [document.held_out for document in found.documents] == [True, False]
    assert found.documents[0].carried == {"vendor": "V", "inKb": False}


def test_langextract_repeats(tmp_path):
    items = [
        {"extraction_class": name, "extraction_text": text, "char_interval": interval}
        for name in ("guarantors", "Tenant Name")
        for text, interval in (("Ada", {"start_pos": 0, "end_pos": 3}), ("Bo", None))
    ]
    line = [{"document_id": "a", "text": "Ada and Bo", "extractions": items}]
    found = read(tmp_path, "x.jsonl", line, "predictions")
    assert values(found) == {"a": {"guarantors": ["Ada", "Bo"], "tenant_name": "Ada"}}
    assert found.documents[0].entries["tenant_name"].quotes == (Quote("Ada", 0, 3), Quote("Bo"))
    assert found.documents[0].text == "Ada and Bo"
    assert "a tenant_name" in found.warnings[0]
    assert values(read(tmp_path, "x.jsonl", line, "gold"))["a"]["tenant_name"] == ["Ada", "Bo"]


def test_label_studio_takes_quotes_from_the_text_and_labels_by_role(tmp_path):
    def result(number):
        span = {"start": 0, "end": 8, "text": "Rent \\n12", "labels": ["rent"]}
        return [{"from_name": "rent", "value": {"number": number}}, {"from_name": "evidence", "value": span}]

    annotations = [
        {"result": result(12), "prediction": {"result": result(13)}},
        {"result": result(14), "was_cancelled": True},
    ]
    task = {"id": 7, "data": {"text": "Rent \n12."}, "predictions": [3], "annotations": annotations}
    gold = read(tmp_path, "e.json", [task])
    assert values(gold) == {"7": {"rent": 12}}
    assert gold.documents[0].entries["rent"].quotes == (Quote("Rent \n12", 0, 8),)
    assert values(read(tmp_path, "e.json", [task], "predictions")) == {"7": {"rent": 13}}
    with pytest.raises(LabellerError, match="holds no gold"):
        read(tmp_path, "e.json", [task | {"annotations": [], "predictions": [{"result": result(1)}]}])


def test_clauses_count_either_unit_and_refuse_a_gap(tmp_path):
    def lines(*ends):
        first = {
            "doc": "a",
            "clause_path": "front-matter",
            "char_start": 0,
            "char_end": ends[0],
            "text": "😀",
        }
        second = {"clause_path": "anlage-1/2.1", "char_start": ends[1], "char_end": ends[1] + 1, "text": "x"}
        return save(tmp_path, "c.jsonl", [first, first | second])

    for ends in ((1, 2), (2, 3)):
        frozen = read_clauses(lines(*ends))["a"]
        assert frozen.text == "😀\nx"
        assert [(c.number, c.level, c.start, c.end) for c in frozen.clauses] == [
            (None, 0, 0, 1),
            ("2.1", 3, 2, 3),
        ]
    with pytest.raises(LabellerError, match="line 2: offsets"):
        read_clauses(lines(1, 9))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.jsonl", [{"id": "a", "text": " One.\nTwo.", "region": "n"}]),
        ("d.json", [{"id": 1, "data": {"doc_id": "a", "text": " One.\nTwo.", "region": "n"}}]),
        ("d.csv", 'ID;Content;region\na;" One.\nTwo.";n\n'),
    ],
)
def test_documents_in_rows(tmp_path, name, content):
    [document] = read_document_rows(save(tmp_path, name, content))
    assert (document.id, document.text, document.carried) == ("a", " One.\nTwo.", {"region": "n"})


def test_document_rows_need_one_text_for_each_id(tmp_path):
    with pytest.raises(LabellerError, match="has no text"):
        read_document_rows(save(tmp_path, "d.jsonl", [{"id": "a"}]))
    with pytest.raises(LabellerError, match=r"line 2: .* line 1"):
        read_document_rows(save(tmp_path, "d.jsonl", [{"id": "a", "text": text} for text in "xy"]))


@needs_shared
@pytest.mark.parametrize(
    ("path", "role", "format", "documents", "cells"),
    [
        (CONTRACTIX / "predictions.jsonl", "predictions", "contractix", 5, 117),
        (HARNESSES / "leaselens/predictions/llm_structured.json", "predictions", "leaselens", 42, 420),
        (HARNESSES / "leaselens/history/v1-first-15/gold", "gold", "leaselens", 15, 150),
        (HARNESSES / "snout/benchmark.json", "gold", "snout", 17, 102),
        (HARNESSES / "snout/predictions.json", "predictions", "snout", 17, 102),
        (HARNESSES / "label-studio/export.json", "gold", "label-studio", 2, 11),
        (HARNESSES / "label-studio/import.json", "predictions", "label-studio", 2, 10),
        (CORPORA / "langextract", "predictions", "langextract", 2, 11),
    ],
)
def test_real_files(path, role, format, documents, cells):
    found = read_entries(path, role)
    assert (found.format, len(found.documents)) == (format, documents)
    assert sum(len(document.entries) for document in found.documents) == cells


@needs_shared
def test_real_clauses():
    texts = read_clauses(CONTRACTIX / "clauses.jsonl")
    assert sum(len(frozen.clauses) for frozen in texts.values()) == 72
    assert len(texts["vsop_de.pdf"].text) == 10987

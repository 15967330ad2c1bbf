"""Responses and results, in files that interop/write_responses.py made with their makers' SDKs."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

from labeller.formats import read_entries
from labeller.formats.answers import answer_in
from tests.driving import Project, new_project
from tests.gating.sample import write_rows

RESPONSES = Path(__file__).parent / "responses"
SCHEMA = """[types.deal.fields]
payer = "name"
fee = "money"
law = "text"
charges = { type = "list", of = { type = "object", keys = { amount = "money" } } }
"""
TEXT = "1. Fee. Pellwick Ltd shall pay $900.00 a month, with $40 for water and $15 for light.\n"
ANSWER = {"payer": "Pellwick Ltd", "fee": 900, "law": None, "charges": [{"amount": 40}, {"amount": 15}]}
MODELS = ["openai-chat.jsonl", "openai-batch.jsonl", "anthropic-batch.jsonl", "gemini.jsonl"]
SERVICES = ["azure", "reducto", "reducto-legacy", "llamaextract"]


def deals(folder):
    (folder / "fields.toml").write_text(SCHEMA)
    project = new_project(folder / "ws", "--schema", folder / "fields.toml")
    for doc in ("content", "tool", "cut", "refused"):
        (folder / f"{doc}.txt").write_text(f"{TEXT}\n2. Name. {doc}\n")
        project("add", folder / f"{doc}.txt")
    return project


@pytest.fixture
def project(tmp_path):
    return deals(tmp_path)


def said(project, doc, key="value"):
    return {name: each["predictions"]["m"][key] for name, each in project.json("show", doc)["fields"].items()}


def check_model(project, path):
    report = project.json("import", "predictions", path, "--name", "m")
    assert report["format"] == path.stem.partition("-")[0]
    assert (report["documents"], report["without_text"], report["failed"], report["models"]) == (
        4,
        0,
        2,
        ["m"],
    )
    assert report["input_tokens"] == 5 * report["output_tokens"] >= 300
    assert said(project, "content") == said(project, "tool") == ANSWER
    assert (
        set(said(project, "cut", "status").values())
        == set(said(project, "refused", "status").values())
        == {"failed"}
    )
    assert "token limit" in said(project, "cut", "problem")["fee"]
    assert project.json("status")["runs"]["m"]["input_tokens"] == report["input_tokens"]
    assert b"sk-secret" not in b"".join(file.read_bytes() for file in project.root.glob("labeller.db*"))


def check_service(project, path):
    assert project.json("import", "predictions", path, "--name", "m")["warnings"] == []
    assert said(project, "content") == ANSWER
    assert said(project, "content", "quotes")["charges"] == ["$40 for water", "$15 for light"]
    assert said(project, "content", "anchor")["fee"] == "exact"
    assert said(project, "content", "confidence")["fee"] == Decimal("0.8")
    [quote] = read_entries(path, "predictions").documents[0].entries["fee"].quotes
    assert (quote.page.page, [float(side) for side in quote.page.box]) == (1, [0.1, 0.2, 0.4, 0.25])


@pytest.mark.parametrize("name", MODELS)
def test_a_models_answer_is_read_and_a_failure_is_never_not_stated(project, name):
    check_model(project, RESPONSES / name)


@pytest.mark.parametrize("name", SERVICES)
def test_a_services_result_keeps_its_quotes_pages_boxes_and_confidences(project, name):
    check_service(project, RESPONSES / name)


@pytest.mark.parametrize("name", [*MODELS, *SERVICES])
def test_a_schema_can_be_drafted_from_each(tmp_path, name):
    project = Project(tmp_path / "ws")
    project("init", project.root, "--from", RESPONSES / name)
    assert json.loads(project("schema"))["properties"].keys() == ANSWER.keys()


def test_a_response_takes_its_document_from_its_file_and_never_from_its_own_id(project, tmp_path):
    response = json.loads((RESPONSES / "openai-chat.jsonl").read_text().splitlines()[0])["response"]
    assert "names no document" in project.refused(
        "import", "predictions", write_rows(tmp_path / "r.jsonl", [response] * 2)
    )
    (tmp_path / "tool.json").write_text(json.dumps(response, indent=1))
    project("import", "predictions", tmp_path / "tool.json", "--name", "m")
    assert said(project, "tool") == ANSWER


def test_a_request_that_was_repeated_counts_once(project, tmp_path):
    failed, answered = map(json.loads, (RESPONSES / "openai-batch.jsonl").read_text().splitlines()[:2])
    rows = [failed | {"custom_id": "content"}, answered, failed | {"custom_id": "content"}]
    project("import", "predictions", write_rows(tmp_path / "m.jsonl", rows))
    assert said(project, "content") == ANSWER
    assert "no document has an answer" in project.refused(
        "import", "predictions", write_rows(tmp_path / "n.jsonl", [failed])
    )


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ('Sure! {"fee": 9} Anything else?', {"fee": 9}),
        ('<think>Is it {"fee": 1}?</think>\n```json\n{"fee": 9}\n```', {"fee": 9}),
        ('Is it {"fee": 1}?</think>{"fee": 9}', {"fee": 9}),
        ('{"fee": "a </think> b"}', {"fee": "a </think> b"}),
        ('For {fee}, see [1]: {"fee": 9}. Again: {"fee": 9}', {"fee": 9}),
        ('Either {"fee": 9} or {"fee": 8}', None),
        ('{"payer": {"name": "Pellwick"}, "fee": 9', None),
        ('[{"field": "fee", "value": 9}, {"field": "law", "val', None),
        ('<think>Perhaps {"fee": 1}', None),
        ("{'fee': 9}", None),
        ("I cannot help with that.", None),
    ],
)
def test_words_around_json_are_read_only_where_there_is_one_answer(text, fields):
    answer = answer_in(text)
    assert (answer.fields, answer.failure is None) == (fields, fields is not None)


def test_a_plain_record_with_no_answer_is_a_failure(project, tmp_path):
    rows = [
        {"doc": "content", "output": 'The fields are:\n{"fee": 900}'},
        {"doc": "refused", "output": "I cannot help with that."},
        {"doc": "cut", "error": "timed out"},
    ]
    assert project.json("import", "predictions", write_rows(tmp_path / "m.jsonl", rows))["failed"] == 2
    assert project.json("show", "content")["fields"]["fee"]["predictions"]["m"]["value"] == 900
    assert said(project, "refused", "status")["fee"] == said(project, "cut", "status")["fee"] == "failed"


@pytest.mark.parametrize(
    ("row", "key"),
    [
        ({"fields": {"fee": {"value": 900, "grounding": [{"chunk": 4}]}}}, "grounding"),
        ({"fields": {"fee": {"value": 900, "citations": [{"chunk": 4}]}}}, "citations"),
        ({"fields": {"charges": [{"amount": {"value": 4, "sources": ["p. 3"]}}]}}, "sources"),
        ({"fields": {"fee": 900}, "evidence": {"fee": "$900.00"}}, "evidence"),
        ({"fee": 900, "fee_quote": "$900.00"}, "fee_quote"),
    ],
)
def test_what_looks_like_a_citation_is_read_or_named(project, tmp_path, row, key):
    report = project.json(
        "import", "predictions", write_rows(tmp_path / "m.jsonl", [{"doc": "content", **row}])
    )
    assert any(key in warning for warning in report["warnings"])


def test_citations_of_a_whole_response_are_named(project):
    warnings = project.json("import", "predictions", RESPONSES / "anthropic-batch.jsonl")["warnings"]
    assert any("belong to no field" in each and "content" in each for each in warnings)


@pytest.mark.parametrize(
    "line",
    [
        {"id": "vllm-4f2a", "custom_id": "cut", "response": None, "error": {"code": "x", "message": "no"}},
        {"key": "cut", "status": "Bad Request: x", "request": {"contents": []}, "response": {}},
        {"key": "cut", "error": {"code": 500, "message": "Internal", "status": "INTERNAL"}},
        {"doc": "cut", "role": "assistant", "content": [{"type": "text", "text": '{"error": "Unreadable"}'}]},
    ],
)
def test_a_failed_line_is_a_failed_prediction_of_its_document(project, tmp_path, line):
    write_rows(tmp_path / "run.jsonl", [{"doc": "tool", **ANSWER}, line])
    outcome = project.attempt("import", "predictions", tmp_path / "run.jsonl", "--name", "m")
    assert set(said(project, "cut", "status").values()) == {"failed"}
    assert "cut" in outcome.err and "without text" not in outcome.out

"""Other projects' documents, predictions and gold go in, and come out as they were."""

import json

import pytest

from tests.commands.sample import edit
from tests.driving import new_project
from tests.shared_data import CONTRACTIX, LEASELENS, needs_shared

pytestmark = needs_shared

SCHEMAS = ["--schema", *(CONTRACTIX / "schemas" / f"{n}.json" for n in ("employment", "term_sheet", "vsop"))]
EXTRACTION = CONTRACTIX / "gold" / "extraction.jsonl"
PREDICTIONS = CONTRACTIX / "predictions.jsonl"
THEIR_GUIDELINES = LEASELENS / "annotation-guidelines.md"


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def by_cell(path):
    return {(row["doc"], row["field"]): row for row in lines(path)}


def by_file(folder):
    return {path.name: json.loads(path.read_bytes()) for path in folder.iterdir()}


def shown_contracts(root, *command):
    project = new_project(root, *SCHEMAS)
    project(*command)
    project("import", "predictions", PREDICTIONS, "--name", "haiku")
    return {path.name: project.json("show", path.name) for path in (CONTRACTIX / "documents").iterdir()}


def anchors(shown):
    """Each expected anchor with ours."""
    quoted = {
        (row["doc"], name)
        for row in lines(PREDICTIONS)
        for name, cell in row["fields"].items()
        if cell["verbatim_anchor"].strip()
    }
    assert len(quoted) == 85
    for (doc, field), expected in by_cell(CONTRACTIX / "expected_anchors.jsonl").items():
        if (doc, field) in quoted:
            yield expected, shown[doc]["fields"][field]["predictions"]["haiku"]


def test_our_parser_yields_the_cited_clauses_and_resolves_the_anchors(tmp_path):
    shown = shown_contracts(tmp_path, "add", CONTRACTIX / "documents")
    for row in lines(EXTRACTION):
        assert set(row.get("citations", [])) <= {clause["path"] for clause in shown[row["doc"]]["clauses"]}
    resolved = 0
    for expected, ours in anchors(shown):
        if ours["anchor"] in ("exact", "folded"):
            resolved += 1
            [span] = ours["spans"]
            clauses = [s["clause_path"] for s in expected["spans"]] or expected["usable_hints"]
            assert span["clause"] in clauses, expected
            assert shown[expected["doc"]]["text"][span["start"] : span["end"]] == span["quote"]
    assert resolved >= 81


def test_with_their_clauses_the_offsets_are_theirs(tmp_path):
    shown = shown_contracts(tmp_path, "import", "clauses", CONTRACTIX / "clauses.jsonl")
    placed = [(expected, ours) for expected, ours in anchors(shown) if expected["spans"]]
    assert len(placed) == 81
    for expected, ours in placed:
        assert ours["anchor"] in ("exact", "folded")
        assert [(s["clause"], s["start"], s["end"]) for s in ours["spans"]] == [
            (s["clause_path"], s["char_start"], s["char_end"]) for s in expected["spans"]
        ]


@pytest.mark.parametrize("text", [(), ("add", CONTRACTIX / "documents")], ids=["no text", "text"])
@pytest.mark.parametrize(
    "start", [SCHEMAS, ["--from", EXTRACTION], ["--from", PREDICTIONS]], ids=["schemas", "gold", "run"]
)
def test_contractix_gold_comes_back_equal(tmp_path, start, text):
    project = new_project(tmp_path / "ws", *start)
    if text:
        project(*text)
    project("import", "gold", EXTRACTION)
    project("release")
    project("export", "--format", "contractix", "--out", tmp_path / "out")
    exported = tmp_path / "out" / "gold" / "extraction.jsonl"
    assert len(lines(exported)) == 48
    assert by_cell(exported) == by_cell(EXTRACTION)


@pytest.mark.parametrize("order", ["gold", "gold text", "text run gold"])
@pytest.mark.parametrize(
    "start",
    [
        ["--pack", "lease"],
        ["--pack", "lease", "--guidelines", THEIR_GUIDELINES],
        ["--from", LEASELENS / "gold"],
    ],
    ids=["pack", "guidelines", "gold"],
)
def test_leaselens_gold_comes_back_equal(tmp_path, start, order):
    project = new_project(tmp_path / "ws", *start)
    steps = {
        "gold": ("import", "gold", LEASELENS / "gold"),
        "text": ("add", LEASELENS / "documents"),
        "run": ("import", "predictions", LEASELENS / "predictions" / "llm_structured.json"),
    }
    for step in order.split():
        project(*steps[step])
    assert_leaselens_comes_back(project, tmp_path / "out")


def assert_leaselens_comes_back(project, out):
    project("release")
    project("export", "--format", "leaselens", "--out", out)
    exported = by_file(out / "gold")
    assert len(exported) == 40
    assert exported == by_file(LEASELENS / "gold")


def test_leaselens_gold_comes_back_under_a_json_schema(tmp_path):
    types = {"premises_area_sqft": "number", "base_rent_amount": "number", "term_length_months": "integer"}
    properties = {
        name: {"type": [types.get(name, "string"), "null"]} | ({"format": "date"} if "date" in name else {})
        for name in by_file(LEASELENS / "gold").popitem()[1]["fields"]
    }
    (tmp_path / "lease.json").write_text(json.dumps({"type": "object", "properties": properties}))
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "lease.json")
    project("import", "gold", LEASELENS / "gold")
    assert_leaselens_comes_back(project, tmp_path / "out")


def test_a_choice_that_the_run_never_gave_is_flagged_until_the_draft_has_it(tmp_path):
    project = new_project(tmp_path / "ws", "--from", LEASELENS / "predictions" / "llm_structured.json")
    [flagged] = project.json("import", "gold", LEASELENS / "gold")["flagged"]
    assert "residential" in flagged
    edit(project, "schema.toml", '["commercial",', '["residential", "commercial",')
    assert project.json("import", "gold", LEASELENS / "gold")["written"] == 1
    assert_leaselens_comes_back(project, tmp_path / "out")


def test_their_rules_can_be_cited(tmp_path):
    project = new_project(tmp_path, "--pack", "lease", "--guidelines", THEIR_GUIDELINES)
    document = min((LEASELENS / "documents").iterdir())
    project("add", document)
    project("label", document.stem, "base_rent_amount", "--absent", "--rule", "4.9")
    project("label", document.stem, "tenant_name", "--absent", "--rule", "tenant_name")
    project("release")
    assert [event["rule"] for event in project.json("log")] == ["4.9", "tenant_name"]
    assert "**Rule 4.9 (" in project("changelog")


def test_their_history_becomes_a_changelog(tmp_path):
    project = new_project(tmp_path)
    project("import", "gold", LEASELENS / "history" / "v3-before-gap-fill-40" / "gold")
    project("release")
    project("import", "gold", LEASELENS / "gold", "--reason", "gaps filled", "--origin", "model")
    project("release")
    changes = project.json("diff", "1.0.0", "1.0.1")["changes"]
    assert len(changes) == 41
    assert {(change["before"], change["reason"]) for change in changes} == {(None, "gaps filled")}

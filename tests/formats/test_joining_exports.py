"""Ids that a harness can join, the exports that hold the text, and the gate that needs no files."""

import json

import pytest

import labeller
from tests.driving import Project, new_project
from tests.gating.sample import write_rows

TENANT = "Quillon Bäckerei 𝔏td"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "fields.toml").write_text('[types.lease.fields]\ntenant_name = "name"\nrent = "money"\n')
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "fields.toml")
    for doc in ("fernby", "alder", "birch"):
        (tmp_path / f"{doc}.txt").write_text(f"1. Parties.\n{doc} is let to {TENANT}.\n\n2. Rent.\nNone.\n")
        project("add", tmp_path / f"{doc}.txt")
        project("label", doc, "rent", "--absent")
    for doc in ("fernby", "birch"):
        project("label", doc, "tenant_name", "--value", TENANT, "--quote", TENANT)
    project(
        "import", "gold", write_rows(tmp_path / "gold.jsonl", [{"doc": "alder.txt", "tenant_name": TENANT}])
    )
    rows = [{"doc": doc, "tenant_name": TENANT} for doc in ("fernby", "alder")]
    project("import", "predictions", write_rows(tmp_path / "m.jsonl", rows))
    project("release")
    return project


def exported(project, format, *options):
    out = project.root.parent / "out"
    return out, project.json("export", "--format", format, "--out", out, *options)["warnings"]


def ids(project, *options):
    out, warnings = exported(project, "leaselens", *options)
    files = [file.read_bytes() for file in (out / "gold").iterdir()]
    assert all(each.isascii() and json.loads(each)["fields"]["tenant_name"] == TENANT for each in files)
    return sorted(json.loads(each)["doc_id"] for each in files), [each for each in warnings if "join" in each]


def test_ids_follow_the_gold_and_then_the_predictions(project, tmp_path):
    found, [warning] = ids(project)
    assert found == ["alder.txt", "birch.txt", "fernby"]
    assert "'alder' for 'alder.txt'" in warning
    assert ids(project, "--ids", "m") == (["alder", "birch.txt", "fernby"], [])
    assert ids(project, "--ids", "stem") == (["alder", "birch", "fernby"], [])
    assert ids(project, "--ids", "file")[0] == ["alder.txt", "birch.txt", "fernby.txt"]
    project("import", "predictions", write_rows(tmp_path / "n.jsonl", [{"doc": "in/fernby.txt", "rent": 5}]))
    assert ids(project)[0] == found
    assert "no way to spell" in project.refused(
        "export", "--format", "snout", "--out", tmp_path / "x", "--ids", "z"
    )


def test_squad_has_evidence_at_its_offsets_and_never_calls_a_value_impossible(project):
    out, warnings = exported(project, "squad")
    found = {}
    for article in json.loads((out / "gold/squad.json").read_text())["data"]:
        [paragraph] = article["paragraphs"]
        for each in paragraph["qas"]:
            assert all(paragraph["context"].startswith(a["text"], a["answer_start"]) for a in each["answers"])
            found[each["id"]] = each["is_impossible"]
    assert (found["fernby__tenant_name"], found["fernby__rent"], len(found)) == (False, True, 5)
    assert any("no evidence" in each and "alder.txt tenant_name" in each for each in warnings)


def test_chat_leaves_out_held_out_documents_and_their_families(project):
    project("mark", "fernby", "--held-out")
    project("mark", "birch", "--amends", "fernby")
    project("release")
    out, warnings = exported(project, "chat")
    [row] = map(json.loads, (out / "gold/messages.jsonl").read_text().splitlines())
    system, user, assistant = (each["content"] for each in row["messages"])
    assert ("tenant_name" in system, "alder is let" in user) == (True, True)
    assert json.loads(assistant) == {"tenant_name": TENANT, "rent": None}
    assert "left out, being held out: fernby" in warnings
    assert any("family" in each and "birch" in each for each in warnings)
    assert "not read back" in project.refused("import", "gold", out)


def test_with_text_a_gate_needs_no_files_and_an_import_gets_the_texts(project, tmp_path):
    out, _ = exported(project, "native", "--with-text")
    project("verify", out)
    gated = project.json("gate", out, tmp_path / "m.jsonl", "--floor", "citation_recall=0.5")
    scored = project.json("score")["runs"]["m"]["metrics"]
    assert (gated["without_text"], gated["metrics"]["citation_recall"]) == ([], scored["citation_recall"])
    assert not labeller.gate(out, {"fernby": {"tenant_name": "Another"}}, floors={"f1": 0.1}).passed
    again = Project(tmp_path / "again")
    again("init", again.root, "--from", out)
    again("import", "gold", out)
    assert again.json("show", "fernby")["hash"] == project.json("show", "fernby")["hash"]
    assert "native" in project.refused("export", "--format", "csv", "--out", tmp_path / "x", "--with-text")

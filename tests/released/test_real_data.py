"""Workspaces of real contracts that commit 245864e made, and what it printed of them."""

import json
from pathlib import Path

import pytest

import labeller
from labeller.db import derived
from tests.driving import Project
from tests.released.playing import file_hashes, inside, log_rows, lost, parsed, unpack
from tests.shared_data import SHARED

ARCHIVE = SHARED / "released" / "245864e.tar.xz"
pytestmark = pytest.mark.skipif(not ARCHIVE.is_file(), reason="the released data in ../shared is absent")
leases = Project("leases")


@pytest.fixture
def seen(tmp_path):
    with inside(unpack(ARCHIVE, tmp_path)):
        yield parsed((tmp_path / "seen.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["leases", "offers"])
def test_each_command_prints_and_exports_the_same(seen, name):
    project, lines = Project(name), []
    asked = [key for key in seen if key.startswith(f"{name} ")]
    assert asked
    for key in asked:
        _, command, *rest = key.split()
        if command == "export":
            project("export", "--format", rest[0], "--release", "1.0.0", "--out", rest[0])
            assert file_hashes(f"{rest[0]}/gold") == seen[key], key
        else:
            lines += lost(seen[key], parsed(project(command, *rest, "--json")), f"{key}: $")
    assert lines == []


@pytest.mark.parametrize("name", ["leases", "offers"])
def test_a_workspace_verifies_keeps_its_log_and_takes_new_work(seen, name):
    project, rows = Project(name), log_rows(name)
    first = seen[f"{name} log"][0]
    made = project.json("label", first["doc"], first["field"], "--absent", "--reason", "A trial")
    assert made["state"] == "gold"
    assert project.json("verify")["ok"]
    assert lost(rows, log_rows(name)) == []


def test_an_unchanged_workspace_has_nothing_to_release(seen):
    assert "nothing has changed" in Project("offers").refused("release", "--withhold").lower()


def test_the_export_verifies_and_is_written_again_the_same(seen):
    assert leases.json("verify", "export")["ok"]
    leases("export", "--format", "native", "--release", "1.0.0", "--out", "again")
    then, now = file_hashes("export"), file_hashes("again")
    del then["manifest.json"], now["manifest.json"]
    assert now == then


def test_the_baseline_still_gates(seen):
    assert leases.attempt("score", "llm", "--release", "1.0.0", "--gate").code == 0
    gate = ("gate", "export", "export/gold/gold.jsonl", "--baseline", "leases/labeller-baseline.json")
    assert leases.attempt(*gate).code == 0


def test_the_repository_is_joined_and_synced(seen):
    joined = Project("joined")
    joined("join", "team.git", "joined")
    now = {event["id"]: event for event in parsed(joined("log", "--json"))}
    assert lost({event["id"]: event for event in seen["leases log"]}, now) == []
    first = seen["leases log"][0]
    made = joined.json("label", first["doc"], first["field"], "--absent", "--reason", "A trial")
    joined("sync")
    leases("sync", "team.git")
    assert made["id"] in [event["id"] for event in leases.json("log", first["doc"])]


def test_the_api_reads_the_same(seen):
    then = seen["python"]
    with labeller.open_workspace("leases", annotator="ann") as project:
        gold, score = project.read_release("1.0.0"), project.score("llm", release="1.0.0")
        assert (project.runs(), project.releases(), gold.hash) == (
            then["runs"],
            then["releases"],
            then["hash"],
        )
        # Decimals were recorded as text.
        assert parsed(json.dumps(gold.values(), default=str)) == then["values"]
        assert list(gold.schema.types) == then["types"]
        assert score.f1.value == pytest.approx(float(then["f1"]))
        assert (score.tally.tp, sorted(score.fields)) == (then["tp"], then["fields"])
        assert [
            [
                document.id,
                document.type,
                document.held_out,
                len(gold.text(document) or ""),
                {name: [span.quote for span in label.evidence] for name, label in document.labels.items()},
            ]
            for document in gold.documents()
        ] == then["documents"]


@pytest.mark.parametrize("name", ["leases", "offers"])
def test_adding_the_files_again_changes_no_text_until_they_replace_it(seen, name):
    project, rows = Project(Path(name)), log_rows(name)
    with project.open() as ws:
        files = {file: doc for doc, file in derived.document_files(ws.db) if file}
    paths = list({path.name: path for path in SHARED.glob("[ch]*/**/*") if path.name in files}.values())
    assert len(paths) == project.json("status")["older_reader"] > 0
    added = project.json("add", *paths, "--no-ocr")
    assert added["unchanged"] == len(paths)
    assert log_rows(name)["texts"] == rows["texts"]
    assert all(project.json("show", doc)["original"]["kept"] for doc in files.values())
    assert project.json("status")["older_reader"] == len(added["read_differently"])
    assert project.json("add", *paths, "--no-ocr", "--replace")["replaced"] == len(added["read_differently"])
    assert project.json("status")["older_reader"] == 0
    assert project.json("verify")["ok"]

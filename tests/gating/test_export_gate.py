"""The gate in a user's CI: an export, a file of predictions and no workspace."""

import json
import shutil
import subprocess
import sys

import pytest

from labeller.core.exact_json import digest, loads
from tests.driving import Project, new_project
from tests.gating.sample import DOCS, add_run, run_file, truth, wrong_rents
from tests.shared_data import CONTRACTIX, LEASELENS, needs_shared


@pytest.fixture
def ci(project, tmp_path):
    project("export", "--format", "native", "--out", "export")
    return Project(tmp_path / "no-workspace")


def test_a_baseline_from_the_workspace_gates_without_it(project, ci):
    good, worse = add_run(project, "good"), run_file(project, "worse", wrong_rents(2))
    project("score", "good", "--pin", "--baseline", "labeller-baseline.json")
    shutil.rmtree(project.root)
    assert [ci.attempt("gate", "export", run).code for run in (good, worse)] == [0, 1]
    assert "--rules native" in ci.refused("gate", "export", good, "--rules", "snout")


def test_a_table_gates_as_json_does(ci, tmp_path):
    rows = [f"{doc};{';'.join(map(str, truth(n).values()))}" for n, doc in enumerate(DOCS, 1)]
    (tmp_path / "run.csv").write_text("\n".join(["doc;tenant;rent;start", *rows]))
    assert ci.json("gate", "export", "run.csv", "--floor", "1")["metrics"]["f1"]["value"] == 1


def test_what_needs_the_text_is_not_measured_without_all_of_it(project, ci, tmp_path):
    command = "gate", "export", run_file(project, "run"), "--floor", "citation_recall=0.5"
    bare = ci.attempt(*command)
    assert (bare.code, "--documents" in bare.err, "not measured" in bare.out) == (1, True, True)
    assert ci.attempt(*command, "--documents", "texts").code == 0
    (tmp_path / "texts" / DOCS[0]).write_text("Another lease.")
    other = ci.attempt(*command, "--documents", "texts")
    assert (other.code, "not the text that was labelled" in other.err) == (1, True)


def test_the_export_is_checked_first(project, ci, tmp_path):
    command = "gate", "export", run_file(project, "run"), "--floor", "1"
    gold, manifest = tmp_path / "export/gold/gold.jsonl", tmp_path / "export/manifest.json"
    original = gold.read_bytes()
    gold.write_bytes(original.replace(b"\n", b"\r\n"))
    ci(*command)
    gold.write_bytes(original.replace(b"Tenant 1", b"Tenant 9"))
    assert "changed since it was exported" in ci.refused(*command)
    manifest.write_text(manifest.read_text().replace(digest(original), digest(gold.read_bytes())))
    assert "release's hash" in ci.refused(*command)
    gold.unlink()
    assert "missing" in ci.refused(*command)
    project("export", "--format", "contractix", "--out", "other")
    assert "--format native" in ci.refused("gate", "other", *command[2:])


@needs_shared
@pytest.mark.parametrize(
    ("start", "folder", "gold", "run", "rules"),
    [
        (["--pack", "lease"], LEASELENS, "gold", "predictions/llm_structured.json", "leaselens"),
        (
            ["--from", CONTRACTIX / "predictions.jsonl"],
            CONTRACTIX,
            "gold/extraction.jsonl",
            "predictions.jsonl",
            "contractix",
        ),
    ],
    ids=["leaselens", "contractix"],
)
def test_real_runs_get_the_workspaces_figures(tmp_path, monkeypatch, start, folder, gold, run, rules):
    monkeypatch.chdir(tmp_path)
    project = new_project(tmp_path / "ws", *start)
    project("add", folder / "documents")
    project("import", "gold", folder / gold)
    project("import", "predictions", folder / run, "--name", "run")
    project("release")
    project("export", "--format", "native", "--out", "export")
    for name in ("native", rules):
        report = json.loads(project("score", "run", "--json", "--rules", name, "--release", "1.0.0"))
        inside = {
            n: each for n, each in report["runs"]["run"]["metrics"].items() if each["value"] is not None
        }
        command = "gate", "export", folder / run, "--floor", "0.7", "--rules", name, "--json"
        for options, lacking in (
            ([], {"citation_recall", "unsupported_rate"}),
            (["--documents", folder / "documents"], set()),
        ):
            outside = json.loads(project(*command, *options))["metrics"]
            measured = {metric: figure for metric, figure in outside.items() if figure["value"] is not None}
            assert measured == {metric: figure for metric, figure in inside.items() if metric not in lacking}


@pytest.mark.parametrize("rules", ["native", "leaselens"])
def test_purged_documents_and_unreadable_imports_are_scored_as_in_the_workspace(project, ci, tmp_path, rules):
    run = add_run(project, "run", wrong_rents(2))
    (tmp_path / "late.jsonl").write_text(json.dumps({"doc": DOCS[-1], "rent": "on request"}))
    project("import", "gold", "late.jsonl")
    project("release", "2.0.0", "--withhold")
    project("purge", DOCS[0], "--reason", "asked to", "--yes")
    project("export", "--format", "native", "--out", "export")
    project("score", "run", "--release", "2.0.0", "--rules", rules, "--pin", "--baseline", "pinned.json")
    pinned = loads((tmp_path / "pinned.json").read_text())["metrics"]["f1"]["baseline"]
    gated = ci.json("gate", "export", run, "--rules", rules, "--baseline", "pinned.json")
    assert gated["metrics"]["f1"]["value"] == pinned < 1


def test_a_purge_is_named_as_what_may_have_moved_the_hash(project):
    add_run(project, "run")
    project("score", "run", "--release", "1.0.0", "--pin")
    project("purge", DOCS[0], "--reason", "asked to", "--yes")
    message = project.refused("score", "run", "--release", "1.0.0", "--gate")
    assert ("after a purge" in message, "score with --release" in message) == (True, False)


@pytest.mark.parametrize("buffering", [[], ["-u"]])
def test_a_failed_gate_fails_though_nobody_reads_it(project, ci, buffering):
    run = run_file(project, "worse", wrong_rents(2))
    command = [sys.executable, *buffering, "-m", "labeller", "-q", "gate", "export", run, "--floor", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.wait() == 1

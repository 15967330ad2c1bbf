"""A release that reads only what changed says just what one that reads everything says."""

import random

import pytest

from benchmarks.synthetic import write_corpus
from labeller.workspace.releases import gold_sets, kept_counts
from labeller.workspace.releases.releasing import make_release
from tests.commands.sample import edit
from tests.driving import new_project

DOCUMENTS = 24


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(kept_counts, "_GROUPS", 8)
    project, corpus = new_project(tmp_path / "ws"), write_corpus(tmp_path / "corpus", DOCUMENTS)
    corpus.gold.write_text("\n".join(corpus.gold.read_text().splitlines()[:-6]))
    project("add", corpus.documents)
    project("import", "predictions", corpus.predictions, "--name", "model")
    project("import", "gold", corpus.gold)
    project("release")
    return project


def preview(project, *, afresh):
    with project.open() as ws:
        kept = ws.db.local(kept_counts.KEY)
        ws.db.set_local(kept_counts.KEY, None if afresh else kept)
        release = make_release(ws, withhold=True, dry_run=True)
        ws.db.set_local(kept_counts.KEY, kept)
    said = ("hash", "counts", "withheld", "changelog", "datacard", "runs", "selection_warning", "proposal")
    return {name: getattr(release, name) for name in said}


def change(project, draw, step):
    doc, who = f"lease-{draw.randrange(DOCUMENTS):06}", project.by(draw.choice(["ann", "bob"]))
    others = [
        ("label", doc, "tenant_name", "--flag"),
        ("label", doc, "lease_end_date", "--absent", "--reason", "Gone."),
        ("mark", doc, "--held-out"),
        ("mark", doc, "--exclude", "A copy."),
        ("mark", doc, "--tag", f"t{step}"),
        ("purge", doc, "--reason", "Asked.", "--yes"),
        ("undo",),
    ]
    who.attempt(*draw.choice(others))
    who.attempt("label", doc, "base_rent_amount", "--value", step + 1, "--reason", "Read again.")
    project("label", "lease-000024", "tenant_name", "--value", f"Tenant {step}", "--reason", "Again.")


@pytest.mark.parametrize("seed", range(3))
def test_it_is_the_same_release(project, seed, tmp_path):
    draw = random.Random(seed)
    (tmp_path / "lease-000024.txt").write_text("1. Rent. None.")
    project("add", tmp_path / "lease-000024.txt")
    for step in range(8):
        change(project, draw, step)
        if step == 5:
            edit(project, "guidelines.md", "rent", "rent due")
        assert preview(project, afresh=False) == preview(project, afresh=True)
        project("release", "--withhold")
    project("verify")


def test_it_reads_only_the_groups_that_changed(project, monkeypatch):
    project("label", "lease-000003", "base_rent_amount", "--value", "1", "--reason", "Read again.")
    read, each_state = [], gold_sets.each_state
    monkeypatch.setattr(
        gold_sets, "each_state", lambda ws, docs, *a, **k: read.extend(docs) or each_state(ws, docs, *a, **k)
    )
    assert project.json("release")["counts"]["documents"] == DOCUMENTS
    assert "lease-000003.txt" in read and len(read) < DOCUMENTS / 2

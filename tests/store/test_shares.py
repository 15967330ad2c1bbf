"""Work on several cores gives what one core gives."""

import sqlite3
from contextlib import closing

import pytest

from benchmarks.synthetic import write_corpus
from labeller.workspace import shares
from labeller.workspace.auditing import audit
from labeller.workspace.maintenance.verifying import verify
from tests.driving import new_project


@pytest.fixture
def project(tmp_path, monkeypatch):
    project, corpus = new_project(tmp_path / "ws"), write_corpus(tmp_path / "corpus", 60)
    project("add", corpus.documents)
    project("import", "predictions", corpus.predictions, "--name", "model")
    project("import", "gold", corpus.gold)
    monkeypatch.setattr(shares, "SECONDS_WORTH_A_POOL", 0)
    return project


def test_the_audit(project, monkeypatch):
    project("assign", "ann", "bob", "--doc", "lease-000015", "--overlap", "1")
    project.by("bob")("label", "lease-000015", "base_rent_amount", "--value", "7", "--reason", "Hidden.")
    with project.open() as ws:
        together = audit(ws, workers=2)
        monkeypatch.setattr(shares, "_SMALLEST", 1000)
        monkeypatch.setattr(shares, "_LARGEST", 1000)
        alone = audit(ws)
    assert together == alone and alone.suspects and alone.withheld == 1


def test_verify(project):
    database = project.root / "labeller.db"
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("UPDATE readings SET body = '[' WHERE doc = 'lease-000012.txt'")
        db.execute("UPDATE documents SET settled = 0")
    together, alone = (verify(database, lambda *_: None, workers) for workers in (2, 1))
    assert together == alone and len(alone.to_rebuild) == alone.counts["derived"] == 60

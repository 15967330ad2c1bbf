"""What the database promises, whatever the code above it does."""

import random
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from labeller.core.errors import NotSaved
from labeller.core.marks import DocumentInfo
from labeller.db import connection, derived, log
from labeller.db.batches import Batch, staging
from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import open_view
from tests.commands.sample import cell, edit, everything_stored, import_gold


@pytest.mark.parametrize("table", log.COLUMNS)
def test_history_cannot_be_rewritten(project, tmp_path, table):
    (tmp_path / "run.json").write_text('{"a": {"rent": 1}}')
    project("import", "predictions", tmp_path / "run.json", "--name", "v1")
    project("label", "a", "rent", "--value", "1")
    project("release")
    with project.open() as ws:
        for sql in (
            f"UPDATE {table} SET body = ''",
            f"DELETE FROM {table}",
            f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}",
            "UPDATE batches SET published = 0",
        ):
            with pytest.raises(sqlite3.IntegrityError, match="never rewritten"):
                ws.db.run(sql)


def test_writes_are_durable(project):
    with project.open() as ws:
        settings = [ws.db.one(f"PRAGMA {name}") for name in ("journal_mode", "synchronous", "foreign_keys")]
    assert settings == ["wal", 2, 1]


def stage_document(ws, batch):
    batch.add(ws.mark(DocumentInfo("new"), "type", "lease"))
    batch.flush()


def test_a_batch_is_unseen_until_published_and_labelling_goes_on(project):
    with project.open() as ws, staging(ws.db, "test") as batch:
        stage_document(ws, batch)
        assert "no document" in project.refused("show", "new")
        assert project.json("status")["documents"]["total"] == 2
        project("label", "a", "rent", "--value", "1")
    assert project.json("status")["documents"]["total"] == 3


def test_an_interrupted_batch_leaves_nothing(project):
    before = everything_stored(project)
    with project.open() as ws, pytest.raises(KeyboardInterrupt), staging(ws.db, "test") as batch:
        stage_document(ws, batch)
        raise KeyboardInterrupt
    assert everything_stored(project) | {"sqlite_sequence": []} == before | {"sqlite_sequence": []}


def test_the_batch_of_a_killed_process_is_dropped_by_the_next(project):
    with project.open() as ws:
        stage_document(ws, Batch(ws.db, "killed"))
    import_gold(project, rent=1)
    assert "new" not in {row[3] for row in everything_stored(project)["marks"]}
    assert cell(project, "rent") == ("gold", 1)


def test_a_decision_that_cannot_be_committed_is_not_called_saved(project, monkeypatch):
    monkeypatch.setattr(connection, "WRITE_PATIENCE", 0.01)
    with project.open() as ws, project.open() as other:
        view = open_view(ws, "a.txt")
        with other.db.writing(), pytest.raises(NotSaved, match="another program"):
            decide(ws, view, Decision("rent", value=1))
        decide(ws, view, Decision("rent", value=2))
    assert [event["value"] for event in project.json("log")] == [2]


@pytest.mark.parametrize("seed", range(3))
def test_the_stored_counts_equal_a_recount(project, seed):
    choose = random.Random(seed).choice
    for step in range(40):
        who, doc, field = project.by(choose(["ann", "bo"])), choose("ab"), choose(["rent", "tenant"])
        label = ["label", doc, field, "--reason", "why", "--origin", choose(["human", "model"])]
        marks = [["mark", doc, "--exclude", "why"], ["mark", doc, "--include"]]
        who.attempt(*choose([[*label, "--value", choose("12")], [*label, "--flag"], ["undo"], choose(marks)]))
        if step % 7 == 0:
            import_gold(project, doc=f"{doc}.txt", rent=choose([1, 2, "lots"]))
        if step == 30:
            edit(project, "schema.toml", '"money"', '"money"\nrevision = 2')
    project("mark", "a", "--include")
    shown = [document for doc in "ab" if not (document := project.json("show", doc))["excluded"]]
    states = Counter(field["state"] for document in shown for field in document["fields"].values())
    assert +Counter(project.json("status")["cells"]) == states + Counter(total=states.total())
    with project.open() as ws:
        for state in ("flagged", "disputed", "stale"):
            assert derived.queue_size(ws.db, state) == states[state]
            assert len(derived.queued_cells(ws.db, state, 99)) == states[state]


def test_a_newer_or_foreign_database_is_refused_untouched(project):
    path = project.root / "labeller.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 999")
    for content, words in [(path.read_bytes(), "newer labeller"), (b"not SQLite" * 99, "not a labeller")]:
        path.write_bytes(content)
        assert words in project.refused("status")
        assert path.read_bytes() == content

from contextlib import nullcontext

import pytest

from labeller.db import log
from labeller.db.batches import Batch
from labeller.workspace.maintenance.verifying import verify
from tests.commands.sample import everything_stored
from tests.safety.meddling import execute, findings, scribble, tamper

IN_THE_LOG = {
    "UPDATE texts SET body = replace(body, 'No rent', 'No bent')": "does not match its hash",
    "UPDATE texts SET layout = '[[],[]]'": "does not match its hash",
    "UPDATE texts SET body = CAST(x'ff' AS TEXT)": "file:",
    "DELETE FROM texts WHERE doc = 'b.txt'": "its text is missing",
    'UPDATE events SET body = replace(body, \'"quote":"Birch\', \'"quote":"Larch\')': "quotes: tenant",
    "UPDATE events SET field = 'start' WHERE field = 'rent'": "does not match its columns",
    "UPDATE events SET decider = 'bob'": "does not match its columns",
    "UPDATE events SET body = 'nonsense' WHERE seq = 1": "cannot be read",
    "UPDATE events SET body = json_set(body, '$.supersedes', json('[\"x\"]'))": "x, which is missing",
    "UPDATE events SET batch = 999 WHERE seq = 1": "points at a row of batches",
    "UPDATE marks SET doc = 'b.txt' WHERE doc = 'a.txt'": "does not match its columns",
    "DELETE FROM marks WHERE doc = 'a.txt'": "its marks are gone",
    "UPDATE predictions SET run = 'other'": "does not match its columns",
    "DELETE FROM records WHERE kind = 'run'": "whose record is missing",
    "DELETE FROM records WHERE kind = 'schema'": "schema.toml is missing",
    "UPDATE records SET body = replace(body, 'monthly', 'yearly') WHERE kind = 'guidelines'": "id or hash",
    "UPDATE records SET body = '{' WHERE kind = 'schema'": "cannot be read",
    "UPDATE release_rows SET body = replace(body, 'Birch', 'Larch')": "does not match its digest",
    "DELETE FROM release_rows WHERE doc = 'c.txt'": "release 1.0.0 does not match its hash",
    "UPDATE release_rows SET body = NULL WHERE doc = 'c.txt'": "no purge is recorded",
    "DELETE FROM records WHERE json_extract(body, '$.version') = '0.1.0'": "before 1.0.0 is missing",
    "DELETE FROM records WHERE json_extract(body, '$.version') = '1.0.0'": "whose record is missing",
}
IN_THE_GUARDS = {
    "DROP TRIGGER events_never_go": "events_never_go is missing",
    "DROP TRIGGER texts_never_change; CREATE TRIGGER texts_never_change BEFORE UPDATE ON texts "
    "BEGIN SELECT 1; END": "texts_never_change was altered",
    "CREATE TRIGGER lose BEFORE INSERT ON events BEGIN SELECT RAISE(IGNORE); END": "lose is not ours",
    "INSERT INTO purging VALUES ('a.txt')": "guards are lifted for a.txt",
    "DROP TABLE queued": "queued is missing",
}
IN_WHAT_IS_DERIVED = [
    "UPDATE documents SET settled = 0",
    "DELETE FROM documents WHERE id = 'a.txt'",
    "INSERT INTO documents SELECT 'z', type, file, scope, 0, 0, 0, '' FROM documents LIMIT 1",
    "DELETE FROM queued",
    "UPDATE tallies SET count = count + 1",
    "UPDATE document_tallies SET body = 'nonsense'",
    "UPDATE readings SET body = replace(body, 'Birch', 'Larch')",
    "UPDATE readings SET body = '['",
    "DELETE FROM text_signs",
    "INSERT INTO texts_fts (texts_fts) VALUES ('delete-all')",
    "INSERT INTO texts_fts (rowid, body) VALUES (99, 'stray')",
    "UPDATE texts_fts_data SET block = x'00000004' WHERE id > 10",
]


def test_a_sound_workspace_passes_and_is_not_written(project):
    (project.root / "schema.toml").write_text("half edited [")
    before = (project.root / "labeller.db").read_bytes()
    assert "3 documents, 5 decisions" in project("verify")
    assert project.json("verify", project.root)["checked"]["releases"] == 2
    assert (project.root / "labeller.db").read_bytes() == before


@pytest.mark.parametrize(("sql", "words"), [*IN_THE_LOG.items(), *IN_THE_GUARDS.items()])
def test_an_altered_log_is_found_and_never_repaired(project, sql, words):
    (tamper if sql in IN_THE_LOG else execute)(project, sql)
    before = (project.root / "labeller.db").read_bytes()
    assert any(words in finding for finding in findings(project))
    outcome = project.attempt("verify", "--repair")
    assert outcome.code == 1 and "restore a backup" in outcome.out
    assert (project.root / "labeller.db").read_bytes() == before


def test_a_lost_decision_shows_in_the_counts(project):
    tamper(project, "DELETE FROM events WHERE field = 'rent' AND doc = 'b.txt'")
    assert findings(project) == ["derived: its counts or queues are not what its decisions give"]


@pytest.mark.parametrize("sql", IN_WHAT_IS_DERIVED)
def test_derived_state_is_checked_and_rebuilt(project, sql):
    before, shown = everything_stored(project), (project.json("status"), project.json("search", "birch"))
    execute(project, sql)
    assert {finding.split(":")[0] for finding in findings(project)} in ({"derived"}, {"search"})
    assert "--repair" in project.attempt("verify").out
    assert findings(project, "--repair") == []
    after = everything_stored(project)
    assert all(after[table] == before[table] for table in [*log.COLUMNS, "batches", "local"])
    assert (project.json("status"), project.json("search", "birch")) == shown


def test_a_damaged_page_is_a_finding(project):
    scribble(project)
    assert findings(project)[0].startswith("file:")


@pytest.mark.parametrize("published", [False, True])
def test_what_a_crash_leaves_is_no_fault(project, published):
    with project.open() as ws:
        batch, info = Batch(ws.db, "import"), log.infos(ws.db, ["a.txt"])["a.txt"]
        text = log.frozen_text(ws.db, info.edition)
        batch.add(ws.mark(info, "excluded", "why"))
        info.id = "new.txt"
        batch.add(log.text_row(info.id, text), ws.mark(info, "type", "lease"))
        batch.publish() if published else batch.flush()
    report = project.json("verify")
    assert report["ok"] and bool(report["notes"]) == published


def test_others_can_write_at_every_step_and_cause_no_alarm(project, monkeypatch):
    tasks = []

    def meanwhile(task, done, total):
        tasks.append(task)
        project.by("bob")("label", "a", "rent", "--value", f"${len(tasks)}", "--reason", "again")
        (source := project.root.parent / f"new-{len(tasks)}.txt").write_text(f"1. Rent.\nWord{len(tasks)}.")
        project("add", source)

    def busy(progress, task):
        """The real one reports only a slow step, and from another thread."""
        progress(task, 0, 0)
        return nullcontext()

    monkeypatch.setattr("labeller.workspace.maintenance.verifying.busy", busy)
    monkeypatch.setattr("labeller.workspace.base.busy", busy)
    found = verify(project.root / "labeller.db", meanwhile)
    assert found.ok and found.checked["events"] == 5 + 1 * (found.checked["documents"] - 3)
    assert len(set(tasks)) == 6
    assert findings(project) == []

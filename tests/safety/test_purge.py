import io
import subprocess

import pytest

from labeller.cli import safety
from labeller.core.exact_json import loads
from labeller.core.records import Purge
from labeller.db import connection, log
from labeller.db.batches import Batch
from labeller.formats import EXPORT_FORMATS
from labeller.workspace.review.reviews import FullReview, Position
from tests.commands.sample import everything_stored, files_in
from tests.driving import Project
from tests.safety.meddling import execute, exported, files_with, findings, tamper

# The search index stores a word without the letters that it shares with the word before.
SECRETS = ("uixotrel", "andersnoot")


def purge(project, *options, doc="c"):
    return project.json("purge", doc, "--reason", "Withdrawn.", "--yes", *options)


def rows_of(project, version):
    lines = (exported(project, version) / "gold" / "gold.jsonl").read_bytes().splitlines()
    return {row["id"]: row for row in map(loads, lines)}


def with_repository(project, name="team.git"):
    remote = project.root.parent / name
    subprocess.run(["git", "init", "--quiet", "--bare", remote], check=True)
    project("sync", remote)
    return remote


def test_no_byte_of_it_is_left_in_any_file(project):
    with_repository(project)
    project("label", "c", "start", "--flag", "--reason", "Vandersnoot would know.")
    # Some builds of SQLite leave deleted rows in free pages.
    execute(project, "PRAGMA secure_delete = 0; CREATE TABLE t AS SELECT body FROM texts; DROP TABLE t")
    with project.open() as ws:  # It stays open, so the WAL is not removed.
        FullReview(ws).remember(Position("c.txt", "tenant", "Quixotrel, half typed"))
        info, abandoned = log.infos(ws.db, ["c.txt"])["c.txt"], Batch(ws.db, "import")
        abandoned.add(log.text_row("copy of c", log.frozen_text(ws.db, info.edition)))
        abandoned.flush()
        assert sorted(files_with(project.root, *SECRETS)) == ["labeller.db", "labeller.db-wal"]
        told = purge(project)
        assert files_with(project.root, *SECRETS) == []
        assert not list(project.root.glob(".sync-*"))
        [record] = log.records(ws.db, Purge)
    assert (record.annotator, record.body.doc, record.body.reason) == ("ann", "c.txt", "Withdrawn.")
    assert told["removed"] == {"texts": 1, "marks": 4, "events": 2, "predictions": 1}
    assert (told["releases"], told["changelogs"]) == (["1.0.0"], ["1.0.0"])
    assert told["repository"].endswith("team.git")
    assert findings(project) == []


def test_it_needs_a_deliberate_yes(project, monkeypatch):
    before = everything_stored(project)
    assert "--yes" in project.refused("purge", "c", "--reason", "x")
    assert "--reason" in project.refused("purge", "c", "--reason", " ", "--yes")
    assert "no document" in project.refused("purge", "c", "nothing", "--reason", "x", "--yes")
    assert "Would purge c.txt" in project("purge", "c", "--reason", "x", "--dry-run")
    monkeypatch.setattr(safety, "on_a_terminal", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\npurge\n"))
    assert "not confirmed" in project.refused("purge", "c", "--reason", "x")
    assert everything_stored(project) == before
    assert "Purged c.txt" in project("purge", "c", "--reason", "x")


def test_the_statement_names_what_it_cannot_reach(project, tmp_path):
    project("backup", tmp_path / "monday.db")
    (project.root / "notes.txt").write_text("mine")
    told = project("-q", "purge", "c", "--reason", "x", "--yes")
    assert all(
        words in told for words in ("Releases 1.0.0", "changelog", "Exports", "monday.db", "notes.txt")
    )


def test_releases_keep_the_values_and_lose_the_quotes(project):
    untouched, before = files_in(exported(project, "0.1.0")), rows_of(project, "1.0.0")
    released = loads((exported(project, "1.0.0") / "manifest.json").read_bytes())["hash"]
    purge(project)
    after = rows_of(project, "1.0.0")
    assert after["c.txt"]["labels"]["tenant"]["value"] == "Cobalt Mill Inc"
    assert (after["a.txt"], after["b.txt"]) == (before["a.txt"], before["b.txt"])
    assert files_in(exported(project, "0.1.0")) == untouched
    for format in EXPORT_FORMATS:
        out = exported(project, "1.0.0", format)
        assert files_with(out, *SECRETS) == []
        assert loads((out / "manifest.json").read_bytes())["hash"] != released
        assert released in (out / "DATACARD.md").read_text()
    tamper(project, "UPDATE remnants SET body = replace(body, 'Cobalt', 'Copper')")
    assert "not as its purge left them" in findings(project)[0]


@pytest.mark.parametrize("in_two_steps", [False, True])
def test_the_values_can_go_from_releases_too(project, in_two_steps):
    untouched = files_in(exported(project, "0.1.0"))
    if in_two_steps:
        purge(project)
    purge(project, "--from-releases")
    assert list(rows_of(project, "1.0.0")) == ["a.txt", "b.txt"]
    assert files_in(exported(project, "0.1.0")) == untouched
    holding = [table for table, rows in everything_stored(project).items() if "Cobalt" in str(rows)]
    assert holding == ["records"]  # The frozen changelog, as the statement says.
    assert findings(project) == []


@pytest.mark.parametrize("options", [(), ("--from-releases",)])
def test_every_later_command_copes(project, tmp_path, options):
    project("spot-check", "--seed", "1")
    bob = project.by("bob")
    bob("label", "c", "rent", "--value", "$71")
    project("blind", "start", "--after", "0s", "--docs", "3")
    for doc in "ac":
        project("label", doc, "tenant", "--value", "Somebody", "--blind")
    purge(project, *options)
    project("blind", "status")
    assert "c.txt" not in project("blind", "reveal")
    project("blind", "finish")
    assert "no decision" in bob.refused("undo")
    assert "no document" in project.refused("show", "c")
    for line in (
        *("status", "log", "search mill", "agreement", "anchoring", "audit", "guidelines", "spot-check"),
        *("spot-check --new", "diff 1.0.0", "diff 0.1.0 1.0.0", "score first", "brief first --release 1.0.0"),
    ):
        assert "Cobalt" not in project(*line.split()), line
    project("changelog", "--rules", "snout")
    # Its predictions are gone, and must not count as misses.
    scored = project.attempt("score", "first", "--release", "1.0.0", "--json")
    assert "Purged since release 1.0.0: c.txt" in scored.err
    assert loads(scored.out)["runs"] == project.json("score", "first")["runs"]
    project(
        "gate", exported(project, "1.0.0"), tmp_path / "run.jsonl", "--pin", "--baseline", tmp_path / "b.json"
    )
    project("release", "1.1.0")
    entry = project("changelog").split("## 1.0.0")[0]
    assert "Purged" in entry and "c.txt" in entry and "Cobalt" not in entry
    assert list(rows_of(project, "1.1.0")) == ["a.txt", "b.txt"]
    assert findings(project) == []


def test_it_can_be_added_again_and_purged_again(project, tmp_path):
    (tmp_path / "d.txt").write_text("1. Rent.\nNone, says Vandersnoot.")
    project("add", tmp_path / "d.txt")
    project("release", "1.1.0")
    purge(project, "--from-releases", doc="d")
    assert "had been purged" in project.attempt("add", tmp_path / "d.txt").err
    assert "added or imported again: d.txt" in project.json("verify")["notes"][0]
    project("release", "1.2.0")  # Its row is the very one that was emptied.
    assert "d.txt" in rows_of(project, "1.2.0") and "d.txt" not in rows_of(project, "1.1.0")
    project("purge", "a", "b", "c", "d", "--reason", "All of them.", "--yes")
    assert files_with(project.root, *SECRETS) == []
    assert findings(project) == []
    project("status")


def test_a_purge_that_a_reader_holds_up_says_so_and_can_be_finished(project, monkeypatch):
    monkeypatch.setattr(connection, "_READ_PATIENCE_MS", 20)
    with project.open() as ws, ws.db.reading():
        log.infos(ws.db, ["c.txt"])
        assert "not yet off the disk" in project.refused("purge", "c", "--reason", "x", "--yes")
    assert findings(project)[0].startswith("purge:")
    purge(project)
    assert (files_with(project.root, *SECRETS), findings(project)) == ([], [])


def test_syncs_neither_bring_it_back_nor_spread_what_is_left(project, tmp_path):
    bob, cat = Project(tmp_path / "bob", "bob"), Project(tmp_path / "cat", "cat")
    bob("join", with_repository(project), bob.root)
    purge(project)
    bob("label", "c", "rent", "--value", "$71")
    bob("release", "1.1.0")
    bob("sync")
    project("sync")
    assert "uixotrel" not in str(everything_stored(project)).lower()
    assert list(rows_of(project, "1.1.0")) == ["a.txt", "b.txt"]
    cat("join", with_repository(project, "clean.git"), cat.root)
    assert list(rows_of(cat, "1.0.0")) == ["a.txt", "b.txt"]
    assert findings(project) == findings(bob) == findings(cat) == []

import json
import lzma
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from labeller.core.errors import LabellerError
from labeller.db import opening
from labeller.workspace.teams import bundles
from tests.commands.sample import edit, everything_stored
from tests.driving import Project
from tests.fixtures.make_workspace import FOLDER, observed, unpacked
from tests.safety.meddling import exported, findings

FORMATS = range(1, len(opening.migration_files()) + 1)
RELEASED = [format for format in FORMATS if (FOLDER / f"format-{format}.db.xz").exists()]
RECORDS = "blind blind-closed blind-revealed guidelines purge release renumbering run schema score spot-check"


@pytest.mark.parametrize("format", RELEASED)
def test_a_workspace_of_every_format_opens_whole(tmp_path, format):
    project = unpacked(FOLDER / f"format-{format}.db.xz", tmp_path / "ws")
    now, then = observed(project, tmp_path), json.loads((FOLDER / f"format-{format}.json").read_text())
    # An export format that was added since has nothing recorded.
    assert now | {"exports": {name: now["exports"].get(name) for name in then["exports"]}} == then
    assert findings(project) == []
    for line in ("status", "log", "agreement", "audit", "score first", "changelog", "search tenant"):
        assert project(*line.split())
    project("label", "b", "start", "--absent", "--reason", "It has no date.")
    project("release", "--withhold")


def test_every_format_before_the_newest_has_a_fixture():
    assert set(FORMATS[:-1]) <= set(RELEASED)


def test_the_first_fixture_has_every_kind_of_row(tmp_path):
    stored = everything_stored(unpacked(FOLDER / "format-1.db.xz", tmp_path / "ws"))
    assert {table for table, rows in stored.items() if not rows} == {"purging", "unsettled"}
    assert sorted({row[3] for row in stored["records"]}) == RECORDS.split()
    assert {row[5] for row in stored["events"]} == {"label", "flag", "undo"}
    assert b"/tmp" not in lzma.decompress((FOLDER / "format-1.db.xz").read_bytes())


def second_migration(folder, monkeypatch, sql):
    (file := folder / "999_next.sql").write_text(sql)
    files = [*opening.migration_files(), file]
    monkeypatch.setattr(opening, "migration_files", lambda: files)
    return file


def format_of(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_a_migration_takes_a_backup_first(project, tmp_path, monkeypatch):
    before, old = everything_stored(project), FORMATS[-1]
    with monkeypatch.context() as patch:
        second_migration(tmp_path, patch, "CREATE TABLE later (x); INSERT INTO later VALUES (1);")
        assert findings(project) == [] and format_of(project.root / "labeller.db") == old
        project("status")
        assert everything_stored(project)["later"] == [(1,)] and findings(project) == []
    assert "newer labeller" in project.refused("status")
    (tmp_path / "back").mkdir()
    (project.root / f"labeller.format-{old}.backup.db").rename(tmp_path / "back" / "labeller.db")
    assert everything_stored(Project(tmp_path / "back")) == before


def test_a_failing_migration_leaves_the_old_database(project, tmp_path, monkeypatch):
    before = everything_stored(project)
    with monkeypatch.context() as patch:
        second_migration(tmp_path, patch, "CREATE TABLE later (x); DELETE FROM queued; DELETE FROM events;")
        assert "left as it was" in project.refused("status")
    assert everything_stored(project) == before
    assert format_of(project.root / "labeller.db") == FORMATS[-1] and findings(project) == []


def test_no_backup_means_no_migration(project, tmp_path, monkeypatch):
    second_migration(tmp_path, monkeypatch, "CREATE TABLE later (x);")
    (project.root / f"labeller.format-{FORMATS[-1]}.backup.db").mkdir()
    project.refused("status")
    assert format_of(project.root / "labeller.db") == FORMATS[-1]


OPENER = """
import sys
from pathlib import Path
from labeller.db import opening
files = [*opening.migration_files(), Path(sys.argv[1])]
opening.migration_files = lambda: files
print(flush=True)
sys.stdin.read()
print(opening.connect(Path(sys.argv[2])).one("SELECT count(*) FROM later"))
"""


def test_many_openers_migrate_once(project, tmp_path):
    (file := tmp_path / "999_next.sql").write_text("CREATE TABLE later (x); INSERT INTO later VALUES (1);")
    command = [sys.executable, "-c", OPENER, file, project.root / "labeller.db"]
    openers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(5)]
    for opener in openers:
        opener.stdout.readline()
    for opener in openers:
        opener.stdin.close()
    for opener in openers:
        with opener:
            assert opener.stdout.read().split() == [b"1"]
    [backup] = project.root.glob("*.backup.db")
    assert format_of(backup) == FORMATS[-1]


def raise_version(path: Path, key):
    data = json.loads(path.read_text())
    assert data[key] == 1
    path.write_text(json.dumps(data | {key: 2}))


def test_a_newer_manifest_is_refused(project, tmp_path):
    out = exported(project, "1.0.0")
    raise_version(out / "manifest.json", "labeller_export")
    assert "newer labeller" in project.refused("verify", out)
    assert "newer labeller" in project.refused("import", "gold", out)
    assert "newer labeller" in project.refused("init", tmp_path / "new", "--from", out)
    assert "newer labeller" in project.refused("gate", out, tmp_path / "run.jsonl", "--floor", "f1=0.1")
    assert "newer labeller" in project.refused("export", "--format", "native", "--out", out)


def test_a_newer_baseline_is_refused(project, tmp_path):
    gate = "gate", exported(project, "1.0.0"), tmp_path / "run.jsonl", "--baseline", tmp_path / "base.json"
    project(*gate, "--pin")
    raise_version(tmp_path / "base.json", "labeller_baseline")
    assert "newer labeller" in project.refused(*gate)


def test_a_newer_bundle_is_refused():
    content = b'{"format":%d}\n' % (bundles.FORMAT + 1)
    with pytest.raises(LabellerError, match="newer labeller"):
        bundles.unpack(bundles.path_of(content), content)


def test_a_newer_schema_is_refused(project):
    edit(project, "schema.toml", "format = 1", "format = 2")
    assert "format 2" in project.refused("status")


def test_a_brief_says_its_version(project):
    assert project.json("brief", "first")["labeller_brief"] == 1

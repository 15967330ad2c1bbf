"""A workspace of the first released format, as its user meets it after an upgrade."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

import labeller
from benchmarks import killing
from labeller.db import derived, opening
from labeller.db.connection import Connection
from tests.commands.sample import everything_stored, files_in
from tests.fixtures.make_workspace import FOLDER, unpacked
from tests.safety.meddling import execute, files_with, findings, tamper
from tests.trials.test_read_only import attempt, contents, lock

BACKUP = "labeller.format-1.backup.db"
needs_permissions = pytest.mark.skipif(sys.platform != "linux", reason="root gives up its rights on Linux")


@pytest.fixture
def old(tmp_path):
    """Its stored counts are consistent and wrong, as those made under another gold rule are."""
    project = unpacked(FOLDER / "format-1.db.xz", tmp_path / "ws")
    execute(project, "UPDATE document_tallies SET body = '{}'; DELETE FROM tallies; DELETE FROM queued")
    yield project
    project.root.chmod(0o755)


@pytest.fixture
def right(tmp_path):
    with unpacked(FOLDER / "format-1.db.xz", tmp_path / "right").open() as ws:
        assert derived.tallies(ws.db)
        return derived.tallies(ws.db)


def stored_tallies(project):
    return {key: count for key, count in everything_stored(project)["tallies"] if count}


@pytest.mark.parametrize("command", ["status", "show a", "log", "search tenant"])
def test_the_first_command_counts_again(old, right, command):
    old(*command.split())
    assert stored_tallies(old) == right
    assert findings(old) == []


def test_so_does_the_python_api(old, right):
    with labeller.open_workspace(old.root, annotator="ann"):
        assert stored_tallies(old) == right


def test_counting_that_was_cut_short_is_finished_by_the_next_command(old, right):
    opening.connect(old.root / "labeller.db").close()
    assert stored_tallies(old) == {}
    old("show", "a")
    assert stored_tallies(old) == right


@pytest.mark.parametrize("mode", ["delete", "wal"])
@pytest.mark.trial
def test_first_openers_at_once_all_see_the_same(old, right, mode):
    execute(old, f"PRAGMA journal_mode = {mode}")
    command = [sys.executable, "-m", "labeller", "-q", "-w", old.root, "--as", "ann", "status", "--json"]
    openers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    assert {opener.communicate()[0] for opener in openers} == {old("status", "--json")}
    assert stored_tallies(old) == right


@pytest.mark.parametrize("step", ["copy_to", "_apply", "save"])
def test_a_kill_after_any_step_loses_nothing(old, right, step):
    owner = {"copy_to": Connection, "_apply": opening, "save": derived}[step]
    real, before = getattr(owner, step), everything_stored(old)

    def dying(*arguments):
        real(*arguments)
        os.kill(os.getpid(), signal.SIGKILL)

    assert killing.finish(killing.start(["-w", old.root, "status"], lambda: setattr(owner, step, dying))) < 0
    old("show", "a")
    assert (everything_stored(old)["events"], stored_tallies(old)) == (before["events"], right)
    with closing(sqlite3.connect(old.root / BACKUP)) as db:
        assert db.execute("PRAGMA user_version").fetchall() == [(1,)]


@pytest.mark.usefixtures("progress_at_once")
def test_the_backup_shows_itself_and_is_as_private_as_the_workspace(old, monkeypatch):
    real, shown = Connection.copy_to, threading.Event()
    monkeypatch.setattr(Connection, "copy_to", lambda *given: shown.wait(60) and real(*given))
    monkeypatch.setattr("labeller.cli.printing.warn", lambda line: "Backing up" in line and shown.set())
    (old.root / "labeller.db").chmod(0o600)
    old("status")
    assert shown.is_set() and (old.root / BACKUP).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("mode", ["delete", "wal"])
def test_verify_leaves_an_older_workspace_or_backup_as_it_is(old, tmp_path, mode):
    execute(old, f"PRAGMA journal_mode = {mode}")
    backup = shutil.copy(old.root / "labeller.db", tmp_path / "monday.db")
    before = files_in(tmp_path)
    assert findings(old) == findings(old, backup) == []
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("harm", "check"),
    [("UPDATE texts SET body = body || '!'", "rows"), ("DROP TABLE unsettled", "structure")],
)
def test_verify_finds_what_is_wrong_with_one(old, harm, check):
    tamper(old, harm)
    assert findings(old)[0].startswith(check)


def test_verify_finds_a_damaged_page_in_one(old):
    with closing(sqlite3.connect(old.root / "labeller.db")) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'marks_doc'")
    with (old.root / "labeller.db").open("r+b") as file:
        file.seek((page - 1) * 1024)
        file.write(b"\xa5" * 1024)
    assert findings(old)[0].startswith("file")


@needs_permissions
@pytest.mark.parametrize("mode", ["delete", "wal"])
def test_a_read_only_one_is_read_with_right_counts_and_takes_no_decision(old, tmp_path, mode):
    expected = unpacked(FOLDER / "format-1.db.xz", tmp_path / "right")("status", "--json")
    execute(old, f"PRAGMA journal_mode = {mode}")
    before = lock(old)
    assert attempt(old, "status --json") == (0, expected.replace("/right", "/ws"))
    for command in (
        "show a",
        "search tenant",
        "verify",
        "backup OUT/b.db",
        "export --format csv --out OUT/e",
    ):
        code, said = attempt(old, command)
        assert code == 0, (command, said)
    code, said = attempt(old, "label b start --absent --reason none")
    assert (code, "read-only" in said) == (2, True), said
    assert contents(old) == before


def test_a_backup_replaces_an_older_one(old, tmp_path):
    backup = shutil.copy(old.root / "labeller.db", tmp_path / "monday.db")
    old("backup", backup, "--replace")
    with closing(sqlite3.connect(backup)) as db:
        assert db.execute("PRAGMA user_version").fetchall() == [(len(opening.migration_files()),)]
    assert findings(old, backup) == []


def test_a_purge_names_the_backup_that_still_has_the_text(old):
    said = old("purge", "b", "--reason", "asked", "--yes")
    assert files_with(old.root, "No rent is due") == [BACKUP]
    assert any("backups" in line and BACKUP in line for line in said.splitlines())

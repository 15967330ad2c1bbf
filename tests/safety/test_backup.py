import shutil
import sqlite3
from contextlib import closing

import pytest
import typer.main

from labeller.cli import with_commands
from tests.commands.sample import cell, edit, files_in
from tests.driving import Project
from tests.safety.meddling import execute, exported, findings, scribble


def restored(backup, root):
    root.mkdir()
    shutil.copy(backup, root / "labeller.db")
    return Project(root)


def test_a_restored_backup_is_the_workspace_with_its_latest_decision(project, tmp_path):
    with project.open():  # Keeps the decision in the WAL.
        project("label", "a", "furnished", "--value", "yes")
        project("backup", tmp_path / "backup.db")
    before = (tmp_path / "backup.db").read_bytes()
    assert project.json("verify", tmp_path / "backup.db")["ok"]
    assert (tmp_path / "backup.db").read_bytes() == before
    copy = restored(tmp_path / "backup.db", tmp_path / "restored")
    assert (copy.json("log"), cell(copy, "furnished")) == (project.json("log"), ("gold", True))
    for name in ("schema.toml", "guidelines.md"):
        assert (copy.root / name).read_bytes() == (project.root / name).read_bytes()
    original = files_in(exported(project, "1.0.0"))
    assert files_in(exported(copy, "1.0.0")) == original
    copy("label", "b", "furnished", "--absent")
    assert findings(copy) == []


def test_a_backup_neither_waits_for_a_writer_nor_sees_half_a_write(project, tmp_path):
    with closing(sqlite3.connect(project.root / "labeller.db")) as writer:
        writer.execute("DELETE FROM documents")
        project("backup", tmp_path / "backup.db")
    assert project.json("verify", tmp_path / "backup.db")["ok"]


def test_nothing_is_overwritten_by_accident(project, tmp_path):
    project("backup", tmp_path / "backup.db")
    other = restored(tmp_path / "backup.db", tmp_path / "other")
    (tmp_path / "link.db").symlink_to(project.root / "labeller.db")
    (tmp_path / "old.db-wal").write_text("stale")
    before = files_in(tmp_path)
    assert "--replace" in project.refused("backup", tmp_path / "backup.db")
    own = [project.root / name for name in ("labeller.db", "labeller.db-wal", "schema.toml")]
    others = [tmp_path / name for name in ("a.txt", "link.db", "old.db", "other", "no/such.db")]
    for target in [*own, *others, other.root / "labeller.db"]:
        assert project.refused("backup", target, "--replace").count("\n") == 1
    assert files_in(tmp_path) == before
    project("label", "a", "furnished", "--absent")
    project("backup", tmp_path / "backup.db", "--replace")
    assert project.json("verify", tmp_path / "backup.db")["checked"]["events"] == 6


def test_a_half_edited_schema_does_not_stop_a_backup(project, tmp_path):
    edit(project, "schema.toml", "[types", "[[[types")
    outcome = project.attempt("backup", tmp_path / "backup.db")
    assert outcome.code == 0 and "the stored schema.toml" in outcome.err


def cut(project, keep):
    path = project.root / "labeller.db"
    path.write_bytes(path.read_bytes()[:keep])


def foreign(project):
    (project.root / "labeller.db").unlink()
    execute(project, "PRAGMA journal_mode = WAL; CREATE TABLE other (x)")


def newer_with_a_wal(project):
    """As a newer labeller leaves it when it is killed."""
    path = project.root / "labeller.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
        left = {file: file.read_bytes() for file in (path, path.with_name("labeller.db-wal"))}
    for file, content in left.items():
        file.write_bytes(content)


HARMS = {
    "empty": (lambda project: cut(project, 0), "empty"),
    "header only": (lambda project: cut(project, 100), "damaged"),
    "pages cut off": (lambda project: cut(project, -8192), "damaged"),
    "bytes cut off": (lambda project: cut(project, -10), "damaged"),
    "a page overwritten": (scribble, "damaged"),
    "text": (lambda project: (project.root / "labeller.db").write_text("words " * 999), "not a labeller"),
    "foreign": (foreign, "not a labeller"),
    "newer": (lambda project: execute(project, "PRAGMA user_version = 99"), "newer labeller"),
    "newer, with a WAL": (newer_with_a_wal, "newer labeller"),
}


def command_lines(folder):
    return {
        "add": [folder / "a.txt"],
        "assign": ["bob"],
        "backup": [folder / "backup.db"],
        "blind": ["start"],
        "brief": ["first"],
        "compare": ["first", "second"],
        "diff": ["1.0.0"],
        "export": ["--format", "native", "--out", folder / "out"],
        "import": ["predictions", folder / "run.jsonl", "--name", "second"],
        "label": ["a", "start", "--absent"],
        "mark": ["a", "--tag", "x"],
        "predict": ["--name", "third", "--function", "json:loads"],
        "purge": ["a", "--reason", "x", "--yes"],
        "reply": ["a", "rent", "Why?", "--to", "bob"],
        "training": ["start"],
        "score": ["first"],
        "search": ["rent"],
        "show": ["a"],
        "demo": [folder / "ws"],
    }


@pytest.mark.parametrize("harm", HARMS)
def test_every_command_refuses_a_bad_file_and_leaves_it_alone(project, tmp_path, harm):
    do, words = HARMS[harm]
    do(project)

    def files():
        return {name: content for name, content in files_in(tmp_path).items() if not name.endswith("-shm")}

    before, arguments = files(), command_lines(tmp_path)
    # These open no workspace. `verify` reports a damaged page as a finding.
    others = {"init", "join", "gate"}
    if do is scribble:
        others.add("verify")
    for name in typer.main.get_command(with_commands()).commands.keys() - others:
        message = project.refused(name, *arguments.get(name, ()))
        assert words in message and "labeller.db" in message and message.count("\n") == 1, name
    assert "already" in project.refused("init", project.root, "--pack", "lease")
    assert files() == before

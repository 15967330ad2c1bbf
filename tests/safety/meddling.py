"""Changing a workspace's file behind labeller's back."""

import sqlite3
from contextlib import closing

from labeller.core.exact_json import loads


def execute(project, sql):
    with closing(sqlite3.connect(project.root / "labeller.db")) as db:
        db.executescript(sql)


def tamper(project, sql):
    """With the guards taken off, and put back as they were."""
    with closing(sqlite3.connect(project.root / "labeller.db")) as db:
        guards = db.execute("SELECT name, sql FROM sqlite_master WHERE sql LIKE '%RAISE(ABORT%'").fetchall()
    off, on = "".join(f"DROP TRIGGER {name};" for name, _ in guards), ";".join(made for _, made in guards)
    execute(project, f"{off} {sql}; {on}")


def scribble(project, table="predictions"):
    """Over the first page of a table."""
    path = project.root / "labeller.db"
    with closing(sqlite3.connect(path)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xa5" * 4096)


def findings(project, *options):
    outcome = project.attempt("verify", "--json", *options)
    report = loads(outcome.out)
    assert outcome.code == (0 if report["ok"] else 1)
    return [f"{each['check']}: {each['problem']}" for each in report["findings"]]


def files_with(folder, *words):
    return [
        path.name
        for path in folder.rglob("*")
        if path.is_file() and any(word.lower().encode() in path.read_bytes().lower() for word in words)
    ]


def exported(project, version, format="native"):
    out = project.root.parent / f"export-{version}-{format}"
    project("export", "--format", format, "--out", out, "--release", version)
    project("verify", out)
    return out

"""The writing commands that the soak kills, each with the folder that it starts from."""

import json
import shutil
import sqlite3
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.soak_material import EXTRACTOR, PART_FIELDS, schedule, write_draft
from benchmarks.synthetic import leases, write_corpus
from labeller.db import opening
from labeller.resources import resource
from labeller.workspace.new_rules import add_rule
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.reviews import FullReview
from tests.driving import Project, new_project

Work = list[object] | Callable[[], None]
"""A command's arguments, or a write that only the screen makes."""
DOCUMENTS = 12
_FIRST = "lease-000000.txt"
_MIGRATION = """
CREATE TABLE copied AS SELECT * FROM events;
CREATE INDEX copied_doc ON copied (doc, body);
CREATE TABLE copied_texts AS SELECT * FROM texts;
"""
_ROWS = {
    "texts": "id",
    "marks": "doc, iif(json_extract(body, '$.key') GLOB 'reply:*', 'reply', json_extract(body, '$.key'))",
    "events": "doc, field, kind, json_extract(body, '$.value'), json_array_length(body, '$.also')",
    "predictions": "id, body",
    "records": "kind, json_extract(body, '$.hash')",
    "release_rows": "doc, body IS NULL",
    "originals": "hash, part, length(bytes)",
    "attachments": "doc, hash, length(boxes)",
}


class Setting:
    """Each job's method makes the folder ready, and returns its work."""

    def __init__(self, folder: Path, patches: ExitStack) -> None:
        self.folder, self.root, self.remote = folder, folder / "ws", folder / "team.git"
        self.sources = folder.with_name("sources")
        shutil.rmtree(self.sources, ignore_errors=True)
        self.corpus = write_corpus(self.sources, DOCUMENTS, quoted=True)
        self._patches = patches

    def _with_documents(self) -> Project:
        project = new_project(self.root)
        project("add", self.corpus.documents)
        project("label", _FIRST, "rent_frequency", "--value", "monthly")
        return project

    def _with_gold(self) -> Project:
        project = self._with_documents()
        project("import", "predictions", self.corpus.predictions)
        project("import", "gold", self.corpus.gold)
        return project

    def _changed_since_a_release(self) -> Project:
        project = self._with_gold()
        project("release")
        project("export", "--format", "native", "--out", self.folder / "export")
        project("label", _FIRST, "base_rent_amount", "--value", "1", "--reason", "amended")
        return project

    def _shared(self) -> Project:
        subprocess.run(["git", "init", "--quiet", "--bare", "--template=", self.remote], check=True)
        project = self._with_documents()
        project("sync", self.remote)
        return project

    def _with_parts(self) -> Project:
        project = self._with_documents()
        with (self.root / "schema.toml").open("a") as file:
            file.write(PART_FIELDS)
        project("label", _FIRST, "parties.landlord", "--value", "Alder Holdings")
        return project

    def _files(self) -> list[Path]:
        return [path for path in resource("demo").glob("contracts/*") if path.suffix in (".pdf", ".docx")]

    def init(self) -> list[object]:
        return ["init", self.root, "--pack", "lease"]

    def add(self) -> list[object]:
        new_project(self.root)
        return ["add", self.corpus.documents]

    def predictions(self) -> list[object]:
        self._with_documents()
        return ["import", "predictions", self.corpus.predictions]

    def gold(self) -> list[object]:
        self._with_documents()
        return ["import", "gold", self.corpus.gold]

    def clauses(self) -> list[object]:
        new_project(self.root)
        rows = [
            {"doc": each.id, "clause_path": "1", "char_start": 0, "char_end": len(each.text)}
            | {"text": each.text}
            for each in leases(DOCUMENTS)
        ]
        (path := self.sources / "clauses.json").write_text(json.dumps(rows))
        return ["import", "clauses", path]

    def checklist(self) -> list[object]:
        self._with_gold()
        (path := self.sources / "rules.json").write_text('{"rules": [{"id": "NO-CAP", "severity": "red"}]}')
        return ["import", "checklist", path]

    def label(self) -> list[object]:
        self._with_documents()
        return ["label", _FIRST, "tenant_name", "--value", "Gorse Optics"]

    def schema(self) -> list[object]:
        self._with_gold()
        with (self.root / "schema.toml").open("a") as file:
            file.write('\n[types.lease.fields.deposit]\ntype = "money"\n')
        return ["status"]

    def release(self) -> list[object]:
        self._changed_since_a_release()
        return ["release"]

    def export(self) -> list[object]:
        self._changed_since_a_release()("release")
        return ["export", "--format", "leaselens", "--out", self.folder / "export"]

    def sync(self) -> list[object]:
        project, other = self._shared(), Project(self.sources / "bob", "bob")
        other("join", self.remote, other.root)
        other("import", "gold", self.corpus.gold)
        other("sync")
        project("import", "predictions", self.corpus.predictions)
        return ["sync"]

    def join(self) -> list[object]:
        project = self._shared()
        project("import", "gold", self.corpus.gold)
        project("sync")
        shutil.rmtree(self.root)
        return ["join", self.remote, self.root]

    def migration(self) -> list[object]:
        self._with_gold()
        (path := self.sources / "999_next.sql").write_text(_MIGRATION)
        files = [*opening.migration_files(), path]
        self._patches.enter_context(patch.object(opening, "migration_files", lambda: files))
        return ["status"]

    def backup(self) -> list[object]:
        self._with_gold()
        return ["backup", self.folder / "backup.db"]

    def purge(self) -> list[object]:
        self._changed_since_a_release()
        return ["purge", _FIRST, "--reason", "asked to", "--yes"]

    def originals(self) -> list[object]:
        new_project(self.root)
        # So that a small file has many parts, as a large one does.
        self._patches.enter_context(patch("labeller.db.originals.PART_BYTES", 4000))
        return ["add", *self._files()]

    def sync_originals(self) -> list[object]:
        project = self._shared()
        project("add", *self._files())
        project("sync")
        return ["sync", "--originals"]

    def family(self) -> list[object]:
        self._with_gold()
        return ["mark", "lease-000001.txt", "lease-000002.txt", "--amends", _FIRST]

    def key(self) -> list[object]:
        self._with_parts()
        return ["label", _FIRST, "parties.tenant", "--value", "Gorse Optics"]

    def draft(self) -> Work:
        project = self._with_parts()

        def draft(rows: int = 200) -> None:
            with project.open() as ws:
                write_draft(FullReview(ws), _FIRST, schedule(rows))

        draft(3)
        return draft

    def rows(self) -> Work:
        """The label and the end of its draft must come together."""
        self.draft()()

        def save() -> None:
            with Project(self.root).open() as ws:
                review = FullReview(ws)
                review.save(review.view(_FIRST), Decision("schedule", value=schedule(200)))

        return save

    def also(self) -> list[object]:
        self._with_gold()
        return ["label", _FIRST, "tenant_name", "--also", "The Tenant", "--reason", "its short name"]

    def sample(self) -> list[object]:
        self._with_gold()
        return ["sample", "--cells", 40, "--seed", 1]

    def predict(self) -> list[object]:
        self._with_documents()
        (path := self.sources / "extract.py").write_text(EXTRACTOR)
        return ["predict", "--name", "own", "--function", f"{path}:extract", "--yes"]

    def reply(self) -> list[object]:
        self._with_documents().by("bob")("label", _FIRST, "tenant_name", "--flag", "--reason", "Which?")
        return ["reply", _FIRST, "tenant_name", "The second."]

    def training(self) -> list[object]:
        self._with_gold()
        return ["training", "start", "--for", "lee", "--seed", 1]

    def answer(self) -> list[object]:
        project = self._with_documents()
        project.by("bob")("import", "gold", self.corpus.gold)
        project("training", "start", "--doc", "lease-000001.txt")
        return ["label", "lease-000001.txt", "rent_frequency", "--value", "monthly", "--training"]

    def rule(self) -> Work:
        project = self._with_gold()

        def add() -> None:
            with project.open() as ws:
                add_rule(ws, ws.schema.type("lease").fields["tenant_name"], "Trade names\nLeave them out.")

        return add

    def public(self) -> list[object]:
        self._changed_since_a_release()("release")
        return ["export", "--format", "native", "--public", "--out", self.folder / "export"]


JOBS: dict[str, Callable[[Setting], Work]] = {
    name: job for name, job in vars(Setting).items() if not name.startswith("_")
}


@contextmanager
def prepared(name: str, folder: Path) -> Iterator[Work]:
    folder.mkdir()
    with ExitStack() as patches:
        arguments = JOBS[name](Setting(folder, patches))
        # So that a dozen documents take many transactions, as a large import does.
        patches.enter_context(patch("labeller.db.batches._ROWS_AT_ONCE", 5))
        yield arguments if callable(arguments) else ["-w", folder / "ws", *arguments]


def state_of(folder: Path) -> dict[str, Any]:
    """All that a command leaves, less the ids and times that differ from one run to the next."""
    export = [path for path in (folder / "export").rglob("*") if path.is_file()]
    return {
        "workspace": _published(folder / "ws/labeller.db"),
        "text on the disk": any(
            b"LEASE NO. 0\n" in path.read_bytes() for path in folder.glob("ws/labeller.db*")
        ),
        "backup": _published(folder / "backup.db"),
        "backup before migrating": [*map(_published, folder.glob("ws/*.backup.db"))],
        "export": {path.relative_to(folder): path.read_bytes() for path in export},
        "repository": _rows_in(folder / "team.git"),
    }


def _published(path: Path) -> dict[str, Any] | None:
    if not path.exists():
        return None
    queries = {table: f"SELECT {row} FROM {table} WHERE batch NOT IN staged" for table, row in _ROWS.items()}
    queries |= {"format": "PRAGMA user_version", "tables": "SELECT name FROM sqlite_master"}
    queries["drafts"] = "SELECT doc, field, slot, body, closed_by IS NULL FROM drafts"
    with closing(sqlite3.connect(path)) as db:
        found = {name: Counter(db.execute(sql)) for name, sql in queries.items()}
    # The run that finishes a purge is recorded too.
    found["records"]["purge", None] = min(1, found["records"]["purge", None])
    return found


def _rows_in(repository: Path) -> set[bytes]:
    if not repository.exists():
        return set()
    command = ["git", "--git-dir", str(repository), "grep", "-h", "", "labeller"]
    return set(subprocess.run(command, check=True, capture_output=True).stdout.splitlines())

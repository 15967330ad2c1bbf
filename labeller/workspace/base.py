"""An open workspace: its database, who is working in it, and its schema and guidelines today."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from labeller.core.errors import LabellerError, suggestion
from labeller.core.exact_json import digest, dumps
from labeller.core.guidelines import Guidelines, parse_guidelines
from labeller.core.marks import DocumentInfo, Mark
from labeller.core.records import DEFINITIONS, Definition, Record, RecordBody, Run
from labeller.core.rule_changes import Revision
from labeller.core.schema import Schema
from labeller.core.schema_text import parse_schema
from labeller.core.unit_history import UnitHistory
from labeller.core.values import Conventions
from labeller.db import log
from labeller.db.connection import Connection
from labeller.db.log import Row

DATABASE = "labeller.db"
IDENTITY = "sync:workspace"
FILES = {"schema": "schema.toml", "guidelines": "guidelines.md"}

Progress = Callable[[str, int, int], None]
"""Told a task's name, how much of it is done, and its size, which is 0 while it is not known."""
_PULSE = 0.25


@contextmanager
def busy(progress: Progress, task: str) -> Iterator[None]:
    """For a step that cannot tell how far it is. Another thread reports it, so it must report nothing."""
    over = threading.Event()

    def pulse() -> None:
        if not over.wait(_PULSE):
            while not over.wait(_PULSE):
                progress(task, 0, 0)
            progress(task, 1, 1)

    (thread := threading.Thread(target=pulse, daemon=True)).start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def new_id() -> str:
    """Unique across machines. The time comes first so that indexes grow at one end."""
    return f"{time.time_ns() // 1000:014x}{os.urandom(7).hex()}"


def heads(versions: list[Record[Definition]]) -> list[Record[Definition]]:
    """The versions of the schema or guidelines that no other version was made from."""
    parents = {parent for version in versions for parent in version.body.parents}
    return [version for version in versions if version.id not in parents]


def _reading_of(schema: Schema, type_name: str) -> list[tuple[Any, ...]]:
    fields = schema.types[type_name].active.values()
    return [(f.name, f.was, f.shape, f.terms, f.synonyms, f.address) for f in fields]


def _basis_of(schema: Schema, type_name: str) -> str:
    return digest(dumps([schema.locale, _reading_of(schema, type_name)]))[7:19]


class Workspace:
    def __init__(self, root: Path, db: Connection, annotator: str, progress: Progress | None = None) -> None:
        self.root = root
        self.db = db
        self.annotator = annotator
        self.progress: Progress = progress or (lambda task, done, total: None)
        self.notices: list[str] = []
        """What the user should be told besides a command's result."""
        self.for_person = True
        """False for a program on the Python API, from which nothing is hidden."""
        self.confirm_reveal: Callable[[list[str]], bool] = lambda docs: False
        """Asks whether to show the answers for these documents of the annotator's open blind pass."""
        self._records_seen = -1
        self.catch_up()

    def catch_up(self) -> None:
        """Take in any schema, guidelines or run that has been stored since the last call."""
        count = log.record_count(self.db)
        if count == self._records_seen:
            return
        self._records_seen = count
        self.versions = {kind: log.records(self.db, body) for kind, body in DEFINITIONS.items()}
        self.runs = {record.body.name: record for record in log.records(self.db, Run)}
        self._schemas: dict[str, Schema] = {}
        self._guidelines: dict[str, Guidelines] = {}
        self._revisions: dict[str, Revision] = {}
        self._read_alike: dict[tuple[str, str], set[str]] = {}
        self.blind_documents: set[str] | None = None
        """Kept here by `visibility`, since only a new record can change it."""
        for name in ("schema", "guidelines", "conventions", "prediction_basis", "unit_history"):
            self.__dict__.pop(name, None)

    def busy(self, task: str) -> AbstractContextManager[None]:
        return busy(self.progress, task)

    def current(self, kind: str) -> Record[Definition]:
        return heads(self.versions[kind])[-1]

    def text_of(self, kind: str, version_hash: str) -> str:
        return next(v.body.text for v in self.versions[kind] if v.body.hash == version_hash)

    def schema_at(self, version_hash: str) -> Schema:
        if version_hash not in self._schemas:
            self._schemas[version_hash] = parse_schema(self.text_of("schema", version_hash))
        return self._schemas[version_hash]

    def guidelines_at(self, version_hash: str) -> Guidelines:
        if version_hash not in self._guidelines:
            self._guidelines[version_hash] = self.parsed_guidelines(self.text_of("guidelines", version_hash))
        return self._guidelines[version_hash]

    def parsed_guidelines(self, text: str) -> Guidelines:
        names = [name for doc_type in self.schema.types.values() for name in doc_type.current_names]
        return parse_guidelines(text, names)

    def guidelines_name(self, version_hash: str) -> str:
        """The version that the text states, or else its number among the stored ones."""
        number = max(
            n for n, each in enumerate(self.versions["guidelines"], 1) if each.body.hash == version_hash
        )
        return self.guidelines_at(version_hash).version or str(number)

    def revision_since(self, guidelines_hash: str | None) -> Revision | None:
        if guidelines_hash is None or guidelines_hash == self.guidelines.hash:
            return None
        if guidelines_hash not in self._revisions:
            self._revisions[guidelines_hash] = Revision(self.guidelines_at(guidelines_hash), self.guidelines)
        return self._revisions[guidelines_hash]

    @cached_property
    def schema(self) -> Schema:
        return self.schema_at(self.current("schema").body.hash)

    @cached_property
    def guidelines(self) -> Guidelines:
        return self.guidelines_at(self.current("guidelines").body.hash)

    @cached_property
    def unit_history(self) -> UnitHistory:
        return UnitHistory(lambda: [self.schema_at(version.body.hash) for version in self.versions["schema"]])

    @cached_property
    def conventions(self) -> Conventions:
        return Conventions.of_locale(self.schema.locale)

    @cached_property
    def prediction_basis(self) -> dict[str, str]:
        """For each document type, a digest of all in the schema that bears on reading a prediction."""
        return {name: _basis_of(self.schema, name) for name in self.schema.types}

    def fields_read_alike(self, type_name: str, basis: str) -> set[str]:
        """Those whose predictions are read today as under the schema that had this basis."""
        if (type_name, basis) not in self._read_alike:
            schemas = (self.schema_at(each.body.hash) for each in reversed(self.versions["schema"]))
            then = next(
                (s for s in schemas if type_name in s.types and _basis_of(s, type_name) == basis), None
            )
            earlier = _reading_of(then, type_name) if then and then.locale == self.schema.locale else []
            alike = {each[0] for each in _reading_of(self.schema, type_name) if each in earlier}
            self._read_alike[type_name, basis] = alike
        return self._read_alike[type_name, basis]

    def run(self, name: str) -> Record[Run]:
        if name not in self.runs:
            raise LabellerError(f"there is no run {name!r}; {suggestion(name, list(self.runs))}")
        return self.runs[name]

    def record(self, body: RecordBody, record_id: str | None = None) -> Row:
        return log.record_row(Record(record_id or new_id(), self.annotator, now(), body))

    def mark(self, info: DocumentInfo, key: str, value: Any) -> Row:
        info.clocks[key] = info.clocks.get(key, 0) + 1
        return log.mark_row(Mark(new_id(), info.id, key, value, info.clocks[key], self.annotator, now()))

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


def identity(ws: Workspace) -> str | None:
    """The moment of `init` tells two projects on one pack apart, and a copied folder shares it."""
    first = next((version for version in ws.versions["schema"] if not version.body.parents), None)
    return ws.db.local(IDENTITY) or (
        digest(dumps([first.id, "schema", first.annotator, first.time]))[7:39] if first else None
    )

"""Keeping `schema.toml` and `guidelines.md` in step with their stored versions."""

import os
from collections.abc import Sequence

from labeller.core.errors import LabellerError
from labeller.core.exact_json import digest
from labeller.core.guidelines import check_guidelines
from labeller.core.plain_text import counted
from labeller.core.records import DEFINITIONS, definition_id
from labeller.core.schema import Schema
from labeller.core.schema_text import parse_schema
from labeller.db import derived, log
from labeller.db.log import Row
from labeller.db.opening import bulk_lock
from labeller.workspace import files
from labeller.workspace.base import FILES, Workspace, heads
from labeller.workspace.counts import refresh_counts
from labeller.workspace.guideline_history import renumbering_warnings
from labeller.workspace.log_writes import checked_batch
from labeller.workspace.row_checks import has_field
from labeller.workspace.rule_queue import requeue, touched_cells


def version_row(ws: Workspace, kind: str, text: str, parents: Sequence[str]) -> Row:
    """The id comes from the content, so the same edit in two copies is one version."""
    body = DEFINITIONS[kind](digest(text), sorted(parents), text)
    return ws.record(body, definition_id(body))


def take_in_edits(ws: Workspace) -> None:
    """Store an edited file as a new version, or bring a file up to a version that a sync stored."""
    if all(in_step(ws, kind) for kind in FILES):
        return
    if not all(os.access(path, os.W_OK) for path in (ws.root, ws.db.path)):
        for kind, name in FILES.items():
            if (path := ws.root / name).is_file() and files.read_text(path) != ws.current(kind).body.text:
                ws.notices.append(f"The workspace is read-only, so the stored {name} is used, not the file.")
        return
    with bulk_lock(ws.db.path):
        for kind, name in FILES.items():
            ws.catch_up()
            if in_step(ws, kind):
                continue
            path, stored = ws.root / name, ws.current(kind).body
            if not path.exists() or digest(path.read_bytes()) == _seen(ws, kind)[0]:
                restore(ws, kind)
                continue
            as_saved = digest(path.read_bytes())
            text = files.read_text(path)
            if text == stored.text:
                ws.db.set_local(f"file:{kind}", [as_saved, stored.hash])
            else:
                store_version(ws, kind, text, as_saved)


def _seen(ws: Workspace, kind: str) -> list[str | None]:
    """The digest of the file's bytes when it was last looked at, and the version that they stood for."""
    return ws.db.local(f"file:{kind}") or [None, None]


def in_step(ws: Workspace, kind: str) -> bool:
    path = ws.root / FILES[kind]
    return path.is_file() and _seen(ws, kind) == [digest(path.read_bytes()), ws.current(kind).body.hash]


def restore(ws: Workspace, kind: str) -> None:
    stored = ws.current(kind).body
    with bulk_lock(ws.db.path):
        files.write_text(ws.root / FILES[kind], stored.text)
    ws.db.set_local(f"file:{kind}", [stored.hash, stored.hash])


def store_version(ws: Workspace, kind: str, text: str, as_saved: str | None = None) -> None:
    """`as_saved` is the digest of the file that holds this text. Without it, the file is written."""
    refresh_counts(ws)
    guidelines, waiting = ws.guidelines, derived.tallies(ws.db)
    if kind == "schema":
        _check_new_schema(ws, parse_schema(text))
    else:
        check_guidelines(text)
    with checked_batch(ws, kind) as batch:
        batch.add(version_row(ws, kind, text, [head.id for head in heads(ws.versions[kind])]))
        cells = None if kind == "schema" else touched_cells(ws, ws.parsed_guidelines(text))
        batch.touch(derived.document_ids(ws.db) if cells is None else cells)
        if as_saved:
            batch.local[f"file:{kind}"] = [as_saved, digest(text)]
    ws.catch_up()
    if not as_saved:
        restore(ws, kind)
    if cells:
        requeue(ws, cells, batch.id)
    refresh_counts(ws)
    name = ws.guidelines_name(digest(text)) if kind == "guidelines" else len(ws.versions[kind])
    ws.notices.append(f"{FILES[kind]} has changed, and is stored as version {name}.")
    if kind == "guidelines" and guidelines.version == name:
        ws.notices.append(
            "The text before stated the same version. Raise it, so that people can tell them apart."
        )
    for queue in ("stale", "rule-changed"):
        if (more := derived.queue_size(ws.db, queue) - waiting.get(f"queue\t{queue}", 0)) > 0:
            ws.notices.append(f"{counted(more, 'label')} to check again: `labeller review --queue {queue}`.")
    ws.notices.extend([*renumbering_warnings(ws, guidelines), *definition_warnings(ws)])


def _check_new_schema(ws: Workspace, schema: Schema) -> None:
    for name in derived.types_in_use(ws.db):
        if name not in schema.types:
            raise LabellerError(
                f"schema.toml: [types.{name}] is gone, but documents have that type; put it back "
                "(delete schema.toml to get the stored version)"
            )
    for name, field in log.labelled_fields(ws.db):
        # A label that has no field already is not this edit's doing, and must not block it.
        if has_field(ws.schema, name, field) and not has_field(schema, name, field):
            raise LabellerError(
                f"schema.toml: [types.{name}.fields.{field}] is gone, which would orphan its labels; "
                f'if you renamed it, add was = ["{field}"] to the new field; '
                "to stop labelling it, put it back with retired = true"
            )
    if lowered := lowered_revision(ws.schema, schema):
        raise LabellerError(
            f"schema.toml: [{lowered[0]}] had revision {lowered[1]}, "
            "and a revision never goes down; put it back"
        )


def lowered_revision(before: Schema, after: Schema) -> tuple[str, int] | None:
    """The first field whose revision would go down, as `schema.toml` names its table, and that revision."""
    for name in sorted(before.types.keys() & after.types.keys()):
        doc_type = after.types[name]
        for old in before.types[name].fields.values():
            new = doc_type.fields.get(doc_type.current_names.get(old.name, ""))
            if new and new.revision < old.revision:
                return f"types.{name}.fields.{new.name}", old.revision
    return None


def definition_warnings(ws: Workspace) -> list[str]:
    warnings = [f"guidelines.md: {warning}" for warning in ws.guidelines.warnings]
    cited = {
        rule
        for doc_type in ws.schema.types.values()
        for field in doc_type.active.values()
        for rule in field.rules
    }
    if unknown := sorted(rule for rule in cited if rule not in ws.guidelines.rules):
        warnings.append(f"schema.toml names rules that guidelines.md does not have: {', '.join(unknown)}")
    return warnings

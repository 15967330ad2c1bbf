"""What may enter the log. The screen, commands, imports, sync and `verify` all ask here."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, Literal, NamedTuple

import msgspec

from labeller.core.document import Span
from labeller.core.errors import BrokenCell, Unreadable
from labeller.core.events import Event
from labeller.core.exact_json import digest, dumps, loads
from labeller.core.field_types import read_value
from labeller.core.guidelines import check_guidelines
from labeller.core.marks import DocumentInfo, ReplyBody
from labeller.core.originals import Source
from labeller.core.parts import key_field
from labeller.core.plain_text import one_line
from labeller.core.records import (
    DEFINITIONS,
    BlindPass,
    Definition,
    Gap,
    PassClosed,
    PassRevealed,
    Purge,
    RecordBody,
    Release,
    Renumbering,
    Run,
    RunIds,
    Sample,
    SchemaVersion,
    SpotCheck,
    Training,
    definition_id,
)
from labeller.core.schema import Schema
from labeller.core.schema_text import parse_schema
from labeller.db import exchange, log, releases
from labeller.db.log import COLUMNS, Row
from labeller.workspace.base import Workspace

_MARKS: dict[str, Any] = {
    "text": msgspec.defstruct(
        "Text", [("edition", str), ("hash", str), ("file", str)], bases=(Source,), kw_only=True
    ),
    "type": str | None,
    "spelling": str | None,
    "carried": dict[str, Any],
    "held_out": bool,
    "excluded": str | None,
    "amends": str | None,
    "amendment": int,
    "assigned_fields": list[str] | None,
    "tag:": bool | None,
    "assigned:": bool | None,
    "note:": str | None,
    "reply:": ReplyBody,
}


_NULLABLE = ("decider", "rule", "digest")


def is_well_formed(row: Row) -> bool:
    """Whether a row holds together by itself. One that cannot even be read raises."""
    given = dict(zip(COLUMNS[row.table], row.values, strict=True))
    row_id, doc, body = given["id"], given.get("doc", ""), given["body"]
    if any(value is None for key, value in given.items() if key not in (*_NULLABLE, "body")):
        return False
    if "\0" in row_id + doc:
        return False
    if row.table == "events":
        event = log.decode_event(body)
        return _is_time(event.time) and log.event_row(event).values[:-1] == row.values[:-1]
    if row.table == "marks":
        mark = log.decode_mark(body)
        kind, _, name = mark.key.partition(":")
        msgspec.convert(mark.value, _MARKS[f"{kind}:" if name else mark.key.replace(":", "::")])
        return (mark.id, mark.doc) == (row_id, doc) and 0 < mark.clock < 2**53 and _is_time(mark.time)
    if row.table == "texts":
        inside = all(
            0 <= clause.start <= clause.end <= len(body) for clause in log.decode_layout(given["layout"])[0]
        )
        return inside and (given["hash"], row_id) == (
            digest(body),
            log.edition_id(doc, given["hash"], given["layout"]),
        )
    if row.table == "predictions":
        plain = all(
            not isinstance(confidence, list | dict)
            for entry in log.decode_entries(body).values()
            for confidence in (entry.confidence, *entry.confidences.values())
        )
        return bool(plain and row_id == dumps([given["run"], doc]))
    if row.table == "release_rows":
        whole = body is None or (digest(body), releases.decode_document(body).id) == (given["digest"], doc)
        return bool(whole and row_id == f"{given['release']}/{doc}")
    return _is_time(given["time"]) and _is_well_formed_record(row_id, given["kind"], body)


def _is_time(text: str) -> bool:
    """With its zone, and far enough from the calendar's ends to be shown in any other."""
    moment = datetime.fromisoformat(text)
    return moment.tzinfo is not None and 1970 <= moment.year < 9999


def _is_well_formed_record(record_id: str, kind: str, stored: str) -> bool:
    """A kind that is not known here is from a later version, and is passed on as it is."""
    bodies: tuple[type[RecordBody], ...] = (
        *DEFINITIONS.values(),
        Run,
        RunIds,
        Release,
        Renumbering,
        BlindPass,
        PassClosed,
        PassRevealed,
        SpotCheck,
        Sample,
        Training,
        Purge,
        Gap,
    )
    body_type = next((each for each in bodies if kind == each.KIND), None)
    if body_type is None:
        loads(stored)
        return True
    match body := log.record_body(body_type, stored):
        case Definition():
            (parse_schema if isinstance(body, SchemaVersion) else check_guidelines)(body.text)
            return (body.hash, record_id) == (digest(body.text), definition_id(body))
        case Run():
            marks = {decimal for decimal, _ in body.conventions.values()}
            return record_id == f"run/{body.name}" and marks <= {None, ".", ","}
        case Release():
            return body.id == record_id and _is_time(body.time)
        case BlindPass() | SpotCheck() | Sample() | Training():
            return body.id == record_id
    return True


class EventFault(NamedTuple):
    """No new event may have one. Older logs can hold orphans and gaps, which must not stop a team's work."""

    kind: Literal["orphan", "gap", "quote", "value"]
    """An orphan's field is not in its document's type. A gap is a decision or a text that is not there."""
    event: Event
    problem: str


class EventCheck:
    """Holds events against their document: its type, its other events and its texts."""

    def __init__(self, ws: Workspace, info: DocumentInfo, events: Iterable[Event]) -> None:
        self._ws, self._info = ws, info
        self._ids = {None, *(event.id for event in events)}
        self._texts: dict[tuple[str, str], str | None] = {}

    def faults(self, event: Event) -> Iterator[EventFault]:
        doc_type = self._ws.schema.types.get(self._info.type or "")
        field = doc_type.fields.get(doc_type.current_names.get(event.field, "")) if doc_type else None
        if field is None and event.kind != "undo":
            yield EventFault("orphan", event, f"its type has no field {event.field!r}")
        for gone in sorted({*event.supersedes, event.undoes} - self._ids, key=str):
            yield EventFault("gap", event, f"decision {event.id} follows decision {gone}, which is missing")
        if event.text not in (None, self._info.text_hash) and self._text(event.text) is None:
            yield EventFault("gap", event, f"decision {event.id} was made on a text that is missing")
        else:
            for span in event.evidence:
                text = self._text(span.text_hash or None, span.doc) if span.doc else self._text(event.text)
                if span.doc and text is None:
                    yield EventFault("gap", event, f"decision {event.id} quotes a missing text of {span.doc}")
                elif problem := quote_problem(span, text):
                    yield EventFault("quote", event, f"{event.field}, decision {event.id}: {problem}")
        if field and event.kind == "label" and (event.field, event.shape) == (field.name, field.shape):
            try:
                read_value(key_field(field, event.key_path) or field, event.value)
            except BrokenCell:
                pass  # The released version stored these as text, and its logs must still sync and verify.
            except Unreadable as error:
                yield EventFault("value", event, f"{field.name}, decision {event.id}: {error}")

    def _text(self, text_hash: str | None, doc: str | None = None) -> str | None:
        if text_hash is None:
            return None
        if (key := (doc or self._info.id, text_hash)) not in self._texts:
            self._texts[key] = log.text_by_hash(self._ws.db, *key)
        return self._texts[key]


def quote_problem(span: Span, text: str | None) -> str | None:
    if (
        text is not None
        and 0 <= span.start <= span.end <= len(text)
        and text[span.start : span.end] == span.quote
    ):
        return None
    return f"{one_line(span.quote, 40)!r} is not a slice of the text at {span.start} to {span.end}"


def document_problems(ws: Workspace, info: DocumentInfo) -> Iterator[str]:
    if info.text_hash and not exchange.has_text(ws.db, info.id, info.edition or "", info.text_hash):
        yield "its text is missing"
    for run in set(log.runs_of(ws.db, [info.id]).get(info.id, ())) - ws.runs.keys():
        yield f"it has predictions of the run {run!r}, whose record is missing"


def has_field(schema: Schema, type_name: str | None, field: str) -> bool:
    """Under this name, today or earlier."""
    return type_name in schema.types and field in schema.types[type_name].current_names


def gap_row(ws: Workspace, event: Event) -> Row:
    """Two copies that record one gap write one row."""
    return ws.record(Gap(event.id), f"gap/{event.id}")


def recorded_gaps(ws: Workspace) -> set[str]:
    return {record.body.event for record in log.records(ws.db, Gap)}

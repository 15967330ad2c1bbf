"""Whether a row of the log holds together, by itself. A sync and `verify` both ask."""

from datetime import datetime
from typing import Any

import msgspec

from labeller.core.exact_json import digest, dumps, loads
from labeller.core.guidelines import check_guidelines
from labeller.core.schema_text import parse_schema
from labeller.core.values import Conventions
from labeller.db import log, releases
from labeller.db.log import COLUMNS, Row
from labeller.workspace.base import FILES
from labeller.workspace.blind_passes import BlindPass
from labeller.workspace.releases.gold_sets import Release

_MARKS: dict[str, Any] = {
    "text": msgspec.defstruct("Text", [("edition", str), ("hash", str), ("file", str)]),
    "type": str | None,
    "spelling": str | None,
    "carried": dict[str, Any],
    "held_out": bool,
    "excluded": str | None,
    "tag:": bool | None,
    "assigned:": bool | None,
    "note:": str | None,
}
_VERSION = {"hash": str, "parents": list[str], "text": str}
_RECORDS: dict[str, dict[str, Any]] = {
    "schema": _VERSION,
    "guidelines": _VERSION,
    "run": {
        "name": str,
        "digest": str,
        "format": str,
        "conventions": dict[str, tuple[str | None, bool | None]],
    },
    "renumbering": {"release": str, "version": str},
    "blind-closed": {"pass": str, "events": list[str]},
    "blind-revealed": {"pass": str, "docs": list[str]},
}
_NULLABLE = ("decider", "rule", "digest")


def is_well_formed(row: Row) -> bool:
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
            not isinstance(entry.confidence, list | dict) for entry in log.decode_entries(body).values()
        )
        return bool(plain and row_id == dumps([given["run"], doc]))
    if row.table == "release_rows":
        whole = body is None or (digest(body), releases.decode_document(body).id) == (given["digest"], doc)
        return bool(whole and row_id == f"{given['release']}/{doc}")
    return _is_time(given["time"]) and _sound_record(row_id, given["kind"], loads(body))


def _is_time(text: str) -> bool:
    """With its zone, and far enough from the calendar's ends to be shown in any other."""
    moment = datetime.fromisoformat(text)
    return moment.tzinfo is not None and 1970 <= moment.year < 9999


def _sound_record(record_id: str, kind: str, body: Any) -> bool:
    """A kind that is not known here is passed on as it is."""
    for key, shape in _RECORDS.get(kind, {}).items():
        msgspec.convert(body[key], shape)
    if kind == "schema":
        parse_schema(body["text"])
    if kind == "guidelines":
        check_guidelines(body["text"])
    if kind in FILES:
        return (body["hash"], record_id) == (digest(body["text"]), digest(dumps([kind, body]))[7:39])
    if kind == "run":
        marks = {Conventions(*each).decimal for each in body["conventions"].values()}
        return record_id == f"run/{body['name']}" and marks <= {None, ".", ","}
    if kind == "release":
        release = msgspec.convert(body, Release)
        return release.id == record_id and _is_time(release.time)
    return kind != "blind" or msgspec.convert(body, BlindPass).id == record_id

"""The files that a sync exchanges: a header, then one row of the log a line. Nothing in one is trusted."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from labeller.core.document import Clause
from labeller.core.entries import Entry
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.exact_json import decoder, digest, dumps, loads
from labeller.core.guidelines import check_guidelines
from labeller.core.marks import Mark
from labeller.core.schema_text import parse_schema
from labeller.core.values import Conventions
from labeller.db import log, releases
from labeller.db.log import COLUMNS, Row
from labeller.workspace.base import FILES
from labeller.workspace.releases.gold_sets import Release
from labeller.workspace.trust.blind_passes import BlindPass

FORMAT = 1
BUNDLE_BYTES = 4_000_000
"""A bundle is closed at this size. Only a single long row makes a larger one."""
MAX_BYTES = 100_000_000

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

_line = decoder(list[str | None]).decode
_event = decoder(Event).decode
_mark = decoder(Mark).decode
_entries = decoder(dict[str, Entry]).decode
_layout = decoder(tuple[tuple[Clause, ...], tuple[int, ...]]).decode


class Header(Struct):
    format: int
    workspace: str = ""


class Damaged(LabellerError):
    def __init__(self, place: str, why: object) -> None:
        super().__init__(
            f"{place} is damaged ({why}), so nothing was taken in; remove the bad bundle from the "
            "repository's branch with git, and the copies that hold its rows will send them again"
        )


def path_of(content: bytes) -> str:
    """Named by content, so two copies that write one path write the same bytes."""
    name = digest(content)[7:]
    return f"bundles/{name[:2]}/{name[2:]}.jsonl"


def pack(rows: Iterable[Row], workspace: str) -> Iterator[tuple[str, bytes]]:
    def closed() -> tuple[str, bytes]:
        content = b"\n".join([dumps(Header(FORMAT, workspace)).encode(), *lines, b""])
        return path_of(content), content

    lines: list[bytes] = []
    size = 0
    for row in rows:
        line = dumps([row.table, *row.values]).encode()
        if len(line) > MAX_BYTES - 1000:
            raise LabellerError(f"{row.doc or row.values[0]} is too large to sync; purge it from this copy")
        if lines and size + len(line) > BUNDLE_BYTES:
            yield closed()
            lines, size = [], 0
        lines.append(line)
        size += len(line) + 1
    if lines:
        yield closed()


def unpack(path: str, content: bytes) -> tuple[Header, list[Row]]:
    if path != path_of(content):
        raise Damaged(path, "its content does not match its name")
    lines, rows = content.removesuffix(b"\n").split(b"\n"), []
    try:
        header = msgspec.json.decode(lines[0], type=Header)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Damaged(path, "it has no header") from None
    if header.format > FORMAT:
        raise LabellerError(f"{path}: written by a newer labeller (this one reads format {FORMAT}); upgrade")
    for number, line in enumerate(lines[1:], 2):
        try:
            table, *values = _line(line)
            rows.append(Row(table or "", tuple(values)))
            if not is_sound(rows[-1]):
                raise ValueError("the row does not hold together")
        except (
            msgspec.MsgspecError,
            LabellerError,
            ValueError,
            TypeError,
            KeyError,
            RecursionError,
        ) as error:
            raise Damaged(f"{path}, line {number},", error) from None
    return header, rows


def is_sound(row: Row) -> bool:
    given = dict(zip(COLUMNS[row.table], row.values, strict=True))
    row_id, doc, body = given["id"], given.get("doc", ""), given["body"]
    if any(value is None for key, value in given.items() if key not in (*_NULLABLE, "body")):
        return False
    if "\0" in row_id + doc:
        return False
    if row.table == "events":
        event = _event(body)
        return _is_time(event.time) and log.event_row(event).values[:-1] == row.values[:-1]
    if row.table == "marks":
        mark = _mark(body)
        kind, _, name = mark.key.partition(":")
        msgspec.convert(mark.value, _MARKS[f"{kind}:" if name else mark.key.replace(":", "::")])
        return (mark.id, mark.doc) == (row_id, doc) and 0 < mark.clock < 2**53 and _is_time(mark.time)
    if row.table == "texts":
        inside = all(0 <= clause.start <= clause.end <= len(body) for clause in _layout(given["layout"])[0])
        return inside and (given["hash"], row_id) == (
            digest(body),
            log.edition_id(doc, given["hash"], given["layout"]),
        )
    if row.table == "predictions":
        plain = all(not isinstance(entry.confidence, list | dict) for entry in _entries(body).values())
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


def same_content(one: Row, other: Row) -> bool:
    """Two copies may each add one schema version or run: who did, when and from which file do not count."""
    if one == other:
        return True
    if one.table == "release_rows":  # The digest stands for the body, which a purge takes away.
        return one.values[:-1] == other.values[:-1]
    if one.table not in ("records", "predictions") or one.values[1] != other.values[1]:
        return False
    bodies = [loads(row.values[-1]) for row in (one, other)]
    if one.table == "records" and one.values[1] == "run":
        return bool(bodies[0]["digest"] == bodies[1]["digest"])
    return bool(bodies[0] == bodies[1])


def run_of(row: Row) -> str | None:
    if row.table == "predictions":
        return str(row.values[2])
    return row.values[0].removeprefix("run/") if row.table == "records" and row.values[1] == "run" else None

"""The files that a sync exchanges: a header, then one row of the log a line. Nothing in one is trusted."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from labeller.core.entries import as_format_1
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.exact_json import decoder, digest, dumps, loads
from labeller.core.field_types import type_of
from labeller.core.layout import NO_LAYOUT
from labeller.core.records import BlindPass, RunIds, SchemaVersion, Training
from labeller.core.schema import Field
from labeller.core.schema_text import parse_schema
from labeller.db.log import Row, decode_entries, decode_event, decode_layout, decode_mark, record_body
from labeller.db.releases import decode_document
from labeller.workspace.row_checks import is_well_formed

FORMAT = 2
"""The newest that is read. A bundle has the lowest format that holds its rows, so older copies can go on."""
BUNDLE_BYTES = 4_000_000
"""A bundle is closed at this size. Only a single long row makes a larger one."""
MAX_BYTES = 100_000_000

_line = decoder(list[str | None]).decode


class Header(Struct):
    format: int
    workspace: str = ""


class DamagedBundle(LabellerError):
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
        content = b"\n".join([dumps(Header(needed, workspace)).encode(), *lines, b""])
        return path_of(content), content

    lines: list[bytes] = []
    size, needed = 0, 1
    for row in rows:
        line = dumps([row.table, *row.values]).encode()
        if len(line) > MAX_BYTES - 1000:
            raise LabellerError(f"{row.doc or row.values[0]} is too large to sync; purge it from this copy")
        if lines and size + len(line) > BUNDLE_BYTES:
            yield closed()
            lines, size, needed = [], 0, 1
        lines.append(line)
        needed = max(needed, _format_of(row))
        size += len(line) + 1
    if lines:
        yield closed()


_LATER_MARKS = ("amends", "amendment", "assigned_fields", "reply:")


def _format_of(row: Row) -> int:
    """Format 1 would take a key's label for the whole object's, and a later field type for damage."""
    body = row.values[-1] or ""
    if row.table == "texts":  # A layout too is damage to it.
        return 2 if decode_layout(row.values[3]).layout != NO_LAYOUT else 1
    may_be_later = row.table == "marks" and any(f'"{key}' in body for key in _LATER_MARKS)
    if may_be_later and decode_mark(body).key.startswith(_LATER_MARKS):
        return 2
    if row.table == "records" and row.values[1] == Training.KIND:  # It would ask for their second opinion.
        return 2
    if '"also":' in body and _has_alternatives(row):  # It would score them as wrong.
        return 2
    if row.table == "events" and (body.count('"doc"') > 1 or '"purged"' in body):
        event = decode_event(body)  # It would look for the quote in the cell's own text.
        if event.purged or any(s.doc for s in event.evidence) or any(q.doc for q in event.quotes):
            return 2
    if row.table == "release_rows" and ('"amends"' in body or '"doc"' in body):
        gold = decode_document(body)
        if gold.amends or any(span.doc for label in gold.labels.values() for span in label.evidence):
            return 2
    if row.table == "marks":  # It would show the text, and release it, without its notices.
        mark = decode_mark(body) if '"notices"' in body else None
        return 2 if mark and mark.key == "text" and mark.value.get("notices") else 1
    if row.table == "events":
        return 2 if '"key_path"' in body and decode_event(body).key_path else 1
    if row.table == "release_rows":
        if any(f'"{key}":' in body for key in ("part", "parts", "accepted", "page")):
            # Its export would leave these out, and so not match the release's hash.
            for label in decode_document(body).labels.values():
                if label.parts or label.accepted or any(span.part or span.page for span in label.evidence):
                    return 2
        document = decode_document(body) if '"withheld"' in body else None
        return 2 if document and any("." in path for path in document.withheld) else 1
    if row.table == "records" and row.values[1] == BlindPass.KIND:
        baseline = record_body(BlindPass, body).baseline
        return 2 if any("." in path for labels in baseline.values() for path in labels) else 1
    if row.table == "records" and row.values[1] == SchemaVersion.KIND:
        schema = parse_schema(record_body(SchemaVersion, body).text)
        fields = (field for doc_type in schema.types.values() for field in doc_type.fields.values())
        return max(map(_field_format, fields), default=1)
    return 1


def _has_alternatives(row: Row) -> bool:
    if row.table == "release_rows":
        return any(label.also for label in decode_document(row.values[-1]).labels.values())
    return row.table == "events" and bool(decode_event(row.values[-1]).also)


def _field_format(field: Field) -> int:
    inner = [*field.keys.values(), *filter(None, [field.of])]
    return max([2 if field.as_string else type_of(field).since_format, *map(_field_format, inner)])


def unpack(path: str, content: bytes) -> tuple[Header, list[Row]]:
    if path != path_of(content):
        raise DamagedBundle(path, "its content does not match its name")
    lines, rows = content.removesuffix(b"\n").split(b"\n"), []
    try:
        header = msgspec.json.decode(lines[0], type=Header)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise DamagedBundle(path, "it has no header") from None
    if header.format > FORMAT:
        raise LabellerError(f"{path}: written by a newer labeller (this one reads format {FORMAT}); upgrade")
    for number, line in enumerate(lines[1:], 2):
        try:
            table, *values = _line(line)
            rows.append(Row(table or "", tuple(values)))
            if not is_well_formed(rows[-1]):
                raise ValueError("the row does not hold together")
        except (
            msgspec.MsgspecError,
            LabellerError,
            ValueError,
            TypeError,
            KeyError,
            RecursionError,
        ) as error:
            raise DamagedBundle(f"{path}, line {number},", error) from None
    return header, rows


def same_content(one: Row, other: Row) -> bool:
    """Two copies may each add one schema version or run: who did, when and from which file do not count."""
    if one == other:
        return True
    if one.table == "release_rows":  # The digest stands for the body, which a purge takes away.
        return one.values[:-1] == other.values[:-1]
    if one.table == "events":
        events = [decode_event(row.values[-1]) for row in (one, other)]
        return any(event.purged for event in events) and _unquoted(events[0]) == _unquoted(events[1])
    if one.table not in ("records", "predictions") or one.values[1] != other.values[1]:
        return False
    if one.table == "predictions":
        read = (decode_entries(row.values[-1]) for row in (one, other))
        ours, theirs = ({name: as_format_1(entry) for name, entry in each.items()} for each in read)
        return ours == theirs
    bodies = [loads(row.values[-1]) for row in (one, other)]
    if one.values[1] == "run":
        return bool(bodies[0]["digest"] == bodies[1]["digest"])
    return bool(bodies[0] == bodies[1])


def _unquoted(event: Event) -> Event:
    """Without all that the purge of a document which it quotes can change."""
    own = tuple(span for span in event.evidence if not span.doc)
    return msgspec.structs.replace(
        event,
        kind="flag",
        how=None,
        value=None,
        evidence=own,
        quotes=(),
        reason=None,
        accepted={},
        purged=(),
        also=(),
    )


def run_of(row: Row) -> str | None:
    if row.table == "predictions":
        return str(row.values[2])
    if row.table == "records" and row.values[1] == RunIds.KIND:
        return record_body(RunIds, row.values[-1]).run
    return row.values[0].removeprefix("run/") if row.table == "records" and row.values[1] == "run" else None

"""Turning the entries of a gold file into events."""

from collections.abc import Iterator
from typing import get_args

from msgspec import structs

from labeller.core.alternatives import not_among
from labeller.core.entries import DocumentEntries, Entry, Quote
from labeller.core.errors import LabellerError, Unreadable
from labeller.core.events import Event, Origin
from labeller.core.exact_json import dumps
from labeller.core.field_types import same, type_of
from labeller.core.given_paths import with_read_paths
from labeller.core.gold import (
    as_of_today,
    by_field,
    cell_state,
    read_alternatives,
    standing_events,
    superseded_by,
)
from labeller.core.marks import DocumentInfo
from labeller.core.parts import OMITTED, UnreadableKey, for_part, readable_keys, value_at
from labeller.core.predictions import entry_value
from labeller.core.schema import Field
from labeller.core.values import Conventions
from labeller.core.values.whole_values import depends_on_language
from labeller.db import log
from labeller.db.batches import Batch
from labeller.workspace.base import Workspace, new_id, now
from labeller.workspace.document_states import finder_for
from labeller.workspace.families import family_directory
from labeller.workspace.inputs.carrying import with_evidence

_FAILED = "the file marks it as failed, or gives it a state that its value does not bear out"


class ImportedLabels:
    def __init__(
        self,
        ws: Workspace,
        columns: dict[str, Conventions],
        origin: Origin | None,
        reason: str | None,
        source: str,
        *,
        is_export: bool,
    ) -> None:
        self._is_export = is_export
        self._ws = ws
        self._conventions = {name: column.or_else(ws.conventions) for name, column in columns.items()}
        self._origin, self._reason, self._source = origin, reason, source
        self._prefix, self._time = new_id(), now()
        self.written = self.unchanged = self.unplaced = 0
        self.quoting: set[tuple[str, str]] = set()
        """Each document with another that its labels quote."""
        self.flagged: list[str] = []
        self.disputed: list[str] = []

    def events(self, info: DocumentInfo, document: DocumentEntries, batch: Batch) -> Iterator[Event]:
        if info.type is None:
            return
        doc_type = self._ws.schema.type(info.type)
        earlier = by_field(log.events(self._ws.db, [info.id])[info.id], doc_type)
        finder = None
        for name, entry in document.entries.items():
            try:
                field = (
                    doc_type.fields[doc_type.current_names[name]]
                    if name in doc_type.current_names
                    else doc_type.field(name)
                )
            except LabellerError as error:
                raise LabellerError(f"{entry.place or document.place or document.id}: {error}") from None
            sides = []
            for side in (entry, *entry.contenders):
                conventions = self._conventions[name]
                new = self._read(info, field, side, conventions)
                is_flagged = any(event.kind == "flag" for event in new)
                needs_text = is_flagged or depends_on_language(side.value)
                has_quotes = bool(side.quotes or (type_of(field).is_verbatim and new[0].value))
                if info.edition and (has_quotes or needs_text):
                    if finder is None:
                        batch.flush()  # The text may have come with this very file.
                        finder = finder_for(self._ws, info)
                    if finder and needs_text:
                        language = Conventions.of_text(finder.frozen.text)
                        new = self._read(info, field, side, conventions.or_else(language))
                if has_quotes:
                    quotes = self._within_family(info, with_read_paths(field, side, conventions).quotes)
                    new[0] = with_evidence(new[0], field, quotes, finder)
                sides.append((side.author, new))
            if entry.contenders:
                new = self._distinct(field, sides)
            history = earlier.get(field.name, [])
            imports = [e for e in history if e.how == "imported"]
            replaced = superseded_by(imports, {e.id: e for e in imports}) if imports else set()
            latest = [e for e in imports if e.id not in replaced]
            if self._is_export and new[0].kind == "label":
                latest = [e for e in latest if not _is_withheld(e, new)]
            if latest and self._repeats(field, latest, new, history):
                self.unchanged += 1
                continue
            self.quoting.update((info.id, quote.doc) for quote in new[0].quotes if quote.doc)
            self.unplaced += bool(finder and any(not quote.doc for quote in new[0].quotes))
            if entry.contenders and cell_state(new, field, self._ws.unit_history).state == "disputed":
                self.disputed.append(f"{document.id} {field.name}")
            for event in new:
                if event.kind == "flag":
                    self.flagged.append(f"{entry.place or document.id}: {event.path}: {event.reason}")
                self.written += 1
                yield structs.replace(event, supersedes=tuple(e.id for e in latest)) if latest else event

    def _within_family(self, info: DocumentInfo, quotes: tuple[Quote, ...]) -> tuple[Quote, ...]:
        """Another tool's `doc` may mean anything, so it counts only where it names a relative."""
        if self._is_export or not any(quote.doc for quote in quotes):
            return quotes
        relatives = family_directory(self._ws, info.id)
        named = ((quote, quote.doc and relatives.find(quote.doc)) for quote in quotes)
        return tuple(structs.replace(q, doc=doc if doc and doc != info.id else "") for q, doc in named)

    def _distinct(self, field: Field, sides: list[tuple[str | None, list[Event]]]) -> list[Event]:
        """An event for each thing that the annotators say. None supersedes another, so they dispute."""
        kept: list[tuple[str | None, Event]] = []
        for author, events in sides:
            for event in events:
                if not any(_says_the_same(self._ws, field, other, event) for _, other in kept):
                    kept.append((author, event))
        return [
            structs.replace(
                event,
                id=self._id(index),
                reason=f"{event.reason}, {author}" if author and kept[1:] else event.reason,
            )
            for index, (author, event) in enumerate(kept)
        ]

    def _id(self, ahead: int) -> str:
        return f"{self._prefix}-{self.written + ahead:07x}"

    def _repeats(self, field: Field, latest: list[Event], new: list[Event], history: list[Event]) -> bool:
        pairs = [(old, each) for old in latest for each in new if _says_the_same(self._ws, field, old, each)]
        if len({old.id for old, _ in pairs}) < len(latest) or len({each.id for _, each in pairs}) < len(new):
            return False
        # Once a person has decided the cell, fresh details must not bring the import back to dispute it.
        standing = {event.id for event in standing_events(history)}
        return not any(_adds_to(old, each) for old, each in pairs if old.id in standing)

    def _read(self, info: DocumentInfo, field: Field, entry: Entry, conventions: Conventions) -> list[Event]:
        """A label or a flag. An object's label is followed by a flag for each key that cannot be read."""
        value, problems = OMITTED, [UnreadableKey((), entry.value, entry.problem or _FAILED)]
        if entry.status != "failed":
            try:
                value, problems = entry_value(field, entry, conventions), []
            except Unreadable as error:
                value, problems = readable_keys(field, entry.value, conventions)
                if value is OMITTED or not problems:
                    value, problems = OMITTED, [UnreadableKey((), entry.value, str(error))]
        stated = (entry.provenance or {}).get("origin")
        label = Event(
            id=self._id(0),
            doc=info.id,
            field=field.name,
            kind="label",
            annotator=self._ws.annotator,
            origin=self._origin or (stated if stated and stated in get_args(Origin) else "unknown"),
            time=self._time,
            how="imported",
            value=value,
            citations=entry.citations,
            rule=entry.rule,
            reason=self._reason or entry.reason or (None if entry.provenance else self._source),
            guidelines=self._ws.guidelines.hash,
            revision=field.revision,
            shape=field.shape,
            text=info.text_hash,
            provenance=entry.provenance,
            also=() if value is OMITTED else read_alternatives(field, entry.also),
        )
        events = [] if value is OMITTED else [label]
        for key_path, raw, problem in problems:
            event_id = self._id(len(events))
            events.append(
                structs.replace(
                    label, id=event_id, kind="flag", value=None, typed=raw, reason=problem, key_path=key_path
                )
            )
        return events


def _is_withheld(earlier: Event, new: list[Event]) -> bool:
    """An export leaves a flagged key out of its object, and that does not settle the key."""
    if earlier.kind != "flag" or any(event.key_path == earlier.key_path for event in new):
        return False
    return value_at(new[0].value, earlier.key_path) is OMITTED


def _says_the_same(ws: Workspace, field: Field, earlier: Event, new: Event) -> bool:
    if earlier.key_path != new.key_path:
        return False
    if earlier.kind == "flag" or new.kind == "flag":
        return earlier.kind == new.kind and dumps(earlier.typed) == dumps(new.typed)
    today = as_of_today(earlier, field, ws.unit_history, new.text)
    return today is not None and same(field, today.value, new.value)


def _adds_to(earlier: Event, new: Event) -> bool:
    """Whether the same value now comes with an origin or grounds that it lacked."""
    return (
        new.origin not in (earlier.origin, "unknown")
        or new.rule not in (earlier.rule, None)
        or bool(not_among(new.also, earlier.also))
        or not _grounds(new) <= _grounds(earlier)
    )


def _grounds(event: Event) -> set[object]:
    """Without their parts, which an earlier version did not keep of the same file."""
    spans = (for_part(span, "") for span in event.evidence if not span.doc)
    return {
        *spans,
        *(structs.replace(quote, part="") for quote in event.quotes if not quote.doc),
        *event.citations,
    }

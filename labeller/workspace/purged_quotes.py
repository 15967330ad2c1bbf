"""Taking a purged document's words out of the labels and releases of the rest of its family."""

from collections.abc import Collection
from functools import cached_property

from msgspec.structs import replace

from labeller.core.alternatives import without_reasons
from labeller.core.document import Span
from labeller.core.entries import Quote
from labeller.core.events import Event
from labeller.core.exact_json import dumps
from labeller.core.field_types import type_of
from labeller.core.plain_text import listed
from labeller.core.schema import Field
from labeller.db import log, releases
from labeller.db.log import Row
from labeller.workspace.base import Workspace


def holds_passages(field: Field) -> bool:
    inner = [*field.keys.values(), *filter(None, [field.of])]
    return type_of(field).is_verbatim or any(map(holds_passages, inner))


class PurgedQuotes:
    """Values stay, but for passages, which are quotes. A reason goes, since it may repeat the text."""

    def __init__(self, ws: Workspace, docs: Collection[str]) -> None:
        self._ws, self._docs = ws, docs

    @cached_property
    def _passage_fields(self) -> set[str]:
        schemas = (self._ws.schema_at(version.body.hash) for version in self._ws.versions["schema"])
        fields = (item for each in schemas for kind in each.types.values() for item in kind.fields.items())
        return {name for name, field in fields if holds_passages(field)}

    def _kept(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(span for span in spans if span.doc not in self._docs)

    def event(self, event: Event) -> Event:
        """It keeps its id, on which later decisions rest."""
        quoted: list[Span | Quote] = [*event.evidence, *event.quotes]
        docs = sorted({each.doc for each in quoted if each.doc and each.doc in self._docs})
        if not docs:
            return event
        quotes = tuple(quote for quote in event.quotes if quote.doc not in self._docs)
        event = replace(
            event,
            evidence=self._kept(event.evidence),
            quotes=quotes,
            reason=None,
            also=without_reasons(event.also),
            purged=(*event.purged, *docs),
        )
        if event.value is None or event.field not in self._passage_fields:
            return event
        # The passages that are left would pass for the whole list.
        reason = f"some of its passages were in {listed(docs)}, which was purged"
        return replace(event, kind="flag", how=None, value=None, accepted={}, reason=reason)

    def release_row(self, body: str) -> str:
        document = releases.decode_document(body)
        labels = {}
        for name, label in document.labels.items():
            if (kept := self._kept(label.evidence)) == label.evidence:
                labels[name] = label
            elif label.value is None or name not in self._passage_fields:
                parts = {path: replace(part, reason=None) for path, part in label.parts.items()}
                labels[name] = replace(
                    label, evidence=kept, reason=None, parts=parts, also=without_reasons(label.also)
                )
        return body if labels == document.labels else dumps(replace(document, labels=labels))

    def incoming(self, row: Row) -> Row:
        """A release's row that quotes one comes in empty, so that its release still matches its hash."""
        body = row.values[-1]
        if not (self._docs and body):
            return row
        if row.table == "events" and body.count('"doc"') > 1:
            event = log.decode_event(body)
            return row if (kept := self.event(event)) is event else log.event_row(kept)
        if row.table == "release_rows" and '"doc"' in body and self.release_row(body) != body:
            return Row(row.table, (*row.values[:-1], None))
        return row

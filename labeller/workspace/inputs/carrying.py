"""Carrying labels over to a document's first text, or to a new one."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from labeller.core.alignment import Alignment
from labeller.core.anchors import placed_quotes, resolve
from labeller.core.document import FrozenText, Span
from labeller.core.entries import Quote
from labeller.core.events import Event
from labeller.core.finding import Finder
from labeller.core.gold import by_field, standing_decisions
from labeller.core.marks import DocumentInfo
from labeller.core.parts import for_part, key_field
from labeller.core.schema import Field
from labeller.db import log
from labeller.workspace.base import Workspace, new_id, now

_CONTEXT = 40


def carried_labels(
    ws: Workspace, info: DocumentInfo, new: FrozenText, alignment: Alignment | None = None
) -> tuple[list[Event], int]:
    """The events to write, and how many labels become stale.

    A label whose quotes are all found again is repeated on the new text. Any other goes stale, even one
    with no quotes: nothing shows that it still holds. Two readings of one file come with their `alignment`,
    and where they have the same words, a label needs no quotes.
    """
    doc_type = ws.schema.types.get(info.type or "")
    if doc_type is None or info.edition is None:
        return [], 0
    old, finder = log.frozen_text(ws.db, info.edition).text, Finder(new)
    same_words = alignment is not None and alignment.first_difference() is None
    carried, stale = [], 0
    for name, events in by_field(log.events(ws.db, [info.id])[info.id], doc_type).items():
        for label in standing_decisions(events, doc_type.fields[name]) if name in doc_type.fields else ():
            if label.kind != "label" or label.text == new.hash:
                continue
            spans = [
                span
                if span.doc
                else _aligned(new, alignment, span) or found_again(finder, doc_type.fields[name], old, span)
                for span in label.evidence
            ]
            copy = repeated(label)
            if all(spans) and spans:
                found = tuple(
                    for_part(s, was.part or "") for s, was in zip(spans, label.evidence, strict=True) if s
                )
                carried.append(structs.replace(copy, evidence=found, citations=(), text=new.hash))
                continue
            if same_words and not spans and label.text in (None, info.text_hash):
                carried.append(structs.replace(copy, text=new.hash))
                continue
            stale += 1
            if label.text is None:
                # It was imported before there was a text, and has stood for the old one since.
                carried.append(structs.replace(copy, text=info.text_hash))
    return carried, stale


def labels_given_evidence(ws: Workspace, info: DocumentInfo, first: FrozenText) -> Iterator[Event]:
    """Labels that were imported with quotes before there was a text, repeated with those quotes placed."""
    doc_type = ws.schema.types.get(info.type or "")
    if doc_type is None:
        return
    finder = Finder(first, ws.conventions)
    for name, events in by_field(log.events(ws.db, [info.id])[info.id], doc_type).items():
        for label in standing_decisions(events, doc_type.fields[name]) if name in doc_type.fields else ():
            if label.kind == "label" and label.quotes:
                placed = with_evidence(label, doc_type.fields[name], label.quotes, finder)
                if placed.evidence:
                    yield structs.replace(repeated(placed), text=first.hash)


def with_evidence(event: Event, field: Field, quotes: Sequence[Quote], finder: Finder | None) -> Event:
    """Quotes that have one sure place become evidence, and the others are kept as they are."""
    field = key_field(field, event.key_path) or field
    own, others = [q for q in quotes if not q.doc], [q for q in quotes if q.doc]
    evidence, unplaced = placed_quotes(finder, field, event.value, own, event.citations)
    # Those of another document wait for `family_carrying`, even where this one has the same words.
    elsewhere = {(quote.part, quote.text) for quote in others} - {(quote.part, quote.text) for quote in own}
    return structs.replace(
        event,
        evidence=tuple(span for span in evidence if (span.part or "", span.quote) not in elsewhere),
        quotes=(*(quote for quote in unplaced if (quote.part, quote.text) not in elsewhere), *others),
    )


def placed_quote(frozen: FrozenText, field: Field, quote: Quote) -> Span | None:
    anchor = resolve(Finder(frozen), field, None, [Quote(quote.text, quote.start, quote.end)])
    return anchor.spans[0] if anchor.status in ("exact", "folded") else None


def repeated(label: Event) -> Event:
    return structs.replace(label, id=new_id(), time=now(), supersedes=(label.id,), carried_from=label.id)


def _aligned(new: FrozenText, alignment: Alignment | None, span: Span) -> Span | None:
    place = alignment.in_new(span.start, span.end) if alignment else None
    found = new.span(*place) if place else None
    # A label may be on a still earlier text than the one that was aligned.
    return found if found and found.quote.split() == span.quote.split() else None


def found_again(finder: Finder, field: Field, old: str, span: Span) -> Span | None:
    text = finder.frozen.text
    before, after = old[max(0, span.start - _CONTEXT) : span.start], old[span.end : span.end + _CONTEXT]
    for lead, tail in ((before, after), (before, ""), ("", after)):
        if (lead or tail) and text.count(lead + span.quote + tail) == 1:
            start = text.index(lead + span.quote + tail) + len(lead)
            return finder.frozen.span(start, start + len(span.quote))
    anchor = resolve(finder, field, None, [Quote(span.quote)], [span.clause] if span.clause else [])
    return anchor.spans[0] if anchor.status in ("exact", "folded") else None

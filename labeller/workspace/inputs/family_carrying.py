"""Carrying labels over when another document of their family gets a text."""

from collections.abc import Collection, Iterator

from msgspec import structs

from labeller.core.document import Span
from labeller.core.entries import Quote
from labeller.core.events import Event
from labeller.core.families import FamilyText
from labeller.core.finding import Finder
from labeller.core.gold import by_field, standing_decisions
from labeller.core.marks import DocumentInfo
from labeller.core.parts import for_part
from labeller.core.plain_text import listed
from labeller.core.schema import Field
from labeller.db import log
from labeller.workspace.base import Workspace, new_id, now
from labeller.workspace.counts import recount
from labeller.workspace.document_ids import Directory
from labeller.workspace.families import all_families, family_text
from labeller.workspace.inputs.carrying import found_again, placed_quote, repeated
from labeller.workspace.log_writes import append


def carry_within_families(ws: Workspace, changed: Collection[str]) -> None:
    """It follows the batch, so that it meets each label once, however many of its texts have changed."""
    flagged = []
    for family in list(all_families(ws)):
        if not any(info.id in changed for info in family):
            continue
        for info in family:
            with ws.db.writing():
                if events := list(_carried(ws, info, changed)):
                    append(ws, [log.event_row(event) for event in events])
                    recount(ws, [info.id])
            flagged += [f"{event.doc} {event.path}" for event in events if event.kind == "flag"]
    if flagged:
        ws.notices.append(f"Flagged, as the new text lacks their evidence: {listed(flagged)}.")


def _carried(ws: Workspace, info: DocumentInfo, changed: Collection[str]) -> Iterator[Event]:
    doc_type, family = ws.schema.types.get(info.type or ""), None
    if doc_type is None:
        return
    for name, events in by_field(log.events(ws.db, [info.id])[info.id], doc_type).items():
        standing = standing_decisions(events, doc_type.fields[name]) if name in doc_type.fields else ()
        flagged = {event.key_path for event in standing if event.kind == "flag"}
        for label in standing:
            quoted = any(span.doc in changed for span in label.evidence) or any(q.doc for q in label.quotes)
            if quoted and label.kind == "label" and label.key_path not in flagged:
                family = family or family_text(ws, info.id)
                if family and (event := _on_new_texts(ws, family, doc_type.fields[name], label)):
                    yield event


def _on_new_texts(ws: Workspace, family: FamilyText, field: Field, label: Event) -> Event | None:
    evidence, unplaced = [], []
    for span in label.evidence:
        if (found := _found(ws, family, field, span)) is None:
            # The words are not repeated here, where a purge of their document would not find them.
            reason = f"{span.doc} has a new text, which lacks the words of the evidence"
            return Event(
                new_id(), label.doc, label.field, "flag", ws.annotator, label.origin, now(),
                reason=reason, guidelines=ws.guidelines.hash, revision=label.revision, shape=label.shape,
                text=label.text, key_path=label.key_path,
            )  # fmt: skip
        evidence.append(found)
    for quote in label.quotes:
        if found := _placed(family, field, quote):
            evidence.append(found)
        else:
            unplaced.append(quote)
    if tuple(evidence) == label.evidence:
        return None
    return structs.replace(repeated(label), evidence=tuple(evidence), quotes=tuple(unplaced))


def _found(ws: Workspace, family: FamilyText, field: Field, span: Span) -> Span | None:
    if not span.doc or family.has(span) or (text := family.text_of(span.doc)) is None:
        return span
    old = log.text_by_hash(ws.db, span.doc, span.text_hash or "") or ""
    found = found_again(Finder(text), field, old, span)
    return found and structs.replace(found, part=span.part, doc=span.doc, text_hash=text.hash)


def _placed(family: FamilyText, field: Field, quote: Quote) -> Span | None:
    doc = quote.doc and Directory((each, each) for each in family.by_doc).find(quote.doc)
    text = family.text_of(doc) if doc else None
    if not (doc and text) or doc == family.own or (found := placed_quote(text, field, quote)) is None:
        return None
    return structs.replace(for_part(found, quote.part), doc=doc, text_hash=text.hash)

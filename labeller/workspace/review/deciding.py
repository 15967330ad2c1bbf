"""Labelling, flagging and undoing. A key press and a command both come through here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from labeller.core.accepted_parts import accepted_parts, kept_evidence
from labeller.core.alternatives import Alternative, not_among
from labeller.core.anchors import placed_quotes, resolve
from labeller.core.document import Span
from labeller.core.entries import Quote
from labeller.core.errors import LabellerError
from labeller.core.events import NO_RULE, Event, How, Origin
from labeller.core.field_types import same, show_value, type_of
from labeller.core.finding import Finder
from labeller.core.gold import Cell
from labeller.core.parts import OMITTED, for_part, key_field, value_at
from labeller.core.place_names import paths_named, place_names
from labeller.core.plain_text import listed, one_line
from labeller.core.predictions import Prediction
from labeller.core.schema import Field, Value
from labeller.db import log
from labeller.workspace.base import Workspace, new_id, now
from labeller.workspace.counts import recount
from labeller.workspace.log_writes import append
from labeller.workspace.review.document_views import DocumentView, FullView
from labeller.workspace.review.read_messages import read_cell

_SPELLING_REASON = "the labels differ only in case or spacing"
# Between digits a space matters: "1 1/2" is not "11/2".
_SPACING = re.compile(r"(?<!\d) | (?!\d)")


@dataclass(frozen=True)
class Decision:
    field: str
    """Its name, or the path of an object's key, such as `parties.borrower`."""
    kind: Literal["label", "flag"] = "label"
    value: Value = None
    evidence: tuple[Span, ...] = ()
    rule: str | None = None
    reason: str | None = None
    origin: Origin = "human"
    shown: Prediction | None = None
    """The prediction that was offered for acceptance."""
    runs: tuple[str, ...] = ()
    spent: int | None = None
    sample: str | None = None
    reconciling: bool = False
    """It settles a disagreement with a blind label."""
    drops_evidence: bool = False
    """The annotator removed the gold's evidence, which a confirmation would otherwise keep."""
    queue: str | None = None
    also: tuple[Alternative, ...] | None = None
    """None keeps the alternatives of a value that stays."""


def kept_alternatives(field: Field, cell: Cell, value: Value) -> tuple[Alternative, ...]:
    """An alternative is a spelling of one value, and goes when that does."""
    labels = [cell.gold_keys] if cell.gold_keys else cell.labels
    kept = (
        each
        for label in labels
        for each in label.also
        if (own := key_field(field, each.key_path))
        and (now := value_at(value, each.key_path)) is not OMITTED
        and same(own, value_at(label.value, each.key_path), now)
    )
    return not_among(kept, ())


def settles_spelling(view: DocumentView, name: str, value: Value) -> bool:
    """Whether the cell is disputed, and its labels and this value differ only in case or spacing."""
    cell, field = view.cell(target := view.target(name)), target.field
    if cell.state != "disputed":
        return False
    return all(same(field, _unspaced(label.value), _unspaced(value)) for label in cell.labels)


def _unspaced(value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _unspaced(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_unspaced(item) for item in value]
    return _SPACING.sub("", " ".join(value.casefold().split())) if isinstance(value, str) else value


def why_reason_is_needed(view: DocumentView, name: str, value: Value, origin: Origin = "human") -> str | None:
    cell, field = view.cell(target := view.target(name)), target.field
    if view.blind or (origin == "model" and any(event.by_person_here for event in cell.standing)):
        return None
    if settles_spelling(view, name, value):
        return None
    if cell.state == "gold" and not same(field, cell.value, value):
        return f"changing the gold ({one_line(show_value(field, cell.value), 40)}) needs a reason"
    return {"flagged": "clearing a flag needs a reason", "disputed": "settling a dispute needs a reason"}.get(
        cell.state
    )


def decide(ws: Workspace, view: DocumentView, decision: Decision) -> Event:
    """It supersedes what the view held, and nothing written since. On return it is committed."""
    target = view.target(decision.field)
    field, cell = target.field, view.cell(target)
    if decision.value is not None and key_field(target.cell, target.key_path) is None:
        raise LabellerError(
            f"schema.toml has no key {field.name}; add it there, or say that it is not stated"
        )
    type_of(field).refuse_repeats(field, decision.value)
    rule, reason = cited_rule(view, decision.rule), (decision.reason or "").strip() or None
    labelling = decision.kind == "label"
    if labelling and not reason and settles_spelling(view, field.name, decision.value):
        reason = _SPELLING_REASON
    if (
        labelling
        and not reason
        and (why := why_reason_is_needed(view, field.name, decision.value, decision.origin))
    ):
        raise LabellerError(f"{view.id}, {field.name}: {why}; add --reason TEXT")
    for span in decision.evidence:
        if (
            view.frozen is None
            or not span.quote
            or view.frozen.span(span.start, span.end) != for_part(span, "")
        ):
            raise LabellerError(f"{view.id}: the evidence is not a slice of the text; select it again")
    how = _how(field, cell, decision) if labelling else None
    evidence = decision.evidence
    citations: tuple[str, ...] = ()
    first_how = None
    if how == "confirmed" and (gold := cell.label):
        # Confirming a label must not cost it the rule and reason that it was made with.
        revision = ws.revision_since(gold.guidelines) if not view.blind else None
        rule = rule or (revision.id_today(gold.rule) if revision and gold.rule else gold.rule)
        reason = reason or (gold.reason if gold.how != "imported" else None)
        first_how = gold.first_how or gold.how if gold.by_person_here else None
        if not evidence and not decision.drops_evidence:
            # The same items in another order are the same value, and their spans must follow them.
            moved = type_of(field).has_items and gold.value != decision.value
            evidence = (
                kept_evidence(field, gold.value, gold.evidence, decision.value) if moved else gold.evidence
            )
        if evidence == gold.evidence or all(span.clause in gold.citations for span in evidence):
            citations = gold.citations
    event = Event(
        id=new_id(),
        doc=view.id,
        field=target.cell.name,
        key_path=target.key_path,
        kind=decision.kind,
        annotator=ws.annotator,
        origin=decision.origin,
        time=now(),
        how=how,
        first_how=first_how,
        value=decision.value,
        evidence=_stored(view, evidence),
        citations=citations,
        rule=rule,
        reason=reason,
        supersedes=tuple(
            e.id for e in cell.standing if not (decision.origin == "model" and e.by_person_here)
        ),
        guidelines=view.guidelines.hash,
        revision=target.cell.revision,
        shape=target.cell.shape,
        text=view.text_hash,
        runs=decision.runs,
        accepted=_accepted(view, field, cell, decision) if labelling and how != "accepted" else {},
        unassisted=isinstance(view, FullView)
        and view.unassisted
        and all(e.unassisted for e in cell.standing),
        spent=decision.spent,
        blind=view.blind,
        sample=decision.sample,
        queue=decision.queue,
        also=kept_alternatives(field, cell, decision.value) if decision.also is None else decision.also,
    )
    with ws.db.writing():
        _append(ws, [event])
        if isinstance(view, FullView):
            read_cell(ws, view, field.name)
    if labelling and decision.origin == "model" and any(label.by_person_here for label in cell.labels):
        ws.notices.append("A model's label never replaces a person's, so it is only logged.")
    return event


def _stored(view: DocumentView, evidence: tuple[Span, ...]) -> tuple[Span, ...]:
    spans = [view.family.stored(span) if view.family else span for span in evidence]
    if not all(spans):
        raise LabellerError(f"{view.id}: a span runs from one text of the family into the next; shorten it")
    return tuple(filter(None, spans))


def _how(field: Field, cell: Cell, decision: Decision) -> How:
    if cell.state == "disputed" or decision.reconciling:
        return "adjudicated"
    if cell.state == "gold":
        return "confirmed" if same(field, cell.value, decision.value) else "corrected"
    if decision.shown is None:
        return "entered"
    return (
        "accepted"
        if decision.shown.usable and same(field, decision.shown.value, decision.value)
        else "corrected"
    )


def _accepted(view: DocumentView, field: Field, cell: Cell, decision: Decision) -> dict[str, tuple[str, ...]]:
    """Only a run that was on screen can have given a part. The one under review comes first."""
    if not type_of(field).has_items or not decision.value:
        return {}
    shown = [(run, each) for run, each in view.predictions(field.name).items() if run in decision.runs]
    shown.sort(key=lambda pair: pair[1] != decision.shown)
    return accepted_parts(field, decision.value, decision.evidence, dict(shown), cell.label)


def cited_rule(view: DocumentView, rule: str | None) -> str | None:
    if rule is None or rule in view.guidelines.rules:
        return rule
    return NO_RULE if rule.lower() in (NO_RULE, "0") else view.guidelines.rule(rule).id


def evidence_from_quotes(
    view: DocumentView, name: str, quotes: Sequence[str], clauses: Sequence[str] = (), doc: str | None = None
) -> tuple[Span, ...]:
    """Each quote must be in the text, and in one place. `clauses` narrow the choice, and so does `doc`."""
    if view.family:
        return tuple(
            span
            for quote in quotes
            for span in _in_family(view, quote, doc, partial(_of_quote, name, quote, clauses))
        )
    if quotes and view.frozen is None:
        raise LabellerError(f"{view.id} has no text to quote; add its file first, or leave out --quote")
    finder = Finder(view.frozen) if view.frozen else None
    spans, clauses = [], paths_named(view.frozen, clauses)
    for quote in quotes:
        anchor = resolve(finder, view.target(name).field, None, [Quote(quote)], clauses)
        place = f"{view.id}: the quote {one_line(quote, 50)!r}"
        if anchor.status == "ambiguous":
            names = place_names(view.frozen, (span.clause for span in anchor.spans))
            among = listed([f"'{name}'" if " " in name else name for name in names])
            raise LabellerError(f"{place} is in clauses {among}; quote more words, or add --clause CLAUSE")
        if anchor.struck:
            raise LabellerError(f"{place} is struck out, wholly or in part, and so cannot be evidence")
        if anchor.status not in ("exact", "folded"):
            near = f" (the nearest is {one_line(anchor.spans[0].quote, 80)!r})" if anchor.spans else ""
            raise LabellerError(f"{place} is not in the text{near}; copy it from `labeller show DOC --text`")
        spans.append(anchor.spans[0])
    return tuple(spans)


def evidence_of_passages(
    view: DocumentView, name: str, passages: list[Value], clauses: Sequence[str] = (), doc: str | None = None
) -> tuple[Span, ...]:
    """Each passage must be in the text, and in one place. `clauses` narrow the choice."""
    if view.frozen is None:
        return ()
    if view.family:
        return tuple(
            for_part(span, str(index))
            for index, passage in enumerate(passages)
            for span in _in_family(view, passage, doc, partial(_of_passage, name, passage, clauses))
        )
    clauses = paths_named(view.frozen, clauses)
    spans, unplaced = placed_quotes(Finder(view.frozen), view.target(name).field, passages, (), clauses)
    for quote in unplaced:
        evidence_from_quotes(view, name, [quote.text], clauses)  # It says why, unless one clause repeats it.
        raise LabellerError(
            f"{view.id}: the passage {one_line(quote.text, 50)!r} is in the text more than once; "
            "give more of its words, or select it in `labeller review`"
        )
    return spans


def _of_quote(name: str, quote: str, clauses: Sequence[str], view: DocumentView) -> tuple[Span, ...]:
    return evidence_from_quotes(view, name, [quote], clauses)


def _of_passage(name: str, passage: str, clauses: Sequence[str], view: DocumentView) -> tuple[Span, ...]:
    return evidence_of_passages(view, name, [passage], clauses)


def _in_family(
    view: DocumentView, words: str, doc: str | None, place: Callable[[DocumentView], tuple[Span, ...]]
) -> list[Span]:
    """In `doc`, or else in the document's own text, or else in the one other text that has the words."""
    family = view.family
    assert family
    having = [each.doc for each in family.members if Finder(each.frozen).search(words, 1)]
    if doc is None and having[1:] and view.id not in having:
        raise LabellerError(
            f"{view.id}: the quote {one_line(words, 50)!r} is in {listed(having)}; choose with --in DOC"
        )
    member = family.by_doc[doc or next(iter(having), view.id)]
    spans = place(replace(view, id=member.doc, frozen=member.frozen))
    return [family.span(member.start + span.start, member.start + span.end) for span in spans]


def last_decision(ws: Workspace, blind: str | None = None) -> Event | None:
    """This annotator's newest decision that still stands undone, in the given blind pass or outside any."""
    for event in log.decisions_by(ws.db, ws.annotator):
        if event.blind == blind and all(
            e.undoes != event.id for e in log.events(ws.db, [event.doc])[event.doc]
        ):
            return event
    return None


def undo(ws: Workspace, blind: str | None = None) -> Event:
    """Returns the decision that was undone."""
    with ws.db.writing():
        target = last_decision(ws, blind)
        if target is None:
            raise LabellerError(f"{ws.annotator} has no decision to undo")
        undone = [target.id]
        for event in sorted(log.events(ws.db, [target.doc])[target.doc], key=lambda event: event.order):
            if event.carried_from in undone:
                undone.append(event.id)
        who = ws.annotator, target.origin, now()
        _append(
            ws,
            [
                Event(
                    new_id(),
                    target.doc,
                    target.field,
                    "undo",
                    *who,
                    undoes=i,
                    blind=blind,
                    key_path=target.key_path,
                )
                for i in undone
            ],
        )
    return target


def _append(ws: Workspace, events: list[Event]) -> None:
    with ws.db.writing():
        append(ws, [log.event_row(event) for event in events])
        recount(ws, [events[0].doc])

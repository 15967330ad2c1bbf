"""A decision as a command or a program gives it: a value still to be read, and quotes still to be placed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from labeller.core.errors import LabellerError, Unreadable
from labeller.core.events import Event, Origin
from labeller.core.field_types import from_plain, read_value, type_of
from labeller.core.schema import Field, Value
from labeller.workspace.base import Workspace
from labeller.workspace.document_ids import find_document
from labeller.workspace.review.alternatives import confirmation, with_alternatives
from labeller.workspace.review.blind_review import BlindReview
from labeller.workspace.review.deciding import Decision, decide, evidence_from_quotes, evidence_of_passages
from labeller.workspace.review.document_views import DocumentView, open_view, typing_conventions
from labeller.workspace.review.family_views import family_warnings, with_family
from labeller.workspace.review.marking import infer_type
from labeller.workspace.review.training_review import TrainingReview
from labeller.workspace.training import Lesson


@dataclass(frozen=True)
class TypedDecision:
    doc: str
    field: str
    kind: Literal["label", "flag"] | None
    """None keeps the gold, and changes only its alternatives."""
    value: Any = None
    also: Sequence[Any] = ()
    not_also: Sequence[Any] = ()
    quotes: Sequence[str] = ()
    clauses: Sequence[str] = ()
    quoted_doc: str | None = None
    rule: str | None = None
    reason: str | None = None
    origin: Origin = "human"
    blind: bool = False
    training: bool = False
    exact: bool = False
    """The values are a program's, so a string is text where the field takes text as well as numbers."""


class Decided(NamedTuple):
    event: Event
    field: Field
    state: str
    lesson: Lesson | None


def decide_typed(ws: Workspace, typed: TypedDecision) -> Decided:
    doc, name = find_document(ws, typed.doc), typed.field
    review = TrainingReview(ws, doc) if typed.training else BlindReview(ws, doc) if typed.blind else None
    if review is None:
        infer_type(ws, doc, name)
    view = review.view(doc) if review else with_family(ws, open_view(ws, doc))
    field, decision = view.target(name).field, _decision(ws, view, typed)
    event = review.save(view, decision) if review else decide(ws, view, decision)
    view = review.view(doc, view) if review else with_family(ws, open_view(ws, doc, view), view)
    state = "blind" if review else view.cell(view.target(name)).state if view.paths(name) else "unlabelled"
    warnings = [*view.contradictions(field.name), *family_warnings(view, field.name, decision.evidence)]
    ws.notices.extend(f"Warning: {words}." for words in warnings)
    return Decided(event, field, state, review.lesson(event) if review else None)


def _of_program(field: Field, raw: Any) -> Any:
    """A value that the API itself gave out, such as a prediction's, stays as it is."""
    with suppress(Unreadable):
        if read_value(field, raw) == raw:
            return raw
    return from_plain(field, raw)


def _decision(ws: Workspace, view: DocumentView, typed: TypedDecision) -> Decision:
    name, field = typed.field, view.target(typed.field).field
    quoted_doc = typed.quoted_doc and find_document(ws, typed.quoted_doc)
    if quoted_doc and quoted_doc not in (view.family.by_doc if view.family else [view.id]):
        raise LabellerError(
            f"{quoted_doc} is not a text of {view.id}'s family; link them with `labeller mark DOC "
            "--amends BASE`"
        )

    def read(raw: Any) -> Value:
        try:
            return read_value(
                field, _of_program(field, raw) if typed.exact else raw, typing_conventions(ws, view)
            )
        except Unreadable as error:
            raise LabellerError(f"{view.id}, {field.name}: {error}") from None

    if isinstance(typed.value, str) and not typed.value.strip():
        raise LabellerError(
            f"{view.id}, {field.name}: the value is empty; give one, or pass --absent if the "
            "document does not state it"
        )
    value = read(typed.value)
    evidence = evidence_from_quotes(view, name, typed.quotes, typed.clauses, quoted_doc)
    if type_of(field).is_verbatim and value:
        evidence += evidence_of_passages(view, name, value, typed.clauses, quoted_doc)
    if typed.kind:
        decision = Decision(name, typed.kind, value, evidence, typed.rule, typed.reason, typed.origin)
    else:
        decision = replace(confirmation(view, name), evidence=evidence, origin=typed.origin)
    if not (typed.also or typed.not_also):
        return decision
    accepted, withdrawn = [*map(read, typed.also)], [*map(read, typed.not_also)]
    return with_alternatives(ws, view, decision, accepted, withdrawn, typed.rule, typed.reason)

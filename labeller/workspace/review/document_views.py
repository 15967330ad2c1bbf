"""A document as one annotator may see it. What a view does not hold, no screen can show."""

from dataclasses import dataclass, field

from labeller.core.checks import broken_checks
from labeller.core.document import FrozenText
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.gold import Cell, by_field
from labeller.core.guidelines import Guidelines
from labeller.core.marks import DocumentInfo
from labeller.core.predictions import Prediction
from labeller.core.schema import DocumentType
from labeller.core.values import Conventions
from labeller.db import log
from labeller.db.derived import Predictions
from labeller.workspace.base import Workspace
from labeller.workspace.visibility import visible_state


@dataclass
class DocumentView:
    """Text, fields, guidelines and the annotator's own work: all that a blind pass may show."""

    id: str
    doc_type: DocumentType
    guidelines: Guidelines
    edition: str | None
    text_hash: str | None
    frozen: FrozenText | None
    cells: dict[str, Cell]
    history: dict[str, list[Event]]
    blind: str | None = None

    def predictions(self, name: str) -> dict[str, Prediction]:
        return {}

    def contradictions(self, name: str) -> list[str]:
        """The broken cross-field checks in which this field's gold takes part."""
        values = {each: cell.value for each, cell in self.cells.items() if cell.state == "gold"}
        return [broken.words for broken in broken_checks(self.doc_type, values) if name in broken.fields]


@dataclass(kw_only=True)
class FullView(DocumentView):
    info: DocumentInfo
    all_predictions: Predictions = field(default_factory=dict)
    unassisted: bool = False
    """Predictions are withheld until every field has been decided."""
    independent: bool = False
    """Other annotators' labels are withheld until this one has decided every field."""

    def predictions(self, name: str) -> dict[str, Prediction]:
        return self.all_predictions.get(name, {})


def text_of(ws: Workspace, edition: str | None, earlier: DocumentView | None) -> FrozenText | None:
    """`earlier` saves reading the same text again."""
    if earlier and earlier.edition == edition:
        return earlier.frozen
    return log.frozen_text(ws.db, edition) if edition else None


def open_view(ws: Workspace, doc: str, earlier: DocumentView | None = None) -> FullView:
    state = visible_state(ws, doc)
    info, doc_type = state.info, state.doc_type
    if doc_type is None:
        types = "|".join(ws.schema.types)
        raise LabellerError(
            f"{doc} has no document type; give it one with `labeller mark {doc} --type {types}`"
        )
    events = sorted((event for event in state.events if not event.blind), key=lambda event: event.order)
    return FullView(
        doc,
        doc_type,
        ws.guidelines,
        info.edition,
        info.text_hash,
        text_of(ws, info.edition, earlier),
        state.cells,
        by_field(events, doc_type),
        info=info,
        all_predictions=state.predictions,
        unassisted=state.unassisted,
        independent=state.independent,
    )


def typing_conventions(ws: Workspace, view: DocumentView) -> Conventions:
    """The workspace's locale, or else how the document itself writes numbers and dates."""
    return ws.conventions.or_else(Conventions.of_text(view.frozen.text)) if view.frozen else ws.conventions

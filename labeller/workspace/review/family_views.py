"""A document's view with its family's texts joined to its own, as the screen and `label` work on it."""

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from labeller.core.document import Span
from labeller.core.families import FamilyText, joined_event
from labeller.core.gold import cells_of
from labeller.core.place_names import place_name
from labeller.core.plain_text import listed, one_line
from labeller.workspace.base import Workspace
from labeller.workspace.families import family_text
from labeller.workspace.review.document_views import DocumentView

if TYPE_CHECKING:
    from labeller.core.amended_places import AmendedPlaces

View = TypeVar("View", bound=DocumentView)


def with_family(ws: Workspace, view: View, earlier: DocumentView | None = None) -> View:
    """Its labels' spans have the joined text's offsets, and `decide` turns them back."""
    family = family_text(ws, view.id, earlier.family if earlier else None)
    quoting = [event for event in view.events if any(span.doc for span in event.evidence)]
    if family is None and not quoting:
        return view
    events = [joined_event(family, event) for event in view.events]
    cells = view.whole_cells
    if quoting:
        cells = cells_of(events, view.declared, view.units, view.text_hash, view.blind)
    outside = {
        event.id: sorted(docs)
        for event in quoting
        if (docs := {s.doc for s in event.evidence if s.doc and not (family and family.has(s))})
    }
    return replace(view, frozen=family or view.frozen, events=events, whole_cells=cells, outside=outside)


def member_view(view: DocumentView, offset: int) -> DocumentView:
    """For the pages and the original of the text at this offset."""
    if view.family is None:
        return view
    member = view.family.member_at(offset)
    return replace(view, id=member.doc, edition=member.edition, frozen=member.frozen)


def family_warnings(view: DocumentView, name: str, evidence: tuple[Span, ...]) -> list[str]:
    """`view` is with its family, and `evidence` is what the value rests on."""
    lines = []
    for label in view.cells[name].labels if name in view.cells else ():
        if docs := view.outside.get(label.id):
            lines.append(
                f"Its evidence is in {listed(docs)}, which has another text now or has left this family"
            )
        if label.purged:
            lines.append(f"Its evidence in {listed(list(label.purged))} was purged")
    return lines + (_later(view.family, evidence) if view.family else [])


def gold_warnings(view: DocumentView) -> dict[str, list[str]]:
    labels = {name: cell.label for name, cell in view.cells.items() if cell.label}
    return {
        name: lines
        for name, label in labels.items()
        if (lines := family_warnings(view, name, label.evidence))
    }


@lru_cache(maxsize=1)
def _amended_places(family: FamilyText) -> "AmendedPlaces":
    """Every frame asks for the warnings."""
    from labeller.core.amended_places import AmendedPlaces

    return AmendedPlaces(family)


def _later(family: FamilyText, evidence: tuple[Span, ...]) -> list[str]:
    return [
        f"A later amendment mentions “{one_line(span.quote, 40)}”: {place_name(family, span.clause)}"
        for span in _amended_places(family).mentions(evidence)
    ]

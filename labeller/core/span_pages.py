"""Evidence with its page and boxes, as `show` and a release give it."""

from collections.abc import Callable
from decimal import Decimal

from msgspec import UNSET
from msgspec.structs import replace

from labeller.core.boxes import PAGE_UNITS, PageBoxes
from labeller.core.document import FrozenText, Span, SpanBox
from labeller.core.release import GoldDocument


def with_page(span: Span, frozen: FrozenText, boxes: PageBoxes | None) -> Span:
    lines = tuple(
        SpanBox(page, *(Decimal(side) / PAGE_UNITS for side in sides))
        for page, *sides in (boxes.boxes(span.start, span.end) if boxes else ())
    )
    return replace(span, page=frozen.page_at(span.start) or UNSET, boxes=lines or UNSET)


def without_pages(document: GoldDocument) -> GoldDocument:
    return with_each_span(document, lambda span: replace(span, page=UNSET, boxes=UNSET))


def with_each_span(document: GoldDocument, changed: Callable[[Span], Span]) -> GoldDocument:
    labels = {
        name: replace(label, evidence=tuple(map(changed, label.evidence)))
        for name, label in document.labels.items()
    }
    return replace(document, labels=labels)

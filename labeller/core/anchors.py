"""Where a prediction's evidence stands in the text. The quote decides; citations and offsets are hints."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from labeller.core.document import Span
from labeller.core.entries import Quote
from labeller.core.field_types import type_of
from labeller.core.finding import MOST_SPANS, Finder
from labeller.core.scanning.folding import Place, find_all, fold, is_whole, same_hyphens
from labeller.core.scanning.near_quotes import differences, digits_note, nearest
from labeller.core.schema import Field, Value
from labeller.core.values.spelling import lower

__all__ = ["Anchor", "AnchorStatus", "differences", "resolve"]

AnchorStatus = Literal["exact", "folded", "located", "ambiguous", "approximate", "missing", "none"]
_WORST_LAST = ("exact", "folded", "ambiguous", "approximate", "missing")
_MOST_HITS = 500
# How much more alike a near quote must be to draw the anchor out of a hinted clause.
_HINT_BONUS = 0.2


class Anchor(Struct, frozen=True, omit_defaults=True):
    status: AnchorStatus
    spans: tuple[Span, ...] = ()
    note: str = ""
    parts: int = 1
    """How many leading spans together are the evidence. Any further spans are other hits, best first."""


def resolve(
    finder: Finder | None,
    field: Field,
    value: Value,
    quotes: Sequence[Quote] = (),
    citations: Sequence[str] = (),
) -> Anchor:
    if finder is None:
        return Anchor("none")
    clauses = finder.frozen.clauses if citations else ()
    hints = [(clause.start, clause.end) for clause in clauses if clause.path in citations]
    if anchors := [_anchor(finder, quote, hints) for quote in quotes if quote.text.strip()]:
        return anchors[0] if len(anchors) == 1 else _together(anchors)
    spans, parts, lacking = finder.locate_parts(field, value, hints)
    if lacking:
        is_whole_value = type_of(field).is_scalar
        return Anchor("missing", note="" if is_whole_value else "not in the text: " + "; ".join(lacking[:5]))
    return Anchor("located", tuple(spans), parts=parts) if spans else Anchor("none")


def _together(anchors: list[Anchor]) -> Anchor:
    """Several quotes are as good as the worst of them."""
    status = max((anchor.status for anchor in anchors), key=_WORST_LAST.index)
    leading = dict.fromkeys(span for anchor in anchors for span in anchor.spans[:1])
    spans = leading | dict.fromkeys(span for anchor in anchors for span in anchor.spans[1:])
    notes = [
        f"quote {number}: {anchor.note or 'not in the text'}"
        for number, anchor in enumerate(anchors, 1)
        if anchor.note or anchor.status == "missing"
    ]
    return Anchor(status, tuple(spans), "; ".join(notes), max(1, len(leading)))


def _anchor(finder: Finder, quote: Quote, hints: list[Place]) -> Anchor:
    words = quote.text.strip()
    if quote.start is None:
        return _by_words(finder, words, hints)
    text = finder.frozen.text
    end = quote.start + len(quote.text) if quote.end is None else quote.end
    if 0 <= quote.start < end <= len(text):
        there = text[quote.start : end]
        start, there = quote.start + len(there) - len(there.lstrip()), there.strip()
        if there == words or (fold(there) == fold(words) and same_hyphens(words, there)):
            return _resolved(words, [finder.frozen.span(start, start + len(there))])
    anchor = _by_words(finder, words, hints)
    note = f"the offsets {quote.start}-{end} were off: they do not hold this quote"
    return replace(anchor, note="; ".join(filter(None, (anchor.note, note))))


def _resolved(words: str, spans: list[Span]) -> Anchor:
    return Anchor("exact" if spans[0].quote == words else "folded", tuple(spans))


def _by_words(finder: Finder, words: str, hints: list[Place]) -> Anchor:
    hinted = [place for hint in hints for place in _occurrences(finder, words, hint)]
    everywhere = _occurrences(finder, words, (0, len(finder.frozen.text)))
    spans = [finder.frozen.span(*place) for place in dict.fromkeys(hinted + everywhere)]
    if not spans:
        return _approximate(finder, words, hints)
    clauses = {span.clause for span in spans[: len(hinted) or None]}
    if len(clauses) > 1:
        count = f"{len(clauses)} cited" if hinted else "several"
        return Anchor("ambiguous", tuple(spans[:MOST_SPANS]), f"{count} clauses contain the quote")
    return _resolved(words, spans[:MOST_SPANS])


def _occurrences(finder: Finder, words: str, within: Place) -> list[Place]:
    """Those that start in a stretch. One that cuts a word in two counts only if all do."""
    text = finder.frozen.text
    found = set(islice(find_all(text, words, within[0], within[1] + len(words) - 1), _MOST_HITS))
    for spelling in {words, normalize("NFC", words)}:
        for start, end in islice(finder.scans.folded.find(fold(spelling), within=within), _MOST_HITS):
            if (start, end) not in found and same_hyphens(spelling, text[start:end]):
                found.add((start, end))
    places = sorted(place for place in found if within[0] <= place[0] < within[1])
    return [place for place in places if is_whole(text, *place)] or places


def _approximate(finder: Finder, words: str, hints: list[Place]) -> Anchor:
    scans = finder.scans
    stretches = [*hints[:10], (0, len(scans.text))]
    found: list[tuple[float, Place]] = []
    for index, stretch in enumerate(stretches):
        bonus = _HINT_BONUS if index < len(stretches) - 1 else 0
        if place := next(scans.folded.find(lower(fold(words)), any_case=True, within=stretch), None):
            found.append((1 + bonus, place))
        elif near := nearest(scans.plain, words, stretch):
            found.append((near.likeness + bonus, near[1:]))
    if not found:
        return Anchor("missing")
    span = finder.frozen.span(*max(found, key=lambda scored: scored[0])[1])
    return Anchor("approximate", (span,), digits_note(words, span.quote))

"""Where a prediction's evidence stands in the text. The quote decides; all else is a hint."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from labeller.core.document import Span
from labeller.core.entries import PageHint, Quote
from labeller.core.field_types import type_of
from labeller.core.finding import Finder
from labeller.core.part_places import MOST_SPANS, around
from labeller.core.parts import enclosing, for_part, within
from labeller.core.plain_text import one_line
from labeller.core.scanning.folding import Place, find_all, fold, same_hyphens
from labeller.core.scanning.near_quotes import differences, digits_note, nearest
from labeller.core.scanning.written_numbers import whole_place
from labeller.core.schema import Field, Value
from labeller.core.values.spelling import lower

__all__ = ["Anchor", "AnchorStatus", "differences", "placed_quotes", "resolve"]

AnchorStatus = Literal["exact", "folded", "located", "ambiguous", "approximate", "missing", "none"]
RESOLVED = ("exact", "folded", "located")
_WORST_LAST = ("exact", "folded", "ambiguous", "approximate", "missing")
_UNSURE = ("ambiguous", "approximate")
_MOST_HITS = 500
_MOST_NOTES = 12
# How much more alike a near quote must be to draw the anchor out of a hinted clause.
_HINT_BONUS = 0.2


class Anchor(Struct, frozen=True, omit_defaults=True):
    status: AnchorStatus
    spans: tuple[Span, ...] = ()
    note: str = ""
    parts: int = 1
    """How many leading spans together are the evidence. Any further spans are other hits, best first."""
    missing: tuple[str, ...] = ()
    """The paths of the parts of a list or an object that are not in the text, or not in their row."""
    unsure: tuple[str, ...] = ()
    """The paths of those whose place is ambiguous or approximate."""
    struck: tuple[int, ...] = ()
    """Where the struck text stood that a quote or the value rests on."""

    @property
    def evidence(self) -> tuple[Span, ...]:
        """A part that has a sure place keeps it, whatever became of the others."""
        if self.status in RESOLVED:
            return self.spans[: self.parts]
        unsure = set(self.unsure)
        return tuple(span for span in self.spans[: self.parts] if span.part and span.part not in unsure)


QuoteAnchor = tuple[Quote, Anchor]


def resolve(
    finder: Finder | None,
    field: Field,
    value: Value,
    quotes: Sequence[Quote] = (),
    citations: Sequence[str] = (),
    near: Sequence[Place] = (),
    pages: Sequence[PageHint] = (),
) -> Anchor:
    """A value with no quote is looked for first on its pages, in the cited clauses and `near` stretches."""
    if finder is None:
        return Anchor("none")
    anchor = _in_live_text(finder, field, value, quotes, citations, near, pages)
    if not finder.frozen.layout.struck:
        return anchor
    from labeller.core.struck_text import struck_uses  # Most documents have none, and start-up is short.

    passages = value if type_of(field).is_verbatim and isinstance(value, list) else []
    uses = struck_uses(finder, field, value, [*(quote.text for quote in quotes), *map(str, passages)])
    if not uses:
        return anchor
    # The nearest live words are what replaced the quote, and so no evidence for it.
    kept = tuple(span for span in anchor.evidence if span.part)
    note = "; ".join(use.note for use in uses[:_MOST_NOTES])
    struck = tuple(dict.fromkeys(use.struck.at for use in uses))
    missing = tuple(dict.fromkeys(anchor.missing + anchor.unsure))
    return Anchor("missing", kept, note, max(1, len(kept)), missing, struck=struck)


def _in_live_text(
    finder: Finder,
    field: Field,
    value: Value,
    quotes: Sequence[Quote],
    citations: Sequence[str],
    near: Sequence[Place],
    pages: Sequence[PageHint],
) -> Anchor:
    hints = _cited(finder, citations)
    if type_of(field).is_verbatim and isinstance(value, list):
        passages = _passage_quotes(value, quotes)
        return _together([(quote, _passage(finder, quote, hints)) for quote in passages], "passage")
    anchors = _quoted(finder, quotes, hints)
    if anchors and (value is None or type_of(field).is_scalar):
        return _together(anchors)
    if not anchors:
        return _on_pages(finder, field, value, pages) or _located(finder, field, value, [*hints, *near])
    located = _located(finder, field, value, _sure_places(anchors) or hints)
    return _with_parts(_together(_in_their_rows(finder, anchors, located)), located)


def placed_quotes(
    finder: Finder | None, field: Field, value: Value, quotes: Sequence[Quote], citations: Sequence[str] = ()
) -> tuple[tuple[Span, ...], tuple[Quote, ...]]:
    """For a label: the quotes and passages that have one sure place, as evidence, and the others."""
    is_passages = type_of(field).is_verbatim and isinstance(value, list)
    quotes = _passage_quotes(value, quotes) if is_passages else list(dict.fromkeys(quotes))
    if finder is None:
        return (), tuple(quotes)
    hints = _cited(finder, citations)
    if is_passages:
        anchors = [(quote, _passage(finder, quote, hints)) for quote in quotes]
    else:
        anchors = _quoted(finder, quotes, hints)
        if any(quote.part and len(anchor.spans) > 1 for quote, anchor in anchors):
            located = _located(finder, field, value, _sure_places(anchors) or hints)
            anchors = _in_their_rows(finder, anchors, located)
    return (
        tuple(
            for_part(anchor.spans[0], quote.part) for quote, anchor in anchors if anchor.status in RESOLVED
        ),
        tuple(quote for quote, anchor in anchors if anchor.status not in RESOLVED),
    )


def _cited(finder: Finder, citations: Sequence[str]) -> list[Place]:
    clauses = finder.frozen.clauses if citations else ()
    return [(clause.start, clause.end) for clause in clauses if clause.path in citations]


def _quoted(finder: Finder, quotes: Sequence[Quote], hints: list[Place]) -> list[QuoteAnchor]:
    """Many rows may quote the same words, which are looked for once."""
    said = [(quote, replace(quote, part="", confidence=None)) for quote in quotes if quote.text.strip()]
    anchors = {words: _anchor(finder, words, hints) for words in {words for _, words in said}}
    return [(quote, anchors[words]) for quote, words in said]


def _sure_places(anchors: list[QuoteAnchor]) -> list[Place]:
    return [
        (span.start, span.end)
        for quote, anchor in anchors
        if anchor.status in RESOLVED and not (quote.part and anchor.spans[1:])
        for span in anchor.spans[:1]
    ]


def _located(finder: Finder, field: Field, value: Value, hints: Sequence[Place]) -> Anchor:
    spans, parts, lacking, missing = finder.locate_parts(field, value, hints)
    if not lacking:
        return Anchor("located", tuple(spans), parts=parts) if spans else Anchor("none")
    if type_of(field).is_scalar:
        return Anchor("missing")
    note = "not in the text: " + "; ".join(lacking[:5])
    return Anchor("missing", tuple(spans[:parts]), note, max(1, parts), missing)


def _on_pages(finder: Finder, field: Field, value: Value, pages: Sequence[PageHint]) -> Anchor | None:
    """None where the value is neither in the boxes nor on the pages that were named."""
    each = [stretches for page in pages if (stretches := finder.hinted(page))]
    for width in (0, -1) if each else ():
        hints = [place for stretches in each for place in stretches[width]]
        anchor = _located(finder, field, value, hints)
        if any(start <= span.start < end for span in anchor.spans[: anchor.parts] for start, end in hints):
            return anchor
    return None


def _narrowed(finder: Finder, quote: Quote, hints: list[Place]) -> list[Place]:
    """Its box or page, if the quote stands there, and of that what the cited clauses share, if it does."""
    words = quote.text.strip()
    for stretches in finder.hinted(quote.page) if quote.page else ():
        shared = [(max(a, c), min(b, d)) for a, b in stretches for c, d in hints if max(a, c) < min(b, d)]
        for places in (shared, stretches):
            if any(_occurrences(finder, words, each) for each in places):
                return places
    return hints


def _row_of(path: str) -> str:
    """The item that a part belongs to, or "" outside any list."""
    steps = path.split(".")
    while steps and not steps[-1].isdecimal():
        steps.pop()
    return ".".join(steps)


def _in_their_rows(finder: Finder, anchors: list[QuoteAnchor], located: Anchor) -> list[QuoteAnchor]:
    """A part's quote that the text repeats is meant where two or more values of its row stand together."""
    rows: dict[str, dict[str, Place]] = {}
    for span in located.evidence:
        rows.setdefault(_row_of(span.part or ""), {})[span.part or ""] = span.start, span.end
    settled = []
    for quote, anchor in anchors:
        row = rows.get(_row_of(quote.part), {}) if _row_of(quote.part) else {}
        own = [at for path, at in row.items() if within(path, quote.part) is not None]
        if own and len(row) > 1 and anchor.spans[1:]:
            words = quote.text.strip()
            for start, end in _occurrences(finder, words, around(own)):
                if any(start < at[1] and at[0] < end for at in own):
                    anchor = _resolved(words, [finder.frozen.span(start, end)])
                    break
        settled.append((quote, anchor))
    return settled


def _with_parts(quoted: Anchor, located: Anchor) -> Anchor:
    """The quotes decide the status. Where some parts of a list have one, the others are located."""
    leading = quoted.spans[: quoted.parts]
    backed = {span.part for span in quoted.evidence if span.part}
    has_quote = {*backed, *quoted.missing, *quoted.unsure}
    added = tuple(
        span
        for span in located.evidence
        if backed and _row_of(span.part or "") and has_quote.isdisjoint(enclosing(span.part or ""))
    )
    return replace(
        quoted,
        spans=(*leading, *added, *quoted.spans[quoted.parts :]),
        parts=max(1, len(leading) + len(added)),
        missing=tuple(dict.fromkeys(quoted.missing + located.missing)),
    )


def _passage_quotes(passages: list[Value], quotes: Sequence[Quote]) -> list[Quote]:
    """Each passage as a quote of its own, with the offsets of the quote that repeats it, if one does."""
    given: dict[str, list[Quote]] = {}
    for quote in sorted(quotes, key=lambda quote: not quote.part):
        given.setdefault(fold(quote.text), []).append(quote)
    found = []
    for index, passage in enumerate(passages):
        alike = given.get(fold(str(passage)), [])
        own = next((quote for quote in alike if quote.part == str(index)), alike[0] if alike else None)
        if own:
            alike.remove(own)
        found.append(replace(own or Quote(str(passage)), part=str(index)))
    return found


def _passage(finder: Finder, quote: Quote, hints: list[Place]) -> Anchor:
    """Its place is what is labelled, so even a second one in the same clause leaves it open."""
    start, text = quote.start, finder.frozen.text
    if start is not None and text.startswith(quote.text, start):
        return Anchor("exact", (finder.frozen.span(start, start + len(quote.text)),))
    anchor, hints = _anchor(finder, quote, hints), _narrowed(finder, quote, hints)
    cited = [span for span in anchor.spans if any(start <= span.start < end for start, end in hints)]
    if anchor.status in RESOLVED and len(cited or anchor.spans) > 1:
        return Anchor("ambiguous", anchor.spans, "the text has it more than once")
    return anchor


def _together(anchors: list[QuoteAnchor], noun: str = "quote") -> Anchor:
    """Several quotes are as good as the worst of them."""
    if len(anchors) == 1 and not anchors[0][0].part:
        return anchors[0][1]
    if not anchors:
        return Anchor("none")
    status = max((anchor.status for _, anchor in anchors), key=_WORST_LAST.index)
    leading = dict.fromkeys(for_part(s, quote.part) for quote, anchor in anchors for s in anchor.spans[:1])
    others = (for_part(s, quote.part) for quote, anchor in anchors for s in anchor.spans[1:])
    notes = [
        f"{noun} {number}: {anchor.note or 'not in the text'}"
        for number, (_, anchor) in enumerate(anchors, 1)
        if anchor.note or anchor.status == "missing"
    ]
    return Anchor(
        status,
        tuple(leading | dict.fromkeys(islice(others, _MOST_HITS))),
        "; ".join(notes[:_MOST_NOTES]),
        max(1, len(leading)),
        tuple(dict.fromkeys(q.part for q, each in anchors if q.part and not each.spans)),
        tuple(dict.fromkeys(q.part for q, each in anchors if q.part and each.status in _UNSURE)),
    )


def _anchor(finder: Finder, quote: Quote, hints: list[Place]) -> Anchor:
    words, hints = quote.text.strip(), _narrowed(finder, quote, hints)
    if quote.start is None:
        return _by_words(finder, words, hints)
    text = finder.frozen.text
    end = quote.start + len(quote.text) if quote.end is None else quote.end
    if 0 <= quote.start < end <= len(text):
        there = text[quote.start : end]
        start, there = quote.start + len(there) - len(there.lstrip()), there.strip()
        if there == words or (fold(there) == fold(words) and same_hyphens(words, there)):
            place = start, start + len(there)
            return _cut(finder, place) or _resolved(words, [finder.frozen.span(*place)])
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
        inside = (at for each in (*hints, (0, len(finder.frozen.text))) for at in _hits(finder, words, each))
        place = next(inside, None)
        return (place and _cut(finder, place)) or _approximate(finder, words, hints)
    clauses = {span.clause for span in spans[: len(hinted) or None]}
    if len(clauses) > 1:
        count = f"{len(clauses)} cited" if hinted else "several"
        return Anchor("ambiguous", tuple(spans[:MOST_SPANS]), f"{count} clauses contain the quote")
    return _resolved(words, spans[:MOST_SPANS])


def _cut(finder: Finder, place: Place) -> Anchor | None:
    """The anchor of a quote that starts or ends inside a number or word: "15 days" in "115 days"."""
    whole = whole_place(finder.frozen.text, *place)
    if whole == place:
        return None
    span = finder.frozen.span(*whole)
    edge, word = ("starts", span.quote) if whole[0] < place[0] else ("ends", span.quote[-40:])
    note = f"the quote {edge} inside a number or word: the text has {one_line(word, 40)!r}"
    return Anchor("approximate", (span,), note)


def _occurrences(finder: Finder, words: str, stretch: Place) -> list[Place]:
    """Those that start in a stretch, and cut no number or word."""
    return [at for at in _hits(finder, words, stretch) if whole_place(finder.frozen.text, *at) == at]


def _hits(finder: Finder, words: str, stretch: Place) -> list[Place]:
    text = finder.frozen.text
    found = set(islice(find_all(text, words, stretch[0], stretch[1] + len(words) - 1), _MOST_HITS))
    for spelling in {words, normalize("NFC", words)}:
        for start, end in islice(finder.scans.folded.find(fold(spelling), within=stretch), _MOST_HITS):
            if (start, end) not in found and same_hyphens(spelling, text[start:end]):
                found.add((start, end))
    return sorted(place for place in found if stretch[0] <= place[0] < stretch[1])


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
    span = finder.frozen.span(*whole_place(scans.text, *max(found, key=lambda scored: scored[0])[1]))
    return Anchor("approximate", (span,), digits_note(words, span.quote))

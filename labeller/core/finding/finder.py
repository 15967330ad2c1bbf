"""Everything that the screen and the importers ask of one document's text."""

from collections.abc import Sequence
from heapq import merge
from itertools import islice
from typing import NamedTuple

from labeller.core.document import FrozenText, Span
from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.field_types import read_value, show_value, value_key
from labeller.core.finding.candidates import candidates
from labeller.core.finding.folding import Place, find_all, fold
from labeller.core.finding.locating import can_locate, part_of, places, scalars
from labeller.core.finding.scans import Scans
from labeller.core.schema import NUMERIC, Field, Value
from labeller.core.values.conventions import UNSETTLED, Conventions
from labeller.core.values.spelling import lower, plain

MOST_SPANS = 50


class Found(NamedTuple):
    value: Value
    span: Span


class Located(NamedTuple):
    spans: list[Span]
    """The best place of each part, then all other places."""
    parts: int
    lacking: list[str]
    """The parts that could be in the text and are not, as shown to people."""


class Finder:
    """Free to construct, and safe to share between threads. It scans the text when first asked."""

    def __init__(self, frozen: FrozenText, conventions: Conventions = UNSETTLED) -> None:
        self.frozen = frozen
        self.scans = Scans(frozen.text, conventions)

    @property
    def conventions(self) -> Conventions:
        """The document's own, filled up with those given."""
        return self.scans.mentions.conventions

    def locate(self, field: Field, value: Value) -> list[Span]:
        """The places that state the value, best first."""
        return self.locate_parts(field, value).spans

    def states(self, field: Field, value: Value) -> bool:
        """Whether every part that can be located is in the text."""
        return all(places(self.scans, *part) for part in scalars(field, value) if can_locate(part[0]))

    def locate_parts(self, field: Field, value: Value, hints: Sequence[Place] = ()) -> Located:
        """Places inside the hinted stretches come first."""
        best: list[Place] = []
        others: list[Place] = []
        lacking = []
        parts = list(scalars(field, value))
        # An amount says more about where an object stands than its currency or period does.
        for part, item in sorted(parts, key=lambda pair: pair[0].type in ("text", "choice")):
            found = places(self.scans, part, item)
            if field.type == "object" and best:
                found.sort(key=lambda place: abs(place[0] - best[0][0]) // 100)
            if hints:
                found.sort(key=lambda place: not any(start <= place[0] < end for start, end in hints))
            if not found:
                lacking += [show_value(part, item)] if can_locate(part) else []
            elif not best or can_locate(part) or field.type == "list" or abs(found[0][0] - best[0][0]) < 200:
                best.append(found[0])
                others += found[1:MOST_SPANS]
        best = list(dict.fromkeys(best))
        ordered = islice(dict.fromkeys(best + others), max(MOST_SPANS, len(best)))
        return Located([self.frozen.span(*place) for place in ordered], len(best), lacking)

    def candidates(self, field: Field, limit: int = 9) -> list[Found]:
        """Distinct values of the field's type, or of its items' type, likeliest first."""
        ranked = candidates(self.scans, field, [clause.start for clause in self.frozen.clauses])
        return [Found(value, self.frozen.span(*place)) for place, value in ranked[:limit]]

    def term_hits(self, field: Field, limit: int = 50) -> list[Span]:
        return [self.frozen.span(*place) for place in self.scans.nearness(field).ranked_hits()[:limit]]

    def search(self, query: str, limit: int = 1000) -> list[Span]:
        """Hits in document order, whatever their case, spacing and typography."""
        folded = self.scans.folded.find(lower(fold(query)), any_case=True)
        # Folding drops a hyphen inside a word, which a query may begin or end with.
        literal = plain(query).strip()
        spans: list[Span] = []
        for start, end in merge(folded, find_all(self.scans.plain, literal if "-" in literal else "")):
            if len(spans) >= limit:
                break
            if not spans or start >= spans[-1].end:
                spans.append(self.frozen.span(start, end))
        return spans

    def value_in(self, field: Field, span: Span) -> Value:
        """The value that a selection gives. Raises Unreadable if it gives none, or several."""
        quote = " ".join(span.quote.split())
        if field.type == "list":
            items = quote if ";" in quote else [self.value_in(part_of(field, field.of), span)]
            return read_value(field, items, self.conventions)
        try:
            return read_value(field, quote, self.conventions)
        except Ambiguous:
            raise
        except Unreadable:
            inside = self._values_inside(field, span)
            if not inside:
                raise
        if len(inside) > 1:
            shown = ", ".join(show_value(field, value) for value in inside[:3]) + ", …" * (len(inside) > 3)
            raise Ambiguous(f"the selection could be any of {shown}; select just one, or type it")
        return inside[0]

    def _values_inside(self, field: Field, span: Span) -> list[Value]:
        if field.type == "choice":
            scans = Scans(span.quote, UNSETTLED)
            return [choice for choice in field.choices if places(scans, field, choice)]
        if field.type not in (*NUMERIC, "date", "duration"):
            return []
        inside = [
            one for one in self.scans.mentions.of(field) if span.start <= one.start and one.end <= span.end
        ]
        inside = [one for one in inside if not one.is_bare] or inside
        return list({value_key(field, one.value): one.value for one in inside}.values())

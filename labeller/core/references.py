"""A text's references: the uses of its defined terms, and its cross-references, with where each leads."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from labeller.core.cited_clauses import CitedClauses, annex_of
from labeller.core.document import FrozenText, Span
from labeller.core.languages import every_language
from labeller.core.scanning.cross_references import CrossReference, cross_references, own_name
from labeller.core.scanning.defined_terms import Definition, definitions, uses
from labeller.core.scanning.folding import Place
from labeller.core.scanning.once import once
from labeller.core.values.spelling import even

_MOST_DEFINITIONS = 9
"""Of one term."""


class Reference(NamedTuple):
    start: int
    end: int
    targets: tuple[Place, ...]
    """Several where a term is defined more than once."""
    term: str | None = None


class References:
    """Free to construct, and safe to share between threads. It scans the text when first asked."""

    def __init__(self, frozen: FrozenText) -> None:
        self.frozen = frozen

    @once
    def _text(self) -> str:
        return even(self.frozen.text)

    @once
    def definitions(self) -> dict[str, list[Definition]]:
        by_term: dict[str, list[Definition]] = {}
        for definition in definitions(self.frozen, self._text):
            known = by_term.setdefault(definition.term, [])
            # A definition may go on to say what its term includes.
            is_continued = bool(known) and definition.name[0] < known[-1].passage[1]
            if len(known) < _MOST_DEFINITIONS and not is_continued:
                known.append(definition)
        return by_term

    @once
    def _own_name(self) -> str:
        body_end = next((clause.start for clause in self.frozen.clauses if annex_of(clause)), None)
        return own_name(self._text[:body_end])

    @once
    def cross_references(self) -> list[CrossReference]:
        """Also those that lead nowhere, or to another document. A clause's own number is none."""
        return [each for each in cross_references(self._text, self._own_name) if not self._is_heading(each)]

    def _is_heading(self, cited: CrossReference) -> bool:
        clause = self.frozen.clause_at(cited.start)
        is_near = clause is not None and cited.start - clause.start < 40
        return bool(clause and is_near and not self._text[clause.start : cited.start].strip())

    @once
    def all(self) -> list[Reference]:
        """Those that lead somewhere, in order. None overlaps another."""
        is_amendment = any(word in self._own_name for word in every_language().amendment_words)
        clauses = CitedClauses(self.frozen, self._text, is_amendment)
        # "Section 4 of the Act … under Section 4" is the Act's both times.
        foreign = {self._nearby(each) for each in self.cross_references if each.owner == "other"}
        found = [
            Reference(each.start, each.end, (place,))
            for each in self.cross_references
            if not (each.owner == "unsaid" and self._nearby(each) in foreign)
            and (place := clauses.place(each))
        ]
        named = {each.name[0] for known in self.definitions.values() for each in known}
        found += [
            Reference(start, end, tuple(dict.fromkeys(d.passage for d in self.defining(term, start))), term)
            for start, end, term in uses(self._text, self.definitions)
            if start not in named
        ]
        ordered: list[Reference] = []
        for reference in sorted(found, key=lambda each: (each.start, -each.end)):
            if not ordered or reference.start >= ordered[-1].end:
                ordered.append(reference)
        return ordered

    def _nearby(self, cited: CrossReference) -> tuple[object, ...]:
        return self.frozen.clause_at(cited.start), cited.word[:3], cited.number

    def defining(self, term: str, offset: int) -> list[Definition]:
        """The definitions that hold at a place: those of its own annex, or else of the body, or else any."""
        known = self.definitions.get(term, [])
        if len(known) > 1:
            for annex in (annex_of(self.frozen.clause_at(offset)), ""):
                if near := [each for each in known if annex_of(self.frozen.clause_at(each.name[0])) == annex]:
                    known = near
                    break
        return [each for each in known if not each.is_pointer] or known

    def between(self, start: int, end: int) -> list[Reference]:
        first = bisect_right(self.all, start, key=lambda each: each.end)
        return self.all[first : bisect_left(self.all, end, key=lambda each: each.start)]

    def terms_in(self, text: str) -> list[str]:
        """This text's defined terms that some words use. They may be another document's words."""
        return list(dict.fromkeys(use.term for use in uses(even(text), self.definitions)))

    def terms_defined_at(self, span: Span) -> list[str]:
        """The terms whose meaning the span is a part of."""
        return [
            term
            for term, known in self.definitions.items()
            if any(each.meaning[0] < span.end and span.start < each.meaning[1] for each in known)
        ]

    def meanings(self, spans: Iterable[Span]) -> list[Place]:
        """What the terms in some spans stand for."""
        found = (
            definition.meaning
            for span in spans
            if not span.quote.islower() and span.quote.upper() != span.quote.lower()
            for term in self.terms_in(span.quote)
            for definition in self.defining(term, span.start)
        )
        return list(dict.fromkeys(found))

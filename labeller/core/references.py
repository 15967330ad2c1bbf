"""A text's references: the uses of its defined terms, and its cross-references, with where each leads."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from labeller.core.cited_clauses import CitedClauses, annex_of
from labeller.core.document import FrozenText, Span
from labeller.core.families import FamilyText
from labeller.core.languages import every_language
from labeller.core.scanning.cross_references import CrossReference, cross_references, other_name, own_name
from labeller.core.scanning.defined_terms import TermDefinition, definitions, uses
from labeller.core.scanning.folding import Place
from labeller.core.scanning.once import once
from labeller.core.values.spelling import even

_TITLE_CHARACTERS = 300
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
    def definitions(self) -> dict[str, list[TermDefinition]]:
        by_term: dict[str, list[TermDefinition]] = {}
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
    def _clauses(self) -> CitedClauses:
        is_amendment = any(word in self._own_name for word in every_language().amendment_words)
        return CitedClauses(self.frozen, self._text, is_amendment)

    def _to_own_clauses(self) -> list[Reference]:
        # "Section 4 of the Act … under Section 4" is the Act's both times.
        foreign = {self._nearby(each) for each in self.cross_references if each.owner == "other"}
        return [
            Reference(each.start, each.end, (place,))
            for each in self.cross_references
            if not (each.owner == "unsaid" and self._nearby(each) in foreign)
            and (place := self._clauses.place(each))
        ]

    def _to_clauses_of(self, base: "References") -> list[Reference]:
        """Only those that name it, as "Section 2 of the Lease" does."""
        title = " ".join(base._text[:_TITLE_CHARACTERS].lower().split())
        return [
            Reference(each.start, each.end, (place,))
            for each in self.cross_references
            if each.owner == "other" and (name := other_name(self._text, each))
            if name == base._own_name or re.search(rf"\b{re.escape(name)}\b", title)
            if (place := base._clauses.place(each._replace(start=0, owner="contract")))
        ]

    @staticmethod
    def _to_family_clauses(family: FamilyText) -> Iterator[Reference]:
        """Each text has its own numbers, so each is read alone."""
        first = min(family.members, key=lambda member: member.rank)
        base = References(first.frozen)
        for member in family.members:
            own = base if member is first else References(member.frozen)
            for found, shift in (
                (own._to_own_clauses(), member.start),
                (own._to_clauses_of(base), first.start),
            ):
                for start, end, [(a, b)], _ in found:
                    yield Reference(member.start + start, member.start + end, ((a + shift, b + shift),))

    @once
    def all(self) -> list[Reference]:
        """Those that lead somewhere, in order. None overlaps another."""
        frozen = self.frozen
        found = list(
            self._to_family_clauses(frozen) if isinstance(frozen, FamilyText) else self._to_own_clauses()
        )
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

    def defining(self, term: str, offset: int) -> list[TermDefinition]:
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

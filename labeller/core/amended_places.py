"""Where a later amendment mentions the clause or the term on which a value rests."""

import re
from collections.abc import Iterator, Sequence

from labeller.core.cited_clauses import annex_of, number_key
from labeller.core.document import Clause, FrozenText, Span
from labeller.core.families import FamilyText, Member
from labeller.core.references import References
from labeller.core.scanning.cross_references import CrossReference, annex_words
from labeller.core.scanning.defined_terms import uses
from labeller.core.scanning.folding import Place
from labeller.core.values.spelling import even

_SENTENCE_END = re.compile(r"(?<=[\w)\"”]{3})[.;]\s|\n\n")
_AROUND = 300
_MOST_SPANS = 20


class AmendedPlaces:
    """It scans a text only once there is an amendment after some evidence."""

    def __init__(self, family: FamilyText) -> None:
        self.family = family
        self._references = {member.doc: References(member.frozen) for member in family.members}
        self._known: dict[tuple[Span, ...], list[Span]] = {}

    def mentions(self, evidence: tuple[Span, ...]) -> list[Span]:
        """The first in each amendment after all the texts of the evidence. Spans are of the joined text."""
        if evidence not in self._known:
            self._known[evidence] = list(self._mentions(evidence)) if evidence else []
        return self._known[evidence]

    def _mentions(self, evidence: Sequence[Span]) -> Iterator[Span]:
        last = max(self.family.member_at(span.start).rank for span in evidence)
        for later in sorted(self.family.members, key=lambda each: each.rank)[last + 1 :]:
            places = (place for span in evidence[:_MOST_SPANS] for place in self._places(span, later))
            if place := next(places, None):
                yield self.family.span(later.start + place[0], later.start + place[1])

    def _places(self, joined: Span, later: Member) -> Iterator[Place]:
        member = self.family.member_at(joined.start)
        span = member.frozen.span(joined.start - member.start, joined.end - member.start)
        clause, references = member.frozen.clause_at(span.start), self._references[member.doc]
        for cited in self._references[later.doc].cross_references if clause else ():
            if clause and _cites(cited, member.frozen, clause):
                yield cited.start, cited.end
        is_opening = clause is None or clause.level == 0
        defined = references.terms_defined_at(span)
        used = references.terms_in(_sentence(member.frozen, span))
        # Every amendment uses "Landlord" and "Lease" without changing them.
        terms = [term for term in (*defined, *used) if " " in term or (term in defined and not is_opening)]
        if clause and clause.heading and not is_opening and (heading := clause.heading.strip(" .:")):
            terms.append(heading.title() if heading.isupper() else heading)
        text = even(later.frozen.text)
        for term in dict.fromkeys(terms):
            yield from ((use.start, use.end) for use in uses(text, [term]))
        # An amendment that defines such a word again may change it.
        for term in defined:
            again = self._references[later.doc].definitions.get(term, ())
            yield from (
                each.name for each in again if (at := later.frozen.clause_at(each.name[0])) and at.level
            )


def _cites(cited: CrossReference, frozen: FrozenText, clause: Clause) -> bool:
    """The clause, one that holds it, or a part of it. An amendment's own clauses do not count."""
    if cited.owner in ("here", "contract") or cited.is_own_clause:
        return False
    word, number = (
        cited.within if cited.within and cited.within[0] in annex_words() else (cited.word, cited.number)
    )
    if annex := frozen.clause_by_path.get(annex_of(clause)):
        return word in annex_words() and number.lower() == (annex.number or "").lower()
    if word in annex_words() or not clause.number:
        return False
    own, other = (number_key(each).split(".") for each in (clause.number, number))
    return own[: len(other)] == other[: len(own)]


def _sentence(frozen: FrozenText, span: Span) -> str:
    text = frozen.text
    before = _SENTENCE_END.split(text[max(0, span.start - _AROUND) : span.start])[-1]
    stop = _SENTENCE_END.search(text, span.end - 1, span.end + _AROUND)
    return before + span.quote[:2000] + text[span.end : stop.start() if stop else span.end + _AROUND]

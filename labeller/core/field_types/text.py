"""Free text, which may be a postal address."""

from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from labeller.core.errors import Unreadable
from labeller.core.field_types.base import MOST_PLACES, FieldType, Places, ScoredCandidate, Units
from labeller.core.field_types.number import NumberType
from labeller.core.field_types.similarity import Wording, compared_words, why_unlike
from labeller.core.scanning.addresses import find_address
from labeller.core.scanning.folding import Place
from labeller.core.scanning.names import names_after_terms
from labeller.core.scanning.phrases import find_phrase, words_of
from labeller.core.scanning.scans import Scans
from labeller.core.scanning.sentences import sentence_around
from labeller.core.scanning.terms import Nearness
from labeller.core.scanning.written_numbers import numbers_in
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import NO_CONVENTIONS, Conventions
from labeller.core.values.numerals import digits_of
from labeller.core.values.spelling import cite
from labeller.core.values.units import CURRENCY_CODES, same_currency

_ANY_NUMBER = Field(type="number")


class TextType(FieldType):
    name = "text"
    is_free_text = True
    holds_words = True
    wording: Wording = "text"

    def read(self, field: Field, raw: Any, conventions: Conventions) -> str:
        return raw if isinstance(raw, str) else as_text(raw)

    def mismatch(self, field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
        return why_unlike(gold, given, self._wording(field), field.match.similarity)

    def match_words(self, field: Field) -> str:
        share = field.match.similarity
        return f"{share:.0%} of words shared both ways" if share else "the same words"

    def likeness(self, field: Field, gold: Value, given: Value) -> str | None:
        ours, theirs = (set(compared_words(text, self._wording(field))) for text in (gold, given))
        mostly = len(ours & theirs) * 2 > min(len(ours), len(theirs))
        changed_number = all(any(map(str.isdigit, words)) for words in (ours - theirs, theirs - ours))
        return "which shares most of its words with the gold" if mostly and not changed_number else None

    def _wording(self, field: Field) -> Wording:
        return "address" if field.address else self.wording

    def can_locate(self, field: Field) -> bool:
        return True

    def places(self, scans: Scans, field: Field, value: Value) -> Places:
        if field.address:
            return find_address(scans.plain, scans.folded, value), []
        return phrase_places(scans, value, (value, *field.synonyms.get(value, ()))), []

    def candidates(self, scans: Scans, field: Field, clause_starts: list[int]) -> Iterator[ScoredCandidate]:
        nearness = scans.nearness(field)
        if not field.address:
            yield from self._phrase_candidates(scans, nearness, clause_starts)
            return
        for start, end in scans.addresses:
            yield words_candidate(scans, nearness, 1 if "," in scans.text[start:end] else 0.6, start, end)

    def _phrase_candidates(
        self, scans: Scans, nearness: Nearness, clause_starts: list[int]
    ) -> Iterator[ScoredCandidate]:
        for place in names_after_terms(scans.even, nearness.hits):
            yield words_candidate(scans, nearness, 1, *place)
        for hit in nearness.ranked_hits()[:30]:
            start, end = sentence_around(scans.even, hit, clause_starts)
            yield 0.5 * nearness.prominence(*hit), start, end, " ".join(scans.text[start:end].split())

    def candidate_key(self, field: Field, value: Value) -> Hashable:
        return "".join(words_of(value)), numbers_in(value)

    def json_words(self, field: Field) -> str:
        return "text"


def as_text(raw: Any) -> str:
    """A string as it is, and a number in digits."""
    if isinstance(raw, str):
        return raw
    if isinstance(raw, bool) or not isinstance(raw, int | float | Decimal):
        shape = "a list" if isinstance(raw, list) else "an object" if isinstance(raw, dict) else cite(raw)
        raise Unreadable(f"{shape} is not a piece of text")
    return digits_of(NumberType().read(_ANY_NUMBER, raw, NO_CONVENTIONS))


def phrase_places(scans: Scans, value: str, spellings: Sequence[str]) -> list[Place]:
    """A currency's code that is not spelt out stands wherever an amount is in that currency."""
    found: list[Place] = []
    for phrase in spellings:
        found += islice(find_phrase(scans.plain, scans.folded, phrase), MOST_PLACES)
    if not found and value in CURRENCY_CODES:
        amounts = scans.mentions.quantities
        found = [
            (one.start, one.end) for one in amounts if one.currency and same_currency(one.currency, value)
        ]
    return sorted(set(found))


def words_candidate(
    scans: Scans, nearness: Nearness, sureness: float, start: int, end: int
) -> ScoredCandidate:
    return sureness * nearness.prominence(start, end), start, end, " ".join(scans.text[start:end].split())

"""The name of a company, a person or a place."""

from collections.abc import Iterator

from labeller.core.field_types.base import ScoredCandidate
from labeller.core.field_types.text import TextType, words_candidate
from labeller.core.scanning.names import names_after_terms
from labeller.core.scanning.scans import Scans
from labeller.core.scanning.terms import Nearness
from labeller.core.schema import Field


class NameType(TextType):
    name = "name"
    is_free_text = False
    wording = "name"

    def _phrase_candidates(
        self, scans: Scans, nearness: Nearness, clause_starts: list[int]
    ) -> Iterator[ScoredCandidate]:
        for start, end, sureness in scans.names:
            yield words_candidate(scans, nearness, sureness, start, end)
        for place in names_after_terms(scans.even, nearness.hits):
            yield words_candidate(scans, nearness, 0.2, *place)

    def advice(self, field: Field) -> str:
        return "Give the full name as the document writes it."

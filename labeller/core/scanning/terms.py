"""A field's search terms in the text, and how near a place stands to them."""

from bisect import bisect_left
from functools import lru_cache

from labeller.core.languages import vocabulary
from labeller.core.scanning.folding import Folded, Place, fold, is_whole
from labeller.core.values.spelling import any_of, lazy, lower

REACH = 400
"""Beyond this many characters a term says nothing about a value."""
_COMPOUND_LENGTH = 7

_ending = lazy(r"(?:e?[sdn]|e|al|ing)?(?![^\W\d])")
_defines_next = lazy(r'"?\)?\s{0,9}(?::|(?:shall\s+)?(?:means?|be|is)\b)')
_LEAD = any_of(vocabulary().definition_leads)
_definition = lazy(rf'\([^()]{{0,60}}"\s{{0,3}}\Z|\b{_LEAD}\s+(?:the\s+)?"?\Z|\((?:the\s)?\Z')


@lru_cache(maxsize=4096)
def _folded(term: str) -> str:
    return lower(fold(term))


def find_term(text: str, folded: Folded, term: str) -> list[Place]:
    """A short term must be a word, give or take an ending. A long one may be part of a compound."""
    term = _folded(term)
    places = folded.find(term, any_case=True)
    if len(term) >= _COMPOUND_LENGTH or not term.isalpha() or max(term) >= "\u0e00":
        return [place for place in places if " " not in term or is_whole(text, place[0], 0)]
    return [(start, end) for start, end in places if is_whole(text, start, 0) and _ending().match(text, end)]


def weight(rank: int) -> float:
    return 1 / (1 + rank / 4)


def earliness(offset: int) -> float:
    """Contracts state their main terms early, and repeat or vary them later."""
    return 1 + 1 / (1 + offset / 5000)


class Nearness:
    """Scores places by the hits of one field's terms, which come strongest term first."""

    def __init__(self, text: str, hits: list[list[Place]]) -> None:
        self._text = text
        self.hits = hits

    def score(self, start: int, end: int) -> float:
        """0 where no term is in reach, about 1 right beside the first term, and more for a definition."""
        scores = []
        for rank, places in enumerate(self.hits):
            best = 0.0
            index = bisect_left(places, (start, 0))
            if index and (gap := max(0, start - places[index - 1][1])) < REACH:
                best = 1 / (1 + gap / 60)
                if gap < 60 and _defines_next().match(self._text, places[index - 1][1]):
                    best *= 1.7
            if index < len(places) and (gap := max(0, places[index][0] - end)) < REACH:
                is_defined = self._is_defined(end, places[index][0])
                best = max(best, 2.5 / (1 + gap / 200) if is_defined else 0.8 / (1 + gap / 40))
            scores.append(best * weight(rank))
        return 0.7 * max(scores, default=0) + 0.3 * sum(scores)

    def prominence(self, start: int, end: int) -> float:
        """Ranks candidates. It is above 0 even where no term is in reach."""
        return (0.05 + self.score(start, end)) * earliness(start)

    def _is_defined(self, end: int, term: int) -> bool:
        """As in `Acme LLC, a Delaware company ("Landlord")`, with no other definition in between."""
        found = _definition().search(self._text, max(end, term - 70), term)
        return found is not None and '")' not in self._text[end : found.start()]

    def ranked_hits(self) -> list[Place]:
        """Hits that define a term or stand among the other terms come first. No two overlap."""
        scored = []
        taken: set[int] = set()
        for rank, places in enumerate(self.hits):
            for start, end in places[:500]:
                if not taken.isdisjoint(range(start, end)):
                    continue
                taken.update(range(start, end))
                is_quoted = self._text[start - 1 : start] == '"' or self._text[end : end + 1] == ":"
                scored.append((-weight(rank) * (2 + is_quoted) - self.score(start, end) / 2, start, end))
        return [(start, end) for _, start, end in sorted(scored)]

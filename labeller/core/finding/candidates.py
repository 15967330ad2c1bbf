"""What a field's value could be, from the text alone."""

from bisect import bisect_right
from collections.abc import Hashable, Iterator
from math import log

from labeller.core.field_types import value_key
from labeller.core.finding.folding import Place, is_whole
from labeller.core.finding.locating import earliness, part_of
from labeller.core.finding.names import name_after
from labeller.core.finding.phrases import words_of
from labeller.core.finding.scans import Scans
from labeller.core.finding.terms import Nearness
from labeller.core.schema import NUMERIC, Field, Value
from labeller.core.values.spelling import lazy

_LONGEST_SENTENCE = 400
_BARE = 0.15

_stop = lazy(r'(?<=[^\W\d]{3}|.[0-9]{2}|..[)"%])[.;!?]\s+(?![a-zäöü0-9])|\n\s*\n|。')

Scored = tuple[float, int, int, Value]


def candidates(scans: Scans, field: Field, clause_starts: list[int]) -> list[tuple[Place, Value]]:
    """Distinct values, likeliest first, each at its best place."""
    while field.type == "list":
        field = part_of(field, field.of)
    best: dict[Hashable, Scored] = {}
    counts: dict[Hashable, int] = {}
    for scored in _scored(scans, field, clause_starts):
        is_words = field.type in ("text", "name")
        key = "".join(words_of(scored[3])) if is_words else value_key(field, scored[3])
        counts[key] = counts.get(key, 0) + 1
        if key not in best or scored[0] > best[key][0]:
            best[key] = scored
    ranked = sorted(best, key=lambda key: -best[key][0] * (1 + log(min(counts[key], 8)) / 8))
    return [(best[key][1:3], best[key][3]) for key in ranked]


def _scored(scans: Scans, field: Field, clause_starts: list[int]) -> Iterator[Scored]:
    if field.type in ("boolean", "choice", "object", "checklist"):
        return
    nearness = scans.nearness(field)

    def score(start: int, end: int) -> float:
        return (0.05 + nearness.score(start, end)) * earliness(start)

    def words(sureness: float, start: int, end: int) -> Scored:
        return sureness * score(start, end), start, end, " ".join(scans.text[start:end].split())

    if field.type in (*NUMERIC, "date", "duration"):
        for start, end, value, is_bare in scans.mentions.of(field):
            if not is_bare:
                yield score(start, end), start, end, value
            elif nearness.score(start, end) > 0.5:
                yield _BARE * score(start, end), start, end, value
    elif field.address:
        for start, end in scans.addresses:
            yield words(1 if "," in scans.text[start:end] else 0.6, start, end)
    elif field.type == "name":
        yield from (words(sureness, start, end) for start, end, sureness in scans.names)
        yield from (words(0.2, *place) for place in _names_after_terms(scans, nearness))
    else:
        yield from (words(1, *place) for place in _names_after_terms(scans, nearness))
        for hit in nearness.ranked_hits()[:30]:
            start, end = _sentence(scans.even, hit, clause_starts)
            yield 0.5 * score(*hit), start, end, " ".join(scans.text[start:end].split())


def _names_after_terms(scans: Scans, nearness: Nearness) -> set[Place]:
    ends = (end for hits in nearness.hits for _, end in hits[:100])
    return {place for end in ends if (place := name_after(scans.even, end)) and place[1] - place[0] > 3}


def _sentence(text: str, hit: Place, clause_starts: list[int]) -> Place:
    index = bisect_right(clause_starts, hit[0])
    start = max(hit[0] - _LONGEST_SENTENCE, clause_starts[index - 1] if index else 0)
    end = min(hit[1] + _LONGEST_SENTENCE, clause_starts[index] if index < len(clause_starts) else len(text))
    for stop in _stop().finditer(text, start, end):
        if stop.end() <= hit[0]:
            start = stop.end()
        elif stop.start() >= hit[1]:
            end = stop.start() + 1
            break
    while start < hit[0] and not is_whole(text, start, 0):
        start += 1
    while end > hit[1] and not is_whole(text, 0, end):
        end -= 1
    sentence = text[start:end]
    return start + len(sentence) - len(sentence.lstrip()), start + len(sentence.rstrip())

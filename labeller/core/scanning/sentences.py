"""The sentence that a place stands in."""

from bisect import bisect_right
from itertools import pairwise

from labeller.core.scanning.folding import Place, is_whole
from labeller.core.values.spelling import lazy

_LONGEST_SENTENCE = 400
_LONGEST_WHOLE = 5000
_ASIDE = r'\((?:"|[a-z]+[\s,])'
"""As in `Heron Inc. (the "Tenant")`, where the sentence goes on."""

_stop = lazy(rf'(?<=[^\W\d]{{3}}|.[0-9]{{2}}|..[)"%])[.;!?]\s++(?![a-zß-öø-ÿ0-9]|{_ASIDE})|\n\s*\n|。')
_end = lazy(
    r'[.!?](?:(?<=[^\W\d]{3}.)|(?<=[0-9]{2}.)|(?<=[)"%\]].))(?<!Inc.)(?<!Ltd.)(?<!Corp.)"?\s+(?![a-zß-öø-ÿ\s])'
    r"|\n\s*\n\s*|。"
)


def sentence_around(text: str, hit: Place, clause_starts: list[int], *, whole: bool = False) -> Place:
    """A `whole` one runs on past a semicolon, however long that makes it."""
    reach = _LONGEST_WHOLE if whole else _LONGEST_SENTENCE
    index = bisect_right(clause_starts, hit[0])
    start = max(hit[0] - reach, clause_starts[index - 1] if index else 0)
    end = min(hit[1] + reach, clause_starts[index] if index < len(clause_starts) else len(text))
    for stop in _stop().finditer(text, start, end):
        if whole and stop[0][0] == ";":
            continue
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


def all_sentences(text: str, clause_starts: list[int]) -> list[Place]:
    """Whole ones, in order. A page break in the middle of a sentence does not end it."""
    cuts = {0, len(text), *clause_starts}
    for stop in _end().finditer(text):
        if stop[0][0] != "\n" or not text[stop.end() : stop.end() + 1].islower():
            cuts.add(stop.end())
    places = []
    for first, last in pairwise(sorted(cuts)):
        for start in range(first, last, _LONGEST_WHOLE):
            sentence = text[start : min(last, start + _LONGEST_WHOLE)]
            if kept := sentence.strip():
                begin = start + len(sentence) - len(sentence.lstrip())
                places.append((begin, begin + len(kept)))
    return places

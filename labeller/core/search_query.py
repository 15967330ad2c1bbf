"""What a search of every document asks for, and where in a text it is found."""

import re
from itertools import islice

from labeller.core.scanning.folding import Place
from labeller.core.values.spelling import lower

_TOGETHER = 80
"""Characters either side of a word."""
_PLACES_TRIED = 30


def query_words(query: str) -> list[str]:
    """Words in double quotes count as one, and keep their quotes."""
    found = re.findall(r'"[^"]*"|[^\s"]+', re.sub("[“”„]", '"', query))
    return list(dict.fromkeys(word for word in found if word.strip('" ')))


def first_place(text: str, phrase: str) -> Place | None:
    """Apart from case, accents and punctuation, unless the text has it just as it is typed."""
    words = re.findall(r"[^\W_]+", phrase)
    # The index ignores accents, so here any accented letter may stand for a letter of the query.
    letters = (
        "".join(
            f"[{c}À-ſ]" if c.isalpha() and c.isascii() else f"[{c}A-Za-z]" if "À" <= c <= "ſ" else c
            for c in word
        )
        for word in words
    )
    patterns = [re.escape(phrase), r"[\W_]+".join(words), r"[\W_]+".join(letters)]
    found = (re.search(lead + p, text, re.IGNORECASE) for lead in (r"(?<!\w)", "") for p in patterns if p)
    return next((match.span() for match in found if match), None)


def closest_place(text: str, words: list[str]) -> Place | None:
    """From the first word to the last, where most of them stand around the rarest."""
    lowered, words = lower(text), [lower(word).strip('" ') for word in words]
    counts = {word: lowered.count(word.split()[0]) for word in words}
    rarest, *others = map(_pattern, sorted(words, key=lambda word: counts[word] or len(text)))
    best: list[Place] = []
    for anchor in islice(rarest.finditer(lowered), _PLACES_TRIED):
        start, end = anchor.span()
        near = (each.finditer(lowered, max(0, start - _TOGETHER), end + _TOGETHER) for each in others)
        nearest = (min(hits, key=lambda hit: abs(hit.start() - start), default=None) for hits in near)
        best = max(best, [(start, end), *(hit.span() for hit in nearest if hit)], key=len)
        if len(best) == len(words):
            break
    return (min(best)[0], max(end for _, end in best)) if best else first_place(text, words[0])


def _pattern(phrase: str) -> re.Pattern[str]:
    """It looks behind only after the first word, since a pattern that opens with letters is far quicker."""
    first, *rest = map(re.escape, phrase.split())
    start = rf"(?<![a-z0-9]{first})" if phrase[0].isascii() and phrase[0].isalnum() else ""
    return re.compile(r"[\W_]+".join([first + start, *rest]))

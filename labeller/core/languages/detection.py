"""Which languages a text is in."""

import re
from collections import Counter

from labeller.core.languages import CODES, table

_PIECE = 2_000
_PIECES = 24
_LEAST_WORDS = 3


def sample_of(text: str) -> str:
    """Pieces from all over a long text, since a translation may follow the original."""
    if len(text) <= _PIECE * _PIECES:
        return text
    return " ".join(text[at : at + _PIECE] for at in range(0, len(text), len(text) // _PIECES))


def languages_in(sample: str) -> dict[str, int]:
    """The languages of `plain` text, each with its count of common words.

    Beside the main language, another needs several of its words, so that a foreign name does not count.
    """
    counts = Counter(sample.split())
    found: dict[str, list[int]] = {}
    for code in CODES:
        language = table(code)
        found[code] = [counts[word] for word in language.common_words if word in counts]
        if language.script and not sample.isascii():
            found[code] = list(Counter(re.findall("|".join(language.script), sample)).values())
    most = max(map(sum, found.values()))
    return {
        code: sum(hits)
        for code, hits in found.items()
        if len(hits) >= _LEAST_WORDS or (most > 1 and 2 * sum(hits) >= most and len(hits) > 1)
    }

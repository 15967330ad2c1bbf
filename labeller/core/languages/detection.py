"""Which languages a text is in."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from labeller.core.languages import CODES, USUAL, table

_PIECE = 2_000
_PIECES = 24
_LEAST_WORDS = 3


class Detected(NamedTuple):
    languages: tuple[str, ...]
    """The most used comes first."""
    main: tuple[str, ...]
    """Those with enough of the text to say how its numbers and dates are written."""


def pieces_of(text: str) -> tuple[str, ...]:
    """From all over a long text, since a translation may follow the original."""
    step = max(_PIECE, len(text) // _PIECES)
    return tuple(text[at : at + _PIECE] for at in range(0, len(text), step))


@cache
def _signs() -> tuple[dict[str, str], dict[str, re.Pattern[str]]]:
    return (
        {word: code for code in CODES for word in table(code).common_words},
        {code: re.compile("|".join(table(code).script)) for code in CODES if table(code).script},
    )


def detect(pieces: tuple[str, ...]) -> Detected:
    """The languages of pieces of `plain` text. Unlike a foreign name, each has several words together."""
    language_of, scripts = _signs()
    counts: Counter[str] = Counter()
    shown = set()
    for piece in pieces:
        found: dict[str, list[str]] = {}
        for word in filter(language_of.__contains__, piece.split()):
            found.setdefault(language_of[word], []).append(word)
        if not piece.isascii():
            found |= {code: letters for code, script in scripts.items() if (letters := script.findall(piece))}
        for code, words in found.items():
            counts[code] += len(words)
            is_alone = len(found) == 1 and len(pieces) == 1 and len(words) >= _LEAST_WORDS
            if len(set(words)) + is_alone >= _LEAST_WORDS:
                shown.add(code)
    ranked = [code for code, _ in counts.most_common()]
    most = max(counts.values(), default=0)
    main = tuple(code for code in ranked if most > 1 and 2 * counts[code] + 1 >= most)
    if shown:
        return Detected(tuple(code for code in ranked if code in shown or code == ranked[0]), main)
    # A line or a form says too little to rule out the usual languages.
    others = tuple(code for code in ranked if code not in USUAL and counts[code] == most)
    return Detected(others and others + USUAL, main)

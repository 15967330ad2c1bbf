"""What every part of the grammar needs: plain lower-case text, and patterns that cost nothing until used."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

STRIDE = 10_000
TYPOGRAPHY = {
    **dict.fromkeys("“”„‟«»″", '"'),
    **dict.fromkeys("‘’‚‛′`‹›´", "'"),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("\t\r\xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
}


def even(text: str) -> str:
    """Typewriter quotes, dashes and spaces. Every character keeps its offset."""
    for fancy, simple in TYPOGRAPHY.items():
        if fancy in text:
            text = text.replace(fancy, simple)
    return text


def lower(text: str) -> str:
    """Lower case in which every character keeps its offset. Only İ would grow."""
    return text.replace("İ", "i").lower()


def plain(text: str) -> str:
    return lower(even(text))


def lazy(pattern: str) -> Callable[[], re.Pattern[str]]:
    return cache(lambda: re.compile(pattern))


def matches(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """As `finditer`, for short matches. A regex holds the GIL, so no call looks far ahead."""
    start = 0
    while start < len(text):
        stop = start + STRIDE
        found = pattern.search(text, start, stop + 1000)
        if found and found.start() < stop:
            yield found
            start = found.end()
        else:
            start = stop


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words. Branching by first letter makes a miss cheap."""
    endings: dict[str, list[str]] = {}
    for word in sorted(words, key=len, reverse=True):
        endings.setdefault(word[0], []).append(re.escape(word[1:]))
    return (
        "(?:" + "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items()) + ")"
    )


def cite(raw: object) -> str:
    """A value as it stands in a one-line message."""
    text = " ".join(str(raw)[:200].split())
    return repr(text if len(text) <= 50 else text[:49] + "…")

"""The words that head clauses, annexes and pages, as patterns.

They count in every language: text is read before its language is known, and no such word heads anything else
in another.
"""

from collections.abc import Iterable

from labeller.core.languages import every_language
from labeller.core.values.spelling import any_of

WORDS = every_language()


def as_heading(words: Iterable[str]) -> str:
    """With a first capital, or all in capitals unless it is abbreviated."""
    return any_of(
        {form for word in words for form in (word.capitalize(), word.upper())[: 1 if "." in word else 2]}
    )


CLAUSE_WORD = any_of(WORDS.clause_words)
PAGE_WORD = any_of(WORDS.page_words)
PAGE_LINK = any_of(WORDS.page_links)

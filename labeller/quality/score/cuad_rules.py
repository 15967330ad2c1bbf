"""How CUAD's evaluation compares passages. It is not one to one."""

from collections.abc import Sequence
from functools import lru_cache

from labeller.core.field_types import type_of
from labeller.core.schema import Field

LEAST_JACCARD = 0.5
_PUNCTUATION = str.maketrans("/", " ", ".,;:")


@lru_cache(maxsize=4096)
def _words(passage: str) -> frozenset[str]:
    # Single spaces only: a run of them adds an empty word, and a line break joins two.
    return frozenset(passage.translate(_PUNCTUATION).lower().split(" "))


def _takes_containing(field: Field) -> bool:
    return "parties" in field.name.lower()


def cuad_matches(field: Field, gold: Sequence[str], given: str) -> set[int]:
    """The gold passages that one predicted passage matches."""
    words, containing = _words(given), _takes_containing(field)
    return {
        index
        for index, passage in enumerate(gold)
        if len(words & _words(passage)) >= LEAST_JACCARD * len(words | _words(passage))
        or (containing and passage in given)
    }


def cuad_words(field: Field) -> str:
    if not type_of(field).is_verbatim:
        return type_of(field).match_words(field)
    return "half of the words in common" + ", or it contains the gold" * _takes_containing(field)

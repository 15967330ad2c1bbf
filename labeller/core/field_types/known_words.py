"""Typed words that stand for something known: "not stated", yes and no, a choice or a key."""

from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from labeller.core.errors import suggestion
from labeller.core.languages import vocabulary
from labeller.core.values.spelling import plain

_NOT_STATED = frozenset((
    "", "-", "--", "–", "—", "n/a", "n.a.", "not_stated", "not_found", *vocabulary().not_stated
))  # fmt: skip
YES_AND_NO = {**vocabulary().yes_and_no, "1": True, "0": False}


def means_not_stated(text: str) -> bool:
    return text.lower() in _NOT_STATED or (len(text) > 1 and text.lower().removesuffix(".") in _NOT_STATED)


@lru_cache(maxsize=4096)
def bare(word: str) -> str:
    """Without case, spaces, hyphens and underscores."""
    word = plain(normalize("NFKC", word)).casefold().removesuffix(".")
    return "".join(word.replace("-", " ").replace("_", " ").split())


def among(word: str, known: Iterable[str]) -> str | None:
    """The one known word that is this word, once both are bare."""
    if word in known:
        return word
    wanted = bare(word)
    same = [other for other in known if bare(other) == wanted]
    return same[0] if len(same) == 1 else None


def hint(word: str, known: Iterable[str]) -> str:
    return suggestion(word[:100].lower(), list(known))

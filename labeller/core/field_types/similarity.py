"""Whether two texts, names or addresses say the same, word by word."""

from collections import Counter
from functools import lru_cache
from typing import Literal

from labeller.core.languages import vocabulary
from labeller.core.scanning.addresses import address_part, address_token
from labeller.core.scanning.written_numbers import NUMBER, differ_in_sign_or_point, with_plain_numbers
from labeller.core.values.spelling import lazy

Wording = Literal["text", "name", "address"]

_word = lazy(NUMBER + r"|(?:[^\W\d_]\.){2,}(?:[^\W\d_]\b)?|[^\s!-/:-@\[-`{-~]+|[<>]=?|[&%$]")
_signed_or_decimal = lazy(r"−\d+(?:\.\d+)*|\d+(?:\.\d+)+")
_roman = lazy(r"x{0,3}(?:ix|iv|v?i{0,3})")
_SHORT = {"incorporated": "inc", "corporation": "corp", "company": "co", "limited": "ltd"}
_FORMS = frozenset(vocabulary().legal_forms)
_NEGATIONS = frozenset(vocabulary().negations)
_COMPASS = frozenset(("n", "s", "e", "w", "nw", "ne", "sw", "se"))


@lru_cache(maxsize=65_536)
def compared_words(text: str, wording: Wording) -> tuple[str, ...]:
    """Apart from case, spacing, punctuation outside numbers, and the short forms of names and addresses."""
    text = with_plain_numbers(text)
    if wording == "address":
        parts = map(address_part, address_token().findall(text))
        return tuple(part for part in parts if part not in ("the", "of", "at", "and"))
    found = _word().findall(text.replace("'", ""))
    words = ["and" if w == "&" else w.replace(".", "") if w[0].isalpha() else w for w in found]
    if wording == "name":
        return tuple(_SHORT.get(word, word) for word in words[words[:1] == ["the"] :])
    return tuple(words)


def why_unlike(gold: str, given: str, wording: Wording, needed: float | None) -> str | None:
    """None if they match. Which text is the gold changes only the wording."""
    wanted, got = compared_words(gold, wording), compared_words(given, wording)
    if wanted and wanted == got:
        is_other = wording == "address" and _marked_numbers(gold) != _marked_numbers(given)
        return "a number in it differs" if is_other else None
    if needed is None or not wanted or not got:
        return "the words differ"
    lacking, extra = Counter(wanted) - Counter(got), Counter(got) - Counter(wanted)
    shared = len(wanted) - lacking.total()
    if shared / len(wanted) < needed:
        return f"it has {shared} of the gold's {len(wanted)} words, and {needed:.0%} are needed"
    if shared / len(got) < needed:
        return f"the gold has {shared} of its {len(got)} words, and {needed:.0%} are needed"
    # One word can be all that tells two suites, funds or sister companies apart.
    changed = any(map(_is_number, lacking)) and any(map(_is_number, extra))
    if changed or differ_in_sign_or_point(gold, given):
        return "a number in it differs"
    if wording == "name" and _FORMS & set(lacking) and _FORMS & set(extra):
        return "the legal form differs"
    if wording == "address" and _COMPASS & set(lacking) and _COMPASS & set(extra):
        return "the compass direction differs"
    if wording == "text" and _NEGATIONS & {*lacking, *extra}:
        return "only one of the two is negated"
    return None


def _marked_numbers(address: str) -> list[str]:
    """The parts of an address hold no signs or points, as of "level -1" or "unit 2.10"."""
    return _signed_or_decimal().findall(with_plain_numbers(address))


def _is_number(word: str) -> bool:
    return any(map(str.isdigit, word)) or bool(_roman().fullmatch(word))

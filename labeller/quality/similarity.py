"""Whether two texts, names or addresses say the same, word by word."""

import unicodedata
from collections import Counter
from functools import lru_cache

from labeller.core.finding.addresses import address_part, address_token
from labeller.core.schema import Field
from labeller.core.values.spelling import even, lazy

_word = lazy(r"(?:(?<!\S)-)?\d+(?:[.,]\d+)*|(?:[^\W\d_]\.){2,}(?:[^\W\d_]\b)?|[^\s!-/:-@\[-`{-~]+|[&%$<>]")
_roman = lazy(r"x{0,3}(?:ix|iv|v?i{0,3})")
_SHORT = {"incorporated": "inc", "corporation": "corp", "company": "co", "limited": "ltd"}
_FORMS = frozenset(("inc", "corp", "ltd", "llc", "llp", "lp", "plc", "gmbh", "ag", "kg", "se", "ug"))
_NEGATIONS = frozenset(("no", "not", "non", "never", "without", "nicht", "kein", "keine", "ohne"))
_COMPASS = frozenset(("n", "s", "e", "w", "nw", "ne", "sw", "se"))


@lru_cache(maxsize=65_536)
def words_of(text: str, kind: str) -> tuple[str, ...]:
    """Apart from case, spacing and punctuation, and from the usual short forms of names and addresses."""
    text = unicodedata.normalize("NFKC", even(text)).casefold()
    if kind == "address":
        parts = map(address_part, address_token().findall(text))
        return tuple(part for part in parts if part not in ("the", "of", "at", "and"))
    found = _word().findall(text.replace("'", ""))
    words = ["and" if w == "&" else w.replace(".", "") if w[0].isalpha() else w for w in found]
    if kind == "name":
        return tuple(_SHORT.get(word, word) for word in words[words[:1] == ["the"] :])
    return tuple(words)


def why_unlike(field: Field, gold: str, given: str) -> str | None:
    """None if they match. Which text is the gold changes only the wording."""
    kind = "address" if field.address else field.type
    wanted, got = words_of(gold, kind), words_of(given, kind)
    if wanted and wanted == got:
        return None
    needed = field.match.similarity
    if needed is None or not wanted or not got:
        return "the words differ"
    lacking, extra = Counter(wanted) - Counter(got), Counter(got) - Counter(wanted)
    shared = len(wanted) - lacking.total()
    if shared / len(wanted) < needed:
        return f"it has {shared} of the gold's {len(wanted)} words, and {needed:.0%} are needed"
    if shared / len(got) < needed:
        return f"the gold has {shared} of its {len(got)} words, and {needed:.0%} are needed"
    # One word can be all that tells two suites, funds or sister companies apart.
    if any(map(_is_number, lacking)) and any(map(_is_number, extra)):
        return "a number in it differs"
    if kind == "name" and _FORMS & set(lacking) and _FORMS & set(extra):
        return "the legal form differs"
    if kind == "address" and _COMPASS & set(lacking) and _COMPASS & set(extra):
        return "the compass direction differs"
    if kind == "text" and _NEGATIONS & {*lacking, *extra}:
        return "only one of the two is negated"
    return None


def _is_number(word: str) -> bool:
    return any(map(str.isdigit, word)) or bool(_roman().fullmatch(word))

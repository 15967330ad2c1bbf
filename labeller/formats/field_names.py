"""What a field's name says about it."""

from itertools import pairwise

from labeller.core.languages import vocabulary
from labeller.formats.keys import words

_UNITS, _KINDS = vocabulary().field_units, vocabulary().field_kinds
_UNSEARCHABLE = {"name", "amount", "type", "the", "and", "per", "for", "has", "value", "present", "summary"}


def unit_in_name(name: str) -> str | None:
    """`working_hours_per_week` counts hours."""
    parts = words(name)
    joined = [first + second for first, second in pairwise(parts) if first == "sq"]
    return next((_UNITS[word] for word in (*parts, *joined) if word in _UNITS), None)


def hint_of(name: str) -> str | None:
    """The last telling word decides: `tenant_address` is an address, and `date_of_notice` a date."""
    parts = words(name)
    if parts[:2] in (["number", "of"], ["no", "of"]) or parts[:1] in (["num"], ["n"]):
        return "count"
    for joint in ("of", "per"):
        if joint in parts[1:]:
            parts = parts[: parts.index(joint, 1)]
    for word in reversed(parts):
        word = next((ending for ending in vocabulary().field_endings if word.endswith(ending)), word)
        # `tenant_duties` is no name.
        if word in _KINDS and (_KINDS[word] != "name" or word == parts[-1]):
            return _KINDS[word]
    return None


def search_terms(name: str) -> tuple[str, ...]:
    """The name as a phrase, then its words."""
    telling = [word for word in words(name) if len(word) > 2 and word not in (*_UNSEARCHABLE, *_UNITS)]
    single = [word for word in telling if word != "date"]
    return tuple(dict.fromkeys(filter(None, [" ".join(telling), *single])))

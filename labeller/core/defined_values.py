"""The values that stand in the definitions of the terms which some evidence uses."""

from collections.abc import Hashable, Sequence

from labeller.core.document import Span
from labeller.core.field_types import type_of
from labeller.core.field_types.base import ScoredCandidate
from labeller.core.finding import Finder
from labeller.core.learning.ranking import Found
from labeller.core.learning.sources import typed_candidates
from labeller.core.scanning.folding import Place
from labeller.core.schema import Field
from labeller.core.values.spelling import lazy

_MOST_VALUES = 4
_KEPT_AHEAD = 3
_MOST_SPANS = 20
_DEEPEST = 3
"""A definition may give no value, and only another term."""

_short_meaning = lazy(r"[\s,:]{0,9}(\S[^;]{0,120}?)(?:;|,?\sprovided\b|\.?\Z)")


def defined_first(
    finder: Finder, field: Field, evidence: Sequence[Span], others: Sequence[Found]
) -> list[Found]:
    """Each value once. Where the evidence itself holds the best of the others, a few stay ahead."""
    is_stated = any(outer.start <= span.start < outer.end for _, span in others[:1] for outer in evidence)
    ahead = _KEPT_AHEAD if is_stated else 0
    found: dict[Hashable, Found] = {}
    for each in (*others[:ahead], *defined_values(finder, field, evidence), *others[ahead:]):
        found.setdefault(type_of(field).candidate_key(field, each.value), each)
    return list(found.values())


def defined_values(
    finder: Finder, field: Field, evidence: Sequence[Span], scored: Sequence[ScoredCandidate] | None = None
) -> list[Found]:
    """Of the field's type. Each definition gives its first value before any gives its second.

    `scored` is the text's candidates in their order, where the caller has them already.
    """
    field_type, frozen = type_of(field), finder.frozen
    spans = list(evidence[:_MOST_SPANS])
    for _ in range(_DEEPEST):
        if field_type.is_verbatim or not spans or not (meanings := finder.references.meanings(spans)):
            break
        if scored is None:
            scored = sorted(typed_candidates(frozen, finder.scans, field), key=lambda each: each[1])
        inside = [
            (rank, each)
            for start, end in meanings[:_MOST_SPANS]
            for rank, each in enumerate(each for each in scored if start <= each[1] and each[2] <= end)
        ]
        if field_type.is_free_text:
            inside += [(-1, each) for meaning in meanings for each in _wording(finder, field, meaning)]
        found: dict[Hashable, Found] = {}
        for _rank, (_score, start, end, value) in sorted(inside, key=lambda each: (each[0], -each[1][0])):
            found.setdefault(field_type.candidate_key(field, value), Found(value, frozen.span(start, end)))
        if found:
            return list(found.values())[:_MOST_VALUES]
        spans = [frozen.span(*meaning) for meaning in meanings[:_MOST_SPANS]]
    return []


def _wording(finder: Finder, field: Field, meaning: Place) -> list[ScoredCandidate]:
    """A short definition is itself the value, if the field's search terms name what it defines."""
    found, score = _short_meaning().match(finder.scans.even, *meaning), finder.scans.nearness(field).score
    if not found or score(*found.span(1)) < 0.5:
        return []
    return [(1, *found.span(1), " ".join(finder.frozen.text[slice(*found.span(1))].split()))]

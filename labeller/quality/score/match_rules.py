"""Sets of match rules, as data for the one scoring engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from labeller.core.errors import LabellerError, suggestion
from labeller.core.field_types import type_of
from labeller.core.predictions import Prediction
from labeller.core.schema import Field
from labeller.quality.matching import why_not
from labeller.quality.score import harness_rules
from labeller.quality.score.cuad_rules import cuad_matches, cuad_words

PassageMatches = Callable[[Field, Sequence[str], str], set[int]]
"""Of the gold's passages and a predicted one: the indexes of those that it matches."""


@dataclass(frozen=True)
class Rules:
    name: str
    why: Callable[[Field, Any, Any], str | None]
    """Of the gold and a prediction, both stated: None if they match, and otherwise the reason."""
    words: Callable[[Field], str]
    """A field's rule with its parameter, such as "within 1% of gold"."""
    form: Callable[[Field, Any], Any] | None = None
    """Applied to both sides first. What it turns into None is not stated."""
    clauses: Callable[[Prediction], set[str | None]] = lambda p: {span.clause for span in p.whole_evidence}
    raw: bool = True
    """Judge the model's own value, not the value that we read from it, and convert no units."""
    abstain: str | None = None
    """A label like any other, which a missing prediction counts as."""
    empty_is_zero: bool = False
    """In a macro average, a field's empty denominator counts as 0 instead of being left out."""
    unlisted_flags_are_false: bool = False
    passage_matches: PassageMatches | None = None
    """In place of pairing passages one to one. They are then also ranked by their probabilities."""


NATIVE = Rules("native", why_not, lambda field: type_of(field).match_words(field), raw=False)
RULES = {
    rules.name: rules
    for rules in (
        NATIVE,
        Rules(
            "leaselens",
            harness_rules.leaselens_why,
            harness_rules.leaselens_words,
            form=harness_rules.leaselens_form,
            empty_is_zero=True,
        ),
        Rules(
            "contractix",
            harness_rules.contractix_why,
            harness_rules.contractix_words,
            clauses=harness_rules.contractix_clauses,
            unlisted_flags_are_false=True,
        ),
        Rules("snout", harness_rules.snout_why, lambda field: "the same verdict", abstain="unknown"),
        Rules("cuad", why_not, cuad_words, raw=False, passage_matches=cuad_matches),
    )
}


def rules_named(name: str) -> Rules:
    if (rules := RULES.get(name.strip().lower())) is None:
        raise LabellerError(f"there are no match rules {name!r}; {suggestion(name, list(RULES))}")
    return rules

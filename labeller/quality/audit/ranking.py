"""The signals, and how their reasons add up to a suspect."""

from collections.abc import Callable, Iterable

from labeller.quality.audit.cases import GoldCell
from labeller.quality.audit.cross_checks import cross_checks
from labeller.quality.audit.disagreement import disagreement
from labeller.quality.audit.evidence import evidence
from labeller.quality.audit.findings import Reason, Suspect
from labeller.quality.audit.gaps import gaps
from labeller.quality.audit.haste import haste
from labeller.quality.audit.not_in_text import not_in_text
from labeller.quality.audit.other_scale import other_scale
from labeller.quality.audit.rarity import rarity
from labeller.quality.audit.survey import Survey

SIGNALS: tuple[Callable[[GoldCell, Survey], Iterable[Reason]], ...] = (
    gaps,
    not_in_text,
    disagreement,
    cross_checks,
    evidence,
    haste,
    other_scale,
    rarity,
)


def suspect_in(cell: GoldCell, survey: Survey) -> Suspect | None:
    reasons = [reason for signal in SIGNALS for reason in signal(cell, survey)]
    if not reasons:
        return None
    reasons.sort(key=lambda reason: -reason.weight)
    # Each signal counts once: two runs with different values cannot both be right.
    weights = {reason.signal: reason.weight for reason in reversed(reasons)}
    other = next((r for r in reasons if r.run and r.spans), None) or next((r for r in reasons if r.run), None)
    spans = other.spans if other and other.spans else next((r.spans for r in reasons if r.spans), ())
    return Suspect(
        doc=cell.case.id,
        field=cell.field.name,
        reasons=tuple(reason.words for reason in reasons),
        run=other.run if other else None,
        spans=spans,
        score=round(sum(weights.values()), 3),
        signals=tuple(dict.fromkeys(reason.signal for reason in reasons)),
        gold=cell.label.value,
    )


def likeliest_first(suspects: Iterable[Suspect]) -> list[Suspect]:
    """Ties keep the order of the documents and of their fields."""
    return sorted(suspects, key=lambda suspect: -suspect.score)

"""The signals, and how their reasons add up to a suspect."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from labeller.core.field_types import show_value, type_of
from labeller.core.parts import Target, joined
from labeller.core.plain_text import listed, one_line
from labeller.core.schema import Value
from labeller.quality.audit.cases import GoldCell
from labeller.quality.audit.cross_checks import cross_checks
from labeller.quality.audit.disagreement import disagreement
from labeller.quality.audit.evidence import evidence
from labeller.quality.audit.findings import Reason, Suspect
from labeller.quality.audit.gaps import gaps
from labeller.quality.audit.haste import haste
from labeller.quality.audit.list_differences import list_differences
from labeller.quality.audit.misread import misread
from labeller.quality.audit.not_in_text import not_in_text
from labeller.quality.audit.other_scale import other_scale
from labeller.quality.audit.overlooked import overlooked
from labeller.quality.audit.rarity import rarity
from labeller.quality.audit.survey import Survey

SIGNALS: tuple[Callable[[GoldCell, Survey], Iterable[Reason]], ...] = (
    gaps,
    overlooked,
    not_in_text,
    disagreement,
    list_differences,
    cross_checks,
    evidence,
    misread,
    haste,
    other_scale,
    rarity,
)
MOST_REASONS = 8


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
        reasons=_first_reasons([reason.words for reason in reasons]),
        run=other.run if other else None,
        spans=spans,
        score=round(sum(weights.values()), 3),
        signals=tuple(dict.fromkeys(reason.signal for reason in reasons)),
        gold=cell.label.value,
        parts=tuple(dict.fromkeys(path for reason in reasons for path in reason.parts)),
    )


def _first_reasons(words: list[str]) -> tuple[str, ...]:
    if len(words) <= MOST_REASONS + 1:
        return tuple(words)
    return *words[:MOST_REASONS], f"and {len(words) - MOST_REASONS:,} more reasons"


def of_an_object(keys: Sequence[tuple[Target, Suspect]], gold: Value) -> Suspect:
    """One suspect for the cell, as likely as its likeliest key, with reasons that name their keys."""
    keys = sorted(keys, key=lambda pair: -pair[1].score)
    named: dict[str, list[str]] = {}
    parts: list[str] = []
    for target, suspect in keys:
        path = ".".join(target.key_path)
        parts += [joined(path, part) for part in suspect.parts or ("",)]
        if type_of(target.field).is_scalar and suspect.gold is not None:
            path += f" ({one_line(show_value(target.field, suspect.gold), 60)})"
        for words in suspect.reasons:
            named.setdefault(words, []).append(path)
    target, likeliest = keys[0]
    other = next((suspect for _, suspect in keys if suspect.run), likeliest)
    return replace(
        other,
        field=target.cell.name,
        reasons=_first_reasons([f"{listed(paths)}: {words}" for words, paths in named.items()]),
        score=likeliest.score,
        signals=tuple(dict.fromkeys(signal for _, suspect in keys for signal in suspect.signals)),
        gold=gold,
        parts=tuple(parts),
    )


def likeliest_first(suspects: Iterable[Suspect]) -> list[Suspect]:
    """Ties keep the order of the documents and of their fields."""
    return sorted(suspects, key=lambda suspect: -suspect.score)

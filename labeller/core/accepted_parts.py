"""Which parts of a corrected list came from a run, and what a changed list keeps of its evidence."""

from collections.abc import Collection, Iterable, Mapping

from labeller.core.document import Span
from labeller.core.events import Event
from labeller.core.field_types import type_of
from labeller.core.pairing import paired_parts
from labeller.core.parts import enclosing, for_part
from labeller.core.predictions import Prediction
from labeller.core.schema import Field, Value


def accepted_parts(
    field: Field,
    value: Value,
    evidence: Collection[Span],
    predictions: Mapping[str, Prediction],
    gold: Event | None = None,
) -> dict[str, tuple[str, ...]]:
    """By run, the paths of the parts that it gave. One that several gave goes to the first.

    A part that is kept from the gold stays what it was there, even if a run says the same.
    """
    left = _stated_paths(field, value)
    found: dict[str, list[str]] = {}
    if gold:
        sources = {path: run for run, paths in gold.accepted.items() for path in paths}
        was_accepted = (gold.first_how or gold.how) == "accepted"
        kept = _unchanged(field, gold.value, gold.evidence, value, evidence)
        for old, path in kept.items():
            if run := sources.get(old):
                found.setdefault(run, []).append(path)
            if run or not was_accepted:
                left.discard(path)
    for run, prediction in predictions.items():
        if left and prediction.usable:
            given = _unchanged(field, prediction.value, prediction.evidence, value, evidence).values()
            found.setdefault(run, []).extend(path for path in given if path in left)
            left.difference_update(given)
    return {run: tuple(paths) for run, paths in found.items() if paths}


def kept_evidence(field: Field, before: Value, evidence: Collection[Span], after: Value) -> tuple[Span, ...]:
    """The spans of the parts and items that did not change, under the paths that those have now."""
    paths = {"": ""}
    changed: set[str] = set()
    for pair in paired_parts(field, before, after, "exact", evidence, ()):
        old = list(enclosing(pair.left_path or ""))
        paths.update(zip(old, enclosing(pair.right_path or ""), strict=False))
        changed.update(() if pair.matches else [*old, ""])
    kept = (span for span in evidence if (span.part or "") in paths and (span.part or "") not in changed)
    return tuple(for_part(span, paths[span.part or ""]) for span in kept)


def _stated_paths(field: Field, value: Value) -> set[str]:
    return {part.path for part in type_of(field).parts(field, value) if part.value is not None}


def _unchanged(
    field: Field, before: Value, before_spans: Iterable[Span], after: Value, after_spans: Iterable[Span]
) -> dict[str, str]:
    return {
        pair.left_path: pair.right_path
        for pair in paired_parts(field, before, after, "exact", before_spans, after_spans)
        if pair.matches and pair.right_stated and pair.left_path and pair.right_path
    }

"""The agreement and anchoring reports as people read them."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from msgspec import structs

from labeller.core.events import rule_words
from labeller.core.plain_text import counted, listed, one_line
from labeller.quality.agreement import Coefficients
from labeller.quality.agreement_report import (
    AgreementReport,
    Disagreement,
    LabelComparison,
    NoSelfAgreement,
    PredictionBias,
)
from labeller.quality.part_agreement import PartAgreement
from labeller.quality.statistics.figures import Figure
from labeller.words.cells import when
from labeller.words.differences import MOST_LINES
from labeller.words.layout import table

_TITLES = {"self": "Self-agreement", "between": "Between people", "model": "Person against model"}
_COEFFICIENTS = {
    "cohen_kappa": "Cohen's kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
}
_LISTED = 10


_NOT_SELF = {
    "both_model": "the first labels came from a model, and so did the blind labels",
    "first_model": "the first labels came from a model",
    "blind_model": "the blind labels came from a model",
    "imported": "the first labels were imported",
    "imported_unknown": (
        "the first labels were imported, and nothing says whether a person or a model made them"
    ),
    "other_person": "the first labels came from someone else",
    "unknown": "nothing says whether a person or a model made the labels",
}
_NOT_MEASURED = {
    "open": "the blind pass is still open",
    "revealed": "every blind label was made after its answers had been shown",
    "no_blind_label": "no cell has been labelled blind yet",
    "no_pass": "there has been no blind pass",
}


def no_self_words(why: NoSelfAgreement, *, advice: bool = False) -> str:
    if why in _NOT_SELF:
        return f"Self-agreement does not apply: {_NOT_SELF[why]}."
    words = f"Self-agreement is not measured: {_NOT_MEASURED[why]}."
    return f"{words} Start one with `labeller blind start`." if advice and why == "no_pass" else words


def comparison_notes(each: LabelComparison) -> list[str]:
    notes = [no_self_words(each.not_self)] if each.not_self else []
    if each.model_came_later:
        notes.append("Some of the model's labels came later, so it could see the person's.")
    return notes


def agreement_json(report: AgreementReport) -> dict[str, Any]:
    why = report.no_self_agreement
    return {
        "comparisons": [
            structs.asdict(each) | {"notes": comparison_notes(each)} for each in report.comparisons
        ],
        "no_self_agreement": why and no_self_words(why, advice=True),
        "anchoring": report.bias,
    }


def agreement_lines(report: AgreementReport, everything: bool) -> Iterator[str]:
    why = report.no_self_agreement
    if why and not any(why == comparison.not_self for comparison in report.comparisons):
        yield from (no_self_words(why, advice=True), "")
    for comparison in report.comparisons:
        yield from (*_comparison(comparison, everything), "")
    kinds = {comparison.kind for comparison in report.comparisons}
    if "between" not in kinds:
        yield from ("Between people: not measured, as no two have labelled a cell independently.", "")
    yield from bias_lines(report.bias)
    if kinds:
        yield from ("", "Intervals are at 95%, with the document as the unit.")


def _comparison(each: LabelComparison, everything: bool) -> Iterator[str]:
    progress = " (in progress)" if each.blind_pass and each.blind_pass.in_progress else ""
    yield one_line(f"{_TITLES[each.kind]}{progress}: {' · '.join(each.sides)}")
    yield from (f"  {one_line(note)}" for note in _notes(each))
    if not each.cells:
        yield "  Not measured: no cell has two labels that count."
        return
    documents = counted(each.documents, "document")
    everyone = "All" if len(each.sides) > 2 else "Both"
    yield f"  {everyone} agree on {each.matches:,} of {counted(each.cells, 'cell')}, in {documents}."
    yield from ("", table(_overall(each), "  "))
    if not everything and each.kind == "model" and not each.blind_pass:
        if each.cells > each.matches:
            yield f"  --all shows each field and lists {counted(each.cells - each.matches, 'disagreement')}."
        return
    yield from _by_field(each)
    if each.parts:
        yield from ("", table(_by_part(each.parts), "  "))
    if each.pairs:
        rows = [
            [" · ".join(pair["sides"]), pair["cells"], _rate(pair["match_rate"]), _kappa(pair["choices"])]
            for pair in each.pairs
        ]
        yield from ("", table([["people", "cells", "match rate", "Cohen's kappa, choices"], *rows], "  "))
    yield from _disagreements(each, None if everything else _LISTED)


def _kappa(coefficients: Coefficients | None) -> str:
    return coefficients.cohen_kappa.words() if coefficients and coefficients.cohen_kappa else "–"


def _notes(each: LabelComparison) -> Iterator[str]:
    yield from comparison_notes(each)
    if blind := each.blind_pass:
        drawn = counted(blind.sampled_cells, "cell")
        yield f"Pass of {when(blind.started)}, seed {blind.seed}, {drawn} drawn."
        if blind.revealed:
            yield (
                f"The answers for {listed(blind.revealed)} were shown during the pass. "
                f"Left out, as labelled after that: {counted(blind.after_reveal, 'cell')}."
            )
    if delay := each.delay:
        yield f"Delay: median {_span(delay.median)}, from {_span(delay.least)} to {_span(delay.most)}."
        if delay.least < 24 * 3600:
            yield "Under a day, memory may account for some of the agreement."
    seen = f"{each.on_screen:,} of {counted(each.cells, 'cell')}"
    if each.blind_pass:
        if each.on_screen:
            yield f"The first label was made with an answer on screen in {seen}."
    elif each.kind == "model":
        pull = ", which may pull labels towards it" if each.on_screen else ""
        yield f"The model's answer is recorded as on screen in {seen}{pull}."
    elif each.on_screen:
        yield f"Everyone had an answer on screen in {seen}, which may raise their agreement."
    if each.unusable:
        yield f"Left out: {counted(each.unusable, 'failed or invalid answer')}."


def _span(seconds: float) -> str:
    """Rounded down, so that no delay looks longer than it was."""
    for size, least, unit in ((86_400, 2, "day"), (3600, 2, "hour"), (60, 2, "minute")):
        if seconds >= size * least:
            return counted(int(seconds // size), unit)
    return counted(int(seconds), "second")


def _rate(figure: Figure) -> str:
    if figure.value is None:
        return "undefined: none stated" if figure.status == "undefined" else figure.words()
    return f"{figure.words('.1%')} {figure.hits:,}/{figure.total:,}"


def _overall(each: LabelComparison) -> list[list[str]]:
    rows = [["Match rate", _rate(each.match_rate)], ["Positive agreement", _rate(each.positive_agreement)]]
    if each.parts:
        rows.append(["Match rate, by part", _rate(each.parts.match_rate)])
        rows.append(["Positive agreement, by part", _rate(each.parts.positive_agreement)])
    for what, coefficients in (("choices", each.choices), ("stated or not", each.stated)):
        for key, name in _COEFFICIENTS.items():
            if figure := getattr(coefficients, key, None):
                rows.append([f"{name}, {what}", figure.words()])
    return [*rows, ["Evidence overlaps", _rate(each.evidence_overlap)]]


def _by_field(each: LabelComparison) -> Iterator[str]:
    rates = [[name, _rate(f.match_rate), _rate(f.positive_agreement)] for name, f in each.fields.items()]
    yield from ("", table([["field", "match rate", "positive agreement"], *rates], "  "))
    for title, part in (("choices", "choices"), ("stated or not", "stated")):
        found = {name: c for name, field in each.fields.items() if (c := getattr(field, part))}
        keys = [key for key in _COEFFICIENTS if any(getattr(c, key) for c in found.values())]
        rows = [
            [name, *(figure.words() if (figure := getattr(c, key)) else "does not apply" for key in keys)]
            for name, c in found.items()
        ]
        if rows:
            yield from ("", table([[title, *(_COEFFICIENTS[key] for key in keys)], *rows], "  "))
    evidence = [
        [name, _rate(f.evidence_overlap)] for name, f in each.fields.items() if f.evidence_overlap.total
    ]
    if evidence:
        yield from ("", table([["field", "evidence overlaps"], *evidence], "  "))


def _by_part(parts: PartAgreement) -> list[list[str]]:
    rows = [["by part", "match rate", "positive agreement"]]
    for name, field in parts.fields.items():
        named = {name: field} | {f"{name}.{column}": own for column, own in field.columns.items()}
        rows += [[path, _rate(own.match_rate), _rate(own.positive_agreement)] for path, own in named.items()]
    return rows


def _differing_parts(cell: Disagreement, limit: int | None) -> Iterator[str]:
    for sides, parts in groupby(cell.parts, lambda part: part.sides):
        lines = [part.words for part in parts]
        yield "    " + one_line(" → ".join(sides))
        yield from (f"      {one_line(line, 300)}" for line in lines[:limit])
        if limit and len(lines) > limit:
            yield f"      and {len(lines) - limit:,} more"


def _disagreements(each: LabelComparison, limit: int | None) -> Iterator[str]:
    if each.disagreements or each.withheld:
        yield from ("", "  Disagreements")
    for cell in each.disagreements[:limit]:
        yield "  " + one_line(f"{cell.doc} · {cell.field}")
        rows = [
            [
                s.who,
                *([] if cell.parts else [one_line(s.shown, 60)]),
                rule_words(s.rule) or "no rule cited",
                one_line(s.reason or "", 60),
            ]
            for s in cell.sides
        ]
        yield table(rows, "    ")
        yield from _differing_parts(cell, limit and MOST_LINES)
    if limit and len(each.disagreements) > limit:
        yield f"  {len(each.disagreements) - limit:,} more; --all lists them."
    if each.withheld:
        yield f"  {each.withheld:,} withheld, on documents that are still being labelled without the answers."


def bias_lines(report: PredictionBias) -> Iterator[str]:
    measured = any(run.unassisted.total for run in report.runs.values())
    if not report.share and not measured:
        yield "Anchoring: not measured. `labeller anchoring --share 20%` hides predictions in some documents."
        return
    yield (
        f"Anchoring: predictions are hidden at first in {report.in_share:,} of "
        f"{counted(report.documents, 'document')} (share {report.share * 100:g}%, seed {report.seed})."
    )
    if not report.runs:
        yield "  Not measured: there is no run. Add one with `labeller import predictions`."
    for name, run in report.runs.items():
        rows = [
            ["accuracy, assisted", _rate(run.assisted), counted(run.assisted_documents, "document")],
            ["accuracy, unassisted", _rate(run.unassisted), counted(run.unassisted_documents, "document")],
            ["gap", run.gap.words("+.1%"), ""],
        ]
        yield from (f"  {one_line(name)}", table(rows, "    "))
        if run.assisted.total:
            total = counted(run.assisted.total, "assisted label")
            yield f"    Its answer is recorded as on screen for {run.on_screen:,} of {total}."
        if run.before_run:
            yield f"    Left out: {counted(run.before_run, 'label')} made before it was imported."

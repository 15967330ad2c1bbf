"""What a brief says of a run as a whole. All but a diagnosis's finding is in our own words."""

from collections.abc import Iterable, Iterator

from labeller.core.plain_text import counted
from labeller.quality.patterns import Pattern, PatternKind
from labeller.quality.score.brief import BriefMetric, Diagnosis
from labeller.quality.score.metrics import METRICS, shown_metrics
from labeller.quality.score.scores import Scores

_ADVICE: dict[PatternKind, str] = {
    "ratio": "A constant ratio points to another unit or period. Say which is meant in the prompt and the "
    "guidelines, or, if either will do, declare `match.unit_field` in the schema.",
    "day_month": "The two sides read dates in opposite orders. Check the schema's locale and the gold, "
    "and ask the model for ISO dates.",
    "confusion": "One choice is taken for another again and again. See whether the guideline tells them "
    "apart, and whether the prompt says the same.",
    "silent": "The system may have failed on whole documents. Look for errors or cut-off input there "
    "before changing the prompt.",
    "missed": "Most failures are gaps and not wrong values. Check that the system sees the whole text, "
    "and whether the gold infers what the text does not state.",
    "field": "One field carries most failures. Read its guideline and its prompt side by side.",
    "tag": "One group of documents carries most failures. Look at what sets their text apart.",
}


def diagnoses(patterns: Iterable[Pattern]) -> Iterator[Diagnosis]:
    for each in patterns:
        examples = tuple(dict.fromkeys(doc for doc, _ in each.cells))[:3]
        yield Diagnosis(each.kind, each.field, len(each.cells), each.words, _ADVICE[each.kind], examples)


def metrics(scores: Scores, run: str) -> Iterator[BriefMetric]:
    for name, figure in shown_metrics(scores.runs[run].metrics, bool(scores.fields_with_parts)).items():
        metric = METRICS[name]
        if figure.value is not None or name == "f1":
            meaning = metric.meaning[0].upper() + metric.meaning[1:]
            lower = "" if metric.higher_is_better else "; lower is better"
            yield BriefMetric(name, metric.title, f"{meaning}{lower}.", figure)


def caveats(scores: Scores, run: str) -> Iterator[str]:
    score = scores.runs[run]
    if scores.withheld:
        yield f"Not scored: {counted(scores.withheld, 'flagged, disputed or stale cell')}."
    if score.documents_without_predictions:
        yield f"The run has no prediction for {counted(score.documents_without_predictions, 'document')}."
    if score.on_screen:
        yield f"{counted(score.on_screen, 'label was', 'labels were')} made with this run on screen."

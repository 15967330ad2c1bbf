"""Each metric in words."""

from collections.abc import Mapping
from typing import NamedTuple

from labeller.quality.statistics.figures import Figure


class Metric(NamedTuple):
    title: str
    meaning: str
    higher_is_better: bool = True


BY_PART = {
    "part_f1": Metric(
        "Part F1", "F1 over parts: each value of a row, key of an object, passage or plain cell"
    ),
    "part_precision": Metric("Part precision", "of the parts given, those that match the gold"),
    "part_recall": Metric("Part recall", "of the parts in the gold, those that were found"),
    "macro_part_f1": Metric("Macro part F1", "the mean of the fields' part F1, which no long table swamps"),
    "macro_part_precision": Metric("Macro part precision", "the mean of the fields' part precision"),
    "macro_part_recall": Metric("Macro part recall", "the mean of the fields' part recall"),
}
RANKED = {
    "aupr": Metric(
        "AUPR", "the area under the passages' precision and recall, as the least probability falls"
    ),
    "precision_at_80_recall": Metric(
        "Precision at 80% recall", "0 where no threshold finds that many passages"
    ),
    "precision_at_90_recall": Metric(
        "Precision at 90% recall", "0 where no threshold finds that many passages"
    ),
}
BY_CELL = {
    "f1": Metric("F1", "the balance of precision and recall, over all cells"),
    "precision": Metric("Precision", "of the values given, those that match the gold"),
    "recall": Metric("Recall", "of the values in the gold, those that were found"),
    "macro_f1": Metric("Macro F1", "the mean of the fields' F1"),
    "macro_precision": Metric("Macro precision", "the mean of the fields' precision"),
    "macro_recall": Metric("Macro recall", "the mean of the fields' recall"),
    "accuracy": Metric("Accuracy", "of the cells with a gold value, those answered rightly"),
    "overall_accuracy": Metric("Overall accuracy", "of all labelled cells, those answered rightly"),
    "held_out_accuracy": Metric("Held-out accuracy", "accuracy on the held-out documents"),
    "not_found_precision": Metric("Not-found precision", "of the abstentions, those that were right"),
    "hallucination_rate": Metric("Hallucination rate", "of the cells not stated, those given a value", False),
    "citation_recall": Metric(
        "Citation recall", "of the gold's clauses, those that the run's evidence is in"
    ),
    "coverage": Metric("Coverage", "of all labelled cells, those given a value"),
    "unsupported_rate": Metric(
        "Unsupported values", "of the values looked for in the text, those with no evidence there", False
    ),
    "flag_f1": Metric("Red-flag F1", "F1 over the checklist's labelled items"),
    "flag_precision": Metric("Red-flag precision", "of the flags raised, those expected"),
    "flag_recall": Metric("Red-flag recall", "of the flags expected, those raised"),
}
METRICS = RANKED | BY_PART | BY_CELL


def shown_metrics(figures: Mapping[str, Figure], with_parts: bool) -> dict[str, Figure]:
    """In the order to show. Where every cell is one part, the part figures would only repeat the others."""
    return {
        name: figures[name] for name in METRICS if name in figures and (with_parts or name not in BY_PART)
    }


def metric_named(name: str) -> Metric:
    """An unknown one goes by its raw name."""
    return METRICS.get(name) or Metric(name, "")

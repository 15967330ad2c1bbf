"""Each metric in words."""

from typing import NamedTuple


class Metric(NamedTuple):
    title: str
    meaning: str
    higher_is_better: bool = True


METRICS = {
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


def metric_named(name: str) -> Metric:
    """An unknown one goes by its raw name."""
    return METRICS.get(name) or Metric(name, "")

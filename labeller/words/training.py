"""A training's lessons and result in words."""

from collections.abc import Iterator

from labeller.core.field_types import show_value, type_of
from labeller.core.gold import Cell
from labeller.core.guidelines import Rule
from labeller.core.plain_text import counted
from labeller.core.schema import Field, Value
from labeller.quality.statistics.figures import Figure
from labeller.words.cells import also_words
from labeller.words.differences import differences


def lesson_lines(
    field: Field, gold: Cell, answer: Value, rule: Rule | None, *, is_cited: bool
) -> Iterator[tuple[str, str]]:
    """Each with what it is."""
    label = gold.label
    assert label
    yield "Gold", " · ".join(filter(None, (show_value(field, label.value), also_words(field, gold.also))))
    if type_of(field).is_scalar or not (label.value and answer):
        if answer != label.value:
            yield "Yours", show_value(field, answer)
    else:
        yield from (("Yours", line) for line in differences(field, label.value, answer))
    yield from (("Evidence", f"“{' '.join(span.quote.split())}”") for span in label.evidence[:5])
    if label.reason and label.how != "imported":
        yield "Reason", label.reason
    if rule:
        yield (
            "Rule" if is_cited else "The field's rule",
            f"{rule.id} {rule.title}: {' '.join(rule.text.split())}",
        )


def verdict_words(score: Figure, cells: int, pass_mark: float) -> str:
    answered, mark = score.total or 0, f"the pass mark of {pass_mark:.0%}"
    if score.value is None or answered < cells:
        return (
            f"{answered:,} of {counted(cells, 'cell')} answered, {score.hits or 0:,} of them right, "
            f"against {mark}."
        )
    verdict = "Passed" if score.value >= pass_mark else "Not passed"
    return (
        f"{verdict}: {score.hits:,} of {counted(cells, 'cell')} right, {score.words('.0%')}, against {mark}."
    )

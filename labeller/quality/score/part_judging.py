"""The parts of a list or an object, each judged against the gold's."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from labeller.core.field_types import type_of
from labeller.core.pairing import PartPair, paired_parts
from labeller.core.parts import OMITTED, joined
from labeller.core.readable_parts import readable_parts
from labeller.core.release import GoldLabel
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import NO_CONVENTIONS
from labeller.quality.score.judging import Judged, Outcome, judge_passages
from labeller.quality.score.match_rules import Rules
from labeller.quality.score.tallies import COLUMNS, VALUED
from labeller.quality.statistics.jackknife import CountRow


class JudgedPart(NamedTuple):
    outcome: Outcome
    pair: PartPair


def has_parts(field: Field) -> bool:
    """Whether a cell may hold more than one. A checklist's items are scored as flags."""
    return not (type_of(field).is_scalar or type_of(field).scored_by_item)


def columns_of(field: Field) -> Iterator[str]:
    """The path to each key at any depth, without the items' numbers, in the schema's order."""
    field_type = type_of(field)
    if field_type.has_items:
        yield from columns_of(field_type.item(field))
    elif field_type.has_keys:
        for name, key in field.keys.items():
            yield name
            yield from (joined(name, below) for below in columns_of(key))


def part_counts(field: Field, label: GoldLabel, cell: Judged, rules: Rules) -> dict[str, CountRow]:
    """Outcomes as a Tally orders them, by column. A column includes those below it, and "" is the cell."""
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * VALUED, {"": [0] * VALUED})
    for outcome, pair in judge_parts(field, label, cell, rules):
        column = pair.column
        while column:
            counts[column][COLUMNS[outcome]] += 1
            column = column.rpartition(".")[0]
        counts[""][COLUMNS[outcome]] += 1
    return {column: tuple(row) for column, row in counts.items()}


def judge_parts(field: Field, label: GoldLabel, cell: Judged, rules: Rules) -> Iterator[JudgedPart]:
    """Each labelled part that either side states."""
    if rules.passage_matches and type_of(field).is_verbatim:
        item = type_of(field).item(field)
        for outcome, index, passage in judge_passages(field, cell.expected, cell.actual, rules):
            if outcome == "invented":
                pair = PartPair(item, "", None, str(index), None, passage, False)
            else:
                pair = PartPair(item, "", str(index), None, passage, None, outcome == "right")
            yield JudgedPart(outcome, pair)
        return
    gold, given = compared_values(field, cell, rules)
    spans = cell.prediction.evidence if cell.prediction else ()
    for pair in paired_parts(field, gold, given, "score", label.evidence, spans):
        yield from _judged(pair)


def failing_parts(field: Field, label: GoldLabel, cell: Judged, rules: Rules) -> list[JudgedPart]:
    """Empty for a cell that is one part."""
    judged = judge_parts(field, label, cell, rules) if has_parts(field) else ()
    return [part for part in judged if part.outcome != "right"]


def compared_values(field: Field, cell: Judged, rules: Rules) -> tuple[Value, Value]:
    """The gold and the prediction, each as far as it can be read."""
    # Only a harness's rules score gold that the schema could not read.
    gold = readable_parts(field, cell.expected, NO_CONVENTIONS) if rules.raw else cell.expected
    prediction = cell.prediction
    if prediction is None or cell.actual is None:
        return gold, None
    if prediction.status != "invalid":
        return gold, prediction.value
    return gold, prediction.readable or readable_parts(field, prediction.given, NO_CONVENTIONS)


def _judged(pair: PartPair) -> Iterator[JudgedPart]:
    if pair.left is OMITTED:
        return
    expected = pair.left_stated and pair.left != pair.field.abstain
    given = pair.right_stated and pair.right != pair.field.abstain
    if given and has_parts(pair.field) and type(pair.left) in type_of(pair.field).holds:
        # One unreadable value in the place of a table misses every part of it.
        for inner in paired_parts(pair.field, pair.left, None, "score"):
            path = joined(pair.left_path or "", inner.left_path or "")
            yield from _judged(inner._replace(column=joined(pair.column, inner.column), left_path=path))
        yield JudgedPart("invented", pair._replace(left=None))
    elif expected and given:
        yield JudgedPart("right" if pair.matches else "wrong", pair)
    elif expected or given:
        yield JudgedPart("missed" if expected else "invented", pair)

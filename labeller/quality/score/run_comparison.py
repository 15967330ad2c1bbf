"""What a second run fixed and broke of the first one's answers, cell by cell and part by part."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from labeller.core.exact_json import dumps
from labeller.core.field_types import type_of
from labeller.core.parts import OMITTED, joined, key_paths, target_at, value_at, within
from labeller.core.predictions import Prediction
from labeller.core.release import GoldDocument, GoldLabel
from labeller.core.schema import Field, Schema, Value
from labeller.quality.score.judging import (
    FAILURES,
    Answers,
    Judged,
    Outcome,
    ScoredDocument,
    as_scored,
    judge,
    judge_flags,
)
from labeller.quality.score.match_rules import Rules
from labeller.quality.score.part_judging import failing_parts
from labeller.quality.score.strata import runs_differ

Group = Literal["fixed", "broken", "still_wrong", "unlabelled", "withheld"]
"""The last two are cells without gold, on which the runs differ."""
GROUPS: tuple[Group, ...] = ("fixed", "broken", "still_wrong", "unlabelled", "withheld")


class FailedPart(NamedTuple):
    field: Field
    column: str
    path: str
    """In the gold, or in the run's answer if the gold has no such item."""
    expected: Value
    given: Value
    outcome: Outcome
    in_gold: bool = True


class ComparedPart(NamedTuple):
    group: Group
    first: FailedPart | None
    """None where that run has it right."""
    second: FailedPart | None

    @property
    def part(self) -> FailedPart:
        found = self.second or self.first
        assert found
        return found


class ComparedCell(NamedTuple):
    doc: str
    path: str
    """The field's name, or the path of a key that its object's gold leaves out."""
    field: Field
    group: Group
    label: GoldLabel | None
    predictions: tuple[Prediction | None, Prediction | None]
    outcomes: tuple[Outcome, Outcome] | None = None
    parts: tuple[ComparedPart, ...] = ()


@dataclass
class RunComparison:
    runs: tuple[str, str]
    rules: str
    cells: list[ComparedCell]
    both_right: int

    def among(self, group: Group, field: str | None = None, column: str = "") -> list[ComparedCell]:
        """With a column, the cells in which one of its parts is in that group."""
        cells = [cell for cell in self.cells if field in (None, cell.path)]
        if not column:
            return [cell for cell in cells if cell.group == group]
        return [c for c in cells if any(p.group == group and _column(p) == column for p in c.parts)]

    def totals(self) -> Counter[Group]:
        return Counter(cell.group for cell in self.cells)

    def by_field(self) -> dict[str, Counter[Group]]:
        """Of cells, with the field that was broken most first."""
        found: dict[str, Counter[Group]] = {}
        for cell in self.cells:
            found.setdefault(cell.path, Counter())[cell.group] += 1
        return dict(sorted(found.items(), key=lambda item: (-item[1]["broken"], -item[1].total(), item[0])))

    def by_column(self) -> dict[str, dict[str, Counter[Group]]]:
        """Of parts, by field."""
        found: dict[str, dict[str, Counter[Group]]] = {}
        for cell in self.cells:
            for part in cell.parts:
                found.setdefault(cell.path, {}).setdefault(_column(part), Counter())[part.group] += 1
        return found


ITEMS = "(items)"
"""Stands for the column of a list that has none."""


def _column(compared: ComparedPart) -> str:
    return compared.part.column or ITEMS


def compare(
    schema: Schema, cases: Iterable[ScoredDocument], runs: tuple[str, str], rules: Rules, only: str = ""
) -> RunComparison:
    """`only` names one field."""
    result = RunComparison(runs, rules.name, [], 0)
    for gold, predictions in cases:
        if (doc_type := schema.types.get(gold.type)) is None:
            continue
        document = as_scored(schema, gold, rules)
        answers = predictions.get(runs[0], {}), predictions.get(runs[1], {})
        first, second = ({c.field: c for c in judge(schema, document, each, rules)} for each in answers)
        for name, field in doc_type.active.items():
            if only not in ("", name):
                continue
            if name in first or name in second:
                label = document.labels[name]
                if cell := _labelled(field, label, first.get(name), second.get(name), rules):
                    result.cells.append(cell)
                else:
                    result.both_right += 1
            result.cells += _without_gold(document, field, answers)
    return result


def _group(first_fails: bool, second_fails: bool) -> Group:
    return "fixed" if not second_fails else "still_wrong" if first_fails else "broken"


def _labelled(
    field: Field, label: GoldLabel, first: Judged | None, second: Judged | None, rules: Rules
) -> ComparedCell | None:
    """A side is None where that run does not answer a checklist, and so raises no flag."""
    failed = [_failed_parts(field, label, cell, rules) for cell in (first, second)]
    one, other = (
        cell.outcome if cell else "missed" if parts else "absent"
        for cell, parts in zip((first, second), failed, strict=True)
    )
    if one not in FAILURES and other not in FAILURES:
        return None
    either = first or second
    assert either
    parts = tuple(
        ComparedPart(_group(key in failed[0], key in failed[1]), failed[0].get(key), failed[1].get(key))
        for key in failed[0] | failed[1]
    )
    predictions = first.prediction if first else None, second.prediction if second else None
    group = _group(one in FAILURES, other in FAILURES)
    return ComparedCell(either.doc, field.name, field, group, label, predictions, (one, other), parts)


def _failed_parts(
    field: Field, label: GoldLabel, cell: Judged | None, rules: Rules
) -> dict[object, FailedPart]:
    """By a key that is the same for both runs: the gold's path, or what was invented and how often."""
    if type_of(field).scored_by_item:
        flags = judge_flags(field, label.value, cell.prediction if cell else None, rules)
        expected = label.value or {}
        return {
            flag.item: FailedPart(
                Field(type="choice"), flag.item, flag.item, expected.get(flag.item) or None, flag.raised,
                flag.outcome,
            )
            for flag in flags
            if flag.outcome in FAILURES
        }  # fmt: skip
    found: dict[object, FailedPart] = {}
    invented: Counter[tuple[str, str]] = Counter()
    for outcome, pair in failing_parts(field, label, cell, rules) if cell else ():
        key: object = pair.left_path
        if key is None:
            invented[alike := (pair.column, dumps(pair.right, sort_keys=True))] += 1
            key = alike, invented[alike]
        left, right = (None if value is OMITTED else value for value in (pair.left, pair.right))
        path = pair.left_path or pair.right_path or ""
        found[key] = FailedPart(pair.field, pair.column, path, left, right, outcome, key == pair.left_path)
    return found


def _without_gold(
    document: GoldDocument, field: Field, answers: tuple[Answers, Answers]
) -> Iterator[ComparedCell]:
    first, second = (each.get(field.name) for each in answers)
    open_cells = []
    if (label := document.labels.get(field.name)) is None:
        open_cells.append((field.name, field, first, second))
    elif type_of(field).has_keys:
        for key_path in key_paths(field):
            if value_at(label.value, key_path) is OMITTED:
                one, other = (_of_key(each, joined(*key_path)) for each in (first, second))
                open_cells.append(
                    (joined(field.name, *key_path), target_at(field, key_path).field, one, other)
                )
    for path, own, one, other in open_cells:
        if runs_differ(own, one, other, answers):
            is_held = any(within(path, held) is not None for held in document.withheld)
            yield ComparedCell(
                document.id, path, own, "withheld" if is_held else "unlabelled", None, (one, other)
            )


def _of_key(prediction: Prediction | None, path: str) -> Prediction | None:
    return prediction.keys.get(path) if prediction else None

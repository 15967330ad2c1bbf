"""The comparison of two runs, as people read it and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from labeller.core.field_types import show_value, type_of
from labeller.core.part_names import part_name
from labeller.core.plain_text import counted, one_line
from labeller.core.predictions import Prediction
from labeller.core.release import CURRENT
from labeller.core.schema import Field, Value
from labeller.quality.score.run_comparison import (
    GROUPS,
    ComparedCell,
    ComparedPart,
    FailedPart,
    Group,
    RunComparison,
)
from labeller.words.cell_rows import size_words
from labeller.words.cells import prediction_words
from labeller.words.differences import differences
from labeller.words.layout import Section

GROUP_WORDS: dict[Group, str] = {
    "fixed": "fixed",
    "broken": "broken",
    "still_wrong": "still wrong",
    "unlabelled": "unlabelled",
    "withheld": "withheld",
}
_MOST_CELLS = 5
_MOST_PARTS = 4
_WIDTH = 24


def group_title(group: Group, runs: tuple[str, str]) -> str:
    return {
        "fixed": f"Fixed by {runs[1]}",
        "broken": f"Broken by {runs[1]}",
        "still_wrong": "Wrong in both",
        "unlabelled": "Unlabelled, and the runs differ",
        "withheld": "Flagged, disputed or stale, and the runs differ",
    }[group]


def comparison_blocks(comparison: RunComparison, release: str | None, *, full: bool) -> Iterator[Section]:
    (first, second), totals = comparison.runs, comparison.totals()
    gold = "the current gold" if release in (None, CURRENT) else f"release {release}"
    labelled = comparison.both_right + totals["fixed"] + totals["broken"] + totals["still_wrong"]
    notes = [
        f"Of {counted(labelled, 'labelled cell')}, {second} fixed {totals['fixed']:,} and broke "
        f"{totals['broken']:,}. Wrong in both: {totals['still_wrong']:,}. Right in both: "
        f"{comparison.both_right:,}.",
        f"The runs differ on {counted(totals['unlabelled'], 'unlabelled cell')}."
        + (
            f" They differ on {totals['withheld']:,} flagged, disputed or stale."
            if totals["withheld"]
            else ""
        ),
    ]
    if totals["fixed"] or totals["broken"]:
        notes.append(
            "These are counts of the labelled cells only. `labeller score` gives the lift's interval."
        )
    yield Section(f"From {first} to {second}, against {gold}, by the {comparison.rules} rules", notes=notes)
    if comparison.cells:
        yield _fields(comparison)
    for group in GROUPS:
        if cells := comparison.among(group):
            yield _cells(comparison, group, cells, full)


def _fields(comparison: RunComparison) -> Section:
    groups = GROUPS if comparison.totals()["withheld"] else GROUPS[:-1]
    rows: list[Sequence[object]] = [["field", *(GROUP_WORDS[group] for group in groups)]]
    columns = comparison.by_column()
    for name, counts in comparison.by_field().items():
        rows.append([name, *(counts[group] for group in groups)])
        rows += [
            [f"  {column}", *(parts[group] if group in GROUPS[:3] else "" for group in groups)]
            for column, parts in columns.get(name, {}).items()
        ]
    return Section("By field", rows, ["A field counts cells, and a line below it parts."] if columns else [])


def _cells(comparison: RunComparison, group: Group, cells: list[ComparedCell], full: bool) -> Section:
    places = {name: place for place, name in enumerate(comparison.by_field())}
    shown = sorted(cells, key=lambda cell: places[cell.path])[: None if full else _MOST_CELLS]
    has_gold = group in GROUPS[:3]
    rows: list[Sequence[object]] = [["document", "field", *["gold"] * has_gold, *comparison.runs]]
    for cell in shown:
        for doc, name, *values in _cell_rows(cell, None if full else _MOST_PARTS):
            cut = values if full else _cut(values)
            rows.append([doc if full else one_line(doc, 32), one_line(name), *map(one_line, cut)])
    more = len(cells) - len(shown)
    title = f"{group_title(group, comparison.runs)}: {counted(len(cells), 'cell')}"
    return Section(title, rows, [f"and {more:,} more, which --full lists"] if more else [])


def _cut(values: list[str]) -> list[str]:
    """Where cutting would make two values look the same, the start that they share goes instead."""
    cut = [one_line(value, _WIDTH) for value in values]
    for at, value in enumerate(values):
        if twins := [other for other in values if other != value and one_line(other, _WIDTH) == cut[at]]:
            start = min(_shared(value, other) for other in twins)
            cut[at] = one_line("…" + value[max(0, start - 8) :], _WIDTH)
    return cut


def _shared(one: str, other: str) -> int:
    shorter = min(len(one), len(other))
    return next((at for at in range(shorter) if one[at] != other[at]), shorter)


def _cell_rows(cell: ComparedCell, most: int | None) -> Iterator[list[str]]:
    answers = [_answer(cell.field, each) for each in cell.predictions]
    if cell.label is None:
        yield [cell.doc, cell.path, *answers]
        return
    yield [cell.doc, cell.path, _value(cell.field, cell.label.value), *answers]
    parts = sorted(cell.parts, key=lambda part: part.group == "still_wrong")
    for each in parts[:most]:
        part = each.part
        name = part_name(cell.field, part.path) or part.path
        sides = (_value(side.field, side.given) if side else "right" for side in (each.first, each.second))
        yield ["", f"  {name}{'' if part.in_gold else ' (extra)'}", _value(part.field, part.expected), *sides]
    if most and parts[most:]:
        yield ["", f"  and {counted(len(parts) - most, 'more part')}", "", "", ""]


def _value(field: Field, value: Value) -> str:
    return size_words(field, value) if type_of(field).has_items else show_value(field, value)


def _answer(field: Field, prediction: Prediction | None) -> str:
    if prediction is None:
        return "no answer"
    return size_words(field, prediction.value) if prediction.usable else prediction_words(field, prediction)


def queue_reason(cell: ComparedCell, runs: tuple[str, str]) -> str:
    """Why the cell is on a queue that the comparison opened."""
    title, (first, second) = group_title(cell.group, runs), cell.predictions
    if cell.parts:
        counts = Counter(part.group for part in cell.parts)
        return f"{title}. Parts: " + ", ".join(f"{counts[g]:,} {GROUP_WORDS[g]}" for g in GROUPS if counts[g])
    if first and second and isinstance(first.value, list) and isinstance(second.value, list):
        return f"{title}: " + "; ".join(differences(cell.field, first.value, second.value, limit=2))
    said = (
        f"{run}: {one_line(prediction_words(cell.field, each), 40) if each else 'no answer'}"
        for run, each in zip(runs, cell.predictions, strict=True)
    )
    return f"{title}. {'; '.join(said)}"


def comparison_json(comparison: RunComparison, release: str | None) -> dict[str, Any]:
    totals, columns = comparison.totals(), comparison.by_column()
    return {
        "a": comparison.runs[0],
        "b": comparison.runs[1],
        "release": release or CURRENT,
        "rules": comparison.rules,
        "counts": {group: totals[group] for group in GROUPS} | {"both_right": comparison.both_right},
        "fields": {
            name: {group: counts[group] for group in GROUPS}
            | {
                "columns": {
                    column: {group: parts[group] for group in GROUPS[:3]}
                    for column, parts in columns.get(name, {}).items()
                }
            }
            for name, counts in comparison.by_field().items()
        },
        **{group: [_cell_json(cell) for cell in comparison.among(group)] for group in GROUPS},
    }


def _cell_json(cell: ComparedCell) -> dict[str, Any]:
    found: dict[str, Any] = {"doc": cell.doc, "field": cell.path}
    for side, each in zip("ab", cell.predictions, strict=True):
        found[side] = None if each is None else each.raw if each.status == "invalid" else each.value
        found[f"{side}_status"] = each.status if each else "missing"
    if cell.label and cell.outcomes:
        found |= {"gold": cell.label.value, "a_outcome": cell.outcomes[0], "b_outcome": cell.outcomes[1]}
        found["parts"] = [_part_json(each) for each in cell.parts]
    return found


def _part_json(compared: ComparedPart) -> dict[str, Any]:
    def side(name: str, failed: FailedPart | None) -> dict[str, Any]:
        return (
            {name: failed.given, f"{name}_outcome": failed.outcome}
            if failed
            else {f"{name}_outcome": "right"}
        )

    part = compared.part
    return {
        "group": compared.group,
        "part": part.path,
        "in_gold": part.in_gold,
        "column": part.column,
        "gold": part.expected,
        **side("a", compared.first),
        **side("b", compared.second),
    }

"""A list as the detail pane shows it: a table, or a numbered item to a paragraph."""

from collections.abc import Mapping
from typing import NamedTuple

from labeller.core.field_types import show_value, type_of
from labeller.core.parts import joined
from labeller.core.predictions import Prediction, is_low
from labeller.core.schema import Field, Value
from labeller.tui.grid_lines import Grid
from labeller.tui.lines import Line, wrap
from labeller.workspace.review.row_lists import Row, RowList

Doubts = Mapping[str, tuple[str, str]]
"""A symbol and a style for each part that deserves a look, by path. The worst come last."""


class Preview(NamedTuple):
    lines: list[Line]
    is_whole: bool
    """Whether every word of every item is in the lines."""
    left_out: int = 0
    """How many items have no line."""


def part_doubts(prediction: Prediction) -> dict[str, tuple[str, str]]:
    low = [path for path, confidence in prediction.confidences.items() if is_low(confidence)]
    return {
        **dict.fromkeys(low, ("! ", "warn")),
        **dict.fromkeys(prediction.anchor.unsure, ("? ", "warn")),
        **dict.fromkeys(prediction.anchor.missing, ("✗ ", "bad")),
    }


def list_preview(field: Field, items: list[Value], doubts: Doubts, width: int, height: int) -> Preview:
    if height < 1:
        return Preview([], not items, len(items))
    is_table = type_of(type_of(field).item(field)).has_keys
    count = min(len(items), height - is_table)
    rest = len(items) - count
    marks = {path.partition(".")[0]: mark for path, mark in doubts.items()}
    digits = len(str(count))
    gutters: list[Line] = [
        [marks.get(str(index), ("  ", "")), (f"{index + 1:>{digits}} ", "dim")] for index in range(count)
    ]
    table = _table(field, items[:count], gutters, doubts, width) if is_table and count else None
    if table and (table.is_whole or rest):
        return Preview(table.lines, not rest, rest)
    item, indent = type_of(field).item(field), digits + 3
    paragraphs = [[*gutter, (show_value(item, items[index]), "")] for index, gutter in enumerate(gutters)]
    wrapped = [wrap(paragraph, width, indent, height + 1) for paragraph in paragraphs]
    if not rest and sum(map(len, wrapped)) <= height:
        return Preview([line for lines in wrapped for line in lines], True)
    if table:
        return table
    most = _most_lines([len(lines) for lines in wrapped], height)
    return Preview([line for each in paragraphs for line in wrap(each, width, indent, most)], False, rest)


def _most_lines(sizes: list[int], height: int) -> int:
    """For any one item, so that short ones leave their room to the long."""
    return max((n for n in range(1, height + 1) if sum(min(n, size) for size in sizes) <= height), default=1)


def _table(field: Field, items: list[Value], gutters: list[Line], doubts: Doubts, width: int) -> Preview:
    rows = [Row(index, item) for index, item in enumerate(items)]
    columns, indent = RowList(field, []).columns, sum(len(text) for text, _ in gutters[0])
    grid = Grid(columns, rows)
    widths = grid.widths(width - indent, 0)
    if len(widths) < len(columns):
        widths = grid.widths(width - indent - len(f" +{len(columns)}"), 0)
    hidden = f" +{len(columns) - len(widths)}" if len(widths) < len(columns) else ""
    lines: list[Line] = [[(" " * indent, ""), *grid.heading(widths, -1), (hidden, "warn")]]
    for row, gutter in zip(rows, gutters, strict=True):
        styles = [doubts.get(joined(str(row.id), column.path), ("", ""))[1] for column in columns]
        lines.append([*gutter, *grid.line(row, styles, widths)])
    return Preview(lines, not any(grid.cut(row, widths) for row in rows))

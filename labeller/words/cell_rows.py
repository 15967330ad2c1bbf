"""One cell as rows of the table that `show` prints: name, state or run, value, and where it stands."""

from collections.abc import Iterable, Iterator, Mapping

from labeller.core.anchors import Anchor
from labeller.core.document import FrozenText, Span
from labeller.core.field_types import show_value, type_of
from labeller.core.gold import Cell
from labeller.core.part_names import item_noun, part_name
from labeller.core.parts import OMITTED
from labeller.core.place_names import place_names
from labeller.core.plain_text import counted, listed, one_line
from labeller.core.predictions import Prediction
from labeller.core.schema import Field, Value
from labeller.words.cells import also_words, cell_words, prediction_words
from labeller.words.differences import differences
from labeller.words.doubtful_words import doubt_warning

MOST_ITEMS = 50
_WIDTH = 60
_ITEM_WIDTH = 100


def cell_rows(
    name: str, field: Field, cell: Cell, predictions: Mapping[str, Prediction], frozen: FrozenText | None
) -> list[list[str]]:
    """Only the first list has a row for each item. Any other is told by how it differs from that one."""
    label, lists = cell.label, _Lists(field, frozen)
    if label:
        words, below = lists.told("the gold", label.value, label.evidence)
        rows = [[name, cell.state, words, _clauses(frozen, label.evidence, label.citations)], *below]
        if cell.also:
            rows.append(["", "", one_line(also_words(field, cell.also), _ITEM_WIDTH), ""])
        rows += _warning(doubt_warning(frozen, label.evidence))
    elif cell.state == "disputed" and type_of(field).has_items:
        rows = [[name, cell.state, "", ""]]
        for each in cell.labels:
            words, below = lists.told(f"{each.annotator}'s", each.value, each.evidence)
            rows += [["", f"  {each.annotator}", words, ""], *below]
    else:
        rows = [[name, cell.state, one_line(cell_words(field, cell), _WIDTH), ""]]
    for run, prediction in predictions.items():
        anchor = prediction.anchor
        words, below = one_line(prediction_words(field, prediction), _WIDTH), []
        if prediction.usable:
            words, below = lists.told(run, prediction.value, prediction.evidence, anchor)
        clause = _clauses(frozen, anchor.spans[:1])
        status = f"{counted(len(anchor.missing), 'part')} missing" if anchor.missing else anchor.status
        status = "struck out" if anchor.struck else status
        rows += [["", f"  {run}", words, "" if status == "none" else f"{clause} ({status})".strip()], *below]
        rows += _warning(anchor.note if anchor.struck else "")
        rows += _warning(doubt_warning(frozen, prediction.evidence))
    return rows


def _warning(words: str) -> list[list[str]]:
    return [["", "", f"  ! {one_line(words, _ITEM_WIDTH)}", ""]] if words else []


def size_words(field: Field, value: Value) -> str:
    """Of a list, how long it is. Any other value in full."""
    return counted(len(value), item_noun(field)) if isinstance(value, list) else show_value(field, value)


class _Lists:
    def __init__(self, field: Field, frozen: FrozenText | None) -> None:
        self._field, self._frozen = field, frozen
        self._first: tuple[str, Value, tuple[Span, ...]] | None = None

    def told(
        self, whose: str, value: Value, evidence: tuple[Span, ...], anchor: Anchor | None = None
    ) -> tuple[str, list[list[str]]]:
        """The words that stand for a value, and the rows below them."""
        field = self._field
        if not (type_of(field).has_items and isinstance(value, list) and value):
            return one_line(show_value(field, value), _WIDTH), []
        if self._first is None:
            self._first = whose, value, evidence
            return size_words(field, value), list(_item_rows(self._frozen, field, value, evidence, anchor))
        name, first, spans = self._first
        lines = differences(field, first, value, spans, evidence)
        words = f"{size_words(field, value)}, {'against' if lines else 'the same as'} {name}"
        if anchor and anchor.missing:
            lines.append("not in the text: " + "; ".join(part_name(field, path) for path in anchor.missing))
        return words, [["", "", f"  {one_line(line, _ITEM_WIDTH)}", ""] for line in lines]


def _item_rows(
    frozen: FrozenText | None,
    field: Field,
    items: list[Value],
    evidence: Iterable[Span],
    anchor: Anchor | None,
) -> Iterator[list[str]]:
    spans: dict[str, list[Span]] = {}
    for span in evidence:
        spans.setdefault((span.part or "").partition(".")[0], []).append(span)
    doubts: dict[str, list[str]] = {}
    for doubt, paths in (("missing", anchor.missing), ("unsure", anchor.unsure)) if anchor else ():
        for index, _, key in (path.partition(".") for path in paths):
            doubts.setdefault(index, []).append(f"{key} {doubt}".strip())
    if common := _common_keys(items):
        yield ["", "", f" all  {one_line(show_value(field, [common]), _ITEM_WIDTH)}", ""]
        items = [{key: part for key, part in item.items() if key not in common} for item in items]
    for at, item in enumerate(items[:MOST_ITEMS]):
        where = _clauses(frozen, spans.get(str(at), ()))
        if str(at) in doubts:
            where = f"{where} ({', '.join(doubts[str(at)])})".strip()
        yield ["", "", f"{at + 1:>4}  {one_line(show_value(field, [item]), _ITEM_WIDTH)}", where]
    if more := len(items[MOST_ITEMS:]):
        yield ["", "", f"      and {more:,} more, which --json lists", ""]


def _common_keys(items: list[Value]) -> dict[str, Value]:
    """What every row says alike would push what tells them apart off the line."""
    if len(items) < 2 or not all(isinstance(item, dict) for item in items):
        return {}
    common = {
        key: part for key, part in items[0].items() if all(item.get(key, OMITTED) == part for item in items)
    }
    return common if all(len(item) > len(common) for item in items) else {}


def _clauses(frozen: FrozenText | None, evidence: Iterable[Span], citations: Iterable[str] = ()) -> str:
    names = place_names(frozen, [*citations, *(span.clause_path for span in evidence)])
    return listed(names, between="; " if any("," in name for name in names) else ", ")

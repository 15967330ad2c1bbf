"""The parts in which two values differ, as lines of plain text."""

from collections.abc import Iterable, Sequence

from labeller.core.differences import Difference, differing_parts
from labeller.core.document import Span
from labeller.core.field_types import show_value
from labeller.core.pairing import Comparison, paired_items
from labeller.core.part_names import item_noun, part_name
from labeller.core.parts import OMITTED
from labeller.core.plain_text import one_line
from labeller.core.schema import Field, Value

MOST_LINES = 12
_ITEM_WIDTH = 200
_CONTEXT_WORDS = 3


def differences(
    field: Field,
    before: Value,
    after: Value,
    before_spans: Iterable[Span] = (),
    after_spans: Iterable[Span] = (),
    *,
    limit: int | None = MOST_LINES,
    comparison: Comparison = "exact",
) -> list[str]:
    """Empty if they are the same value. The spans are each side's evidence, which places its passages."""
    found = differing_parts(field, before, after, comparison, before_spans, after_spans)
    return difference_lines(field, found, limit)


def difference_lines(field: Field, found: Sequence[Difference], limit: int | None = MOST_LINES) -> list[str]:
    lines = [difference_words(field, each) for each in found[:limit]]
    return [*lines, f"and {more:,} more"] if (more := len(found) - len(lines)) else lines


def difference_words(field: Field, difference: Difference) -> str:
    kind, own, _, _, before, after, is_passage = difference
    name = one_line(part_name(field, difference.path))
    if kind in ("added", "removed"):
        shown = one_line(show_value(own, after if kind == "added" else before), _ITEM_WIDTH)
        return f"{name} {kind}: " + (f"“{shown}”" if is_passage else shown)
    if kind == "reordered":
        words = _order_words(own, before, after)
    elif is_passage:
        words = _passage_words(str(before).split(), str(after).split())
    else:
        words = f"{_shown(own, before)} → {_shown(own, after)}"
    return f"{name}: {words}" if name else words


def _shown(field: Field, value: Value) -> str:
    return "unlabelled" if value is OMITTED else one_line(show_value(field, value))


def _order_words(field: Field, before: Value, after: Value) -> str:
    pairs = [(a, b) for a, b in paired_items(field, before, after) if a is not None and b is not None]
    one, other = max(pairs, key=lambda pair: abs(pair[0] - pair[1]))
    noun = item_noun(field)
    return f"the order changed ({noun} {one + 1} → {noun} {other + 1})"


def _passage_words(old: list[str], new: list[str]) -> str:
    if moved := _moved_ends(old, new):
        return moved
    # The words that both start and end with would push those that differ out of sight.
    start = max(0, _shared_start(old, new) - _CONTEXT_WORDS)
    end = max(0, _shared_start(old[start:][::-1], new[start:][::-1]) - _CONTEXT_WORDS)
    return " → ".join(
        _quoted(["…"] * bool(start) + words[start : len(words) - end] + ["…"] * bool(end))
        for words in (old, new)
    )


def _shared_start(old: list[str], new: list[str]) -> int:
    shorter = min(len(old), len(new))
    return next((at for at in range(shorter) if old[at] != new[at]), shorter)


def _moved_ends(old: list[str], new: list[str]) -> str:
    """Empty unless the two are overlapping runs of the same words."""
    if (shift := _start_within(old, new)) is not None:
        start, rests = ("loses", old[:shift]), (old[shift:], new)
    elif (shift := _start_within(new, old)) is not None:
        start, rests = ("gains", new[:shift]), (old, new[shift:])
    else:
        return ""
    shared = min(map(len, rests))
    end = ("loses", rests[0][shared:]) if rests[0][shared:] else ("gains", rests[1][shared:])
    ends = (("start", *start), ("end", *end))
    return ", and ".join(f"its {which} {verb} {_quoted(words)}" for which, verb, words in ends if words)


def _start_within(first: list[str], second: list[str]) -> int | None:
    """Where the second begins in the first, if they go on alike until one of them ends."""
    least = min(_CONTEXT_WORDS, len(first), len(second))
    for shift in range(len(first) - least + 1):
        if all(first[shift + at] == second[at] for at in range(min(len(first) - shift, len(second)))):
            return shift
    return None


def _quoted(words: list[str]) -> str:
    return f"“{one_line(' '.join(words), _ITEM_WIDTH)}”"

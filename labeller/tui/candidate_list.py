"""The numbered candidates for the cell in focus."""

from collections.abc import Callable, Sequence
from functools import partial

from labeller.core.differences import differing_parts
from labeller.core.field_types import show_value, type_of
from labeller.core.field_types.base import candidate_field
from labeller.core.schema import Field
from labeller.tui.cell_lines import brief_value, context_rows, in_context
from labeller.tui.focus import Focus
from labeller.tui.lines import Line, apart, fit, width_of
from labeller.tui.session import Session
from labeller.tui.widgets.panel import ClickTarget
from labeller.words.differences import difference_lines
from labeller.workspace.review.cell_views import Candidate


def candidate_rows(
    session: Session,
    width: int,
    height: int,
    click: Callable[[int], None],
    top: int,
    taken: Sequence[int] = (),
    context_height: int = 1,
) -> tuple[list[Line], list[ClickTarget]]:
    """The rows will stand `top` rows down their panel. `click` takes a candidate's number.

    Where a context stands under its candidate, it gets `context_height` rows.
    """
    focus = session.focus
    field, candidates = focus.cell_view.field, focus.findings.candidates if focus.findings else ()
    if height < 1:
        return [], []
    if not candidates:
        is_open = focus.findings and session.finder and not focus.cell_view.shown and _can_have_any(field)
        return [[("No plausible candidate in the text.", "dim")]] if is_open else [], []
    values = [_words(focus, candidate, candidates[0]) for candidate in candidates]
    numbers = [(f"{n}{'✓' if n in taken else ' '}", "badge") for n in range(1, len(candidates) + 1)]
    if type_of(field).options(field) and len(candidates) > height:
        options = [[number, (value, "")] for number, value in zip(numbers, values, strict=True)]
        return _packed(options, width, height, click, top)
    roomy = height >= 2 * len(candidates) + 2 and not type_of(field).options(field)
    column = min(max(map(len, values)) + 1, width * 11 // 20)
    lines: list[Line] = []
    owners: list[int] = []
    for owner, (number, value, candidate) in enumerate(zip(numbers, values, candidates, strict=True), 1):
        sources: Line = [(", ".join(candidate.sources) + " ", "warn")] if candidate.sources else []
        place = None if isinstance(candidate.value, list) else next(iter(candidate.evidence), None)
        if roomy:
            lines.append(apart([number, (value, "")], sources, width))
            if place:
                lines += context_rows(session.view.frozen, place, width, context_height, said=value)
        else:
            room = width - 2 - max(column, len(value) + 1) - width_of(sources)
            context = in_context(session.view.frozen, place, room, said=value) if place and room > 3 else []
            # The value matters more than its context, which the text pane shows too.
            whole = fit([(value, "")], column - 1) if len(value) < column else [(value, "")]
            if isinstance(candidate.value, list):
                whole = fit([(value, "")], width - 3 - width_of(sources))
            lines.append([number, *whole, (" ", ""), *sources, *context])
        owners += [owner] * (len(lines) - len(owners))
    if len(lines) > height > 1:
        del owners[height - 1 :]
        lines[height - 1 :] = [[(f"  {height} to {len(candidates)} are numbered in the text", "dim")]]
    return lines[:height], [ClickTarget(row, partial(click, n)) for row, n in enumerate(owners[:height], top)]


def _can_have_any(field: Field) -> bool:
    """The rows of a table are put together in the grid, part by part."""
    return type_of(candidate_field(field)).is_scalar


def _words(focus: Focus, candidate: Candidate, first: Candidate) -> str:
    """A list is told by how it differs from the one shown, or else from the first candidate."""
    field = focus.cell_view.field
    if candidate.is_item:
        return show_value(type_of(field).item(field), candidate.value)
    other = focus.cell_view.shown or first
    if other is candidate or not (other.value and isinstance(candidate.value, list)):
        return brief_value(field, candidate.value)
    if id(candidate) not in focus.differences:
        found = differing_parts(
            field, other.value, candidate.value, "exact", other.evidence, candidate.evidence
        )
        words = "; ".join(difference_lines(field, found, 3)) or brief_value(field, candidate.value)
        focus.differences[id(candidate)] = f"{len(found):,} differences: {words}" if found[1:] else words
    return focus.differences[id(candidate)]


def _packed(
    options: list[Line], width: int, height: int, click: Callable[[int], None], top: int
) -> tuple[list[Line], list[ClickTarget]]:
    """Several to a row."""
    rows: list[Line] = [[]]
    targets = []
    for number, option in enumerate(options, 1):
        if rows[-1] and width_of(rows[-1]) + 2 + width_of(option) > width:
            if len(rows) == height:
                rows[-1].append(("…", "dim"))
                break
            rows.append([])
        if rows[-1]:
            rows[-1].append(("  ", ""))
        left = width_of(rows[-1])
        columns = range(left, left + width_of(option))
        targets.append(ClickTarget(top + len(rows) - 1, partial(click, number), columns))
        rows[-1] += option
    return rows, targets

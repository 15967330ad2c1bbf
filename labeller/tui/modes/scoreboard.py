"""Each run's score, field by field. Enter opens the cells that fail."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from labeller.core.errors import LabellerError
from labeller.core.field_types import type_of
from labeller.core.parts import joined
from labeller.core.plain_text import counted, listed
from labeller.quality.score.scores import GroupScore, RunScore, Scores, Tally
from labeller.quality.statistics.figures import Figure, rounded
from labeller.tui.bindings import key_for
from labeller.tui.lines import Line, bar, fit, wrap
from labeller.tui.modes.lists import ListMode
from labeller.tui.modes.run_comparison import open_comparison
from labeller.tui.modes.waiting import Waiting
from labeller.tui.session import Session
from labeller.workspace.base import Workspace
from labeller.workspace.review.queues import ListedQueue, QueueItem
from labeller.workspace.scores.scoring import failing_cells, score_runs

_MOST_FAILURES = 10_000


class ScoreRow(NamedTuple):
    run: str
    field: str | None
    f1: Figure
    tally: Tally
    moved: float
    """Since the scoreboard was last open."""
    column: str = ""

    @property
    def path(self) -> str:
        return joined(self.field or "", self.column)


def open_scoreboard(session: Session) -> None:
    session.push(
        Waiting(session, lambda ws: score_runs(ws, []), lambda s: session.push(Scoreboard(session, s)))
    )


class Scoreboard(ListMode):
    context = "scoreboard"
    room = "body"

    def __init__(self, session: Session, scores: Scores) -> None:
        super().__init__(session)
        if not scores.cells:
            raise LabellerError("There is no gold to score against yet.")
        self._scores = scores
        self._all: list[ScoreRow] = []
        # Where every cell is one part, the part figures are those of the cells.
        for run, result in sorted(scores.runs.items(), key=lambda item: -(item[1].part_f1.value or 0)):
            rows = list(_groups(result))
            if result.flags:
                fields = session.view.doc_type.active.values()
                if checklist := next((f.name for f in fields if type_of(f).scored_by_item), None):
                    rows.append((checklist, "", result.flags.overall))
            for field, column, group in rows:
                f1, key = group.f1, (run, field and joined(field, column))
                before, session.last_scores[key] = session.last_scores.get(key), f1.value
                moved = f1.value - before if f1.value is not None and before is not None else 0
                self._all.append(ScoreRow(run, field, f1, group.tally, moved, column))
        self.title = (
            f"Scores on {counted(scores.cells, 'cell')}; {scores.unlabelled + scores.withheld:,} not scored"
        )
        self.narrow("")

    def count(self) -> int:
        return len(self._entries)

    def narrow(self, text: str) -> None:
        words = text.lower().split()
        self._entries = [e for e in self._all if all(word in f"{e.run} {e.path}".lower() for word in words)]
        self.cursor = 0

    def lines(self, shown: range, width: int) -> list[Line]:
        return [_line(entry, width) for entry in self._entries[shown.start : shown.stop]]

    def above(self, width: int) -> list[Line]:
        figure = "Part F1 (95% interval)" if self._scores.fields_with_parts else "F1 (95% interval)"
        warning = self._scores.selection_warning
        return [
            *(wrap([("! ", "warn"), (warning, "warn")], width, 2, 5) if warning else ()),
            [("  " + " " * _names(width) + f"{figure:<{_figures(width)}} wrong missed invented", "dim")],
        ]

    def beneath(self) -> list[Line]:
        run = self._entries[self.cursor].run
        if seen := self._scores.runs[run].on_screen:
            return [[(f"{run} was on screen for {seen:,} of these labels, which may flatter it.", "warn")]]
        return [[]]

    def chosen(self, index: int) -> None:
        entry = self._entries[index]
        self.session.push(Waiting(self.session, partial(_failures, entry), partial(self._walk, entry)))

    def compare(self) -> None:
        if not self._entries:
            raise LabellerError(self.empty)
        open_comparison(self.session, self._entries[self.cursor].run)

    def _walk(self, entry: ScoreRow, items: list[QueueItem]) -> None:
        if not items:
            raise LabellerError(f"{entry.run} fails no cell here.")
        self.session.full_review.run = entry.run
        self.session.follow(ListedQueue("failures", items))


def _groups(result: RunScore) -> Iterator[tuple[str | None, str, GroupScore]]:
    """The whole run, then each field with its columns, the field with the most failures first."""
    parts = result.parts
    yield None, "", parts.overall
    for name, field in sorted(parts.fields.items(), key=lambda item: -item[1].tally.failures):
        yield name, "", field
        yield from ((name, column, each) for column, each in parts.columns[name].items() if each.tally.cells)


def _bar(width: int) -> int:
    """Shorter where the fields' names need the room."""
    return 10 if width >= 80 else 5


def _figures(width: int) -> int:
    return 26 + _bar(width)


def _names(width: int) -> int:
    return min(32, max(8, width - 22 - _figures(width)))


def _line(entry: ScoreRow, width: int) -> Line:
    f1, tally = entry.f1, entry.tally
    name = (f" {entry.field}", "") if entry.field else (entry.run, "strong")
    if entry.column:
        name = (f"   {entry.column}", "dim")
    interval = f" ({f1.interval[0]:.2f}–{f1.interval[1]:.2f})" if f1.interval else ""
    figure: Line = [("not measured", "dim")]
    if f1.value is not None:
        moved = (
            f" {entry.moved:+.3f}" if abs(entry.moved) >= 0.0005 else "",
            "good" if entry.moved > 0 else "warn",
        )
        figure = [
            (f"{rounded(f1.value)} ", ""),
            *bar(round(f1.value * 100), 100, _bar(width)),
            (interval, "dim"),
            moved,
        ]
    counts = f"{tally.wrong:>6,}{tally.missed:>7,}{tally.invented:>9,}"
    return [
        *fit([name], _names(width) - 1),
        (" ", ""),
        *fit(figure, _figures(width)),
        (counts, "" if tally.failures else "dim"),
    ]


def _failures(entry: ScoreRow, ws: Workspace) -> list[QueueItem]:
    items = []
    for cell, parts in failing_cells(ws, entry.run, entry.field, entry.column):
        why = f"{entry.run}, {cell.outcome}: {cell.why}"
        if parts:
            paths = [part.pair.left_path or part.pair.right_path or cell.field for part in parts]
            why = f"{entry.run} fails {counted(len(parts), 'part')}: {listed(paths, 6)}"
        if cell.outcome == "wrong":
            why += f". Press {key_for('accept_also')} if it is right too"
        items.append(QueueItem(cell.doc, cell.field, (why,)))
        if len(items) == _MOST_FAILURES:
            break
    return items

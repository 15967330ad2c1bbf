"""What one run fixed and broke of another's answers. Enter opens a group as a queue."""

from functools import partial
from typing import NamedTuple

from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted
from labeller.quality.score.run_comparison import GROUPS, Group, RunComparison
from labeller.tui.lines import Line, apart
from labeller.tui.modes.lists import ListMode, Menu, MenuItem
from labeller.tui.modes.waiting import Waiting
from labeller.tui.session import Session
from labeller.words.run_comparison import GROUP_WORDS, group_title, queue_reason
from labeller.workspace.review.queues import ListedQueue, QueueItem
from labeller.workspace.scores.run_comparisons import compare_runs

_STYLES = {"fixed": "good", "broken": "warn"}
_WIDEST = 64


class GroupRow(NamedTuple):
    group: Group
    size: int
    field: str | None = None
    column: str = ""


def open_comparison(session: Session, run: str) -> None:
    runs = list(session.full_review.ws.runs)

    def start(other: str) -> None:
        first, second = sorted((run, other), key=runs.index)
        session.push(
            Waiting(
                session,
                lambda ws: compare_runs(ws, first, second),
                lambda found: session.push(ComparisonList(session, found)),
            )
        )

    others = [other for other in reversed(runs) if other != run]
    if not others:
        raise LabellerError("There is only one run. Import another to compare it with.")
    if len(others) == 1:
        return start(others[0])
    items = [MenuItem(other, partial(start, other)) for other in others]
    return session.push(Menu(session, f"Compare {run} with", items))


class ComparisonList(ListMode):
    room = "body"

    def __init__(self, session: Session, comparison: RunComparison) -> None:
        super().__init__(session)
        self._comparison = comparison
        self.title = "From {} to {}".format(*comparison.runs)
        totals, fields, columns = comparison.totals(), comparison.by_field(), comparison.by_column()
        self._all: list[GroupRow] = []
        for group in GROUPS if totals["withheld"] else GROUPS[:-1]:
            self._all.append(GroupRow(group, totals[group]))
            for name, counts in fields.items():
                parts = [
                    GroupRow(group, n[group], name, c) for c, n in columns.get(name, {}).items() if n[group]
                ]
                if counts[group] or parts:
                    self._all += [GroupRow(group, counts[group], name), *parts]
        self.narrow("")

    def count(self) -> int:
        return len(self._rows)

    def narrow(self, text: str) -> None:
        self._rows = [
            row
            for row in self._all
            if all(
                word in f"{GROUP_WORDS[row.group]} {row.field or ''} {row.column}".lower()
                for word in text.lower().split()
            )
        ]
        self._is_narrowed, self.cursor = bool(text.strip()), 0

    def lines(self, shown: range, width: int) -> list[Line]:
        return [self._line(row, min(width, _WIDEST)) for row in self._rows[shown.start : shown.stop]]

    def _line(self, row: GroupRow, width: int) -> Line:
        size = counted(row.size, "part" if row.column else "cell")
        if row.field is None:
            title = group_title(row.group, self._comparison.runs)
            return apart([(title, "strong")], [(size, _STYLES.get(row.group, ""))], width)
        name = f"    {row.column}" if row.column else f"  {row.field}"
        if self._is_narrowed:
            name = f"  {GROUP_WORDS[row.group]}: {row.field} {row.column}"
        return apart([(name, "dim" if row.column else "")], [(size, "dim")], width)

    def beneath(self) -> list[Line]:
        return [[(f"Right in both: {counted(self._comparison.both_right, 'cell')}.", "dim")]]

    def chosen(self, index: int) -> None:
        row, runs = self._rows[index], self._comparison.runs
        if not (cells := self._comparison.among(row.group, row.field, row.column)):
            raise LabellerError("There is no such cell.")
        self.session.full_review.run = runs[1]
        items = [QueueItem(cell.doc, cell.path, (queue_reason(cell, runs),)) for cell in cells]
        self.session.follow(
            ListedQueue("runs differ" if row.group == "unlabelled" else GROUP_WORDS[row.group], items)
        )

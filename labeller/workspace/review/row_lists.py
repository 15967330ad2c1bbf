"""A list under review: its rows, how far each has got, and which of their evidence has been shown."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from labeller.core.document import Span
from labeller.core.errors import LabellerError
from labeller.core.field_types import part_of, same, type_of, value_key
from labeller.core.field_types.lists import refuse_too_many
from labeller.core.parts import OMITTED, KeyPath, key_field, key_paths, spans_under, within
from labeller.core.schema import Field, Value
from labeller.words.keys import key_or

RowState = Literal["unseen", "agreed", "accepted", "corrected", "entered", "offered", "disputed", "rejected"]
"""An agreed row is one that people have labelled alike, so it only has to be seen."""
_LEFT_OUT = ("offered", "rejected")
_MOST_UNDOS = 200


class Basis(Struct, frozen=True):
    """What work on a list was begun from."""

    text: str | None
    shape: str
    standing: tuple[str, ...]


class Column(NamedTuple):
    key_path: KeyPath
    """Empty in a list of anything but objects."""
    field: Field

    @property
    def path(self) -> str:
        return ".".join(self.key_path)


class RowVersion(Struct, frozen=True, omit_defaults=True):
    """A row as one run or annotator has it. The value is None if they have no such row."""

    sources: tuple[str, ...]
    value: Value = None
    evidence: tuple[Span, ...] = ()


class Row(Struct, frozen=True, omit_defaults=True):
    id: int
    value: Value
    state: RowState = "unseen"
    evidence: tuple[Span, ...] = ()
    """With paths from the row, such as "amount"."""
    lit: frozenset[tuple[int, int]] = frozenset()
    """The places that have been lit on screen for this row."""
    seen: bool = False
    """Whether all of its value has been on screen."""
    versions: tuple[RowVersion, ...] = ()
    """Empty where nobody has it otherwise."""
    unreadable: dict[str, str] = {}
    """What a file gave that could not be read, by the column's path."""

    @property
    def is_kept(self) -> bool:
        return self.state not in _LEFT_OUT

    @property
    def is_blank(self) -> bool:
        return self.value is None or self.value == {}

    @property
    def is_open(self) -> bool:
        """Whether the list cannot be saved because of it."""
        unfinished = self.state in ("unseen", "disputed") or self.is_blank or bool(self.unreadable)
        return self.is_kept and (unfinished or not self.seen)

    def is_lit(self, span: Span) -> bool:
        return (span.start, span.end) in self.lit

    def spans_of(self, column: Column) -> list[Span]:
        return [span for span in self.evidence if within(span.part or "", column.path) is not None]


class RowList:
    """The cursor may stand one past the last row, on the step that says that the list is complete."""

    def __init__(self, field: Field, rows: Iterable[Row] = ()) -> None:
        self.field, self.item = field, type_of(field).item(field)
        self.columns = [
            Column(path, part_of(field, key_field(self.item, path))) for path in key_paths(self.item)
        ]
        self.rows = list(rows)
        self.cursor = 0
        self._undos: list[tuple[list[Row], int]] = []
        self._last_id = max((row.id for row in self.rows), default=-1)

    @property
    def row(self) -> Row | None:
        return self.rows[self.cursor] if self.cursor < len(self.rows) else None

    def counts(self) -> Counter[str]:
        return Counter("open" if row.is_open else row.state for row in self.rows)

    # Moving

    def go_to(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.rows)))

    def first_open(self) -> int:
        return next((index for index, row in enumerate(self.rows) if row.is_open), len(self.rows))

    def go_on(self, start: int) -> None:
        """To the next row that is disputed, open or offered, or one that was passed, or the last step."""
        ahead = range(start, len(self.rows))
        disputed = (i for i in ahead if self.rows[i].state == "disputed")
        waiting = (i for i in ahead if self.rows[i].is_open or self.rows[i].state == "offered")
        found = next(chain(disputed, waiting), None)
        self.cursor = self.first_open() if found is None else found

    # What the screen has shown, which is no change to undo

    def note_shown(self, index: int, *, whole: bool, lit: Iterable[Span]) -> None:
        row = self.rows[index]
        places = row.lit.union((span.start, span.end) for span in lit)
        if places != row.lit or (whole and not row.seen):
            self.rows[index] = replace(row, lit=places, seen=row.seen or whole)

    # Changing

    def _before_change(self) -> None:
        self._undos = [*self._undos[1 - _MOST_UNDOS :], (list(self.rows), self.cursor)]

    def _put(self, row: Row) -> None:
        self._before_change()
        self.rows[self.cursor] = row

    def in_focus(self) -> Row:
        if self.row is None:
            raise LabellerError(
                f"No row is in focus. {key_or('k', 'up', 'grid')} moves up, and "
                f"{key_or('o', 'insert_below', 'grid')} adds one."
            )
        return self.row

    def accept(self, *, as_one_change: bool = False) -> None:
        """With `as_one_change`, one undo also takes back the change before."""
        row = self.in_focus()
        if row.state == "disputed":
            raise LabellerError(
                "This row is disputed. A digit takes it from one side, and "
                f"{key_or('c', 'correct', 'grid')} corrects it."
            )
        if row.unreadable or row.is_blank:
            what = "is empty" if not row.unreadable else "has a value that cannot be read"
            raise LabellerError(
                f"This row {what}. {key_or('c', 'correct', 'grid')} types a value, and "
                f"{key_or('x', 'reject', 'grid')} rejects the row."
            )
        if not row.seen:
            raise LabellerError("Not all of this row has been on screen.")
        self._put(row if row.state in ("corrected", "entered") else replace(row, state="accepted"))
        if as_one_change:
            self._undos.pop()

    def reject(self) -> None:
        self._put(replace(self.in_focus(), state="rejected"))

    def take_version(self, version: RowVersion) -> None:
        """It is still to be accepted."""
        row = self.in_focus()
        if version.value is None:
            return self.reject()
        return self._put(
            replace(row, value=version.value, evidence=version.evidence, state="unseen", unreadable={})
        )

    def set_part(self, column: Column, value: Value, evidence: Sequence[Span]) -> None:
        """The value may be OMITTED. What backed the part before says nothing for it any more."""
        row = self.in_focus()
        new = _with_part(self.item, row.value, column.key_path, value)
        earlier = row.spans_of(column)
        spans = (*(s for s in row.evidence if s not in earlier), *spans_under(evidence, column.path))
        unreadable = {path: raw for path, raw in row.unreadable.items() if path != column.path}
        changed = not same(self.item, row.value, new) or unreadable != row.unreadable
        state = "entered" if row.state == "entered" else "corrected" if changed else row.state
        seen = row.seen and not changed
        self._put(replace(row, value=new, evidence=spans, unreadable=unreadable, state=state, seen=seen))

    def insert(self, at: int, value: Value = None, evidence: Sequence[Span] = ()) -> None:
        refuse_too_many([*(row for row in self.rows if row.is_kept), value])
        self._before_change()
        blank = value is None and type_of(self.item).has_keys
        self.rows.insert(at, self._new_row({} if blank else value, "entered", evidence))
        self.cursor = at

    def _new_row(self, value: Value, state: RowState, evidence: Sequence[Span]) -> Row:
        self._last_id += 1
        return Row(self._last_id, value, state, tuple(evidence))

    def add(self, found: Sequence[RowVersion], state: RowState) -> None:
        """Rows that stand together in the text go where the text puts them among the others."""
        refuse_too_many([*(row for row in self.rows if row.is_kept), *found])
        self._before_change()
        # An offer of the same row would let it be accepted a second time.
        added = {value_key(self.item, each.value) for each in found}
        self.rows = [r for r in self.rows if r.is_kept or value_key(self.item, r.value) not in added]
        waiting = sorted(found, key=lambda each: _start(each.evidence) or 0, reverse=True)
        starts = [_start(row.evidence) for row in self.rows]
        placed = [(index, start) for index, start in enumerate(starts) if start is not None]
        for each in waiting:
            start = _start(each.evidence)
            if placed and start is not None:
                self.cursor = next((index + 1 for index, other in reversed(placed) if other <= start), 0)
            else:
                self.cursor = len(starts)
            self.rows.insert(self.cursor, self._new_row(each.value, state, each.evidence))

    def lacking(self, found: Sequence[RowVersion]) -> list[RowVersion]:
        """Those that are not kept already. A row that is found twice has to be there twice."""
        had = Counter(value_key(self.item, row.value) for row in self.rows if row.is_kept)
        new = []
        for each in found:
            had[key := value_key(self.item, each.value)] -= 1
            if had[key] < 0:
                new.append(each)
        return new

    def move(self, by: int) -> None:
        row, to = self.in_focus(), self.cursor + by
        if not 0 <= to < len(self.rows):
            raise LabellerError(f"This is the {'last' if by > 0 else 'first'} row.")
        self._before_change()
        self.rows[self.cursor], self.rows[to], self.cursor = self.rows[to], row, to

    def start_again(self, rows: Sequence[Row]) -> None:
        self._before_change()
        self.rows = list(rows)
        self._last_id = max([self._last_id, *(row.id for row in rows)])
        self.go_on(0)

    @property
    def can_undo(self) -> bool:
        return bool(self._undos)

    def undo(self) -> None:
        if not self._undos:
            raise LabellerError(
                f"Nothing to undo since this list was opened. {key_or('Ctrl+Z', 'restart', 'grid')} "
                "starts again."
            )
        self.rows, self.cursor = self._undos.pop()

    # The result

    def value(self) -> list[Value]:
        return [row.value for row in self.rows if row.is_kept]

    def evidence(self) -> tuple[Span, ...]:
        """Only what was lit for its own row."""
        kept = (row for row in self.rows if row.is_kept)
        return tuple(
            span
            for index, row in enumerate(kept)
            for span in spans_under(filter(row.is_lit, row.evidence), str(index))
        )


def _start(spans: Sequence[Span]) -> int | None:
    return min((span.start for span in spans), default=None)


def _with_part(field: Field, whole: Value, key_path: KeyPath, part: Value) -> Value:
    if not key_path:
        return None if part is OMITTED else part
    name, rest = key_path[0], key_path[1:]
    keys = dict.fromkeys(field.keys) if whole is None else dict(whole)
    keys[name] = (_with_part(field.keys[name], keys.get(name, {}), rest, part) or OMITTED) if rest else part
    return {key: keys[key] for key in field.keys if keys.get(key, OMITTED) is not OMITTED}

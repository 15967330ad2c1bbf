"""A table with a row for each part: the rows of one cell, put together again."""

from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from labeller.core.entries import Entry, lowest
from labeller.core.errors import LabellerError
from labeller.core.exact_json import dumps
from labeller.core.field_types import type_of
from labeller.core.parts import OMITTED, joined
from labeller.core.schema import Field
from labeller.core.schema_text import MAX_NESTING
from labeller.formats import keys
from labeller.formats.cells import quotes_under

Step = str | int
"""A key, or an item's number."""


def steps_of(path: str, cell: Field | None) -> tuple[tuple[Step, ...], Field | None] | None:
    """The steps of a dotted path, and the field at its end. None where it leads into a scalar.

    The schema decides where it can, since a key may hold a dot or be all digits.
    """
    words = [word.strip() for word in path.split(".")] if path else []
    steps: list[Step] = []
    while words:
        is_number = words[0].isdecimal() and len(words[0]) < 10
        if len(steps) > MAX_NESTING or (cell and type_of(cell).is_scalar):
            return None
        if cell and type_of(cell).has_items:
            if not is_number:
                return None
            steps.append(int(words.pop(0)))
            cell = cell.of or Field()
        elif cell and (known := _declared(words, cell)):
            steps.append(known)
            words, cell = words[known.count(".") + 1 :], cell.keys.get(known, Field())
        else:
            steps.append(int(words[0]) if is_number and not cell else words[0])
            words, cell = words[1:], None
    return tuple(steps), cell


def _declared(words: list[str], cell: Field) -> str | None:
    names = sorted((*cell.keys, *cell.items), key=len, reverse=True)
    written = {name: ".".join(words[: name.count(".") + 1]) for name in names}
    exact = (name for name in names if written[name] == name)
    return next(exact, None) or next((n for n in names if keys.fold(written[n]) == keys.fold(n)), None)


@dataclass
class PartRows:
    """What the rows say of a cell, or of a key or an item within it."""

    place: str
    entry: Entry | None = None
    evidence: list[Entry] = field(default_factory=list)
    """Every row that names it, including those that give it only evidence."""
    inner: dict[Step, "PartRows"] = field(default_factory=dict)

    def add(self, steps: tuple[Step, ...], entry: Entry | None, place: str, *, has_value: bool) -> None:
        """A row that was left blank has no entry."""
        rows = self
        for step in steps:
            if rows.inner and type(step) is not type(next(iter(rows.inner))):
                raise LabellerError(
                    f"{place}: its part and that at {rows.place} mix keys with numbers; mend one"
                )
            rows = rows.inner.setdefault(step, PartRows(place))
        if entry is None:
            return
        rows.evidence.append(entry)
        if not has_value:
            return
        if rows.entry and (rows.entry.status, dumps(rows.entry.value)) != (entry.status, dumps(entry.value)):
            raise LabellerError(f"{place}: this part has another value at {rows.entry.place}; keep one")
        rows.entry = entry

    def whole(self) -> Entry | None:
        """None where no row holds a label."""
        found: list[tuple[str, Entry]] = []
        gaps: list[str] = []
        value = self._value("", found, gaps)
        if value is OMITTED:
            return None
        rows = [entry for _, entry in found]
        quotes = [quote for path, entry in found for quote in quotes_under(entry.quotes, path)]
        confidences = {path: entry.confidence for path, entry in found if entry.confidence is not None}
        whole = replace(
            self.entry or Entry(value, place=self.place),
            quotes=tuple(dict.fromkeys(quotes)),
            citations=tuple(dict.fromkeys(path for entry in rows for path in entry.citations)),
            pages=tuple(dict.fromkeys(page for entry in rows for page in entry.pages)),
            confidence=lowest(list(confidences.values())),
            confidences=confidences if any(confidences) else {},
            rule=next((entry.rule for entry in rows if entry.rule), None),
            reason=next((entry.reason for entry in rows if entry.reason), None),
        )
        if gaps or any(entry.status == "failed" for entry in rows):
            whole.status = "failed"
        return whole

    def _value(self, path: str, found: list[tuple[str, Entry]], gaps: list[str]) -> Any:
        """Items are numbered afresh, so that one can be deleted by deleting its rows."""
        before = len(found)
        found += [(path, entry) for entry in self.evidence]
        value: Any = {}
        is_list = any(isinstance(step, int) for step in self.inner)
        for step in sorted(self.inner) if is_list else self.inner:
            name = str(len(value) if is_list else step)
            if (part := self.inner[step]._value(joined(path, name), found, gaps)) is not OMITTED:
                value[name] = part
        # A key can be left out of an object, but a shorter list would be another value.
        if is_list and 0 < len(value) < len(self.inner):
            gaps.append(path)
        if value and self.entry:
            raise LabellerError(
                f"{self.entry.place}: has a value, and so have its parts; clear one or the other"
            )
        if value:
            return list(value.values()) if is_list else value
        if self.entry:
            return self.entry.value if self.entry.status == "stated" else None
        del found[before:]
        return OMITTED

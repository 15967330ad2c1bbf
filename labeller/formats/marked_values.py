"""One entry from the several places that a span tool marks with one class."""

from typing import Any

from labeller.core.entries import DocumentEntries, Entry, Quote
from labeller.core.exact_json import dumps
from labeller.core.field_types import type_of
from labeller.formats.cells import quotes_under
from labeller.formats.entry_collector import EntryCollector

MarkedValue = tuple[Any, tuple[Quote, ...]]


def entry_from(
    marked: list[MarkedValue], name: str, document: DocumentEntries, collector: EntryCollector, place: str
) -> Entry:
    values = list({dumps(value): value for value, _ in marked}.values())
    entry = Entry(values[0], quotes=tuple(quote for _, quotes in marked for quote in quotes), place=place)
    field = collector.field(name)
    if field and type_of(field).has_items:
        entry.value = values
        steps = {dumps(value): str(index) for index, value in enumerate(values)}
        own = [(steps[dumps(value)], quotes) for value, quotes in marked]
        if type_of(field).is_verbatim:
            # The same words marked in two places are two passages.
            passages = list({dumps(each): each for each in marked}.values())
            entry.value = [value for value, _ in passages]
            own = [(str(index), quotes) for index, (_, quotes) in enumerate(passages)]
        entry.quotes = tuple(quote for step, quotes in own for quote in quotes_under(quotes, step))
    elif len(values) > 1:
        # Gold must not be guessed: a single field cannot read several values, so its cell is flagged.
        if field is None or collector.role == "gold":
            entry.value = values
        else:
            warning = (
                "several values for a field that is no list, so the first is kept, with the quotes of all"
            )
            collector.warnings.add(warning, f"{document.id} {name}")
            entry.reason = "also extracted: " + "; ".join(map(str, values[1:]))
    return entry

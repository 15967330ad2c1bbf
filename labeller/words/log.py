"""Decisions as the lines that `log` prints."""

from labeller.core.events import Event
from labeller.core.field_types import type_of
from labeller.core.plain_text import counted, one_line
from labeller.core.schema import Field
from labeller.words.cell_rows import size_words
from labeller.words.cells import event_words
from labeller.words.differences import differences


class LogWords:
    """Given decisions oldest first, it tells a list or an object by how it differs from the one replaced."""

    def __init__(self) -> None:
        self._labels: dict[str, Event] = {}

    def of(self, field: Field | None, event: Event) -> tuple[str, list[str]]:
        """The decision in words, and the parts that it changed."""
        if field is None or type_of(field).is_scalar or not isinstance(event.value, list | dict):
            return event_words(field, event), []
        replaced = [self._labels[each] for each in event.supersedes if each in self._labels]
        self._labels[event.id] = event
        replaced = [each for each in replaced if (each.shape, each.key_path) == (event.shape, event.key_path)]
        if not replaced:
            return event_words(field, event), []
        lines = [
            one_line(f"against {each.annotator}'s: {line}" if replaced[1:] else line)
            for each in replaced
            for line in differences(field, each.value, event.value, each.evidence, event.evidence)
        ]
        value = event.value
        size = size_words(field, value) if isinstance(value, list) else counted(len(value), "key")
        return event_words(field, event, size if lines else f"the same {size}"), lines

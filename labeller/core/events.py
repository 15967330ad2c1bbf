"""Labels, flags and undos: the immutable events from which all gold is derived."""

from typing import Any, Literal

from msgspec import Struct

from labeller.core.alternatives import Alternative
from labeller.core.document import Span
from labeller.core.entries import Quote
from labeller.core.schema import Value

Origin = Literal["human", "model", "unknown"]
How = Literal["accepted", "corrected", "entered", "confirmed", "imported", "adjudicated"]

NO_RULE = "none"
"""Cited in place of a rule to say that no rule covers the case."""
TRAINING = "training-"
"""Starts the id of a training, which tells its answers from a blind pass's."""


class Event(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    doc: str
    field: str
    """The field's name at the time."""
    kind: Literal["label", "flag", "undo"]
    annotator: str
    origin: Origin
    time: str
    how: How | None = None
    first_how: How | None = None
    """On a confirmation: how the value came about, where that was here and not by import."""
    value: Value = None
    evidence: tuple[Span, ...] = ()
    citations: tuple[str, ...] = ()
    """Clause paths that came with an import, kept even where there is no text."""
    quotes: tuple[Quote, ...] = ()
    """Quotes that came with an import and could not be placed in the text, so are not evidence."""
    typed: Any = None
    """On a flag: an imported value that could not be read, as it was typed."""
    rule: str | None = None
    reason: str | None = None
    supersedes: tuple[str, ...] = ()
    """The labels and flags that the annotator saw. It tells a correction from a disagreement."""
    undoes: str | None = None
    guidelines: str | None = None
    revision: int = 1
    shape: str | None = None
    """The field's shape when the value was read."""
    text: str | None = None
    """The hash of the text that was labelled, if the document had one."""
    runs: tuple[str, ...] = ()
    """The runs that were on screen."""
    unassisted: bool = False
    spent: int | None = None
    """Milliseconds between reaching the cell and deciding it, less any long pause."""
    blind: str | None = None
    sample: str | None = None
    """The spot check that this decision belongs to."""
    queue: str | None = None
    """The queue on which the cell was waiting."""
    also: tuple[Alternative, ...] = ()
    carried_from: str | None = None
    """The label that this one repeats on a replaced text."""
    provenance: dict[str, Any] | None = None
    """Who made an imported label in the workspace that exported it, and how."""
    key_path: tuple[str, ...] = ()
    """The keys that lead to the part of an object that it decides. Its value and evidence are that key's."""
    accepted: dict[str, tuple[str, ...]] = {}
    """Of a list that was not accepted whole: by run, the paths of the parts taken from it."""
    purged: tuple[str, ...] = ()
    """The other documents whose words a purge took out of it."""

    @property
    def path(self) -> str:
        return ".".join((self.field, *self.key_path))

    @property
    def by_person_here(self) -> bool:
        return self.origin != "model" and self.how != "imported"

    @property
    def is_training(self) -> bool:
        return (self.blind or "").startswith(TRAINING)

    @property
    def order(self) -> tuple[str, str]:
        """For display and for tie-breaks only. The state of a cell never rests on a clock."""
        return self.time, self.id


def rule_words(rule: str | None) -> str:
    return "" if rule is None else "no rule covers this" if rule == NO_RULE else f"rule {rule}"

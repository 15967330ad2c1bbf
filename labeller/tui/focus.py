"""The cell in focus: its candidates, and the evidence that would be saved with it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from labeller.core.document import Span
from labeller.core.errors import LabellerError
from labeller.core.field_types import type_of
from labeller.core.guidelines import Rule
from labeller.core.scanning.folding import fold
from labeller.tui.bindings import key_for
from labeller.tui.text_pane import Highlight, lit
from labeller.workspace.review.cell_views import CellView, SearchResults

PAUSE = 120
"""Longer without a key, in seconds, and the annotator is taken to be away."""


@dataclass
class Focus:
    cell_view: CellView
    findings: SearchResults | None = None
    """None until the text has been searched."""
    draft: tuple[Span, ...] | None = None
    """Evidence that the annotator has changed and not yet saved."""
    index: int = 0
    """Which of `places` is in focus."""
    touched: float = field(default_factory=time.monotonic)
    active: float = 0
    """The seconds spent on it up to the last key, without long pauses."""
    cited: str | None = None
    """A rule that was chosen ahead of the decision."""
    other: tuple[Span, ...] = ()
    """The evidence for another value, which the queue wants seen."""
    rules: tuple[Rule, ...] | None = None
    is_whole_seen: bool = False
    """Whether every word of the list that is shown has been on screen."""
    differences: dict[int, str] = field(default_factory=dict)
    """How each candidate differs from the list that is shown, by its identity. Pairing rows takes time."""
    seen_spans: set[Span] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.cell_view.field.name

    def touch(self) -> None:
        now = time.monotonic()
        self.active += now - self.touched if now - self.touched <= PAUSE else 0
        self.touched = now

    @property
    def doubtful(self) -> tuple[Span, ...]:
        """Where an approximate or ambiguous anchor might be. None of it is evidence until it is taken."""
        prediction = self.cell_view.prediction
        if self.draft is not None or self.cell_view.cell.label or not prediction or not self.cell_view.shown:
            return ()
        return () if prediction.evidence else prediction.anchor.spans

    @property
    def struck(self) -> tuple[Span, ...]:
        """Where the struck text stood on which the prediction rests. These spans are empty."""
        prediction = self.cell_view.prediction
        is_open = prediction and not self.cell_view.cell.label
        return tuple(Span(at, at, "") for at in prediction.anchor.struck) if prediction and is_open else ()

    @property
    def _ranked(self) -> tuple[tuple[Span, ...], int]:
        """The places that state the shown value, and how many of the first make up its evidence."""
        shown, prediction = self.cell_view.shown, self.cell_view.prediction
        if shown is None:
            return (), 0
        if prediction and prediction.evidence and not self.cell_view.cell.label:
            return prediction.anchor.spans, len(prediction.evidence)
        if not shown.evidence and self.findings:
            return self.findings.located, self.findings.parts
        return shown.evidence, len(shown.evidence)

    @property
    def places(self) -> tuple[Span, ...]:
        """What `.` and `,` step through."""
        if self.draft is not None:
            return self.draft
        spans, parts = self._ranked
        return self.doubtful or (spans if parts == 1 else spans[:parts])

    @property
    def place(self) -> Span | None:
        places = self.places
        return places[min(self.index, len(places) - 1)] if places else None

    @property
    def evidence(self) -> tuple[Span, ...]:
        """What `a` would save. Of several places that each state the value, it is the one in focus."""
        if self.draft is not None:
            return self.draft
        spans, parts = self._ranked
        return spans[self.index : self.index + 1] if parts == 1 else spans[:parts]

    def note_seen(self, shows: Callable[[int], bool]) -> None:
        self.seen_spans.update(span for span in self.evidence if shows(span.start))

    @property
    def seen_evidence(self) -> tuple[Span, ...]:
        """Without the places that were found for a list's parts, and have never been on screen."""
        cell_view, label = self.cell_view, self.cell_view.cell.label
        field_type = type_of(cell_view.field)
        if not field_type.has_items or field_type.is_verbatim:
            return self.evidence
        unseen = set(self._ranked[0]).difference(self.seen_spans, label.evidence if label else ())
        quoted = {
            fold(quote.text.strip()) for each in cell_view.predictions.values() for quote in each.quotes
        }
        return tuple(span for span in self.evidence if span not in unseen or fold(span.quote) in quoted)

    def step(self, by: int) -> None:
        if not self.places:
            raise LabellerError(f"There is no evidence to step through. {key_for('select')} selects some.")
        self.index = (self.index + by) % len(self.places)

    def take_doubtful(self) -> None:
        prediction, place = self.cell_view.prediction, self.place
        if not self.doubtful or prediction is None or place is None:
            raise LabellerError("There is no approximate or ambiguous anchor to take here.")
        leading = self.doubtful[: prediction.anchor.parts]
        self.set_draft(leading if place in leading else (place,))

    def remove_place(self) -> None:
        if self.place is None:
            raise LabellerError("There is no evidence to remove.")
        self.set_draft(tuple(span for span in self.evidence if span != self.place))

    def set_draft(self, spans: tuple[Span, ...] | None) -> None:
        self.draft = None if spans is None else tuple(dict.fromkeys(spans))
        self.index = len(self.draft) - 1 if self.draft else 0

    def backdrop(self) -> list[Highlight]:
        """Search terms and numbered candidates."""
        if self.findings is None:
            return []
        numbered = [
            Highlight(span.start, span.end, "candidate", None if part else number)
            for number, candidate in enumerate(self.findings.candidates, 1)
            for part, span in enumerate(candidate.evidence)
        ]
        return [*lit(self.findings.term_hits, "term"), *numbered]

    def highlights(self) -> list[Highlight]:
        in_focus = lit([self.place], "unsure" if self.doubtful else "focus") if self.place else []
        others = [*lit(self.other, "rival"), *lit(self.doubtful, "hit"), *lit(self.struck, "quoted_struck")]
        return [*self.backdrop(), *others, *lit(self.evidence, "evidence"), *in_focus]

    def opening(self) -> Span | None:
        """Where the text goes on arrival: the field's own evidence, or else the likeliest place for it."""
        if self.place or self.struck or self.other or self.findings is None:
            return self.place or next(iter(self.struck or self.other), None)
        shown, candidates = self.cell_view.shown, self.findings.candidates
        said = next(
            (candidate.evidence[0] for candidate in candidates if candidate.sources and candidate.evidence),
            None,
        )
        found = next((candidate.evidence[0] for candidate in candidates if candidate.evidence), None)
        term = next(iter(self.findings.term_hits), None)
        return (
            said
            or self.findings.deciding
            or (term or found if shown and shown.value is None else found or term)
        )

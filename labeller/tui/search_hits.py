"""The hits that `n` and `N` step through: of a search, or else the field's likely places."""

from collections.abc import Sequence
from dataclasses import dataclass

from labeller.core.document import Span
from labeller.tui.text_pane import Highlight, lit

MOST_HITS = 1000


@dataclass
class Hits:
    query: str
    """Empty for the field's likely places."""
    spans: Sequence[Span] | None = None
    """None until this document has been searched."""
    index: int | None = None

    @property
    def current(self) -> Span | None:
        return self.spans[self.index] if self.spans and self.index is not None else None

    def step(self, by: int, view: int) -> Span | None:
        """The first step of a search goes to the nearest hit from the offset `view`."""
        spans = self.spans or ()
        if spans and self.index is not None:
            self.index = (self.index + by) % len(spans)
        elif spans:
            ahead = next((i for i, span in enumerate(spans) if span.start >= view), 0) if self.query else 0
            self.index = ahead if by > 0 else (ahead - 1) % len(spans)
        return self.current

    def words(self) -> str:
        count = len(self.spans or ())
        what = f"“{self.query}”" if self.query else "the field's likely places"
        more = " or more" if count >= MOST_HITS else ""
        return f"Hit {(self.index or 0) + 1} of {count:,}{more} for {what}" if count else f"No hit for {what}"

    def highlights(self) -> list[Highlight]:
        return [*lit(self.spans or (), "hit"), *lit([self.current] if self.current else [], "unsure")]

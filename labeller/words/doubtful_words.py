"""The warning for evidence that rests on words which OCR was not sure of."""

from collections.abc import Iterable

from labeller.core.document import FrozenText, Span
from labeller.core.plain_text import listed, one_line


def doubt_warning(frozen: FrozenText | None, evidence: Iterable[Span]) -> str:
    if frozen is None or not frozen.layout.doubtful:
        return ""
    words = {
        word for span in evidence if not span.doc for word in frozen.layout.doubtful_in(span.start, span.end)
    }
    named = [
        f"“{one_line(frozen.text[word.start : word.end], 30)}” ({word.confidence}%)"
        for word in sorted(words, key=lambda word: (word.confidence, word.start))
    ]
    return f"OCR was unsure of {listed(named, 3)}" if named else ""

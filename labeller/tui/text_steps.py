"""Steps through text by character, word, sentence and clause. None ever ends inside a grapheme."""

import re
from collections.abc import Callable, Iterable

from labeller.core.document import FrozenText, Span
from labeller.core.values.spelling import lazy
from labeller.tui.wrapping import graphemes

Offsets = tuple[int, int]
"""A start and an end."""

# An amount or a date is one word. Chinese and Japanese have no spaces, so each character is one.
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W_{_CJK}]|[\u0300-\u036f])"
_token = lazy(rf"[$€£]?{_LETTER}+(?:[.,'’/-]{_LETTER}+)*%?|_+|\S")
_stop = lazy(r"(?<=[^\W\d]{3}|.[0-9]{2}|..[)”\"%])[.;!?][”\")]?\s+(?![a-zß-öø-ÿ0-9])|\n\s*\n|。")
_paragraph_end = lazy(r"(?<=[.!?])[”\")]?[ \t]*\n\s*(?![a-zß-öø-ÿ])|\n\s*\n")
_REACH = 2000
_LONGEST_PARAGRAPH = 20_000


def _edges(text: str, near: int) -> list[int]:
    start = max(0, near - 40)
    piece = text[start : near + 40]
    return [start + at for at, _, _ in graphemes(piece)] + [start + len(piece)]


def _whole(text: str, start: int, end: int) -> Offsets:
    return max(e for e in _edges(text, start) if e <= start), min(e for e in _edges(text, end) if e >= end)


def trimmed(text: str, start: int, end: int) -> Offsets:
    piece = text[start:end]
    if not piece.strip():
        return start, start
    return _whole(text, start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()))


def whole_words(text: str, start: int, end: int) -> Offsets:
    """A search for "2,50" must not select a part of "2,500.00"."""
    for token in _token().finditer(text, max(0, start - 100), end + 100):
        if token.start() < end and token.end() > start:
            start, end = min(start, token.start()), max(end, token.end())
    return start, end


def next_end(text: str, offset: int) -> int:
    token = _token().search(text, offset)
    return _whole(text, *token.span())[1] if token else offset


def previous_start(text: str, offset: int) -> int:
    tokens = list(_token().finditer(text, max(0, offset - _REACH), offset))
    return _whole(text, *tokens[-1].span())[0] if tokens else offset


def _is_word(token: re.Match[str]) -> bool:
    return token[0][-1].isalnum() or len(token[0]) > 1 or token[0] > "\u2100"


def word_at(text: str, offset: int) -> Offsets:
    """The first word from here on, or else the last one there is."""
    token = next(filter(_is_word, _token().finditer(text, offset)), None)
    return _whole(text, *token.span()) if token else word_before(text, len(text))


def token_at(text: str, offset: int) -> Offsets:
    """The word here, or the sign if no word follows it in its cell and line."""
    start, end = word_at(text, offset)
    is_apart = start < offset or not {"\t", "\n"}.isdisjoint(text[offset:start])
    return (offset, next_end(text, offset)) if is_apart else (start, end)


def word_before(text: str, offset: int) -> Offsets:
    """The last word that starts before the offset."""
    near = _token().finditer(text, max(0, offset - _REACH), offset + _REACH)
    tokens = sorted(near, key=lambda token: not _is_word(token))
    words = [token for token in tokens if _is_word(token)] or tokens
    earlier = [token for token in words if token.start() < offset] or words[:1]
    return _whole(text, *earlier[-1].span()) if earlier else (0, 1)


def letter_after(text: str, offset: int) -> int:
    offset += len(text[offset : offset + _REACH]) - len(text[offset : offset + _REACH].lstrip())
    return min((edge for edge in _edges(text, offset) if edge > offset), default=offset)


def letter_before(text: str, offset: int) -> int:
    offset -= len(piece := text[max(0, offset - _REACH) : offset]) - len(piece.rstrip())
    return max((edge for edge in _edges(text, offset) if edge < offset), default=offset)


def clause_at(frozen: FrozenText, offset: int) -> Offsets:
    clause = frozen.clause_at(offset)
    return (clause.start, max(clause.end, offset + 1)) if clause else (offset, offset + 1)


def sentence_at(frozen: FrozenText, offset: int, *, whole: bool = False) -> Offsets:
    """A `whole` one runs on past a semicolon, however long that makes it."""
    start, end = clause_at(frozen, offset)
    reach = _LONGEST_PARAGRAPH if whole else _REACH
    start, end = max(start, offset - reach), min(end, offset + reach)
    stops = _stop().finditer(frozen.text, start, end)
    return _between((stop for stop in stops if not (whole and stop[0][0] == ";")), start, offset, end)


def paragraph_at(text: str, offset: int) -> Offsets:
    """It ends at an empty line, or with a line that ends a sentence."""
    start, end = max(0, offset - _LONGEST_PARAGRAPH), min(len(text), offset + _LONGEST_PARAGRAPH)
    return _between(_paragraph_end().finditer(text, start, end), start, offset, end)


def _between(stops: Iterable[re.Match[str]], start: int, offset: int, end: int) -> Offsets:
    for stop in stops:
        if stop.end() > offset:
            return start, stop.end()
        start = stop.end()
    return start, end


def widened(text: str, span: Span, unit_at: Callable[[int], Offsets]) -> Offsets:
    """To whole sentences or clauses. If it is that already, by the next one."""
    start, end = trimmed(text, unit_at(span.start)[0], unit_at(span.end - 1)[1])
    if (start, end) == (span.start, span.end) and (after := letter_after(text, end)) > end:
        end = unit_at(after - 1)[1]
    return start, end

"""Quotes that skip words or are slightly off."""

from collections import Counter
from itertools import pairwise
from typing import Literal, NamedTuple

from labeller.core.scanning.folding import Place, is_whole
from labeller.core.values.spelling import even, lazy, plain

_LONGEST_QUOTE = 20_000
_LONGEST_SKIP = 600
_ENOUGH_WORDS = 0.65
_ENOUGH_LETTERS = 85
_SHORT_QUOTE = 80

_token = lazy(r"[0-9]+(?:[.,][0-9]+)+|[^\W_]+")
_number = lazy(r"[0-9]+(?:[.,][0-9]+)*")

WordDifference = tuple[Literal["same", "quote", "text"], str]


class Near(NamedTuple):
    likeness: float
    start: int
    end: int


def nearest(text: str, quote: str, within: Place) -> Near | None:
    """The stretch of `plain` text that is most like the quote, if any is like enough."""
    quote = " ".join(plain(quote).split())
    words = _token().findall(quote)
    if not words or len(quote) > _LONGEST_QUOTE:
        return None
    windows = _windows(text, words, within, len(quote) + _LONGEST_SKIP)
    found = [near for window in windows if (near := _by_words(text, words, window))]
    if not found and (len(quote) <= _SHORT_QUOTE or len(words) * 20 < len(quote) < 1000):
        found = [near for window in windows if (near := _by_letters(text, quote, window))]
    return max(found, key=lambda near: (near.likeness, -near.start), default=None)


def _windows(text: str, words: list[str], within: Place, reach: int) -> list[Place]:
    """The few stretches in which most of the quote's rarer words stand together."""
    start, end = within
    if end - start <= 2 * reach:
        return [within]
    pairs = (f"{first} {second}" for first, second in pairwise(words))
    seeds = [*sorted(dict.fromkeys(words), key=len)[-12:], *sorted(dict.fromkeys(pairs), key=len)[-12:]]
    votes: Counter[int] = Counter()
    for seed in seeds:
        cells: list[int] = []
        at = start
        while len(cells) < 500 and (at := text.find(seed, at, end)) >= 0:
            cells.append(at // reach)
            at = (at // reach + 1) * reach
        votes.update(dict.fromkeys(cells, 1000 // max(1, len(cells))))
    if not votes and end - start < 20_000:
        return [within]
    return [
        (max(start, (cell - 1) * reach), min(end, (cell + 2) * reach)) for cell, _ in votes.most_common(6)
    ]


def _by_words(text: str, words: list[str], window: Place) -> Near | None:
    from difflib import SequenceMatcher

    tokens = list(_token().finditer(text, *window))
    theirs = [token[0] for token in tokens]
    # Aligning every common word of a long quote, or of a repetitive table, would take seconds.
    is_costly = len(words) > 100 or len(theirs) > 20 * len(set(theirs))
    matcher = SequenceMatcher(None, words, theirs, autojunk=is_costly)
    blocks = matcher.get_matching_blocks()[:-1]
    # The best run of blocks. Each skip costs, so that stray small words do not stretch the match.
    best, score, opening = (0.0, 0, 0), 0.0, 0
    for index, block in enumerate(blocks):
        if index:
            previous = blocks[index - 1]
            skipped = (block.b - previous.b - previous.size) - (block.a - previous.a - previous.size)
            score -= 3 + skipped / 5 if skipped > 0 else 0
        if score <= 0:
            score, opening = 0, index
        score += sum(map(len, words[block.a : block.a + block.size]))
        best = max(best, (score, opening, index), key=lambda run: run[0])
    likeness = best[0] / sum(map(len, words))
    if likeness < _ENOUGH_WORDS:
        return None
    first, last = blocks[best[1]], blocks[best[2]]
    # Words that differ at either end still belong to the match: one may be the very number in question.
    start = max(0, first.b - first.a)
    end = min(len(tokens), last.b + len(words) - last.a)
    return Near(likeness, tokens[start].start(), tokens[end - 1].end())


def _by_letters(text: str, quote: str, window: Place) -> Near | None:
    from rapidfuzz.fuzz import partial_ratio_alignment

    stretch = text[window[0] : window[1]].replace("\n", " ")
    found = partial_ratio_alignment(quote, stretch, score_cutoff=_ENOUGH_LETTERS)
    if not found or len(stretch) < len(quote) * 0.8:
        return None
    matched = stretch[found.dest_start : found.dest_end]
    start = window[0] + found.dest_start + len(matched) - len(matched.lstrip())
    end = start + len(matched.strip())
    while start > window[0] and not is_whole(text, start, 0):
        start -= 1
    while end < window[1] and not is_whole(text, 0, end):
        end += 1
    return Near(found.score / 100 * _ENOUGH_WORDS, start, end)


def digits_note(quote: str, found: str) -> str:
    """Says which numbers of the quote the text does not have. Numbers that it merely skips are no concern."""
    ours, theirs = Counter(_number().findall(quote)), Counter(_number().findall(found))
    if not ours - theirs:
        if ours == theirs and _number().findall(quote) != _number().findall(found):
            return "the digits differ: the quote has the text's numbers in another order"
        return ""
    quoted, written = (", ".join(list(numbers)[:4]) for numbers in (ours - theirs, theirs - ours))
    return f"the digits differ: the quote has {quoted} where the text has {written or 'no such number'}"


def differences(quote: str, found: str) -> list[WordDifference]:
    """Runs of words that both have, or only the quote, or only the text. Show them with a space between."""
    from difflib import SequenceMatcher

    ours, theirs = quote.split(), found.split()
    matcher = SequenceMatcher(None, even(quote).split(), even(found).split(), autojunk=len(ours) > 100)
    runs: list[WordDifference] = []
    for change, our_start, our_end, their_start, their_end in matcher.get_opcodes():
        if change != "equal" and our_end > our_start:
            runs.append(("quote", " ".join(ours[our_start:our_end])))
        if their_end > their_start:
            runs.append(("same" if change == "equal" else "text", " ".join(theirs[their_start:their_end])))
    return runs

"""What the places of words say about them: printed twice, struck through, raised, or in cells."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from labeller.ingest.pdf_words import Area, Word
from labeller.ingest.runs import write_raised

CROSSED = "a long line runs through words on {pages}; they are kept, so compare them with the page"

_LOWEST, _HIGHEST = 0.11, 0.45
"""Where a strike lies above the baseline, in line heights. An underline lies below, and a rule above."""
_STRAY, _STRAYS = 5, 200
"""The longest mark that is looked for away from its line, and how many on a page."""
_OVERHANG = 3
"""In line heights: how far a strike may reach beyond its words. A table's rule reaches further."""


def without_overprinting(words: list[Word]) -> list[Word]:
    """Text is printed twice, a hair apart, to look bold or to cast a shadow."""
    levels: dict[int, list[Word]] = {}
    repeats: set[Word] = set()
    for word in words:
        level = int(word.top / 4)
        for near in (level - 1, level, level + 1):
            for other in levels.get(near, ()):
                if other.left < word.right and word.left < other.right and other not in repeats:
                    if _repeats(word, other):
                        repeats.add(word)
                    elif _repeats(other, word):
                        repeats.add(other)
        levels.setdefault(level, []).append(word)
    return [word for word in words if word not in repeats]


def _repeats(part: Word, whole: Word) -> bool:
    hair = min(0.15 * part.height, 0.5 * (part.right - part.left))
    at = whole.text.find(part.text) if abs(part.top - whole.top) < 0.2 * part.height else -1
    while at >= 0 and abs(whole.edge(at) - part.left) >= hair:
        at = whole.text.find(part.text, at + 1)
    return at >= 0


def with_strikes(
    words: list[Word], rules: Sequence[Area], strike_outs: Sequence[Area]
) -> tuple[list[Word], list[str]]:
    """The words, parted where a strike starts or ends, and any notice."""
    if not rules and not strike_outs:
        return words, []
    level = sorted((word for word in words if not word.sideways), key=_baseline)
    baselines = [_baseline(word) for word in level]
    tallest = max((word.height for word in level), default=0)
    struck: dict[Word, set[int]] = {}
    notices = []
    for rule in _continued(rules):
        y = (rule.top + rule.bottom) / 2
        crossed = {
            word: under
            for word in level[bisect_left(baselines, y) : bisect_right(baselines, y + _HIGHEST * tallest)]
            if _LOWEST < (_baseline(word) - y) / word.height < _HIGHEST and (under := _under(word, rule))
        }
        if not any(word.text[at] not in "_.-‐‑‒–—− " for word, under in crossed.items() for at in under):
            continue
        left = min(word.edge(under[0]) for word, under in crossed.items())
        right = max(word.edge(under[-1] + 1) for word, under in crossed.items())
        if (rule.right - rule.left) - (right - left) > _OVERHANG * max(word.height for word in crossed):
            notices.append(CROSSED)
            continue
        for word, under in crossed.items():
            struck.setdefault(word, set()).update(under)
    for area in strike_outs:
        for word in level[bisect_left(baselines, area.top) : bisect_right(baselines, area.bottom + tallest)]:
            if area.top < _baseline(word) - 0.25 * word.height < area.bottom:
                struck.setdefault(word, set()).update(_under(word, area))
    return [part for word in words for part in _parted(word, struck.get(word))], notices


def _baseline(word: Word) -> float:
    return word.bottom if word.baseline is None else word.baseline


def _continued(rules: Sequence[Area]) -> list[Area]:
    """A table's rule is often drawn cell by cell."""
    whole: list[Area] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.top + rule.bottom), rule.left)):
        last = whole[-1] if whole else None
        if last and abs(last.top - rule.top) < 0.3 and last.left <= rule.left < last.right + 0.5:
            whole[-1] = last._replace(right=max(last.right, rule.right))
        else:
            whole.append(rule)
    return whole


def _under(word: Word, area: Area) -> list[int]:
    if word.right < area.left or area.right < word.left:
        return []
    return [at for at in range(len(word.text)) if area.left <= word.middle(at) <= area.right]


def _parted(word: Word, struck: set[int] | None) -> list[Word]:
    if not struck:
        return [word]
    parts = []
    for is_struck, group in groupby(range(len(word.text)), struck.__contains__):
        indexes = list(group)
        for part in word.part(indexes[0], indexes[-1] + 1):
            part.struck = is_struck
            parts.append(part)
    return parts


def write_underlined_signs(words: list[Word], rules: Sequence[Area]) -> None:
    """Pricing grids underline > and < for want of ≥ and ≤."""
    for word in words:
        if ">" not in word.text and "<" not in word.text:
            continue
        for rule in rules:
            if (
                -0.05 < (rule.top - _baseline(word)) / word.height < 0.3
                and rule.right - rule.left < word.height
            ):
                under = _under(word, rule)
                if len(under) == 1 and (sign := {">": "≥", "<": "≤"}.get(word.text[under[0]])):
                    word.text = word.text[: under[0]] + sign + word.text[under[0] + 1 :]


def with_walls(words: list[Word], walls: Sequence[Area]) -> list[Word]:
    """The words, parted at the upright rules between them."""
    if not walls:
        return words
    tops, bottoms = np.array([(wall.top, wall.bottom) for wall in walls]).T
    places = np.array([(wall.left + wall.right) / 2 for wall in walls])
    parts: list[Word] = []
    for word in words:
        y = (word.top + word.bottom) / 2
        near = (word.left - word.height < places) & (places < word.right)
        beside = places[near & (tops < y) & (y < bottoms) & (bottoms - tops > 0.9 * word.height)].tolist()
        word.walled = any(x < word.middle(0) for x in beside)
        spaces = {at for x in beside if (at := _space_at(word, x)) is not None}
        for start, end in pairwise([0, *sorted(spaces), len(word.text)]):
            for part in word.part(start, end) if spaces else [word]:
                part.walled |= start > 0
                parts.append(part)
    return parts


def _space_at(word: Word, x: float) -> int | None:
    if not word.left < x < word.right:
        return None
    spaces = (at for at, letter in enumerate(word.text) if letter == " ")
    return next((at for at in spaces if word.edge(at) - 1 <= x <= word.edge(at + 1) + 1), None)


def _put_in_place(words: list[Word]) -> None:
    """A raised mark may be drawn long before or after the line that it belongs in."""
    usual = sorted(word.bottom - word.top for word in words)[len(words) * 3 // 4] if words else 0
    strays = [
        word
        for last, word in pairwise([*words[-1:], *words])
        if len(word.text) <= _STRAY
        and word.height < 0.9 * usual
        and not _beside(last, word)
        and not word.sideways
    ]
    for mark in strays[:_STRAYS]:
        for host in [word for word in words if mark.bottom < word.bottom and word.left < mark.left]:
            if mark.bottom <= 1.25 * host.top - 0.25 * host.bottom:
                continue
            ends = -0.1 < (mark.left - host.right) / host.height < 0.25
            at = len(host.text) if ends else _space_at(host, (mark.left + mark.right) / 2)
            if at is not None and mark.height < 0.9 * host.height and mark in words:
                before, after = host.part(0, at), host.part(at, len(host.text))
                mark.joined = mark.left - before[0].right < 0.17 * host.height
                mark.bottom = max(mark.bottom, host.top + 0.1 * host.height)
                for word in after:
                    word.joined = word.left - mark.right < 0.17 * host.height
                words.remove(mark)
                index = words.index(host)
                words[index : index + 1] = [*before, mark, *after]
                break


def write_raised_marks(words: list[Word]) -> None:
    _put_in_place(words)
    for index, word in enumerate(words):
        if len(word.text) > 12 or word.sideways:
            continue
        before = words[index - 1] if index and _beside(words[index - 1], word) else None
        after = words[index + 1] if index + 1 < len(words) and _beside(word, words[index + 1]) else None
        neighbour = before or after
        if neighbour is None or not _is_raised(word, neighbour):
            continue
        word.bottom = neighbour.bottom
        text_before = before.text + " " * (not word.joined) if before else ""
        following = words[index + 1 : index + 3] if after else []
        text_after = "".join(" " * (not one.joined) + one.text for one in following)
        written = write_raised(word.text, text_before, text_after)
        word.joined &= not written.startswith(" ")
        if after and (written.endswith(" ") or not before):
            after.joined = False
        if written.strip() != word.text:
            word.text, word.edges = written.strip(), ()


def _beside(first: Word, second: Word) -> bool:
    level = first.top < second.bottom and second.top < first.bottom
    return level and -0.4 < (second.left - first.right) / max(first.height, second.height) < 0.8


def _is_raised(word: Word, neighbour: Word) -> bool:
    rise = (_baseline(neighbour) - _baseline(word)) / neighbour.height
    smaller = word.height < 0.9 * neighbour.height
    return (
        rise > 0.15
        if smaller
        else 0.25 < rise < 0.6 and word.joined and word.height < 1.05 * neighbour.height
    )

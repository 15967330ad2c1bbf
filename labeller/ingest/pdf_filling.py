"""Put what was typed onto a page into the line that it is printed on."""

import re

from labeller.ingest.pdf_words import Area, Word

_BLANK = re.compile(r"_{2,}|\.{4,}|…{2,}")
_LINE_HEIGHT = 12


def move_into_blanks(words: list[Word]) -> None:
    """A signing service prints each value onto its blank, after the rest of the page."""
    waiting = [word for word in words if "__" in word.text]
    while waiting:
        host = waiting.pop()
        level = [word for word in words if host.top < (word.top + word.bottom) / 2 < host.bottom]
        for blank in _BLANK.finditer(host.text):
            left, right = host.edge(blank.start()), host.edge(blank.end())
            values = [word for word in level if left - 2 < word.left < right - 2 and "__" not in word.text]
            if values:
                values.sort(key=lambda word: word.left)
                for value in values:
                    words.remove(value)
                    value.top, value.bottom = host.top, host.bottom
                parts = _put(words, host, blank.start(), blank.end(), values)
                waiting += [part for part in parts if "__" in part.text]
                break


def lies_over_text(words: list[Word], area: Area) -> bool:
    level = (word for word in words if area.top < (word.top + word.bottom) / 2 < area.bottom)
    middles = (word.middle(at) for word in level for at, letter in enumerate(word.text) if letter.isalnum())
    return sum(area.left < x < area.right for x in middles) > 1


def fill_in(words: list[Word], value: str, area: Area) -> None:
    level = [word for word in words if area.top <= (word.top + word.bottom) / 2 <= area.bottom]
    # A field is wider than its value, and may reach under the words after it.
    right = min(area.right, area.left + 0.5 * _LINE_HEIGHT * len(value))
    typed = Word(value, area.left, area.top, right, min(area.bottom, area.top + _LINE_HEIGHT))
    if not level:
        above = [index for index, word in enumerate(words) if word.top < area.top]
        words.insert(above[-1] + 1 if above else 0, typed)
        return
    host = min(level, key=lambda word: (max(word.left - area.right, area.left - word.right, 0), word.top))
    typed.top, typed.bottom = host.top, host.bottom
    for word in level:
        for blank in _BLANK.finditer(word.text):
            left, right = word.edge(blank.start()), word.edge(blank.end())
            if min(right, area.right) - max(left, area.left) > 0.3 * min(
                right - left, area.right - area.left
            ):
                typed.left, typed.right = left, right
                _put(words, word, blank.start(), blank.end(), [typed])
                return
    # A value never parts a word.
    starts = [0, *(space.end() for space in re.finditer(" ", host.text))]
    at = next((start for start in starts if host.edge(start) >= area.left - 3), len(host.text))
    after = [word.left for word in level if word.left >= area.left and word.top < host.bottom]
    if after and min(after) < area.right + host.height:
        typed.right = max(min(after) - 1, typed.left)
    _put(words, host, at, at, [typed])


def _put(words: list[Word], host: Word, start: int, end: int, values: list[Word]) -> list[Word]:
    typed = values[0]
    before, after = host.part(0, start), host.part(end, len(host.text))
    typed.joined = (
        bool(before) and before[0].text[-1] in "$€£(" and typed.left - before[0].right < host.height
    )
    for word in after:
        word.joined = word.text[0] in ".,;)%"
    index = words.index(host)
    words[index : index + 1] = [*before, *values, *after]
    return before + after

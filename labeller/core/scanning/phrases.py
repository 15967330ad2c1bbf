"""Names and other words in the text, apart from case and punctuation."""

from collections.abc import Iterator

from labeller.core.scanning.folding import Folded, Place, fold, is_whole
from labeller.core.scanning.written_numbers import differ_in_sign_or_point, numbers_in, whole_place
from labeller.core.values.spelling import lazy, lower

_LONGEST_GAP = 5
_MOST_LETTERS = 1_000_000
"""Compared in vain, for one phrase. Only a text that repeats one word without end comes near it."""
_SHORT_FORMS = {"inc": "incorporated", "corp": "corporation", "co": "company", "ltd": "limited"}
_OTHER_FORM = _SHORT_FORMS | {long: short for short, long in _SHORT_FORMS.items()}

_word = lazy(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    return _word().findall(lower(text if text.isascii() else fold(text.replace("-", " "))))


def find_phrase(text: str, folded: Folded, phrase: str) -> Iterator[Place]:
    """The places of a phrase or, if it has none, of the same with "&" for "and" or "Inc." in full."""
    words = words_of(phrase)
    if not words:
        return
    spellings = [words]
    if "&" in phrase or "and" in words:
        spellings += [words_of(phrase.replace("&", " and ")), [word for word in words if word != "and"]]
    if len(words) > 1 and words[-1] in _OTHER_FORM:
        spellings += [[*spelling[:-1], _OTHER_FORM[words[-1]]] for spelling in spellings]
    for spelling in filter(None, dict.fromkeys(map(tuple, spellings))):
        is_found = False
        for start, end in _find_words(folded, spelling):
            if is_whole(text, start, end) and _has_its_numbers(text, phrase, start, end):
                is_found = True
                yield start, end + (phrase[-1] in ".)" and text[end : end + 1] == phrase[-1])
        if is_found:
            return


def _has_its_numbers(text: str, phrase: str, start: int, end: int) -> bool:
    """The phrase "5%" does not stand in "2.5%", nor "CPI + 2%" in "CPI - 2%"."""
    if not any(map(str.isdecimal, phrase)):
        return True
    first, last = whole_place(text, start, end)
    if (first, last) != (start, end) and not numbers_in(text[first:last]) <= numbers_in(phrase):
        return False
    # A place ends at its last digit, and the per cent sign shows that a dash before it is a minus.
    return not differ_in_sign_or_point(phrase, text[first:last] + "%" * phrase.endswith("%"))


def _find_words(folded: Folded, words: tuple[str, ...]) -> Iterator[Place]:
    """Finds one word, then walks outwards over the others."""
    text = folded.lower
    # In a table every row says "Lease Year", and only the number tells them apart.
    index = words.index(max(words, key=lambda word: (word.isdecimal() and len(word) > 1, len(word))))
    seed = words[index]
    ahead, behind = " ".join(words[: index + 1])[: -len(seed)], " ".join(words[index:])[len(seed) :]
    backwards = ahead[::-1]
    at, tries = text.find(seed), _MOST_LETTERS // (1 + len(ahead) + len(behind))
    while at >= 0 and tries >= 0:
        after = at + len(seed)
        first = at - len(ahead) if text.endswith(ahead, 0, at) else _walk(text, at, backwards, -1)
        last = (
            after + len(behind) - 1 if text.startswith(behind, after) else _walk(text, after - 1, behind, 1)
        )
        if first is not None and last is not None:
            yield folded.place(first, last + 1)
            after = last + 1
        else:
            tries -= 1
        at = text.find(seed, after)


def _walk(text: str, at: int, letters: str, step: int) -> int | None:
    """The offset of the last of these letters, which follow `at` with only punctuation between them."""
    is_parted = False
    for letter in letters:
        if letter == " ":
            is_parted = True
            continue
        previous = at
        at += step
        while 0 <= at < len(text) and not text[at].isalnum() and abs(at - previous) <= _LONGEST_GAP:
            at += step
        if not 0 <= at < len(text) or text[at] != letter:
            return None
        # Between digits punctuation matters: 1.5 is not 15.
        if letter.isdigit() and text[previous].isdigit() and is_parted != (abs(at - previous) > 1):
            return None
        is_parted = False
    return at

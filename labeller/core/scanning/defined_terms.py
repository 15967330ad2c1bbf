"""The terms that a contract defines, and the places that use them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from labeller.core.document import FrozenText
from labeller.core.languages import every_language
from labeller.core.scanning.folding import Place
from labeller.core.scanning.sentences import sentence_around
from labeller.core.values.spelling import lazy, matches

_LONGEST_DEFINITION = 6000
_LONGEST_NAMED = 400
"""Of the words that a term in brackets names."""
_CAPITAL = "A-ZÀ-ÖØ-Þ"
_NAME = rf"[{_CAPITAL}][\w/&'-]{{1,30}}(?: (?:of |[a-z]{{2,3}} )?[{_CAPITAL}][\w/&'-]{{0,30}}){{0,5}}"

_quoted = lazy(rf'"(?<!\w")\s?((?:[0-9]+[ -])?[{_CAPITAL}][^"();:]{{0,70}}?)[,.:]?\s?"(?!\w)')
_opener = lazy(r'(?:\A|\n|[.;:]"?\s)\s{0,40}(?:(?:\(?\w{1,4}\)|[0-9][0-9.]{0,8})\s{1,9})?\Z')
_bracketed = lazy(r"\((?:[^()]|\([^()]{0,40}\)){0,300}\Z")
_paragraph_end = lazy(r'\.[")]?[ ]*\n(?!\s*(?:\(|[a-z0-9]))')
_capitalised = lazy(rf"(?<![\w/-])(?:[0-9]+[ -])?[{_CAPITAL}]\w{{0,40}}")
_word_before = lazy(rf"[\w,] [{_CAPITAL}]\w{{0,30}} \Z")
_word_after = lazy(rf" [{_CAPITAL}][a-z]")


class TermDefinition(NamedTuple):
    term: str
    name: Place
    """Where the term is named."""
    passage: Place
    meaning: Place
    """The part of the passage that says what the term stands for."""
    is_pointer: bool = False
    """It only says where the meaning is given."""


class Use(NamedTuple):
    start: int
    end: int
    term: str


class _Patterns(NamedTuple):
    defining: re.Pattern[str]
    naming: re.Pattern[str]
    citing: re.Pattern[str]
    unquoted: re.Pattern[str]


def phrases(words: Iterable[str]) -> str:
    """A pattern for any of the words, in any case and over line breaks."""
    ordered = sorted(words, key=len, reverse=True)
    return "(?i:" + "|".join(r"\s+".join(map(re.escape, word.split())) for word in ordered) + ")"


@cache
def _patterns() -> _Patterns:
    words = every_language()
    verb = rf"(?:(?P<pointer>{phrases(words.pointing_verbs)})|{phrases(words.defining_verbs)})\b"
    others = r'(?:,?\s+(?:\w+\s+){0,3}"[^"]{1,70}"){0,3}'
    return _Patterns(
        re.compile(
            rf'{others}(?:[^".;:()]{{0,90}}?\b{verb}|\s?(?P<weak>:|{phrases(words.linking_verbs)}\b))'
        ),
        re.compile(rf"\b{phrases(words.naming_words)}[,:]?\s+(?:\w+,?\s+){{0,3}}\Z"),
        re.compile(rf"\b{phrases(words.term_citations)}\s+(?:\w+\s+)?\Z"),
        re.compile(
            rf"(?m)^ {{0,40}}(?:(?:\(?\w{{1,4}}\)|[0-9][0-9.]{{0,8}})\s{{1,9}})?(?P<term>{_NAME})"
            rf'(?:"?\s{{1,3}}{verb}|(?P<label>:))'
        ),
    )


class _Naming(NamedTuple):
    name: Place
    start: int
    meaning: int | None
    """Where it starts. None if it stands before the term."""
    is_pointer: bool = False
    is_label: bool = False


def _namings(text: str) -> Iterator[_Naming]:
    patterns = _patterns()
    for found in matches(_quoted(), text):
        start, end = found.span()
        if patterns.citing.search(text, max(0, start - 40), start):
            continue
        verb = patterns.defining.match(text, end)
        if _bracketed().search(text, max(0, start - 300), start) and not (verb and verb.end() - end < 16):
            if text[end : end + 40].lstrip()[:1] in tuple("),;") or re.match(
                r'[^".]{0,30}[")]', text[end : end + 32]
            ):
                yield _Naming(found.span(1), start, None)
        elif verb or text[end - 2] == ":":
            yield _Naming(found.span(1), start, verb.end() if verb else end, bool(verb and verb["pointer"]))
        elif patterns.naming.search(text, max(0, start - 70), start):
            yield _Naming(found.span(1), start, None)
    for found in matches(patterns.unquoted, text):
        is_label = bool(found["label"])
        # A wrapped line may begin with any words, and "Attention:" defines nothing.
        if not is_label or " " in found["term"] or found[0].lstrip()[0] in "(0123456789":
            before = text[max(0, found.start() - 40) : found.start()].rstrip(" ")
            if not re.search(r"[a-z,]\n\Z", before) or is_label:
                yield _Naming(
                    found.span("term"), found.start("term"), found.end(), bool(found["pointer"]), is_label
                )


def definitions(frozen: FrozenText, text: str) -> list[TermDefinition]:
    """In the order of the text, which is given in its `even` form."""
    namings = sorted(_namings(text), key=lambda naming: naming.start)
    terms = [" ".join(text[slice(*naming.name)].split()) for naming in namings]
    counts, starts = Counter(terms), [clause.start for clause in frozen.clauses]
    opens = [
        naming.meaning is not None and bool(_opener().search(text, max(0, naming.start - 60), naming.start))
        for naming in namings
    ]
    next_entries, upcoming = [], len(text)
    for naming, is_entry in zip(reversed(namings), reversed(opens), strict=True):
        next_entries.append(upcoming)
        upcoming = naming.start if is_entry else upcoming
    found: list[TermDefinition] = []
    last_end = 0
    for naming, term, is_entry, following in zip(namings, terms, opens, reversed(next_entries), strict=True):
        if naming.is_label and counts[term] > 1:
            continue
        if is_entry:
            passage = naming.start, _entry_end(frozen, text, naming, following)
        else:
            passage = sentence_around(text, naming.name, starts, whole=True)
        if naming.meaning is None:
            # In `on 1 May (the "Start") and 2 June (the "End")`, 1 May is no part of End.
            is_synonym = ")" not in text[max(last_end, naming.start - 300) : naming.start]
            if found and is_synonym and 0 <= naming.start - last_end < 60:
                meaning = found[-1].meaning
            else:
                earliest = max(passage[0], naming.start - _LONGEST_NAMED)
                meaning = max(earliest, min(last_end, naming.start)), naming.start
        else:
            meaning = min(naming.meaning, passage[1]), passage[1]
        last_end = naming.name[1]
        found.append(TermDefinition(term, naming.name, passage, meaning, naming.is_pointer))
    return found


def _entry_end(frozen: FrozenText, text: str, naming: _Naming, following: int) -> int:
    """An entry in a list of definitions runs to the next. Any other ends with its paragraph."""
    clause = frozen.clause_at(naming.start)
    end = min(clause.end if clause else len(text), naming.start + _LONGEST_DEFINITION)
    if following <= end and not naming.is_label:
        end = following
    else:
        end = min(end, following)
        stop = _paragraph_end().search(text, naming.name[1], end)
        end = stop.end() if stop else end
    return max(naming.name[1], naming.start + len(text[naming.start : end].rstrip()))


def _forms(term: str) -> list[str]:
    """Its plural, its singular and its German cases."""
    forms = [term + ending for ending in ("s", "es", "n", "en", "e")] if len(term) > 3 else [term + "s"]
    if term.endswith("y"):
        forms.append(term[:-1] + "ies")
    if term.endswith("s") and len(term) > 4:
        forms.append(term[:-3] + "y" if term.endswith("ies") else term[:-1])
    return forms


def uses(text: str, terms: Iterable[str]) -> list[Use]:
    """In `even` text, the longest term at each place. "Act" is not used in "the Securities Act"."""
    terms = list(terms)
    spellings = {form: term for term in terms for form in _forms(term)}
    # A term that is defined in capitals is often used without them.
    spellings |= {term.title(): term for term in terms if term.isupper() and len(term) > 5}
    spellings |= {term: term for term in terms}
    lengths: dict[str, set[int]] = {}
    for spelling in spellings:
        if first := _capitalised().match(spelling):
            lengths.setdefault(first[0], set()).add(len(spelling))
    longest_first = {first: sorted(sizes, reverse=True) for first, sizes in lengths.items()}
    found: list[Use] = []
    for word in matches(_capitalised(), text):
        start = word.start()
        if word[0] in longest_first and not (found and start < found[-1].end):
            sizes = longest_first[word[0]]
            piece = text[start : start + sizes[0] + 24]
            flowed = " ".join(piece.split()) + " "
            for size in sizes:
                after = flowed[size : size + 1]
                if flowed[:size] in spellings and not (after.isalnum() or after == "-"):
                    found.append(
                        Use(start, start + _length_in(piece, flowed[:size]), spellings[flowed[:size]])
                    )
                    break
    starts, ends = {use.start for use in found}, {use.end for use in found}
    return [
        use
        for use in found
        if (use.start - 1 in ends or not _word_before().search(text, max(0, use.start - 36), use.start))
        and (use.end + 1 in starts or not _word_after().match(text, use.end))
    ]


def _length_in(piece: str, spelling: str) -> int:
    end = 0
    for word in spelling.split():
        end = piece.index(word, end) + len(word)
    return end

"""The companies, people and places that a text names."""

from collections.abc import Iterator

from labeller.core.languages import every_language, vocabulary
from labeller.core.scanning.folding import Place
from labeller.core.values.spelling import any_of, lazy, matches

_WORDS = vocabulary()
# A party keeps its own country's form in a contract of any language.
_FORM = rf"(?=[A-Z]|e\.V)(?:{'|'.join(every_language().company_forms)})"
_SHORTENED = "|".join(f"{each.title()}|{each.upper()}" for each in every_language().name_abbreviations)
_WORD = (
    rf"(?!N[Oo]\.\s)(?:(?:[A-Z]\.){{1,3}}|(?:{_SHORTENED})\."
    # A brand may start with a small letter, and end as a web address does.
    r"|[a-z]?[A-ZÀ-ÖØ-Þ]\w{0,30}(?:[-'/&]\w{1,30}){0,3}(?:\.(?i:com|net|org|io|ai))?\b)"
)
_SPACE = r"(?: {1,2}\n?|\n)"
_PARTICLE = any_of(every_language().name_particles)
_LINK = rf"(?:&|of|of{_SPACE}the|{_PARTICLE}|N[Oo]\.|[0-9]{{1,5}}|(?:for\sand\s)?on\sbehalf\sof(?:\sthe)?)"
_RUN = (
    rf"(?:[0-9]{{1,6}} )?{_WORD}(?:,\s{_WORD}(?=\s(?:and|&)\sCo))?"
    rf"(?:(?:,|\sand|\s&)?{_SPACE}{_FORM}|{_SPACE}(?:{_LINK}{_SPACE}){{0,2}}{_WORD}){{0,10}}"
)
_run = lazy(rf"(?<![\w'/.-]){_RUN}")
_following = lazy(rf"[\s:\"]{{1,4}}(?i:{any_of(_WORDS.name_links)}\s+){{0,6}}({_RUN})")
_next = lazy(rf"[\s\"]{{1,4}}({_RUN})")
_of = lazy(r"\s(?i:of)\s+(?:(?i:the)\s+)?(?=[A-Z])")
_form = lazy(rf"(?<=\s){_FORM}\Z")
_closing_form = lazy(rf"(?<=\s){_FORM}(?<=\.)(?=\s)")
"""Its point may also end the sentence, and the next word then has a capital too."""
_preamble = lazy(
    r"(?s).*\b(?:(?i:between|among|by|whereas|this|dear|attn|lease|agreement)|AND|WITH"
    rf"|{any_of(title.capitalize() for title in _WORDS.name_titles)})\s+"
    r"|(?<=\n)[A-Z]\.\s"
)
_introduced = lazy(rf"(?:\b{any_of(_WORDS.name_leads + _WORDS.name_titles)}|/s/)\s{{0,9}}\Z")
_labelled = lazy(r"\w\"?:\s{0,9}\Z")
_described = lazy(
    rf",?\s{{1,3}}(?:\(\s?(?:{any_of(_WORDS.short_name_leads)}[^()\"]{{0,30}})?\""
    r"|an?\s(?:individual|[^.;()]{0,40}?(?:company|corporation|partnership|trust|body|association))"
    rf"|{any_of(_WORDS.name_descriptions)}|as\s(?:landlord|tenant|lessor|lessee)\b)"
)
_other_name = lazy(rf"(?:{'|'.join(_WORDS.other_name_leads)})\s{{1,3}}\Z")
_mid_sentence = lazy(r"\b[a-z]+,? \Z")
_shouted_word = lazy(r"\s(?:WITHOUT|WITH|AND|OR|FOR|AS|IN|TO|THAT|APPLICABLE|EXCLUDING|SHALL|WILL)\b")
_FULL_LINE = 55


def names(text: str, lowered: str) -> Iterator[tuple[int, int, float]]:
    """Runs of capitalised words in `even` text, each with how surely it is a name, from 0 to 1."""
    for found in matches(_run(), text):
        start, end = found.span()
        if " " not in found[0] and "\n" not in found[0]:
            continue
        for line_start, line_end in _lines(text, start, end):
            preamble = _preamble().match(text, line_start, line_end)
            first = preamble.end() if preamble else line_start
            last, sureness = line_end, _sureness(text, lowered, first, line_end)
            if not sureness and (form := _closing_form().search(text, first, line_end)):
                last, sureness = form.end(), _sureness(text, lowered, first, form.end())
            if sureness and text[first : first + 1].isalnum():
                is_other = _other_name().search(lowered, max(0, first - 22), first)
                yield first, last, sureness / 2 if is_other else sureness


def _lines(text: str, start: int, end: int) -> Iterator[Place]:
    """A name runs over a line end in the middle of a sentence, but not over the end of a heading."""
    at = start
    while (at := text.find("\n", at + 1, end)) >= 0:
        is_short = "\n" in text[max(0, at - _FULL_LINE) : at] or at < _FULL_LINE
        if is_short and not _mid_sentence().search(text, max(0, start - 20), start):
            yield start, start + len(text[start:at].rstrip(" ,"))
            start = at + 1
    yield start, end


def _sureness(text: str, lowered: str, start: int, end: int) -> float:
    words = lowered[start:end].split()
    if len(words) < 2 or (words[0] in _WORDS.name_articles and len(words) == 2):
        return 0
    if lowered[max(0, start - 3) : start].split()[-1:] in (["a"], ["an"]):
        return 0  # "a Delaware Corporation" describes a party.
    if _form().search(text, max(start, end - 14), end):
        return 1
    before = max(0, start - 20)
    if _introduced().search(lowered, before, start):
        return 0.8
    if _described().match(lowered, end):
        return 0.6
    return 0.4 if _labelled().search(lowered, before, start) else 0


def names_after_terms(text: str, hits: list[list[Place]]) -> set[Place]:
    ends = (end for places in hits for _, end in places[:100])
    return {place for end in ends if (place := _name_after(text, end)) and place[1] - place[0] > 3}


def _name_after(text: str, offset: int) -> Place | None:
    """The capitalised words right after a search term, as "Ohio" in "laws of the State of Ohio"."""
    found = _following().match(text, offset)
    return _first_name(text, *found.span(1)) if found else None


def _first_name(text: str, start: int, end: int) -> Place:
    start, end = next(_lines(text, start, end))
    # In a sentence that is all capitals, only its small words show where the name ends.
    stop = _shouted_word().search(text, start, end)
    return start, stop.start() if stop else end


def name_at(text: str, offset: int) -> Place | None:
    """The capitalised words that come next, with nothing skipped but spaces and quotes."""
    found = _next().match(text, offset)
    return _first_name(text, *found.span(1)) if found else None


def capitalised(text: str, start: int, end: int) -> Iterator[Place]:
    """Every run of capitalised words, and what follows its "of", as "Ohio" in "State of Ohio"."""
    for found in _run().finditer(text, start, end):
        yield from _lines(text, *found.span())
        for link in _of().finditer(text, *found.span()):
            yield _first_name(text, link.end(), found.end())

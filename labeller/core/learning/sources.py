"""Where candidates come from, before they are ranked. A new source is added here."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from labeller.core.document import FrozenText
from labeller.core.field_types import type_of
from labeller.core.field_types.base import ScoredCandidate, candidate_field
from labeller.core.scanning.folding import Place, is_whole
from labeller.core.scanning.names import capitalised, name_at
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value

LONGEST_PHRASE = 120
_MOST_REPEATS = 20
_UNTYPED = 0.03
"""What a phrase has in its favour before anything is learned: less than a value with no term in reach."""


def typed_candidates(frozen: FrozenText, scans: Scans, field: Field) -> Iterator[ScoredCandidate]:
    """What the field's type finds, scored by the search terms."""
    return type_of(field).candidates(scans, field, [clause.start for clause in frozen.clauses])


def takes_any_words(field: Field) -> bool:
    return type_of(candidate_field(field)).holds_words and not candidate_field(field).address


def takes_sentences(field: Field) -> bool:
    """A name or an address is never one, however long those before were."""
    return takes_any_words(field) and type_of(candidate_field(field)).is_free_text


def words_at(scans: Scans, field: Field, start: int, end: int) -> Value:
    words = scans.text[start:end]
    return words if type_of(field).is_verbatim else " ".join(words.split())


def phrases(
    scans: Scans, field: Field, likely: Iterable[Place], leads: Iterable[str], seen: Iterable[str] = ()
) -> Iterator[ScoredCandidate]:
    """Names in likely sentences, what follows words that led to a value before, and values seen before."""
    if not takes_any_words(field):
        return
    places = [place for sentence in likely for place in islice(capitalised(scans.even, *sentence), 30)]
    for lead in sorted(leads):
        if len(lead) > 3:
            places += filter(None, (name_at(scans.even, end) for _, end in _repeats(scans, lead)))
    for value in seen:
        places += _repeats(scans, value)
    if type_of(field).is_verbatim:
        dates = (date[:2] for date in scans.mentions.dates())
        places += [*islice(dates, 30), *(name[:2] for name in scans.names[:30])]
    for start, end in dict.fromkeys(places):
        yield _UNTYPED, start, end, words_at(scans, field, start, end)


def _repeats(scans: Scans, words: str) -> Iterator[Place]:
    found = re.finditer(r"\s+".join(map(re.escape, words.split())), scans.plain) if words.strip() else ()
    return islice((each.span() for each in found if is_whole(scans.plain, *each.span())), _MOST_REPEATS)

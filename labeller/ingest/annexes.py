"""Find where annexes start, as opposed to where they are listed or mentioned."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import islice

from labeller.core.values.spelling import any_of
from labeller.ingest import limits
from labeller.ingest.clause_numbers import ClauseNumber, place_at
from labeller.ingest.clause_sequence import best_sequence
from labeller.ingest.headings import heading_in, is_title
from labeller.ingest.outline_words import WORDS, as_heading

_ANNEX = re.compile(
    rf"(?P<kind>{as_heading(WORDS.annex_words)})(?![A-Za-z])"
    r"(?:\s{0,4}(?:(?:No|NO|Nr)\. ?|[Nn]\.?[º°] ?)?[\"“]?"
    r"(?P<label>(?:\d{1,2}|[IVX]{1,5}|[A-Z])(?:[.-]\d{1,2})?[a-z]?)(?![\w'’])[\"”]?)?"
)
_PAGE = any_of(word for word in WORDS.page_words if "." not in word)
_LINKS = tuple(f"{word} " for word in WORDS.annex_links)
_RUNNING = re.compile(rf"(?i:(?:{_PAGE}|cont(?:inued|['’]d))(?![^\W\d]))|\d+\Z")
_SIGNATURE = re.compile("^" + any_of(word.capitalize() for word in WORDS.signatures), re.MULTILINE)
_LISTED = 160
"""Entries in a list of annexes are no further apart than this."""


@dataclass(slots=True, eq=False)
class Annex:
    start: int
    end: int
    kind: str
    label: str | None
    heading: str | None


def find_annexes(text: str, numbers: list[ClauseNumber]) -> list[Annex]:
    matches = islice(_ANNEX.finditer(text), limits.CLAUSE_NUMBERS)
    found = [annex for match in matches if (annex := _heading(text, match))]
    if not found:
        return []
    clauses = best_sequence(numbers, 0, len(text))
    clause_starts = [clause_number.start for clause_number in clauses]
    plain = [
        clause_number.start
        for clause_number in numbers
        if clause_number.place >= 2 and not clause_number.bare
    ]
    last = {(annex.kind, annex.label): annex for annex in found}
    annexes: list[Annex] = []
    for annex in _unlisted(found, last, len(text)):
        numbered = bisect_left(plain, annex.start)
        # Ahead of every clause, it is an entry in the contents, or the banner of a filed exhibit.
        early = annex.start < max(400, len(text) // 10) or last[annex.kind, annex.label] is not annex
        if early and not numbered and not annexes:
            continue
        index = bisect_left(clause_starts, annex.start)
        if 0 < index < len(clauses) and bisect_left(plain, clause_starts[index]) == numbered:
            continue  # The numbering carries straight on past it.
        if not annexes or (annexes[-1].kind, annexes[-1].label) != (annex.kind, annex.label):
            annexes.append(annex)
    return annexes[_on_cover_page(text, annexes, clauses, plain) :]


def _on_cover_page(text: str, annexes: list[Annex], clauses: list[ClauseNumber], plain: list[int]) -> int:
    """How many are parts of an unnumbered cover page, which is signed before the terms begin."""
    count = bisect_left(annexes, clauses[0].start, key=lambda annex: annex.start) if clauses else 0
    if not count or bisect_left(plain, annexes[0].start) > 1:
        return 0
    most = clauses[-1].start - clauses[0].start > len(text) / 2
    return count if most and _SIGNATURE.search(text, annexes[count - 1].end, clauses[0].start) else 0


def _heading(text: str, match: re.Match[str]) -> Annex | None:
    start, end = match.span()
    if start and not text[start - 1].isspace():
        return None
    kind, label = match["kind"], match["label"]
    if kind.lower() == "exhibit" and label and re.fullmatch(r"\d+\.\d+\w?|10|99", label):
        return None  # The SEC's number for the whole filing.
    place = place_at(text, start)
    after = text[end : end + 200]
    line = after.partition("\n")[0].strip()
    title = line.lstrip(":–—-. \xa0\t")
    if kind.isupper() and label and place >= 1.5 and not title[:1].islower() and line[:1] not in ",.;)":
        line = line if len(line) < 100 else ""
    elif place < (1 if kind.isupper() else 2) or (line and not title):
        return None
    elif title:
        introduced = line[0] in ":–—-(（" or title.startswith(_LINKS)
        if (
            len(title) > 120
            or title.endswith((".", ",", ";"))
            or not (introduced or (label and is_title(title)))
        ):
            return None
    else:
        following = after.lstrip()
        if following[:1] in tuple(",.;)”") or (following[:1].islower() and place < 3 and not kind.isupper()):
            return None
        if not label and not (kind.isupper() or kind.lower() in WORDS.lone_annex_words):
            return None
    if line and _RUNNING.match(title):
        return None
    return Annex(start, end, kind.lower(), label, heading_in(after))


def _unlisted(found: list[Annex], last: dict[tuple[str, str | None], Annex], length: int) -> list[Annex]:
    """Leaves out runs of headings that come again later, or that come early in a long contract."""
    runs: list[dict[tuple[str, str | None], Annex]] = []
    end = -_LISTED
    for annex in found:
        key = (annex.kind, annex.label)
        if annex.start - end >= _LISTED or key in runs[-1]:
            runs.append({})
        runs[-1][key] = annex
        end = annex.end
    kept: list[Annex] = []
    for run in runs:
        members = list(run.values())
        echoed = sum(last[key] is not annex for key, annex in run.items())
        early = members[-1].start < length / 3 and length > 3000
        if len(members) == 1 or not (early or 2 * echoed >= len(members)):
            kept.extend(members)
    return kept

"""What many differences between gold and predictions have in common."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from msgspec import Struct

from labeller.core.plain_text import counted, one_line
from labeller.core.schema import Value

LEAST = 3
"""Fewer than this many alike are taken for chance."""
RATIO_SLACK = 0.01
"""Monthly rents are rounded to the cent, so twelve of them are not exactly the annual figure."""
CONCENTRATION = 1.5
"""A field or tag is named only where its share of the failures is this many times its share of the cells."""
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")

PatternKind = Literal["ratio", "day_month", "confusion", "silent", "missed", "field", "tag"]


class Difference(NamedTuple):
    doc: str
    field: str
    gold: Value
    predicted: Value


class Pattern(Struct, frozen=True):
    kind: PatternKind
    field: str | None
    words: str
    """One sentence. It quotes choices, tags and ids, so it is users' text."""
    cells: tuple[tuple[str, str], ...]
    """Each is a document and a field."""
    gist: str = ""
    """Within one field: what is alike, without the counts."""
    mark: float | frozenset[str] | None = None
    """The ratio, or the two choices."""
    loose: bool = False
    """The ratios are only nearly the same."""

    def has_mark(self, mark: float | frozenset[str] | None) -> bool:
        if isinstance(mark, float) and isinstance(self.mark, float):
            return abs(mark / self.mark - 1) <= 2 * RATIO_SLACK
        return mark == self.mark


def find_patterns(
    differences: Iterable[tuple[str, str, Value, Value]],
    compared: Collection[tuple[str, str]] = (),
    tags: Mapping[str, Collection[str]] | None = None,
    choices: Collection[str] = (),
) -> list[Pattern]:
    """Largest first.

    `compared` is every document and field that was compared, right or wrong: without it, nothing can be said
    to stand out. `tags` are by document. `choices` names the fields whose strings come from a closed set.
    """
    found = [Difference(*each) for each in differences]
    by_field: dict[str, list[Difference]] = defaultdict(list)
    for difference in found:
        by_field[difference.field].append(difference)
    patterns: list[Pattern] = []
    for field, own in by_field.items():
        patterns += field_patterns(field, own, choices)
    if compared:
        patterns += _silent_documents(found, compared)
        patterns += _mostly_missed(found)
        patterns += _carrying("field", found, compared, lambda cell: (cell[1],))
        patterns += _carrying("tag", found, compared, lambda cell: (tags or {}).get(cell[0], ()))
    return sorted(patterns, key=lambda pattern: (-len(pattern.cells), pattern.words))


def field_patterns(field: str, own: Sequence[Difference], choices: Collection[str] = ()) -> list[Pattern]:
    return [*_ratios(field, own), *_swapped_dates(field, own), *_confusions(field, own, choices)]


def day_month_swapped(value: Value) -> str | None:
    """The other date that the same digits could mean, if there is one."""
    date = _DATE.fullmatch(value) if isinstance(value, str) else None
    return f"{date[1]}-{date[3]}-{date[2]}" if date and date[2] != date[3] <= "12" else None


def _cells(differences: Iterable[Difference]) -> tuple[tuple[str, str], ...]:
    return tuple((each.doc, each.field) for each in differences)


def _ratios(field: str, own: Sequence[Difference]) -> Iterator[Pattern]:
    numbers = [
        d for d in own if {type(d.gold), type(d.predicted)} <= {int, Decimal} and d.gold and d.predicted
    ]
    for sign in (1, -1):
        ratios = [(sign * float(Decimal(d.predicted) / d.gold), d) for d in numbers]
        ratios = sorted((pair for pair in ratios if 1e-12 < pair[0] < 1e12), key=lambda pair: pair[0])
        for group in _clusters([ratio for ratio, _ in ratios]):
            ratio = sign * ratios[group[len(group) // 2]][0]
            # Near misses gather around 1, and among many scattered errors some always lie close together.
            if abs(ratio - 1) > 5 * RATIO_SLACK and len(group) * 10 >= len(numbers):
                size = f"{ratio:,.4g} times" if abs(ratio) > 0.6 else f"1/{1 / ratio:,.4g} of"
                size = f"{ratio:,.0f} times" if abs(ratio) >= 1000 else size
                loose = ratios[group[-1]][0] > ratios[group[0]][0] * (1 + RATIO_SLACK / 10)
                size = f"about {size}" if loose else size
                gist = f"the prediction is {size} the gold"
                words = f"{field}: {gist} in {_share(len(group), own)}."
                yield Pattern(
                    "ratio", field, words, _cells(ratios[index][1] for index in group), gist, ratio, loose
                )


def _clusters(ascending: list[float]) -> Iterator[range]:
    start = 0
    while start < len(ascending):
        end = start + 1
        while end < len(ascending) and ascending[end] <= ascending[start] * (1 + 2 * RATIO_SLACK):
            end += 1
        enough = end - start >= LEAST
        if enough:
            yield range(start, end)
        start = end if enough else start + 1


def _swapped_dates(field: str, own: Sequence[Difference]) -> Iterator[Pattern]:
    def swapped(each: Difference) -> bool:
        return each.predicted is not None and each.predicted == day_month_swapped(each.gold)

    # Chance all but never swaps a date, so two are enough.
    if len(alike := list(filter(swapped, own))) >= 2:
        words = f"{field}: day and month are swapped in {_share(len(alike), own)}."
        yield Pattern("day_month", field, words, _cells(alike), "day and month are swapped")


def _confusions(field: str, own: Sequence[Difference], choices: Collection[str]) -> Iterator[Pattern]:
    def choice(value: Value) -> str | None:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return value if isinstance(value, str) and field in choices else None

    pairs: dict[frozenset[str], list[Difference]] = defaultdict(list)
    for each in own:
        if (gold := choice(each.gold)) and (predicted := choice(each.predicted)) and gold != predicted:
            pairs[frozenset((gold, predicted))].append(each)
    for pair, alike in pairs.items():
        [(gold, times)] = Counter(choice(each.gold) or "" for each in alike).most_common(1)
        [predicted] = pair - {gold}
        if len(alike) >= LEAST and len(alike) * 10 >= len(own):
            one, other, share = one_line(gold, 60), one_line(predicted, 60), _share(len(alike), own)
            words = (
                f"{field}: the gold is {one} and the prediction is {other} in {share}."
                if times == len(alike)
                else f"{field}: {one} and {other} are confused in {share}; the gold is {one} in {times:,}."
            )
            yield Pattern("confusion", field, words, _cells(alike), f"{one} and {other} are confused", pair)


def _silent_documents(found: Sequence[Difference], compared: Collection[tuple[str, str]]) -> list[Pattern]:
    """Documents in which most cells were missed and nothing else went wrong: the system may not have run."""
    sizes = Counter(doc for doc, _ in compared)
    missed = Counter(each.doc for each in found if each.predicted is None)
    answered = {each.doc for each in found if each.predicted is not None}
    docs = {doc for doc, n in missed.items() if n >= LEAST and n * 3 > sizes[doc] * 2} - answered
    alike = [each for each in found if each.doc in docs]
    if not docs or len(alike) * 10 < len(found):
        return []
    words = (
        f"In {counted(len(docs), 'document')} the run has no value for over two thirds of the cells, "
        f"which makes {len(alike):,} of the {len(found):,} failures."
    )
    return [Pattern("silent", None, words, _cells(alike))]


def _mostly_missed(found: Sequence[Difference]) -> list[Pattern]:
    alike = [each for each in found if each.predicted is None]
    if len(alike) < LEAST or len(alike) * 2 <= len(found):
        return []
    words = f"The run has no value where the gold has one in {len(alike):,} of the {len(found):,} failures."
    return [Pattern("missed", None, words, _cells(alike))]


def _carrying(
    kind: Literal["field", "tag"],
    found: Sequence[Difference],
    compared: Collection[tuple[str, str]],
    groups_of: Callable[[tuple[str, str]], Iterable[str]],
) -> Iterator[Pattern]:
    sizes = Counter(group for cell in compared for group in groups_of(cell))
    failing: dict[str, list[Difference]] = defaultdict(list)
    for each in found:
        for group in groups_of((each.doc, each.field)):
            failing[group].append(each)
    for group, alike in failing.items():
        share, expected = len(alike) / len(found), sizes[group] / len(compared)
        if len(alike) >= LEAST and share > 0.5 and share >= CONCENTRATION * expected:
            words = (
                f"The {kind} {one_line(group, 80)} carries {len(alike):,} of the {len(found):,} failures "
                f"({share:.0%}) on {expected:.0%} of the cells."
            )
            yield Pattern(kind, group if kind == "field" else None, words, _cells(alike))


def _share(count: int, own: Sequence[Difference]) -> str:
    return f"{count:,} of the field's {len(own):,} failures"

"""From a gold label to its examples."""

from collections.abc import Sequence

from labeller.core.document import Span
from labeller.core.field_types import show_value, type_of
from labeller.core.field_types.base import Part, ranked_places
from labeller.core.finding import Finder
from labeller.core.learning.examples import Example, Examples, Item, Occurrence
from labeller.core.learning.sources import LONGEST_PHRASE, phrases, takes_sentences, typed_candidates
from labeller.core.parts import within
from labeller.core.scanning.folding import Place
from labeller.core.schema import Field, Value

_MOST_ITEMS = 8
_MOST_OCCURRENCES = 8
_MOST_PASSED_OVER = 20
_MOST_FEATURES = 400


def examples_of(finder: Finder, field: Field, value: Value, evidence: Sequence[Span]) -> Examples:
    if value is None or not finder.sentences.places:
        return {}
    own = [span for span in evidence if finder.frozen.text[span.start : span.end] == span.quote]
    if evidence and not own:
        return {}  # The value rests on an amendment, and its places in this text were not meant.
    columns: dict[str, list[Part]] = {}
    for part in type_of(field).parts(field, value):
        if part.value is not None:
            column = ".".join(step for step in part.path.split(".") if not step.isdecimal())
            columns.setdefault(column, []).append(part)
    examples = {
        column: _example(finder, parts[0].field if column else field, parts, own)
        for column, parts in columns.items()
    }
    if "" not in examples:
        # Rows and checklists have no candidates of their own, but their parts show where to look.
        firsts = [item for example in examples.values() for item in example.items[:1]]
        examples[""] = Example(firsts[:_MOST_ITEMS], [])
    return {column: example for column, example in examples.items() if example.items}


def _example(finder: Finder, field: Field, parts: list[Part], evidence: Sequence[Span]) -> Example:
    items: list[Item] = []
    gold: list[Place] = []
    sentences = finder.sentences
    for part in parts[:_MOST_ITEMS]:
        spans = [(s.start, s.end) for s in evidence if within(part.path, s.part or "") is not None]
        shown = show_value(part.field, part.value)[:LONGEST_PHRASE]
        stated = ranked_places(finder.scans, part.field, part.value)
        if spans and type_of(field).is_verbatim:
            places = spans
        else:
            places = [p for p in stated if not spans or any(a < p[1] and p[0] < b for a, b in spans)]
        gold += [*places, *stated[:100]]
        if places and not type_of(field).is_categorical and _is_phrase(finder, part.field, *places[0]):
            found = [
                _occurrence(finder, sentences.index(start), (start, end)) for start, end in _spread(places)
            ]
            items.append(Item(shown, found))
        elif spans:
            covered = dict.fromkeys(index for span in spans for index in sentences.covered(*span))
            items += [Item(shown, [_occurrence(finder, index)]) for index in list(covered)[:3]]
        elif places:
            items.append(
                Item(shown, [_occurrence(finder, sentences.covered(*p)[0]) for p in _spread(places)])
            )
    has_phrases = any(item.occurrences[0].surroundings for item in items)
    return Example(items, _passed_over(finder, field, items, gold) if has_phrases else [])


def _is_phrase(finder: Finder, field: Field, start: int, end: int) -> bool:
    if not takes_sentences(field):
        return True
    first, last = finder.sentences.places[finder.sentences.index(start)]
    words = len(finder.frozen.text[start:end].split())
    return end - start < LONGEST_PHRASE and words <= 10 and (words < 6 or 2 * (end - start) < last - first)


def _spread(places: list[Place]) -> list[Place]:
    """The likeliest, and the last, since a name that is often repeated may be meant at the end."""
    if len(places) <= _MOST_OCCURRENCES:
        return places
    return [*places[: _MOST_OCCURRENCES - 3], *places[-3:]]


def _occurrence(finder: Finder, index: int, phrase: Place | None = None) -> Occurrence:
    sentences = finder.sentences
    features = sorted(sentences.features[index], key=lambda each: (sentences.frequency[each], each))
    shares = {f: (sentences.frequency[f] - 1) / len(sentences.places) for f in features[:_MOST_FEATURES]}
    if phrase is None:
        return Occurrence(shares, [], "")
    return Occurrence(shares, sentences.surroundings(*phrase), sentences.lead(phrase[0]))


def _passed_over(finder: Finder, field: Field, items: list[Item], gold: list[Place]) -> list[list[str]]:
    sentences = finder.sentences
    typed = sorted(typed_candidates(finder.frozen, finder.scans, field), key=lambda each: -each[0])
    beside = [sentences.places[index] for index in dict.fromkeys(sentences.index(a) for a, _ in gold[:8])]
    leads = {occurrence.lead for item in items for occurrence in item.occurrences}
    others = [*phrases(finder.scans, field, beside, leads)][:100] + typed[:200]
    places = dict.fromkeys(
        (start, end)
        for _, start, end, _ in others
        if end - start < LONGEST_PHRASE and not any(a < end and start < b for a, b in gold)
    )
    step = max(1, len(places) // _MOST_PASSED_OVER)
    kept = list(places)
    kept = [*kept[: _MOST_PASSED_OVER // 2], *kept[_MOST_PASSED_OVER // 2 :: step]][:_MOST_PASSED_OVER]
    return [sentences.surroundings(*place) for place in kept]

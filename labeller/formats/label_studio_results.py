"""The entries in the results of one Label Studio annotation or prediction."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from labeller.core.entries import DocumentEntries, Entry
from labeller.core.exact_json import dumps
from labeller.core.field_types import type_of
from labeller.formats import keys
from labeller.formats.cells import confidence_of
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.label_studio_texts import TaskText
from labeller.formats.marked_values import MarkedValue, entry_from

LABELS = ("labels", "hypertextlabels", "paragraphlabels")
VALUES = ("choices", "number", "datetime", "rating", "taxonomy", "text")
_VALUE_WORDS = frozenset(
    (
        "value",
        "normalized",
        "normalised",
        "normalization",
        "canonical",
        "corrected",
        "transcription",
        "answer",
    )
)
_NO_WORDS = (
    "the export gives offsets without their words; add the document as the same plain text file and import "
    'again, or export with saveTextResult="yes"'
)


@dataclass
class _Region:
    """A stretch of the text with its labels and its own controls. Other controls share one with no place."""

    place: dict[str, Any] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)
    controls: dict[str, list[Any]] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def gives_value(control: str) -> bool:
    """Whether its name says that a region's control holds the value, and not a remark or a currency."""
    return not _VALUE_WORDS.isdisjoint(keys.words(control))


def entries_in(
    holder: dict[str, Any], text: TaskText, document: DocumentEntries, collector: EntryCollector, place: str
) -> Iterator[tuple[str, Entry]]:
    """A field without a result may never have been looked at, so it gets no entry."""
    keys.refuse_misspelt(holder, ("result",), place)
    regions = _regions(holder, collector)
    if not all(isinstance(region.place.get("text"), str) for region in regions if region.place):
        text.learn_unit(region.place for region in regions)
    spans: dict[str, list[MarkedValue]] = {}
    controls: dict[str, list[MarkedValue]] = {}
    wordless: dict[str, str] = {}
    for region in regions:
        quotes = text.quotes(region.place) if region.place else ()
        if quotes is None:
            collector.warnings.add("regions without words give no evidence in", document.id)
        for name in region.labels:
            values = _own_values(region, name, collector) or [quote.text for quote in quotes or ()]
            if values:
                spans.setdefault(name, []).extend((value, quotes or ()) for value in values)
            elif quotes is None:
                wordless[name] = f"offsets {region.place.get('start')}-{region.place.get('end')}"
        for name, values in region.controls.items():
            if _is_own_field(region, name, collector):
                controls.setdefault(name, []).extend((value, quotes or ()) for value in values)
            elif not gives_value(name) and not any(_key(each, name, collector) for each in region.labels):
                collector.warnings.add("these controls of a region are no field, and were left out", name)
    scores = {name: score for region in regions for name, score in region.scores.items()}
    if not collector.field("rules") and (rules := controls.pop("rules", None)):
        collector.carry(document, "rules", [rule for rule, _ in rules])
    for name, marked in (spans | controls).items():
        if keys.fold(name) in keys.ASIDES and not collector.field(name):
            collector.carry(document, name, "\n".join(str(value) for value, _ in marked))
        elif name in controls or name not in wordless:
            entry = entry_from(marked, name, document, collector, place)
            if name in controls and name in spans:
                entry.quotes = tuple(quote for _, quotes in spans[name] for quote in quotes)
            entry.confidence = None if scores[name] is None else confidence_of(str(scores[name]))
            yield name, entry
    for name, where in wordless.items():
        if name not in controls:
            yield name, Entry(where, "failed", place=place, problem=_NO_WORDS)


def _regions(holder: dict[str, Any], collector: EntryCollector) -> list[_Region]:
    """The results of one region share its id, which JSON-MIN drops, and its offsets."""
    regions: dict[str, _Region] = {}
    for result in objects(holder.get("result")):
        value = result.get("value")
        if not isinstance(value, dict):
            continue
        ends = {key: value[key] for key in ("start", "end", "startOffset", "endOffset") if key in value}
        is_marked = "start" in ends
        region = regions.setdefault(dumps([ends, result.get("id") if is_marked else None]), _Region(ends))
        if is_marked and isinstance(value.get("text"), str):
            region.place["text"] = value["text"]
            value = {key: each for key, each in value.items() if key != "text"}
        control = collector.name(str(result.get("from_name")))
        labels = next((value[key] for key in LABELS if isinstance(value.get(key), list)), None)
        kind = next((kind for kind in VALUES if kind in value), None)
        items = _items(value[kind], control, collector) if kind else []
        if is_marked and kind == "taxonomy" and not collector.field(control):
            # A taxonomy can mark regions as labels do.
            labels = items if all(collector.field(str(item)) for item in items) else None
        if labels is not None:
            names = [collector.name(str(label)) for label in labels if is_marked]
            region.labels += names
        elif kind:
            names = [control] if items else []
            for name in names:
                region.controls.setdefault(name, []).extend(items)
        else:
            names = []
            collector.warnings.add("results of these kinds were left out", str(result.get("type")))
        region.scores |= dict.fromkeys(names, result.get("score", holder.get("score")))
    return list(regions.values())


def _items(value: Any, control: str, collector: EntryCollector) -> list[Any]:
    """A taxonomy gives paths, and a path that another one continues says nothing more."""
    items = [item for item in (value if isinstance(value, list) else [value]) if item not in (None, [])]
    above = {dumps(item[:n]) for item in items if isinstance(item, list) for n in range(1, len(item))}
    return [
        _choice(item, control, collector) if isinstance(item, list) else item
        for item in items
        if dumps(item) not in above
    ]


def _choice(path: list[Any], control: str, collector: EntryCollector) -> Any:
    """The choice that spells out the whole path, or else its last step."""
    declared = collector.field(control)
    choices = (*declared.choices, *(declared.of.choices if declared.of else ())) if declared else ()
    whole = keys.fold(" ".join(map(str, path)))
    spelt = [choice for choice in choices if len(path) > 1 and keys.fold(choice) == whole]
    return spelt[0] if len(spelt) == 1 else path[-1]


def _is_own_field(region: _Region, control: str, collector: EntryCollector) -> bool:
    if not region.labels:
        return True
    if any(_key(label, control, collector) for label in region.labels):
        return False
    return bool(collector.field(control)) or (collector.schema is None and not gives_value(control))


def _key(label: str, control: str, collector: EntryCollector) -> str | None:
    """The key of the label's object, or of its list's rows, that a control is named for."""
    declared = collector.field(label)
    if declared and type_of(declared).has_items:
        declared = type_of(declared).item(declared)
    return keys.find(declared.keys, [keys.fold(control)]) if declared else None


def _own_values(region: _Region, label: str, collector: EntryCollector) -> list[Any]:
    """What a region's controls give in place of its words."""
    parts = {
        key: values[0] if len(values) == 1 else values
        for control, values in region.controls.items()
        if (key := _key(label, control, collector))
    }
    declared = collector.field(label)
    if parts or (declared and type_of(declared).is_verbatim):
        return [parts] if parts else []
    return [
        value
        for control, values in region.controls.items()
        if gives_value(control) and not collector.field(control)
        for value in values
    ]

"""Label Studio: tasks with predictions, and exports with annotations."""

from collections.abc import Iterable
from typing import Any

from labeller.core.entries import DocumentEntries, Entry, Quote
from labeller.core.errors import LabellerError
from labeller.formats import keys
from labeller.formats.cells import confidence_of, offset, quotes_of
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.format import Format
from labeller.formats.json_records import JsonRecord
from labeller.formats.marked_values import MarkedValue, entry_from

_VALUES = ("choices", "number", "datetime", "rating", "taxonomy", "text")


def _fits(record: JsonRecord) -> bool:
    data = record.data.get("data")
    if not isinstance(data, dict):
        return False
    listed = any(isinstance(record.data.get(key), list) for key in ("annotations", "predictions"))
    return listed or keys.find(data, keys.TEXTS) is not None


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _document(record: JsonRecord, collector: EntryCollector) -> DocumentEntries:
    data = record.data.get("data")
    if not isinstance(data, dict):
        raise LabellerError(f'{record.place}: the task has no "data"; export it from Label Studio as JSON')
    identifier = keys.find(data, keys.ANY_IDS)
    document = collector.document(data[identifier] if identifier else record.data.get("id"), record.place)
    for key, value in data.items():
        if key != identifier:
            collector.carry(document, key, value)
    return document


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    annotated = []
    predicted = False
    for record in records:
        task, place = record.data, record.place
        keys.refuse_misspelt(task, ("annotations", "predictions"), place)
        document = _document(record, collector)
        done = [item for item in _objects(task.get("annotations")) if not item.get("was_cancelled")]
        done = [item for item in done if item.get("ground_truth")] or done
        annotated += [(item, document, f"{place}, annotation {n}") for n, item in enumerate(done, 1)]
        runs = _objects(task.get("predictions")) or _objects([item.get("prediction") for item in done])
        if collector.role == "predictions" and runs:
            predicted = True
            _put(runs[-1], document, collector, place)
            if len({str(run.get("model_version")) for run in runs}) > 1:
                collector.warnings.add(
                    "of several models' predictions only the last was read in", document.id
                )
    if predicted:
        return
    if annotated and collector.role == "predictions":
        collector.warnings.add("the tasks hold no predictions, so their annotations were read")
    for annotation, document, place in annotated:
        _put(annotation, document, collector, place)


def _put(holder: dict[str, Any], document: DocumentEntries, collector: EntryCollector, place: str) -> None:
    """A field without a result may never have been looked at, so it gets no entry."""
    keys.refuse_misspelt(holder, ("result",), place)
    spans: dict[str, list[MarkedValue]] = {}
    controls: dict[str, list[MarkedValue]] = {}
    scores: dict[str, Any] = {}
    for result in _objects(holder.get("result")):
        value = result.get("value")
        if not isinstance(value, dict):
            continue
        quotes = _quotes(value, document.text)
        if isinstance(labels := value.get("labels", value.get("hypertextlabels")), list):
            names = [collector.name(str(label)) for label in labels if quotes]
            for name in names:
                spans.setdefault(name, []).append((quotes[0].text, quotes))
        elif kind := next((kind for kind in _VALUES if kind in value), None):
            names = [collector.name(str(result.get("from_name")))]
            for item in value[kind] if isinstance(value[kind], list) else [value[kind]]:
                if item is not None:
                    controls.setdefault(names[0], []).append((item, quotes))
        else:
            names = []
            collector.warnings.add("results of these kinds were left out", str(result.get("type")))
        scores |= dict.fromkeys(names, result.get("score", holder.get("score")))
    rules = None if collector.field("rules") else controls.pop("rules", None)
    for name, mentions in (spans | controls).items():
        if keys.fold(name) in keys.ASIDES and not collector.field(name):
            collector.carry(document, name, "\n".join(str(value) for value, _ in mentions))
            continue
        entry = entry_from(mentions, name, document, collector, place)
        if name in controls and name in spans:
            entry.quotes = tuple(quote for _, quotes in spans[name] for quote in quotes)
        collector.put(document, name, _scored(entry, scores[name]))
    if rules:
        collector.carry(document, "rules", [rule for rule, _ in rules])


def _scored(entry: Entry, score: Any) -> Entry:
    entry.confidence = None if score is None else confidence_of(str(score))
    return entry


def _quotes(value: dict[str, Any], text: str | None) -> tuple[Quote, ...]:
    """An export rewrites the whitespace of a span's words, so the slice is taken where it says the same."""
    start, end, words = offset(value.get("start")), offset(value.get("end")), value.get("text")
    if start is not None and end is not None and text:
        cut = text[start:end]
        if not isinstance(words, str) or _letters(words) == _letters(cut):
            return quotes_of(cut, start, end)
    return (
        quotes_of(words.replace("\\n", "\n"), start, end)
        if isinstance(words, str) and "start" in value
        else ()
    )


def _letters(words: str) -> str:
    return "".join(words.replace("\\n", " ").split())


FORMAT = Format("label-studio", _fits, _read)

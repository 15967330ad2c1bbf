"""Label Studio: tasks with predictions, and exports with annotations."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from labeller.core.entries import DocumentEntries, Entry
from labeller.core.errors import LabellerError
from labeller.core.exact_json import dumps
from labeller.formats import keys, label_studio_min
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.format import Format
from labeller.formats.json_records import JsonRecord
from labeller.formats.label_studio_results import entries_in, objects
from labeller.formats.label_studio_texts import PARAGRAPH_GAP, TaskText, file_at, file_name, paragraphs_of

_UNNAMED_TEXT = "$undefined$"
"""The key of an uploaded file's text, in a project that did not yet have a labelling configuration."""
_SOURCES = keys.TEXTS + keys.spellings("url text_url html")
_AFTER_REJECTION = ("updated", "accepted", "fixed_and_accepted", "deleted_review")
_REJECTED = "a reviewer rejected its annotation in Label Studio"


class _Annotation(NamedTuple):
    holder: dict[str, Any]
    text: TaskText
    document: DocumentEntries
    place: str


def _fits(record: JsonRecord) -> bool:
    if label_studio_min.is_row(record.data):
        return True
    data = record.data.get("data")
    if not isinstance(data, dict):
        return False
    listed = any(isinstance(record.data.get(key), list) for key in ("annotations", "predictions"))
    return listed or keys.find(data, keys.TEXTS) is not None


def _document(
    task: dict[str, Any], collector: EntryCollector, place: str, paths: dict[str, str]
) -> tuple[DocumentEntries, TaskText]:
    """`paths` holds the file that each document was named for. A URL is never fetched."""
    data = task.get("data")
    if not isinstance(data, dict):
        raise LabellerError(f'{place}: the task has no "data"; export it from Label Studio as JSON')
    if _UNNAMED_TEXT in data and not keys.find(data, keys.TEXTS):
        data = {"text" if key == _UNNAMED_TEXT else key: value for key, value in data.items()}
    identifier, source = keys.find(data, keys.ANY_IDS), keys.find(data, _SOURCES)
    name, path = data[identifier] if identifier else task.get("id"), file_at(data[source]) if source else None
    if path and not identifier:
        name = file_name(path)
        if paths.setdefault(name, path) != path:
            raise LabellerError(
                f"{place}: {path} and {paths[name]} would both be {name!r}; give each task's data a doc_id"
            )
    document = collector.document(name, place)
    for key, value in data.items():
        if keys.fold(key) in keys.TEXTS and file_at(value):
            collector.carry(document, f"{key}_url", value)
        elif key != identifier:
            collector.carry(document, key, value)
    listed = [paragraphs for value in data.values() if (paragraphs := paragraphs_of(value))]
    if len(listed) == 1 and document.text in (None, joined := PARAGRAPH_GAP.join(listed[0])) and not path:
        document.text = joined
        return document, TaskText(listed[0])
    return document, TaskText(
        [document.text] if document.text else [], lambda: collector.own_file(document.id)
    )


def _is_rejected(annotation: dict[str, Any]) -> bool:
    if (action := annotation.get("last_action")) in (*_AFTER_REJECTION, "rejected"):
        return bool(action == "rejected")
    reviews = sorted(objects(annotation.get("reviews")), key=lambda review: str(review.get("created_at")))
    return bool(reviews) and reviews[-1].get("accepted") is False


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    annotations: list[_Annotation] = []
    paths: dict[str, str] = {}
    predicted = False
    for record in records:
        task, place = record.data, record.place
        if label_studio_min.is_row(task):
            task = label_studio_min.task_of(task, collector)
        keys.refuse_misspelt(task, ("annotations", "predictions"), place)
        document, text = _document(task, collector, place, paths)
        done = [item for item in objects(task.get("annotations")) if not item.get("was_cancelled")]
        done = [item for item in done if item.get("ground_truth") and not _is_rejected(item)] or done
        annotations += [
            _Annotation(item, text, document, f"{place}, annotation {n}") for n, item in enumerate(done, 1)
        ]
        runs = objects(task.get("predictions")) or objects([item.get("prediction") for item in done])
        if collector.role == "predictions" and runs:
            predicted = True
            for name, entry in entries_in(runs[-1], text, document, collector, place):
                collector.put(document, name, entry)
            if len({str(run.get("model_version")) for run in runs}) > 1:
                collector.warnings.add(
                    "of several models' predictions only the last was read in", document.id
                )
    if predicted:
        return
    if annotations and collector.role == "predictions":
        collector.warnings.add("the tasks hold no predictions, so their annotations were read")
    _put_annotations(annotations, collector)


def _put_annotations(annotations: list[_Annotation], collector: EntryCollector) -> None:
    unrejected = {each.document.id for each in annotations if not _is_rejected(each.holder)}
    for holder, text, document, place in annotations:
        is_rejected = _is_rejected(holder)
        if is_rejected and (document.id in unrejected or collector.role == "predictions"):
            collector.warnings.add("rejected annotations were left out of", document.id)
            continue
        for name, entry in entries_in(holder, text, document, collector, place):
            if collector.role == "gold":
                entry.author = _author(holder)
            if is_rejected:
                # Flagged and not dropped, so that gold which an earlier export gave does not stay gold.
                entry.status, entry.problem = "failed", _REJECTED
            _add(document, name, entry, collector)


def _author(annotation: dict[str, Any]) -> str | None:
    who = annotation.get("completed_by")
    name = keys.as_name(who.get("email") or who.get("id") if isinstance(who, dict) else who)
    return name and f"annotator {name}"


def _add(document: DocumentEntries, name: str, entry: Entry, collector: EntryCollector) -> None:
    first = document.entries.setdefault(name, entry)
    said = dumps([entry.status, entry.value])
    if alike := next((e for e in (first, *first.contenders) if dumps([e.status, e.value]) == said), None):
        alike.quotes = alike.quotes or entry.quotes
    elif collector.role == "gold":
        first.contenders += (entry,)
    else:
        collector.warnings.add("annotators differ, so the first was read of", f"{document.id} {name}")


FORMAT = Format("label-studio", _fits, _read)

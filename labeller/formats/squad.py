"""SQuAD as CUAD publishes it: a question for each cell, under its contract or in Hugging Face's flat rows."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from labeller.core.entries import DocumentEntries, Entry, Quote
from labeller.core.errors import LabellerError
from labeller.core.exact_json import dumps
from labeller.core.field_types import type_of
from labeller.core.release import Gold, GoldDocument
from labeller.core.schema import Field
from labeller.formats import keys
from labeller.formats.cells import offset
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.format import Format
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.harness_samples import documents_with_text
from labeller.formats.json_records import JsonRecord
from labeller.formats.marked_values import entry_from
from labeller.formats.writing import create

SEPARATOR = "__"
_NUMBERED = re.compile(r"(.+)_\d+")
_BETWEEN_PARAGRAPHS = "\n\n"


def named_cell(
    question_id: Any, collector: EntryCollector, place: str, question: str = ""
) -> tuple[str, str]:
    """The document and the field of an id such as `Contract__Governing Law`."""
    doc, separator, name = str(question_id or "").rpartition(SEPARATOR)
    if not separator or not name.strip():
        raise LabellerError(
            f"{place}: the question's id {str(question_id or '')[:60]!r} names no field; "
            f"end it with {SEPARATOR} and the field's name"
        )
    # CUAD's training set asks once for each answer: Parties_0, Parties_1.
    numbered = None if collector.field(name) else _NUMBERED.fullmatch(name)
    if numbered and (collector.field(numbered[1]) or f'"{numbered[1]}"' in question):
        name = numbered[1]
    return doc, collector.name(name.strip())


def fits(record: JsonRecord) -> bool:
    data = _articles(record.data)[0]
    paragraphs = keys.get(data, "paragraphs")
    if isinstance(paragraphs, list):
        return any(isinstance(each, dict) and "qas" in _folded(each) for each in paragraphs[:1])
    return {"context", "answers"} <= _folded(data) and SEPARATOR in str(keys.get(data, "id"))


def _folded(data: dict[str, Any]) -> set[str]:
    return set(map(keys.fold, data))


def _articles(data: dict[str, Any]) -> list[dict[str, Any]]:
    """Contracts without titles are still under `data`."""
    inner = keys.get(data, "data")
    return inner if isinstance(inner, list) and inner and all(isinstance(i, dict) for i in inner) else [data]


def _objects(data: dict[str, Any], key: str, place: str) -> list[dict[str, Any]]:
    items = keys.get(data, key)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise LabellerError(f"{place}: {key!r} must be a list of objects; see docs/formats.md")
    return items


def _questions(article: dict[str, Any], place: str) -> tuple[str, list[tuple[dict[str, Any], int]]]:
    """The whole text, and each question with the offset of its own paragraph."""
    is_flat = not keys.find(article, ["paragraphs"])
    contexts, questions, start = [], [], 0
    for paragraph in [article] if is_flat else _objects(article, "paragraphs", place):
        if not isinstance(context := keys.get(paragraph, "context"), str):
            raise LabellerError(f'{place}: has no text; put the document under "context"')
        questions += [(each, start) for each in ([article] if is_flat else _objects(paragraph, "qas", place))]
        contexts.append(context)
        start += len(context) + len(_BETWEEN_PARAGRAPHS)
    return _BETWEEN_PARAGRAPHS.join(contexts), questions


def _answers(question: dict[str, Any], shift: int, place: str) -> Iterator[Quote]:
    given = keys.get(question, "answers")
    if isinstance(given, dict):
        texts = keys.get(given, "text")
        starts = keys.get(given, "answer_start")
        if not isinstance(texts, list) or not isinstance(starts, list) or len(texts) != len(starts):
            raise LabellerError(f'{place}: "text" and "answer_start" must be lists of one length; mend them')
        pairs = list(zip(texts, starts, strict=True))
    else:
        answers = [] if given is None else _objects(question, "answers", place)
        for answer in answers:
            keys.refuse_misspelt(answer, ("answer_start",), place)
        pairs = [(keys.get(answer, "text"), keys.get(answer, "answer_start")) for answer in answers]
    for text, raw_start in pairs:
        if not isinstance(text, str):
            raise LabellerError(f'{place}: an answer has no "text"; add it')
        if text.strip():
            start = offset(raw_start)
            yield Quote(text) if start is None else Quote(text, shift + start, shift + start + len(text))


def read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    cells: dict[tuple[str, str], list[tuple[list[Quote], bool | None, str]]] = {}
    for record in records:
        for article in _articles(record.data):
            text, questions = _questions(article, record.place)
            title = keys.as_name(keys.get(article, "title"))
            if title:
                _document(title, text, collector, record.place)
            for question, shift in questions:
                keys.refuse_misspelt(question, ("is_impossible",), record.place)
                asked = str(keys.get(question, "question") or "")
                doc, name = named_cell(keys.get(question, "id"), collector, record.place, asked)
                document = _document(title or doc, text, collector, record.place)
                collector.descriptions.setdefault(name, asked.rpartition("Details:")[2].strip())
                place = f"{record.place}, {name}"
                impossible = keys.truth(keys.get(question, "is_impossible"))
                if impossible or keys.get(question, "answers") is not None:
                    answers = list(_answers(question, shift, place))
                    cells.setdefault((document.id, name), []).append((answers, impossible, record.place))
                else:
                    collector.warnings.add("no answers, so unlabelled", f"{document.id} {name}")
    for (doc, name), said in cells.items():
        document = collector.documents[doc]
        quotes = list(dict.fromkeys(quote for answers, _, _ in said for quote in answers))
        entry = _entry(quotes, name, document, collector, said[0][2])
        if any(impossible == bool(answers) for answers, impossible, _ in said):
            entry.status = "failed"
        collector.put(document, name, entry)


def _document(name: str, text: str, collector: EntryCollector, place: str) -> DocumentEntries:
    document = collector.document(name, place)
    if document.text not in (None, text):
        raise LabellerError(
            f"{place}: {document.id!r} has other text at {document.place}; give each its own title"
        )
    document.text = document.text or text
    return document


def _entry(
    quotes: list[Quote], name: str, document: DocumentEntries, collector: EntryCollector, place: str
) -> Entry:
    if not quotes:
        return Entry(None, "not_stated", place=place)
    if any(q.start is not None and not (document.text or "").startswith(q.text, q.start) for q in quotes):
        collector.warnings.add(
            "an answer is not at its answer_start, so its words decide", f"{document.id} {name}"
        )
    field = collector.field(name)
    if field and not type_of(field).is_verbatim:
        return entry_from([(quote.text, (quote,)) for quote in quotes], name, document, collector, place)
    placed = tuple(Quote(q.text, q.start, q.end, str(index)) for index, q in enumerate(quotes))
    return Entry([quote.text for quote in quotes], quotes=placed, place=place)


def _question(document: GoldDocument, field: Field, warnings: GroupedWarnings) -> dict[str, Any] | None:
    label = document.labels[field.name]
    spans = list(dict.fromkeys((span.quote, span.start) for span in label.evidence if not span.doc))
    is_stated = label.value not in (None, [])
    if is_stated and not spans:
        warnings.add(
            "left out, having a value but no evidence in its own text", f"{document.spelling} {field.name}"
        )
        return None
    if is_stated and not type_of(field).is_verbatim:
        warnings.add("an answer is the words of the evidence, and not the value, in", field.name)
    details = f" Details: {field.description}" if field.description else ""
    return {
        "id": f"{document.spelling}{SEPARATOR}{field.name}",
        "question": f'What does the document say of "{field.name}"?{details}',
        "answers": [{"text": text, "answer_start": start} for text, start in spans if is_stated],
        "is_impossible": not is_stated,
    }


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings, opening = GroupedWarnings(), ""
    with create(folder / "squad.json") as file:
        file.write('{"version":"v2.0","data":[')
        for document, text in documents_with_text(
            gold, "SQuAD", warnings, lacking="rules, reasons or who labelled"
        ):
            fields = gold.schema.type(document.type).fields
            if questions := list(
                filter(None, (_question(document, fields[name], warnings) for name in document.labels))
            ):
                article = {"title": document.spelling, "paragraphs": [{"context": text, "qas": questions}]}
                file.write(f"{opening}\n{dumps(article)}")
                opening = ","
            if document.held_out:
                warnings.add("SQuAD has no place for the held-out mark of", document.spelling)
        file.write("\n]}\n")
    return warnings.lines()


FORMAT = Format("squad", fits, read, _write)

"""Messages for fine-tuning a chat model: the task, a document's text, and its gold as the answer."""

from pathlib import Path

from labeller.core.exact_json import dumps
from labeller.core.field_types import type_of
from labeller.core.parts import OMITTED, key_paths, value_at
from labeller.core.release import Gold, GoldDocument
from labeller.core.schema import Field
from labeller.formats.format import Format
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.harness_samples import documents_with_text, task_of
from labeller.formats.writing import create


def _families_held_out(gold: Gold) -> set[str]:
    """An amendment repeats its contract, so training on one gives the other away."""
    documents = [(each.id, each.amends, each.held_out) for each in gold.documents()]
    bases = {doc: base for doc, base, _ in documents if base}

    def root(doc: str) -> str:
        seen = set()
        while doc in bases and doc not in seen:
            seen.add(doc)
            doc = bases[doc]
        return doc

    held = {root(doc) for doc, _, is_held in documents if is_held}
    return {doc for doc, _, _ in documents if root(doc) in held}


def _why_unfit(document: GoldDocument, field: Field) -> str | None:
    label = document.labels[field.name]
    if any(span.doc for span in label.evidence):
        return "its evidence is in another document"
    keys = [(item,) for item in field.items] if type_of(field).scored_by_item else key_paths(field)
    return "it is only part labelled" if any(value_at(label.value, key) is OMITTED for key in keys) else None


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings, held_out = GroupedWarnings(), _families_held_out(gold)
    with create(folder / "messages.jsonl") as file:
        for document, text in documents_with_text(gold, "fine-tuning", warnings):
            if document.id in held_out:
                why = "held out" if document.held_out else "in the family of a held-out document"
                warnings.add(f"left out, being {why}", document.spelling)
                continue
            doc_type, answer = gold.schema.type(document.type), {}
            for name, label in document.labels.items():
                if unfit := _why_unfit(document, doc_type.fields[name]):
                    warnings.add(f"not asked for, as {unfit}", f"{document.spelling} {name}")
                else:
                    answer[name] = label.value
            said = {"system": task_of(doc_type, answer), "user": text, "assistant": dumps(answer)}
            if answer:
                file.write(
                    dumps({"messages": [{"role": role, "content": words} for role, words in said.items()]})
                    + "\n"
                )
    if not held_out:
        warnings.add("no document is held out, so none is left to test the tuned model on")
    return warnings.lines()


FORMAT = Format("chat", write=_write)

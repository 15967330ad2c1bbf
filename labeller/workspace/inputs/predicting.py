"""Making a run from the frozen texts."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from labeller.core.entries import DocumentEntries, Usage
from labeller.core.errors import LabellerError
from labeller.core.exact_json import decoder, dumps
from labeller.core.marks import DocumentInfo
from labeller.core.plain_text import counted, one_line
from labeller.db import answers, derived, log
from labeller.formats.answers import Answer
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.plain_json import take_answer
from labeller.workspace.base import Workspace
from labeller.workspace.counts import refresh_counts
from labeller.workspace.inputs.extractors import TOO_LONG, Extractor
from labeller.workspace.inputs.imported_documents import Imported
from labeller.workspace.inputs.importing import check_run_name, import_predictions
from labeller.workspace.inputs.python_values import put_answer
from labeller.workspace.inputs.requests import Requests, kind_of, trouble_of

_MOST_ERRORS = 5
"""With so many errors and no answer yet, the extractor is at fault and not the documents."""
_GO_ON = "The answers so far are kept, and the same command goes on from there"


class _Kept(Struct):
    document: DocumentEntries
    usage: Usage
    warnings: dict[str, list[str]]


@dataclass
class Plan:
    run: str
    extractor: Extractor
    documents: list[DocumentInfo]
    is_trial: bool
    waiting: list[DocumentInfo] = field(default_factory=list)
    """Those that have no answer yet."""
    characters: int = 0
    """Of their texts, and of the prompt that goes with each."""

    @property
    def key(self) -> str:
        return self.extractor.key(self.run)


def plan_run(ws: Workspace, run: str, extractor: Extractor, most: int | None = None) -> Plan:
    check_run_name(run)
    if run in ws.runs:
        raise LabellerError(f"there is a run {run!r} already, and a run never changes; choose a new --name")
    refresh_counts(ws)
    infos = [
        i for i in log.infos(ws.db, derived.document_ids(ws.db, ["text", "untyped"])).values() if i.edition
    ]
    if extractor.prompts and (untyped := sum(info.type is None for info in infos)):
        ws.notices.append(
            f"Left out: {counted(untyped, 'document')} with no type; see `labeller mark DOC --type TYPE`."
        )
        infos = [info for info in infos if info.type]
    if not infos:
        raise LabellerError("no document has a text to send; add some with `labeller add PATH...`")
    plan = Plan(run, extractor, infos[:most], most is not None)
    for info in plan.documents:
        if answers.kept(ws.db, plan.key, info.id, info.text_hash or "") is None:
            plan.waiting.append(info)
            plan.characters += len(_text(ws, info)) + len(extractor.prompts.get(info.type or "", ""))
    return plan


def _text(ws: Workspace, info: DocumentInfo) -> str:
    return log.text_by_hash(ws.db, info.id, info.text_hash or "") or ""


def predict(ws: Workspace, plan: Plan, at_once: int) -> Imported:
    failed = _ask_all(ws, plan, at_once)
    collector = EntryCollector("predictions", ws.schema)
    for info in plan.documents:
        stored = answers.kept(ws.db, plan.key, info.id, info.text_hash or "")
        if (kept := decoder(_Kept).decode(stored) if stored else failed.get(info.id)) is None:
            continue
        collector.documents[info.id] = kept.document
        collector.usage.add(
            next(iter(kept.usage.models), None), kept.usage.input_tokens, kept.usage.output_tokens
        )
        collector.warnings.take(kept.warnings)
    entries = collector.entries("model" if plan.extractor.prompts else "function")
    entries.usage.models = entries.usage.models or (plan.extractor.name,)
    entries.prompt = "\n\n".join(plan.extractor.prompts.values()) or None
    if not any(map(collector.field, (name for each in entries.documents for name in each.entries))):
        # The import will refuse these, and whoever mends the extractor must have it asked again.
        answers.forget(ws.db, plan.key)
    result = import_predictions(ws, entries, plan.run)
    if not (plan.is_trial and plan.extractor.prompts):
        answers.forget(ws.db, plan.key)
    return result


def _ask_all(ws: Workspace, plan: Plan, at_once: int) -> dict[str, _Kept]:
    """Returns the errors, which are not kept, so that another attempt asks again."""
    requests = Requests[tuple[DocumentInfo, str]](
        lambda item: plan.extractor.ask(item[1], item[0].type), at_once
    )
    failed: dict[str, _Kept] = {}
    answered, stop = len(plan.documents) - len(plan.waiting), None
    for (info, _), future in requests.each((info, _text(ws, info)) for info in plan.waiting):
        kept, error = _outcome(ws, info, future)
        if error is None:
            answers.keep(ws.db, plan.key, info.id, info.text_hash or "", dumps(kept))
            answered += 1
        else:
            failed[info.id], said = kept, f"{info.id}: {type(error).__name__}: {one_line(str(error), 300)}"
            if len(failed) == 1:
                ws.notices.append(f"The first error was on {said}")
            is_hopeless = (
                not answered
                and len(failed) >= min(_MOST_ERRORS, len(plan.waiting))
                and trouble_of(error) != "too long"
            )
            if is_hopeless or trouble_of(error) in ("busy", "denied"):
                stop = stop or f"no run was made, after {said.rstrip('.')}" + (
                    f". {_GO_ON}" if answered else ""
                )
                requests.stop()
        ws.progress("Predicting", answered + len(failed), len(plan.documents))
    if stop:
        raise LabellerError(stop)
    return failed


def _outcome(ws: Workspace, info: DocumentInfo, future: Future[Any]) -> tuple[_Kept, BaseException | None]:
    collector, document = EntryCollector("predictions", ws.schema), DocumentEntries(info.id)
    error = future.exception()
    try:
        if error is None and isinstance(given := future.result(), Answer):
            take_answer(given, document, collector, info.id)
        elif error is None:
            put_answer(future.result(), document, collector)
    except LabellerError as refusal:
        error, document.entries = refusal, {}
    if error:
        collector.fail(
            document,
            TOO_LONG if trouble_of(error) == "too long" else f"there was an error ({kind_of(error)})",
        )
    return _Kept(document, collector.usage, collector.warnings.subjects()), error

"""The public Python API. Each call goes through the same use cases as the commands."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, get_args

from labeller.core.entries import DocumentEntries, Entries
from labeller.core.errors import LabellerError
from labeller.core.events import Origin
from labeller.core.plain_text import counted, listed
from labeller.core.release import Gold, GoldDocument
from labeller.core.schema import Schema, Value
from labeller.db import derived, log
from labeller.formats.entry_collector import EntryCollector
from labeller.ingest import freeze_text
from labeller.ingest.options import ReadOptions
from labeller.quality.score.gate import Verdict
from labeller.quality.score.scores import RunScore
from labeller.workspace import opening
from labeller.workspace.base import Workspace
from labeller.workspace.counts import refresh_counts
from labeller.workspace.document_ids import find_document
from labeller.workspace.inputs.adding import Added, add_documents
from labeller.workspace.inputs.imported_documents import Imported
from labeller.workspace.inputs.importing import import_predictions
from labeller.workspace.inputs.intake import intake
from labeller.workspace.inputs.python_values import expect, plain_value, put_answer
from labeller.workspace.releases.exporting import export_release
from labeller.workspace.releases.gold_sets import released_gold
from labeller.workspace.releases.releasing import make_release
from labeller.workspace.releases.versions import all_releases, find_release
from labeller.workspace.review.typed_decisions import TypedDecision, decide_typed
from labeller.workspace.scores.exported_gold import open_export, read_run
from labeller.workspace.scores.gating import BASELINE, GateRequest, apply_gate, score_and_gate
from labeller.workspace.scores.samples import sample_of
from labeller.workspace.scores.score_history import measure
from labeller.workspace.starting_texts import starting_texts
from labeller.workspace.status import status_of
from labeller.workspace.visibility import NOTHING_HIDDEN

if TYPE_CHECKING:
    from pydantic import BaseModel

StrPath = str | PathLike[str]
Predictions = Mapping[str, Any] | StrPath
"""A file, or by document: a pydantic instance, a model's response, or its fields, each a value or `Cited`."""
Model = TypeVar("Model", bound="BaseModel")


class ReleasedGold:
    """One release. Read it while its project is open."""

    def __init__(self, gold: Gold, content_hash: str) -> None:
        self._gold = gold
        self.version: str = gold.version
        self.hash: str = content_hash
        self.schema: Schema = gold.schema

    def documents(self) -> Iterator[GoldDocument]:
        """Streamed in the order of their ids, with each label's evidence and provenance."""
        return iter(self._gold.documents())

    def values(self) -> dict[str, dict[str, Value]]:
        """By document and field. Not stated is None; an unlabelled or withheld cell is absent."""
        return {doc.id: {name: label.value for name, label in doc.labels.items()} for doc in self.documents()}

    def models(
        self, model: type[Model], *, type: str | None = None, strict: bool = False
    ) -> dict[str, Model]:
        """By document. One that is only part labelled, or that the class refuses, is left out with a warning.

        With `strict` it is an error. `type` is needed only where the class's name does not settle it.
        """
        from labeller.formats.pydantic_models import Instances, NoInstance, is_model, type_name_of

        if not is_model(model):
            raise LabellerError(f"{model!r} is not a pydantic model; give the class itself")
        only = next(iter(self.schema.types)) if len(self.schema.types) == 1 else type_name_of(model)
        doc_type = self.schema.type(type or only)
        instances, left_out = Instances(model, doc_type), []
        found: dict[str, Any] = {}
        for document in self.documents():
            try:
                if document.type == doc_type.name:
                    found[document.id] = instances.of(document)
            except NoInstance as why:
                left_out.append(f"{document.id} ({why})")
        if left_out:
            words = f"no {model.__name__} for {counted(len(left_out), 'document')}: {listed(left_out, 3)}"
            if strict:
                raise LabellerError(words)
            warnings.warn(words, stacklevel=2)
        return found

    def text(self, document: GoldDocument) -> str | None:
        """The frozen text that its evidence is a slice of, or None if it had none."""
        return self._gold.text(document)


class Project:
    """An open workspace, for one thread. A refusal raises `LabellerError` and changes nothing."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        ws.for_person = False

    def add_files(
        self,
        *paths: StrPath,
        type: str | None = None,
        replace: bool = False,
        encoding: str | None = None,
        language: str | None = None,
        ocr: bool = True,
        originals: bool = True,
        sheet: str | None = None,
    ) -> Added:
        """Files and folders. A bad file is listed in `failed`, and the others are still added."""
        return add_documents(
            self._ws,
            [Path(path) for path in paths],
            type,
            replace=replace,
            options=ReadOptions(encoding=encoding, ocr=ocr, language=language),
            keep_originals=originals,
            sheet=sheet,
        )

    def add_texts(self, texts: Mapping[str, str], *, type: str | None = None, replace: bool = False) -> Added:
        """From a document's id to its text. All are added, or none."""
        if type:
            self._ws.schema.type(type)
        added = Added()
        with intake(self._ws, "add") as taken:
            for name, text in texts.items():
                expect(str, name, "a document's id")
                expect(str, text, f"{name}: the text")
                frozen = freeze_text(text)
                if not frozen.text.strip():
                    raise LabellerError(f"{name}: it has no text; give it some, or leave it out")
                info = taken.info(taken.directory.find(name) or name)
                added.outcomes[taken.set_text(info, frozen, name, replace=replace)] += 1
                taken.set_type(info, type)
            added.labels_carried, added.labels_stale = taken.carried, taken.stale
        return added

    def add_predictions(self, run: str, predictions: Predictions, *, sheet: str | None = None) -> Imported:
        source = _source(predictions, self._ws.schema)
        result = import_predictions(self._ws, source, run, sheet=sheet)
        if invalid := status_of(self._ws).anchors.get(run, Counter())["invalid"]:
            result.warnings.append(f"Invalid, and scored as wrong: {counted(invalid, 'prediction')}.")
        if result.without_text:
            result.warnings.append(
                f"Without text: {counted(result.without_text, 'document')}; check the ids."
            )
        return result

    def documents(self) -> list[str]:
        """The ids of all that are not excluded, in order."""
        refresh_counts(self._ws)
        return derived.document_ids(self._ws.db, ["text", "textless", "untyped"])

    def text(self, doc: str) -> str | None:
        """Its frozen text, to give to an extractor, or None if it has none."""
        doc = find_document(self._ws, doc)
        edition = log.infos(self._ws.db, [doc])[doc].edition
        return log.frozen_text(self._ws.db, edition).text if edition else None

    def texts(self) -> dict[str, str]:
        """Of each of `documents` that has one."""
        return {doc: text for doc in self.documents() if (text := self.text(doc)) is not None}

    def label(
        self,
        doc: str,
        field: str,
        value: Any,
        *,
        quote: str | Sequence[str] = (),
        rule: str | None = None,
        reason: str | None = None,
        also: Sequence[Any] = (),
        origin: Origin = "human",
    ) -> Value:
        """As the command does, with None for not stated. Returns the value as its field reads it."""
        if origin not in get_args(Origin):
            raise LabellerError(f"the origin {origin!r} is none of {', '.join(get_args(Origin))}")
        expect(list if isinstance(also, str) else Sequence, also, "also")
        place, quotes = f"{doc}, {field}", [quote] if isinstance(quote, str) else quote
        given, others = plain_value(value, place), plain_value(also, place)
        typed = TypedDecision(
            doc,
            field,
            "label",
            given,
            others,
            quotes=quotes,
            rule=rule,
            reason=reason,
            origin=origin,
            exact=True,
        )
        self._ws.catch_up()
        return decide_typed(self._ws, typed).event.value

    def release(
        self, version: str | None = None, *, message: str = "", withhold: bool = False
    ) -> ReleasedGold:
        """With no version, the one that the change calls for."""
        return self.read_release(make_release(self._ws, version, message, withhold=withhold).version)

    def export(
        self,
        out: StrPath,
        *,
        format: str = "native",
        release: str | None = None,
        ids: str | None = None,
        with_text: bool = False,
        public: bool = False,
    ) -> list[str]:
        """Returns the warnings."""
        self._ws.catch_up()
        return export_release(
            self._ws, format, Path(out), release, ids=ids, with_text=with_text, public=public
        ).warnings

    def runs(self) -> list[str]:
        """Oldest first."""
        self._ws.catch_up()
        return list(self._ws.runs)

    def releases(self) -> list[str]:
        """Their versions, oldest first."""
        return [release.version for release in all_releases(self._ws)]

    def read_release(self, version: str | None = None) -> ReleasedGold:
        """The latest, unless a version is given."""
        self._ws.catch_up()
        release = find_release(self._ws, version)
        return ReleasedGold(released_gold(self._ws, release, NOTHING_HIDDEN), release.hash)

    def score(
        self, run: str, *, release: str | None = None, rules: str = "native", sample: bool = False
    ) -> RunScore:
        """Against the current gold, unless a release is given. It is not written to the history."""
        self._ws.catch_up()
        drawn = sample_of(self._ws, release) if sample else None
        scores, _ = measure(self._ws, [run], release, rules, NOTHING_HIDDEN, drawn)
        return scores.runs[run]

    def gate(
        self,
        run: str,
        *,
        release: str | None = None,
        rules: str = "native",
        baseline: StrPath | None = None,
        floors: Mapping[str, float] | None = None,
        ceilings: Mapping[str, float] | None = None,
        sample: bool = False,
    ) -> Verdict:
        """As `score --gate`. With no baseline named, the workspace's own is used if there is one."""
        self._ws.catch_up()
        request = _request(baseline, floors, ceilings)
        return score_and_gate(self._ws, [run], release, rules, request, sample=sample)[1].verdicts[0]

    def close(self) -> None:
        self._ws.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def open_workspace(path: StrPath | None = None, *, annotator: str | None = None) -> Project:
    """With no path, the nearest workspace at or above the current folder."""
    return Project(opening.open_workspace(None if path is None else Path(path), annotator))


def create_workspace(
    path: StrPath,
    *,
    pack: str | None = None,
    schemas: "StrPath | type[BaseModel] | Sequence[StrPath | type[BaseModel]]" = (),
    guidelines: StrPath | None = None,
    locale: str | None = None,
    annotator: str | None = None,
) -> Project:
    """From a pack, or from pydantic classes, JSON Schemas or one schema.toml."""
    rules = None if guidelines is None else Path(guidelines)
    given: Sequence[Any] = (
        [schemas] if isinstance(schemas, str) or not isinstance(schemas, Sequence) else schemas
    )
    if other := [each for each in given if not isinstance(each, str | PathLike | type)]:
        raise LabellerError(f"a schema is a path or a pydantic class, not a {type(other[0]).__name__}")
    texts = starting_texts(
        pack, [each if isinstance(each, type) else Path(each) for each in given], None, rules, locale
    )
    return Project(opening.create_workspace(Path(path), texts, annotator))


def gate(
    export: StrPath,
    predictions: Predictions,
    *,
    rules: str = "native",
    baseline: StrPath | None = None,
    floors: Mapping[str, float] | None = None,
    ceilings: Mapping[str, float] | None = None,
    sample: bool = False,
) -> Verdict:
    """As the command does, on a native export and with no workspace."""
    opened = open_export(Path(export))
    source = _source(predictions, opened.schema)
    name = source.resolve().stem if isinstance(source, Path) else "predictions"
    scores, measured = read_run(opened, source, None).measure(name, rules, sample=sample)
    request = _request(baseline, floors, ceilings)
    return apply_gate([measured], request, Path(BASELINE), "an export of release", scores.sample).verdicts[0]


def _request(baseline: StrPath | None, *limits: Mapping[str, float] | None) -> GateRequest:
    least, most = ([f"{name}={share:f}" for name, share in (each or {}).items()] for each in limits)
    return GateRequest(True, False, None if baseline is None else Path(baseline), least, most)


def _source(predictions: Predictions, schema: Schema) -> Path | Entries:
    if isinstance(predictions, str | PathLike):
        return Path(predictions)
    expect(Mapping, predictions, "the predictions")
    collector = EntryCollector("predictions", schema)
    for doc, given in predictions.items():
        expect(str, doc, "a document's id")
        put_answer(given, collector.documents.setdefault(doc, DocumentEntries(doc)), collector)
    return collector.entries("python")

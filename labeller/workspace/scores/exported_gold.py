"""A native export and a file of predictions, read as a workspace would read them, but with no workspace."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from labeller import formats, ingest
from labeller.core.document import DOCUMENT_EXTENSIONS, FrozenText, stem
from labeller.core.entries import DocumentEntries, Entries
from labeller.core.errors import LabellerError
from labeller.core.exact_json import digest
from labeller.core.field_types import type_of
from labeller.core.finding import Finder
from labeller.core.predictions import Prediction, read_prediction
from labeller.core.records import Sample
from labeller.core.release import GoldDocument, GoldLabel
from labeller.core.schema import Schema
from labeller.core.schema_text import parse_schema
from labeller.core.values import Conventions
from labeller.quality.score.gate import NEED_TEXT, MeasuredRun, measured_runs
from labeller.quality.score.gate_baseline import pin_of
from labeller.quality.score.judging import ScoredDocument, WithTyped
from labeller.quality.score.match_rules import rules_named
from labeller.quality.score.sample_scoring import score_sample
from labeller.quality.score.scores import Scores
from labeller.quality.score.scoring import score
from labeller.quality.score.selection import LabelledCells
from labeller.quality.statistics.figures import NOT_MEASURED
from labeller.workspace.document_ids import Directory
from labeller.workspace.inputs.importing import column_conventions
from labeller.workspace.releases.gold_sets import with_typed
from labeller.workspace.releases.manifests import MANIFEST, verify_export

_AGAIN = "export the release again"


@dataclass
class Export:
    version: str
    hash: str
    """The release's own, so that its baselines hold for a public export too."""
    schema: Schema
    documents: list[GoldDocument]
    sample: Sample | None = None
    selection_warning: str | None = None
    texts: dict[str, FrozenText] = field(default_factory=dict)


def open_export(path: Path) -> Export:
    """Refuses an export that is not what its manifest and its release's hash say."""
    verdict = verify_export(path)
    folder, manifest = verdict.folder, verdict.manifest
    if manifest.get("format") != "native":
        raise LabellerError(
            f"{folder}: not a native export; write one with `labeller export --format native`"
        )
    # An extra file, such as a baseline kept beside the gold, changes no score.
    if verdict.missing:
        raise LabellerError(f"{folder / verdict.missing[0]}: missing from the export; {_AGAIN}")
    if verdict.changed:
        raise LabellerError(
            f"{folder / verdict.changed[0]}: changed since it was exported, "
            f"as it does not match {MANIFEST}; {_AGAIN}"
        )
    if verdict.problems:
        raise LabellerError(f"{folder / MANIFEST}: {verdict.problems[-1]}; {_AGAIN}")
    schema = parse_schema(manifest["schema"], str(folder / MANIFEST))
    try:
        purged = msgspec.convert(manifest.get("purged", []), set[str])
        typed = msgspec.convert(manifest.get("unreadable_imports", {}), dict[str, dict[str, GoldLabel]])
        sample = msgspec.convert(manifest.get("sample"), Sample | None)
        warning = msgspec.convert(manifest.get("selection_warning"), str | None)
    except msgspec.ValidationError as error:
        raise LabellerError(f"{folder / MANIFEST}: {error}; {_AGAIN}") from None
    documents = [
        with_typed(each, typed.get(each.id)) for each in formats.read_native(folder) if each.id not in purged
    ]
    texts = formats.read_texts(folder) if formats.TEXTS in manifest["files"] else {}
    return Export(
        manifest["version"],
        str(manifest.get("release_hash", manifest["hash"])),
        schema,
        documents,
        sample,
        warning,
        texts,
    )


@dataclass
class ExportRun:
    export: Export
    given: dict[str, DocumentEntries]
    """By the gold's id."""
    conventions: dict[str, Conventions]
    files: dict[str, list[Path]]
    """The contracts that were given, by their stem."""
    strangers: list[str]
    """Documents of the run that the release does not have."""
    warnings: list[str]
    lacking_text: list[str] = field(default_factory=list)
    """Documents that the run answered and that had a text in the workspace, but have none here."""

    def measure(self, name: str, rules: str, *, sample: bool = False) -> tuple[Scores, MeasuredRun]:
        export, chosen, labelled = self.export, rules_named(rules), LabelledCells(self.export.schema)

        def cases() -> Iterator[ScoredDocument]:
            for gold, own in self._read():
                labelled.take(gold, {name: own}, {})
                yield gold, {name: own}

        if not sample:
            scores = score(export.schema, cases(), [name], chosen)
            scores = msgspec.structs.replace(
                scores, selection_warning=export.selection_warning or labelled.warning()
            )
        elif export.sample:
            scores = score_sample(export.schema, cases(), [name], export.sample, chosen)
        else:
            raise LabellerError(
                f"release {export.version} has no sample; draw one with `labeller sample`, and release again"
            )
        figures = scores.runs[name].metrics
        if self.lacking_text:
            # From only some of the texts they would not be the workspace's figures.
            figures.update(dict.fromkeys(NEED_TEXT, NOT_MEASURED))
        [measured] = measured_runs(scores, pin_of(export.version, export.hash, chosen.name, export.schema))
        return scores, measured

    def paired_by_words(self, rules: str) -> bool:
        """Whether passages that the workspace would pair by their places have no text to stand in here."""
        lacking = set(self.lacking_text)
        types = {gold.type for gold in self.export.documents if gold.id in lacking}
        fields = (field for name in types for field in self.export.schema.types[name].active.values())
        return not rules_named(rules).passage_matches and any(type_of(each).is_verbatim for each in fields)

    def _read(self) -> Iterator[tuple[GoldDocument, dict[str, Prediction]]]:
        locale = Conventions.of_locale(self.export.schema.locale)
        for gold in self.export.documents:
            given, doc_type = self.given.get(gold.id), self.export.schema.types[gold.type]
            finder = None
            if given and gold.text_hash and (gold.labels or isinstance(gold, WithTyped)):
                finder = self._finder(gold, given, locale)
                if finder is None:
                    self.lacking_text.append(gold.id)
            language = Conventions.of_text(finder.frozen.text) if finder else Conventions()
            predictions = {}
            for name, entry in given.entries.items() if given else ():
                if known := doc_type.active.get(doc_type.current_names.get(name, "")):
                    conventions = self.conventions[name].or_else(locale).or_else(language)
                    predictions[known.name] = read_prediction(known, entry, finder, conventions)
            yield gold, predictions

    def _finder(self, gold: GoldDocument, given: DocumentEntries, locale: Conventions) -> Finder | None:
        """Only the very text that was labelled will do."""
        if (own := self.export.texts.get(gold.id)) and own.hash == gold.text_hash:
            return Finder(own, locale)
        files = self.files.get(stem(gold.id), [])
        read = (ingest.read_document(file) for file in files)
        if same := next((each for each in read if each.frozen.hash == gold.text_hash), None):
            return Finder(same.frozen, locale, lambda: same.boxes)
        if given.text and digest(given.text) == gold.text_hash:
            return Finder(ingest.freeze_text(given.text, verbatim=True), locale)
        if files:
            self.warnings.append(f"{files[0]}: not the text that was labelled, so it is not used.")
        return None


def read_run(
    export: Export,
    path: Path | Entries,
    format: str | None,
    contracts: Sequence[Path] = (),
    sheet: str | None = None,
) -> ExportRun:
    entries = (
        path
        if isinstance(path, Entries)
        else formats.read_entries(path, "predictions", export.schema, format, sheet=sheet)
    )
    directory = Directory((gold.id, None) for gold in export.documents)
    given: dict[str, DocumentEntries] = {}
    strangers = []
    for document in entries.documents:
        if (doc := directory.find(document.id)) is None:
            strangers.append(document.id)
        elif given.setdefault(doc, document) is not document:
            raise LabellerError(
                f"{document.place or document.id}: {document.id!r} and {given[doc].id!r} are one document; "
                "spell it one way"
            )
    conventions = column_conventions(export.schema, entries)
    return ExportRun(export, given, conventions, _contracts(contracts), strangers, list(entries.warnings))


def _contracts(paths: Sequence[Path]) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for path in paths:
        if not path.exists():
            raise LabellerError(f"{path}: no such file or folder; check the path")
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.suffix.lower() in DOCUMENT_EXTENSIONS and file.is_file():
                files.setdefault(stem(file.name), []).append(file)
    return files

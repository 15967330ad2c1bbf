"""The public Python API. Each call goes through the same use cases as the commands."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any, Self

from labeller.core.entries import DocumentEntries, Entries, Entry
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted
from labeller.core.release import Gold, GoldDocument
from labeller.core.schema import Field, Schema, Value
from labeller.formats.cells import confidence_of, entry_of, quotes_of
from labeller.formats.page_hints import page_hint
from labeller.ingest import freeze_text
from labeller.ingest.options import ReadOptions
from labeller.quality.score.gate import Verdict
from labeller.quality.score.scores import RunScore
from labeller.workspace import opening
from labeller.workspace.base import Workspace
from labeller.workspace.inputs.adding import Added, add_documents
from labeller.workspace.inputs.imported_documents import Imported
from labeller.workspace.inputs.importing import import_predictions
from labeller.workspace.inputs.intake import intake
from labeller.workspace.releases.gold_sets import released_gold
from labeller.workspace.releases.versions import all_releases, find_release
from labeller.workspace.scores.gating import GateRequest, score_and_gate
from labeller.workspace.scores.scoring import score_runs
from labeller.workspace.starting_texts import starting_texts
from labeller.workspace.status import status_of
from labeller.workspace.visibility import NOTHING_HIDDEN

StrPath = str | PathLike[str]


@dataclass(frozen=True)
class Cited:
    """A predicted value with its evidence."""

    value: Any
    quote: str | Sequence[str] | None = None
    clause: str | int | None = None
    """A clause path. It is only a hint: the quote decides."""
    confidence: float | str | None = None
    """From 0 to 1, or a band such as "high"."""
    page: int | None = None
    """Counted from 1. Like `box`, it chooses among the places where the quote or the value stands."""
    box: Sequence[float] | None = None
    """Left, top, right and bottom, from the page's top left, in points or as shares of the page."""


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
                _expect(str, name, "a document's id")
                _expect(str, text, f"{name}: the text")
                frozen = freeze_text(text)
                if not frozen.text.strip():
                    raise LabellerError(f"{name}: it has no text; give it some, or leave it out")
                info = taken.info(taken.directory.find(name) or name)
                added.outcomes[taken.set_text(info, frozen, name, replace=replace)] += 1
                taken.set_type(info, type)
            added.labels_carried, added.labels_stale = taken.carried, taken.stale
        return added

    def add_predictions(
        self, run: str, predictions: Mapping[str, Mapping[str, Any]] | StrPath, *, sheet: str | None = None
    ) -> Imported:
        """A file, or by document and field: a value, a `Cited`, or None for not stated."""
        source = Path(predictions) if isinstance(predictions, str | PathLike) else self._entries(predictions)
        result = import_predictions(self._ws, source, run, sheet=sheet)
        if invalid := status_of(self._ws).anchors.get(run, Counter())["invalid"]:
            result.warnings.append(f"Invalid, and scored as wrong: {counted(invalid, 'prediction')}.")
        if result.without_text:
            result.warnings.append(
                f"Without text: {counted(result.without_text, 'document')}; check the ids."
            )
        return result

    def _entries(self, predictions: Mapping[str, Mapping[str, Any]]) -> Entries:
        _expect(Mapping, predictions, "the predictions")
        known = {
            name: field
            for doc_type in self._ws.schema.types.values()
            for name, field in doc_type.fields.items()
        }
        documents = []
        for doc, fields in predictions.items():
            _expect(str, doc, "a document's id")
            _expect(Mapping, fields, f"{doc}: its fields")
            entries = {}
            for name, given in fields.items():
                _expect(str, name, f"{doc}: a field's name")
                if entry := _entry(given, known.get(name), f"{doc}, {name}"):
                    entries[name] = entry
            documents.append(DocumentEntries(doc, entries))
        return Entries("python", documents)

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

    def score(self, run: str, *, release: str | None = None, rules: str = "native") -> RunScore:
        """Against the current gold, unless a release is given. It is not written to the history."""
        self._ws.catch_up()
        return score_runs(self._ws, [run], release, rules).runs[run]

    def gate(
        self,
        run: str,
        *,
        release: str | None = None,
        rules: str = "native",
        baseline: StrPath | None = None,
        floors: Mapping[str, float] | None = None,
        ceilings: Mapping[str, float] | None = None,
    ) -> Verdict:
        """As `score --gate`. With no baseline named, the workspace's own is used if there is one."""
        self._ws.catch_up()
        least, most = (
            [f"{name}={share:f}" for name, share in (each or {}).items()] for each in (floors, ceilings)
        )
        request = GateRequest(True, False, None if baseline is None else Path(baseline), least, most)
        return score_and_gate(self._ws, [run], release, rules, request)[1].verdicts[0]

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
    schemas: StrPath | Sequence[StrPath] = (),
    guidelines: StrPath | None = None,
    locale: str | None = None,
    annotator: str | None = None,
) -> Project:
    """From a pack, or from JSON Schemas or one schema.toml."""
    rules = None if guidelines is None else Path(guidelines)
    paths = [schemas] if isinstance(schemas, str | PathLike) else schemas
    texts = starting_texts(pack, [Path(each) for each in paths], None, rules, locale)
    return Project(opening.create_workspace(Path(path), texts, annotator))


def _expect(kind: type, given: object, what: str) -> None:
    """The log keeps a row for ever, so nothing of another shape may reach it."""
    if not isinstance(given, kind):
        raise LabellerError(f"{what} must be a {kind.__name__.lower()}, not {type(given).__name__}")


def _entry(given: Any, field: Field | None, place: str) -> Entry | None:
    cited = given if isinstance(given, Cited) else Cited(given)
    entry = entry_of(_plain(cited.value, place), field, place)
    if entry is None:
        return None
    page = page_hint(cited.page, list(cited.box or ()))
    for quote in cited.quote if isinstance(cited.quote, list | tuple) else [cited.quote or ""]:
        _expect(str, quote, f"{place}: a quote")
        entry.quotes += quotes_of(quote, page=page)
    if page and not entry.quotes:
        entry.pages += (page,)
    if cited.clause not in (None, ""):
        entry.citations += (str(cited.clause),)
    if cited.confidence is not None:
        confidence = _plain(cited.confidence, place)
        if isinstance(confidence, str):
            confidence = confidence_of(confidence)
        elif type(confidence) not in (int, Decimal) or not 0 <= confidence <= 1:
            raise LabellerError(f"{place}: the confidence {confidence} is not from 0 to 1")
        entry.confidence = confidence
    return entry


def _plain(value: Any, place: str) -> Any:
    """As a JSON file would give it, with decimals exact."""
    if isinstance(value, Mapping):
        return {str(key): _plain(part, place) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, place) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float | Decimal) and Decimal(str(value)).is_finite():
        return Decimal(str(value))
    if value is None or isinstance(value, str | int):
        return value
    raise LabellerError(
        f"{place}: {value!r} is not a value; give text, a number, a date, a list, a dict or None"
    )

"""What a cell could be: the value that `a` would accept, and the candidates that the digits take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from labeller.core.accepted_parts import kept_evidence
from labeller.core.defined_values import defined_first
from labeller.core.document import Span
from labeller.core.events import Event
from labeller.core.field_types import same, type_of, value_key
from labeller.core.finding import Finder
from labeller.core.gold import Cell
from labeller.core.learning.ranking import Found
from labeller.core.learning.weights import Learned
from labeller.core.predictions import Prediction
from labeller.core.schema import Field, Value
from labeller.words.cells import rule_and_reason
from labeller.workspace.review.document_views import DocumentView

MOST_CANDIDATES = 9


@dataclass(frozen=True)
class Candidate:
    value: Value
    evidence: tuple[Span, ...] = ()
    sources: tuple[str, ...] = ()
    """The runs and annotators that say so. Empty for a value that only the text suggests."""
    is_item: bool = False
    """One item of a list, and not a whole value."""
    grounds: tuple[str, ...] = ()
    """The rules and reasons that annotators gave for it."""


@dataclass(frozen=True)
class SearchResults:
    """What had to be searched for in the text, which takes a moment in a long one."""

    candidates: tuple[Candidate, ...] = ()
    term_hits: tuple[Span, ...] = ()
    """Where to look before saying "not stated", likeliest first."""
    located: tuple[Span, ...] = ()
    """The places that state the shown value, where it came with no evidence. Best first."""
    parts: int = 1
    learned: Learned | None = None
    """What ranked them, for the editors of the field's parts."""
    deciding: Span | None = None
    """For a choice or a boolean, the passage that reads most like the evidence in other documents."""


@dataclass(frozen=True)
class CellView:
    """One cell, as the annotator meets it."""

    field: Field
    cell: Cell
    predictions: dict[str, Prediction]
    run: str | None
    """The run under review, if it has an answer here."""
    rivals: tuple[Candidate, ...] = ()
    """Contenders that the cell itself does not hold, such as a blind label."""

    @property
    def prediction(self) -> Prediction | None:
        return self.predictions[self.run] if self.run else None

    @property
    def contested(self) -> bool:
        return self.cell.state == "disputed" or bool(self.rivals)

    @property
    def shown(self) -> Candidate | None:
        """The gold if there is any, or else a usable prediction."""
        if label := self.cell.label:
            agreeing = (p for p in self.predictions.values() if p.usable and self.same(p.value, label.value))
            borrowed = next((p.evidence for p in agreeing if p.evidence), ())
            return Candidate(label.value, label.evidence or (() if label.by_person_here else borrowed))
        if self.cell.state in ("flagged", "disputed"):
            return None
        prediction = self.prediction
        return Candidate(prediction.value, prediction.evidence) if prediction and prediction.usable else None

    def same(self, one: Value, other: Value) -> bool:
        return same(self.field, one, other)


def cell_view_of(
    view: DocumentView, name: str, run: str | None, rivals: Sequence[Candidate] = ()
) -> CellView:
    """With no run chosen, the newest that answers this field is under review."""
    predictions = view.predictions(name)
    under_review = run or next(reversed(predictions), None)
    return CellView(
        view.doc_type.active[name],
        view.cells[name],
        predictions,
        under_review if under_review in predictions else None,
        tuple(rivals),
    )


def find(cell_view: CellView, finder: Finder | None, learned: Learned | None = None) -> SearchResults:
    field, shown = cell_view.field, cell_view.shown
    ranking = finder.ranking(field, learned) if finder else None
    has_options = bool(type_of(field).options(field))
    if has_options:
        candidates = _options(cell_view, finder, ranking.decided if ranking else [])
    else:
        candidates = _candidates(cell_view, finder, ranking.candidates if ranking else [])
    if finder is None or ranking is None:
        return SearchResults(candidates)
    deciding = ranking.deciding if has_options else None
    findings = SearchResults(candidates, tuple(ranking.hits()), learned=learned, deciding=deciding)
    if shown and cell_view.cell.label and not shown.evidence and shown.value is not None:
        spans, parts, lacking, _ = finder.locate_parts(field, shown.value)
        if not lacking:
            return replace(findings, located=tuple(spans), parts=parts)
        if type_of(field).has_items:
            return replace(findings, located=tuple(spans[:parts]), parts=parts)
    return findings


def from_the_text(cell_view: CellView, finder: Finder, learned: Learned) -> list[Found]:
    """The screen's ranking, before the cell's own labels and predictions are put among it."""
    field = cell_view.field
    ranking = finder.ranking(field, learned)
    if not (options := type_of(field).options(field)):
        return _with_defined(cell_view, finder, ranking.candidates)[:MOST_CANDIDATES]
    found = ranking.decided[:]
    for option in options:
        if not any(same(field, option, each.value) for each in ranking.decided):
            found += [Found(option, span) for span in finder.locate(field, option)[:1]]
    return found[:MOST_CANDIDATES]


def _with_defined(cell_view: CellView, finder: Finder, ranked: list[Found]) -> list[Found]:
    anchors = [each.anchor for each in cell_view.predictions.values()]
    quoted = [span for anchor in anchors for span in anchor.spans[: anchor.parts]]
    return defined_first(finder, cell_view.field, quoted, ranked[: MOST_CANDIDATES + 1])


def contenders(cell_view: CellView) -> list[Candidate]:
    """Where labels disagree, the runs stay out of it."""
    return _said(replace(cell_view, predictions={}) if cell_view.contested else cell_view)[:MOST_CANDIDATES]


def candidate_of(label: Event, source: str | None = None) -> Candidate:
    who = source or ("import" if label.how == "imported" else label.annotator)
    return Candidate(
        label.value, label.evidence, (who,), grounds=tuple(filter(None, [rule_and_reason(label)]))
    )


def _said(cell_view: CellView) -> list[Candidate]:
    """Each distinct value that an annotator or a run has given, with all who gave it."""
    merged: dict[object, Candidate] = {}
    for candidate in _sayings(cell_view):
        key = value_key(cell_view.field, candidate.value)
        if known := merged.get(key):
            sources = tuple(dict.fromkeys(known.sources + candidate.sources))
            candidate = Candidate(
                known.value,
                known.evidence or candidate.evidence,
                sources,
                grounds=known.grounds + candidate.grounds,
            )
        merged[key] = candidate
    return list(merged.values())


def _sayings(cell_view: CellView) -> Iterator[Candidate]:
    yield from map(candidate_of, cell_view.cell.labels)
    yield from cell_view.rivals
    for run in sorted(cell_view.predictions, key=lambda run: run == cell_view.run)[::-1]:
        prediction = cell_view.predictions[run]
        if prediction.usable:
            yield Candidate(prediction.value, prediction.evidence, (run,))


def _options(cell_view: CellView, finder: Finder | None, decided: list[Found]) -> tuple[Candidate, ...]:
    """Always in the schema's order, so that the fingers can learn them."""
    given = _said(cell_view)
    candidates = []
    for option in type_of(cell_view.field).options(cell_view.field)[:MOST_CANDIDATES]:
        candidate = next((each for each in given if cell_view.same(each.value, option)), Candidate(option))
        passages = tuple(span for value, span in decided if cell_view.same(value, option))
        candidate = replace(candidate, evidence=candidate.evidence or passages)
        candidates.append(
            replace(candidate, evidence=candidate.evidence or evidence_for(cell_view, finder, option)[0])
        )
    return tuple(candidates)


def _candidates(cell_view: CellView, finder: Finder | None, ranked: list[Found]) -> tuple[Candidate, ...]:
    field, shown = cell_view.field, cell_view.shown
    candidates = [
        candidate
        if candidate.evidence
        else replace(candidate, evidence=evidence_for(cell_view, finder, candidate.value)[0])
        for candidate in _said(cell_view)
        # `x` is the key for "not stated", except among contenders.
        if cell_view.contested
        or (candidate.value is not None and not (shown and cell_view.same(candidate.value, shown.value)))
    ]
    is_item = type_of(field).has_items
    taken = [] if is_item else [candidate.value for candidate in [*candidates, *filter(None, [shown])]]
    if finder and not (is_item and field.of and type_of(field.of).has_items):
        candidates += [
            Candidate(value, (span,), is_item=is_item)
            for value, span in _with_defined(cell_view, finder, ranked)
            if not any(cell_view.same(value, known) for known in taken)
        ]
    return tuple(candidates[:MOST_CANDIDATES])


def evidence_for(cell_view: CellView, finder: Finder | None, value: Value) -> list[tuple[Span, ...]]:
    """The ways to back a value that came with no evidence, best first. The last is to give none."""
    field, shown = cell_view.field, cell_view.shown
    if finder is None or value is None:
        return [()]
    had = shown.evidence if shown else ()
    if type_of(field).has_items and isinstance(value, list) and len(value) > 1:
        # A preview shows one place. The places of many items are evidence only once each has been seen.
        kept = kept_evidence(field, shown.value, had, value) if shown and cell_view.cell.label else ()
        return [kept, ()] if kept else [()]
    spans, parts, lacking, _ = finder.locate_parts(field, value, [(span.start, span.end) for span in had])
    if set(lacking) - set(finder.locate_parts(field, shown.value).lacking if shown and lacking else ()):
        return [()]
    ways: list[tuple[Span, ...]] = []
    if spans and not (lacking and not type_of(field).has_keys):
        ways = [tuple(spans[:parts]), *((span,) for span in spans[parts:] if parts == 1)]
    # No words state a yes or a no, and a quote that backs an object still does once a key is mended.
    covered = all(any(old.start <= new.start < old.end for old in had) for new in spans[:parts])
    if had and covered and type_of(field).evidence_outlives_value(field):
        ways.insert(0, had)
    return [*ways, ()]

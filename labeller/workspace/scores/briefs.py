"""Gathering a run's failures, with the clauses, rules and labels that they bear on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from labeller.core.document import IN_DOCUMENT, FrozenText, Span
from labeller.core.events import NO_RULE
from labeller.core.field_types import show_value, type_of
from labeller.core.finding import Finder
from labeller.core.guidelines import Guidelines
from labeller.core.parts import spans_within
from labeller.core.place_names import place_name, place_names
from labeller.core.release import CURRENT, GoldDocument, GoldLabel, PartSource
from labeller.core.schema import Field
from labeller.db import log
from labeller.quality.patterns import find_patterns
from labeller.quality.score.brief import SMALLEST_FAILURE, Brief, Excerpt, Failure, FailureKind, worst_first
from labeller.quality.score.brief_findings import caveats, diagnoses, metrics
from labeller.quality.score.failing_differences import failing_differences
from labeller.quality.score.judging import Judged, ScoredDocument, as_scored, judge, judge_flags
from labeller.quality.score.match_rules import Rules, rules_named
from labeller.quality.score.part_judging import failing_parts
from labeller.quality.score.scoring import score
from labeller.words.cells import prediction_words
from labeller.words.differences import difference_lines
from labeller.workspace.base import Workspace
from labeller.workspace.releases.versions import find_release
from labeller.workspace.scores.scoring import Cases, hidden_from_scores, known_runs

_CONTEXT = 140
_MOST_DIFFERENCES = 20
_LONGEST_QUOTE = 300
_SOUGHT = {
    True: "the label has no evidence; this is where its value stands",
    False: "the label has no evidence, and its value was not found in the text",
}
_ANCHORS = {
    "missing": "its quote or value is not in the text",
    "approximate": "its quote is only nearly in the text",
    "ambiguous": "its quote stands in several clauses",
    "located": "it gave no quote; this is where its value stands",
}


def brief_of(ws: Workspace, run: str, release: str | None, rules: str, budget: int) -> Brief:
    """Texts are read only for as many failures as the budget could hold."""
    known_runs(ws, [run])
    chosen = rules_named(rules)
    named = None if release in (None, CURRENT) else find_release(ws, release)
    guidelines = ws.guidelines_at(named.guidelines) if named else ws.guidelines
    cases = Cases(ws, release, hidden_from_scores(ws))
    schema = cases.schema
    failing: dict[tuple[str, str], tuple[GoldDocument, Field, Judged]] = {}
    compared: list[tuple[str, str]] = []
    tags: dict[str, tuple[str, ...]] = {}

    def watched() -> Iterator[ScoredDocument]:
        for document, runs in cases.watched():
            gold = as_scored(schema, document, chosen)
            tags[gold.id] = gold.tags
            for cell in judge(schema, gold, runs.get(run, {}), chosen):
                compared.append((cell.doc, cell.field))
                field = schema.types[gold.type].active[cell.field]
                if cell.failed:
                    failing[cell.doc, cell.field] = gold, field, cell
                elif (
                    type_of(field).is_verbatim
                    and not chosen.raw
                    and failing_parts(field, gold.labels[field.name], cell, chosen)
                ):
                    # The whole cell is judged by its words, and its parts by their places.
                    why = "a passage has like words, but stands elsewhere"
                    failing[cell.doc, cell.field] = gold, field, replace(cell, outcome="wrong", why=why)
            yield document, runs

    scores = score(schema, watched(), [run], chosen)
    failures = worst_first(_failure(*each, chosen) for each in failing.values())
    choices = {field.name for _, field, _ in failing.values() if type_of(field).has_choices}
    differences = ((each.doc, each.field, each.expected, each.actual) for each in failures)
    patterns = find_patterns(differences, compared, tags, choices)
    numbers: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, pattern in enumerate(patterns, 1):
        for key in pattern.cells:
            numbers[key].append(number)
    context = _Context(ws, guidelines, chosen)
    for index, each in enumerate(failures[: budget // SMALLEST_FAILURE]):
        numbered = replace(each, diagnoses=tuple(numbers[each.doc, each.field]))
        failures[index] = context.added(numbered, *failing[each.doc, each.field])
    return Brief(
        run=run,
        gold=named.version if named else CURRENT,
        rules=chosen.name,
        cells=len(compared),
        unlabelled=scores.unlabelled,
        caveats=tuple(caveats(scores, run)),
        metrics=tuple(metrics(scores, run)),
        diagnoses=tuple(diagnoses(patterns)),
        failures=tuple(failures),
        guidelines=context.rules,
        selection_warning=cases.selection_warning(),
    )


def _failure(gold: GoldDocument, field: Field, cell: Judged, rules: Rules) -> Failure:
    label, given = gold.labels[field.name], cell.prediction
    kind: FailureKind = (
        "invented" if cell.outcome == "invented" else "wrong" if cell.outcome == "wrong" else "missed"
    )
    if type_of(field).scored_by_item and any(
        f.violation for f in judge_flags(field, label.value, given, rules)
    ):
        kind = "violation"
    carried = gold.carried.get("notes")
    return Failure(
        doc=gold.id,
        field=field.name,
        kind=kind,
        expected=cell.expected,
        actual=cell.actual,
        expected_words=show_value(field, cell.expected),
        actual_words=prediction_words(field, given) if given else "no prediction",
        why=cell.why or "",
        match_rule=rules.words(field),
        confidence=given.confidence if given else None,
        labelled_by=_labelled_by(label),
        reason=label.reason,
        notes=(*gold.notes, carried) if isinstance(carried, str) and carried.strip() else gold.notes,
        tags=gold.tags,
        held_out=gold.held_out,
    )


def _labelled_by(source: GoldLabel | PartSource) -> str:
    origin = {"model": "model-labelled", "unknown": "origin unknown"}.get(source.origin)
    return ", ".join(filter(None, (source.annotator, source.how, origin)))


def _source_of(label: GoldLabel, paths: Iterable[str]) -> GoldLabel | PartSource:
    """Where an object's keys were decided apart, that of the first key that fails."""
    own = (each for path in paths for key, each in label.parts.items() if f"{path}.".startswith(f"{key}."))
    return next(own, label)


class _Context:
    """Adds the differences, the clauses and the guideline to a failure."""

    def __init__(self, ws: Workspace, guidelines: Guidelines, match_rules: Rules) -> None:
        self._ws, self._guidelines, self._match_rules = ws, guidelines, match_rules
        self._frozen = lru_cache(maxsize=16)(self._read)
        self.rules: dict[str, str] = {}

    def _read(self, doc: str) -> FrozenText | None:
        info = log.infos(self._ws.db, [doc]).get(doc)
        return log.frozen_text(self._ws.db, info.edition) if info and info.edition else None

    def added(self, failure: Failure, gold: GoldDocument, field: Field, cell: Judged) -> Failure:
        label, given, frozen = gold.labels[field.name], cell.prediction, self._frozen(gold.id)
        # A release may have been labelled on an earlier text, of which only the quotes are at hand.
        labelled = frozen if frozen and frozen.hash == gold.text_hash else None
        found = failing_differences(field, label, cell, self._match_rules)
        failure = replace(failure, differences=tuple(difference_lines(field, found, _MOST_DIFFERENCES)))
        evidence = _of_first(label.evidence, (each.before_path for each in found))
        gold_clause = _around(labelled, evidence) or _cited(labelled, label.citations)
        if gold_clause is None and labelled and label.value is not None:
            spans = Finder(labelled, self._ws.conventions).locate(field, label.value)
            gold_clause = _around(labelled, spans)
            failure = replace(failure, gold_anchor=_SOUGHT[bool(spans)])
        elif frozen is None:
            failure = replace(failure, gold_anchor="the document has no text here")
        if given:
            failure = replace(
                failure,
                run_clause=_around(
                    frozen, _of_first(given.anchor.spans, (each.after_path for each in found))
                ),
                run_quote=None if given.evidence else " / ".join(each.text for each in given.quotes) or None,
                run_anchor=_ANCHORS.get(given.anchor.status),
            )
        if not label.evidence and failure.run_clause and failure.run_clause.clause in label.citations:
            # The gold names only the clause, whose opening words say less than the run's place in it.
            gold_clause = _named_only(labelled, label.citations)
        source = _source_of(label, (each.path for each in found))
        failure = replace(failure, labelled_by=_labelled_by(source), reason=source.reason)
        cited = None if source.rule == NO_RULE else source.rule
        rule = cited or next((each.id for each in self._guidelines.governing(field)), None)
        if known := self._guidelines.rules.get(rule or ""):
            self.rules[known.id] = f"{known.title}: {known.text}"
        return replace(failure, gold_clause=gold_clause, rule=rule, rule_cited=bool(cited))


def _of_first(spans: Sequence[Span], paths: Iterable[str | None]) -> Sequence[Span]:
    """The evidence of the first of these parts that has any, or else that of the whole cell."""
    own = (spans_within(spans, path) for path in islice(filter(None, paths), _MOST_DIFFERENCES))
    return next(filter(None, own), spans)


def _around(frozen: FrozenText | None, spans: Sequence[Span]) -> Excerpt | None:
    """The first span, with the words on either side of it in its clause."""
    if not spans:
        return None
    span = spans[0]
    if span.doc:
        path = f"{span.doc}{IN_DOCUMENT}{span.clause or ''}"
        return Excerpt(path, span.quote, place=place_name(None, path))
    if frozen is None or (clause := frozen.clause_at(span.start)) is None:
        return Excerpt(span.clause, span.quote, place=place_name(frozen, span.clause))
    start = max(clause.start, span.start - _CONTEXT)
    end = min(max(clause.end, span.end), min(span.end, span.start + _LONGEST_QUOTE) + _CONTEXT)
    if start > clause.start:
        start = frozen.text.find(" ", start, span.start) + 1 or start
    if span.end < end < clause.end:
        end = max(frozen.text.rfind(" ", span.end, end), span.end)
    more = start - clause.start + max(0, clause.end - end)
    return Excerpt(clause.path, frozen.text[start:end], more, place_name(frozen, clause.path))


def _cited(frozen: FrozenText | None, paths: Sequence[str]) -> Excerpt | None:
    clause = next((each for each in frozen.clauses if each.path in paths), None) if frozen else None
    if frozen is None or clause is None:
        return _named_only(frozen, paths) if paths else None
    end = min(clause.end, clause.start + _LONGEST_QUOTE + 2 * _CONTEXT)
    text = frozen.text[clause.start : end]
    return Excerpt(clause.path, text, clause.end - end, place_name(frozen, clause.path))


def _named_only(frozen: FrozenText | None, paths: Sequence[str]) -> Excerpt:
    return Excerpt(", ".join(paths), None, place="; ".join(place_names(frozen, paths)))

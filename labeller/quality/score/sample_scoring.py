"""Scores for the whole collection, estimated from the gold on a sample's cells."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from labeller.core.field_types import type_of
from labeller.core.parts import OMITTED, key_paths, value_at, within
from labeller.core.records import Sample
from labeller.core.release import GoldDocument
from labeller.core.schema import Field, Schema
from labeller.quality.score.judging import Judged, ScoredDocument, as_scored, judge, judge_flags
from labeller.quality.score.match_rules import NATIVE, Rules
from labeller.quality.score.part_counting import ONE_PART, with_valued
from labeller.quality.score.part_judging import part_counts
from labeller.quality.score.scores import GroupScore, Lift, RunScore, SampleFacts, Scores, Threshold
from labeller.quality.score.scoring import SUPPORT, score, support_of
from labeller.quality.score.slicing import HELD_OUT, Slices
from labeller.quality.score.tallies import ABSENT, COLUMNS, RATIOS, VALUED, one_cell
from labeller.quality.score.thresholds import Measured, reaches, step_of, thresholds_at
from labeller.quality.statistics import stratified
from labeller.quality.statistics.figures import NOT_MEASURED, Figure
from labeller.quality.statistics.jackknife import CountRow
from labeller.quality.statistics.stratified import Shares, StratumCells

MOST_UNFINISHED = 0.2
"""With a larger share of the drawn cells unfinished, there is no estimate."""
_HEADLINE = ("f1", "precision", "recall")


class DrawnCell(Struct):
    """One run's counts on a drawn cell that has gold. Each row is as `tallies` orders it."""

    field: str
    slices: Collection[str]
    whole: CountRow | None = None
    """None for a checklist, which has only `flags`."""
    parts: Mapping[str, CountRow] = {}
    """By column, with "" for the whole cell."""
    flags: Mapping[str | None, CountRow] = {}
    """By severity, with None for all."""
    support: Sequence[tuple[int, int]] = ()
    step: int | None = None
    """Of the confidence, where it gives a value."""


Pick = Callable[[DrawnCell], CountRow | None]


class DrawnGold(NamedTuple):
    sample: Sample
    facts: SampleFacts
    cells: dict[str | None, list[list[DrawnCell]]]
    """By run, with None for always abstaining, and then by stratum."""
    unfinished: list[int]
    gone: list[int]
    tied: Collection[str]
    """The runs by which the sample was stratified."""

    def strata(self, shares: Iterable[Iterable[Shares]], *, tied: bool = False) -> list[StratumCells]:
        found = []
        for at, (stratum, own) in enumerate(zip(self.sample.strata, shares, strict=True)):
            # A cell that has left the collection still stands for those that left with it.
            cells = Counter(own) + Counter({(): self.gone[at]})
            found.append(StratumCells(stratum.size, cells, self.unfinished[at], tied and stratum.is_tied))
        return found

    def level(self, run: str | None, shares: Callable[[DrawnCell], Shares]) -> list[StratumCells]:
        return self.strata(map(shares, cells) for cells in self.cells[run])

    def lift(self, run: str, over: str, metric: str, pick: Pick) -> list[StratumCells]:
        shares = (
            (
                _shares(0, metric, pick(one)) + _shares(1, metric, pick(other))
                for one, other in zip(*pair, strict=True)
            )
            for pair in zip(self.cells[run], self.cells[over], strict=True)
        )
        return self.strata(shares, tied=run in self.tied and over in self.tied)

    def ratio(self, run: str | None, metric: str, pick: Pick) -> list[StratumCells]:
        return self.level(run, lambda cell: _shares(0, metric, pick(cell)))


def _shares(key: object, metric: str, row: CountRow | None) -> Shares:
    hits, total = RATIOS[metric](row) if row else (0, 0)
    return ((key, hits, total),) if total else ()


def whole_cell(cell: DrawnCell) -> CountRow | None:
    return cell.whole


def all_parts(cell: DrawnCell) -> CountRow | None:
    return cell.parts.get("")


def is_finished(document: GoldDocument, declared: Field) -> bool:
    """An import may leave keys of an object out for good. Someone who has begun on one has yet to finish."""
    label = document.labels.get(declared.name)
    if label is None or any(within(path, declared.name) is not None for path in document.withheld):
        return False
    return label.how == "imported" or all(
        value_at(label.value, p) is not OMITTED for p in key_paths(declared)
    )


def drawn_fields(
    schema: Schema, document: GoldDocument, drawn: Mapping[str, int]
) -> Iterator[tuple[Field, int]]:
    """Under today's names, each with its stratum."""
    doc_type = schema.types.get(document.type)
    for name, stratum in drawn.items():
        if doc_type and (declared := doc_type.active.get(doc_type.current_names.get(name, ""))):
            yield declared, stratum


def drawn_gold(
    schema: Schema,
    cases: Iterable[ScoredDocument],
    runs: Sequence[str],
    rules: Rules,
    sample: Sample,
    tied: Collection[str] = (),
    hidden: Collection[str] = (),
) -> tuple[DrawnGold, list[ScoredDocument], dict[str, list[str]]]:
    """With the documents that have a finished cell, and those cells. One that is `hidden` is unfinished."""
    drawn, slices, count = sample.by_document(), Slices(), len(sample.strata)
    cells: dict[str | None, list[list[DrawnCell]]] = {r: [[] for _ in range(count)] for r in (*runs, None)}
    unfinished, gone = [0] * count, [len(each.cells) for each in sample.strata]
    kept: list[ScoredDocument] = []
    finished: dict[str, list[str]] = defaultdict(list)
    today = withheld = 0
    for gold, predictions in cases:
        if gold.text_hash and gold.type in schema.types:
            today += len(schema.types[gold.type].active)
        if gold.id not in drawn:
            continue
        document, strata = as_scored(schema, gold, rules), {}
        for declared, stratum in drawn_fields(schema, document, drawn[gold.id]):
            gone[stratum] -= 1
            if is_finished(document, declared):
                strata[declared.name] = stratum
            else:
                unfinished[stratum] += 1
                withheld += any(within(path, declared.name) is not None for path in document.withheld)
        if not strata:
            continue
        kept.append((gold, predictions))
        finished[gold.id] += strata
        groups = slices.of(document)
        for run, own in cells.items():
            judged = {
                c.field: c for c in judge(schema, document, predictions.get(run or "", {}), rules, strata)
            }
            for name, stratum in strata.items():
                declared = schema.types[gold.type].active[name]
                own[stratum].append(_drawn_cell(declared, document, judged.get(name), groups, rules))
    for doc in hidden:
        for stratum in drawn.get(doc, {}).values():
            gone[stratum] -= 1
            unfinished[stratum] += 1
    left = sum(unfinished)
    is_blind = any(n and not (cells[None][at] or gone[at]) for at, n in enumerate(unfinished))
    facts = SampleFacts(
        sample.id,
        sample.size,
        sample.drawn,
        left - withheld,
        withheld,
        sum(gone),
        max(0, today - sample.size),
        sample.extensions,
        left <= MOST_UNFINISHED * sample.drawn and not is_blind,
    )
    return DrawnGold(sample, facts, cells, unfinished, gone, tied), kept, finished


def _drawn_cell(
    declared: Field, document: GoldDocument, cell: Judged | None, slices: Collection[str], rules: Rules
) -> DrawnCell:
    label, drawn = document.labels[declared.name], DrawnCell(declared.name, slices)
    if cell is None or type_of(declared).scored_by_item:
        counts: dict[str | None, list[int]] = defaultdict(lambda: [0] * VALUED)
        for flag in judge_flags(declared, label.value, cell.prediction if cell else None, rules):
            for severity in (None, flag.severity):
                counts[severity][COLUMNS[flag.outcome]] += 1
        drawn.flags = {severity: with_valued(tuple(row)) for severity, row in counts.items()}
        return drawn
    column = COLUMNS[cell.outcome]
    parts = (
        {"": ONE_PART[column]} if type_of(declared).is_scalar else part_counts(declared, label, cell, rules)
    )
    drawn.whole = one_cell(column, cell.expected is not None)
    drawn.parts = {name: with_valued(row) for name, row in parts.items()}
    drawn.support = support_of(declared, document, cell, rules)
    drawn.step = step_of(cell.prediction.confidence) if cell.prediction and drawn.support[0][0] else None
    return drawn


def score_sample(
    schema: Schema,
    cases: Iterable[ScoredDocument],
    runs: Sequence[str],
    sample: Sample,
    rules: Rules = NATIVE,
    tied: Collection[str] = (),
    hidden: Collection[str] = (),
) -> Scores:
    """The counts are those of the drawn cells, and every figure is an estimate."""
    gold, kept, finished = drawn_gold(schema, cases, runs, rules, sample, tied, hidden)
    counted = score(schema, kept, runs, rules, finished)
    fields = {name for each, _ in kept for name in schema.types[each.type].active}
    return replace(
        counted,
        unlabelled=gold.facts.unlabelled,
        withheld=gold.facts.withheld,
        runs={run: _Estimator(gold, run, fields).run_score(each) for run, each in counted.runs.items()},
        floor=_Estimator(gold, None, fields).run_score(counted.floor),
        lifts=tuple(_lift(gold, each.run, each.over) for each in counted.lifts),
        sample=gold.facts,
    )


def _lift(gold: DrawnGold, run: str, over: str) -> Lift:
    asked = (("f1", whole_cell), ("accuracy", whole_cell), ("f1", all_parts))
    figures = [stratified.difference(gold.lift(run, over, *each)) for each in asked]
    return Lift(run, over, *(figures if gold.facts.is_estimated else [NOT_MEASURED] * len(asked)))


class _Estimator:
    def __init__(self, gold: DrawnGold, run: str | None, fields: Collection[str]) -> None:
        self._gold, self._run = gold, run
        drawn = Counter(cell.field for cells in gold.cells[run] for cell in cells)
        # A mean over fields would otherwise be one over those that happened to be drawn.
        self._has_every_field = all(drawn[name] > 1 for name in fields)

    def _figure(self, shares: Callable[[DrawnCell], Shares]) -> Figure:
        if not self._gold.facts.is_estimated:
            return NOT_MEASURED
        return stratified.ratio(self._gold.level(self._run, shares))

    def _ratio(self, metric: str, pick: Pick) -> Figure:
        return self._figure(lambda cell: _shares(0, metric, pick(cell)))

    def _macro(self, metric: str, pick: Pick) -> Figure:
        if not self._has_every_field:
            return NOT_MEASURED
        return self._figure(lambda cell: _shares(cell.field, metric, pick(cell)))

    def _support(self, at: int) -> Figure:
        return self._figure(lambda c: ((0, *c.support[at]),) if c.support and c.support[at][1] else ())

    def _group(self, counted: GroupScore, pick: Pick) -> GroupScore:
        return replace(counted, **{name: self._ratio(name, pick) for name in (*_HEADLINE, "accuracy")})

    def _groups(
        self, counted: Mapping[str, GroupScore], pick: Callable[[str, DrawnCell], CountRow | None]
    ) -> dict[str, GroupScore]:
        return {name: self._group(each, partial(pick, name)) for name, each in counted.items()}

    def _by_field(self, counted: Mapping[str, GroupScore], pick: Pick) -> dict[str, GroupScore]:
        return self._groups(counted, lambda name, cell: pick(cell) if cell.field == name else None)

    def _by_slice(self, counted: Mapping[str, GroupScore], pick: Pick) -> dict[str, GroupScore]:
        return self._groups(counted, lambda name, cell: pick(cell) if name in cell.slices else None)

    def _by_column(self, name: str, counted: Mapping[str, GroupScore]) -> dict[str, GroupScore]:
        return self._groups(counted, lambda key, cell: cell.parts.get(key) if cell.field == name else None)

    def run_score(self, counted: RunScore) -> RunScore:
        metrics = dict.fromkeys(counted.metrics, NOT_MEASURED)
        metrics |= {name: self._ratio(name, whole_cell) for name in RATIOS}
        metrics |= {name: self._support(at) for at, name in enumerate(SUPPORT)}
        metrics["held_out_accuracy"] = self._ratio(
            "accuracy", lambda c: c.whole if HELD_OUT in c.slices else None
        )
        flags = counted.flags and replace(
            counted.flags,
            overall=self._group(counted.flags.overall, lambda cell: cell.flags.get(None)),
            severities=self._groups(counted.flags.severities, lambda name, cell: cell.flags.get(name)),
        )
        parts = replace(
            counted.parts,
            overall=self._group(counted.parts.overall, all_parts),
            fields=self._by_field(counted.parts.fields, all_parts),
            columns={name: self._by_column(name, each) for name, each in counted.parts.columns.items()},
            slices=self._by_slice(counted.parts.slices, all_parts),
        )
        for name in _HEADLINE:
            metrics[f"macro_{name}"] = self._macro(name, whole_cell)
            metrics[f"macro_part_{name}"] = self._macro(name, all_parts)
            metrics[f"part_{name}"] = getattr(parts.overall, name)
            metrics[f"flag_{name}"] = getattr(flags.overall, name) if flags else NOT_MEASURED
        return replace(
            counted,
            metrics=metrics,
            fields=self._by_field(counted.fields, whole_cell),
            slices=self._by_slice(counted.slices, whole_cell),
            flags=flags,
            parts=parts,
            thresholds=self._thresholds(),
            # These are counts of cells, which unequal chances would distort.
            classes=(),
            calibration=(),
            curve=(),
        )

    def _thresholds(self) -> tuple[Threshold, ...]:
        def measure(least: int) -> Measured:
            def right(cell: DrawnCell) -> Shares:
                is_kept = cell.whole and reaches(cell.step, least)
                return ((0, sum(cell.whole[: ABSENT + 1]), 1),) if cell.whole and is_kept else ()

            coverage = self._figure(lambda cell: ((0, reaches(cell.step, least), 1),) if cell.whole else ())
            return self._figure(right), coverage, stratified.as_trials(self._gold.level(self._run, right))

        steps = {c.step for cells in self._gold.cells[self._run] for c in cells if c.step is not None}
        return thresholds_at(steps, measure) if self._gold.facts.is_estimated else ()

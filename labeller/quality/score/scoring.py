"""The scoring engine. It reads each document once and keeps only counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from labeller.core.field_types import type_of
from labeller.core.release import GoldDocument
from labeller.core.schema import Field, Schema
from labeller.quality.score.breakdowns import Calibration, Checklists, Confusions
from labeller.quality.score.judging import Answers, Judged, ScoredDocument, as_scored, judge, judge_flags
from labeller.quality.score.macro import FieldCounts, macro
from labeller.quality.score.match_rules import NATIVE, Rules
from labeller.quality.score.metrics import BY_CELL
from labeller.quality.score.part_counting import ONE_PART, PartCounter
from labeller.quality.score.part_judging import columns_of, has_parts, part_counts
from labeller.quality.score.ranked_passages import RankedPassages
from labeller.quality.score.scores import Lift, RunScore, Scores
from labeller.quality.score.slicing import HELD_OUT, Slices
from labeller.quality.score.tallies import (
    ABSENT,
    COLUMNS,
    CORE,
    RATIOS,
    VALUED,
    VALUED_RIGHT,
    accurate,
    errors,
    f1_of,
    group_score,
    lift,
    one_cell,
    share,
)
from labeller.quality.score.thresholds import ThresholdCounter
from labeller.quality.statistics.figures import NOT_MEASURED
from labeller.quality.statistics.jackknife import CountRow, CountRows

SUPPORT = ("coverage", "citation_recall", "unsupported_rate")


def score(
    schema: Schema,
    cases: Iterable[ScoredDocument],
    runs: Sequence[str],
    rules: Rules = NATIVE,
    only: Mapping[str, Sequence[str]] | None = None,
) -> Scores:
    """A run that is absent from a case has abstained on that document. `only` has fields by document."""
    counters = {run: _Counter(schema, rules, run) for run in runs}
    floor = _Counter(schema, rules, None)
    slices = Slices()
    pairs: dict[str, list[Counter[CountRow]]] = {
        r: [Counter(), Counter(), Counter()] for r in [*counters][1:]
    }
    types: dict[str, None] = {}
    cells = unlabelled = withheld = as_typed = 0
    for gold, predictions in cases:
        document = as_scored(schema, gold, rules)
        as_typed += len(gold.withheld) - len(document.withheld)
        fields = doc_type.active if (doc_type := schema.types.get(document.type)) else {}
        if only is not None:
            fields = {name: fields[name] for name in only[document.id]}
        labelled = len(fields.keys() & document.labels.keys())
        held = len(fields.keys() & document.withheld.keys())
        cells, withheld = cells + labelled, withheld + held
        unlabelled += len(fields) - labelled - held
        if not labelled:
            continue
        types[document.type] = None
        groups = slices.of(document)
        floor.add(document, fields, {}, groups)
        rows = {r: each.add(document, fields, predictions.get(r, {}), groups) for r, each in counters.items()}
        for run, (for_f1, for_accuracy, for_parts) in pairs.items():
            (own, own_parts), (first, first_parts) = rows[run], rows[runs[0]]
            for_f1[errors(own) + errors(first)] += 1
            for_accuracy[accurate(own) + accurate(first)] += 1
            for_parts[errors(own_parts) + errors(first_parts)] += 1
    kept = slices.kept()
    words: dict[str, dict[str, None]] = defaultdict(dict)
    columns: dict[str, dict[str, None]] = defaultdict(dict)
    with_parts: dict[str, None] = {}
    for name in types:
        for field in schema.types[name].active.values():
            words[field.name][rules.words(field)] = None
            columns[field.name] |= dict.fromkeys(columns_of(field))
            if has_parts(field):
                with_parts[field.name] = None
    return Scores(
        rules.name,
        slices.documents,
        cells,
        unlabelled,
        withheld,
        as_typed,
        {run: counter.result(kept, columns) for run, counter in counters.items()},
        floor.result(kept, columns),
        tuple(
            Lift(
                run,
                runs[0],
                lift(one, f1_of),
                lift(other, lambda hits, n: hits / n if n else None),
                lift(parts, f1_of),
            )
            for run, (one, other, parts) in pairs.items()
        ),
        {name: " or ".join(each) for name, each in words.items() if name in floor.fields},
        tuple(with_parts),
    )


def support_of(
    field: Field, document: GoldDocument, cell: Judged, rules: Rules
) -> tuple[tuple[int, int], ...]:
    """The cell's hits and total for each of `SUPPORT`."""
    prediction, label = cell.prediction, document.labels[field.name]
    gave = cell.outcome not in ("absent", "missed") and cell.actual not in (
        None,
        field.abstain or rules.abstain,
    )
    cited = unsupported = 0, 0
    if label.citations and cell.expected is not None and document.text_hash:
        paths = set(label.citations)
        cited = len(paths & rules.clauses(prediction)) if prediction and gave else 0, len(paths)
    if gave and prediction and prediction.status != "failed" and prediction.anchor.status != "none":
        unsupported = prediction.anchor.status in ("missing", "approximate"), 1
    return (gave, 1), cited, unsupported


class _Counter:
    """One run's counts so far."""

    def __init__(self, schema: Schema, rules: Rules, run: str | None) -> None:
        self.schema, self.rules, self.run = schema, rules, run
        self.rows: Counter[CountRow] = Counter()
        self.shares: dict[str, Counter[CountRow]] = defaultdict(Counter)
        self.slices: dict[str, Counter[CountRow]] = defaultdict(Counter)
        self.fields: dict[str, tuple[int, list[int]]] = {}
        """Each field's number, and its cells by outcome: first without a gold value, then with one."""
        self.patterns: Counter[FieldCounts] = Counter()
        self.confusions, self.calibration, self.checklists = Confusions(), Calibration(), Checklists()
        self.parts, self.thresholds = PartCounter(), ThresholdCounter()
        self.ranked = RankedPassages(rules.passage_matches) if rules.passage_matches else None
        self.unanswered = self.invalid = self.silent = self.on_screen = 0

    def add(
        self, document: GoldDocument, fields: Mapping[str, Field], answers: Answers, groups: Iterable[str]
    ) -> tuple[CountRow, CountRow]:
        """Returns the document's counts of cells, and of parts."""
        rules, counts, pattern, confidences = self.rules, [0] * CORE, [], []
        parts, passages, supports, given = [], [], [], []
        for cell in judge(self.schema, document, answers, rules, fields):
            field, prediction, label = fields[cell.field], cell.prediction, document.labels[cell.field]
            if (field_type := type_of(field)).scored_by_item:
                continue
            column, valued = COLUMNS[cell.outcome], cell.expected is not None
            if cell.field not in self.fields:
                self.fields[cell.field] = len(self.fields), [0] * (2 * VALUED)
            number, by_outcome = self.fields[cell.field]
            by_outcome[valued * VALUED + column] += 1
            pattern.append(number * VALUED + column)
            if field_type.is_scalar:
                parts.append((cell.field, ONE_PART[column]))
            else:
                by_column = part_counts(field, label, cell, rules)
                self.parts.add_columns(cell.field, by_column)
                parts.append((cell.field, by_column[""]))
                if field_type.is_verbatim:
                    passages.append((field, cell))
            counts[column] += 1
            counts[VALUED] += valued
            counts[VALUED_RIGHT] += valued and column <= ABSENT
            supports.append(support := support_of(field, document, cell, rules))
            self.on_screen += self.run in label.runs
            if field_type.has_choices and self.run is not None:
                self.confusions.add(field, cell, field.abstain or rules.abstain)
            if prediction is None or prediction.status == "failed":
                self.unanswered += 1
                continue
            self.invalid += prediction.status == "invalid"
            if prediction.confidence is not None:
                confidences.append((prediction.confidence, column <= ABSENT))
                if support[0][0]:
                    given.append(confidences[-1])
        self.thresholds.add(len(pattern), given)
        self.calibration.add(confidences)
        if self.ranked:
            self.ranked.add(passages)
        self._add_flags(document, fields, answers)
        self.silent += not answers
        self.patterns[tuple(pattern)] += 1
        for name, pairs in zip(SUPPORT, zip(*supports, strict=True), strict=False):
            self.shares[name][tuple(map(sum, zip(*pairs, strict=True)))] += 1
        row = tuple(counts)
        self.rows[row] += 1
        for group in groups:
            self.slices[group][row] += 1
        return row, self.parts.add(parts, groups)

    def _add_flags(self, document: GoldDocument, fields: Mapping[str, Field], answers: Answers) -> None:
        if labelled := [
            f for f in fields.values() if type_of(f).scored_by_item and f.name in document.labels
        ]:
            self.checklists.answered |= any(field.name in answers for field in labelled)
            flags = (
                (f, flag)
                for f in labelled
                for flag in judge_flags(f, document.labels[f.name].value, answers.get(f.name), self.rules)
            )
            self.checklists.add(document.id, flags)

    def result(self, slices: Sequence[str], columns: Mapping[str, Iterable[str]]) -> RunScore:
        """`columns` has every field, in the order to show."""
        whole, flags, rows = group_score(self.rows), self.checklists.flags(), self.rows
        cells = {
            number * VALUED + column: (name, row)
            for name, (number, _) in self.fields.items()
            for column, row in enumerate(ONE_PART)
        }
        means = macro(self.patterns, cells, self.rules.empty_is_zero)
        parts, part_metrics = self.parts.result(slices, columns)
        metrics = dict.fromkeys(BY_CELL, NOT_MEASURED) | part_metrics
        metrics |= {f"macro_{name}": mean for name, mean in means.items()}
        metrics |= self.ranked.metrics() if self.ranked else {}
        metrics |= {name: share(each, lambda row: row) for name, each in self.shares.items()}
        metrics |= {
            "f1": whole.f1,
            "precision": whole.precision,
            "recall": whole.recall,
            "accuracy": whole.accuracy,
            "held_out_accuracy": share(self.slices[HELD_OUT], accurate),
        }
        metrics |= {name: share(rows, pick) for name, pick in RATIOS.items() if not hasattr(whole, name)}
        if flags:
            metrics |= {
                f"flag_{name}": getattr(flags.overall, name) for name in ("f1", "precision", "recall")
            }
        return RunScore(
            whole.tally,
            metrics,
            {name: group_score(_field_rows(self.fields[name][1])) for name in columns if name in self.fields},
            {name: group_score(self.slices[name]) for name in slices},
            tuple(self.confusions.classes()),
            tuple(self.calibration.buckets()),
            flags,
            self.unanswered,
            self.invalid,
            self.silent,
            self.on_screen,
            parts,
            self.ranked.curve() if self.ranked else (),
            self.thresholds.result(),
        )


def _field_rows(by_outcome: Sequence[int]) -> CountRows:
    return {one_cell(code % VALUED, code >= VALUED): times for code, times in enumerate(by_outcome) if times}
